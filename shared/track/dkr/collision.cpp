#include <algorithm>

#include "math/inlining.hpp"
#include "track/dkr/terrain.hpp"

// Colliding wheels with a terrain.

namespace kartstep::dkr {
namespace {

/// A sphere whose clearance is under this is in a triangle's plane.
constexpr Float32 sunk = -0.1_f32;
constexpr int fence_tolerance = 4;
/// Units behind a plane from which a centre is still rescued.
constexpr int rescue_depth = 3;
/// The game gives up at the eleventh triangle.
constexpr int pushes_max = 10;

// Units of work, for one triangle.
constexpr std::uint64_t box_work = 5;
constexpr std::uint64_t rough_work = 5;
constexpr std::uint64_t exact_work = 100;

Box box_round(const std::array<Float3, 4>& origins, const std::array<Float3, 4>& targets, Float32 radius) {
    const std::int64_t margin = Terrain::discard_margin + radius.truncated();
    Box box;
    const auto span = [&](Float32 Float3::* coordinate, std::int32_t Point::* axis) {
        std::array<std::int64_t, 8> wholes{};
        for (std::size_t wheel = 0; wheel < origins.size(); ++wheel) {
            wholes[2 * wheel] = (origins[wheel].*coordinate).truncated();
            wholes[2 * wheel + 1] = (targets[wheel].*coordinate).truncated();
        }
        const auto [low, high] = std::ranges::minmax(wholes);
        constexpr std::int64_t beyond = Terrain::extent + 1;
        box.low.*axis = static_cast<std::int32_t>(std::clamp(low - margin, -beyond, beyond));
        box.high.*axis = static_cast<std::int32_t>(std::clamp(high + margin, -beyond, beyond));
    };
    span(&Float3::x, &Point::x);
    span(&Float3::y, &Point::y);
    span(&Float3::z, &Point::z);
    return box;
}

}  // namespace

/// The triangles that a tick keeps, in no particular order. Most can touch no wheel that stays in or near the
/// box round the wheels' moves, so those that can are listed once.
class Terrain::Nearby {
public:
    struct RoughPoint {
        static constexpr std::int64_t unit = 1 << RoughPlane::length_bits;
        static constexpr std::int64_t limit = unit << 22;

        std::array<std::int64_t, 3> at;

        explicit RoughPoint(const Float3& point) : at{steps(point.x), steps(point.y), steps(point.z)} {}

        [[nodiscard]] static std::int64_t steps(Float32 units) {
            return std::clamp(units.scaled(RoughPlane::length_bits).truncated(), -limit, limit);
        }

        [[nodiscard]] std::int64_t height(const RoughPlane& plane) const {
            return ((at[0] * plane.normal[0] + at[1] * plane.normal[1] + at[2] * plane.normal[2]) >>
                    RoughPlane::normal_bits) +
                   plane.offset;
        }

        /// Twice the most by which `height` and the game's differ: under 4 steps of fixed point, and 8
        /// roundings of 2^-24 of the point's size. Nothing is ruled out for a point that was clamped.
        [[nodiscard]] std::int64_t doubt() const {
            const auto size =
                static_cast<std::int64_t>(magnitude(at[0]) + magnitude(at[1]) + magnitude(at[2]));
            return size >= limit ? 64 * limit : 8 + (size >> 20);
        }
    };

    Nearby(const Terrain& terrain, const std::array<Float3, 4>& origins, const std::array<Float3, 4>& targets,
           const std::array<Float32, 4>& radii, Work& work)
        : terrain_{terrain},
          box_{box_round(origins, targets, std::ranges::max(radii))},
          origins_{RoughPoint{origins[0]}, RoughPoint{origins[1]}, RoughPoint{origins[2]},
                   RoughPoint{origins[3]}},
          work_{work} {
        std::array<std::int64_t, 3> low = origins_[0].at;
        std::array<std::int64_t, 3> high = low;
        for (std::size_t wheel = 0; wheel < origins.size(); ++wheel) {
            radii_[wheel] = RoughPoint::steps(radii[wheel]);
            for (const RoughPoint& point : {origins_[wheel], RoughPoint{targets[wheel]}}) {
                doubt_ = std::max(doubt_, point.doubt());
                for (std::size_t axis = 0; axis < low.size(); ++axis) {
                    low[axis] = std::min(low[axis], point.at[axis]);
                    high[axis] = std::max(high[axis], point.at[axis]);
                }
            }
        }
        for (std::size_t axis = 0; axis < low.size(); ++axis) {
            middle_.at[axis] = (low[axis] + high[axis]) / 2;
            half_[axis] = (high[axis] - low[axis]) / 2 + leeway;
        }
        // The box's corners can be three times as far out as any of those points.
        doubt_ *= 4;
        clear_ = std::ranges::max(radii_) + doubt_;
        terrain_.tree_.search(box_, work_, [&](std::uint32_t triangle) {
            work_.add(box_work);
            if (may_matter(terrain_.rough_planes_[triangle]) && is_kept(triangle)) {
                if (count_ < listed_.size()) {
                    listed_[count_] = triangle;
                }
                ++count_;
            }
        });
    }

    [[nodiscard]] bool empty() const { return count_ == 0; }

    /// Visits at least those that can touch a wheel on its way to `target`.
    void for_each(const RoughPoint& target, auto visit) const {
        work_.add(rough_work * count_);
        if (count_ <= listed_.size() && holds(target)) [[likely]] {
            std::ranges::for_each(std::span{listed_}.first(count_), visit);
        } else {
            search(visit);
        }
    }

private:
    /// Steps by which a wheel may leave the box, as when a floor lifts it.
    static constexpr std::int64_t leeway = 3 * RoughPoint::unit;

    [[nodiscard]] bool is_kept(std::uint32_t triangle) const {
        return terrain_.facets_[triangle].box().meets(box_);
    }

    [[nodiscard]] bool holds(const RoughPoint& point) const {
        const auto within = [&](std::size_t axis) {
            return static_cast<std::int64_t>(magnitude(point.at[axis] - middle_.at[axis])) <= half_[axis];
        };
        return within(0) && within(1) && within(2);
    }

    /// The most by which a height in the box differs from its middle's.
    [[nodiscard]] std::int64_t spread(const RoughPlane& plane) const {
        const auto part = [&](std::size_t axis) {
            return half_[axis] * static_cast<std::int64_t>(magnitude(plane.normal[axis]));
        };
        return (part(0) + part(1) + part(2)) >> RoughPlane::normal_bits;
    }

    [[nodiscard]] bool may_matter(const Planes<RoughPlane>& planes) const {
        constexpr std::int64_t unit = RoughPoint::unit;
        const std::int64_t height = middle_.height(planes[0]);
        const std::int64_t reach = spread(planes[0]);
        if (height - reach > clear_ || height + reach < -rescue_depth * unit - doubt_) {
            return false;
        }
        const auto least = [&](std::size_t fence) {
            return middle_.height(planes[fence]) - spread(planes[fence]);
        };
        if (std::max({least(1), least(2), least(3)}) <= fence_tolerance * unit + doubt_) {
            return true;
        }
        // A wheel that starts just inside the plane crosses it before its move, perhaps far outside the box.
        bool starts_inside = false;
        for (std::size_t wheel = 0; wheel < origins_.size(); ++wheel) {
            const std::int64_t clearance = origins_[wheel].height(planes[0]) - radii_[wheel];
            starts_inside |= clearance <= doubt_ && clearance >= -unit / 8 - doubt_;
        }
        return starts_inside;
    }

    [[gnu::noinline]] void search(auto visit) const {
        terrain_.tree_.search(box_, work_, [&](std::uint32_t triangle) {
            work_.add(box_work + rough_work);
            if (is_kept(triangle)) {
                visit(triangle);
            }
        });
    }

    const Terrain& terrain_;
    Box box_;
    std::array<RoughPoint, 4> origins_;
    Work& work_;
    std::array<std::int64_t, 4> radii_{};
    RoughPoint middle_{Float3{}};
    std::array<std::int64_t, 3> half_{};
    std::int64_t doubt_ = 0;
    std::int64_t clear_ = 0;                 ///< No wheel touches a plane from higher than this.
    std::array<std::uint32_t, 512> listed_;  // NOLINT(*-member-init): only what is written is read.
    std::size_t count_ = 0;
};

/// One wheel's sweep and rescue.
class Terrain::Wheel {
public:
    Wheel(const Terrain& terrain, const Nearby& nearby, const Float3& origin, Float3& target, Float32 radius,
          Work& work)
        : terrain_{terrain},
          nearby_{nearby},
          origin_{origin},
          target_{target},
          radius_{radius},
          work_{work} {}

    void collide(std::optional<Footing>& footing, std::optional<Float3>& wall_normal) {
        for (int pushes = 0;;) {
            const std::uint32_t triangle = find<Search::sweep>();
            if (triangle == none) {
                break;
            }
            const Plane& plane = terrain_.planes_[triangle][0];
            const Float3 normal = plane.normal();
            const Ground ground = terrain_.grounds_[triangle];
            if (normal.y >= 0.707_f32 && ground != Ground::stone) {
                target_.y =
                    (radius_ - (target_.x * normal.x + target_.z * normal.z + plane.offset())) / normal.y;
            } else {
                push_out(plane);
                wall_normal = normal.y < 0.45_f32 ? normal : wall_normal;
            }
            if (!footing || footing->ground <= ground) {
                footing = {ground, terrain_.facets_[triangle].material};
            }
            if (gives_up(pushes)) {
                break;
            }
        }
        for (int pushes = 0; may_need_rescue_;) {
            const std::uint32_t triangle = find<Search::rescue>();
            if (triangle == none) {
                break;
            }
            push_out(terrain_.planes_[triangle][0]);
            if (gives_up(pushes)) {
                break;
            }
        }
    }

private:
    static constexpr std::uint32_t none = 0xffff'ffff;

    enum class Search : std::uint8_t { sweep, rescue };

    using RoughPoint = Nearby::RoughPoint;

    [[nodiscard]] Float32 clearance(const Plane& plane, const Float3& point) const {
        return plane.height(point) - radius_;
    }

    [[nodiscard]] bool is_within(std::uint32_t triangle, const Float3& point) const {
        return std::ranges::all_of(std::span{terrain_.planes_[triangle]}.last(3), [&](const Plane& fence) {
            return fence.height(point) <= f32(fence_tolerance);
        });
    }

    void push_out(const Plane& plane) { target_ -= plane.normal() * clearance(plane, target_); }

    /// Counts a push. The eleventh undoes the move.
    [[nodiscard]] bool gives_up(int& pushes) {
        if (++pushes <= pushes_max) {
            return false;
        }
        target_ = origin_;
        may_need_rescue_ = true;
        return true;
    }

    /// The first triangle in the list that the move meets, or that would rescue the target.
    template <Search search>
    [[nodiscard]] std::uint32_t find() {
        constexpr std::int64_t unit = RoughPoint::unit;
        const RoughPoint target{target_};
        const std::int64_t doubt = std::max(target.doubt(), rough_origin_.doubt());
        const std::int64_t touching = RoughPoint::steps(radius_ + sunk);
        const std::int64_t radius = RoughPoint::steps(radius_);
        const std::int64_t outside = fence_tolerance * unit + doubt;
        std::uint32_t first = none;
        may_need_rescue_ = false;
        nearby_.for_each(target, [&](std::uint32_t triangle) {
            const Planes<RoughPlane>& planes = terrain_.rough_planes_[triangle];
            const std::int64_t height = target.height(planes[0]);
            if (height > touching + doubt) {
                return;
            }
            const std::int64_t height_before = rough_origin_.height(planes[0]);
            bool may_sweep = search == Search::sweep && height_before >= touching - doubt;
            bool may_rescue = height >= -rescue_depth * unit - doubt;
            // The crossing is on the move, or before its start by the share `inside` ÷ `descent` of it at
            // most.
            const std::int64_t inside = std::clamp<std::int64_t>(radius - height_before + doubt, 0, unit);
            const std::int64_t descent =
                std::clamp<std::int64_t>(height_before - height - 2 * doubt, 0, unit << 8);
            for (std::size_t fence = 1; fence < planes.size() && (may_sweep || may_rescue); ++fence) {
                if (const std::int64_t at_end = target.height(planes[fence]); at_end > outside) {
                    const std::int64_t at_start = rough_origin_.height(planes[fence]);
                    const std::int64_t back =
                        (std::max<std::int64_t>(at_end - at_start, 0) + 2 * doubt) * inside;
                    may_rescue = false;
                    may_sweep &= at_start <= outside || inside == unit ||
                                 (inside != 0 && (at_start - outside) * descent <= back);
                }
            }
            may_need_rescue_ |= may_rescue;
            if (triangle < first &&
                (search == Search::sweep ? may_sweep && sweeps(triangle) : may_rescue && rescues(triangle))) {
                first = triangle;
            }
        });
        return first;
    }

    [[nodiscard]] bool sweeps(std::uint32_t triangle) const {
        work_.add(exact_work);
        const Plane& plane = terrain_.planes_[triangle][0];
        const Float32 at_end = clearance(plane, target_);
        const Float32 at_start = clearance(plane, origin_);
        return at_end < sunk && at_start >= sunk &&
               is_within(triangle, origin_ + (target_ - origin_) * (at_start / (at_start - at_end)));
    }

    [[nodiscard]] bool rescues(std::uint32_t triangle) const {
        work_.add(exact_work);
        const Float32 at_end = clearance(terrain_.planes_[triangle][0], target_);
        return at_end < sunk && at_end > -(radius_ + f32(rescue_depth)) && is_within(triangle, target_);
    }

    const Terrain& terrain_;
    const Nearby& nearby_;
    const Float3& origin_;
    RoughPoint rough_origin_{origin_};
    Float3& target_;
    Float32 radius_;
    Work& work_;
    bool may_need_rescue_ = true;  ///< As the last search saw it, which saves most wheels another.
};

KARTSTEP_FLATTEN_TWICE Collision Terrain::collide(const std::array<Float3, 4>& origins,
                                                  std::array<Float3, 4>& targets,
                                                  const std::array<Float32, 4>& radii, Work& work) const {
    const Nearby nearby{*this, origins, targets, radii, work};
    Collision collision;
    for (std::size_t wheel = 0; wheel < origins.size() && !nearby.empty(); ++wheel) {
        Wheel{*this, nearby, origins[wheel], targets[wheel], radii[wheel], work}.collide(
            collision.footings[wheel], collision.wall_normal);
    }
    return collision;
}

}  // namespace kartstep::dkr
