#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "track/track_data.hpp"

namespace kartstep {

inline constexpr std::size_t material_list_bytes_max = std::size_t{1} << 20;

/// The physical part of a line of SuperTuxKart's `materials.dat`.
struct ListedTexture {
    Material material;    ///< Road, named as in the file, with the line's friction, zipper and reset.
    bool ignore = false;  ///< Scenery that karts pass through.
    bool collide = true;
};

/// Without directory, extension or capitals: what textures and materials are matched by.
[[nodiscard]] std::string texture_key(std::string_view name);

/// The textures of any number of `materials.dat` files. Of two entries for one texture, the later wins.
class MaterialList {
public:
    /// Throws `InputError`.
    [[nodiscard]] static MaterialList read(std::span<const std::string> paths);

    /// Throws `InputError` with `file` and the line.
    void add(std::string_view text, const std::string& file);

    /// Null for an unlisted texture.
    [[nodiscard]] const ListedTexture* find(std::string_view name) const;

    [[nodiscard]] std::vector<Material> materials() const;

    /// Gives each listed one of `materials` its friction, zipper and reset, and returns how many were listed.
    std::size_t apply_to(std::span<Material> materials) const;

private:
    std::map<std::string, ListedTexture> textures_;
};

}  // namespace kartstep
