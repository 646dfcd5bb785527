#include "bot/racing_line.hpp"

#include <algorithm>
#include <limits>

#include "bot/station.hpp"
#include "race/state.hpp"

namespace kartstep {
namespace {

constexpr Fixed point_spacing = 2_fx;
/// Metres between the probes that look for the edge of the clear road.
constexpr Fixed probe_spacing = 0.5_fx;
constexpr int probes_per_side_max = 30;
/// Metres kept between the line and whatever ends the clear road.
constexpr Fixed edge_margin = 1.25_fx;
/// Metres more for each radian a metre that the road bends, because karts track a tight line less well.
constexpr Fixed bend_margin = 14_fx;
/// Metres by which neighbouring probes may differ in height and still be the same road.
constexpr Fixed step_max = 0.5_fx;
constexpr Fixed wall_search = 20_fx;
constexpr Fixed wall_probe_spacing = 0.6_fx;
constexpr std::size_t branch_gap_points_max = 3;
constexpr std::size_t knots_min = 12;
constexpr std::size_t gap_warning_points = 20;

/// The segments of a lap that takes `path`, in order.
std::vector<const Segment*> segments_via(const Track& track, std::size_t path) {
    const std::span<const Segment> segments = track.driveline().segments();
    std::vector<const Segment*> lap;
    std::uint32_t index = 0;
    do {
        if (path > 0 && index == track.data().branches[path - 1].from) {
            index = track.driveline().paths()[path].first;
        }
        lap.push_back(&segments[index]);
        index = segments[index].next;
    } while (index != 0 && &segments[index] != lap.back());
    return lap;
}

/// How good the ground at `point` is to race on: 0 if a kart cannot be there, 1 if slow, 2 if road.
/// `column` is what lies under it. Moves `point` to the ground.
int ground_quality(const Track& track, const Column& column, Vec3& point, Fixed drop_max) {
    const Material& material = track.data().materials[column.material];
    if (column.floor < point.y - drop_max || material.rescue) {
        return 0;
    }
    point.y = column.floor;
    const Vec3 centre = point + Vec3{{}, ride_height, {}};
    const std::optional<WallTouch> touch =
        track.walls().deepest_touch(track.walls().near(centre), centre, kart_radius);
    if ((touch && touch->normal.y < track.physics().floor_normal_min) ||
        column.ceiling < centre.y + ride_height) {
        return 0;
    }
    const bool slow = material.surface == Surface::grass || material.surface == Surface::sand ||
                      material.speed_factor < 0.95_fx;
    return slow ? 1 : 2;
}

/// Narrows a station to the best unbroken stretch of ground across it, favouring the middle.
void find_clear_road(const Track& track, Station& station, Fixed curvature) {
    const auto first =
        -std::min<std::int64_t>((-station.clear.low / probe_spacing).floor(), probes_per_side_max);
    const auto last =
        std::min<std::int64_t>((station.clear.high / probe_spacing).floor(), probes_per_side_max);
    std::int64_t best_score = std::numeric_limits<std::int64_t>::min();
    std::int64_t run_start = first;
    int run_quality = 0;
    Fixed run_height;
    for (std::int64_t probe = first; probe <= last; ++probe) {
        Vec3 point = station.centre + at_height(station.right * (probe_spacing * probe), {});
        const Fixed bank = abs(probe_spacing * probe) / 2;
        point.y += run_quality == 0 ? bank / 2 : run_height - point.y;
        const Column column = track.floors().probe(point + Vec3{{}, 1.5_fx, {}});
        const int quality = ground_quality(track, column, point, run_quality == 0 ? 3_fx + bank : 3_fx);
        if (quality > 0 && track.data().materials[column.material].zipper) {
            // Of two that lie side by side, it notes the first.
            const Fixed across = probe_spacing * probe;
            const Band zipper = station.zipper.value_or(Band{across, across});
            station.zipper = {zipper.low, across - zipper.high <= probe_spacing ? across : zipper.high};
        }
        if (quality != run_quality || abs(point.y - run_height) > step_max) {
            run_start = probe;
        }
        run_quality = quality;
        run_height = point.y;
        const std::int64_t off_centre = std::max<std::int64_t>({run_start, -probe, 0});
        const std::int64_t score = std::min<std::int64_t>(probe - run_start, 5) * 8 * quality +
                                   (probe - run_start) * quality - off_centre;
        if (quality > 0 && score > best_score) {
            best_score = score;
            station.clear = {probe_spacing * run_start, probe_spacing * probe};
            station.height = point.y;
        }
    }
    station.gap = best_score == std::numeric_limits<std::int64_t>::min();
    const Fixed margin =
        std::min(edge_margin + abs(curvature) * bend_margin, (station.clear.high - station.clear.low) / 2);
    station.clear.low += margin;
    station.clear.high -= margin;
    station.offset = std::clamp(Fixed{}, station.clear.low, station.clear.high);
}

std::vector<Station> stations_along(const Track& track, const std::vector<const Segment*>& lap, bool open) {
    // They are spaced evenly, since a short last step would put a kink in the line.
    Fixed metres;
    for (const Segment* segment : lap) {
        metres += segment->length;
    }
    const Fixed spacing =
        metres / std::max<std::int64_t>((metres / point_spacing).round(), 1) + Fixed::from_raw(1);
    std::vector<Station> stations;
    Fixed along;
    for (const Segment* segment : lap) {
        for (; along < segment->length; along += spacing) {
            stations.push_back(
                {.centre = segment->start + at_height(segment->direction, segment->slope) * along,
                 .course = {-segment->left, segment->right},
                 .clear = {-segment->left, segment->right},
                 .lap_distance = segment->lap_distance + segment->lap_scale * along});
        }
        along -= segment->length;
    }
    const LineOrder order{stations.size(), open};
    for (std::size_t i = 0; i < stations.size(); ++i) {
        const Vec2 before = flat(stations[order.before(i, 2)].centre);
        const Vec2 after = flat(stations[order.after(i, 2)].centre);
        stations[i].right = right_of(normalized(after - before));
        find_clear_road(track, stations[i], curvature_through(before, flat(stations[i].centre), after));
    }
    return stations;
}

/// The line through every `stride`-th station. Shaping long strides first settles whole corners in few
/// rounds.
class Knots {
public:
    Knots(std::vector<Station>& stations, std::size_t stride, bool open)
        : stations_{stations}, points_(stations.size() / stride), ends_{open ? 1U : 0U} {
        for (std::size_t knot = 0; knot < points_.size(); ++knot) {
            points_[knot] = stations_[index_of(knot)].point();
        }
    }

    /// Gives each knot in turn the mean curvature of its neighbours, as far as the road allows.
    void relax() {
        for (std::size_t knot = ends_; knot + ends_ < points_.size(); ++knot) {
            const Vec2 before = points_[knot] - point(-1, knot);
            const Vec2 after = point(1, knot) - points_[knot];
            const Fixed before_length = std::max(length(before), 0.1_fx);
            const Fixed after_length = std::max(length(after), 0.1_fx);
            const Fixed curvature =
                (curvature_through(point(-2, knot), point(-1, knot), points_[knot]) * after_length +
                 curvature_through(points_[knot], point(1, knot), point(2, knot)) * before_length) /
                (before_length + after_length);
            Station& station = stations_[index_of(knot)];
            const Fixed wanted = offset_for(station, point(-1, knot), point(1, knot),
                                            curvature * before_length * after_length / 2);
            station.offset =
                std::clamp(lerp(station.offset, wanted, 0.6_fx), station.clear.low, station.clear.high);
            points_[knot] = station.point();
        }
    }

    /// Sets the stations between knots on curves that join them.
    void fill_between() {
        for (std::size_t knot = 0; knot + ends_ < points_.size(); ++knot) {
            const Vec2 from = points_[knot];
            const Vec2 to = point(1, knot);
            const Fixed from_curvature = curvature_through(point(-1, knot), from, to);
            const Fixed to_curvature = curvature_through(from, to, point(2, knot));
            const std::size_t first = index_of(knot);
            const auto count = static_cast<std::int64_t>(index_of(knot + 1) - first);
            for (std::int64_t i = 1; i < count; ++i) {
                const Fixed share = Fixed::ratio(i, count);
                const Fixed bulge = lerp(from_curvature, to_curvature, share) * dot(to - from, to - from) *
                                    share * (1_fx - share) / 2;
                Station& station = stations_[first + static_cast<std::size_t>(i)];
                station.offset =
                    std::clamp(offset_for(station, from, to, bulge), station.clear.low, station.clear.high);
            }
        }
    }

private:
    [[nodiscard]] std::size_t index_of(std::size_t knot) const {
        return static_cast<std::size_t>(std::uint64_t{knot} * (stations_.size() - ends_) /
                                        (points_.size() - ends_));
    }

    [[nodiscard]] Vec2 point(int shift, std::size_t knot) const {
        const LineOrder order{points_.size(), ends_ != 0};
        return points_[shift < 0 ? order.before(knot, static_cast<std::size_t>(-shift))
                                 : order.after(knot, static_cast<std::size_t>(shift))];
    }

    /// Where the station is `bulge` metres to the right of a chord. One that runs along it stays as it is.
    static Fixed offset_for(const Station& station, Vec2 from, Vec2 to, Fixed bulge) {
        const Vec2 across = right_of(normalized(to - from));
        const Fixed rate = dot(station.right, across);
        return rate < 0.2_fx ? station.offset : (bulge + dot(from - flat(station.centre), across)) / rate;
    }

    std::vector<Station>& stations_;
    std::vector<Vec2> points_;
    std::size_t ends_;  ///< 1 if the line is open: the knots at each end that stay where they are.
};

/// Metres along `side` from `point` to where a kart touches a wall; 0 if the ground ends first or none is
/// near.
Fixed wall_distance(const Track& track, Vec3 point, Vec2 side) {
    for (Fixed distance; distance < wall_search; distance += wall_probe_spacing) {
        const Vec3 centre = point + at_height(side * distance, ride_height);
        const Column column = track.floors().probe(centre);
        if (const auto touch = track.walls().deepest_touch(track.walls().near(centre), centre, kart_radius)) {
            return dot(flat(touch->normal), side) < -0.8_fx ? std::max(distance - touch->depth, 0.01_fx)
                                                            : Fixed{};
        }
        if (column.floor < point.y - step_max || track.data().materials[column.material].rescue) {
            break;
        }
        point.y = column.floor;
    }
    return {};
}

/// Sets a point on the ground, and notes what is under and beside it. `twin` is one across the road from it
/// whose walls are known, which saves probing for them again.
void survey(const Track& track, LinePoint& point, const LinePoint* twin) {
    const Column column = track.floors().probe(point.position + Vec3{{}, 2.5_fx, {}});
    if (column.floor <= point.position.y - 5_fx) {
        return;
    }
    point.position.y = column.floor;
    point.material = column.material;
    for (const std::size_t side : {0U, 1U}) {
        const Vec2 outward = side == 0 ? -right_of(point.direction) : right_of(point.direction);
        if (twin == nullptr) {
            point.walls[side] = wall_distance(track, point.position, outward);
        } else if (twin->walls[side] != Fixed{}) {
            point.walls[side] =
                max(twin->walls[side] - dot(flat(point.position - twin->position), outward), 0.01_fx);
        }
    }
}

std::vector<LinePoint> line_through(const Track& track, const std::vector<Station>& stations, bool open,
                                    std::span<const LinePoint> twins = {}) {
    const LineOrder order{stations.size(), open};
    std::vector<LinePoint> line(stations.size());
    for (std::size_t i = 0; i < line.size(); ++i) {
        line[i].position = at_height(stations[i].point(), stations[i].centre.y);
    }
    measure_line(line, open);
    for (std::size_t i = 0; i < line.size(); ++i) {
        const Station& station = stations[i];
        line[i].room_left = station.offset - station.clear.low;
        line[i].room_right = station.clear.high - station.offset;
        line[i].lap_distance = station.lap_distance;
        survey(track, line[i], twins.empty() ? nullptr : &twins[i]);
        for (std::size_t back = 0; station.gap && back < gap_warning_points; ++back) {
            line[order.before(i, back)].before_gap = true;
        }
    }
    std::vector<FlightRoom> rooms;
    complete_line(track, line, open, rooms);
    return line;
}

}  // namespace

RacingLine::RacingLine(const Track& track) : open_{track.data().layout != Layout::circuit} {
    if (track.data().layout == Layout::arena) {
        arena_.emplace(track);
    }
    std::size_t main_gaps = 0;
    for (std::size_t path = 0; path < track.driveline().paths().size(); ++path) {
        std::vector<Station> stations = stations_along(track, segments_via(track, path), open_);
        for (const std::size_t stride : {12U, 6U, 3U, 1U}) {
            if (stations.size() / stride < knots_min) {
                continue;
            }
            Knots knots{stations, stride, open_};
            for (int round = 0; round < (stride == 1 ? 15 : 60); ++round) {
                knots.relax();
            }
            knots.fill_between();
        }
        const std::size_t gaps = static_cast<std::size_t>(std::ranges::count(stations, true, &Station::gap));
        main_gaps = path == 0 ? gaps : main_gaps;
        advisable_.push_back(path == 0 || (track.data().branches[path - 1].for_bots &&
                                           gaps <= main_gaps + branch_gap_points_max));
        straighten_jumps(stations, open_);
        routes_.push_back(line_through(track, stations, open_));
        tighten_line(stations, open_);
        fast_routes_.push_back(line_through(track, stations, open_, routes_.back()));
    }
}

}  // namespace kartstep
