#include "track/dkr/derivation.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "track/track.hpp"

namespace kartstep::dkr {
namespace {

/// Units of work to round a triangle and to try its plane.
constexpr std::uint64_t rounding_work = 400;
/// Metres of room under a floor for which it gets an underside. Closer floors are layers of one ground.
constexpr Fixed headroom = 1.5_fx;

/// Metres that a step may rise and still be driven over, as on the sphere chassis.
constexpr Fixed kerb_height_max = 0.35_fx;

Point in_units(Point point) {
    const auto whole = [](std::int32_t steps) {
        return static_cast<std::int32_t>((Point::metres(steps) * units_per_metre).round());
    };
    return {whole(point.x), whole(point.y), whole(point.z)};
}

Facet turned_over(Facet facet) {
    std::swap(facet.corners[1], facet.corners[2]);
    return facet;
}

bool has_room_beneath(const Track& track, const Facet& floor, Work& work) {
    const auto& [a, b, c] = floor.corners;
    const Vec3 middle = (a.position() + b.position() + c.position()) / 3;
    const Column column = track.floors().probe(middle - Vec3{{}, headroom, {}}, work);
    return column.has_floor() && column.ceiling > middle.y - 0.01_fx;
}

/// Whether a wall nowhere rises more than a kerb over the floor before it. The game would crash a car into
/// such a face however low it is; without it, the floor on top lifts the wheels.
bool is_kerb(const Track& track, const Facet& wall, Vec3 normal, Work& work) {
    const auto& [a, b, c] = wall.corners;
    const Vec3 middle = (a.position() + b.position() + c.position()) / 3;
    const auto is_low = [&](Vec3 point) {
        const Vec3 before = point + at_height(flat(normal) * 0.1_fx, kerb_height_max);
        return track.floors().probe(before, work).floor >= point.y - kerb_height_max;
    };
    return is_low(middle) && std::ranges::all_of(wall.corners, [&](Point corner) {
               return is_low(corner.position() + (middle - corner.position()) / 32);
           });
}

}  // namespace

std::vector<TerrainTriangle> derive_triangles(const Track& track, Work& work) {
    const TrackData& data = track.data();
    // Floors come first, so that where a wall stands between two they are each other's neighbours.
    std::vector<TerrainTriangle> floors;
    std::vector<TerrainTriangle> others;
    for (const auto& [corners, material] : data.triangles) {
        if (!work.spend(rounding_work)) {
            break;
        }
        const Facet source{{data.vertices[corners[0]], data.vertices[corners[1]], data.vertices[corners[2]]},
                           material};
        const auto add = [&](std::vector<TerrainTriangle>& list, Facet facet) {
            std::ranges::transform(facet.corners, facet.corners.begin(), in_units);
            if (Terrain::has_plane(facet.corners)) {
                work.add_memory(1, sizeof(TerrainTriangle));
                list.push_back({facet, ground_of(data.materials[facet.material])});
            }
        };
        const Vec3 normal = normalized(source.area());
        if (abs(normal.y) >= track.physics().floor_normal_min) {
            const Facet facing_up = normal.y < Fixed{} ? turned_over(source) : source;
            add(floors, facing_up);
            if (has_room_beneath(track, source, work)) {
                add(others, turned_over(facing_up));
            }
            continue;
        }
        if (!is_kerb(track, source, normal, work)) {
            add(others, source);
        }
        if (!is_kerb(track, source, -normal, work)) {
            add(others, turned_over(source));
        }
    }
    floors.insert(floors.end(), others.begin(), others.end());
    return floors;
}

const Terrain* LazyTerrain::get(const Track& track, Work& work) {
    const Derived* derived = derived_.load();
    if (derived == nullptr) {
        Work own{work.limit()};
        std::optional<Terrain> terrain = Terrain::build(derive_triangles(track, own), own);
        if (!terrain) {
            work.add(own.units());
            return nullptr;
        }
        // Threads that get here together make the same terrain, and all but one throw theirs away.
        auto made = std::make_unique<const Derived>(Derived{*std::move(terrain), own.units()});
        if (derived_.compare_exchange_strong(derived, made.get())) {
            derived = made.release();
        }
    }
    return work.spend(derived->work) ? &derived->terrain : nullptr;
}

}  // namespace kartstep::dkr
