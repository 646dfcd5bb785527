#include "content/random_layout.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <utility>

#include "math/angle.hpp"

// A lap is a polygon with rounded corners. It starts as a rectangle, which always fits, and is then changed
// at random a bounded number of times. A change that does not fit is dropped, so no seed can fail.

namespace kartstep {
namespace {

constexpr Fixed grid_straight = 56_fx;
constexpr Fixed main_straight_min = 120_fx;
/// Degrees. A hairpin is two corners.
constexpr Fixed corner_turn_min = 15_fx;
constexpr Fixed corner_turn_max = 140_fx;

struct PolygonCorner {
    Vec2 position;
    Fixed radius;  ///< It gets less where its sides are short.
};

/// Side `i` runs from corner `i` to the next. Side 0 is the main straight.
using Polygon = std::vector<PolygonCorner>;

/// An arc, and the straight after it.
struct RoundedCorner {
    Vec2 entry;
    Angle heading;  ///< At the entry.
    Angle turn;
    Fixed radius;
    Fixed straight;

    [[nodiscard]] Fixed arc() const { return abs(turn.radians()) * radius; }

    [[nodiscard]] Vec2 at(Fixed distance) const {
        const Fixed on_arc = min(distance, arc());
        const Angle half = Angle::from_turns(turn.turns() * (on_arc / arc()) / 2);
        return entry + direction(heading + half) * (abs(sin(half)) * radius * 2) +
               direction(heading + turn) * (distance - on_arc);
    }
};

/// Empty if a corner turns too little or too much, or has no room for the least radius.
std::vector<RoundedCorner> round_corners(const Polygon& polygon, Fixed radius_min) {
    const std::size_t count = polygon.size();
    const auto side = [&](std::size_t i) {
        return polygon[(i + 1) % count].position - polygon[i % count].position;
    };
    std::vector<RoundedCorner> corners(count);
    std::vector<Fixed> cuts(count);  // What each metre of a corner's radius takes from each of its sides.
    for (std::size_t i = 0; i < count; ++i) {
        corners[i].heading = heading_of(side(i + count - 1));
        corners[i].turn = heading_of(side(i)) - corners[i].heading;
        const Fixed degrees = abs(corners[i].turn.degrees());
        if (degrees < corner_turn_min || degrees > corner_turn_max) {
            return {};
        }
        const Angle half = Angle::from_degrees(degrees / 2);
        cuts[i] = sin(half) / cos(half);
    }
    std::vector<Fixed> shares(count);  // How much of the radius over the least each side has room for.
    for (std::size_t i = 0; i < count; ++i) {
        const std::size_t next = (i + 1) % count;
        const Fixed spare =
            length(side(i)) - (i == 0 ? main_straight_min : Fixed{}) - (cuts[i] + cuts[next]) * radius_min;
        if (spare < Fixed{}) {
            return {};
        }
        const Fixed wanted =
            cuts[i] * (polygon[i].radius - radius_min) + cuts[next] * (polygon[next].radius - radius_min);
        shares[i] = wanted > spare ? spare / wanted : 1_fx;
    }
    for (std::size_t i = 0; i < count; ++i) {
        RoundedCorner& corner = corners[i];
        corner.radius = lerp(radius_min, polygon[i].radius, min(shares[i], shares[(i + count - 1) % count]));
        corner.entry = polygon[i].position - direction(corner.heading) * (cuts[i] * corner.radius);
    }
    for (std::size_t i = 0; i < count; ++i) {
        const std::size_t next = (i + 1) % count;
        corners[i].straight =
            max(length(side(i)) - cuts[i] * corners[i].radius - cuts[next] * corners[next].radius, {});
    }
    return corners;
}

Fixed length_round(const std::vector<RoundedCorner>& corners) {
    Fixed total;
    for (const RoundedCorner& corner : corners) {
        total += corner.arc() + corner.straight;
    }
    return total;
}

std::vector<Vec2> points_round(const std::vector<RoundedCorner>& corners) {
    const Fixed total = length_round(corners);
    const std::int64_t count = (total / layout_spacing).floor() + 1;
    std::vector<Vec2> points;
    std::size_t corner = 0;
    for (Fixed along = corners[0].arc() + grid_straight; std::ssize(points) < count; along += total / count) {
        while (along > corners[corner].arc() + corners[corner].straight) {
            along -= corners[corner].arc() + corners[corner].straight;
            corner = (corner + 1) % corners.size();
        }
        points.push_back(corners[corner].at(along));
    }
    return points;
}

/// Whether points are `gap` apart, but for those within half a circle of that width along the lap.
bool keeps_apart(const std::vector<Vec2>& points, Fixed gap) {
    const auto neighbours = static_cast<std::size_t>((gap * pi / 2 / layout_spacing).floor() + 2);
    for (std::size_t i = 0; i < points.size(); ++i) {
        for (std::size_t j = i + neighbours; j < points.size() && j + neighbours <= i + points.size(); ++j) {
            const Vec2 offset = points[j] - points[i];
            if (abs(offset.x) < gap && abs(offset.z) < gap && dot(offset, offset) < gap * gap) {
                return false;
            }
        }
    }
    return true;
}

class LayoutMaker {
public:
    LayoutMaker(const LayoutWishes& wishes, Random& random)
        : wishes_{wishes}, random_{&random}, inward_{random.chance(1, 2) ? 1 : -1} {
        const Fixed width = max(wishes.length * random.between(0.15_fx, 0.22_fx), 190_fx);
        const Fixed depth = max(wishes.length * 0.31_fx - width, 80_fx) * inward_;
        polygon_ = {{{}, any_radius()},
                    {{width, {}}, any_radius()},
                    {{width, depth}, any_radius()},
                    {{{}, depth}, any_radius()}};
        points_ = points_round(round_corners(polygon_, wishes.radius_min));
    }

    std::vector<Vec2> run() && {
        move_corners(8, wishes_.length / 14);
        // Large features first, while there is room for them.
        add(&LayoutMaker::hairpin, random_->between(1, (wishes_.length / 450).round()));
        add(&LayoutMaker::esses, 1);
        add(&LayoutMaker::sweeper, random_->between(1, 4));
        move_corners(12, 30_fx);
        return std::move(points_);
    }

private:
    /// Corners for a side of that length: x is along it, and z to one side.
    using Feature = Polygon (LayoutMaker::*)(Fixed);

    Fixed any_radius() { return random_->between(wishes_.radius_min, wishes_.radius_max); }
    std::size_t any_index(std::size_t least) {
        return static_cast<std::size_t>(
            random_->between(static_cast<std::int64_t>(least), std::ssize(polygon_) - 1));
    }

    /// Out along one straight and back along another.
    Polygon hairpin(Fixed side) {
        const Fixed width = wishes_.radius_min * 2 + random_->between(1_fx, 14_fx);
        const Fixed middle = side * random_->between(0.25_fx, 0.75_fx);
        const Fixed mouth = width * random_->between(0.55_fx, 1.3_fx);
        const Vec2 out = direction(Angle::from_degrees(random_->between(-40_fx, 40_fx)));
        const Vec2 tip = Vec2{middle, {}} + out * random_->between(70_fx, wishes_.length / 6);
        const Vec2 across = Vec2{out.z, -out.x} * (width / 2);
        Polygon corners{{{middle - mouth, {}}, any_radius()},
                        {tip - across, width},
                        {tip + across, width},
                        {{middle + mouth, {}}, any_radius()}};
        // One that would begin or end beside a corner runs straight from that corner.
        if (middle + mouth > side - width) {
            corners.pop_back();
        }
        if (middle - mouth < width) {
            corners.erase(corners.begin());
        }
        return corners;
    }

    Polygon esses(Fixed side) {
        const std::int64_t count = random_->between(2, 4);
        const Fixed step = min(random_->between(38_fx, 60_fx), side / (count + 1));
        const Fixed swing = step * random_->between(0.2_fx, 0.42_fx);
        const Fixed start = random_->between(Fixed{}, side - step * (count + 1));
        Polygon corners;
        for (std::int64_t i = 1; i <= count; ++i) {
            corners.push_back({{start + step * i, i % 2 == 0 ? swing : -swing}, wishes_.radius_max});
        }
        return corners;
    }

    Polygon sweeper(Fixed side) {
        return {{{side * random_->between(0.3_fx, 0.7_fx), side * random_->between(0.15_fx, 0.5_fx)},
                 wishes_.radius_max * 2}};
    }

    /// On the longer of two sides, and never on the main straight.
    Polygon with_feature(Feature feature) {
        const auto side = [&](std::size_t i) {
            return polygon_[(i + 1) % polygon_.size()].position - polygon_[i].position;
        };
        const std::size_t one = any_index(1);
        const std::size_t other = any_index(1);
        const std::size_t chosen = length(side(one)) > length(side(other)) ? one : other;
        const Vec2 along = normalized(side(chosen));
        const Vec2 aside = right_of(along) * Fixed::whole(random_->chance(3, 4) ? inward_ : -inward_);
        Polygon added = (this->*feature)(length(side(chosen)));
        for (PolygonCorner& corner : added) {
            corner.position =
                polygon_[chosen].position + along * corner.position.x + aside * corner.position.z;
        }
        Polygon changed = polygon_;
        changed.insert(changed.begin() + static_cast<std::ptrdiff_t>(chosen) + 1, added.begin(), added.end());
        return changed;
    }

    void add(Feature feature, std::int64_t wanted) {
        for (int tries = 0; wanted > 0 && tries < 50; ++tries) {
            wanted -= keep_if_it_fits(with_feature(feature)) ? 1 : 0;
        }
    }

    void move_corners(int tries, Fixed most) {
        for (int i = 0; i < tries; ++i) {
            const Vec2 step{random_->between(-most, most), random_->between(-most, most)};
            Polygon changed = polygon_;
            changed[any_index(2)].position += step;
            keep_if_it_fits(std::move(changed));
        }
    }

    bool keep_if_it_fits(Polygon changed) {
        if (wishes_.corner_spacing * std::ssize(changed) > wishes_.length) {
            return false;
        }
        const std::vector<RoundedCorner> corners = round_corners(changed, wishes_.radius_min);
        if (corners.empty() || length_round(corners) > wishes_.length) {
            return false;
        }
        std::vector<Vec2> points = points_round(corners);
        if (!keeps_apart(points, wishes_.reach * 2 + 3_fx)) {
            return false;
        }
        polygon_ = std::move(changed);
        points_ = std::move(points);
        return true;
    }

    LayoutWishes wishes_;
    Random* random_;
    int inward_;  ///< 1 if the infield is on the right, and -1 if on the left.
    Polygon polygon_;
    std::vector<Vec2> points_;
};

}  // namespace

std::vector<Vec2> random_layout(const LayoutWishes& wishes, Random& random) {
    return LayoutMaker{wishes, random}.run();
}

}  // namespace kartstep
