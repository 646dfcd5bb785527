#include "import/mesh/obj_reader.hpp"

#include <fmt/format.h>
#include <tiny_obj_loader.h>

#include <algorithm>
#include <istream>
#include <optional>
#include <streambuf>
#include <utility>

#include "base/paths.hpp"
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

/// Takes the next word off `text`; empty at the end.
std::string_view take_word(std::string_view& text) {
    const std::string_view::iterator first = std::ranges::find_if_not(text, is_blank);
    const std::string_view word{first, std::find_if(first, text.end(), is_blank)};
    text = {word.end(), text.end()};
    return word;
}

/// Where the comment begins in `line`, which follows `earlier` in a statement; `npos` if it has none.
/// A name may hold a `#`, as in `Paint#2`, `Material #25` and `#ff0000`.
std::size_t comment_in(std::string_view line, std::string_view earlier, std::string_view keyword) {
    std::size_t at = line.find('#');
    if (keyword != "usemtl" && keyword != "o" && keyword != "g") {
        return at;
    }
    std::string_view name = line;
    if (take_word(earlier).empty()) {
        take_word(name);
    }
    const std::string_view first_word = take_word(earlier).empty() ? take_word(name) : std::string_view{};
    for (; at != std::string_view::npos; at = line.find('#', at + 1)) {
        const char next = at + 1 < line.size() ? line[at + 1] : ' ';
        const bool begins_name = &line[at] == first_word.data() && !is_blank(next);
        if ((at == 0 || is_blank(line[at - 1])) && !begins_name && (next < '0' || next > '9')) {
            break;
        }
    }
    return at;
}

/// `@banana` for `@Banana.001`; empty for a name without `@`.
std::string role_word(std::string_view name) {
    const std::string lower = lower_case(name.substr(0, name.starts_with('@') ? 16 : 0));
    return lower.substr(0, lower.find_first_not_of("@abcdefghijklmnopqrstuvwxyz"));
}

/// Hands tinyobjloader one statement at a time. The library reads whatever is not a number as 0 and counts no
/// lines, so its callbacks check the statement that it has just been given.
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
        begin_pending();
    }

private:
    int_type underflow() override {
        if (rest_.empty()) {
            return traits_type::eof();
        }
        line_number_ = lines_read_ + 1;
        line_.clear();
        follows_group_ = keyword_ == "g";
        keyword_.clear();
        for (bool continues = true; continues && !rest_.empty();) {
            std::string_view line = take_line();
            if (std::string_view words = line; keyword_.empty()) {
                keyword_ = take_word(words);
            }
            // A comment is never continued: it may end in a Windows folder.
            line = trimmed(line.substr(0, comment_in(line, line_, keyword_)));
            continues = line.ends_with('\\');
            line_.append(trimmed(line.substr(0, line.size() - (continues ? 1 : 0)))).push_back(' ');
        }
        if ((keyword_ == "surf" || keyword_ == "call") && !std::exchange(warned_, true)) {
            sink_.warn(fmt::format(
                "line {}: free-form surfaces and called files are left out; export polygons", line_number_));
        }
        line_.push_back('\n');
        setg(line_.data(), line_.data(), line_.data() + line_.size());
        return traits_type::to_int_type(line_.front());
    }

    std::string_view take_line() {
        ++lines_read_;
        const std::string_view line{
            rest_.begin(), std::ranges::find_if(rest_, [](char end) { return end == '\n' || end == '\r'; })};
        if (line_.size() + line.size() > line_bytes_max) {
            fail("the line is longer than 1 MiB");
        }
        if (line.find('\0') != std::string_view::npos) {
            fail("is not UTF-8 text; if it is UTF-16, save it as UTF-8");
        }
        rest_.remove_prefix(line.size());
        rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest_.size(), 1));
        return line;
    }

    [[noreturn]] void fail(std::string_view cause) const {
        throw InputError{place_in(file_, line_number_), cause};
    }

    /// The current statement after its keyword.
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
        // With Object Groups, this is how Blender begins an object; see `begin_object`.
        if (from_blender_ && follows_group_ && object_.empty()) {
            sink_.use_material({});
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
        // Blender writes each object's vertices before its faces, so a group without any is a material's.
        if (pending_ && from_blender_ && object_.empty() && vertices_.size() == vertices_at_face_ &&
            role_word(*pending_) == begun_role_) {
            pending_.reset();
        }
        begin_pending();
        vertices_at_face_ = vertices_.size();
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
        begin_pending();
        object_ = name;
        in_marked_group_ = false;
        select(name);
        // A material carries on into the next object, but Blender names none for an object that has none.
        if (from_blender_) {
            sink_.use_material({});
        }
    }

    /// Some programs write groups where Blender writes objects. One that marks the course counts in any file.
    void begin_group(std::span<const char*> names) {
        const auto marked = std::ranges::find_if(names, [](const char* name) { return name[0] == '@'; });
        const bool is_marked = marked != names.end() && !is_named_after_object(*marked);
        if (is_marked) {
            select(*marked);
        } else if (object_.empty()) {
            select(names.empty() ? "" : names[0]);
        } else if (in_marked_group_) {
            select(object_.starts_with('@') || names.empty() ? object_.c_str() : names[0]);
        }
        in_marked_group_ = is_marked;
    }

    /// As `@branch_Mesh` is in `@branch`. A number, as in `@banana_2`, tells one of several instead.
    [[nodiscard]] bool is_named_after_object(std::string_view group) const {
        if (object_.empty() || !group.starts_with(object_)) {
            return false;
        }
        const std::string_view rest = group.substr(object_.size());
        return rest.empty() ||
               (rest.starts_with('_') && rest.find_first_not_of("_0123456789") != std::string_view::npos);
    }

    /// An `@` name waits for its first face, because a group may first name the same thing again.
    void select(std::string_view name) {
        if (pending_ && role_word(*pending_) != role_word(name)) {
            begin_pending();
        }
        pending_ = name;
        if (!name.starts_with('@')) {
            begin_pending();
        }
    }

    void begin_pending() {
        if (pending_) {
            begun_role_ = role_word(*pending_);
            sink_.begin_object(*pending_, nullptr);
            pending_.reset();
        }
    }

    std::string_view rest_;
    std::string file_;
    SceneSink& sink_;
    bool from_blender_;
    bool in_marked_group_ = false;
    std::string line_;
    std::string keyword_;
    bool follows_group_ = false;
    std::size_t line_number_ = 0;  ///< Where the statement in `line_` begins.
    std::size_t lines_read_ = 0;
    bool warned_ = false;
    std::string object_;  ///< The name in the latest `o`.
    std::optional<std::string> pending_;
    std::string begun_role_;
    std::size_t vertices_at_face_ = 0;  ///< How many there were at the latest face.
    std::vector<Position> vertices_;
    std::vector<Position> corners_;
    PolygonCutter cutter_;
};

}  // namespace

void read_obj(ByteView bytes, const std::filesystem::path& path, SceneSink& sink) {
    ObjReader{saved_text(bytes), path_text(path), sink}.read();
}

}  // namespace kartstep::mesh
