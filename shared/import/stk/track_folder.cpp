#include "import/stk/track_folder.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/paths.hpp"
#include "codec/error.hpp"
#include "codec/files.hpp"
#include "import/placement.hpp"
#include "import/stk/graph.hpp"
#include "import/stk/scene.hpp"
#include "track/driveline.hpp"

namespace kartstep::stk {
namespace {

/// Where libraries and shared materials are looked for: around the track, and then in the installed game.
std::vector<Path> data_folders_for(const Path& folder) {
    const Path chosen = path_in_variable("SUPERTUXKART_DATADIR");
    return {folder / ".." / "..", (chosen.empty() ? "/usr/share/games/supertuxkart" : chosen) / "data"};
}

Fixed from_real(double value) {
    return Fixed::from_raw(std::llround(std::ldexp(std::clamp(value, -1e6, 1e6), Fixed::fraction_bits)));
}

/// Moves each point to the ground under it, if there is any within `depth` metres.
void drop_to_ground(const TrackData& data, const std::vector<Point*>& points, Fixed depth) {
    std::vector<Point> above(points.size());
    std::ranges::transform(points, above.begin(), [](const Point* point) { return *point; });
    const std::vector<std::optional<Point>> floors = floors_under(data, above, depth);
    for (std::size_t i = 0; i < points.size(); ++i) {
        *points[i] = floors[i].value_or(above[i]);
    }
}

/// Rows behind the line, every second one shifted by half a place.
std::vector<GridSlot> lay_out_grid(const Driveline& driveline, const Element& scene) {
    const std::vector<Element> starts = scene.children("default-start");
    const auto setting = [&](const char* name, double missing, double min, double max) {
        return std::clamp(starts.empty() ? missing : starts[0].number(name, missing), min, max);
    };
    const double per_row = std::floor(setting("karts-per-row", 2, 1, 16));
    const double gap = setting("forwards-distance", 1.5, 0, 50);
    const double width = setting("sidewards-distance", 3, 0, 50);
    const double half_row = (per_row - 0.5) * width / 2;

    const std::span<const Segment> segments = driveline.segments();
    std::vector<GridSlot> grid;
    double rightward = width / 2 - half_row;
    bool shifted = false;
    for (std::size_t kart = 0; kart < karts_max; ++kart) {
        const Segment* segment = segments.data();
        Fixed along = -from_real(0.75 + static_cast<double>(kart + 1) * gap);
        while (along < Fixed{}) {
            segment = &segments[segment->previous];
            along += segment->length;
        }
        const Vec3 point = segment->start + at_height(segment->direction, segment->slope) * along +
                           at_height(right_of(segment->direction) * from_real(rightward), {});
        grid.push_back({Point::nearest(point), heading_of(segment->direction)});
        if (rightward >= half_row - width / 2) {
            shifted = !shifted;
            rightward = shifted ? -half_row : width / 2 - half_row;
        } else {
            rightward += width;
        }
    }
    return grid;
}

void lay_out_race(Graph graph, const Element& scene, const Path& folder, TrackData& data) {
    data.loop = std::move(graph.loop);
    data.branches = std::move(graph.branches);
    // Laying out the grid takes a valid driveline.
    data.grid = {{data.loop.front().centre}};
    if (const std::optional<Problem> problem = validate(data)) {
        throw InputError{path_text(folder), problem->message};
    }
    data.grid = lay_out_grid(Driveline{data}, scene);
}

std::vector<GridSlot> read_spawn_points(const Element& scene, const Transform& to_world,
                                        const MeshBuilder& mesh, Omissions& omissions) {
    const std::vector<Element> starts = scene.children("start");
    if (starts.empty()) {
        scene.fail("an arena needs a <start> for each kart, and this has none");
    }
    if (starts.size() > karts_max) {
        omissions.add("start positions past the 16th are left out",
                      std::to_string(starts.size() - karts_max) + " of them");
    }
    std::vector<GridSlot> spawns;
    for (const Element& start : std::span{starts}.first(std::min(starts.size(), karts_max))) {
        const Position position{start.number("x", 0), start.number("y", 0), start.number("z", 0)};
        // The mirror turns headings the other way.
        spawns.push_back({mesh.point(to_world(start.vector("xyz", position)), "a start position"),
                          Angle::from_degrees(-from_real(start.number("h", 0)))});
    }
    return spawns;
}

std::optional<Bytes> read_from_disk(const Path& path) {
    std::error_code ignored;
    return std::filesystem::is_regular_file(path, ignored) ? std::optional{read_file(path, folder_bytes_max)}
                                                           : std::nullopt;
}

}  // namespace

ImportedTrack import_track(const Path& folder, const TrackOptions& options) {
    std::error_code ignored;
    // Through any link, so that `..` finds the game's data around the real folder.
    return import_track_from(
        read_from_disk,
        std::filesystem::is_symlink(folder, ignored) ? std::filesystem::canonical(folder) : folder, options);
}

ImportedTrack import_track_from(FileSource source, const Path& folder, const TrackOptions& options) {
    Files files{std::move(source)};
    const Element track = files.xml(folder / "track.xml");
    for (const char* const kind : {"cutscene", "internal"}) {
        if (track.flag(kind)) {
            track.fail(std::string{"this is marked '"} + kind +
                       "', so it is neither a race track nor an arena");
        }
    }
    // SuperTuxKart is left-handed. Mirroring X keeps +Z forward.
    const double scale = to_double(options.scale);
    const Transform to_world = Transform::scaling({-scale, scale, scale});

    Omissions omissions;
    MeshBuilder mesh{path_text(folder)};
    const bool is_arena = track.flag("arena") || track.flag("soccer");
    Graph graph = is_arena ? Graph{} : read_graph(files, folder, to_world, mesh, omissions);
    const std::vector<Item> items =
        read_scene(files, folder, data_folders_for(folder), to_world, mesh, omissions);
    const Element scene = files.xml(folder / "scene.xml");
    std::vector<GridSlot> spawns =
        is_arena ? read_spawn_points(scene, to_world, mesh, omissions) : std::vector<GridSlot>{};
    TrackData data = std::move(mesh).finish();
    data.name = track.text("name").substr(0, name_bytes_max);
    data.gravity = from_real(track.number("gravity", 9.80665));
    if (is_arena) {
        data.layout = Layout::arena;
        data.grid = std::move(spawns);
    } else {
        lay_out_race(std::move(graph), scene, folder, data);
    }
    std::vector<Point*> slots(data.grid.size());
    std::ranges::transform(data.grid, slots.begin(), [](GridSlot& slot) { return &slot.ground; });
    drop_to_ground(data, slots, 5_fx);

    if (items.size() > pickups_max) {
        omissions.add("items past the 256th are left out",
                      std::to_string(items.size() - pickups_max) + " of them");
    }
    data.pickups.resize(std::min(items.size(), pickups_max));
    std::vector<Point*> dropping;
    for (std::size_t i = 0; i < data.pickups.size(); ++i) {
        data.pickups[i] = {items[i].position, items[i].kind};
        if (items[i].drops) {
            dropping.push_back(&data.pickups[i].ground);
        }
    }
    drop_to_ground(data, dropping, 100_fx);
    return {std::move(data), omissions.warnings()};
}

}  // namespace kartstep::stk
