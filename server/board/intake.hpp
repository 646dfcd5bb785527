#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/board/run.hpp"
#include "server/board/store.hpp"
#include "server/host/log.hpp"
#include "server/host/workers.hpp"

namespace kartstep {

struct IntakeSettings {
    std::vector<PublicKey> trusted;
    std::uint32_t budget = 1;  ///< As in `Expectations`.
    std::size_t threads = 1;
};

/// What became of a replay.
struct Receipt {
    enum class Outcome : std::uint8_t { stored, duplicate, refused };
    static constexpr std::array<std::string_view, 3> outcome_names{"stored", "duplicate", "refused"};

    Outcome outcome = Outcome::refused;
    RaceKey race = 0;         ///< Unless it was refused.
    std::string_view code{};  ///< If it was: a verdict's name, or a word of the board's own.
    std::string reason{};     ///< It may quote the file.
};

/// The one way in for replays. It verifies them on threads of its own. Any thread may call it.
class ReplayIntake {
public:
    /// Beyond those that are being verified.
    static constexpr std::size_t waiting_max = 16;

    /// `store` and `log` must outlive it.
    ReplayIntake(BoardStore& store, IntakeSettings settings, Log& log);

    /// Returns once the race is on the disk, or refused. An offline run becomes the `uploader`'s, and is
    /// refused without one. `source` is for the log. Throws `OperationError` if too many are waiting, and
    /// `InputError` if it cannot be stored.
    [[nodiscard]] Receipt take(ByteView file, std::string_view source,
                               const std::optional<Player>& uploader = {});

    /// The track of a category.
    [[nodiscard]] Result<LoadedTrack> track(const Digest& hash);

    [[nodiscard]] const IntakeSettings& settings() const { return settings_; }
    [[nodiscard]] std::uint64_t count(Receipt::Outcome outcome) const {
        return counts_[static_cast<std::size_t>(outcome)];
    }
    /// Whether the last race that was to be stored could not be.
    [[nodiscard]] bool is_failing() const { return is_failing_; }

private:
    [[nodiscard]] Receipt examine(ByteView file, const std::optional<Player>& uploader);
    /// What needs no racing to be settled.
    [[nodiscard]] std::optional<Receipt> screen(const Replay& replay, const BoardRace& race,
                                                const std::optional<Player>& uploader);
    [[nodiscard]] Receipt keep(ByteView file, const BoardRace& race, const Verification& checked,
                               const std::optional<Player>& uploader);

    BoardStore* store_;
    IntakeSettings settings_;
    Log* log_;
    std::mutex loading_;
    std::map<Digest, LoadedTrack> tracks_;
    std::array<std::atomic<std::uint64_t>, Receipt::outcome_names.size()> counts_{};
    std::atomic<bool> is_failing_ = false;
    Workers verifiers_;
};

}  // namespace kartstep
