#include "client/play/scene/looks.hpp"

#include <algorithm>
#include <array>
#include <string_view>

namespace kartstep::play::scene {
namespace {

constexpr Look asphalt_look{Pattern::rough, rgb(0x5b5e66)};
constexpr Look grass_look{Pattern::grass, rgb(0x5fa23c)};
constexpr Look sand_look{Pattern::sand, rgb(0xe0bd7c)};
constexpr Look ice_look{Pattern::ice, rgb(0x9ad4ee)};

struct NamedLook {
    std::string_view words;
    Look look;
};

/// The first match wins, so "rock_road" is a road and "tree_bark" is no leaf.
constexpr std::array named_looks{
    NamedLook{"lava magma", {Pattern::water, rgb(0xf0561a)}},
    NamedLook{"water sea$ seabed ocean river lake pond", {Pattern::water, rgb(0x2478ad)}},
    NamedLook{"grass lawn moss turf meadow", grass_look},
    NamedLook{"ice$ icy frozen", ice_look},
    NamedLook{"snow", {Pattern::sand, rgb(0xe9f0f7)}},
    NamedLook{"sand beach dune desert", sand_look},
    NamedLook{"cobble paving pavement roadround", {Pattern::rough, rgb(0x86807a)}},
    NamedLook{"road asphalt tarmac street track$", asphalt_look},
    NamedLook{"roof", {Pattern::rough, rgb(0xa8483a)}},
    NamedLook{"window glass", {Pattern::plain, rgb(0x7fb2cc)}},
    NamedLook{"metal steel iron chain rail$ railing guardrail pipe", {Pattern::plain, rgb(0x8d96a1)}},
    NamedLook{"wood plank crate bark trunk log$ logs rope barrel fence", {Pattern::rough, rgb(0x8c6239)}},
    NamedLook{"tree leaf leaves plant bush hedge fern palm pine", {Pattern::grass, rgb(0x3b7a38)}},
    NamedLook{"dirt earth mud soil trail gravel ground", {Pattern::rough, rgb(0xa07f55)}},
    NamedLook{"rock stone cliff mountain cave", {Pattern::rough, rgb(0x8e8a84)}},
    NamedLook{"brick", {Pattern::rough, rgb(0xa9634c)}},
    NamedLook{"wall concrete cement plaster house", {Pattern::rough, rgb(0xcfcabf)}},
};

/// Names run words together, so one matches anywhere. One that ends in $ matches only between non-letters.
bool mentions(std::string_view name, std::string_view words) {
    const auto letter_at = [&](std::size_t i) { return i < name.size() && name[i] >= 'a' && name[i] <= 'z'; };
    while (!words.empty()) {
        std::string_view word = words.substr(0, words.find(' '));
        words.remove_prefix(std::min(word.size() + 1, words.size()));
        const bool whole = word.ends_with('$');
        word.remove_suffix(whole ? 1 : 0);
        for (std::size_t at = name.find(word); at != std::string_view::npos; at = name.find(word, at + 1)) {
            if (!whole || ((at == 0 || !letter_at(at - 1)) && !letter_at(at + word.size()))) {
                return true;
            }
        }
    }
    return false;
}

/// A muted colour of its own for each name.
vec4 colour_from(std::string_view name) {
    std::uint32_t seed = 0;
    for (const char letter : name) {
        seed = seed * 31 + static_cast<unsigned char>(letter);
    }
    return {0.5F + 0.18F * scatter(seed) +
                0.08F * vec3{scatter(seed + 1), scatter(seed + 2) * 0.7F, scatter(seed + 3) * 0.7F},
            1};
}

}  // namespace

std::optional<MaterialLooks> looks_of(const Material& material) {
    std::string name = material.name;
    for (char& letter : name) {
        letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
    const auto* const named = std::ranges::find_if(
        named_looks, [&](const NamedLook& candidate) { return mentions(name, candidate.words); });
    const bool known = named != named_looks.end();
    if (!known && !material.zipper && mentions(name, "cloud$ clouds$ sky$ skybox skydome")) {
        return std::nullopt;
    }

    const Look wall = known ? named->look : Look{Pattern::rough, colour_from(name)};
    if (material.zipper) {
        return MaterialLooks{{Pattern::zipper, rgb(0xffffff)}, wall};
    }
    if (material.rescue) {
        return MaterialLooks{wall.pattern == Pattern::water ? wall : Look{Pattern::hazard, wall.colour},
                             wall};
    }
    // Slow ground keeps the colour of its name, unless that would pass for road.
    const bool keeps_colour = known && wall.colour != asphalt_look.colour;
    switch (material.surface) {
        case SurfaceClass::grass:
            return MaterialLooks{keeps_colour ? Look{Pattern::grass, wall.colour} : grass_look, wall};
        case SurfaceClass::sand:
            return MaterialLooks{sand_look, wall};
        case SurfaceClass::ice:
            return MaterialLooks{ice_look, wall};
        case SurfaceClass::road:
            break;
    }
    return MaterialLooks{wall, wall};
}

}  // namespace kartstep::play::scene
