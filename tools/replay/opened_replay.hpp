#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "replay/player.hpp"
#include "tools/options.hpp"

// What the `replay` commands share.

namespace kartstep {

/// A replay file that is whole or merely incomplete.
struct OpenedReplay {
    std::string path;
    std::size_t size = 0;  ///< Bytes.
    std::shared_ptr<const Replay> replay;
    Result<ReplayPlayer> start;  ///< On the grid; a problem if its track is not to be had.

    /// A copy of `start`. Throws `InputError`.
    [[nodiscard]] ReplayPlayer play() const;
    /// Warns if the player has met a state that the file does not have, which is a failed check.
    [[nodiscard]] ExitStatus status_after(const ReplayPlayer& player) const;
};

/// Warns if it is incomplete. Throws `InputError` if it is damaged, or a folder is none.
[[nodiscard]] OpenedReplay open_replay(const std::string& path, ByteView file,
                                       const std::vector<std::string>& track_folders);
[[nodiscard]] OpenedReplay open_replay(const std::string& path,
                                       const std::vector<std::string>& track_folders);

/// The karts that `--kart` names, in order, or all of them if it names none. Throws `InputError`.
[[nodiscard]] std::vector<std::size_t> chosen_karts(const std::vector<std::string>& numbers,
                                                    std::size_t kart_count);

/// People's text; empty if the replay names nobody.
[[nodiscard]] std::string driver_name(const Replay& replay, std::size_t kart);

/// Metres a second over the ground.
[[nodiscard]] double ground_speed(const KartState& kart);

/// From the start signal, so negative in the countdown.
[[nodiscard]] double race_seconds(const Setup& setup, std::uint32_t tick);

}  // namespace kartstep
