#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "race/setup.hpp"

namespace kartstep {

/// No valid setup encodes to more.
inline constexpr std::size_t setup_bytes_max = std::size_t{128} << 10;

/// Who drives a kart. Each field holds up to `name_bytes_max` bytes.
struct Player {
    std::string id;    ///< The game's own account id; empty for a bot or a guest.
    std::string name;  ///< People's text: show it through `printable`.
    Bytes data;        ///< The game's own, such as a paint job.

    friend bool operator==(const Player&, const Player&) = default;
};

/// What travels beside a setup and has no effect on the race.
struct RaceInfo {
    std::string race_id;          ///< Up to `name_bytes_max` bytes.
    std::vector<Player> players;  ///< None, or one for each kart.

    /// The kart's player; a blank one if there are none.
    [[nodiscard]] const Player& player(std::size_t kart) const;

    friend bool operator==(const RaceInfo&, const RaceInfo&) = default;
};

struct SetupAndInfo {
    Setup setup;
    RaceInfo info;
};

/// The first limit that `info` breaks, if any.
[[nodiscard]] std::optional<Problem> validate(const RaceInfo& info, std::size_t kart_count);

/// A FlatBuffer (schema/setup.fbs) with all tuning by value. Only what passes `validate` decodes again.
[[nodiscard]] Bytes encode_setup(const Setup& setup, const RaceInfo& info = {});

/// Safe on any bytes, at any alignment. Both parts have passed `validate`.
[[nodiscard]] Result<SetupAndInfo> decode_setup(ByteView bytes);

/// Whether `decode_setup` refuses these bytes because they ask for later physics than this build has.
[[nodiscard]] bool needs_later_physics(ByteView bytes);

/// Covers every field of both, names included, however they were encoded.
[[nodiscard]] Digest setup_digest(const Setup& setup, const RaceInfo& info = {});

/// Equal for races whose times can be compared. It covers the physics version, track, laps, countdown,
/// switches, cheats, the set of allowed tunings and, if the rules fix it as a time trial's do, the seed. It
/// ignores names, the order of the vehicles, who drives which, and when the race is stopped.
[[nodiscard]] Digest rules_hash(const Setup& setup, bool seed_is_fixed = false);

}  // namespace kartstep
