#include "import/gpx_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <pugixml.hpp>
#include <utility>
#include <vector>

#include "codec/error.hpp"
#include "import/map_line.hpp"
#include "import/text_file.hpp"
#include "import/transform.hpp"

namespace kartstep {
namespace {

class GpxReader {
public:
    GpxReader(std::string_view text, std::string file) : text_{text}, file_{std::move(file)} {}

    /// A line for each track and route. A track's segments are one line, since a pause starts a new one.
    [[nodiscard]] std::vector<MapLine> read() const {
        pugi::xml_document document;
        if (const pugi::xml_parse_result result = document.load_buffer(text_.data(), text_.size()); !result) {
            fail(result.offset, fmt::format("bad XML: {}", result.description()));
        }
        const pugi::xml_node root = document.document_element();
        if (!is_named(root, "gpx")) {
            fail(root.offset_debug(),
                 "this is not GPX: it starts with " + excerpt(root.name()) + ", not 'gpx'");
        }
        std::vector<MapLine> lines;
        for (const pugi::xml_node node : root.children()) {
            MapLine line{.name = child_named(node, "name").text().get()};
            if (is_named(node, "rte")) {
                add_points(node, "rtept", line);
            } else if (is_named(node, "trk")) {
                for (const pugi::xml_node segment : node.children()) {
                    add_points(segment, "trkpt", line);
                }
            }
            if (!line.points.empty()) {
                lines.push_back(std::move(line));
            }
        }
        return lines;
    }

private:
    [[noreturn]] void fail(std::ptrdiff_t offset, const std::string& cause) const {
        const std::string_view before = text_.substr(0, static_cast<std::size_t>(offset));
        throw InputError{place_in(file_, static_cast<std::size_t>(std::ranges::count(before, '\n')) + 1),
                         cause};
    }

    /// With any namespace prefix.
    static bool is_named(pugi::xml_node node, std::string_view name) {
        const std::string_view whole = node.name();
        return whole.substr(whole.find(':') + 1) == name;
    }

    static pugi::xml_node child_named(pugi::xml_node node, std::string_view name) {
        return node.find_child([&](pugi::xml_node child) { return is_named(child, name); });
    }

    void add_points(pugi::xml_node parent, std::string_view name, MapLine& line) const {
        for (const pugi::xml_node node : parent.children()) {
            if (!is_named(node, name)) {
                continue;
            }
            const auto number = [&](std::string_view what, std::string_view text) {
                const std::optional<Decimal> value = parse_decimal(trimmed(text));
                if (!value) {
                    fail(node.offset_debug(),
                         fmt::format("{} must be a number, not {}", what, excerpt(text)));
                }
                return to_double(*value);
            };
            MapPoint point{.latitude = number("lat", node.attribute("lat").value()),
                           .longitude = number("lon", node.attribute("lon").value())};
            if (const std::string_view height = child_named(node, "ele").text().get();
                !trimmed(height).empty()) {
                point.height = number("ele", height);
            }
            // A route's times are those of its planning.
            line.timed = line.timed || (name == "trkpt" && !child_named(node, "time").empty());
            line.points.push_back(point);
        }
    }

    std::string_view text_;
    std::string file_;
};

}  // namespace

ImportedTrack bake_gpx(std::string_view text, const std::string& file, const TrackOptions& options) {
    const MapLine line =
        only_line(GpxReader{text, file}.read(), file, "a track or a route, as waypoints have no order");
    return bake_survey(survey_map_line(line, {.file = file, .has_lines = false}, options.scale), options);
}

}  // namespace kartstep
