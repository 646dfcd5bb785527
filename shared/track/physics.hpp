#pragma once

#include <cstdint>

#include "math/fixed.hpp"
#include "track/limits.hpp"

// All that differs between physics versions. Only this file compares versions; other code reads the table.
// The members' defaults are physics 1, and never change.

namespace kartstep {

/// A change in behaviour is a new version, and every earlier one stays selectable.
inline constexpr int physics_version_latest = 2;

/// What building a track decides. Versions that agree on it share a built track.
struct TrackPhysics {
    /// A surface is a floor if the upward part of its unit normal is at least this: cos 50°.
    Fixed floor_normal_min = 0.6427876_fx;
    /// Metres of unbroken road that a recovered kart gets before a gap: enough to reach jumping speed.
    Fixed recovery_run_up = 60_fx;
    Fixed gap_sampling = 1_fx;  ///< Metres between the points at which the road is checked for gaps.

    friend constexpr bool operator==(const TrackPhysics&, const TrackPhysics&) = default;
};

struct Physics {
    int version = 1;
    TrackPhysics track;

    // Contacts between karts.
    Fixed contact_bounce = 0.4_fx;   ///< Share of the closing speed that becomes a shove.
    Fixed separation_max = 0.15_fx;  ///< Metres a tick at which karts that already overlap are eased apart.
    Fixed shove_retention = 0.8_fx;  ///< Share of a shove that is left after a tick.
    Fixed shove_min = 0.002_fx;      ///< Metres a tick below which a shove ends.
    /// A contact changes the karts' velocities as a collision does, and `contact_bounce` is its restitution.
    bool contacts_rebound = false;
    /// Karts that meet squarely slip aside at this many times their closing speed, and at no more than
    /// `contact_slip_max` metres a tick.
    Fixed contact_slip;
    Fixed contact_slip_max;

    // A kart is recovered after this long beyond the run-off, or without a wheel on the ground.
    std::uint16_t lost_ticks_max = 3 * ticks_per_second;
    std::uint16_t air_ticks_max = 8 * ticks_per_second;
    /// A recovery lasts this long. The kart is held still at first.
    std::uint8_t recovery_ticks = 3 * ticks_per_second;
    /// The last part of that, in which the kart drives and passes through others.
    std::uint8_t recovery_ghost_ticks = 2 * ticks_per_second;

    /// A kart that has been recovered to one spot for `gap_retry_ticks` is moved on by this many metres for
    /// each second lost. 0 is never.
    Fixed gap_crossing_speed;
    std::uint16_t gap_retry_ticks = 20 * ticks_per_second;

    /// The quick DKR car takes its steps in the exact car's order, with its whole angles and random numbers.
    bool dkr_follows_exact = false;

    /// A kart that comes back to the course goes on from there, unless it has driven less far than that is.
    bool rejoining = false;
    bool open_tracks = false;  ///< Sprints and arenas.

    /// Games other than the classic one, teams, the players' window and tallies.
    bool games = false;

    bool commands_have_strength = false;  ///< And a duration.
    /// A row may hold the first this many values of `CommandKind`.
    std::uint8_t command_kinds = 4;

    /// Whether this version has what the version `since` added, such as a described field.
    [[nodiscard]] constexpr bool has(std::int64_t since) const { return since <= version; }
};

/// Each version after the first makes its changes here, in order, under `if (physics.has(N))`.
[[nodiscard]] constexpr Physics physics_of(int version) {
    Physics physics;
    physics.version = version;
    if (physics.has(2)) {
        physics.dkr_follows_exact = true;
        physics.contacts_rebound = true;
        physics.contact_bounce = 0.5_fx;
        physics.contact_slip = 2_fx;
        physics.contact_slip_max = 0.3_fx;
        physics.lost_ticks_max = 5 * ticks_per_second;
        physics.gap_crossing_speed = 5_fx;
        physics.rejoining = true;
        physics.open_tracks = true;
        physics.commands_have_strength = true;
        physics.command_kinds = 9;
        physics.games = true;
    }
    return physics;
}

inline constexpr Physics physics_latest = physics_of(physics_version_latest);

/// Whether a program that has the versions `oldest` to `newest`, by default this one, can race `version`.
[[nodiscard]] constexpr bool is_known_physics(std::int64_t version, int oldest = 1,
                                              int newest = physics_version_latest) {
    return version >= oldest && version <= newest;
}

}  // namespace kartstep
