#include "import/mesh/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <tuple>
#include <utility>

#include "codec/error.hpp"
#include "import/mesh/heights.hpp"
#include "import/mesh/settings.hpp"
#include "import/mesh/ways.hpp"
#include "import/placement.hpp"
#include "track/position_text.hpp"
#include "track/steep_road.hpp"

namespace kartstep::mesh {
namespace {

/// Metres that a marker or the driveline may float above the ground.
constexpr Fixed floating_max = 6_fx;
/// Metres of a gap in a ring, such as a seam that was never merged, that a straight line closes.
constexpr Fixed seam_max = 20_fx;
/// Metres from a start or finish line within which a checkpoint would split nothing.
constexpr Fixed checkpoint_clearance = 2_fx;

/// The slot nearest the line is pole position, and each faces along the driveline.
std::vector<GridSlot> marked_grid(const TrackData& data, const std::vector<Mark>& marks,
                                  const std::string& file) {
    const bool closed = data.layout == Layout::circuit;
    std::vector<std::pair<Fixed, GridSlot>> slots;
    for (const Mark& mark : marks) {
        if (mark.role == Role::grid) {
            const LoopSpot spot = spot_of(data.loop, closed, mark.point, mark.place);
            if (closed ? spot.node < data.loop.size() / 2 : spot.node >= data.start_node) {
                throw InputError{mark.place,
                                 fmt::format("is past the {} line; the grid stands behind it. If this is an "
                                             "arena, put layout = \"arena\" in {}",
                                             closed ? "finish" : "start", settings_file_of(file))};
            }
            slots.push_back({-spot.order(), {mark.point, heading_of(spot.direction)}});
        }
    }
    std::ranges::sort(slots, {}, [](const auto& slot) { return std::tie(slot.first, slot.second.ground); });
    std::vector<GridSlot> grid(slots.size());
    std::ranges::transform(slots, grid.begin(), &std::pair<Fixed, GridSlot>::second);
    return grid;
}

std::vector<GridSlot> grid_of(const TrackData& data, const std::vector<Mark>& marks,
                              const std::string& file) {
    if (std::vector<GridSlot> grid = marked_grid(data, marks, file); !grid.empty()) {
        return grid;
    }
    if (data.layout == Layout::sprint) {
        return grid_behind_line(std::span{data.loop}.first(data.start_node + 1));
    }
    Nodes lap = data.loop;
    lap.push_back(lap.front());
    return grid_behind_line(lap);
}

/// Each faces as it is turned. If none is, they all face their middle.
std::vector<GridSlot> spawn_points(const TrackData& data, std::vector<Mark> marks, const std::string& file) {
    std::erase_if(marks,
                  [](const Mark& mark) { return mark.role != Role::spawn && mark.role != Role::grid; });
    if (marks.size() > karts_max) {
        throw InputError{marks.back().place, "is one too many; an arena holds 16 spawn points"};
    }
    std::vector<Point> points(marks.size());
    std::ranges::transform(marks, points.begin(), &Mark::point);
    Vec2 sum;
    for (const Point point : points) {
        sum = sum + flat(point.position());
    }
    const bool turned = std::ranges::any_of(marks, [](const Mark& mark) { return mark.heading != Angle{}; });
    const std::vector<std::optional<Point>> grounds = floors_under(data, points, floating_max);
    std::vector<GridSlot> spawns;
    for (std::size_t i = 0; i < marks.size(); ++i) {
        if (!grounds[i]) {
            // A mesh that is too crowded to index seems to have no ground at all, and this says so.
            static_cast<void>(value_or_throw(Track::build(data), file));
            throw InputError{marks[i].place, "has no ground within 6 m below it; move it onto the floor"};
        }
        const Vec2 inward = sum - flat(points[i].position()) * Fixed::whole(static_cast<int>(points.size()));
        spawns.push_back({points[i], turned ? marks[i].heading : heading_of(inward)});
    }
    return spawns;
}

void add_checkpoint(const Mark& mark, ImportedTrack& track) {
    TrackData& data = track.data;
    const bool closed = data.layout == Layout::circuit;
    const bool on_branch = std::ranges::any_of(data.branches, [&](const Branch& branch) {
        return is_beside(branch.nodes, nearest_on_loop(branch.nodes, mark.point, false));
    });
    const LoopSpot spot = on_branch ? nearest_on_loop(data.loop, mark.point, closed)
                                    : spot_of(data.loop, closed, mark.point, mark.place);
    const Vec3 abreast =
        blend(data.loop[spot.node], data.loop[(spot.node + 1) % data.loop.size()], spot.share)
            .centre.position();
    const auto is_at = [&](std::uint32_t node) {
        return length(abreast - data.loop[node].centre.position()) < checkpoint_clearance;
    };
    if (is_at(data.start_node) || is_at(data.finish_node) ||
        (!closed && (spot.node < data.start_node || spot.node >= data.finish_node))) {
        track.warnings.push_back(mark.place + ": is not between the start and the finish, and is left out");
    } else {
        data.checkpoints.push_back(mark.point);
    }
}

/// Leaves out what this layout has no use for, with a warning for each kind.
void drop_unused(Course& course, const std::string& file, ImportedTrack& track) {
    const Layout layout = track.data.layout;
    const auto drop = [&](Role role, std::string_view why) {
        if (const auto mark = std::ranges::find(course.marks, role, &Mark::role);
            mark != course.marks.end()) {
            track.warnings.push_back(fmt::format("{}: is left out: {}", mark->place, why));
        }
        std::erase_if(course.marks, [&](const Mark& mark) { return mark.role == role; });
    };
    if (layout == Layout::arena) {
        drop(Role::checkpoint, "an arena has no checkpoints");
        course.driveline.reset();
        course.branches.clear();
        return;
    }
    const std::string settings = settings_file_of(file);
    drop(Role::spawn,
         fmt::format(R"(a race starts from @grid; for an arena, put layout = "arena" in {})", settings));
    if (layout == Layout::circuit) {
        drop(Role::start,
             fmt::format(R"(a lap starts at @finish; for a sprint, put layout = "sprint" in {})", settings));
    }
}

void lay_out_ways(const Course& course, const Way& driveline, Fixed run_off, ImportedTrack& track) {
    TrackData& data = track.data;
    const auto with_run_off = [&](Way way) {
        for (DrivelineNode& node : way.nodes) {
            node.run_off = run_off;
        }
        return way;
    };
    if (data.layout == Layout::sprint) {
        lay_out_sprint(course, with_run_off(driveline), track);
    } else {
        data.loop = main_loop(course, with_run_off(driveline));
    }
    for (const Way& way : course.branches) {
        data.branches.push_back(join(data, with_run_off(way)));
    }
    std::ranges::sort(data.branches, {}, [](const Branch& branch) {
        return std::tie(branch.from, branch.to, branch.nodes[branch.nodes.size() / 2].centre);
    });
}

constexpr std::string_view too_steep = "is too steep: a face that tilts by more than 50° is a wall";

/// Names the first such place. `track check` lists them all.
void warn_of_steep_road(bool steeply_banked, const std::string& file, ImportedTrack& imported) {
    const auto is_steep = [](const Segment& segment) { return abs(segment.slope) > floor_slope_max; };
    // Indexing a mesh takes as long as reading it, so it needs a reason.
    if (!steeply_banked && std::ranges::none_of(Driveline{imported.data}.segments(), is_steep)) {
        return;
    }
    const Track track = value_or_throw(Track::build(imported.data), file);
    for (const Segment& segment : track.driveline().segments()) {
        if (is_steep_road(track, segment, segment.length / 2)) {
            imported.warnings.push_back(
                fmt::format("{}: the road near {} {}", file, position_text(segment.start), too_steep));
            return;
        }
    }
}

[[noreturn]] void refuse_groundless_slot(const TrackData& data, std::size_t slot, const std::string& file) {
    // A mesh that is too crowded to index seems to have no ground at all, and this says so.
    const Track track = value_or_throw(Track::build(data), file);
    const Point point = data.grid[slot].ground;
    const std::string subject =
        fmt::format("grid slot {}, near {},", slot + 1, position_text(point.position()));
    const LoopSpot spot = nearest_on_loop(data.loop, point, data.layout == Layout::circuit);
    const Segment& segment = track.driveline().segments()[spot.node];
    if (is_steep_road(track, segment, segment.length * spot.share)) {
        throw InputError{file, fmt::format("the road under {} {}", subject, too_steep)};
    }
    const Column column = track.floors().probe(point.position());
    const Fixed up = column.ceiling - point.position().y;
    const Fixed down = point.position().y - column.floor;
    if (std::min(up, down) < world_extent * 2) {
        throw InputError{
            file, fmt::format("{} is {} m {} the nearest floor; move the course onto the road", subject,
                              std::min(up, down).round(), up < down ? "under" : "over")};
    }
    throw InputError{file, subject + " has no ground under it; move the line or mark the grid"};
}

void place_furniture(std::vector<Mark> marks, const std::string& file, ImportedTrack& track) {
    TrackData& data = track.data;
    std::ranges::sort(marks, {}, [](const Mark& mark) {
        return std::tuple{mark.role,        std::string_view{mark.name},
                          mark.point,       mark.heading.raw(),
                          mark.pitch.raw(), mark.roll.raw()};
    });
    data.grid = data.layout == Layout::arena ? spawn_points(data, marks, file) : grid_of(data, marks, file);
    for (const Mark& mark : marks) {
        if (mark.role == Role::checkpoint) {
            add_checkpoint(mark, track);
        } else if (mark.role == Role::marker) {
            data.markers.push_back({mark.name, mark.point, mark.heading, mark.pitch, mark.roll});
        }
    }
    std::erase_if(marks, [](const Mark& mark) { return mark.role >= Role::grid; });

    std::vector<Point> points(data.grid.size() + marks.size());
    const auto rest = std::ranges::transform(data.grid, points.begin(), &GridSlot::ground).out;
    std::ranges::transform(marks, rest, &Mark::point);
    const std::vector<std::optional<Point>> grounds = floors_under(data, points, floating_max);
    for (std::size_t i = 0; i < points.size(); ++i) {
        const std::optional<Point>& ground = grounds[i];
        if (i >= data.grid.size()) {
            const Mark& mark = marks[i - data.grid.size()];
            if (ground) {
                data.pickups.push_back({*ground, static_cast<PickupKind>(mark.role)});
            } else {
                track.warnings.push_back(mark.place + ": has no ground within 6 m below it, and is left out");
            }
        } else if (ground) {
            data.grid[i].ground = *ground;
        } else {
            refuse_groundless_slot(data, i, file);
        }
    }
}

}  // namespace

std::optional<Layout> layout_of(const Course& course, std::optional<Layout> chosen) {
    if (chosen == Layout::arena) {
        return course.has(Role::spawn) || course.has(Role::grid) ? chosen : std::nullopt;
    }
    if (!course.driveline) {
        const bool is_raced = chosen || !course.branches.empty() || course.has(Role::start) ||
                              course.has(Role::finish) || course.has(Role::checkpoint);
        return course.has(Role::spawn) && !is_raced ? std::optional{Layout::arena} : std::nullopt;
    }
    const Way& way = *course.driveline;
    if (course.ordered) {
        return chosen.value_or(course.has_start_row ? Layout::sprint : Layout::circuit);
    }
    if (chosen == Layout::sprint) {
        if (course.is_ring) {
            throw InputError{way.place, "is a ring; a sprint's has two ends"};
        }
        return chosen;
    }
    const Vec3 end = way.nodes.back().centre.position();
    const Fixed opening = length(end - way.nodes.front().centre.position());
    if (course.is_ring || opening <= seam_max) {
        return Layout::circuit;
    }
    // A strip that comes most of the way back may be a lap with a piece missing.
    if (!chosen && (course.has(Role::start) || opening > length_along(way.nodes, way.place) / 2)) {
        return Layout::sprint;
    }
    throw InputError{
        way.place,
        fmt::format(
            "must go all the way round, but ends near {}{}", position_text(end),
            chosen ? "" : R"(. If it is a sprint, add an object named @start, or set layout = "sprint")")};
}

void lay_out(Course course, Fixed run_off, const std::string& file, ImportedTrack& track) {
    TrackData& data = track.data;
    drop_unused(course, file, track);
    take_heights_from_floor(course, data);
    if (course.driveline) {
        lay_out_ways(course, *course.driveline, run_off, track);
    }
    // The grid is laid along the driveline, which must therefore be valid first.
    data.grid = {GridSlot{}};
    if (const std::optional<Problem> problem = validate(data)) {
        throw InputError{file, problem->message};
    }
    place_furniture(std::move(course.marks), file, track);
    warn_of_steep_road(course.steeply_banked && course.driveline, file, track);
}

}  // namespace kartstep::mesh
