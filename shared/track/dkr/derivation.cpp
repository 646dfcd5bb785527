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

/// Units by which walls and undersides are lowered, so that they share no edge with a floor. The game
/// carries a wall on past such an edge, and a car would crash into the side of a bridge from the road above.
/// An edge of its own stops only a wheel whose centre is at most 4 units over it: a step of about a kerb.
constexpr std::int32_t wall_drop = 2;

/// The cosine of 30°. Rounding that turns a triangle further has collapsed it: a sliver of floor may stand
/// on edge, and would be a wall. It is a few units wide at most, which its neighbours' fences reach across.
constexpr Fixed rounded_facing_min = 0.866_fx;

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
    const auto floor_before = [&](Vec3 point, Fixed metres) {
        return track.floors().probe(point + at_height(flat(normal) * metres, kerb_height_max), work).floor;
    };
    // The further place is beyond a crack, as between planks.
    const Fixed floor = max(floor_before(middle, 0.1_fx), floor_before(middle, 0.5_fx));
    return middle.y <= floor + kerb_height_max && std::ranges::all_of(wall.corners, [&](Point corner) {
               const Vec3 point = corner.position() + (middle - corner.position()) / 32;
               return point.y <= floor + kerb_height_max ||
                      point.y <= floor_before(point, 0.1_fx) + kerb_height_max;
           });
}

}  // namespace

std::vector<TerrainTriangle> derive_triangles(const Track& track, Work& work) {
    const TrackData& data = track.data();
    // Floors come first, so that a wheel is lifted onto one before it meets the wall beneath.
    std::vector<TerrainTriangle> floors;
    std::vector<TerrainTriangle> others;
    for (const auto& [corners, material] : data.triangles) {
        if (!work.spend(rounding_work)) {
            break;
        }
        const Facet source{{data.vertices[corners[0]], data.vertices[corners[1]], data.vertices[corners[2]]},
                           material};
        const auto add = [&](std::vector<TerrainTriangle>& list, Facet facet, std::int32_t drop) {
            const Vec3 facing = normalized(facet.area());
            for (Point& corner : facet.corners) {
                corner = in_units(corner);
                corner.y -= drop;
            }
            if (dot(normalized(facet.area()), facing) >= rounded_facing_min &&
                Terrain::has_plane(facet.corners)) {
                work.add_memory(1, sizeof(TerrainTriangle));
                list.push_back({facet, ground_of(data.materials[facet.material])});
            }
        };
        const Vec3 normal = normalized(source.area());
        if (abs(normal.y) >= track.physics().floor_normal_min) {
            const Facet facing_up = normal.y < Fixed{} ? turned_over(source) : source;
            add(floors, facing_up, 0);
            if (has_room_beneath(track, source, work)) {
                add(others, turned_over(facing_up), wall_drop);
            }
            continue;
        }
        if (!is_kerb(track, source, normal, work)) {
            add(others, source, wall_drop);
        }
        if (!is_kerb(track, source, -normal, work)) {
            add(others, turned_over(source), wall_drop);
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
