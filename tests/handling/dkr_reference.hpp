#pragma once

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>
#include <cstddef>
#include <cstdint>

// Diddy Kong Racing's forward speed in hardware floating point, as the game computes it. It follows the
// specification's steps and letters, and shares nothing with the integer model that it checks.

namespace kartstep::test::reference {

static_assert(FLT_EVAL_METHOD == 0, "every operation must round to its own type");

enum class Wheel : std::uint8_t { road, grass, sand, zipper, none };

struct Rules {
    std::array<float, 14> table{0.10F, 0.12F, 0.15F, 0.17F, 0.19F, 0.21F, 0.25F,
                                0.28F, 0.29F, 0.30F, 0.32F, 0.34F, 0.34F, 0.34F};
    bool vitamin_b = false;
    bool bogus_bananas = false;
    bool velocity_101 = false;  ///< The write-up's speed limit of 63 and downhill divisor of 0.5.
};

struct Tick {
    bool a = false;
    bool b = false;
    bool r = false;
    int stick_x = 0;
    int stick_y = 0;
    std::array<Wheel, 4> wheels{};
    int pitch = 0;  ///< In steps of 2^-16.
    int bananas = 0;
    int boost = 0;
};

struct Car {
    float v = 0;
    float t = 0;
    float b = 0;
    int d = 0;
    int z = 0;
};

constexpr float single(double value) {
    return static_cast<float>(value);
}

inline void work_controls(Car& car, const Rules& rules, const Tick& tick) {
    auto& [v, t, b, d, z] = car;
    const float limit = rules.velocity_101 ? 63 : 50;
    v = std::clamp(v, -limit, limit);
    if (t > 0) {
        t = single(t - 0.1);
    }
    if (tick.a) {
        t = 1;
    }
    if (tick.b && b < 1) {
        b = single(b + 0.2);
    } else if (!tick.b && b > 0.05) {
        b = single(b - 0.1);
    }
    if (tick.boost != 0) {
        z = tick.boost;
    }
    if (d == 0 && tick.r && v < -3 && std::abs(tick.stick_x) > 15) {
        d = tick.stick_x > 0 ? 1 : -1;
    }
    if (v > -2 || !tick.r) {
        d = 0;
    }
}

inline float multiplier(const Car& car, const Rules& rules, const Tick& tick) {
    const int n = std::min(tick.bananas, rules.vitamin_b ? 20 : 10) * (rules.bogus_bananas ? -1 : 1);
    const float m = 1 + static_cast<float>(n) * 0.025F;
    return car.d != 0 ? single(m * 1.1) : m;
}

inline float mean_drag(const Tick& tick) {
    float k = 0;
    float counted = 0;
    for (const Wheel wheel : tick.wheels) {
        if (wheel != Wheel::none) {
            k += wheel == Wheel::grass ? 0.007F : wheel == Wheel::sand ? 0.01F : 0.004F;
            counted += 1;
        }
    }
    return k / counted;
}

inline float engine(float v, const Rules& rules) {
    const float u = std::min(std::abs(v), 12.0F);
    const auto i = static_cast<std::size_t>(u);
    const float f = u - static_cast<float>(i);
    const float upper = rules.table[i + 1] * f;
    const float e = single(upper + rules.table[i] * (1.0 - f));
    return single(e * 1.7);
}

inline float slope_pull(const Rules& rules, const Tick& tick) {
    const float p = static_cast<float>(tick.pitch) / 65536;
    float c = p >= 0 ? 0 : std::max(single(-p - 0.3), 0.0F);
    if (c > 0.1) {
        c = 0.1F;
    }
    const float divisor = rules.velocity_101 && p < 0 ? 0.5F : 4 - 35 * c;
    return 2 * (0.45F * (p / divisor));
}

inline Car after(Car car, const Rules& rules, const Tick& tick) {
    work_controls(car, rules, tick);
    auto& [v, t, b, d, z] = car;
    const float k = mean_drag(tick);
    if (z == 0 && std::ranges::count(tick.wheels, Wheel::zipper) > 0) {
        z = 45;
    }
    v -= !tick.a && v < 1 ? 8 * (v * k) : (v * std::abs(v)) * k;
    float e = engine(v, rules) * multiplier(car, rules, tick);
    if (z > 0) {
        t = 1;
        e = e != 0 ? 2 : 0;
        z -= 2;
    } else {
        z = 0;
    }
    if (-2 < v && v < 3 && tick.b && !tick.a && tick.stick_y < -25) {
        v += single((3.0 - v) * 0.15);
        b = 0;
    }
    v -= e * t;
    if (std::abs(v) < 0.04) {
        v = 0;
    }
    const float w = single(static_cast<double>(b * e) * 0.32);
    v = v < 0 ? std::min(v + w, 0.0F) : std::max(v - w, 0.0F);
    if (b < 0.9) {
        v += slope_pull(rules, tick);
    }
    return car;
}

}  // namespace kartstep::test::reference
