#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <memory>
#include <utility>

#include "base/paths.hpp"
#include "codec/error.hpp"
#include "codec/files.hpp"
#include "codec/text.hpp"
#include "content/tracks.hpp"
#include "import/file_content.hpp"
#include "import/mesh/no_course.hpp"
#include "import/text_file.hpp"
#include "import/track_source.hpp"
#include "inspect/svg.hpp"
#include "inspect/track_check.hpp"
#include "inspect/track_map.hpp"
#include "inspect/track_plot.hpp"
#include "report/json.hpp"
#include "report/text_table.hpp"
#include "tools/cli/race_options.hpp"
#include "tools/commands.hpp"
#include "track/position_text.hpp"

namespace kartstep {
namespace {

struct TrackRequest {
    std::string source;
    RaceRules rules;  ///< Only the scale, the width and the materials.
    std::string out;
    bool json = false;
};

struct OpenedTrack {
    LoadedTrack loaded;
    std::vector<std::string> warnings;
};

OpenedTrack open_source(const TrackRequest& request) {
    OpenedTrack opened;
    RaceRules rules = request.rules;
    rules.track = request.source;
    opened.loaded = FileContent{}.track(rules, opened.warnings);
    warn(opened.warnings);
    return opened;
}

/// To the millimetre.
double metres(Fixed value) {
    return static_cast<double>((value * 1000).round()) / 1000;
}

/// To a thousandth.
double degrees(Angle angle) {
    return metres(angle.degrees());
}

Fixed height_range(const TrackData& data) {
    const auto [low, high] = std::ranges::minmax(driven_points(data), {}, &Point::y);
    return Point::metres(std::int64_t{high.y} - low.y);
}

std::string layout_of(const TrackData& data) {
    return std::string{layout_names[static_cast<std::size_t>(data.layout)]};
}

/// Metres from the start line, without the thirds that stand in for a track's own.
std::vector<double> checkpoint_metres(const Track& track) {
    std::vector<double> distances(track.data().checkpoints.size());
    std::ranges::transform(track.driveline().checkpoints().first(distances.size()), distances.begin(),
                           metres);
    return distances;
}

std::string triple(Vec3 at) {
    return fmt::format("({:.1f}, {:.1f}, {:.1f})", metres(at.x), metres(at.y), metres(at.z));
}

Json json_list(const std::vector<std::string>& texts) {
    Json list = Json::array();
    for (const std::string& text : texts) {
        list.push(text);
    }
    return list;
}

Json json_position(Vec3 position) {
    Json list = Json::array();
    list.push(metres(position.x)).push(metres(position.y)).push(metres(position.z));
    return list;
}

std::string_view surface_of(const Material& material) {
    return surface_names[static_cast<std::size_t>(material.surface)];
}

void describe_mesh(const TrackData& data, Json& json) {
    Json materials = Json::array();
    Json surfaces;
    for (const Material& material : data.materials) {
        materials.push(material.name);
        surfaces.set(material.name, surface_of(material));
    }
    json.set("triangles", std::uint64_t{data.triangles.size()})
        .set("materials", std::move(materials))
        .set("surfaces", std::move(surfaces));
}

/// The materials go by what they became, a row for each.
void add_mesh_rows(const TrackData& data, std::vector<TableRow>& rows) {
    rows.push_back({"triangles", std::to_string(data.triangles.size())});
    std::map<std::string, std::string> groups;
    for (const Material& material : data.materials) {
        std::string& names =
            groups[fmt::format("{}{}{}", surface_of(material), material.zipper ? ", zipper" : "",
                               material.rescue ? ", rescue" : "")];
        names += (names.empty() ? "" : ", ") + material.name;
    }
    const char* heading = "materials";
    for (const auto& [became, names] : groups) {
        rows.push_back({std::exchange(heading, ""), fmt::format("as {}: {}", became, names)});
    }
}

Json describe(const Marker& marker) {
    Json json;
    json.set("name", marker.name)
        .set("position", json_position(marker.position.position()))
        .set("heading_deg", degrees(marker.heading))
        .set("pitch_deg", degrees(marker.pitch))
        .set("roll_deg", degrees(marker.roll));
    return json;
}

Json describe(const LoadedTrack& loaded) {
    const TrackData& data = loaded.track->data();
    Json json;
    json.set("name", data.name)
        .set("hash", to_hex(loaded.hash))
        .set("length_m", metres(loaded.track->driveline().lap_length()))
        .set("height_range_m", metres(height_range(data)));
    describe_mesh(data, json);
    json.set("branches", std::uint64_t{data.branches.size()})
        .set("grid_slots", std::uint64_t{data.grid.size()})
        .set("pickups", std::uint64_t{data.pickups.size()})
        .set("gravity_m_s2", data.gravity ? Json{metres(*data.gravity)} : Json{});
    Json checkpoints = Json::array();
    for (const double distance : checkpoint_metres(*loaded.track)) {
        checkpoints.push(distance);
    }
    Json markers = Json::array();
    for (const Marker& marker : data.markers) {
        markers.push(describe(marker));
    }
    json.set("layout", layout_of(data))
        .set("checkpoints_m", std::move(checkpoints))
        .set("markers", std::move(markers));
    return json;
}

void add_landmark_rows(const Track& track, std::vector<TableRow>& rows) {
    if (const std::vector<double> distances = checkpoint_metres(track); !distances.empty()) {
        rows.push_back({"checkpoints", fmt::format("at {:.1f} m", fmt::join(distances, ", "))});
    }
    const char* heading = "markers";
    for (const Marker& marker : track.data().markers) {
        std::string text = fmt::format("{} at {}, heading {:.1f}°", marker.name,
                                       triple(marker.position.position()), degrees(marker.heading));
        if (marker.pitch != Angle{} || marker.roll != Angle{}) {
            text += fmt::format(", pitch {:.1f}°, roll {:.1f}°", degrees(marker.pitch), degrees(marker.roll));
        }
        rows.push_back({std::exchange(heading, ""), std::move(text)});
    }
}

void print_summary(const LoadedTrack& loaded) {
    const TrackData& data = loaded.track->data();
    const bool arena = data.layout == Layout::arena;
    std::vector<TableRow> rows{
        {"name", data.name}, {"hash", to_hex(loaded.hash)}, {"layout", layout_of(data)}};
    if (!arena) {
        rows.push_back({"length", fmt::format("{:.1f} m", metres(loaded.track->driveline().lap_length()))});
    }
    rows.push_back({"height", fmt::format("{:.1f} m from lowest to highest", metres(height_range(data)))});
    add_mesh_rows(data, rows);
    if (!arena) {
        rows.push_back({"branches", std::to_string(data.branches.size())});
    }
    rows.push_back({arena ? "spawn points" : "grid slots", std::to_string(data.grid.size())});
    rows.push_back({"pickups", std::to_string(data.pickups.size())});
    if (data.gravity) {
        rows.push_back({"gravity", to_string(*data.gravity) + " m/s²"});
    }
    add_landmark_rows(*loaded.track, rows);
    fmt::print("{}", text_table(std::move(rows), "<"));
}

Json describe(const OpenedTrack& opened) {
    Json json = describe(opened.loaded);
    json.set("warnings", json_list(opened.warnings));
    return json;
}

Json describe(const Finding& finding) {
    const auto unless_zero = [](std::uint64_t number) { return number != 0 ? Json{number} : Json{}; };
    Json json;
    json.set("kind", Finding::kind_names[static_cast<std::size_t>(finding.kind)])
        .set("fault", finding.is_fault())
        .set("lap_m", metres(finding.lap_distance))
        .set("length_m", metres(finding.length))
        .set("position", json_position(finding.position))
        .set("blender_position", json_position(in_blender(finding.position)))
        .set("branch", unless_zero(finding.branch))
        .set("grid_slot", unless_zero(finding.slot))
        .set("marker", finding.marker.empty() ? Json{} : Json{finding.marker});
    return json;
}

void print_finding(const Finding& finding, bool arena) {
    constexpr std::array<std::string_view, Finding::kind_names.size()> texts{
        "a jump (not a fault)",
        "a hole under the driveline",
        "the road is blocked",
        "the road is too narrow",
        "the roof is too low",
        "is in a wall or under the ground",
        "has no road under it",
        "the road is too steep",
        "overlaps an earlier one",
        "a checkpoint is far from the road, or not between the start and the finish",
        "has no ground under it (not a fault)"};
    const std::string_view text = texts[static_cast<std::size_t>(finding.kind)];
    std::string what{text};
    if (finding.slot != 0) {
        what = fmt::format("{} {} {}", arena ? "spawn point" : "grid slot", finding.slot, text);
    } else if (!finding.marker.empty()) {
        what = fmt::format("the marker {} {}", printable(finding.marker), text);
    } else if (finding.length > Fixed{}) {
        what += fmt::format(" for {:.1f} m", metres(finding.length));
    }
    fmt::print("{}{}at {}, in Blender {}: {}\n",
               arena ? "" : fmt::format("{:7.1f} m ", metres(finding.lap_distance)),
               finding.branch != 0 ? fmt::format("on branch {} ", finding.branch) : "",
               triple(finding.position), triple(in_blender(finding.position)), what);
}

ExitStatus check(const TrackRequest& request) {
    const OpenedTrack opened = open_source(request);
    const std::vector<Finding> findings = check_track(*opened.loaded.track);
    const std::int64_t faults = std::ranges::count_if(findings, &Finding::is_fault);
    if (request.json) {
        Json list = Json::array();
        for (const Finding& finding : findings) {
            list.push(describe(finding));
        }
        describe(opened).set("faults", faults).set("findings", std::move(list)).print();
    } else {
        for (const Finding& finding : findings) {
            print_finding(finding, opened.loaded.track->data().layout == Layout::arena);
        }
        fmt::print("{}: {} fault{}\n", printable(opened.loaded.track->data().name), faults,
                   faults == 1 ? "" : "s");
    }
    return faults == 0 ? ExitStatus::success : ExitStatus::check_failed;
}

ExitStatus report(const TrackRequest& request, const OpenedTrack& opened) {
    if (request.json) {
        describe(opened).print();
    } else {
        print_summary(opened.loaded);
    }
    return ExitStatus::success;
}

ExitStatus show_info(const TrackRequest& request) {
    return report(request, open_source(request));
}

ExitStatus import_track(const TrackRequest& request) {
    // `--track` goes by the extension.
    if (!lower_case(request.out).ends_with(".kstrack")) {
        throw InputError{request.out, "the name of a baked track must end in .kstrack"};
    }
    const OpenedTrack opened = open_source(request);
    write_output(to_path(request.out), baked_track_file, encode_track(opened.loaded.track->data()));
    return report(request, opened);
}

ExitStatus plot_bare_mesh(const TrackRequest& request, mesh::BareMesh& bare) {
    TrackData& data = bare.track.data;
    if (data.name.empty()) {
        data.name = path_text(to_path(request.source).stem());
    }
    bare.track.warnings.push_back(request.source + ": has no driveline, so only its mesh is drawn");
    warn(bare.track.warnings);
    write_output(to_path(request.out), svg_file,
                 bytes_of(plot_mesh(data, {bare.frame.scale, bare.frame.z_up})));
    if (request.json) {
        Json json;
        describe_mesh(data, json.set("name", data.name));
        json.set("warnings", json_list(bare.track.warnings)).print();
    } else {
        std::vector<TableRow> rows{{"name", data.name}};
        add_mesh_rows(data, rows);
        fmt::print("{}", text_table(std::move(rows), "<"));
    }
    return ExitStatus::success;
}

ExitStatus plot(const TrackRequest& request) {
    OpenedTrack opened;
    try {
        opened = open_source(request);
    } catch (const mesh::NoCourse& error) {
        return plot_bare_mesh(request, error.bare());
    }
    write_output(to_path(request.out), svg_file, bytes_of(plot_track(*opened.loaded.track)));
    return report(request, opened);
}

ExitStatus list(const TrackRequest& request) {
    std::vector<TableRow> rows;
    for (const std::string& name : builtin_track_names()) {
        const LoadedTrack loaded = open_track(name);
        const bool is_default = name == default_track_name;
        if (request.json) {
            describe(loaded).set("default", is_default).print();
        } else {
            const std::int64_t length = loaded.track->driveline().lap_length().round();
            rows.push_back({name, layout_of(loaded.track->data()),
                            length > 0 ? fmt::format("{} m", length) : "", to_hex(loaded.hash),
                            is_default ? "(default)" : ""});
        }
    }
    fmt::print("{}", text_table(std::move(rows), "<<><"));
    return ExitStatus::success;
}

}  // namespace

void add_track_command(const Options& program) {
    const auto request = std::make_shared<TrackRequest>();
    const Options track = program.subcommand("track", "List, inspect, check, bake and plot tracks");
    const auto add = [&](const std::string& name, const std::string& help,
                         ExitStatus (*action)(const TrackRequest&)) {
        const Options options = track.subcommand(name, help);
        options.flag("--json", request->json, "Print one JSON object a line");
        options.on_run([request, action] { return action(*request); });
        return options;
    };
    const auto add_source = [&](const Options& options) {
        options.text("track", request->source,
                     "A built-in name, a .kstrack, a mesh, a SuperTuxKart folder, a TOML centre line, or a "
                     "circuit in CSV, GeoJSON or GPX");
        declare_race_option(options, request->rules, "scale");
        declare_race_option(options, request->rules, "width");
        declare_race_option(options, request->rules, "materials");
    };
    const auto add_source_and_out = [&](const Options& options, const std::string& help) {
        add_source(options);
        options.text("--out", request->out, help);
        options.require("--out");
    };
    add("list", "List the built-in tracks", list);
    add_source(add("info", "Show a track's hash, length and contents", show_info));
    add_source(
        add("check", "Find holes, obstacles, low roofs and misplaced grid slots and checkpoints", check));
    add_source_and_out(add("import", "Bake a track to a file", import_track), "The .kstrack file to write");
    add_source_and_out(add("plot", "Draw a track's map and height profile, or a mesh with no course", plot),
                       "The SVG file to write");
}

}  // namespace kartstep
