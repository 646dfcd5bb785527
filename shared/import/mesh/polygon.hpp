#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "import/mesh/scene_sink.hpp"

namespace kartstep::mesh {

inline constexpr std::size_t polygon_corners_max = 4096;

/// Cuts the polygons of one file into triangles. They may be concave, and need not be flat.
class PolygonCutter {
public:
    /// Two fewer triangles than `corners`, of which there must be three or more. False once the file's
    /// polygons have together taken too long.
    [[nodiscard]] bool cut(std::span<const Position> corners, SceneSink& sink);

private:
    [[nodiscard]] bool clip_ears(std::span<const Position> corners, SceneSink& sink);

    std::size_t tests_left_ = 200'000'000;  ///< Of a corner against an ear: about a second's worth.
};

}  // namespace kartstep::mesh
