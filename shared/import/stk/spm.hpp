#pragma once

#include <array>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "import/mesh_builder.hpp"

namespace kartstep::stk {

/// The two textures that name a material; either may be empty.
using Textures = std::array<std::string, 2>;

/// The triangles of a SuperTuxKart mesh, in its own left-handed frame.
struct Model {
    struct Part {
        std::size_t material = 0;
        std::vector<Position> vertices;
        std::vector<std::array<std::uint16_t, 3>> triangles;
    };

    std::vector<Textures> materials;
    std::vector<Part> parts;
};

/// Reads a `.spm` file, and any animation's rest pose. Throws `InputError`, blaming `file`.
[[nodiscard]] Model parse_spm(ByteView bytes, const std::string& file);

}  // namespace kartstep::stk
