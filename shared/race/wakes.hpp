#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "math/inlining.hpp"
#include "race/race.hpp"
#include "race/state.hpp"

namespace kartstep {

/// The slipstream behind each kart, as it is before any has moved in a tick.
class Wakes {
public:
    Wakes(const Race& race, const RaceState& state) : state_{state} {
        for (std::size_t index = 0; race.setup().kart_contacts && index < race.kart_count(); ++index) {
            if (const KartState& kart = state.karts[index]; !kart.is_out()) {
                const Vec2 onward = normalized(kart.body.travel);
                wakes_[count_++] = {Point::steps(kart.body.position.x), Point::steps(kart.body.position.z),
                                    onward.x.raw() >> 16, onward.z.raw() >> 16, &kart.body};
            }
        }
    }

    /// Metres to the nearest kart whose wake this one is in; 0 if there is none.
    [[nodiscard]] KARTSTEP_NOINLINE KARTSTEP_FLATTEN Fixed distance(std::size_t index) const {
        const Body& body = state_.karts[index].body;
        const std::int64_t x = Point::steps(body.position.x);
        const std::int64_t z = Point::steps(body.position.z);
        Fixed nearest;
        for (std::size_t i = 0; i < count_; ++i) {
            const Wake& wake = wakes_[i];
            const Fixed aside = Fixed::from_raw((wake.z - z) * wake.onward_x - (wake.x - x) * wake.onward_z);
            const Fixed behind = Fixed::from_raw((wake.x - x) * wake.onward_x + (wake.z - z) * wake.onward_z);
            if (!is_within(aside, -Situation::wake_half_width, Situation::wake_half_width) ||
                !is_within(behind, kart_radius, Situation::wake_length)) [[likely]] {
                continue;
            }
            const Vec3 offset = wake.body->position - body.position;
            if ((nearest == Fixed{} || behind < nearest) && abs(offset.y) <= 3_fx &&
                project(flat(offset), body.travel) > Fixed{} &&
                project(wake.body->travel, body.travel) > Fixed{}) {
                nearest = behind;
            }
        }
        return nearest;
    }

private:
    /// Each number has 16 fraction bits, so that a product of two is a `Fixed`.
    struct Wake {
        std::int64_t x;
        std::int64_t z;
        std::int64_t onward_x;  ///< A unit vector, or zero at rest.
        std::int64_t onward_z;
        const Body* body;
    };
    static_assert(Point::fraction_bits == 16);

    [[nodiscard]] static constexpr bool is_within(Fixed value, Fixed low, Fixed high) {
        return static_cast<std::uint64_t>((value - low).raw()) <=
               static_cast<std::uint64_t>((high - low).raw());
    }

    const RaceState& state_;
    std::array<Wake, karts_max> wakes_;  // NOLINT(*-member-init): only what is written is read.
    std::size_t count_ = 0;
};

}  // namespace kartstep
