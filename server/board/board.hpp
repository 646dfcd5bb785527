#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <list>
#include <optional>
#include <string>
#include <vector>

#include "server/board/api.hpp"
#include "server/board/sources.hpp"

namespace kartstep {

struct BoardSettings {
    std::filesystem::path folder;
    /// Of these, the address, TLS and the host names count. The board sets the rest.
    HttpSettings http{};
    IntakeSettings intake{};
    std::size_t upload_bytes_max = std::size_t{4} << 20;
    std::uint32_t uploads_per_minute = 12;  ///< For each player.
    std::filesystem::path viewer{};         ///< The folder of the web package's viewer, if there is one.
    std::vector<ReplaySource> sources{};
};

/// A leaderboard that is running: see docs/board.md.
class Board {
public:
    /// `log` must outlive it. Throws `InputError`.
    Board(BoardSettings settings, Log& log);

    [[nodiscard]] std::string url() const { return server_->url(); }
    [[nodiscard]] ReplayIntake& intake() { return intake_; }

private:
    [[nodiscard]] std::string metrics();

    BoardStore store_;
    BoardDoor door_;
    ReplayIntake intake_;
    std::list<SourceThread> sources_;
    std::atomic<std::uint64_t> requests_ = 0;
    std::atomic<std::uint64_t> refusals_ = 0;
    BoardApi api_;
    std::optional<HttpServer> server_;
};

}  // namespace kartstep
