#include "import/mesh/obj_reader.hpp"

#include <fmt/format.h>
#include <tiny_obj_loader.h>

#include <algorithm>
#include <istream>
#include <streambuf>

#include "base/unicode.hpp"
#include "codec/error.hpp"
#include "import/mesh/polygon.hpp"
#include "import/text_file.hpp"

namespace kartstep::mesh {
namespace {

constexpr std::size_t line_bytes_max = std::size_t{1} << 20;

bool is_blank(char letter) {
    return letter == ' ' || letter == '\t';
}

/// Takes the next word off `text`; empty at the end or at a comment.
std::string_view take_word(std::string_view& text) {
    const std::string_view::iterator first = std::ranges::find_if_not(text, is_blank);
    const std::string_view word{first, std::find_if(first, text.end(), is_blank)};
    text = {word.end(), text.end()};
    return word.starts_with('#') ? std::string_view{} : word;
}

/// Hands tinyobjloader one line at a time. The library reads whatever is not a number as 0 and counts no
/// lines, so its callbacks check the line that it has just been given.
class ObjReader final : private std::streambuf {
public:
    ObjReader(std::string_view text, std::string file, SceneSink& sink)
        : rest_{text}, file_{std::move(file)}, sink_{sink}, from_blender_{text.starts_with("# Blender")} {}

    void read() {
        tinyobj::callback_t callbacks;
        callbacks.vertex_cb = [](void* self, double x, double y, double z, double) {
            static_cast<ObjReader*>(self)->add_vertex({x, y, z});
        };
        callbacks.index_cb = [](void* self, tinyobj::index_t* indices, int count) {
            static_cast<ObjReader*>(self)->add_face({indices, static_cast<std::size_t>(count)});
        };
        callbacks.usemtl_cb = [](void* self, const char* name, int) {
            static_cast<ObjReader*>(self)->sink_.use_material(trimmed(name));
        };
        callbacks.object_cb = [](void* self, const char* name) {
            static_cast<ObjReader*>(self)->begin_object(trimmed(name));
        };
        callbacks.group_cb = [](void* self, const char** names, int count) {
            static_cast<ObjReader*>(self)->begin_group({names, static_cast<std::size_t>(count)});
        };
        std::istream stream{this};
        stream.exceptions(std::ios::badbit);
        tinyobj::LoadObjWithCallback(stream, callbacks, this);
    }

private:
    int_type underflow() override {
        if (rest_.empty()) {
            return traits_type::eof();
        }
        ++line_number_;
        const std::string_view line{
            rest_.begin(), std::ranges::find_if(rest_, [](char end) { return end == '\n' || end == '\r'; })};
        if (line.size() > line_bytes_max) {
            fail("the line is longer than 1 MiB");
        }
        if (line.find('\0') != std::string_view::npos) {
            fail("is not UTF-8 text; if it is UTF-16, save it as UTF-8");
        }
        rest_.remove_prefix(line.size());
        rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest_.size(), 1));
        line_.assign(line).push_back('\n');
        setg(line_.data(), line_.data(), line_.data() + line_.size());
        return traits_type::to_int_type(line_.front());
    }

    [[noreturn]] void fail(std::string_view cause) const {
        throw InputError{place_in(file_, line_number_), cause};
    }

    /// The current line after its keyword.
    [[nodiscard]] std::string_view arguments() const {
        std::string_view text{line_.data(), line_.size() - 1};
        take_word(text);
        return text;
    }

    void add_vertex(const Position& position) {
        std::string_view text = arguments();
        for (std::size_t axis = 0; axis < position.size(); ++axis) {
            const std::string_view word = take_word(text);
            if (word.empty()) {
                fail("a vertex needs three coordinates");
            }
            if (!parse_decimal(word)) {
                fail(fmt::format("the coordinate {} is not a finite number", excerpt(word)));
            }
        }
        if (vertices_.size() == vertices_max) {
            fail("the file has more than 6,000,000 vertices");
        }
        vertices_.push_back(position);
    }

    void add_face(std::span<const tinyobj::index_t> indices) {
        corners_.clear();
        std::string_view text = arguments();
        for (const tinyobj::index_t& index : indices) {
            const std::string_view word = take_word(text);
            if (word.empty()) {
                break;
            }
            corners_.push_back(vertex(word.substr(0, word.find('/')), index.vertex_index));
        }
        if (corners_.size() < 3 || corners_.size() > polygon_corners_max) {
            fail(fmt::format("a face has {} corners; it must have 3 to {}", corners_.size(),
                             polygon_corners_max));
        }
        if (!cutter_.cut(corners_, sink_)) {
            fail("there are too many large polygons; export with Triangulated Mesh");
        }
    }

    /// Numbers count from 1, or back from the latest vertex if they are negative.
    [[nodiscard]] const Position& vertex(std::string_view written, std::int64_t number) const {
        const auto count = static_cast<std::int64_t>(vertices_.size());
        const std::int64_t index = number < 0 ? count + number : number - 1;
        if (written.size() > 9 || written.find_first_not_of("0123456789", 1) != std::string_view::npos ||
            index < 0 || index >= count) {
            fail(fmt::format("a face names vertex {}, but there are {} so far", excerpt(written), count));
        }
        return vertices_[static_cast<std::size_t>(index)];
    }

    void begin_object(std::string_view name) {
        has_objects_ = true;
        in_marked_group_ = false;
        sink_.begin_object(name, nullptr);
        // A material carries on into the next object, but Blender names none for an object that has none.
        if (from_blender_) {
            sink_.use_material({});
        }
    }

    /// Some programs write groups where Blender writes objects. One that marks the course counts in any file.
    void begin_group(std::span<const char*> names) {
        const auto marked = std::ranges::find_if(names, [](const char* name) { return name[0] == '@'; });
        if (marked != names.end()) {
            sink_.begin_object(*marked, nullptr);
        } else if (!has_objects_ || in_marked_group_) {
            sink_.begin_object(names.empty() ? "" : names[0], nullptr);
        }
        in_marked_group_ = marked != names.end();
    }

    std::string_view rest_;
    std::string file_;
    SceneSink& sink_;
    bool from_blender_;
    bool in_marked_group_ = false;
    std::string line_;
    std::size_t line_number_ = 0;
    bool has_objects_ = false;
    std::vector<Position> vertices_;
    std::vector<Position> corners_;
    PolygonCutter cutter_;
};

}  // namespace

void read_obj(ByteView bytes, const std::filesystem::path& path, SceneSink& sink) {
    ObjReader{saved_text(bytes), path.string(), sink}.read();
}

}  // namespace kartstep::mesh
