#include "track/driveline.hpp"

#include <algorithm>
#include <optional>

#include "math/inlining.hpp"

namespace kartstep {
namespace {

/// Metres that a kart may be under or over the driveline: imported lines float, and jumps go high.
constexpr Fixed run_off_depth = 6_fx;
constexpr Fixed run_off_height = 40_fx;
/// The same for being on a path's road, which must not take in a road that passes under or over it.
constexpr Fixed road_depth = 1.5_fx;
constexpr Fixed road_height = 3_fx;
/// A kart may change to another path within this many metres of its own lap distance, as measured along
/// the shorter of the two.
constexpr Fixed path_change_window = 40_fx;
/// More than the fastest kart passes in a tick at the closest node spacing.
constexpr int segments_per_tick_max = 256;
/// Bounds the search for a kart that has been off the course: 200 m at the closest node spacing.
constexpr int rejoin_segments_max = 4000;

// Units of work.
constexpr std::uint64_t passing_work = 25;  ///< To move a place on by one segment.
constexpr std::uint64_t segment_work = 8;   ///< To try whether a kart is on one, or to halve a search.

/// Whether `position` is over the segment's road, widened by `margin` and lengthened by `overhang`.
bool covers(const Segment& segment, Vec3 position, Fixed margin, Fixed overhang, Fixed depth_max,
            Fixed height_max) {
    const Vec2 offset = flat(position - segment.start);
    const Fixed along = project(offset, segment.direction);
    const Fixed rightward = project(offset, right_of(segment.direction));
    if (rightward < -segment.left - margin || rightward > segment.right + margin || along < -overhang ||
        along > segment.length + overhang) {
        return false;
    }
    const Fixed height = position.y - segment.start.y - segment.slope * clamp(along, Fixed{}, segment.length);
    return height >= -depth_max && height <= height_max;
}

/// The overhang fills the wedge that opens between two segments on the outside of a bend.
bool within_run_off(const Segment& segment, Vec3 position) {
    return covers(segment, position, segment.run_off, max(segment.left, segment.right) + segment.run_off,
                  run_off_depth, run_off_height);
}

bool on_road(const Segment& segment, Vec3 position) {
    return covers(segment, position, {}, 1_fx, road_depth, road_height);
}

Fixed metres_along(const Segment& segment, Vec3 position) {
    return clamp(project(flat(position - segment.start), segment.direction), Fixed{}, segment.length);
}

Fixed end_distance(const Segment& segment) {
    return segment.lap_distance + segment.lap_scale * segment.length;
}

Vec2 bisector(Vec2 incoming, Vec2 outgoing) {
    const bool doubles_back = dot(incoming, outgoing) < -0.99_fx;
    return doubles_back ? outgoing : normalized(incoming + outgoing);
}

}  // namespace

Driveline::Driveline(const TrackData& data) {
    if (data.layout == Layout::arena) {
        return;
    }
    std::vector<DrivelineNode> nodes = data.loop;
    if (data.layout == Layout::circuit) {
        nodes.push_back(data.loop.front());
        add_path(nodes);
        close_loop();
    } else {
        add_path(nodes);
        open_ends(data);
    }
    for (const Branch& branch : data.branches) {
        add_branch(data, branch);
    }
    place_checkpoints(data.checkpoints);
}

void Driveline::close_loop() {
    lap_length_ = end_distance(segments_.back());
    segments_.front().previous = paths_.front().end - 1;
    segments_.front().gate = bisector(segments_.back().direction, segments_.front().direction);
    segments_.back().next = 0;
}

void Driveline::open_ends(const TrackData& data) {
    const Fixed start = segments_[data.start_node].lap_distance;
    for (Segment& segment : segments_) {
        segment.lap_distance -= start;
    }
    finish_ = data.finish_node;
    lap_length_ = segments_[finish_].lap_distance;
    segments_.front().previous = 0;
    segments_.back().next = paths_.front().end - 1;
}

void Driveline::add_branch(const TrackData& data, const Branch& branch) {
    const auto loop_size = static_cast<std::uint32_t>(data.loop.size());
    std::vector<DrivelineNode> nodes = branch.nodes;
    nodes.insert(nodes.begin(), data.loop[branch.from]);
    nodes.push_back(data.loop[branch.to % loop_size]);
    add_path(nodes);

    const Segment fork = segments_[branch.from];
    const Fixed bypassed =
        (branch.to == loop_size ? lap_length_ : segments_[branch.to].lap_distance) - fork.lap_distance;
    const Fixed share = bypassed / end_distance(segments_.back());
    const std::span<Segment> added = std::span{segments_}.subspan(paths_.back().first);
    for (Segment& segment : added) {
        segment.lap_distance = fork.lap_distance + segment.lap_distance * share;
        segment.lap_scale *= share;
    }
    added.front().previous = fork.previous;
    // The finish line is one plane for every path.
    added.front().gate =
        branch.from == 0 ? fork.gate : bisector(segments_[fork.previous].direction, added.front().direction);
    added.back().next = branch.to % loop_size;
}

void Driveline::place_checkpoints(std::span<const Point> points) {
    if (points.empty()) {
        checkpoints_ = {lap_length_ / 3, lap_length_ * 2 / 3};
    }
    for (const Point point : points) {
        const Vec3 position = point.position();
        const auto all = static_cast<std::uint32_t>(segments_.size());
        checkpoints_.push_back(
            clamp(progress({nearest_segment(position, all), 0}, position), {}, lap_length_));
    }
    std::ranges::sort(checkpoints_);
}

void Driveline::add_path(std::span<const DrivelineNode> nodes) {
    const auto first = static_cast<std::uint32_t>(segments_.size());
    Fixed distance;
    for (std::size_t i = 0; i + 1 < nodes.size(); ++i) {
        const DrivelineNode& from = nodes[i];
        const DrivelineNode& to = nodes[i + 1];
        const Vec3 span = to.centre.position() - from.centre.position();
        const Vec2 direction = normalized(flat(span));
        const Fixed flat_length = length(flat(span));
        const auto index = static_cast<std::uint32_t>(segments_.size());
        segments_.push_back({.start = from.centre.position(),
                             .direction = direction,
                             .gate = i == 0 ? direction : bisector(segments_.back().direction, direction),
                             .length = flat_length,
                             .slope = span.y / flat_length,
                             .left = std::max(from.left, to.left),
                             .right = std::max(from.right, to.right),
                             .run_off = std::max(from.run_off, to.run_off),
                             .lap_distance = distance,
                             .lap_scale = length(span) / flat_length,
                             .next = index + 1,
                             .previous = index - 1});
        distance += length(span);
    }
    paths_.push_back({first, static_cast<std::uint32_t>(segments_.size())});
}

Fixed Driveline::past_gate(std::uint32_t segment, Vec3 position) const {
    return project(flat(position - segments_[segment].start), segments_[segment].gate);
}

KARTSTEP_FLATTEN bool Driveline::follow(Place& place, Vec3 position, Work& work) const {
    int steps = 0;
    for (; steps < segments_per_tick_max; ++steps) {
        const Segment& segment = segments_[place.segment];
        const bool behind = past_gate(place.segment, position) < Fixed{};
        const bool beyond = past_gate(segment.next, position) >= Fixed{};
        // Inside a bend, beyond where the gates cross, a point is both ahead and behind, so it stays.
        if (behind == beyond) {
            break;
        }
        const std::uint32_t neighbour = beyond ? segment.next : segment.previous;
        if (neighbour == place.segment || !within_run_off(segments_[neighbour], position)) {
            break;
        }
        if (segments_[beyond ? place.segment : neighbour].next == 0) {
            place.lap += beyond ? 1 : -1;
        }
        place.segment = neighbour;
        work.add(passing_work);
    }
    if (paths_.size() > 1 && !on_road(segments_[place.segment], position)) {
        change_path(place, position, work);
        return within_run_off(segments_[place.segment], position);
    }
    return steps > 0 || within_run_off(segments_[place.segment], position);
}

KARTSTEP_NOINLINE bool Driveline::rejoin(Place& place, Vec3 position, Fixed reach, Work& work) const {
    const auto is_at = [&](std::uint32_t index) {
        const Segment& segment = segments_[index];
        work.add(segment_work);
        return past_gate(index, position) >= Fixed{} &&
               (segment.next == index || past_gate(segment.next, position) < Fixed{}) &&
               within_run_off(segment, position);
    };
    const auto search_ahead = [&](Place tried, Fixed metres) -> std::optional<Place> {
        // The way to the segment that is being tried: along the centre, and along each edge of the run-off.
        Fixed left = metres;
        Fixed right = metres;
        for (int steps = 0; steps < rejoin_segments_max && std::min({metres, left, right}) <= reach;
             ++steps) {
            const Segment& segment = segments_[tried.segment];
            if (is_at(tried.segment)) {
                // Only the edge that the kart is near: a wall may keep every kart from the other.
                const bool on_right =
                    dot(flat(position - segment.start), right_of(segment.direction)) > Fixed{};
                if (min(metres, on_right ? right : left) + metres_along(segment, position) <= reach) {
                    return tried;
                }
            }
            if (segment.next == tried.segment) {
                break;
            }
            const Fixed spread =
                dot(right_of(segments_[segment.next].gate - segment.gate), segment.direction);
            metres += segment.length;
            left += max(segment.length - spread * (segment.left + segment.run_off), segment.length / 2);
            right += max(segment.length + spread * (segment.right + segment.run_off), segment.length / 2);
            tried = {segment.next, tried.lap + (segment.next == 0 ? 1 : 0)};
        }
        return std::nullopt;
    };
    const auto search_behind = [&](Place tried) -> std::optional<Place> {
        Fixed metres;
        for (int steps = 0; steps < rejoin_segments_max && metres <= reach; ++steps) {
            const std::uint32_t previous = segments_[tried.segment].previous;
            if (previous == tried.segment) {
                break;
            }
            metres += segments_[previous].length;
            tried = {previous, tried.lap - (segments_[previous].next == 0 ? 1 : 0)};
            if (is_at(previous)) {
                return tried;
            }
        }
        return std::nullopt;
    };

    std::optional<Place> ahead = search_ahead(place, {});
    for (std::size_t branch = 1; !ahead && place.segment < paths_.front().end && branch < paths_.size();
         ++branch) {
        work.add(segment_work);
        const std::uint32_t fork = paths_[branch].first;
        const Fixed to_fork = segments_[fork].lap_distance - segments_[place.segment].lap_distance;
        if (to_fork >= Fixed{}) {
            ahead = search_ahead({fork, place.lap}, to_fork);
        } else if (finish_ == 0) {
            ahead = search_ahead({fork, place.lap + 1}, to_fork + lap_length_);
        }
    }
    // Where stretches overlap the kart is given the lesser. On a short lap, both searches reach the same one.
    const std::optional<Place> behind = search_behind(place);
    const bool same = ahead && behind && ahead->segment == behind->segment;
    place = behind && !same ? *behind : ahead.value_or(place);
    return ahead || behind;
}

KARTSTEP_NOINLINE void Driveline::change_path(Place& place, Vec3 position, Work& work) const {
    const Segment& current = segments_[place.segment];
    const Fixed distance = current.lap_distance + current.lap_scale * metres_along(current, position);
    for (const Path path : paths_) {
        if (place.segment >= path.first && place.segment < path.end) {
            continue;
        }
        const Fixed window =
            path_change_window * std::max({1_fx, current.lap_scale, segments_[path.first].lap_scale});
        const auto end = segments_.begin() + static_cast<std::ptrdiff_t>(path.end);
        work.add(segment_work * static_cast<std::uint64_t>(bit_length(path.end - path.first)));
        auto other = std::partition_point(
            segments_.begin() + static_cast<std::ptrdiff_t>(path.first), end,
            [&](const Segment& segment) { return end_distance(segment) < distance - window; });
        for (; other != end && other->lap_distance <= distance + window; ++other) {
            work.add(segment_work);
            if (on_road(*other, position)) {
                place.segment = static_cast<std::uint32_t>(other - segments_.begin());
                return;
            }
        }
    }
}

KARTSTEP_FLATTEN Fixed Driveline::progress(Place place, Vec3 position) const {
    const Segment& segment = segments_[place.segment];
    return lap_length_ * place.lap + segment.lap_distance +
           segment.lap_scale * metres_along(segment, position);
}

Fixed Driveline::height_at(Place place, Vec3 position) const {
    const Segment& segment = segments_[place.segment];
    return segment.start.y + segment.slope * metres_along(segment, position);
}

std::pair<Place, Fixed> Driveline::place_at(Fixed distance) const {
    const auto lap =
        static_cast<std::int32_t>(finish_ != 0 ? 0
                                               : std::clamp<std::int64_t>((distance / lap_length_).floor(),
                                                                          -lap_count_max, lap_count_max));
    const Fixed into_lap = distance - lap_length_ * lap;
    const std::span<const Segment> main = std::span{segments_}.first(paths_.front().end);
    const auto after = std::ranges::upper_bound(main, into_lap, {}, &Segment::lap_distance);
    const auto index = static_cast<std::uint32_t>(std::max<std::ptrdiff_t>(after - main.begin() - 1, 0));
    const Segment& segment = main[index];
    return {{index, lap}, clamp((into_lap - segment.lap_distance) / segment.lap_scale, {}, segment.length)};
}

std::uint32_t Driveline::nearest_segment(Vec3 position, std::uint32_t end) const {
    std::uint32_t nearest = 0;
    Wide nearest_square{~std::uint64_t{0}, 0};
    for (std::uint32_t i = 0; i < end; ++i) {
        const Segment& segment = segments_[i];
        const Fixed along = metres_along(segment, position);
        const Wide square =
            squared_length(segment.start + at_height(segment.direction, segment.slope) * along - position);
        if (square < nearest_square) {
            nearest = i;
            nearest_square = square;
        }
    }
    return nearest;
}

Place Driveline::starting_place(Vec3 position) const {
    const std::uint32_t nearest = nearest_segment(position, paths_.front().end);
    // A grid that stands just past the line has started its first lap.
    const bool past_line = finish_ != 0 || segments_[nearest].lap_distance < lap_length_ / 4;
    return {nearest, past_line ? 0 : -1};
}

}  // namespace kartstep
