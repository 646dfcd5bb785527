#include <algorithm>
#include <tuple>

#include "track/dkr/terrain.hpp"

// Making a terrain's planes and fences.

namespace kartstep::dkr {
namespace {

/// Units of work to make a triangle's four planes and to find its neighbours.
constexpr std::uint64_t planes_work = 1500;

/// The edge from corner `index % 3` of triangle `index / 3` to its next corner.
struct Edge {
    Point from;
    Point to;
    std::uint32_t index = 0;

    friend constexpr auto operator<=>(const Edge&, const Edge&) = default;
};

Float3 to_floats(Point point) {
    return {f32(point.x), f32(point.y), f32(point.z)};
}

}  // namespace

Terrain::Plane Terrain::Plane::of(const Float3& normal, Float32 offset) {
    return {
        {binary32_bits(normal.x), binary32_bits(normal.y), binary32_bits(normal.z), binary32_bits(offset)}};
}

std::optional<Terrain::Plane> Terrain::Plane::through(const Float3& first, const Float3& second,
                                                      const Float3& third) {
    const auto part = [&](Float32 Float3::* along, Float32 Float3::* across) {
        return dot(
            {first.*along, second.*along, third.*along},
            {second.*across - third.*across, third.*across - first.*across, first.*across - second.*across});
    };
    const Float3 area{part(&Float3::y, &Float3::z), part(&Float3::z, &Float3::x),
                      part(&Float3::x, &Float3::y)};
    const Float32 size = sqrt(dot(area, area));
    if (size == Float32{}) {
        return std::nullopt;
    }
    const Float3 normal{area.x / size, area.y / size, area.z / size};
    return of(normal, -dot(first, normal));
}

bool Terrain::has_plane(const Corners& corners) {
    return Facet{corners}.area() != Vec3{} &&
           Plane::through(to_floats(corners[0]), to_floats(corners[1]), to_floats(corners[2]));
}

std::optional<Terrain> Terrain::build(std::span<const TerrainTriangle> triangles, Work& work) {
    const std::size_t count = triangles.size();
    constexpr std::size_t edge_bytes = 3 * (sizeof(Edge) + sizeof(std::uint32_t) + 1);
    if (!work.spend_memory(count, sizeof(Facet) + sizeof(Ground) + sizeof(Planes<Plane>) + edge_bytes) ||
        !work.spend(count * planes_work)) {
        return std::nullopt;
    }
    Terrain terrain;
    terrain.facets_.reserve(count);
    terrain.grounds_.reserve(count);
    terrain.planes_.reserve(count);
    for (const auto& [facet, ground] : triangles) {
        const auto& [a, b, c] = facet.corners;
        terrain.facets_.push_back(facet);
        terrain.grounds_.push_back(ground);
        terrain.planes_.push_back(
            {Plane::through(to_floats(a), to_floats(b), to_floats(c)).value_or(Plane{})});
    }
    terrain.make_fences();
    work.free_memory(count, edge_bytes);

    if (!work.spend_memory(count, sizeof(Planes<RoughPlane>)) || !WideTree::spend_on_building(count, work)) {
        return std::nullopt;
    }
    terrain.rough_planes_.resize(count);
    for (std::size_t triangle = 0; triangle < count; ++triangle) {
        std::ranges::transform(
            terrain.planes_[triangle], terrain.rough_planes_[triangle].begin(), [](const Plane& plane) {
                const auto part = [&](std::size_t index, int bits) {
                    return static_cast<std::int32_t>(float32_from_bits(plane.bits[index]).truncated(bits));
                };
                constexpr int bits = RoughPlane::normal_bits;
                return RoughPlane{{part(0, bits), part(1, bits), part(2, bits)},
                                  part(3, RoughPlane::length_bits)};
            });
    }
    terrain.tree_ = WideTree{terrain.facets_};
    return terrain;
}

// The game has one neighbour an edge at most. Where a mesh has more, an edge takes the earliest that is still
// free and is not its own triangle turned over. A fence that has no plane lets everything through.
void Terrain::make_fences() {
    const auto edge_at = [&](std::uint32_t index) {
        const Corners& corners = facets_[index / 3].corners;
        return Edge{corners[index % 3], corners[(index + 1) % 3], index};
    };
    const auto apex_of = [&](std::uint32_t index) { return facets_[index / 3].corners[(index + 2) % 3]; };
    const auto fence_of = [&](std::uint32_t index) -> Plane& { return planes_[index / 3][1 + index % 3]; };

    const auto count = static_cast<std::uint32_t>(3 * facets_.size());
    std::vector<Edge> edges(count);
    for (std::uint32_t index = 0; index < count; ++index) {
        edges[index] = edge_at(index);
    }
    std::ranges::sort(edges);
    // Bounds the time that a fan of many triangles on one edge takes.
    constexpr int tries_max = 8;

    std::vector<bool> fenced(count);
    for (std::uint32_t index = 0; index < count; ++index) {
        if (fenced[index]) {
            continue;
        }
        const Edge edge = edge_at(index);
        const auto fence_with = [&](std::uint32_t neighbour) {
            const Float3 from = to_floats(edge.from);
            const Float3 normals = planes_[index / 3][0].normal() + planes_[neighbour / 3][0].normal();
            return Plane::through(from, to_floats(edge.to), normals * 10_f32 + from);
        };
        std::optional<Plane> fence;
        auto other = std::ranges::lower_bound(edges, Edge{edge.to, edge.from, index});
        for (int tries = 0; !fence && tries < tries_max && other != edges.end() && other->from == edge.to &&
                            other->to == edge.from;
             ++tries, ++other) {
            const bool is_free = !fenced[other->index] && apex_of(other->index) != apex_of(index);
            fence = is_free ? fence_with(other->index) : std::nullopt;
            if (fence) {
                fence_of(other->index) = Plane::of(-fence->normal(), -fence->offset());
                fenced[other->index] = true;
            }
        }
        fence_of(index) = fence ? *fence : fence_with(index).value_or(Plane{});
    }
}

}  // namespace kartstep::dkr
