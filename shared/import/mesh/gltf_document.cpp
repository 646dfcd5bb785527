#include "import/mesh/gltf_document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <limits>
#include <nlohmann/json.hpp>

#include "base/unicode.hpp"
#include "codec/error.hpp"
#include "codec/files.hpp"
#include "codec/integers.hpp"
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

/// Turns each %XX into its byte. Any other percent sign stays.
std::string percent_decoded(std::string_view uri) {
    std::string decoded;
    for (std::size_t i = 0; i < uri.size(); ++i) {
        const std::string_view digits = uri.substr(i + 1, 2);
        const char* const end = digits.data() + digits.size();
        std::uint8_t byte = 0;
        if (uri[i] == '%' && digits.size() == 2 && std::from_chars(digits.data(), end, byte, 16).ptr == end) {
            decoded += static_cast<char>(byte);
            i += 2;
        } else {
            decoded += uri[i];
        }
    }
    return decoded;
}

class Parser {
public:
    explicit Parser(const Path& path) : path_{path}, document_{.file = path.string()} {}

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
        for (const Json& extension : whole["extensionsRequired"]) {
            check_extension(extension.get<std::string>());
        }
        for (const Json& material : whole["materials"]) {
            const std::size_t index = document_.material_names.size();
            document_.material_names.push_back(material.value("name", fmt::format("material_{}", index)));
        }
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

    void check_extension(std::string_view name) const {
        // Those that change only how things look, and the two that are understood.
        constexpr std::array<std::string_view, 9> harmless{
            "KHR_materials_", "KHR_texture_", "EXT_texture_",          "MSFT_texture_", "KHR_lights_",
            "EXT_lights_",    "KHR_xmp",      "KHR_mesh_quantization", gpu_instancing};
        if (std::ranges::none_of(harmless, [&](std::string_view known) { return name.starts_with(known); })) {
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
                                "byteLength", "byteStride", "count"}) {
            check(key, "a whole number from 0 to 2147483647", is_index);
        }
        for (const char* key : {"nodes", "children"}) {
            check(key, "a list of node numbers", [&](const Json& list) {
                return list.is_array() && std::all_of(list.begin(), list.end(), is_index);
            });
        }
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
            }
        }
    }

    void load_buffers(const Json& buffers) {
        std::size_t total = 0;
        for (const Json& buffer : buffers) {
            total += buffer.at("byteLength").get<std::size_t>();
            if (total > file_bytes_max) {
                fail("its buffers hold more than 512 MiB");
            }
        }
        for (const Json& buffer : buffers) {
            Bytes bytes = read_buffer(buffer);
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
            bytes = read_beside_mesh(percent_decoded(uri));
        } else if (!tinygltf::DecodeDataURI(&bytes, media_type, uri, 0, false)) {
            fail(fmt::format("buffers[{}].uri must be application/octet-stream in base64", index));
        }
        if (bytes.size() != size) {
            fail(
                fmt::format("buffers[{}] has {} bytes, but its byteLength is {}", index, bytes.size(), size));
        }
        return bytes;
    }

    [[nodiscard]] Bytes read_beside_mesh(const std::string& uri) const {
        const auto refuse = [&](std::string_view cause) {
            fail(fmt::format("the buffer {} {}", excerpt(uri), cause));
        };
        constexpr std::string_view outside = "is outside the mesh's folder";
        const Path relative = Path{uri}.lexically_normal();
        if (relative.empty() || relative.has_root_path() || *relative.begin() == ".." ||
            uri.find_first_of(std::string_view{":\0", 2}) != std::string::npos) {
            refuse(outside);
        }
        std::error_code error;
        const Path folder = std::filesystem::canonical(path_.parent_path() / ".", error);
        const Path target = error ? Path{} : std::filesystem::canonical(folder / relative, error);
        if (error || !std::filesystem::is_regular_file(target, error)) {
            refuse("is missing; it belongs beside the mesh");
        }
        // A symbolic link may still lead out.
        if (std::ranges::mismatch(folder, target).in1 != folder.end()) {
            refuse(outside);
        }
        return read_file(target, file_bytes_max);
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
