#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "replay/player.hpp"
#include "tools/cli/options.hpp"

// What the `replay` commands share.

namespace kartstep {

/// The options that say how to open a replay.
struct OpeningOptions {
    std::vector<std::string> track_folders;
    std::vector<std::string> trust;
    int budget = 1;
};

/// A replay file that is whole or merely incomplete.
struct OpenedReplay {
    std::string path;
    std::size_t size = 0;  ///< Bytes.
    std::shared_ptr<const Replay> replay;
    std::variant<PreparedRace, Fault> prepared;  ///< A fault if its track is not to be had.

    /// On the grid. Throws `InputError`.
    [[nodiscard]] ReplayPlayer play() const;
    /// Throws `InputError` if the player stopped short for want of budget.
    void require_within_budget(const ReplayPlayer& player) const;
    /// Does that, and warns if the player has met a state that the file does not have, which is a failed
    /// check.
    [[nodiscard]] ExitStatus status_after(const ReplayPlayer& player) const;
};

/// Warns if it is incomplete. Throws `InputError` if it is damaged, or an option is wrong.
[[nodiscard]] OpenedReplay open_replay(const std::string& path, ByteView file, const OpeningOptions& options);
[[nodiscard]] OpenedReplay open_replay(const std::string& path, const OpeningOptions& options);

/// The karts that `--kart` names, in order, or all of them if it names none. Throws `InputError`.
[[nodiscard]] std::vector<std::size_t> chosen_karts(const std::vector<std::string>& numbers,
                                                    std::size_t kart_count);

}  // namespace kartstep
