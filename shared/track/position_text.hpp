#pragma once

#include <string>

#include "math/vector.hpp"

namespace kartstep {

/// Blender has Z up, and its exporters turn that to Y up.
[[nodiscard]] constexpr Vec3 in_blender(Vec3 position) {
    return {position.x, -position.z, position.y};
}

/// For messages, to the metre: "x = 1, y = 2, z = 3 (in Blender 1, -3, 2)".
[[nodiscard]] inline std::string position_text(Vec3 position) {
    const auto whole = [](Fixed metres) { return std::to_string(metres.round()); };
    const Vec3 turned = in_blender(position);
    return "x = " + whole(position.x) + ", y = " + whole(position.y) + ", z = " + whole(position.z) +
           " (in Blender " + whole(turned.x) + ", " + whole(turned.y) + ", " + whole(turned.z) + ")";
}

}  // namespace kartstep
