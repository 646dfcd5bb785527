#include <algorithm>

#include "math/inlining.hpp"
#include "track/dkr/sieve.hpp"
#include "track/dkr/terrain.hpp"

// Colliding wheels with a terrain.

namespace kartstep::dkr {

/// The game takes the wheels one after another. None depends on another, so here all four go together.
class Terrain::Collider {
public:
    Collider(const Terrain& terrain, const std::array<Float3, 4>& origins, std::array<Float3, 4>& targets,
             const std::array<Float32, 4>& radii, Work& work)
        : terrain_{terrain},
          origins_{origins},
          targets_{targets},
          radii_{radii},
          work_{work},
          sieve_{terrain, origins, targets, radii, work} {}

    /// Each wheel is pushed out of the first triangle that its move meets, until it meets none, and then
    /// out of the first that would rescue it, until none would.
    Collision run() {
        while ((sweeping_ | rescuing_).any()) {
            std::array<std::uint32_t, 4> firsts{none, none, none, none};
            const Lanes may_need_rescue = find(firsts);
            (sweeping_ | rescuing_).for_each([&](std::size_t wheel) {
                const bool is_sweeping = sweeping_[wheel] != 0;
                if (firsts[wheel] == none) {
                    end_phase(wheel, is_sweeping && may_need_rescue[wheel] != 0);
                } else if (is_sweeping ? meet(wheel, firsts[wheel])
                                       : push_out(wheel, plane_of(firsts[wheel]));
                           ++pushes_[wheel] > pushes_max) {
                    move_target(wheel, origins_[wheel]);
                    end_phase(wheel, is_sweeping);
                }
            });
        }
        return collision_;
    }

private:
    static constexpr std::uint32_t none = 0xffff'ffff;
    /// The game undoes the move at the eleventh triangle.
    static constexpr int pushes_max = 10;
    /// Units of work to try a triangle in the game's arithmetic, or to push a wheel out of it.
    static constexpr std::uint64_t exact_work = 100;

    /// Finds each wheel's first triangle, and returns the mask of those that one may rescue.
    Lanes find(std::array<std::uint32_t, 4>& firsts) const {
        Lanes may_need_rescue = 0;
        sieve_.sift(sweeping_ | rescuing_, [&](std::uint32_t triangle, const Sieve::Verdict& verdict) {
            may_need_rescue = may_need_rescue | verdict.may_rescue;
            const Lanes sure = choose(sweeping_, verdict.sweeps, verdict.rescues);
            choose(sweeping_, verdict.may_sweep, verdict.may_rescue).for_each([&](std::size_t wheel) {
                if (triangle < firsts[wheel] && (sure[wheel] != 0 || touches(wheel, triangle))) {
                    firsts[wheel] = triangle;
                }
            });
        });
        return may_need_rescue;
    }

    void end_phase(std::size_t wheel, bool goes_on_to_rescue) {
        sweeping_.set(wheel, 0);
        rescuing_.set(wheel, goes_on_to_rescue ? -1 : 0);
        pushes_[wheel] = 0;
    }

    [[nodiscard]] const Plane& plane_of(std::uint32_t triangle) const {
        return terrain_.planes_[triangle][0];
    }

    [[nodiscard]] Float32 clearance(std::size_t wheel, const Plane& plane, const Float3& point) const {
        return plane.height(point) - radii_[wheel];
    }

    /// In the game's own arithmetic: whether the move meets the triangle or, after that phase, is rescued by
    /// it.
    KARTSTEP_NOINLINE KARTSTEP_FLATTEN bool touches(std::size_t wheel, std::uint32_t triangle) const {
        work_.add(exact_work);
        const Float3& origin = origins_[wheel];
        Float3 point = targets_[wheel];
        const Float32 at_end = clearance(wheel, plane_of(triangle), point);
        if (at_end >= sunk) {
            return false;
        }
        if (sweeping_[wheel] != 0) {
            const Float32 at_start = clearance(wheel, plane_of(triangle), origin);
            if (at_start < sunk) {
                return false;
            }
            point = origin + (point - origin) * (at_start / (at_start - at_end));
        } else if (at_end <= -(radii_[wheel] + f32(rescue_depth))) {
            return false;
        }
        return std::ranges::all_of(std::span{terrain_.planes_[triangle]}.last<3>(), [&](const Plane& fence) {
            return fence.height(point) <= f32(fence_tolerance);
        });
    }

    void meet(std::size_t wheel, std::uint32_t triangle) {
        work_.add(exact_work);
        const Plane& plane = plane_of(triangle);
        const Float3 normal = plane.normal();
        const Ground ground = terrain_.grounds_[triangle];
        if (Float3& target = targets_[wheel]; normal.y >= 0.707_f32 && ground != Ground::stone) {
            target.y =
                (radii_[wheel] - (target.x * normal.x + target.z * normal.z + plane.offset())) / normal.y;
            sieve_.move_target(wheel, &Float3::y, target);
        } else {
            push_out(wheel, plane);
            if (normal.y < 0.45_f32 && wheel >= last_at_wall_) {
                collision_.wall_normal = normal;
                last_at_wall_ = wheel;
            }
        }
        if (std::optional<Footing>& footing = collision_.footings[wheel];
            !footing || footing->ground <= ground) {
            footing = {ground, terrain_.facets_[triangle].material};
        }
    }

    KARTSTEP_NOINLINE KARTSTEP_FLATTEN void push_out(std::size_t wheel, const Plane& plane) {
        move_target(wheel, targets_[wheel] - plane.normal() * clearance(wheel, plane, targets_[wheel]));
    }

    void move_target(std::size_t wheel, const Float3& target) {
        targets_[wheel] = target;
        for (const auto coordinate : {&Float3::x, &Float3::y, &Float3::z}) {
            sieve_.move_target(wheel, coordinate, target);
        }
    }

    const Terrain& terrain_;
    const std::array<Float3, 4>& origins_;
    std::array<Float3, 4>& targets_;
    const std::array<Float32, 4>& radii_;
    Work& work_;
    Lanes sweeping_ = -1;  ///< Masks of the wheels in each phase.
    Lanes rescuing_ = 0;
    std::array<int, 4> pushes_{};
    std::size_t last_at_wall_ = 0;
    Collision collision_;
    Sieve sieve_;
};

KARTSTEP_FLATTEN_TWICE Collision Terrain::collide(const std::array<Float3, 4>& origins,
                                                  std::array<Float3, 4>& targets,
                                                  const std::array<Float32, 4>& radii, Work& work) const {
    return Collider{*this, origins, targets, radii, work}.run();
}

}  // namespace kartstep::dkr
