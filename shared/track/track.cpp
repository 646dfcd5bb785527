#include "track/track.hpp"

#include <algorithm>
#include <utility>

namespace kartstep {
namespace {

/// Metres of unbroken road that a recovered kart gets before a gap: enough to reach jumping speed.
constexpr Fixed run_up = 60_fx;
/// Metres between the points at which the road is checked for gaps.
constexpr Fixed gap_sampling = 1_fx;

}  // namespace

Result<Track> Track::build(TrackData data) {
    if (std::optional<Problem> problem = validate(data)) {
        return *std::move(problem);
    }
    std::vector<Facet> flat_facets;
    std::vector<Facet> steep_facets;
    for (const auto& [corners, material] : data.triangles) {
        const Facet facet{{data.vertices[corners[0]], data.vertices[corners[1]], data.vertices[corners[2]]},
                          material};
        const Vec3 normal = normalized(facet.area());
        if (normal != Vec3{}) {
            (abs(normal.y) >= floor_normal_min ? flat_facets : steep_facets).push_back(facet);
        }
    }
    std::vector<Corners> pickups;
    pickups.reserve(data.pickups.size());
    for (const Pickup& pickup : data.pickups) {
        pickups.push_back({pickup.ground, pickup.ground, pickup.ground});
    }
    std::optional<Floors> floors = Floors::build(flat_facets);
    std::optional<Walls> walls = floors ? Walls::build(steep_facets) : std::nullopt;
    std::optional<CellIndex> pickup_index =
        CellIndex::build(pickups, {.reach = pickup_reach, .cell_bits_min = Point::fraction_bits + 2});
    if (!floors || !walls || !pickup_index) {
        return Problem{
            "too many triangles lie over one another (at most 20,000 in one place); simplify the collision "
            "mesh"};
    }
    return Track{std::move(data), *std::move(floors), *std::move(walls), *std::move(pickup_index)};
}

Track::Track(TrackData data, Floors floors, Walls walls, CellIndex pickup_index)
    : data_{std::move(data)},
      floors_{std::move(floors)},
      walls_{std::move(walls)},
      pickup_index_{std::move(pickup_index)},
      driveline_{data_},
      lowest_height_{Point::metres(std::ranges::min(data_.vertices, {}, &Point::y).y) - 2_fx} {
    find_recovery_spots();
}

std::optional<Vec3> Track::ground_at(const Segment& segment, Fixed along) const {
    const Vec3 point = segment.start + at_height(segment.direction, segment.slope) * along;
    // An imported driveline may run a little under its road or well over it.
    const Column column = floors_.probe(point + Vec3{{}, 1.5_fx, {}});
    if (column.floor < point.y - 5_fx || data_.materials[column.material].rescue) {
        return std::nullopt;
    }
    return at_height(flat(point), column.floor);
}

void Track::find_recovery_spots() {
    const std::span<const Segment> segments = driveline_.segments();
    const std::uint32_t loop_size = driveline_.paths().front().end;

    // Metres from each segment's start to the next gap. The loop goes first and twice, to carry round.
    std::vector<Fixed> clear_ahead(segments.size(), run_up);
    const auto measure = [&](std::size_t index) {
        const Segment& segment = segments[index];
        Fixed along;
        while (along < std::min(segment.length, run_up) && ground_at(segment, along)) {
            along += gap_sampling;
        }
        clear_ahead[index] =
            along < segment.length ? along : std::min(segment.length + clear_ahead[segment.next], run_up);
    };
    for (std::size_t i = 2 * std::size_t{loop_size}; i-- > 0;) {
        measure(i % loop_size);
    }
    for (std::size_t i = segments.size(); i-- > loop_size;) {
        measure(i);
    }

    // Where the whole lap has no run-up, each segment is its own spot.
    std::vector<std::optional<RecoverySpot>> spots(segments.size());
    const auto choose = [&](std::uint32_t index) {
        const std::optional<Vec3> ground =
            clear_ahead[index] >= run_up ? ground_at(segments[index]) : std::nullopt;
        spots[index] = ground ? RecoverySpot{*ground, index} : spots[segments[index].previous];
    };
    for (std::uint32_t i = 0; i < loop_size; ++i) {
        choose(i);
    }
    recovery_spots_.reserve(segments.size());
    for (std::uint32_t i = 0; i < segments.size(); ++i) {
        choose(i);
        recovery_spots_.push_back(
            spots[i].value_or(RecoverySpot{ground_at(segments[i]).value_or(segments[i].start), i}));
    }
}

}  // namespace kartstep
