#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "handling/model.hpp"
#include "math/result.hpp"
#include "race/game.hpp"
#include "track/limits.hpp"
#include "track/physics.hpp"
#include "track/track_data.hpp"

namespace kartstep {

/// A BLAKE2b-256 hash. The core only carries it.
using Digest = std::array<std::uint8_t, 32>;

struct Vehicle {
    std::string name;  ///< For people; it has no effect on the race.
    Tuning tuning;

    friend bool operator==(const Vehicle&, const Vehicle&) = default;
};

struct Entrant {
    std::uint8_t vehicle = 0;  ///< Index into `Setup::vehicles`.
    std::uint8_t grid_slot = 0;
    std::uint8_t team = 0;   ///< 0 for none, or up to `Setup::teams`.
    bool is_player = false;  ///< A person starts the race in it.

    friend bool operator==(Entrant, Entrant) = default;
};

/// With the track and one row of inputs a tick, this decides everything that happens in a race.
struct Setup {
    int physics_version = physics_version_latest;
    Digest track_hash{};
    std::uint64_t seed = 0;
    int laps = 3;
    std::uint32_t countdown_ticks = 3 * ticks_per_second;
    std::uint32_t time_limit_ticks = time_limit_ticks_max;  ///< Counted from the start signal.
    /// How long the others have once the winner is home; 0 gives them until the time limit.
    std::uint32_t finish_window_ticks = 0;
    std::vector<Vehicle> vehicles;  ///< Those that the rules allow, whether driven or not.
    std::vector<Entrant> karts;
    Cheats cheats;
    bool kart_contacts = true;
    std::array<bool, pickup_names.size()> pickups{true, true, true};  ///< By `PickupKind`.

    // Physics 1 has none of these.
    Game game;
    std::uint8_t teams = 0;  ///< 0, or 2 to `teams_max`.
    /// How long the others have once the first player is home, or a quarter of that player's time if that is
    /// longer; 0 for no such end.
    std::uint32_t player_window_ticks = 0;
    /// The rules' draws wait for a secret in a row, and do not come from the seed, which every client knows.
    bool secret_draws = false;

    friend bool operator==(const Setup&, const Setup&) = default;
};

/// Whether it sets anything that physics 1 lacks.
[[nodiscard]] bool uses_games(const Setup& setup);

/// The first limit that the setup breaks, if any. `Race::create` also checks it against the track.
[[nodiscard]] std::optional<Problem> validate(const Setup& setup);

/// A minute more than the laps take at 5 m/s, up to the two hours that a race may last. An arena, whose
/// lap has no length, gets three minutes.
[[nodiscard]] std::uint32_t default_time_limit_ticks(Fixed lap_length, int laps);

}  // namespace kartstep
