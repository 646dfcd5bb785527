#include "track/track.hpp"

#include <algorithm>
#include <cassert>
#include <string>
#include <utility>

#include "track/position_text.hpp"

namespace kartstep {
namespace {

/// Bytes, on any platform, of a driveline node's copy and segment, which both grow, and its recovery spot.
constexpr std::uint64_t segment_bytes = 416;
static_assert(2 * (sizeof(DrivelineNode) + sizeof(Segment)) + 3 * sizeof(RecoverySpot) <= segment_bytes);

/// Units of work to check, hash and sort a triangle, and to find its slopes or its normal.
constexpr std::uint64_t triangle_work = 300;
/// And to try whether a segment is the nearest to a checkpoint.
constexpr std::uint64_t checkpoint_work = 10;

/// Spends what the lists' lengths alone decide. The data counts twice, because its file is in memory too.
bool spend_on_lists(const TrackData& data, Work& work) {
    std::uint64_t nodes = data.loop.size();
    for (const Branch& branch : data.branches) {
        nodes += branch.nodes.size();
    }
    return work.spend_memory(2, track_data_bytes(data.materials.size(), data.vertices.size(),
                                                 data.triangles.size(), nodes)) &&
           work.spend_memory(nodes, segment_bytes) &&
           work.spend_memory(2 * data.markers.size(), name_bytes_max + 64) &&
           work.spend(data.checkpoints.size() * nodes * checkpoint_work) &&
           work.spend_memory(data.triangles.size(), sizeof(Facet)) &&
           work.spend(data.triangles.size() * triangle_work);
}

/// The triangles that have an area: the floors and then the walls, each in their order.
struct SortedFacets {
    std::vector<Facet> all;
    std::size_t floor_count = 0;
    std::size_t wall_count = 0;

    SortedFacets(const TrackData& data, const TrackPhysics& physics) : all(data.triangles.size()) {
        for (const auto& [corners, material] : data.triangles) {
            const Facet facet{
                {data.vertices[corners[0]], data.vertices[corners[1]], data.vertices[corners[2]]}, material};
            const Vec3 normal = normalized(facet.area());
            if (normal != Vec3{}) {
                const bool is_floor = abs(normal.y) >= physics.floor_normal_min;
                all[is_floor ? floor_count++ : all.size() - ++wall_count] = facet;
            }
        }
        std::ranges::reverse(std::span{all}.last(wall_count));
    }

    [[nodiscard]] std::span<const Facet> floors() const { return std::span{all}.first(floor_count); }
    [[nodiscard]] std::span<const Facet> walls() const { return std::span{all}.last(wall_count); }
};

/// A point in the square metre, seen from above, that holds the most corners and middles of triangles.
Vec3 most_crowded_point(std::span<const Facet> facets) {
    // A crowd is a hundredth of the largest mesh or more, so a sample finds it, in bounded time.
    constexpr std::size_t samples_max = 10'000;
    std::vector<Vec3> points;
    for (std::size_t i = 0; i < facets.size(); i += facets.size() / samples_max + 1) {
        const auto& [a, b, c] = facets[i].corners;
        const Vec3 middle = (a.position() + b.position() + c.position()) / 3;
        // The middle twice, so that it wins over the corners of a stack of copies.
        points.insert(points.end(), {middle, middle, a.position(), b.position(), c.position()});
    }
    const auto square_of = [](Vec3 point) { return std::pair{point.x.floor(), point.z.floor()}; };
    std::ranges::stable_sort(points, {}, square_of);
    std::size_t most = 0;
    Vec3 found;
    for (std::size_t i = 0, count = 0; i < points.size(); ++i) {
        count = i > 0 && square_of(points[i]) == square_of(points[i - 1]) ? count + 1 : 1;
        if (count > most) {
            most = count;
            found = points[i];
        }
    }
    return found;
}

}  // namespace

Problem too_costly_to_build(const Work& work) {
    return {"building the track takes more than its budget of " + std::to_string(work.limit()) +
            " units of work"};
}

Result<Track> Track::build(TrackData data, Work* work, const TrackPhysics& physics) {
    Work unlimited;
    Work& meter = work != nullptr ? *work : unlimited;
    assert(meter.units() == 0);
    if (std::optional<Problem> problem = validate(data)) {
        return *std::move(problem);
    }
    if (!spend_on_lists(data, meter)) {
        return too_costly_to_build(meter);
    }
    const SortedFacets facets{data, physics};
    std::vector<Corners> pickups;
    pickups.reserve(data.pickups.size());
    for (const Pickup& pickup : data.pickups) {
        pickups.push_back({pickup.ground, pickup.ground, pickup.ground});
    }
    const auto refusal = [&](std::span<const Facet> crowded) {
        return meter.is_over_limit() ? too_costly_to_build(meter)
                                     : Problem{"too many triangles lie over one another near " +
                                               position_text(most_crowded_point(crowded)) +
                                               "; simplify the mesh there, to at most 20,000 in one place"};
    };
    std::optional<Floors> floors = Floors::build(facets.floors(), meter);
    if (!floors) {
        return refusal(facets.floors());
    }
    std::optional<Walls> walls = Walls::build(facets.walls(), meter);
    if (!walls) {
        return refusal(facets.walls());
    }
    std::optional<CellIndex> pickup_index =
        CellIndex::build(pickups, {.reach = pickup_reach, .cell_bits_min = Point::fraction_bits + 2}, meter);
    if (!pickup_index || meter.is_over_limit()) {
        return refusal(facets.walls());
    }
    Track track{std::move(data), physics, *std::move(floors), *std::move(walls), *std::move(pickup_index)};
    track.find_recovery_spots(meter);
    if (meter.is_over_limit()) {
        return too_costly_to_build(meter);
    }
    track.build_work_ = meter.units();
    return track;
}

Track::Track(TrackData data, const TrackPhysics& physics, Floors floors, Walls walls, CellIndex pickup_index)
    : data_{std::move(data)},
      physics_{physics},
      floors_{std::move(floors)},
      walls_{std::move(walls)},
      pickup_index_{std::move(pickup_index)},
      driveline_{data_},
      lowest_height_{Point::metres(std::ranges::min(data_.vertices, {}, &Point::y).y) - 2_fx} {}

std::optional<Vec3> Track::ground_at(const Segment& segment, Fixed along, Work& work) const {
    const Vec3 point = segment.start + at_height(segment.direction, segment.slope) * along;
    // An imported driveline may run a little under its road or well over it.
    const Column column = floors_.probe(point + Vec3{{}, 1.5_fx, {}}, work);
    if (column.floor < point.y - 5_fx || data_.materials[column.material].rescue) {
        return std::nullopt;
    }
    return at_height(flat(point), column.floor);
}

void Track::find_recovery_spots(Work& work) {
    const std::span<const Segment> segments = driveline_.segments();
    if (segments.empty()) {
        return;
    }
    const std::uint32_t loop_size = driveline_.paths().front().end;
    const Fixed run_up = physics_.recovery_run_up;
    const auto ground_under = [&](const Segment& segment, Fixed along = {}) {
        return work.is_over_limit() ? std::nullopt : ground_at(segment, along, work);
    };

    // Metres from each segment's start to the next gap. The loop is measured twice, so that a gap just
    // past the line counts before it, and then the branches, which end on it.
    std::vector<Fixed> clear_ahead(segments.size(), run_up);
    const auto measure = [&](std::size_t index) {
        const Segment& segment = segments[index];
        Fixed along;
        while (along < std::min(segment.length, run_up) && ground_under(segment, along)) {
            along += physics_.gap_sampling;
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
            clear_ahead[index] >= run_up ? ground_under(segments[index]) : std::nullopt;
        spots[index] = ground ? RecoverySpot{*ground, index} : spots[segments[index].previous];
    };
    for (std::uint32_t i = 0; i < loop_size; ++i) {
        choose(i);
    }
    recovery_spots_.reserve(segments.size());
    for (std::uint32_t i = 0; i < segments.size(); ++i) {
        choose(i);
        recovery_spots_.push_back(
            spots[i].value_or(RecoverySpot{ground_under(segments[i]).value_or(segments[i].start), i}));
    }
}

}  // namespace kartstep
