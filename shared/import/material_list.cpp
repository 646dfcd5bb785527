#include "import/material_list.hpp"

#include <algorithm>

#include "base/paths.hpp"
#include "codec/error.hpp"
#include "import/text_file.hpp"

namespace kartstep {
namespace {

/// The fields after a texture's name that matter here, by position.
namespace column {
constexpr std::size_t alpha = 3;
constexpr std::size_t friction = 6;
constexpr std::size_t ignore = 7;
constexpr std::size_t zipper = 8;
constexpr std::size_t reset = 9;
constexpr std::size_t collide = 10;
constexpr std::size_t count = 11;
}  // namespace column

/// The words before any comment.
std::vector<std::string_view> fields_of(std::string_view text) {
    std::vector<std::string_view> fields;
    for (text = trimmed(text.substr(0, text.find('#'))); !text.empty();) {
        fields.push_back(text.substr(0, text.find_first_of(" \t")));
        text = trimmed(text.substr(fields.back().size()));
    }
    return fields;
}

ListedTexture parse_entry(std::string_view line, const std::string& place) {
    const std::size_t quote = line.find('"', 1);
    if (!line.starts_with('"') || quote == std::string_view::npos) {
        throw InputError{place, "a line must start with a texture's name in double quotes, or with #"};
    }
    const std::string_view name = line.substr(1, quote - 1);
    if (name.size() > name_bytes_max) {
        throw InputError{place, "a texture's name must be at most 128 bytes long"};
    }
    const std::vector<std::string_view> fields = fields_of(line.substr(quote + 1));
    if (fields.size() != column::count) {
        throw InputError{place, excerpt(name) + " has " + std::to_string(fields.size()) +
                                    " fields instead of 11: clamp-U, clamp-V, translucent, alpha, lit, "
                                    "sphere-map, friction, ignore, zipper, reset and collide"};
    }
    // Alpha goes unused, but a word in its place shows that the fields are out of order.
    if (!parse_decimal(fields[column::alpha])) {
        throw InputError{place, "alpha must be a number such as 0.5, not " + excerpt(fields[column::alpha])};
    }
    const std::optional<Decimal> friction = parse_decimal(fields[column::friction]);
    const std::optional<Fixed> size = friction ? to_fixed(*friction) : std::nullopt;
    if (!friction || friction->digits < 0 || !size || *size > 10000000_fx) {
        throw InputError{
            place, "friction must be a number from 0 to 10000000, not " + excerpt(fields[column::friction])};
    }
    const auto is_set = [&](std::size_t index) { return fields[index][0] == 'Y' || fields[index][0] == 'y'; };
    return {.material = {.name = std::string{name},
                         .friction = *friction,
                         .zipper = is_set(column::zipper),
                         .rescue = is_set(column::reset)},
            .ignore = is_set(column::ignore),
            .collide = is_set(column::collide)};
}

}  // namespace

std::string texture_key(std::string_view name) {
    if (const std::size_t slash = name.find_last_of("/\\"); slash != std::string_view::npos) {
        name.remove_prefix(slash + 1);
    }
    return lower_case(trimmed(name.substr(0, name.rfind('.'))));
}

MaterialList MaterialList::read(std::span<const std::string> paths) {
    MaterialList list;
    for (const std::string& path : paths) {
        list.add(read_text(to_path(path), material_list_bytes_max), path);
    }
    return list;
}

void MaterialList::add(std::string_view text, const std::string& file) {
    for (std::size_t number = 1; !text.empty(); ++number) {
        const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
        const std::string_view line = trimmed(text.substr(0, end));
        text.remove_prefix(std::min(text.size(), end + (text.substr(end).starts_with("\r\n") ? 2 : 1)));
        if (!line.empty() && !line.starts_with('#')) {
            const ListedTexture texture = parse_entry(line, place_in(file, number));
            textures_.insert_or_assign(texture_key(texture.material.name), texture);
        }
    }
}

const ListedTexture* MaterialList::find(std::string_view name) const {
    const auto found = textures_.find(texture_key(name));
    return found == textures_.end() ? nullptr : &found->second;
}

std::vector<Material> MaterialList::materials() const {
    std::vector<Material> all;
    all.reserve(textures_.size());
    for (const auto& [key, texture] : textures_) {
        all.push_back(texture.material);
    }
    return all;
}

std::size_t MaterialList::apply_to(std::span<Material> materials) const {
    std::size_t listed = 0;
    for (Material& material : materials) {
        if (const ListedTexture* const texture = find(material.name)) {
            material.friction = texture->material.friction;
            material.zipper = texture->material.zipper;
            material.rescue = texture->material.rescue;
            ++listed;
        }
    }
    return listed;
}

}  // namespace kartstep
