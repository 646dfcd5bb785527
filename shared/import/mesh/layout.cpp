#include "import/mesh/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "codec/error.hpp"
#include "import/mesh/heights.hpp"
#include "import/placement.hpp"
#include "import/text_file.hpp"
#include "track/position_text.hpp"
#include "track/steep_road.hpp"

namespace kartstep::mesh {
namespace {

using Nodes = std::vector<DrivelineNode>;

constexpr std::array<std::string_view, 8> role_names{"banana", "boost", "oil",       "grid",
                                                     "finish", "ahead", "driveline", "branch"};

/// Metres between nodes. Branches join and karts are recovered at nodes, so long stretches are divided.
constexpr Fixed spacing_min = 0.5_fx;
constexpr Fixed spacing_max = 5_fx;
/// Metres that a marker or the driveline may float above the ground.
constexpr Fixed floating_max = 6_fx;
/// Metres beyond the road's edge within which a marker or the end of a branch belongs to the driveline.
constexpr Fixed straying_max = 30_fx;

Fixed gap(const DrivelineNode& a, const DrivelineNode& b) {
    return length(flat(a.centre.position() - b.centre.position()));
}

/// Keeps the first node and the last, and returns all but that last.
Nodes evenly_spaced(const Way& way) {
    Nodes kept{way.nodes.front()};
    for (const DrivelineNode& node : way.nodes) {
        if (gap(kept.back(), node) >= spacing_min) {
            kept.push_back(node);
        }
    }
    while (kept.size() > 1 && gap(kept.back(), way.nodes.back()) < spacing_min) {
        kept.pop_back();
    }
    kept.push_back(way.nodes.back());

    Nodes nodes;
    for (std::size_t i = 0; i + 1 < kept.size(); ++i) {
        const auto pieces = static_cast<int>((gap(kept[i], kept[i + 1]) / spacing_max).floor()) + 1;
        for (int piece = 0; piece < pieces; ++piece) {
            nodes.push_back(blend(kept[i], kept[i + 1], Fixed::ratio(piece, pieces)));
        }
        if (nodes.size() > driveline_nodes_max) {
            throw InputError{way.place, "is too long: it needs more than 60,000 nodes"};
        }
    }
    return nodes;
}

LoopSpot spot_of(const Nodes& loop, Point point, std::string_view place) {
    const LoopSpot spot = nearest_on_loop(loop, point);
    if (spot.distance > std::max(loop[spot.node].left, loop[spot.node].right) + straying_max) {
        throw InputError{
            place, fmt::format("is {} m from the driveline; move it onto the road", spot.distance.floor())};
    }
    return spot;
}

void reverse(Nodes& nodes) {
    std::ranges::reverse(nodes);
    for (DrivelineNode& node : nodes) {
        std::swap(node.left, node.right);
    }
}

const Marker* only_marker(const Layout& layout, Role role) {
    const Marker* found = nullptr;
    for (const Marker& marker : layout.markers) {
        if (marker.role == role && std::exchange(found, &marker) != nullptr) {
            throw InputError{marker.place, "is the second of its kind; a track has one"};
        }
    }
    return found;
}

/// Whether going on from node 0 is the shorter way to the marker.
bool leads_to(const Nodes& loop, const Marker& ahead) {
    const LoopSpot spot = spot_of(loop, ahead.point, ahead.place);
    Fixed lap;
    Fixed onward;
    for (std::size_t i = 0; i < loop.size(); ++i) {
        const Fixed stretch = gap(loop[i], loop[(i + 1) % loop.size()]);
        onward = i == spot.node ? lap + stretch * spot.share : onward;
        lap += stretch;
        if (lap > lap_length_max) {
            throw InputError{ahead.place, "is on a lap of more than 200 km"};
        }
    }
    if (std::min(onward, lap - onward) < 1_fx) {
        throw InputError{ahead.place, "is on the finish line; move it a few metres in the racing direction"};
    }
    return onward < lap / 2;
}

Nodes main_loop(const Layout& layout, Way way) {
    const Marker* const finish = only_marker(layout, Role::finish);
    const Marker* const ahead = only_marker(layout, Role::ahead);
    if (!layout.ordered && (finish == nullptr || ahead == nullptr)) {
        throw InputError{
            way.place,
            "needs an object named @finish on the finish line, and one named @ahead a few metres "
            "after it, to show the direction"};
    }
    Nodes& nodes = way.nodes;
    if (finish != nullptr) {
        const LoopSpot spot = spot_of(nodes, finish->point, finish->place);
        const DrivelineNode line = blend(nodes[spot.node], nodes[(spot.node + 1) % nodes.size()], spot.share);
        std::ranges::rotate(nodes, nodes.begin() + static_cast<std::ptrdiff_t>(spot.node + 1));
        nodes.insert(nodes.begin(), line);
    }
    const bool backward = ahead != nullptr && !leads_to(nodes, *ahead);
    nodes.push_back(nodes.front());
    if (backward) {
        reverse(nodes);
    }
    return evenly_spaced(way);
}

Branch join(const Nodes& loop, Way way) {
    Nodes& nodes = way.nodes;
    if (nodes.size() < 2) {
        throw InputError{way.place, "needs two or more points"};
    }
    LoopSpot fork = spot_of(loop, nodes.front().centre, way.place + ", at one end");
    LoopSpot merge = spot_of(loop, nodes.back().centre, way.place + ", at one end");
    // A branch leaves and returns with the traffic. One square to it runs from the earlier end.
    const auto heading = [&](std::size_t from) {
        return normalized(flat(nodes[from + 1].centre.position() - nodes[from].centre.position()));
    };
    const Fixed agreement = dot(heading(0), fork.direction) + dot(heading(nodes.size() - 2), merge.direction);
    if (abs(agreement) < 0.5_fx ? merge.order() < fork.order() : agreement < Fixed{}) {
        reverse(nodes);
        std::swap(fork, merge);
    }
    if (merge.order() <= fork.order()) {
        throw InputError{way.place, "passes the finish line; a branch must rejoin the driveline before it"};
    }
    nodes.insert(nodes.begin(), loop[fork.node]);
    nodes.push_back(loop[(merge.node + 1) % loop.size()]);
    Nodes between = evenly_spaced(way);
    between.erase(between.begin());
    if (between.empty()) {
        throw InputError{way.place, "is too short to be a branch"};
    }
    return {static_cast<std::uint32_t>(fork.node), static_cast<std::uint32_t>(merge.node + 1),
            std::move(between)};
}

/// The slot nearest the line is pole position, and each faces along the driveline.
std::vector<GridSlot> marked_grid(const Nodes& loop, const std::vector<Marker>& markers) {
    std::vector<std::pair<Fixed, GridSlot>> slots;
    for (const Marker& marker : markers) {
        if (marker.role == Role::grid) {
            const LoopSpot spot = spot_of(loop, marker.point, marker.place);
            if (spot.node < loop.size() / 2) {
                throw InputError{marker.place, "is past the finish line; the grid stands behind it"};
            }
            slots.push_back({-spot.order(), {marker.point, heading_of(spot.direction)}});
        }
    }
    std::ranges::sort(slots, {}, [](const auto& slot) { return std::tie(slot.first, slot.second.ground); });
    std::vector<GridSlot> grid(slots.size());
    std::ranges::transform(slots, grid.begin(), &std::pair<Fixed, GridSlot>::second);
    return grid;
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
    const LoopSpot spot = nearest_on_loop(data.loop, point);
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
    throw InputError{file, subject + " has no ground under it; move the finish line or mark the grid"};
}

void place_furniture(std::vector<Marker> markers, const std::string& file, ImportedTrack& track) {
    TrackData& data = track.data;
    std::erase_if(markers, [](const Marker& marker) { return marker.role > Role::grid; });
    std::ranges::sort(markers, {}, [](const Marker& marker) { return std::tie(marker.role, marker.point); });
    data.grid = marked_grid(data.loop, markers);
    if (data.grid.empty()) {
        data.grid = grid_behind_line(data.loop);
    }
    std::erase_if(markers, [](const Marker& marker) { return marker.role == Role::grid; });

    std::vector<Point> points(data.grid.size() + markers.size());
    const auto rest = std::ranges::transform(data.grid, points.begin(), &GridSlot::ground).out;
    std::ranges::transform(markers, rest, &Marker::point);
    const std::vector<std::optional<Point>> grounds = floors_under(data, points, floating_max);
    for (std::size_t i = 0; i < points.size(); ++i) {
        const std::optional<Point>& ground = grounds[i];
        if (i >= data.grid.size()) {
            const Marker& marker = markers[i - data.grid.size()];
            if (ground) {
                data.pickups.push_back({*ground, static_cast<PickupKind>(marker.role)});
            } else {
                track.warnings.push_back(marker.place +
                                         ": has no ground within 6 m below it, and is left out");
            }
        } else if (ground) {
            data.grid[i].ground = *ground;
        } else {
            refuse_groundless_slot(data, i, file);
        }
    }
}

}  // namespace

std::optional<Role> role_named(std::string_view name) {
    const std::string lower = lower_case(name.substr(0, 16));
    const auto* const found =
        std::ranges::find(role_names, lower.substr(0, lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz")));
    return found == role_names.end() ? std::nullopt
                                     : std::optional{static_cast<Role>(found - role_names.data())};
}

void Layout::add_marker(Marker marker) {
    const bool is_pickup = marker.role < Role::grid;
    const auto alike = [&](const Marker& other) {
        return is_pickup ? other.role < Role::grid : other.role == marker.role;
    };
    if (static_cast<std::size_t>(std::ranges::count_if(markers, alike)) ==
        (is_pickup ? pickups_max : karts_max)) {
        throw InputError{marker.place, "is one too many; a track holds 256 pickups and 16 grid slots"};
    }
    markers.push_back(std::move(marker));
}

void Layout::add_branch(Way branch) {
    if (branches.size() == branches_max) {
        throw InputError{branch.place, "is one too many; a track holds 32 branches"};
    }
    branches.push_back(std::move(branch));
}

void lay_out(Layout layout, Fixed run_off, const std::string& file, ImportedTrack& track) {
    TrackData& data = track.data;
    take_heights_from_floor(layout, data);
    const auto with_run_off = [&](Way way) {
        for (DrivelineNode& node : way.nodes) {
            node.run_off = run_off;
        }
        return way;
    };
    data.loop = main_loop(layout, with_run_off(*layout.driveline));
    for (Way& way : layout.branches) {
        data.branches.push_back(join(data.loop, with_run_off(std::move(way))));
    }
    std::ranges::sort(data.branches, {}, [](const Branch& branch) {
        return std::tie(branch.from, branch.to, branch.nodes[branch.nodes.size() / 2].centre);
    });
    // The grid is laid along the driveline, which must therefore be valid first.
    data.grid = {GridSlot{}};
    if (const std::optional<Problem> problem = validate(data)) {
        throw InputError{file, problem->message};
    }
    place_furniture(std::move(layout.markers), file, track);
    warn_of_steep_road(layout.steeply_banked, file, track);
}

}  // namespace kartstep::mesh
