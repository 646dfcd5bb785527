#include "import/mesh/ways.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "codec/error.hpp"

namespace kartstep::mesh {
namespace {

/// Metres between nodes. Branches join and karts are recovered at nodes, so long stretches are divided.
constexpr Fixed spacing_min = 0.5_fx;
constexpr Fixed spacing_max = 5_fx;
/// Metres beyond the road's edge within which a mark or the end of a branch belongs to the driveline.
constexpr Fixed straying_max = 30_fx;
/// Metres of a sprint's road behind its start: for sixteen karts, and for eight behind a marked line.
constexpr Fixed grid_room = 45_fx;
constexpr Fixed grid_room_min = 22_fx;
/// Metres from a marked grid to a start line that is not marked.
constexpr Fixed grid_clearance = 4_fx;
/// Metres of a sprint's road after its finish: by default, and after a marked line.
constexpr Fixed run_out = 30_fx;
constexpr Fixed run_out_min = 10_fx;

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

void reverse(Nodes& nodes) {
    std::ranges::reverse(nodes);
    for (DrivelineNode& node : nodes) {
        std::swap(node.left, node.right);
    }
}

/// Whether going on from node 0 is the shorter way to the mark.
bool leads_to(const Nodes& loop, const Mark& ahead) {
    const LoopSpot spot = spot_of(loop, true, ahead.point, ahead.place);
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

/// Metres along an open way to where it passes the mark.
Fixed metres_to(const Way& way, const Mark& mark) {
    const LoopSpot spot = spot_of(way.nodes, false, mark.point, mark.place);
    return length_along(std::span{way.nodes}.first(spot.node + 1), way.place) +
           gap(way.nodes[spot.node], way.nodes[spot.node + 1]) * spot.share;
}

/// The part of an open way between two distances along it, which must be in order and within it.
Way stretch_of(const Way& way, Fixed from, Fixed to) {
    Way part{.place = way.place};
    Fixed passed;
    for (std::size_t i = 0; i + 1 < way.nodes.size() && passed < to; ++i) {
        const Fixed span = gap(way.nodes[i], way.nodes[i + 1]);
        const auto at = [&](Fixed metres) {
            return blend(way.nodes[i], way.nodes[i + 1], (metres - passed) / span);
        };
        if (span > Fixed{} && passed + span > from) {
            if (part.nodes.empty()) {
                part.nodes.push_back(at(from));
            }
            part.nodes.push_back(at(std::min(to, passed + span)));
        }
        passed += span;
    }
    return part;
}

/// Whether a sprint is raced from the last node of `way` to the first.
bool runs_backward(const Course& course, const Way& way, Fixed total) {
    const Mark* const start = course.only(Role::start);
    const Mark* const finish = course.only(Role::finish);
    const Mark* const line = start != nullptr ? start : finish;
    if (start != nullptr && finish != nullptr) {
        return metres_to(way, *finish) < metres_to(way, *start);
    }
    if (const Mark* const ahead = course.only(Role::ahead); ahead != nullptr && line != nullptr) {
        const Fixed onward = metres_to(way, *ahead) - metres_to(way, *line);
        if (abs(onward) < 1_fx) {
            throw InputError{ahead->place, "is on the line; move it a few metres in the racing direction"};
        }
        return onward < Fixed{};
    }
    if (course.ordered) {
        return false;
    }
    if (line == nullptr) {
        throw InputError{way.place,
                         "has two ends, so it needs an object named @start to show where to begin"};
    }
    return (metres_to(way, *line) > total / 2) == (line == start);
}

/// Metres along `way` to the start line, which `line` marks unless it is null.
Fixed start_along(const Course& course, const Way& way, const Mark* line,
                  std::vector<std::string>& warnings) {
    std::optional<Fixed> pole;
    for (const Mark& mark : course.marks) {
        if (mark.role == Role::grid) {
            pole = std::max(pole.value_or(Fixed{}), metres_to(way, mark));
        }
    }
    if (line == nullptr) {
        return pole ? *pole + grid_clearance : grid_room;
    }
    const Fixed marked = metres_to(way, *line);
    if (marked >= (pole ? spacing_min : grid_room_min)) {
        return marked;
    }
    const Fixed moved = pole ? grid_clearance : grid_room;
    warnings.push_back(
        fmt::format("{}: has too little driveline behind it for the grid, so the start is {} m on",
                    line->place, (moved - marked).round()));
    return moved;
}

Fixed finish_along(const Way& way, Fixed total, const Mark* line, std::vector<std::string>& warnings) {
    const Fixed wanted = line == nullptr ? total - run_out : metres_to(way, *line);
    const Fixed finish = std::min(wanted, total - run_out_min);
    if (line != nullptr && wanted - finish >= 1_fx) {
        warnings.push_back(
            fmt::format("{}: has too little driveline after it to stop on, so the finish is {} m sooner",
                        line->place, (wanted - finish).round()));
    }
    return finish;
}

}  // namespace

Fixed length_along(std::span<const DrivelineNode> nodes, std::string_view place) {
    Fixed total;
    for (std::size_t i = 1; i < nodes.size(); ++i) {
        total += gap(nodes[i - 1], nodes[i]);
        if (total > lap_length_max) {
            throw InputError{place, "is longer than 200 km"};
        }
    }
    return total;
}

bool is_beside(const Nodes& nodes, const LoopSpot& spot) {
    return spot.distance <= std::max(nodes[spot.node].left, nodes[spot.node].right) + straying_max;
}

LoopSpot spot_of(const Nodes& loop, bool closed, Point point, std::string_view place) {
    const LoopSpot spot = nearest_on_loop(loop, point, closed);
    if (!is_beside(loop, spot)) {
        throw InputError{
            place, fmt::format("is {} m from the driveline; move it onto the road", spot.distance.floor())};
    }
    return spot;
}

Nodes main_loop(const Course& course, Way way) {
    const Mark* const finish = course.only(Role::finish);
    const Mark* const ahead = course.only(Role::ahead);
    if (!course.ordered && (finish == nullptr || ahead == nullptr)) {
        throw InputError{
            way.place,
            "needs an object named @finish on the finish line, and one named @ahead a few metres "
            "after it, to show the direction"};
    }
    Nodes& nodes = way.nodes;
    if (finish != nullptr) {
        const LoopSpot spot = spot_of(nodes, true, finish->point, finish->place);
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

void lay_out_sprint(const Course& course, Way way, ImportedTrack& track) {
    const Fixed total = length_along(way.nodes, way.place);
    if (total < lap_length_min) {
        throw InputError{way.place,
                         fmt::format("is {} m long; a sprint needs 30 m between its lines", total.floor())};
    }
    if (runs_backward(course, way, total)) {
        reverse(way.nodes);
    }
    const Mark* start_line = course.only(Role::start);
    const Mark* finish_line = course.only(Role::finish);
    // A lap starts at its @finish, and a road may be marked in the same way.
    if (start_line == nullptr && finish_line != nullptr && course.has(Role::ahead) &&
        metres_to(way, *finish_line) < total / 2) {
        std::swap(start_line, finish_line);
    }
    const Fixed start = start_along(course, way, start_line, track.warnings);
    const Fixed finish = finish_along(way, total, finish_line, track.warnings);
    if (finish - start < lap_length_min) {
        throw InputError{
            way.place,
            fmt::format("is {} m long, with the start at {} m and the finish at {} m; a sprint needs "
                        "30 m between them",
                        total.round(), start.round(), finish.round())};
    }
    Nodes& loop = track.data.loop;
    const auto append = [&](Fixed from, Fixed to) {
        const Nodes nodes = evenly_spaced(stretch_of(way, from, to));
        loop.insert(loop.end(), nodes.begin(), nodes.end());
        return static_cast<std::uint32_t>(loop.size());
    };
    track.data.start_node = append({}, start);
    track.data.finish_node = append(start, finish);
    append(finish, total);
    loop.push_back(way.nodes.back());
}

Branch join(const TrackData& data, Way way) {
    const Nodes& loop = data.loop;
    const bool closed = data.layout == Layout::circuit;
    Nodes& nodes = way.nodes;
    if (nodes.size() < 2) {
        throw InputError{way.place, "needs two or more points"};
    }
    LoopSpot fork = spot_of(loop, closed, nodes.front().centre, way.place + ", at one end");
    LoopSpot merge = spot_of(loop, closed, nodes.back().centre, way.place + ", at one end");
    // A branch leaves and returns with the traffic. One square to it runs from the earlier end.
    const auto heading = [&](std::size_t from) {
        return normalized(flat(nodes[from + 1].centre.position() - nodes[from].centre.position()));
    };
    const Fixed agreement = dot(heading(0), fork.direction) + dot(heading(nodes.size() - 2), merge.direction);
    if (abs(agreement) < 0.5_fx ? merge.order() < fork.order() : agreement < Fixed{}) {
        reverse(nodes);
        std::swap(fork, merge);
    }
    if (!closed &&
        (fork.node < data.start_node || merge.node >= data.finish_node || merge.order() <= fork.order())) {
        throw InputError{way.place,
                         "must leave after the start line, and rejoin farther on, before the finish"};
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

}  // namespace kartstep::mesh
