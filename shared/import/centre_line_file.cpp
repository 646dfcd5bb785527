#include "import/centre_line_file.hpp"

#include <array>
#include <span>

#include "codec/error.hpp"

namespace kartstep {
namespace {

/// Reads a number and multiplies it.
struct Scaled {
    Decimal scale;

    Fixed operator()(const TomlValue& value) const {
        const std::optional<Fixed> fixed = product_to_fixed(value.as_decimal(), scale);
        if (!fixed) {
            value.fail(value.key + " is far too large");
        }
        return *fixed;
    }
};

constexpr Scaled number{{1, 0}};

Surface surface(const TomlValue& value) {
    return static_cast<Surface>(value.as_choice(surface_names));
}

/// One value for both, or a list of two.
auto pair(const TomlValue& value, auto parse) -> std::array<decltype(parse(value)), 2> {
    if (value.kind != TomlValue::Kind::array) {
        return {parse(value), parse(value)};
    }
    if (value.children.size() != 2) {
        value.fail(value.key + " must be one value or a list of two");
    }
    return {parse(value.children[0]), parse(value.children[1])};
}

/// Leaves `target` as it is if the table lacks the key.
void read(const TomlValue& table, std::string_view key, auto& target, auto parse) {
    if (const TomlValue* const value = table.find(key)) {
        target = parse(*value);
    }
}

std::array<Fixed, 2> number_pair(const TomlValue& value) {
    return pair(value, number);
}

/// `[[point.ramp]]` and `ramp = [{...}]` give a list, and `ramp = {...}` a single table.
std::span<const TomlValue> tables(const TomlValue& parent, std::string_view key) {
    const TomlValue* const value = parent.find(key);
    if (value == nullptr) {
        return {};
    }
    return value->kind == TomlValue::Kind::table ? std::span{value, 1} : std::span{value->as_array()};
}

/// `point` is the one before, whose values carry on unless the table changes them.
ControlPoint read_point(const TomlValue& table, ControlPoint point, Scaled metres) {
    if (const TomlValue* const sprint = table.find("sprint")) {
        sprint->fail("sprint is a key of the whole track; put it above the first [[point]]");
    }
    table.allow_keys({"x", "z", "height", "bank", "width", "surface", "verge", "verge_surface", "wall",
                      "patch", "ramp", "pickup", "checkpoint", "marker"});
    const auto read_sides = [&](std::string_view key, auto field, auto parse) {
        if (const TomlValue* const value = table.find(key)) {
            const auto [left, right] = pair(*value, parse);
            point.left.*field = left;
            point.right.*field = right;
        }
    };
    point.line = static_cast<std::uint32_t>(table.line);
    point.position.x = metres(table.at("x"));
    point.position.z = metres(table.at("z"));
    read(table, "height", point.position.y, metres);
    read(table, "bank", point.bank, number);
    read(table, "surface", point.surface, surface);
    read_sides("verge", &RoadSide::verge, metres);
    read_sides("verge_surface", &RoadSide::verge_surface, surface);
    read_sides("wall", &RoadSide::wall, metres);
    read_sides("width", &RoadSide::width, metres);
    // A single width is the whole road's.
    if (const TomlValue* const width = table.find("width"); width != nullptr && width->children.empty()) {
        point.left.width = point.right.width = point.right.width / 2;
    }
    return point;
}

Anchor read_anchor(const TomlValue& table, std::size_t point, Scaled metres) {
    Anchor anchor{.point = point, .line = static_cast<std::uint32_t>(table.line)};
    read(table, "after", anchor.after, metres);
    return anchor;
}

Patch read_patch(const TomlValue& table, std::size_t point, Scaled metres) {
    table.allow_keys({"after", "length", "across", "surface", "zipper"});
    Patch patch{.start = read_anchor(table, point, metres), .length = metres(table.at("length"))};
    read(table, "across", patch.across, number_pair);
    read(table, "surface", patch.surface, surface);
    if (const TomlValue* const zipper = table.find("zipper")) {
        patch.zipper = zipper->as_boolean();
    }
    return patch;
}

Ramp read_ramp(const TomlValue& table, std::size_t point, Scaled metres) {
    table.allow_keys({"after", "length", "height", "gap"});
    Ramp ramp{.start = read_anchor(table, point, metres)};
    read(table, "length", ramp.length, metres);
    read(table, "height", ramp.height, metres);
    read(table, "gap", ramp.gap, metres);
    return ramp;
}

PickupRow read_pickups(const TomlValue& table, std::size_t point, Scaled metres) {
    table.allow_keys({"after", "kind", "count", "across", "length"});
    PickupRow row{.start = read_anchor(table, point, metres),
                  .kind = static_cast<PickupKind>(table.at("kind").as_choice(pickup_names))};
    read(table, "across", row.across, number_pair);
    read(table, "length", row.length, metres);
    if (const TomlValue* const count = table.find("count")) {
        row.count = static_cast<int>(count->as_integer(1, pickups_max));
    }
    if (row.count > 1 && row.length == Fixed{} && row.across[0] == row.across[1]) {
        table.fail("these pickups would all lie in one place; give them a length, or across = [first, last]");
    }
    return row;
}

RoadMarker read_marker(const TomlValue& table, std::size_t point, Scaled metres) {
    table.allow_keys({"after", "name", "across", "height", "turn"});
    RoadMarker marker{.name = table.at("name").as_string(), .place = read_anchor(table, point, metres)};
    // A mesh writes the same marker with the sign.
    if (marker.name.starts_with('@')) {
        marker.name.erase(0, 1);
    }
    read(table, "across", marker.across, number);
    read(table, "height", marker.height, metres);
    read(table, "turn", marker.turn, number);
    return marker;
}

/// `checkpoint = true` is one at the point itself.
void read_checkpoints(const TomlValue& parent, std::size_t point, Scaled metres,
                      std::vector<Anchor>& checkpoints) {
    if (const TomlValue* const flag = parent.find("checkpoint");
        flag != nullptr && flag->kind != TomlValue::Kind::table && flag->kind != TomlValue::Kind::array) {
        if (flag->as_boolean()) {
            checkpoints.push_back({.point = point, .line = static_cast<std::uint32_t>(flag->line)});
        }
        return;
    }
    for (const TomlValue& table : tables(parent, "checkpoint")) {
        table.allow_keys({"after"});
        checkpoints.push_back(read_anchor(table, point, metres));
    }
}

/// The baker knows lines but not files.
std::string placed_in(const std::string& file, const std::string& message) {
    constexpr std::string_view label = "line ";
    return message.starts_with(label) ? file + ':' + message.substr(label.size()) : file + ": " + message;
}

}  // namespace

CentreLine centre_line_from_toml(const TomlValue& document, Decimal scale) {
    const Scaled metres{scale};
    // First, because a later format's keys would be unknown.
    if (const TomlValue* const format = document.find("format");
        format != nullptr && format->as_decimal() != Decimal{1, 0} && format->as_decimal() != Decimal{2, 0}) {
        format->fail("this program reads tracks of format 1 or 2");
    }
    document.allow_keys({"format", "name", "gravity", "sprint", "point"});
    CentreLine line;
    if (const TomlValue* const name = document.find("name")) {
        line.name = name->as_string();
        if (line.name.size() > name_bytes_max) {
            name->fail("name is longer than " + std::to_string(name_bytes_max) + " bytes");
        }
    }
    if (const TomlValue* const gravity = document.find("gravity")) {
        line.gravity = gravity->as_fixed(1_fx, 200_fx);
    }
    if (const TomlValue* const sprint = document.find("sprint")) {
        line.sprint = sprint->as_boolean();
    }
    for (const TomlValue& table : document.at("point").as_array()) {
        const std::size_t point = line.points.size();
        line.points.push_back(read_point(table, point == 0 ? ControlPoint{} : line.points.back(), metres));
        for (const TomlValue& patch : tables(table, "patch")) {
            line.patches.push_back(read_patch(patch, point, metres));
        }
        for (const TomlValue& ramp : tables(table, "ramp")) {
            line.ramps.push_back(read_ramp(ramp, point, metres));
        }
        for (const TomlValue& row : tables(table, "pickup")) {
            line.pickups.push_back(read_pickups(row, point, metres));
        }
        read_checkpoints(table, point, metres, line.checkpoints);
        for (const TomlValue& marker : tables(table, "marker")) {
            line.markers.push_back(read_marker(marker, point, metres));
        }
    }
    return line;
}

ImportedTrack bake_from_file(const CentreLine& centre_line, const std::string& file) {
    std::vector<std::string> notes;
    Result<TrackData> data = bake(centre_line, &notes);
    if (!data) {
        throw InputError{placed_in(file, data.problem().message)};
    }
    for (std::string& note : notes) {
        note = placed_in(file, note);
    }
    return {*std::move(data), std::move(notes)};
}

}  // namespace kartstep
