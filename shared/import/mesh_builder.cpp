#include "import/mesh_builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "codec/error.hpp"

namespace kartstep {
namespace {

auto order_of(const Material& material) {
    return std::tie(material.name, material.surface, material.friction.digits, material.friction.exponent,
                    material.speed_factor, material.zipper, material.rescue);
}

/// Keeps the materials in use, in order of name, and points the facets at them.
std::vector<Material> sort_materials(const std::vector<Material>& materials, std::vector<Facet>& facets) {
    std::vector<bool> used(materials.size());
    for (const Facet& facet : facets) {
        used[facet.material] = true;
    }
    std::vector<std::size_t> order(materials.size());
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::erase_if(order, [&](std::size_t index) { return !used[index]; });
    std::ranges::sort(order, {}, [&](std::size_t index) { return order_of(materials[index]); });

    std::vector<Material> sorted;
    std::vector<std::uint16_t> new_index(materials.size());
    for (const std::size_t index : order) {
        new_index[index] = static_cast<std::uint16_t>(sorted.size());
        sorted.push_back(materials[index]);
    }
    for (Facet& facet : facets) {
        facet.material = new_index[facet.material];
    }
    return sorted;
}

}  // namespace

std::uint16_t MeshBuilder::material(const Material& material) {
    const auto index = static_cast<std::size_t>(std::ranges::find(materials_, material) - materials_.begin());
    if (index == materials_max) {
        throw InputError{source_, fmt::format("has more than {} materials", materials_max)};
    }
    if (index == materials_.size()) {
        materials_.push_back(material);
    }
    return static_cast<std::uint16_t>(index);
}

Point MeshBuilder::point(const Position& position, std::string_view what) const {
    const auto steps = [&](double metres) {
        if (!std::isfinite(metres)) {
            throw InputError{source_, fmt::format("{} has a coordinate that is not a finite number", what)};
        }
        if (std::abs(metres) > static_cast<double>(world_extent.floor())) {
            throw InputError{
                source_, fmt::format("{} is {:.6g} m from the origin along an axis; the limit is 16 km", what,
                                     std::abs(metres))};
        }
        return static_cast<std::int32_t>(std::lround(metres * (1 << Point::fraction_bits)));
    };
    return {steps(position[0]), steps(position[1]), steps(position[2])};
}

void MeshBuilder::add_triangle(const std::array<Position, 3>& corners, std::uint16_t material,
                               std::string_view what) {
    if (++offered_ > triangles_max) {
        throw InputError{source_, "has more than 2,000,000 triangles"};
    }
    Facet facet{{point(corners[0], what), point(corners[1], what), point(corners[2], what)}, material};
    if (facet.area() != Vec3{}) {
        std::ranges::sort(facet.corners);
        facets_.push_back(facet);
    }
}

TrackData MeshBuilder::finish() && {
    if (facets_.empty()) {
        throw InputError{source_, "has no solid triangles"};
    }
    TrackData data{.materials = sort_materials(materials_, facets_)};
    // Of floors at one height the earliest counts, so a zipper laid flush on the road goes first.
    // The rest go by blocks of 2 m, so that triangles which a kart meets together lie together in memory.
    const auto key = [&](const Facet& facet) {
        constexpr int block_bits = Point::fraction_bits + 1;
        return std::tuple<bool, int, int, const Corners&, std::uint16_t>{
            !data.materials[facet.material].zipper, facet.corners[0].x >> block_bits,
            facet.corners[0].z >> block_bits, facet.corners, facet.material};
    };
    std::ranges::sort(facets_, {}, key);
    facets_.erase(std::ranges::unique(facets_, {}, key).begin(), facets_.end());

    struct Use {
        Point point;
        std::uint32_t corner;  ///< Three to a triangle.
    };
    std::vector<Use> uses;
    uses.reserve(3 * facets_.size());
    data.triangles.reserve(facets_.size());
    for (const Facet& facet : facets_) {
        data.triangles.push_back({.material = facet.material});
        for (const Point corner : facet.corners) {
            uses.push_back({corner, static_cast<std::uint32_t>(uses.size())});
        }
    }
    facets_ = {};
    std::ranges::stable_sort(uses, {}, &Use::point);
    for (const Use& use : uses) {
        if (data.vertices.empty() || data.vertices.back() != use.point) {
            data.vertices.push_back(use.point);
        }
        data.triangles[use.corner / 3].corners[use.corner % 3] =
            static_cast<std::uint32_t>(data.vertices.size() - 1);
    }
    return data;
}

}  // namespace kartstep
