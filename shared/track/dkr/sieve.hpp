#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "math/inlining.hpp"
#include "math/lanes.hpp"
#include "track/dkr/terrain.hpp"

namespace kartstep::dkr {

/// A sphere whose clearance is under this is in a triangle's plane.
inline constexpr Float32 sunk = -0.1_f32;
inline constexpr int fence_tolerance = 4;
/// Units behind a plane from which a centre is still rescued.
inline constexpr int rescue_depth = 3;

/// Asks the game's questions about four wheels and a triangle in fixed point, with a bound on how far the
/// game's own roundings can differ. Nearly always that settles them, and what it leaves in doubt the caller
/// asks exactly.
class Terrain::Sieve {
public:
    /// Masks of wheels.
    struct Verdict {
        Lanes may_sweep;
        Lanes may_rescue;
        Lanes sweeps;  ///< Beyond doubt, as is the next.
        Lanes rescues;
    };

    Sieve(const Terrain& terrain, const std::array<Float3, 4>& origins, const std::array<Float3, 4>& targets,
          const std::array<Float32, 4>& radii, Work& work)
        : terrain_{terrain},
          work_{work},
          radii_{Lanes::from([&](std::size_t wheel) { return radii[wheel].truncated(height_bits); })} {
        const std::int32_t margin =
            Terrain::discard_margin + (std::max({radii_[0], radii_[1], radii_[2], radii_[3]}) >> height_bits);
        std::int64_t size = 0;
        for (std::size_t axis = 0; axis < axes.size(); ++axis) {
            const Lanes from =
                Lanes::from([&](std::size_t wheel) { return steps(origins[wheel].*axes[axis]); });
            const Lanes to =
                Lanes::from([&](std::size_t wheel) { return steps(targets[wheel].*axes[axis]); });
            const Lanes lows = min(from, to);
            const Lanes highs = max(from, to);
            const std::int32_t low = std::min({lows[0], lows[1], lows[2], lows[3]}) / step_unit;
            const std::int32_t high = std::max({highs[0], highs[1], highs[2], highs[3]}) / step_unit;
            box_low_[axis] = low - margin;
            box_high_[axis] = high + margin;
            middle_[axis] = (low + high) >> 1;
            origins_[axis] = from - middle_[axis] * step_unit;
            targets_[axis] = to - middle_[axis] * step_unit;
            reach_ = std::max(reach_, std::min((high - low) / 2 + leeway, reach_max) * step_unit);
            size += static_cast<std::int64_t>(magnitude(middle_[axis])) + reach_max;
        }
        // Twice the game's 8 roundings of 2^-24 of the size, and what the rough normal loses over it; the
        // rough offset's last bit; the points' last bits; and what the short normal loses within the reach.
        doubt_ = static_cast<std::int32_t>(2 * size) + unit / 256 + unit / step_unit * 7 / 4 + 3 * reach_;
        astray_ = drop_astray(origins_) | drop_astray(targets_);
        search([&](std::uint32_t triangle) {
            if (count_ < listed_.size()) {
                listed_[count_] = nearby(triangle);
            }
            ++count_;
        });
    }

    void move_target(std::size_t wheel, Float32 Float3::* coordinate, const Float3& target) {
        const auto axis = static_cast<std::size_t>(std::ranges::find(axes, coordinate) - axes.begin());
        const std::int32_t offset = steps(target.*coordinate) - middle_[axis] * step_unit;
        const bool is_astray = offset > reach_ || offset < -reach_;
        targets_[axis].set(wheel, is_astray ? 0 : offset);
        if (is_astray) [[unlikely]] {
            astray_.set(wheel, -1);
        }
    }

    /// Calls `visit(triangle, verdict)`, in no particular order, for each triangle that the tick keeps and
    /// that may matter to one of the `wheels`.
    void sift(Lanes wheels, auto visit) const {
        work_.add(plane_work * count_);
        const Lanes astray = astray_ & wheels;
        const auto sift_one = [&](const Nearby& triangle) {
            const Lanes at_end = triangle.plane.height(targets_) - radii_;
            const Lanes under = wheels & (at_end < sunk_height + doubt_);
            const Lanes may_sweep = under & triangle.may_start_clear;
            const Lanes may_rescue = under & (at_end + radii_ > -rescue_depth * unit - doubt_);
            if ((may_sweep | may_rescue | astray).any()) {
                const Verdict verdict = judge(triangle, at_end, may_sweep, may_rescue);
                if ((verdict.may_sweep | verdict.may_rescue | astray).any()) {
                    visit(triangle.index, Verdict{verdict.may_sweep | astray, verdict.may_rescue | astray,
                                                  verdict.sweeps & ~astray, verdict.rescues & ~astray});
                }
            }
        };
        if (count_ <= listed_.size()) [[likely]] {
            std::ranges::for_each(std::span{listed_}.first(count_), sift_one);
        } else {
            sift_crowd(sift_one);
        }
    }

private:
    static constexpr std::array axes{&Float3::x, &Float3::y, &Float3::z};

    // Points are offsets from a whole-numbered middle, with `step_bits` fraction bits. Heights have
    // `height_bits`.
    static constexpr int step_bits = 7;
    static constexpr int normal_bits = 14;
    static constexpr int height_bits = step_bits + normal_bits;
    static constexpr std::int32_t step_unit = 1 << step_bits;
    static constexpr std::int32_t unit = 1 << height_bits;
    static constexpr auto sunk_height = static_cast<std::int32_t>(sunk.truncated(height_bits));
    static constexpr std::int32_t reach_max = 140;
    /// Units by which a push may take a wheel out of the box round the moves, as when a slope lifts it.
    static constexpr std::int32_t leeway = 24;
    /// The middle's height is cut to this. No point within twice the reach then changes its side of the
    /// plane, and with the reach and a radius of 100 it still fits.
    static constexpr std::int32_t height_max = 512 * unit;

    // Units of work.
    static constexpr std::uint64_t node_work = 10;
    static constexpr std::uint64_t plane_work = 5;
    static constexpr std::uint64_t fences_work = 30;

    using Points = std::array<Lanes, 3>;  ///< By axis.

    struct LocalPlane {
        std::array<std::int32_t, 3> normal;
        std::int32_t at_middle;

        [[nodiscard]] Lanes height(const Points& points) const {
            return points[0] * normal[0] + points[1] * normal[1] + points[2] * normal[2] + at_middle;
        }
    };

    struct Nearby {
        Lanes at_start;  ///< Each wheel's clearance.
        Lanes may_start_clear;
        LocalPlane plane;
        std::uint32_t index;
    };

    /// Beyond the terrain, all places are alike to the discarding of triangles.
    [[nodiscard]] static std::int32_t steps(Float32 units) {
        constexpr std::int64_t limit = std::int64_t{4} * Terrain::extent * step_unit;
        return static_cast<std::int32_t>(std::min(std::max(units.truncated(step_bits), -limit), limit));
    }

    /// Zeroes the points that are beyond the reach, and returns their mask.
    [[nodiscard]] Lanes drop_astray(Points& points) const {
        const Lanes astray = max(max(abs(points[0]), abs(points[1])), abs(points[2])) > reach_;
        points = {points[0] & ~astray, points[1] & ~astray, points[2] & ~astray};
        return astray;
    }

    [[nodiscard]] LocalPlane local(const RoughPlane& plane) const {
        const auto& [x, y, z] = plane.normal;
        const std::int64_t height =
            ((std::int64_t{middle_[0]} * x + std::int64_t{middle_[1]} * y + std::int64_t{middle_[2]} * z) >>
             (RoughPlane::normal_bits - height_bits)) +
            (std::int64_t{plane.offset} << (height_bits - RoughPlane::length_bits));
        constexpr int cut = RoughPlane::normal_bits - normal_bits;
        return {{x >> cut, y >> cut, z >> cut},
                static_cast<std::int32_t>(
                    std::min<std::int64_t>(std::max<std::int64_t>(height, -height_max), height_max))};
    }

    [[nodiscard]] Nearby nearby(std::uint32_t triangle) const {
        const LocalPlane plane = local(terrain_.rough_planes_[triangle][0]);
        const Lanes at_start = plane.height(origins_) - radii_;
        return {at_start, at_start > sunk_height - doubt_, plane, triangle};
    }

    /// Visits the triangles whose boxes meet the box round the wheels' moves.
    void search(auto visit) const {
        const std::span<const WideTree::Node> nodes = terrain_.tree_.nodes();
        // NOLINTNEXTLINE(*-member-init): only what is written is read.
        std::array<std::uint32_t, WideTree::width * WideTree::depth_max> waiting;
        waiting[0] = 0;
        std::uint64_t visited = 0;
        for (std::size_t count = nodes.empty() ? 0 : 1; count > 0; ++visited) {
            const WideTree::Node& node = nodes[waiting[--count]];
            const auto misses = [&](std::size_t axis) {
                return (Lanes{node.low[axis]} > box_high_[axis]) | (Lanes{node.high[axis]} < box_low_[axis]);
            };
            const Lanes met = ~(misses(0) | misses(1) | misses(2));
            if (node.holds_triangles) {
                met.for_each([&](std::size_t child) { visit(node.children[child]); });
                continue;
            }
            // Without a branch, which could not be foreseen.
            const auto push = [&](std::size_t child) {
                waiting[count] = node.children[child];
                count += met.bits() >> (4 * child) & 1;
            };
            push(0);
            push(1);
            push(2);
            push(3);
        }
        work_.add(node_work * visited);
    }

    KARTSTEP_NOINLINE void sift_crowd(auto sift_one) const {
        search([&](std::uint32_t triangle) { sift_one(nearby(triangle)); });
    }

    // A move from the clearance s to e crosses the plane inside a fence, which it starts f0 outside and ends
    // f1 outside, if f1 × s − f0 × e is not positive. The crossing can lie before the start.
    [[nodiscard]] Verdict judge(const Nearby& triangle, Lanes at_end, Lanes may_sweep,
                                Lanes may_rescue) const {
        work_.add(fences_work);
        // With these bits dropped, the sum of the products fits.
        constexpr int clearance_cut = height_bits - 8;
        constexpr int fence_cut = height_bits - 4;
        const Lanes s = (triangle.at_start & may_sweep) >> clearance_cut;
        const Lanes e = (at_end & may_sweep) >> clearance_cut;
        const std::int32_t clearance_doubt = (doubt_ >> clearance_cut) + 2;
        const std::int32_t fence_doubt = (doubt_ >> fence_cut) + 2;
        const Lanes shared_doubt = (abs(s) + abs(e) + 2 * clearance_doubt) * (2 * fence_doubt);
        Lanes inside_at_crossing = -1;
        Lanes inside_at_end = -1;
        for (const RoughPlane& rough : std::span{terrain_.rough_planes_[triangle.index]}.last<3>()) {
            const LocalPlane fence = local(rough);
            if (fence.at_middle == -height_max) {
                continue;
            }
            const Lanes f0 = (fence.height(origins_) - fence_tolerance * unit) >> fence_cut;
            const Lanes f1 = (fence.height(targets_) - fence_tolerance * unit) >> fence_cut;
            const Lanes outside = f1 * s - f0 * e;
            const Lanes doubt = (abs(f0) + abs(f1)) * clearance_doubt + shared_doubt;
            may_sweep = may_sweep & ~(outside > doubt);
            may_rescue = may_rescue & (f1 < fence_doubt);
            if (!(may_sweep | may_rescue).any()) {
                return {0, 0, 0, 0};
            }
            inside_at_crossing = inside_at_crossing & (outside + doubt < 0);
            inside_at_end = inside_at_end & (f1 < -fence_doubt);
        }
        const Lanes under = at_end < sunk_height - doubt_;
        // Cut heights keep their signs only within half a move before the start.
        const Lanes starts_clear =
            (triangle.at_start > sunk_height + doubt_) & (s * 3 > e + 4 * clearance_doubt);
        return {may_sweep, may_rescue, may_sweep & under & starts_clear & inside_at_crossing,
                may_rescue & under & (at_end + radii_ > -rescue_depth * unit + doubt_) & inside_at_end};
    }

    const Terrain& terrain_;
    Work& work_;
    Lanes radii_;
    Points origins_{};
    Points targets_{};
    Lanes astray_;
    std::array<std::int32_t, 3> box_low_{};  ///< In whole units, as is the middle.
    std::array<std::int32_t, 3> box_high_{};
    std::array<std::int32_t, 3> middle_{};
    std::int32_t reach_ = 0;  ///< Steps from the middle along each axis. Nothing is settled beyond it.
    std::int32_t doubt_ = 0;  ///< The most by which a height here and the game's differ.
    std::size_t count_ = 0;
    std::array<Nearby, 256> listed_;  // NOLINT(*-member-init): only what is written is read.
};

}  // namespace kartstep::dkr
