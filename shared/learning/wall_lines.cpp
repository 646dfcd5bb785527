#include "learning/wall_lines.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <optional>

#include "race/state.hpp"

namespace kartstep::learning {
namespace {

/// Metres added at each end of a line, so that rounding lets no ray slip between two.
constexpr float line_overlap = 0.01F;
/// Metres of height within which the ground on a wall's two sides counts as the same.
constexpr float same_ground = 0.5F;
/// Metres over or under a floor within which another makes a second storey.
constexpr Fixed storey_height_min = 2_fx;
constexpr Fixed storey_height_max = 25_fx;

struct Ground {
    float height = 0;
    bool has_storeys = false;
};

/// The floor at or below a point.
std::optional<Ground> ground_under(const Track& track, Vec3 point) {
    const Column column = track.floors().probe(point);
    if (!column.has_floor()) {
        return std::nullopt;
    }
    const Column below = track.floors().probe(at_height(flat(point), column.floor - storey_height_min));
    const bool over_another =
        column.floor - below.floor < storey_height_max && !track.data().materials[below.material].rescue;
    return Ground{to_float(column.floor), over_another || column.ceiling - column.floor < storey_height_max};
}

/// A triangle too steep to drive on.
class SteepFacet {
public:
    SteepFacet(const Facet& facet, Vec3 normal)
        : corners_{facet.corners[0].position(), facet.corners[1].position(), facet.corners[2].position()},
          outward_{normalized(flat(normal))} {}

    /// The floor on the side that the normal points to (1) or on the other (-1).
    [[nodiscard]] std::optional<Ground> ground(const Track& track, int side) const {
        const Vec3 centre = (corners_[0] + corners_[1] + corners_[2]) / 3;
        const Vec3 foot = std::ranges::min(corners_, {}, &Vec3::y);
        const Fixed top = std::ranges::max(corners_, {}, &Vec3::y).y;
        // A wall that leans back has its foot further out than its centre.
        const Vec2 away = side > 0 ? outward_ : -outward_;
        const Fixed clearance = max(dot(flat(foot - centre), away), Fixed{}) + kart_radius;
        return ground_under(track, at_height(flat(centre) + away * clearance, top));
    }

    /// The outline of what lies level with the body of a kart on that ground, if anything does.
    [[nodiscard]] std::optional<WallLine> line(Ground ground, float side) const {
        const float bottom = ground.height + to_float(ride_height - kart_radius);
        const float top = ground.height + to_float(ride_height + kart_radius);
        const Flat outward = Flat::of(outward_);
        const Flat along = outward.right() * -1;
        float first = std::numeric_limits<float>::max();
        float last = -first;
        float offsets = 0;
        float count = 0;
        const auto include = [&](Flat point) {
            first = std::min(first, dot(point, along));
            last = std::max(last, dot(point, along));
            offsets += dot(point, outward);
            count += 1;
        };
        for (std::size_t i = 0; i < corners_.size(); ++i) {
            const Vec3 next = corners_[(i + 1) % corners_.size()];
            const Flat from = Flat::of(corners_[i] - corners_[0]);
            const float from_height = to_float(corners_[i].y);
            const float to_height = to_float(next.y);
            if (from_height >= bottom && from_height <= top) {
                include(from);
            }
            for (const float level : {bottom, top}) {
                if ((from_height < level) != (to_height < level)) {
                    include(from + Flat::of(next - corners_[i]) *
                                       ((level - from_height) / (to_height - from_height)));
                }
            }
        }
        if (count == 0) {
            return std::nullopt;
        }
        return WallLine{
            .start = Flat::of(corners_[0]) + outward * (offsets / count) + along * (first - line_overlap),
            .span = along * (last - first + 2 * line_overlap),
            .ground = ground.height,
            .has_storeys = ground.has_storeys,
            .side = side};
    }

private:
    std::array<Vec3, 3> corners_;
    Vec2 outward_;
};

}  // namespace

std::vector<WallLine> wall_lines(const Track& track) {
    std::vector<WallLine> lines;
    const TrackData& data = track.data();
    for (const Triangle& triangle : data.triangles) {
        const Facet facet = facet_of(data, triangle);
        const Vec3 normal = normalized(facet.area());
        if (normal == Vec3{} || abs(normal.y) >= floor_normal_min) {
            continue;
        }
        const SteepFacet wall{facet, normal};
        const auto add = [&](std::optional<Ground> ground, float side) {
            if (const std::optional<WallLine> line = ground ? wall.line(*ground, side) : std::nullopt) {
                lines.push_back(*line);
            }
        };
        const std::optional<Ground> front = wall.ground(track, 1);
        const std::optional<Ground> back = wall.ground(track, -1);
        if (front && back && std::abs(front->height - back->height) < same_ground) {
            add(Ground{front->height, front->has_storeys || back->has_storeys}, 0);
        } else {
            add(front, 1);
            add(back, -1);
        }
    }
    return lines;
}

}  // namespace kartstep::learning
