#include "inspect/track_check.hpp"

#include <algorithm>
#include <bitset>
#include <optional>
#include <span>
#include <utility>

#include "race/state.hpp"
#include "track/steep_road.hpp"

namespace kartstep {
namespace {

using Kind = Finding::Kind;

/// Metres between probes, both ways. Under a kart's width, so that no wall slips between them.
constexpr Fixed probe_spacing = 0.5_fx;
/// A longer driveline is probed more thinly, which bounds the time.
constexpr int stations_max = 200'000;
constexpr int lanes_each_side = 48;
/// Metres that are probed either side however narrow the driveline says that the road is.
constexpr Fixed side_min = 2_fx;
/// Neighbouring lanes that must be free: a kart's width and 0.5 to 1 m to spare.
constexpr int lanes_wanted = 2;
/// A gap is a jump if a kart at this speed, in m/s, would clear it. Generous, as after a zipper.
constexpr Fixed jump_speed = 45_fx;
constexpr Fixed usual_gravity = 9.8_fx;
constexpr Fixed jump_length_max = 200_fx;
/// Metres before a gap over which the slope of its ramp is measured.
constexpr Fixed take_off_length = 2_fx;
/// Metres that a grid slot may be above or below its floor.
constexpr Fixed grid_tolerance = 1_fx;
/// Metres that a checkpoint may be beyond the road's edge, or above it.
constexpr Fixed checkpoint_reach = 20_fx;
/// Findings of one kind this many metres apart or less are one finding.
constexpr Fixed merge_distance = 2_fx;

/// From the left; the driveline is in the middle.
using Lanes = std::bitset<2 * lanes_each_side + 1>;

/// A place on the driveline, and what lies across the road there.
struct Station {
    Vec3 position;
    Fixed lap_distance;
    Fixed travelled;              ///< Metres from the start of the path, seen from above.
    std::optional<Fixed> ground;  ///< Its height under the driveline.
    Lanes floored;
    Lanes free;
    bool low_roof = false;  ///< In some lane.
    bool steep = false;     ///< The road here is a wall by its tilt.
};

/// `forward` is the way that the kart faces. A wall behind it, such as the back of a ramp, does not count.
bool touches_wall(const Track& track, Vec3 ground, Vec2 forward) {
    const Vec3 centre = ground + at_height({}, ride_height);
    const std::optional<WallTouch> touch =
        track.walls().deepest_touch(track.walls().near(centre), centre, kart_radius);
    // Karts ride over kerbs.
    return touch && touch->point.y > ground.y + ride_height / 2 && dot(flat(touch->normal), forward) < 0.7_fx;
}

bool is_low(const Column& column) {
    return column.ceiling - column.floor < ride_height * 2;
}

/// Metres into the lap of the nearest place on the main path; negative only before a sprint's start.
Fixed lap_distance_near(const Track& track, Vec3 position) {
    if (track.data().layout == Layout::arena) {
        return {};
    }
    const Driveline& driveline = track.driveline();
    const Fixed progress = driveline.progress(driveline.starting_place(position), position);
    return progress < Fixed{} && track.data().layout == Layout::circuit ? progress + driveline.lap_length()
                                                                        : progress;
}

/// The distances between which karts race. A sprint's road may end anyhow behind its grid and after its
/// finish.
std::pair<Fixed, Fixed> raced_span(const Track& track) {
    if (track.data().layout != Layout::sprint) {
        return {-lap_length_max, lap_length_max * 2};
    }
    Fixed rearmost;
    for (const GridSlot& slot : track.data().grid) {
        rearmost = std::min(rearmost, lap_distance_near(track, slot.ground.position()));
    }
    return {rearmost, track.driveline().lap_length()};
}

class PathCheck {
public:
    PathCheck(const Track& track, std::size_t branch, Fixed spacing, std::vector<Finding>& findings)
        : track_{track}, branch_{branch}, spacing_{spacing}, findings_{findings} {}

    void run() {
        const auto [first, end] = track_.driveline().paths()[branch_];
        const auto [from, to] = raced_span(track_);
        Fixed travelled;
        Fixed along;
        for (const Segment& segment : track_.driveline().segments().subspan(first, end - first)) {
            for (; along < segment.length; along += spacing_, travelled += spacing_) {
                if (const Fixed distance = segment.lap_distance + along * segment.lap_scale;
                    distance >= from && distance <= to) {
                    stations_.push_back(survey(segment, along));
                    stations_.back().travelled = travelled;
                }
            }
            along -= segment.length;
        }
        find_steep_road();
        find_gaps();
        find_cliffs();
        find_obstacles();
    }

private:
    /// The ground that a kart would be on, near a height. Of two decks, it prefers one with headroom.
    [[nodiscard]] std::optional<Column> column_near(Vec3 point) const {
        const Column upper = track_.floors().probe(point + at_height({}, 1.5_fx));
        if (upper.floor < point.y - 5_fx || track_.data().materials[upper.material].rescue) {
            return std::nullopt;
        }
        // A slab just above the road is a roof over it, not a road that karts can reach.
        const Column lower = track_.floors().probe(point + at_height({}, 0.3_fx));
        return lower.floor > point.y - 0.3_fx && upper.floor > lower.floor + ride_height ? lower : upper;
    }

    [[nodiscard]] Station survey(const Segment& segment, Fixed along) const {
        Station station{.position = segment.start + at_height(segment.direction, segment.slope) * along,
                        .lap_distance = segment.lap_distance + along * segment.lap_scale,
                        .steep = is_steep_road(track_, segment, along)};
        for (const int way : {-1, 1}) {
            const Fixed side = std::max(way < 0 ? segment.left : segment.right, side_min);
            // Each lane starts from its neighbour's floor, to follow a bank.
            Vec3 point = station.position;
            for (int lane = 0; lane <= lanes_each_side && probe_spacing * lane <= side; ++lane) {
                const int index = lanes_each_side + way * lane;
                const auto bit = static_cast<std::size_t>(index);
                const std::optional<Column> column = column_near(point);
                const bool low = column && is_low(*column);
                point.y = column ? column->floor : point.y;
                if (column && lane == 0) {
                    station.ground = column->floor;
                }
                station.floored[bit] = column.has_value();
                station.free[bit] = !low && !(column && touches_wall(track_, point, segment.direction));
                station.low_roof |= low;
                point += at_height(right_of(segment.direction) * (probe_spacing * way), {});
            }
        }
        // The air beside a road is no way round what stands on it.
        if (station.ground) {
            station.free &= station.floored;
        }
        return station;
    }

    /// Whether steep road lies among the stations, or close enough to be the cause of what is found there.
    [[nodiscard]] bool is_by_steep_road(std::size_t first, std::size_t end) const {
        const auto margin = static_cast<std::size_t>((merge_distance / spacing_).floor());
        for (std::size_t i = first - std::min(first, margin); i < std::min(end + margin, stations_.size());
             ++i) {
            if (stations_[i].steep) {
                return true;
            }
        }
        return false;
    }

    void report(Kind kind, std::size_t first, std::size_t end) {
        if (kind != Kind::steep && is_by_steep_road(first, end)) {
            return;
        }
        const Station& start = stations_[first];
        const Fixed finish = stations_[end - 1].travelled + spacing_;
        if (last_start_ && findings_.back().kind == kind && start.travelled >= *last_start_ &&
            start.travelled <= *last_start_ + findings_.back().length + merge_distance) {
            findings_.back().length = finish - *last_start_;
            return;
        }
        findings_.push_back({kind, start.position, start.lap_distance, finish - start.travelled, branch_});
        last_start_ = start.travelled;
    }

    /// Whether the stations `first` up to `end` have no road at all, and a kart that leaves the ground before
    /// them is still in the air above that after them.
    [[nodiscard]] bool is_jump(std::size_t first, std::size_t end) const {
        const auto run_up =
            static_cast<std::size_t>(std::max<std::int64_t>((take_off_length / spacing_).round(), 1));
        if (first <= run_up || end == stations_.size()) {
            return false;
        }
        const std::optional<Fixed> foot = stations_[first - 1 - run_up].ground;
        const std::optional<Fixed> lip = stations_[first - 1].ground;
        const std::optional<Fixed> landing = stations_[end].ground;
        const Fixed gap = stations_[end].travelled - stations_[first - 1].travelled;
        const Lanes& beside = stations_[(first + end) / 2].floored;
        if (!foot || !lip || !landing || gap > jump_length_max ||
            beside.count() * 2 > stations_[first - 1].floored.count()) {
            return false;
        }
        const Fixed slope = (*lip - *foot) / (spacing_ * static_cast<std::int64_t>(run_up));
        const Fixed seconds = gap / jump_speed;
        const Fixed fall = track_.data().gravity.value_or(usual_gravity) * seconds * seconds / 2;
        return *lip + slope * gap - fall > *landing;
    }

    void find_steep_road() {
        for (std::size_t i = 0; i < stations_.size(); ++i) {
            if (stations_[i].steep) {
                report(Kind::steep, i, i + 1);
            }
        }
    }

    void find_gaps() {
        for (std::size_t first = 0; first < stations_.size(); ++first) {
            std::size_t end = first;
            while (end < stations_.size() && !stations_[end].ground) {
                ++end;
            }
            // One probe alone is a crack, which wheels span.
            if (end - first > 1) {
                report(is_jump(first, end) ? Kind::jump : Kind::hole, first, end);
            }
            first = end;
        }
    }

    /// Ground that steps up by more than a kart can climb, with or without a face to hit.
    void find_cliffs() {
        for (std::size_t i = 1; i < stations_.size(); ++i) {
            const std::optional<Fixed> before = stations_[i - 1].ground;
            const std::optional<Fixed> after = stations_[i].ground;
            if (before && after && *after - *before > ride_height + spacing_ * floor_slope_max) {
                report(Kind::blocked, i, i + 1);
            }
        }
    }

    /// The free lanes that can be reached sideways from any of `from`.
    static Lanes spread(Lanes from, const Lanes& free) {
        from &= free;
        for (Lanes before; before != from;) {
            before = from;
            from = (from | from << 1 | from >> 1) & free;
        }
        return from;
    }

    static bool is_wide(Lanes lanes) {
        for (int i = 1; i < lanes_wanted; ++i) {
            lanes &= lanes << 1;
        }
        return lanes.any();
    }

    /// Floods the road from its start, so that a wall is found at whatever angle it stands.
    void find_obstacles() {
        Lanes reached = ~Lanes{};
        for (std::size_t i = 0; i < stations_.size(); ++i) {
            const Station& station = stations_[i];
            // The lanes shift a little where the driveline turns.
            const Lanes onward = spread(reached, station.free);
            reached = onward.any() ? onward : spread(reached << 1 | reached >> 1, station.free);
            if (!is_wide(reached)) {
                report(station.low_roof ? Kind::low_roof
                       : reached.none() ? Kind::blocked
                                        : Kind::narrow,
                       i, i + 1);
            }
            if (reached.none()) {
                reached.set();
            }
        }
    }

    const Track& track_;
    std::size_t branch_;
    Fixed spacing_;
    std::vector<Finding>& findings_;
    std::vector<Station> stations_;
    std::optional<Fixed> last_start_;  ///< Metres travelled to this path's latest finding.
};

std::optional<Kind> fault_of(const Track& track, const GridSlot& slot) {
    const Vec3 ground = slot.ground.position();
    const Column column = track.floors().probe(ground + at_height({}, ride_height));
    if (column.floor < ground.y - grid_tolerance || track.data().materials[column.material].rescue) {
        return column.ceiling < ground.y + ride_height * 4 ? Kind::grid_in_wall : Kind::grid_in_air;
    }
    if (is_low(column) || touches_wall(track, at_height(flat(ground), column.floor), {})) {
        return Kind::grid_in_wall;
    }
    return std::nullopt;
}

void check_grid(const Track& track, std::vector<Finding>& findings) {
    const std::span<const GridSlot> grid = track.data().grid;
    for (std::size_t slot = 0; slot < grid.size(); ++slot) {
        const Vec3 ground = grid[slot].ground.position();
        const auto overlaps = [&](const GridSlot& other) {
            return length(other.ground.position() - ground) < kart_radius * 2;
        };
        std::optional<Kind> kind = fault_of(track, grid[slot]);
        if (!kind && std::ranges::any_of(grid.first(slot), overlaps)) {
            kind = Kind::grid_overlap;
        }
        if (kind) {
            findings.push_back({.kind = *kind,
                                .position = ground,
                                .lap_distance = lap_distance_near(track, ground),
                                .slot = slot + 1});
        }
    }
}

void check_checkpoints(const Track& track, std::vector<Finding>& findings) {
    for (const Point checkpoint : track.data().checkpoints) {
        const Vec3 position = checkpoint.position();
        const auto passes = [&](const Segment& segment) {
            const Fixed along =
                clamp(dot(flat(position - segment.start), segment.direction), {}, segment.length);
            const Vec3 nearest = segment.start + at_height(segment.direction, segment.slope) * along;
            return length(position - nearest) < std::max(segment.left, segment.right) + checkpoint_reach;
        };
        const Fixed distance = lap_distance_near(track, position);
        if (distance <= Fixed{} || distance >= track.driveline().lap_length() ||
            std::ranges::none_of(track.driveline().segments(), passes)) {
            findings.push_back(
                {.kind = Kind::stray_checkpoint, .position = position, .lap_distance = distance});
        }
    }
}

void check_markers(const Track& track, std::vector<Finding>& findings) {
    for (const Marker& marker : track.data().markers) {
        const Vec3 position = marker.position.position();
        const Column column = track.floors().probe(position + at_height({}, ride_height));
        if (!column.has_floor() || track.data().materials[column.material].rescue) {
            findings.push_back({.kind = Kind::stray_marker,
                                .position = position,
                                .lap_distance = lap_distance_near(track, position),
                                .marker = marker.name});
        }
    }
}

}  // namespace

std::vector<Finding> check_track(const Track& track) {
    const Driveline& driveline = track.driveline();
    Fixed thinnest;
    for (const Segment& segment : driveline.segments()) {
        thinnest += segment.length / stations_max;
    }
    std::vector<Finding> findings;
    for (std::size_t branch = 0; branch < driveline.paths().size(); ++branch) {
        PathCheck{track, branch, std::max(probe_spacing, thinnest), findings}.run();
    }
    std::ranges::stable_sort(findings, {},
                             [](const Finding& each) { return std::pair{each.branch, each.lap_distance}; });
    check_grid(track, findings);
    check_checkpoints(track, findings);
    check_markers(track, findings);
    return findings;
}

}  // namespace kartstep
