#include "python/native/wall_map.hpp"

#include <algorithm>
#include <limits>
#include <optional>

#include "race/state.hpp"

namespace kartstep::python {
namespace {

constexpr std::size_t leaf_lines_max = 4;
/// Metres added at each end of a line, so that rounding lets no ray slip between two.
constexpr float line_overlap = 0.01F;
/// Metres of height within which the ground on a wall's two sides counts as the same.
constexpr float same_ground = 0.25F;

/// A triangle too steep to drive on.
class SteepFacet {
public:
    SteepFacet(const Facet& facet, Vec3 normal)
        : corners_{facet.corners[0].position(), facet.corners[1].position(), facet.corners[2].position()},
          outward_{normalized(flat(normal))} {}

    /// The height of the floor on the side that the normal points to (1) or on the other (-1).
    [[nodiscard]] std::optional<float> ground(const Floors& floors, int side) const {
        const Vec3 centre = (corners_[0] + corners_[1] + corners_[2]) / 3;
        const Vec3 foot = std::ranges::min(corners_, {}, &Vec3::y);
        const Fixed top = std::ranges::max(corners_, {}, &Vec3::y).y;
        // A wall that leans back has its foot further out than its centre.
        const Vec2 away = side > 0 ? outward_ : -outward_;
        const Fixed clearance = max(dot(flat(foot - centre), away), Fixed{}) + kart_radius;
        const Column column = floors.probe(at_height(flat(centre) + away * clearance, top));
        return column.has_floor() ? std::optional{to_float(column.floor)} : std::nullopt;
    }

    /// The outline of what lies level with the body of a kart on that ground, if anything does.
    [[nodiscard]] std::optional<WallMap::Line> line(float ground, float side) const {
        const float bottom = ground + to_float(ride_height - kart_radius);
        const float top = ground + to_float(ride_height + kart_radius);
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
        return WallMap::Line{
            .start = Flat::of(corners_[0]) + outward * (offsets / count) + along * (first - line_overlap),
            .span = along * (last - first + 2 * line_overlap),
            .ground = ground,
            .side = side};
    }

private:
    std::array<Vec3, 3> corners_;
    Vec2 outward_;
};

std::vector<WallMap::Line> wall_lines(const Track& track) {
    std::vector<WallMap::Line> lines;
    const TrackData& data = track.data();
    for (const Triangle& triangle : data.triangles) {
        const Facet facet = facet_of(data, triangle);
        const Vec3 normal = normalized(facet.area());
        if (normal == Vec3{} || abs(normal.y) >= floor_normal_min) {
            continue;
        }
        const SteepFacet wall{facet, normal};
        const auto add = [&](std::optional<float> ground, float side) {
            if (const std::optional<WallMap::Line> line = ground ? wall.line(*ground, side) : std::nullopt) {
                lines.push_back(*line);
            }
        };
        const std::optional<float> front = wall.ground(track.floors(), 1);
        const std::optional<float> back = wall.ground(track.floors(), -1);
        if (front && back && std::abs(*front - *back) < same_ground) {
            add(std::min(*front, *back), 0);
        } else {
            add(front, 1);
            add(back, -1);
        }
    }
    return lines;
}

/// A fan on its way through the tree. Its loops have no branches, so that they become vector instructions.
struct FanCast {
    explicit FanCast(const WallMap::Fan& cast) : fan{cast} {
        // The nudge keeps a ray along an axis from making 0 × infinity.
        constexpr float nudge = 1e-20F;
        for (std::size_t ray = 0; ray < WallMap::rays; ++ray) {
            inverse_x[ray] = 1 / (fan.x[ray] + nudge);
            inverse_z[ray] = 1 / (fan.z[ray] + nudge);
        }
        ranges.fill(WallMap::range_max);
    }

    /// Whether some ray gets into the box, whose corners are measured from the origin.
    [[nodiscard]] bool enters(Flat low, Flat high) const {
        const auto least = [](float a, float b) { return a < b ? a : b; };
        const auto most = [](float a, float b) { return a > b ? a : b; };
        int any = 0;
        for (std::size_t ray = 0; ray < WallMap::rays; ++ray) {
            const float x0 = low.x * inverse_x[ray];
            const float x1 = high.x * inverse_x[ray];
            const float z0 = low.z * inverse_z[ray];
            const float z1 = high.z * inverse_z[ray];
            const float in = most(least(x0, x1), least(z0, z1));
            const float out = least(most(x0, x1), most(z0, z1));
            any |= -static_cast<int>(in <= least(out, ranges[ray])) & -static_cast<int>(out >= 0);
        }
        return any != 0;
    }

    void meet(const WallMap::Line& line) {
        const Flat start = line.start - fan.origin;
        const Flat span = line.span;
        const float to_the_left = dot(start, span.right());
        if (to_the_left * line.side > 0) {
            return;
        }
        const float rise = line.ground - fan.ground;
        for (std::size_t ray = 0; ray < WallMap::rays; ++ray) {
            // For a parallel ray these are infinite or NaN, and fail the tests.
            const float inverse = 1 / (fan.z[ray] * span.x - fan.x[ray] * span.z);
            const float range = to_the_left * inverse;
            const float share = (fan.x[ray] * start.z - fan.z[ray] * start.x) * inverse;
            const int hits =
                static_cast<int>(range >= 0) & static_cast<int>(range < ranges[ray]) &
                static_cast<int>(std::abs(share - 0.5F) <= 0.5F) &
                static_cast<int>(std::abs(rise - range * fan.slope[ray]) <= WallMap::height_tolerance);
            ranges[ray] = hits != 0 ? range : ranges[ray];
        }
    }

    WallMap::Fan fan;
    WallMap::PerRay inverse_x{};
    WallMap::PerRay inverse_z{};
    WallMap::PerRay ranges{};
};

}  // namespace

WallMap::WallMap(const Track& track) : lines_{wall_lines(track)} {
    if (!lines_.empty()) {
        add_node(0, lines_.size());
    }
}

// NOLINTNEXTLINE(misc-no-recursion): each level halves the lines.
void WallMap::add_node(std::size_t first, std::size_t count) {
    const std::span<Line> lines = std::span{lines_}.subspan(first, count);
    Node node{.low = lines[0].start, .high = lines[0].start, .index = static_cast<std::uint32_t>(first)};
    for (const Line& line : lines) {
        for (const Flat end : {line.start, line.start + line.span}) {
            node.low = {std::min(node.low.x, end.x), std::min(node.low.z, end.z)};
            node.high = {std::max(node.high.x, end.x), std::max(node.high.z, end.z)};
        }
    }
    node.count = static_cast<std::uint16_t>(count <= leaf_lines_max ? count : 0);
    node.split_along_x = node.high.x - node.low.x > node.high.z - node.low.z;
    const std::size_t own = nodes_.size();
    nodes_.push_back(node);
    if (node.count != 0) {
        return;
    }
    const std::size_t half = count / 2;
    std::ranges::nth_element(lines, lines.begin() + static_cast<std::ptrdiff_t>(half), {},
                             [&](const Line& line) {
                                 const Flat middle = line.start + line.span * 0.5F;
                                 return node.split_along_x ? middle.x : middle.z;
                             });
    add_node(first, half);
    nodes_[own].index = static_cast<std::uint32_t>(nodes_.size());
    add_node(first + half, count - half);
}

WallMap::PerRay WallMap::ranges(const Fan& fan) const {
    FanCast cast{fan};
    // One node waits for each level, and 32-bit indices allow no more levels than this.
    std::array<std::uint32_t, 32> waiting{};
    std::size_t waiting_count = nodes_.empty() ? 0 : 1;
    while (waiting_count > 0) {
        const std::uint32_t index = waiting[--waiting_count];
        const Node& node = nodes_[index];
        const Flat low = node.low - fan.origin;
        const Flat high = node.high - fan.origin;
        if (!cast.enters(low, high)) {
            continue;
        }
        if (node.count != 0) {
            for (const Line& line : std::span{lines_}.subspan(node.index, node.count)) {
                cast.meet(line);
            }
            continue;
        }
        // The nearer child goes first, because what it stops need not enter the other.
        const bool first_is_nearer = (node.split_along_x ? low.x + high.x : low.z + high.z) > 0;
        waiting[waiting_count++] = first_is_nearer ? node.index : index + 1;
        waiting[waiting_count++] = first_is_nearer ? index + 1 : node.index;
    }
    return cast.ranges;
}

}  // namespace kartstep::python
