#pragma once

#include <cstddef>
#include <cstdint>

#include "math/fixed.hpp"

// The limits of races and tracks, which are the same in every physics version. Lengths are metres.

namespace kartstep {

inline constexpr int ticks_per_second = 30;

/// To the nearest. `seconds` must not be negative.
[[nodiscard]] constexpr std::uint32_t ticks_in(Fixed seconds) {
    return static_cast<std::uint32_t>((seconds * ticks_per_second).round());
}

// A race.
inline constexpr std::size_t karts_max = 16;
inline constexpr int teams_max = 8;
inline constexpr int laps_max = 99;
inline constexpr std::size_t vehicles_max = 64;
inline constexpr std::uint32_t countdown_ticks_max = 10 * ticks_per_second;
inline constexpr std::uint32_t time_limit_ticks_max = 2 * 60 * 60 * ticks_per_second;
/// No race has more rows than this.
inline constexpr std::uint32_t ticks_max = countdown_ticks_max + time_limit_ticks_max;

// A kart.
/// Metres a tick that no kart exceeds, across or vertically: 180 m/s.
inline constexpr Fixed travel_max = 6_fx;
inline constexpr int bananas_max = 99;
/// `Place::lap` stops here, either way, which keeps distances in range.
inline constexpr std::int32_t lap_count_max = 1000;

// A baked track.
inline constexpr std::size_t triangles_max = 2'000'000;
inline constexpr std::size_t vertices_max = 3 * triangles_max;
inline constexpr std::size_t materials_max = 4096;
inline constexpr std::size_t driveline_nodes_max = 60'000;  ///< Over the loop and all branches.
inline constexpr std::size_t branches_max = 32;
inline constexpr std::size_t pickups_max = 256;
inline constexpr std::size_t checkpoints_max = 32;
inline constexpr std::size_t markers_max = 1024;
inline constexpr std::size_t name_bytes_max = 128;
inline constexpr Fixed world_extent = 16000_fx;  ///< Metres from the origin along each axis.
inline constexpr Fixed lap_length_min = 30_fx;
inline constexpr Fixed lap_length_max = 200000_fx;
inline constexpr Fixed node_spacing_min = 0.05_fx;  ///< Metres, seen from above.
inline constexpr Fixed node_width_max = 500_fx;     ///< For each of a node's widths.

// A track that is made from a centre line.
inline constexpr std::size_t control_points_max = 100'000;
inline constexpr std::size_t patches_max = 256;
inline constexpr std::size_t ramps_max = 64;
inline constexpr Fixed road_width_min = 3_fx;
inline constexpr Fixed road_width_max = 100_fx;
inline constexpr Fixed centre_line_length_min = 60_fx;
inline constexpr Fixed centre_line_length_max = 100000_fx;

}  // namespace kartstep
