#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "client/play/scene/geometry.hpp"

namespace kartstep::play::scene {

/// Each is a variant of the surface shader. The comments say what a vertex's `coordinates` and the fourth
/// channel of its colour mean.
enum class Pattern : std::uint8_t {
    road,     ///< Metres along, from the left edge and from the right edge; how much kerb there is.
    zipper,   ///< Metres along, and from the pad's middle.
    barrier,  ///< Metres along, and above the foot.
    ice,
    grass,
    sand,
    rough,
    water,
    hazard,
    plain,
    fence,   ///< Metres along, above the foot, and below the top. See-through.
    paint,   ///< Glossy. The fourth channel is 0 where a kart's colour multiplies the vertex's.
    oil,     ///< Across the slick, from -1 to 1.
    sprite,  ///< Unlit: across the spot, from -1 to 1, and how much it adds light rather than covers.
};
inline constexpr std::size_t pattern_count = static_cast<std::size_t>(Pattern::sprite) + 1;

enum class SurfaceClass : std::uint8_t { road, grass, sand, ice };

struct Material {
    std::string name;
    SurfaceClass surface = SurfaceClass::road;
    bool zipper = false;
    bool rescue = false;
};

struct Look {
    Pattern pattern = Pattern::rough;
    vec4 colour{1};
};

struct MaterialLooks {
    Look floor;
    Look wall;
};

/// What a material does to a kart decides first, and then words in its name. Empty for a dome of sky or
/// cloud, which would hide our own sky and shade the whole track.
[[nodiscard]] std::optional<MaterialLooks> looks_of(const Material& material);

}  // namespace kartstep::play::scene
