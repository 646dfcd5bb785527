#include "import/stk/spm.hpp"

#include <bit>

#include "codec/error.hpp"

namespace kartstep::stk {
namespace {

class Cursor {
public:
    Cursor(ByteView bytes, const std::string& file) : bytes_{bytes}, file_{file} {}

    [[noreturn]] void fail(std::string_view cause) const {
        throw InputError{file_ + ": byte " + std::to_string(offset_), cause};
    }

    /// Checked before a count from the file is trusted with memory.
    void expect(std::uint64_t size) const {
        if (size > bytes_.size() - offset_) {
            fail("the mesh is cut short");
        }
    }

    ByteView take(std::size_t size) {
        expect(size);
        offset_ += size;
        return bytes_.subspan(offset_ - size, size);
    }

    /// Little-endian.
    std::uint32_t integer(std::size_t size) {
        std::uint32_t value = 0;
        int shift = 0;
        for (const std::uint8_t byte : take(size)) {
            value |= std::uint32_t{byte} << shift;
            shift += 8;
        }
        return value;
    }

    double real() { return std::bit_cast<float>(integer(4)); }
    std::string text() { return std::string{text_of(take(integer(1)))}; }

private:
    ByteView bytes_;
    const std::string& file_;
    std::size_t offset_ = 0;
};

struct VertexLayout {
    bool skinned = false;
    bool normals = false;
    bool colours = false;
    bool tangents = false;
};

Position read_vertex(Cursor& cursor, VertexLayout layout, const Textures& textures) {
    constexpr std::uint32_t plain_white = 128;
    const Position position{cursor.real(), cursor.real(), cursor.real()};
    cursor.take(layout.normals ? 4 : 0);
    if (layout.colours && cursor.integer(1) != plain_white) {
        cursor.take(3);
    }
    if (!textures[0].empty()) {
        cursor.take(4U + (textures[1].empty() ? 0U : 4U) + (layout.tangents ? 4U : 0U));
    }
    cursor.take(layout.skinned ? 16 : 0);
    return position;
}

Model::Part read_part(Cursor& cursor, VertexLayout layout, const std::vector<Textures>& materials) {
    const std::uint32_t vertex_count = cursor.integer(4);
    const std::uint32_t index_count = cursor.integer(4);
    Model::Part part{.material = cursor.integer(2)};
    if (part.material >= materials.size()) {
        cursor.fail("a buffer names a material that does not exist");
    }
    if (index_count % 3 != 0) {
        cursor.fail("a buffer's indices do not make whole triangles");
    }
    cursor.expect(std::uint64_t{vertex_count} * 12 + index_count);
    part.vertices.resize(vertex_count);
    for (Position& vertex : part.vertices) {
        vertex = read_vertex(cursor, layout, materials[part.material]);
    }
    part.triangles.resize(index_count / 3);
    for (auto& triangle : part.triangles) {
        for (std::uint16_t& corner : triangle) {
            corner = static_cast<std::uint16_t>(cursor.integer(vertex_count > 255 ? 2 : 1));
            if (corner >= vertex_count) {
                cursor.fail("a triangle names a vertex that does not exist");
            }
        }
    }
    return part;
}

}  // namespace

Model parse_spm(ByteView bytes, const std::string& file) {
    constexpr std::uint32_t skinned_version_1 = 9;
    constexpr std::uint32_t static_version_1 = 10;
    Cursor cursor{bytes, file};
    if (text_of(cursor.take(2)) != "SP") {
        cursor.fail("this is not an SPM mesh, as SuperTuxKart 1.x tracks have");
    }
    const std::uint32_t kind = cursor.integer(1);
    if (kind != skinned_version_1 && kind != static_version_1) {
        cursor.fail("only static and skinned meshes of SPM version 1 can be read");
    }
    const std::uint32_t flags = cursor.integer(1);
    const VertexLayout layout{kind == skinned_version_1, (flags & 1U) != 0, (flags & 2U) != 0,
                              (flags & 4U) != 0};
    cursor.take(24);  // The bounding box.

    Model model;
    for (std::uint32_t count = cursor.integer(2); count > 0; --count) {
        model.materials.push_back({cursor.text(), cursor.text()});
    }
    for (std::uint32_t sectors = cursor.integer(2); sectors > 0; --sectors) {
        for (std::uint32_t buffers = cursor.integer(2); buffers > 0; --buffers) {
            Model::Part part = read_part(cursor, layout, model.materials);
            if (!part.triangles.empty()) {
                model.parts.push_back(std::move(part));
            }
        }
    }
    return model;
}

}  // namespace kartstep::stk
