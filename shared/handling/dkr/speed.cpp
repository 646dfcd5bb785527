#include "handling/dkr/speed.hpp"

#include <algorithm>
#include <array>

#include "math/inlining.hpp"

namespace kartstep::dkr {
namespace {

constexpr Exact zero;
constexpr Exact one = Exact::whole(1);
constexpr Exact tenth64 = nearest64(1, 10);
constexpr Exact zipper_drag = nearest32(4, 1000);
constexpr std::int16_t zipper_boost = 45;

constexpr Exact multiplier_for(int bananas, bool drifting) {
    constexpr Exact per_banana = nearest32(25, 1000);
    constexpr Exact drift_bonus = nearest64(11, 10);
    const Exact multiplier = round32(one + round32(Exact::from_raw(per_banana.raw() * bananas)));
    return drifting ? multiply64_32(multiplier, drift_bonus) : multiplier;
}

/// For each count from the lowest up: without a drift, and with one.
constexpr auto banana_multipliers = [] {
    std::array<std::array<Exact, 2>, 2 * counted_bananas_max + 1> table{};
    for (std::size_t i = 0; i < table.size(); ++i) {
        const int bananas = static_cast<int>(i) - counted_bananas_max;
        table[i] = {multiplier_for(bananas, false), multiplier_for(bananas, true)};
    }
    return table;
}();

Exact banana_multiplier(const SpeedState& state, const Situation& situation) {
    const int row = counted_bananas(situation) + counted_bananas_max;
    return banana_multipliers[static_cast<std::size_t>(row)][state.drift != 0 ? 1 : 0];
}

Exact wheel_drag(const Tuning& tuning, const Material& material) {
    const Exact drag =
        material.zipper ? zipper_drag : tuning.drag[static_cast<std::size_t>(material.surface)];
    if (material.speed_factor == 1_fx) {
        return drag;
    }
    // Top speed goes with the inverse root of drag.
    const Fixed scaled = drag.to_fixed() / (material.speed_factor * material.speed_factor);
    return round32(Exact::from_fixed(std::min(scaled, 0.05_fx)));
}

Exact mean_drag(const Tuning& tuning, const Situation& situation) {
    // Adding a binary32 number up four times gives exactly four times it, whatever the third sum lost.
    if (const Material* const only = situation.only_material()) {
        return wheel_drag(tuning, *only);
    }
    Exact sum;
    int count = 0;
    for (const Material* wheel : situation.wheels) {
        if (wheel != nullptr) {
            sum = round32(sum + wheel_drag(tuning, *wheel));
            ++count;
        }
    }
    return count == 3 ? divide32(sum, Exact::whole(3)) : sum.scaled(-count / 2);
}

/// Worked with the velocity scaled to between 1/2 and 1, which changes no rounding, because its square
/// can be far above 128 or below 2^-56.
Exact after_drag(Exact velocity, Exact drag, bool accelerating) {
    const int exponent = bit_length(magnitude(velocity.raw())) - Exact::fraction_bits;
    const Exact scaled = velocity.scaled(-exponent);
    const Exact loss = !accelerating && velocity < one
                           ? multiply32(scaled, drag).scaled(3)
                           : multiply32(multiply32(scaled, abs(scaled)), drag).scaled(exponent);
    // The game's drags never get this far, but a tuned one must not fling the kart backward.
    if (abs(loss) > abs(scaled)) {
        return zero;
    }
    return round32(scaled - loss).scaled(exponent);
}

Exact engine_force(const Tuning& tuning, Exact velocity, Exact multiplier) {
    constexpr Exact gain = nearest64(17, 10);
    const Exact speed = std::min(abs(velocity), Exact::whole(12));
    const auto index = static_cast<std::size_t>(speed.floor());
    const Exact fraction = speed - Exact::whole(speed.floor());
    Exact force = tuning.accel[index];
    if (fraction != zero) {
        // Scaled by 64, so that the binary64 product keeps its last bits.
        const Exact upper = multiply32(tuning.accel[index + 1].scaled(6), fraction);
        const Exact lower = multiply64(force.scaled(6), round64(one - fraction));
        force = round64_32(upper + lower).scaled(-6);
    }
    force = multiply64_32(force, gain);
    return multiplier == one ? force : multiply32(force, multiplier);
}

void reverse(SpeedState& state, Input input) {
    constexpr Exact rate = nearest64(15, 100);
    if (input.held(button::b) && !input.held(button::a) && stick_from_axis(input.y) < -25 &&
        state.velocity > Exact::whole(-2) && state.velocity < Exact::whole(3)) {
        state.velocity =
            round32(state.velocity + multiply64_32(round64(Exact::whole(3) - state.velocity), rate));
        state.brake = zero;
    }
}

Exact after_drive(const SpeedState& state, Exact force) {
    constexpr Exact dead_zone = nearest64(4, 100);
    const Exact velocity =
        round32(state.velocity - (state.throttle == one ? force : multiply32(force, state.throttle)));
    return abs(velocity) < dead_zone ? zero : velocity;
}

Exact after_braking(const SpeedState& state, Exact force) {
    constexpr Exact gain = nearest64(32, 100);
    if (state.brake == zero) {
        return state.velocity;
    }
    // A released brake rests a hair off zero. Scaled to between 2 and 4, it keeps the products on their quick
    // path.
    const int exponent = bit_length(magnitude(state.brake.raw())) - Exact::fraction_bits - 2;
    const Exact loss = multiply64_32(multiply32(state.brake.scaled(-exponent), force), gain).scaled(exponent);
    return state.velocity < zero ? std::min(round32(state.velocity + loss), zero)
                                 : std::max(round32(state.velocity - loss), zero);
}

/// The pitch over a divisor of 4, which falls to 1/2 on steep descents.
Exact slope_share(const Tuning& tuning, Exact pitch) {
    constexpr Exact steep = nearest64(3, 10);
    constexpr Exact tenth32 = nearest32(1, 10);
    if (pitch < zero && tuning.full_downhill) {
        return pitch.scaled(1);
    }
    if (-pitch <= steep) {
        return pitch.scaled(-2);
    }
    const Exact excess = round64_32(-pitch - steep);
    return divide32(
        pitch, round32(Exact::whole(4) - multiply32(Exact::whole(35), excess > tenth64 ? tenth32 : excess)));
}

Exact after_slope(const Tuning& tuning, const SpeedState& state, Exact pitch) {
    constexpr Exact holding_brake = nearest64(9, 10);
    constexpr Exact gravity = nearest32(45, 100);
    if (state.brake >= holding_brake || pitch == zero) {
        return state.velocity;
    }
    return round32(state.velocity + multiply32(gravity, slope_share(tuning, pitch)).scaled(1));
}

}  // namespace

void update_pedals(const Tuning& tuning, SpeedState& state, Input input) {
    constexpr Exact fifth64 = nearest64(2, 10);
    constexpr Exact brake_rest = nearest64(5, 100);
    constexpr Exact just_released = round64_32(one - tenth64);
    state.velocity = std::clamp(state.velocity, -tuning.speed_limit, tuning.speed_limit);
    if (input.held(button::a)) {
        state.throttle = one;
    } else if (state.throttle == one) {
        state.throttle = just_released;
    } else if (state.throttle > zero) {
        state.throttle = round64_32(state.throttle - tenth64);
    }
    if (input.held(button::b)) {
        if (state.brake < one) {
            state.brake = round64_32(state.brake + fifth64);
        }
    } else if (state.brake > brake_rest) {
        state.brake = round64_32(state.brake - tenth64);
    }
}

void update_drift(SpeedState& state, Input input, int stick_x) {
    if (state.drift == 0 && state.velocity < Exact::whole(-3) && (stick_x > 15 || stick_x < -15)) {
        state.drift = stick_x > 0 ? 1 : -1;
    }
    if (state.velocity > Exact::whole(-2) || !input.held(button::r)) {
        state.drift = 0;
    }
}

bool spend_boost(SpeedState& state) {
    const bool pushing = state.boost_timer > 0;
    state.boost_timer = static_cast<std::int16_t>(pushing ? state.boost_timer - 2 : 0);
    return pushing;
}

KARTSTEP_FLATTEN void update_velocity(const Tuning& tuning, SpeedState& state, Input input,
                                      const Situation& situation, bool turned_round) {
    if (state.boost_timer == 0 && on_zipper(situation)) {
        state.boost_timer = zipper_boost;
    }
    const Exact drag = mean_drag(tuning, situation);
    state.velocity =
        after_drag(state.velocity, turned_round ? -drag : drag, turned_round || input.held(button::a));
    // The game spares a force of 0 from the boost, but no accepted table gives one.
    const bool boosting = spend_boost(state);
    const Exact force = boosting ? Exact::whole(2)
                                 : engine_force(tuning, state.velocity, banana_multiplier(state, situation));
    if (boosting) {
        state.throttle = one;
    }
    reverse(state, input);
    state.velocity = after_drive(state, force);
    state.velocity = after_braking(state, force);
    state.velocity = after_slope(tuning, state, Exact::from_fixed(situation.pitch));
}

}  // namespace kartstep::dkr
