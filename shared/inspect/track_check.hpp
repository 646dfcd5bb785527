#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "track/track.hpp"

namespace kartstep {

/// Something that `track check` found.
struct Finding {
    enum class Kind : std::uint8_t {
        jump,
        hole,
        blocked,
        narrow,
        low_roof,
        grid_in_wall,
        grid_in_air,
        steep,
        grid_overlap,
        stray_checkpoint,
        stray_marker
    };
    static constexpr std::array<std::string_view, 11> kind_names{
        "jump",        "hole",  "blocked",      "narrow",           "low_roof",    "grid_in_wall",
        "grid_in_air", "steep", "grid_overlap", "stray_checkpoint", "stray_marker"};

    Kind kind = Kind::jump;
    Vec3 position;           ///< Where it begins.
    Fixed lap_distance;      ///< Metres from the start line; 0 in an arena.
    Fixed length;            ///< Metres along the driveline; 0 for a thing in one place.
    std::size_t branch = 0;  ///< Counting from 1; 0 on the main loop.
    std::size_t slot = 0;    ///< Of the grid, counting from 1; 0 elsewhere.
    std::string marker{};    ///< Its name, if the finding is about one.

    /// A jump is a gap that a fast kart clears, and a game may want a marker anywhere.
    [[nodiscard]] bool is_fault() const { return kind != Kind::jump && kind != Kind::stray_marker; }
};

/// Sweeps a kart's shape over the grid and the whole width of every path, in racing order. Then
/// looks where the checkpoints and markers are.
[[nodiscard]] std::vector<Finding> check_track(const Track& track);

}  // namespace kartstep
