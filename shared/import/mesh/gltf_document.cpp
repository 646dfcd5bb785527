#include "import/mesh/gltf_document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <limits>
#include <nlohmann/json.hpp>
#include <optional>

#include "base/paths.hpp"
#include "base/percent.hpp"
#include "base/unicode.hpp"
#include "codec/error.hpp"
#include "codec/files.hpp"
#include "codec/integers.hpp"
#include "import/mesh/nearby_files.hpp"
#include "import/mesh/scene_sink.hpp"
#include "import/text_file.hpp"

// tinygltf trusts its input: it recurses without limit, copies the binary chunk for every buffer, opens any
// path and skips values of the wrong type. So it is given only the geometry, once that has been vetted.
// It never sees a buffer or an image, the only things that name a file: the buffers are read here.

namespace kartstep::mesh {
namespace {

using Json = nlohmann::json;
using Path = std::filesystem::path;

constexpr std::size_t json_depth_max = 64;
constexpr std::size_t json_values_max = 4'000'000;
constexpr std::size_t section_entries_max = 200'000;

/// glTF lets a whole number be written as 128.0 or 1.28e2, which tinygltf would take for absent.
void make_whole_numbers_integers(Json& value) {
    if (value.is_structured()) {
        std::for_each(value.begin(), value.end(), make_whole_numbers_integers);
    } else if (value.is_number_float()) {
        const auto number = value.get<double>();
        if (number >= 0 && number <= std::numeric_limits<int>::max() && number == std::floor(number)) {
            value = static_cast<unsigned>(number);
        }
    }
}

/// The node that an animation's channel moves, if it moves one.
std::optional<int> node_moved_by(const Json& channel) {
    const Json::json_pointer node{"/target/node"};
    if (channel.contains(node) && channel[node].is_number_unsigned()) {
        return channel[node].get<int>();
    }
    const Json::json_pointer pointer{"/target/extensions/KHR_animation_pointer/pointer"};
    if (!channel.contains(pointer) || !channel[pointer].is_string()) {
        return std::nullopt;
    }
    constexpr std::string_view nodes = "/nodes/";
    const auto& path = channel[pointer].get_ref<const std::string&>();
    int index = 0;
    if (path.starts_with(nodes) &&
        std::from_chars(path.data() + nodes.size(), path.data() + path.size(), index).ec == std::errc{}) {
        return index;
    }
    return std::nullopt;
}

/// Whether the extension is understood, or leaves the triangles of a scene at rest as they are.
bool is_harmless_extension(std::string_view name) {
    // Whichever vendor's prefix comes before them.
    constexpr auto topics = std::to_array<std::string_view>({"animation_",
                                                             "articulations",
                                                             "audio",
                                                             "blend",
                                                             "geometry_metadata",
                                                             "implicit_shapes",
                                                             "instance_features",
                                                             "interactivity",
                                                             "lights",
                                                             "lod",
                                                             "materials_",
                                                             "mesh_features",
                                                             "mesh_manifold",
                                                             "node_hoverability",
                                                             "node_selectability",
                                                             "node_visibility",
                                                             "packing_",
                                                             "physics_",
                                                             "primitive_outline",
                                                             "stk_metadata",
                                                             "structural_metadata",
                                                             "technique",
                                                             "texture_",
                                                             "xmp"});
    const std::string_view topic = name.substr(name.find('_') + 1);
    return name == "KHR_mesh_quantization" || name == gpu_instancing ||
           std::ranges::any_of(topics, [&](std::string_view known) { return topic.starts_with(known); });
}

class Parser {
public:
    explicit Parser(const Path& path) : path_{path}, document_{.file = path_text(path)} {}

    GltfDocument parse(ByteView bytes) && {
        const std::string_view text =
            text_of(bytes).starts_with("glTF") ? split_glb(bytes) : saved_text(bytes);
        check_json_size(text);
        try {
            Json geometry = geometry_of(Json::parse(text));
            const Json buffers = std::move(geometry["buffers"]);
            geometry.erase("buffers");
            load(geometry.dump());
            load_buffers(buffers);
        } catch (const Json::exception& error) {
            const std::string_view cause = error.what();
            fail(fmt::format("is not valid glTF: {}", cause.substr(cause.find(' ') + 1, 200)));
        }
        return std::move(document_);
    }

private:
    [[noreturn]] void fail(std::string_view cause) const { document_.fail(cause); }

    /// Returns the JSON chunk, and keeps the binary one.
    std::string_view split_glb(ByteView bytes) {
        const auto take = [&](std::size_t size) {
            if (size > bytes.size()) {
                fail("is cut short; export or copy it again");
            }
            return std::exchange(bytes, bytes.subspan(size)).first(size);
        };
        const auto take_chunk = [&](std::string_view type) {
            const ByteView header = take(8);
            const ByteView content = take(static_cast<std::size_t>(read_little_endian(header.first(4))));
            return text_of(header.last(4)) == type ? content : ByteView{};
        };
        if (const std::uint64_t version = read_little_endian(take(12).subspan(4, 4)); version != 2) {
            fail(fmt::format("is GLB version {}; only version 2 is supported", version));
        }
        const ByteView json = take_chunk("JSON");
        if (!bytes.empty()) {
            binary_chunk_ = take_chunk({"BIN\0", 4});
        }
        return text_of(json);
    }

    void check_json_size(std::string_view text) const {
        std::size_t depth = 0;
        std::size_t values = 0;
        bool quoted = false;
        for (std::size_t i = 0; i < text.size(); ++i) {
            const char letter = text[i];
            if (quoted || letter == '"') {
                i += letter == '\\' ? 1 : 0;
                quoted = quoted != (letter == '"');
            } else if (letter == ']' || letter == '}') {
                depth -= std::min<std::size_t>(depth, 1);
            } else if (letter == '[' || letter == '{' || letter == ',') {
                depth += letter == ',' ? 0 : 1;
                if (depth > json_depth_max || ++values > json_values_max) {
                    fail("its JSON is nested more than 64 deep or has more than 4,000,000 values");
                }
            }
        }
    }

    Json geometry_of(Json whole) {
        if (!whole.is_object() || !whole["asset"].is_object() ||
            !whole["asset"].value("version", "").starts_with("2.")) {
            fail("is not glTF 2: asset.version must be 2.x");
        }
        make_whole_numbers_integers(whole);
        for (const Json& extension : whole["extensionsRequired"]) {
            check_extension(extension.get<std::string>());
        }
        for (const Json& material : whole["materials"]) {
            const std::size_t index = document_.material_names.size();
            document_.material_names.push_back(material.value("name", fmt::format("material_{}", index)));
        }
        read_skins(whole["skins"]);
        read_animations(whole["animations"]);
        Json geometry{{"asset", {{"version", "2.0"}}}, {"scene", whole.value("scene", 0)}};
        for (const char* section : {"scenes", "nodes", "meshes", "accessors", "bufferViews", "buffers"}) {
            if (whole[section].size() > section_entries_max) {
                fail(fmt::format("has more than 200,000 {}", section));
            }
            geometry[section] = std::move(whole[section]);
            std::size_t index = 0;
            for (Json& entry : geometry[section]) {
                check_entry(entry, fmt::format("{}[{}]", section, index++));
            }
        }
        return geometry;
    }

    void read_skins(const Json& skins) {
        for (const Json& skin : skins) {
            GltfSkin& added = document_.skins.emplace_back();
            added.joints = skin.at("joints").get<std::vector<int>>();
            if (const auto matrices = skin.find("inverseBindMatrices"); matrices != skin.end()) {
                added.inverse_bind_matrices = matrices->get<int>();
            }
        }
    }

    void read_animations(const Json& animations) {
        for (const Json& animation : animations) {
            if (!animation.contains("channels")) {
                continue;
            }
            for (const Json& channel : animation["channels"]) {
                if (const std::optional<int> node = node_moved_by(channel)) {
                    document_.animated_nodes.insert(*node);
                }
            }
        }
    }

    void check_extension(std::string_view name) const {
        if (!is_harmless_extension(name)) {
            fail(fmt::format("needs the extension {}, which is not supported; export it without {}",
                             excerpt(name), name.ends_with("compression") ? "compression" : "that"));
        }
    }

    /// Refuses values that tinygltf would take for absent, and drops what it need not read.
    void check_entry(Json& entry, const std::string& where) const {
        if (!entry.is_object()) {
            fail(where + " must be an object");
        }
        entry.erase("extras");
        const auto is_index = [](const Json& value) {
            return value.is_number_unsigned() && value <= std::numeric_limits<int>::max();
        };
        const auto check = [&](const char* key, std::string_view wanted, auto fits) {
            if (const auto value = entry.find(key); value != entry.end() && !fits(*value)) {
                fail(fmt::format("{}.{} must be {}", where, key, wanted));
            }
        };
        for (const char* key : {"mesh", "indices", "material", "mode", "buffer", "bufferView", "byteOffset",
                                "byteLength", "byteStride", "count", "skin"}) {
            check(key, "a whole number from 0 to 2147483647", is_index);
        }
        for (const char* key : {"nodes", "children"}) {
            check(key, "a list of node numbers", [&](const Json& list) {
                return list.is_array() && std::all_of(list.begin(), list.end(), is_index);
            });
        }
        check("weights", "a list of finite numbers", [](const Json& list) {
            return list.is_array() && std::all_of(list.begin(), list.end(), std::mem_fn(&Json::is_number));
        });
        using Array = std::pair<const char*, std::size_t>;
        for (const Array& array : {Array{"translation", 3}, {"rotation", 4}, {"scale", 3}, {"matrix", 16}}) {
            check(array.first, "a list of finite numbers, of the right length", [&](const Json& list) {
                return list.is_array() && list.size() == array.second &&
                       std::all_of(list.begin(), list.end(), std::mem_fn(&Json::is_number));
            });
        }
        if (const auto primitives = entry.find("primitives"); primitives != entry.end()) {
            std::size_t index = 0;
            for (Json& primitive : *primitives) {
                check_entry(primitive, fmt::format("{}.primitives[{}]", where, index++));
                if (primitive.contains("indices") && primitive.contains("attributes")) {
                    const Json indices = primitive["indices"];
                    primitive["attributes"][indices_attribute] = indices;
                    primitive.erase("indices");
                }
            }
        }
    }

    void load_buffers(const Json& buffers) {
        std::size_t declared = 0;
        const auto count = [&](std::size_t& total, std::size_t size) {
            total += size;
            if (total > file_bytes_max) {
                fail("its buffers hold more than 512 MiB");
            }
        };
        for (const Json& buffer : buffers) {
            count(declared, buffer.at("byteLength").get<std::size_t>());
        }
        std::size_t read = 0;
        for (const Json& buffer : buffers) {
            Bytes bytes = read_buffer(buffer);
            count(read, bytes.size());
            // What follows is padding.
            bytes.resize(buffer.at("byteLength").get<std::size_t>());
            document_.model.buffers.emplace_back().data = std::move(bytes);
        }
    }

    [[nodiscard]] Bytes read_buffer(const Json& buffer) const {
        const std::size_t index = document_.model.buffers.size();
        const auto size = buffer.at("byteLength").get<std::size_t>();
        if (!buffer.contains("uri")) {
            if (index > 0 || size == 0 || size > binary_chunk_.size()) {
                fail("a buffer has no uri, and no binary chunk holds it");
            }
            const ByteView content = binary_chunk_.first(size);
            return {content.begin(), content.end()};
        }
        const auto& uri = buffer.at("uri").get_ref<const std::string&>();
        Bytes bytes;
        std::string media_type;
        if (!uri.starts_with("data:")) {
            bytes = read_beside_mesh(uri);
        } else if (!tinygltf::DecodeDataURI(&bytes, media_type, uri, 0, false)) {
            fail(fmt::format("buffers[{}].uri must be application/octet-stream in base64", index));
        }
        if (bytes.size() < size) {
            fail(
                fmt::format("buffers[{}] has {} bytes, but its byteLength is {}", index, bytes.size(), size));
        }
        return bytes;
    }

    /// Some exporters write the file's name as it is, with no escapes.
    [[nodiscard]] Bytes read_beside_mesh(const std::string& uri) const {
        const std::string decoded = percent_decoded(uri);
        for (const std::string& name : {decoded, uri}) {
            if (const std::optional<Path> file = find_buffer(name)) {
                return read_file(*file, file_bytes_max);
            }
        }
        fail(fmt::format("the buffer {} is missing; it belongs beside the mesh", excerpt(decoded)));
    }

    [[nodiscard]] std::optional<Path> find_buffer(std::string name) const {
        std::ranges::replace(name, '\\', '/');
        const std::string outside = fmt::format("the buffer {} is outside the mesh's folder", excerpt(name));
        const Path relative = to_path(name).lexically_normal();
        if (relative.empty() || relative.has_root_path() || *relative.begin() == ".." ||
            name.find_first_of(std::string_view{":\0", 2}) != std::string::npos) {
            fail(outside);
        }
        std::error_code error;
        const Path folder = std::filesystem::canonical(path_.parent_path() / ".", error);
        Path target = folder;
        for (const Path& step : relative) {
            const std::optional<Path> found = error ? std::nullopt : find_in_any_case(target, step);
            if (!found) {
                return std::nullopt;
            }
            target = *found;
        }
        target = std::filesystem::canonical(target, error);
        if (error || !std::filesystem::is_regular_file(target, error)) {
            return std::nullopt;
        }
        // A symbolic link may still lead out.
        if (std::ranges::mismatch(folder, target).in1 != folder.end()) {
            fail(outside);
        }
        return target;
    }

    void load(const std::string& json) {
        tinygltf::TinyGLTF loader;
        std::string error;
        std::string warning;
        if (!loader.LoadASCIIFromString(&document_.model, &error, &warning, json.data(),
                                        static_cast<unsigned>(json.size()), "") ||
            !error.empty()) {
            fail("is not valid glTF: " + error.substr(0, std::min<std::size_t>(error.find('\n'), 200)));
        }
    }

    const Path& path_;
    GltfDocument document_;
    ByteView binary_chunk_;
};

}  // namespace

void GltfDocument::fail(std::string_view cause) const {
    throw InputError{file, cause};
}

GltfDocument parse_gltf(ByteView bytes, const Path& path) {
    return Parser{path}.parse(bytes);
}

}  // namespace kartstep::mesh
