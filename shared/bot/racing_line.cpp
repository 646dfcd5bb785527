#include "bot/racing_line.hpp"

#include <algorithm>
#include <limits>

#include "race/state.hpp"

namespace kartstep {
namespace {

constexpr Fixed point_spacing = 2_fx;
/// Metres between the probes that look for the edge of the clear road.
constexpr Fixed probe_spacing = 0.5_fx;
constexpr int probes_per_side_max = 30;
/// Metres kept between the line and whatever ends the clear road.
constexpr Fixed edge_margin = 1.25_fx;
/// Metres by which neighbouring probes may differ in height and still be the same road.
constexpr Fixed step_max = 0.5_fx;
/// Under 1, so that the line also prefers being short.
constexpr Fixed straightening = 0.98_fx;
constexpr std::size_t gap_warning_points = 20;

/// A cut across the road, on which the line has one point.
struct Station {
    Vec3 centre;
    Vec2 right;
    Fixed low;  ///< The clear road, in metres to the right of the centre.
    Fixed high;
    Fixed offset;  ///< Where the line crosses.
    Fixed lap_distance;
    bool gap = false;

    [[nodiscard]] Vec2 point() const { return flat(centre) + right * offset; }
};

/// Of the circle through three points; positive turns left. Bends under 1 m in radius count as 1 m.
Fixed curvature_through(Vec2 first, Vec2 second, Vec2 third) {
    const Fixed sine = cross(normalized(second - first), normalized(third - second));
    return sine * 2 / std::max(length(third - first), 2_fx);
}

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
    } while (index != 0);
    return lap;
}

/// How good the ground at `point` is to race on: 0 if a kart cannot be there, 1 if slow, 2 if road.
/// Moves `point` to the ground.
int ground_quality(const Track& track, Vec3& point, Fixed drop_max) {
    const Column column = track.floors().probe(point + Vec3{{}, 1.5_fx, {}});
    const Material& material = track.data().materials[column.material];
    if (column.floor < point.y - drop_max || material.rescue) {
        return 0;
    }
    point.y = column.floor;
    const Vec3 centre = point + Vec3{{}, ride_height, {}};
    const std::optional<WallTouch> touch =
        track.walls().deepest_touch(track.walls().near(centre), centre, kart_radius);
    if ((touch && touch->normal.y < floor_normal_min) || column.ceiling < centre.y + ride_height) {
        return 0;
    }
    const bool slow = material.surface == Surface::grass || material.surface == Surface::sand ||
                      material.speed_factor < 0.95_fx;
    return slow ? 1 : 2;
}

/// Narrows a station to the best unbroken stretch of ground across it, favouring the middle.
void find_clear_road(const Track& track, Station& station) {
    const auto first = -std::min<std::int64_t>((-station.low / probe_spacing).floor(), probes_per_side_max);
    const auto last = std::min<std::int64_t>((station.high / probe_spacing).floor(), probes_per_side_max);
    std::int64_t best_score = std::numeric_limits<std::int64_t>::min();
    std::int64_t run_start = first;
    int run_quality = 0;
    Fixed run_height;
    for (std::int64_t probe = first; probe <= last; ++probe) {
        Vec3 point = station.centre + at_height(station.right * (probe_spacing * probe), {});
        const Fixed bank = abs(probe_spacing * probe) / 2;
        point.y += run_quality == 0 ? bank / 2 : run_height - point.y;
        const int quality = ground_quality(track, point, run_quality == 0 ? 3_fx + bank : 3_fx);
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
            station.low = probe_spacing * run_start;
            station.high = probe_spacing * probe;
        }
    }
    station.gap = best_score == std::numeric_limits<std::int64_t>::min();
    const Fixed margin = std::min(edge_margin, (station.high - station.low) / 2);
    station.low += margin;
    station.high -= margin;
    station.offset = std::clamp(Fixed{}, station.low, station.high);
}

std::vector<Station> stations_along(const Track& track, const std::vector<const Segment*>& lap) {
    std::vector<Station> stations;
    Fixed along;
    for (const Segment* segment : lap) {
        for (; along < segment->length; along += point_spacing) {
            stations.push_back(
                {.centre = segment->start + at_height(segment->direction, segment->slope) * along,
                 .low = -segment->left,
                 .high = segment->right,
                 .lap_distance = segment->lap_distance + segment->lap_scale * along});
        }
        along -= segment->length;
    }
    const std::size_t count = stations.size();
    for (std::size_t i = 0; i < count; ++i) {
        const Vec3 chord = stations[(i + 2) % count].centre - stations[(i + 2 * count - 2) % count].centre;
        stations[i].right = right_of(normalized(flat(chord)));
        find_clear_road(track, stations[i]);
    }
    return stations;
}

/// Moves every `stride`-th point to where the line through such points bends least, and draws the
/// points between along with it. Long strides first shape whole corners in few rounds.
void relax(std::vector<Station>& stations, std::size_t stride, int rounds) {
    const std::size_t count = stations.size();
    const std::size_t knots = count / stride;
    if (knots < 8) {
        return;
    }
    const auto index_of = [&](std::size_t knot) { return knot % knots * count / knots; };
    std::vector<Vec2> points(knots);
    for (std::size_t knot = 0; knot < knots; ++knot) {
        points[knot] = stations[index_of(knot)].point();
    }
    for (int round = 0; round < rounds; ++round) {
        for (std::size_t knot = 0; knot < knots; ++knot) {
            const auto neighbour = [&](std::size_t shift) {
                return points[(knot + knots + shift - 2) % knots];
            };
            Station& station = stations[index_of(knot)];
            // The point that gives the line the curvature of its neighbours, whatever their spacing.
            const Vec2 chord = neighbour(3) - neighbour(1);
            const Fixed across = cross(station.right, chord);
            if (across < 0.25_fx) {
                continue;
            }
            const Fixed before = length(points[knot] - neighbour(1));
            const Fixed after = length(neighbour(3) - points[knot]);
            const Fixed wanted = (curvature_through(neighbour(0), neighbour(1), points[knot]) * after +
                                  curvature_through(points[knot], neighbour(3), neighbour(4)) * before) /
                                 (before + after);
            const Fixed on_chord = cross(neighbour(1) - flat(station.centre), chord) / across;
            const Fixed bulge = wanted * before * after / 2 * straightening;
            station.offset =
                std::clamp(lerp(station.offset, on_chord + bulge, 0.7_fx), station.low, station.high);
            points[knot] = station.point();
        }
    }
    for (std::size_t knot = 0; stride > 1 && knot < knots; ++knot) {
        const std::size_t first = index_of(knot);
        const std::size_t end = knot + 1 == knots ? count : index_of(knot + 1);
        for (std::size_t i = first + 1; i < end; ++i) {
            const Fixed share =
                Fixed::ratio(static_cast<std::int64_t>(i - first), static_cast<std::int64_t>(end - first));
            stations[i].offset = std::clamp(lerp(stations[first].offset, stations[end % count].offset, share),
                                            stations[i].low, stations[i].high);
        }
    }
}

std::vector<LinePoint> line_through(const std::vector<Station>& stations) {
    const std::size_t count = stations.size();
    std::vector<LinePoint> line(count);
    for (std::size_t i = 0; i < count; ++i) {
        const Station& station = stations[i];
        const auto neighbour = [&](std::size_t shift) {
            return stations[(i + 2 * count + shift - 2) % count].point();
        };
        line[i].position = at_height(station.point(), station.centre.y);
        line[i].direction = normalized(neighbour(3) - neighbour(1));
        line[i].spacing = std::max(length(neighbour(3) - neighbour(2)), 0.1_fx);
        line[i].curvature = curvature_through(neighbour(0), neighbour(2), neighbour(4));
        line[i].room_left = station.offset - station.low;
        line[i].room_right = station.high - station.offset;
        line[i].lap_distance = station.lap_distance;
        for (std::size_t back = 0; station.gap && back < gap_warning_points; ++back) {
            line[(i + count - back % count) % count].before_gap = true;
        }
    }
    return line;
}

}  // namespace

RacingLine::RacingLine(const Track& track) {
    for (std::size_t path = 0; path < track.driveline().paths().size(); ++path) {
        std::vector<Station> stations = stations_along(track, segments_via(track, path));
        for (const std::size_t stride : {8U, 4U, 2U, 1U}) {
            relax(stations, stride, stride == 1 ? 12 : 30);
        }
        routes_.push_back(line_through(stations));
    }
}

}  // namespace kartstep
