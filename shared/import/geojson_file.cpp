#include "import/geojson_file.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <utility>
#include <vector>

#include "base/unicode.hpp"
#include "codec/error.hpp"
#include "import/map_line.hpp"
#include "import/text_file.hpp"

namespace kartstep {
namespace {

/// Collects the lines of RFC 7946's objects, and passes over their points.
class GeoJsonLines {
public:
    using Value = nlohmann::json;

    explicit GeoJsonLines(Survey& survey) : survey_{survey} {}

    std::vector<MapLine> read(const Value& root) && {
        add_object(root, {}, 0);
        return std::move(lines_);
    }

private:
    static constexpr int depth_max = 16;

    [[noreturn]] void fail(const std::string& cause) const {
        throw InputError{survey_.file, "is not valid GeoJSON: " + cause};
    }

    /// Null if `object` is no object or lacks the key.
    static const Value& member(const Value& object, const char* key) {
        static const Value none;
        const auto found = object.find(key);
        return found == object.end() ? none : *found;
    }

    static std::string text_in(const Value& object, const char* key) {
        const Value& value = member(object, key);
        return value.is_string() ? value.get<std::string>() : std::string{};
    }

    void require_list(const Value& value, const std::string& what) const {
        if (!value.is_array()) {
            fail(what + " must be a list");
        }
    }

    void add_object(const Value& object, const std::string& name, int depth) {
        if (depth > depth_max) {
            fail("its collections are nested more than 16 deep");
        }
        const std::string type = text_in(object, "type");
        const auto list = [&](const char* key) -> const Value& {
            require_list(member(object, key), fmt::format("a {}'s \"{}\"", type, key));
            return member(object, key);
        };
        if (type == "FeatureCollection" || type == "GeometryCollection") {
            for (const Value& part : list(type == "FeatureCollection" ? "features" : "geometries")) {
                add_object(part, name, depth + 1);
            }
        } else if (type == "Feature") {
            const Value& properties = member(object, "properties");
            if (const Value& geometry = member(object, "geometry"); !geometry.is_null()) {
                const std::string title = text_in(properties, properties.contains("name") ? "name" : "Name");
                // A collection copies the name for each of its lines.
                add_object(geometry, std::string{cut_to_bytes(title, name_bytes_max)}, depth + 1);
            }
        } else if (type == "LineString") {
            add_line(list("coordinates"), name);
        } else if (type == "MultiLineString") {
            for (const Value& line : list("coordinates")) {
                add_line(line, name);
            }
        } else if (type == "Polygon") {
            add_polygon(list("coordinates"), name);
        } else if (type == "MultiPolygon") {
            for (const Value& polygon : list("coordinates")) {
                add_polygon(polygon, name);
            }
        } else if (type != "Point" && type != "MultiPoint") {
            fail(type.empty() ? "an object with a \"type\" is expected"
                              : excerpt(type) + " is not a type of it");
        }
    }

    void add_polygon(const Value& rings, const std::string& name) {
        require_list(rings, "a polygon");
        if (rings.empty()) {
            return;
        }
        add_line(rings.front(), name);
        // A ring is closed, even where its writer left out the repeat.
        if (std::vector<MapPoint>& points = lines_.back().points; !points.empty()) {
            points.push_back(points.front());
        }
        if (rings.size() > 1 && survey_.warnings.empty()) {
            survey_.warnings.push_back(
                survey_.file + ": the polygon's outer ring is the centre line; its holes are left out");
        }
    }

    void add_line(const Value& positions, const std::string& name) {
        MapLine line{.name = name};
        require_list(positions, "a line");
        for (const Value& position : positions) {
            const std::size_t size = position.is_array() ? position.size() : 0;
            const bool has_height = size > 2 && !position[2].is_null();
            if (size < 2 || !position[0].is_number() || !position[1].is_number() ||
                (has_height && !position[2].is_number())) {
                fail(
                    fmt::format("point {} of a line must be the numbers [longitude, latitude] or "
                                "[longitude, latitude, height]",
                                line.points.size() + 1));
            }
            line.points.push_back(
                {.latitude = position[1].get<double>(),
                 .longitude = position[0].get<double>(),
                 .height = has_height ? std::optional{position[2].get<double>()} : std::nullopt});
        }
        lines_.push_back(std::move(line));
    }

    Survey& survey_;
    std::vector<MapLine> lines_;
};

nlohmann::json parse_geojson(std::string_view text, const std::string& file) {
    try {
        return nlohmann::json::parse(text);
    } catch (const nlohmann::json::exception& error) {
        // After the library's own code for the error.
        const std::string_view cause = error.what();
        throw InputError{
            file, fmt::format("is not valid JSON: {}", cut_to_bytes(cause.substr(cause.find(' ') + 1), 200))};
    }
}

}  // namespace

ImportedTrack bake_geojson(std::string_view text, const std::string& file, const TrackOptions& options) {
    Survey survey{.file = file, .has_lines = false};
    const MapLine line =
        only_line(GeoJsonLines{survey}.read(parse_geojson(text, file)), file, "a LineString or a Polygon");
    return bake_survey(survey_map_line(line, std::move(survey), options.scale), options);
}

}  // namespace kartstep
