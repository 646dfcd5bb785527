#include <numeric>
#include <utility>

#include "client/c/boundary.hpp"
#include "client/c/track.hpp"

namespace kartstep::capi {
namespace {

constexpr std::array<double Real3::*, 3> real_axes{&Real3::x, &Real3::y, &Real3::z};
constexpr double steps_per_metre = 1 << Point::fraction_bits;

/// Metres along a ray.
struct RayPart {
    double start;
    double end;
};

struct Ray {
    Real3 from;
    Real3 direction;  ///< A unit vector.

    [[nodiscard]] Real3 at(double distance) const { return from + direction * distance; }

    /// The part of `part` within a metre of a box. It ends before it starts if there is none.
    [[nodiscard]] RayPart near_box(RayPart part, Real3 low, Real3 high) const {
        for (const auto axis : real_axes) {
            const double below = low.*axis - 1 - from.*axis;
            const double above = high.*axis + 1 - from.*axis;
            if (const double pace = direction.*axis; pace != 0) {
                part.start = std::max(part.start, std::min(below / pace, above / pace));
                part.end = std::min(part.end, std::max(below / pace, above / pace));
            } else if (below > 0 || above < 0) {
                return {0, -1};
            }
        }
        return part;
    }

    /// How far along its line it meets a triangle, by Möller and Trumbore's method.
    [[nodiscard]] std::optional<double> meets(const Facet& facet) const {
        // Shares of an edge by which it may miss, so that it cannot slip between neighbours.
        constexpr double slack = 1e-9;
        const Real3 corner = to_double(facet.corners[0].position());
        const Real3 first = to_double(facet.corners[1].position()) - corner;
        const Real3 second = to_double(facet.corners[2].position()) - corner;
        const Real3 across = cross(direction, second);
        const double volume = dot(first, across);
        if (volume == 0) {
            return std::nullopt;
        }
        const Real3 lifted = cross(from - corner, first);
        const double u = dot(from - corner, across) / volume;
        const double v = dot(direction, lifted) / volume;
        if (u < -slack || v < -slack || u + v > 1 + slack) {
            return std::nullopt;
        }
        return dot(second, lifted) / volume;
    }
};

Point nearest_point(Real3 position) {
    const auto steps = [](double metres) {
        return static_cast<std::int32_t>(std::lround(metres * steps_per_metre));
    };
    return {steps(position.x), steps(position.y), steps(position.z)};
}

}  // namespace

TrackMesh::TrackMesh(const TrackData& data)
    : data_{&data}, low_{to_double(data.vertices.front().position())}, high_{low_} {
    for (const Point vertex : data.vertices) {
        const Real3 position = to_double(vertex.position());
        append(position, vertices_);
        for (const auto axis : real_axes) {
            low_.*axis = std::min(low_.*axis, position.*axis);
            high_.*axis = std::max(high_.*axis, position.*axis);
        }
    }
    for (auto [corners, material] : data.triangles) {
        const Facet whole{{data.vertices[corners[0]], data.vertices[corners[1]], data.vertices[corners[2]]}};
        const Vec3 normal = normalized(whole.area());
        if (normal == Vec3{}) {
            continue;
        }
        if (normal.y <= -floor_normal_min) {
            std::swap(corners[1], corners[2]);
        }
        indices_.insert(indices_.end(), corners.begin(), corners.end());
        materials_.push_back(material);
        walls_.push_back(abs(normal.y) < floor_normal_min ? 1 : 0);
    }
}

kartstep_mesh TrackMesh::arrays() const {
    kartstep_mesh mesh{.vertex_count = count_of(data_->vertices),
                       .vertices = vertices_.data(),
                       .indices = indices_.data(),
                       .materials = materials_.data(),
                       .walls = walls_.data(),
                       .triangle_count = count_of(materials_)};
    store(low_, mesh.low);
    store(high_, mesh.high);
    return mesh;
}

Facet TrackMesh::facet(std::size_t triangle) const {
    const auto corner = [&](std::size_t index) { return data_->vertices[indices_[3 * triangle + index]]; };
    return {{corner(0), corner(1), corner(2)}};
}

const BoxTree& TrackMesh::tree() const {
    std::call_once(tree_built_, [this] {
        std::vector<std::uint32_t> all(materials_.size());
        std::iota(all.begin(), all.end(), 0U);
        std::vector<Facet> facets(all.size());
        std::ranges::transform(all, facets.begin(), [this](std::size_t index) { return facet(index); });
        tree_ = BoxTree{facets, all};
    });
    return tree_;
}

std::optional<kartstep_hit> TrackMesh::cast_ray(Real3 from, Real3 to) const {
    // The tree finds what is near a point, so the ray is searched in pieces of this many metres.
    constexpr double piece = 2;
    constexpr auto reach = static_cast<std::int64_t>(piece / 2 * steps_per_metre) + 2;

    double nearest = length(to - from);
    if (nearest == 0) {
        return std::nullopt;
    }
    const Ray ray{from, (to - from) * (1 / nearest)};
    const RayPart part = ray.near_box({0, nearest}, low_, high_);
    std::optional<std::uint32_t> found;
    for (int count = 0; part.start + count * piece <= std::min(part.end, nearest); ++count) {
        const Point centre = nearest_point(ray.at(part.start + (count + 0.5) * piece));
        tree().search(centre, reach, [&](std::uint32_t triangle) {
            const std::optional<double> distance = ray.meets(facet(triangle));
            // Of triangles in one place the earliest counts, as it does for karts.
            if (distance && *distance >= 0 &&
                std::pair{*distance, triangle} <= std::pair{nearest, found.value_or(triangle)}) {
                nearest = *distance;
                found = triangle;
            }
            return reach;
        });
    }
    if (!found) {
        return std::nullopt;
    }
    kartstep_hit hit{.triangle = *found, .distance = static_cast<float>(nearest)};
    const Real3 normal = to_double(normalized(facet(*found).area()));
    store(ray.at(nearest), hit.position);
    store(normal * (dot(normal, ray.direction) > 0 ? -1 : 1), hit.normal);
    return hit;
}

}  // namespace kartstep::capi
