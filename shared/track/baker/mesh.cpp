#include "track/baker/mesh.hpp"

#include <algorithm>
#include <vector>

#include "track/baker/checks.hpp"
#include "track/facet.hpp"

namespace kartstep::baker {
namespace {

/// A twisted lane is two triangles with different slopes. Lanes are split to keep the difference to this.
constexpr Fixed crease_max = 0.02_fx;
constexpr int splits_max = 8;

void sort_distinct(std::vector<Fixed>& values) {
    std::ranges::sort(values);
    values.erase(std::unique(values.begin(), values.end()), values.end());
}

/// The vertices of one section.
struct Rib {
    std::vector<Fixed> across;  ///< Where the bands on either side change lanes, from left to right.
    std::vector<std::uint32_t> floor;
    std::array<std::uint32_t, 2> wall_tops{};
};

class MeshBuilder {
public:
    MeshBuilder(const CentreLine& centre_line, const Spline& spline, std::span<const Section> sections,
                TrackData& data)
        : centre_line_{centre_line}, spline_{spline}, sections_{sections}, data_{data} {}

    std::optional<Problem> run() {
        const std::size_t last = sections_.size() - 1;
        std::vector<Fixed> lanes = lane_edges(0);
        const Rib first = add_rib(0, centre_line_.sprint ? lanes : lane_edges(last), lanes);
        Rib near = first;
        for (std::size_t band = 0; band < (centre_line_.sprint ? last : last + 1); ++band) {
            std::vector<Fixed> next_lanes = lane_edges(next(band));
            Rib far = band == last ? first : add_rib(band + 1, lanes, next_lanes);
            if (!sections_[band].gap && !add_floor(band, lanes, near, far)) {
                return Problem{point_label(centre_line_, sections_[band].point) +
                               ": the ground after this point tilts more than 50 degrees; give the height "
                               "and the bank more room to change"};
            }
            add_walls(band, near, far);
            if (data_.triangles.size() > triangles_max) {
                return Problem{"the road needs more than " + std::to_string(triangles_max) + " triangles"};
            }
            near = std::move(far);
            lanes = std::move(next_lanes);
        }
        if (centre_line_.sprint) {
            close_end(first, false);
            close_end(near, true);
        }
        return std::nullopt;
    }

private:
    [[nodiscard]] std::size_t next(std::size_t i) const {
        return centre_line_.sprint ? std::min(i + 1, sections_.size() - 1) : (i + 1) % sections_.size();
    }

    [[nodiscard]] bool covers(const Patch& patch, std::size_t band) const {
        return spline_.way(spline_.distance_of(patch.start), sections_[band].band_middle) < patch.length;
    }

    /// How many lanes the band needs between two places across it.
    [[nodiscard]] int splits(std::size_t band, Fixed from, Fixed to) const {
        const auto slope = [&](Fixed across) {
            const Vec3 step = sections_[next(band)].at(across) - sections_[band].at(across);
            return step.y / std::max(length(flat(step)), node_spacing_min);
        };
        const Fixed crease = sections_[band].drop ? Fixed{} : abs(slope(to) - slope(from));
        int count = 1;
        while (count < splits_max && crease > crease_max * count) {
            count *= 2;
        }
        return count;
    }

    [[nodiscard]] std::vector<Fixed> lane_edges(std::size_t band) const {
        std::vector<Fixed> edges{verge_across};
        const auto add_part = [&](Fixed from, Fixed to) {
            const int count = splits(band, from, to);
            for (int lane = 0; lane < count; ++lane) {
                edges.push_back(from + (to - from) * lane / count);
            }
        };
        add_part(-verge_across, -1_fx);
        add_part(-1_fx, 1_fx);
        add_part(1_fx, verge_across);
        for (const Patch& patch : centre_line_.patches) {
            if (covers(patch, band)) {
                edges.insert(edges.end(), patch.across.begin(), patch.across.end());
            }
        }
        sort_distinct(edges);
        return edges;
    }

    std::uint32_t add_vertex(Vec3 position) {
        data_.vertices.push_back(Point::nearest(position));
        return static_cast<std::uint32_t>(data_.vertices.size() - 1);
    }

    Rib add_rib(std::size_t index, const std::vector<Fixed>& behind, const std::vector<Fixed>& ahead) {
        const Section& section = sections_[index];
        Rib rib{.across = behind};
        rib.across.insert(rib.across.end(), ahead.begin(), ahead.end());
        sort_distinct(rib.across);
        for (const Fixed across : rib.across) {
            const Vec3 position = section.at(across);
            // Rounding could turn a lane of next to no width inside out, so its edges share a vertex.
            const bool repeats = !rib.floor.empty() &&
                                 length(position - data_.vertices[rib.floor.back()].position()) < 0.01_fx;
            rib.floor.push_back(repeats ? rib.floor.back() : add_vertex(position));
        }
        for (std::size_t side = 0; side < rib.wall_tops.size(); ++side) {
            const std::uint32_t foot = side == 0 ? rib.floor.front() : rib.floor.back();
            const Fixed wall = section.sides[side].wall;
            rib.wall_tops[side] =
                wall > Fixed{} ? add_vertex(data_.vertices[foot].position() + at_height({}, wall)) : foot;
        }
        return rib;
    }

    /// Of the lane whose left edge is at `across`.
    [[nodiscard]] Material lane_material(std::size_t band, Fixed across) const {
        const ControlPoint& point = centre_line_.points[sections_[band].point];
        if (across < -1_fx || across >= 1_fx) {
            return default_material((across < Fixed{} ? point.left : point.right).verge_surface);
        }
        for (std::size_t i = centre_line_.patches.size(); i-- > 0;) {
            const Patch& patch = centre_line_.patches[i];
            if (across >= patch.across[0] && across < patch.across[1] && covers(patch, band)) {
                return patch.zipper ? zipper_material(patch.surface) : default_material(patch.surface);
            }
        }
        return default_material(point.surface);
    }

    /// False if it has no area, and so is left out.
    bool add_triangle(std::array<std::uint32_t, 3> corners, const Material& material) {
        if (corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0]) {
            return false;
        }
        data_.triangles.push_back({corners, material_index(data_, material)});
        return true;
    }

    [[nodiscard]] bool is_floor(const std::array<std::uint32_t, 3>& corners) const {
        const Facet facet{
            {data_.vertices[corners[0]], data_.vertices[corners[1]], data_.vertices[corners[2]]}};
        return normalized(facet.area()).y >= floor_normal_min;
    }

    /// Zips two ribs together from left to right. False if karts could not drive on the result.
    bool add_floor(std::size_t band, const std::vector<Fixed>& lanes, const Rib& near, const Rib& far) {
        std::size_t i = 0;
        std::size_t j = 0;
        for (std::size_t lane = 0; lane + 1 < lanes.size(); ++lane) {
            const Material material = lane_material(band, lanes[lane]);
            const Fixed end = lanes[lane + 1];
            while (near.across[i] < end || far.across[j] < end) {
                const bool along_near =
                    far.across[j] == end || (near.across[i] < end && near.across[i + 1] <= far.across[j + 1]);
                const std::array corners{near.floor[i], along_near ? near.floor[i + 1] : far.floor[j + 1],
                                         far.floor[j]};
                if (add_triangle(corners, material) && !sections_[band].drop && !is_floor(corners)) {
                    return false;
                }
                ++(along_near ? i : j);
            }
        }
        return true;
    }

    void add_walls(std::size_t band, const Rib& near, const Rib& far) {
        const ControlPoint& point = centre_line_.points[sections_[band].point];
        const Material material = wall_material();
        if (point.left.wall > Fixed{}) {
            add_triangle({near.floor.front(), far.floor.front(), far.wall_tops[0]}, material);
            add_triangle({near.floor.front(), far.wall_tops[0], near.wall_tops[0]}, material);
        }
        if (point.right.wall > Fixed{}) {
            add_triangle({far.floor.back(), near.floor.back(), near.wall_tops[1]}, material);
            add_triangle({far.floor.back(), near.wall_tops[1], far.wall_tops[1]}, material);
        }
    }

    /// A wall across the road, which faces back along it if this is the far end.
    void close_end(const Rib& rib, bool far) {
        const auto [left, right] = rib.wall_tops;
        const auto add = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
            add_triangle({a, far ? b : c, far ? c : b}, wall_material());
        };
        for (std::size_t i = 0; i + 1 < rib.floor.size(); ++i) {
            add(rib.floor[i], rib.floor[i + 1], left);
        }
        add(rib.floor.back(), right, left);
    }

    const CentreLine& centre_line_;
    const Spline& spline_;
    std::span<const Section> sections_;
    TrackData& data_;
};

}  // namespace

Material zipper_material(Surface surface) {
    Material material = default_material(surface);
    material.name = surface == Surface::road ? "zipper" : material.name + " zipper";
    material.zipper = true;
    return material;
}

Material wall_material() {
    Material material = default_material(Surface::road);
    material.name = "wall";
    return material;
}

std::uint16_t material_index(TrackData& data, const Material& material) {
    const auto index = std::ranges::find(data.materials, material) - data.materials.begin();
    if (index == std::ssize(data.materials)) {
        data.materials.push_back(material);
    }
    return static_cast<std::uint16_t>(index);
}

std::optional<Problem> build_mesh(const CentreLine& centre_line, const Spline& spline,
                                  std::span<const Section> sections, TrackData& data) {
    return MeshBuilder{centre_line, spline, sections, data}.run();
}

}  // namespace kartstep::baker
