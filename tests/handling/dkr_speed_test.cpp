#include <bit>
#include <boost/test/unit_test.hpp>
#include <ios>
#include <set>

#include "handling/bench.hpp"
#include "math/random.hpp"
#include "tests/handling/dkr_reference.hpp"
#include "tests/support/effort.hpp"

namespace kartstep::test {
namespace {

using reference::Car;
using reference::Rules;
using reference::Tick;
using reference::Wheel;

std::uint32_t bits_of(float value) {
    return std::bit_cast<std::uint32_t>(value);
}

/// Loses nothing, so the model cannot hide spare bits: a binary32 number in steps of 2^-56 is an integer.
bool same(Exact model, float expected) {
    const double steps = static_cast<double>(expected) * 0x1p56;
    return steps == std::floor(steps) && model.raw() == static_cast<std::int64_t>(steps);
}

dkr::Tuning traced_tuning(const Rules& rules) {
    dkr::Tuning tuning;
    if (rules.table != Rules{}.table) {
        std::ranges::transform(rules.table, tuning.accel.begin(),
                               [](float entry) { return from_binary32_bits(bits_of(entry)).value(); });
    }
    if (rules.velocity_101) {
        tuning.speed_limit = Exact::whole(63);
        tuning.full_downhill = true;
    }
    return tuning;
}

/// The model and the reference side by side. The first tick on which they differ ends the test.
class Twins {
public:
    explicit Twins(const Rules& rules = {})
        : rules_{rules}, bench_{traced_tuning(rules), {rules.vitamin_b, rules.bogus_bananas}} {}

    [[nodiscard]] const Car& car() const { return car_; }
    [[nodiscard]] Car preview(const Tick& tick) const { return after(car_, rules_, tick); }

    const Car& run(const Tick& tick, int ticks = 1) {
        for (int i = 0; i < ticks; ++i) {
            const Car before = car_;
            car_ = preview(tick);
            bench_.step(bench_tick(tick));
            ++ticks_;
            const dkr::SpeedState& model = std::get<dkr::State>(bench_.state()).speed;
            if (!same(model.velocity, car_.v) || !same(model.throttle, car_.t) ||
                !same(model.brake, car_.b) || model.drift != car_.d || model.boost_timer != car_.z) {
                BOOST_FAIL("tick " << ticks_ << ": drift " << int{model.drift} << " for " << car_.d
                                   << ", boost timer " << model.boost_timer << " for " << car_.z << std::hex
                                   << ", velocity " << binary32_bits(model.velocity) << " for "
                                   << bits_of(car_.v) << " (from " << bits_of(before.v) << "), throttle "
                                   << binary32_bits(model.throttle) << " for " << bits_of(car_.t)
                                   << ", brake " << binary32_bits(model.brake) << " for " << bits_of(car_.b));
            }
        }
        return car_;
    }

private:
    [[nodiscard]] BenchTick bench_tick(const Tick& tick) const {
        BenchTick result{.input = {dkr::axis_from_stick(tick.stick_x), dkr::axis_from_stick(tick.stick_y)},
                         .pitch = Fixed::ratio(tick.pitch, 65536),
                         .bananas = tick.bananas,
                         .boost = tick.boost};
        result.input.set(button::a, tick.a);
        result.input.set(button::b, tick.b);
        result.input.set(button::r, tick.r);
        std::ranges::transform(tick.wheels, result.wheels.begin(), [&](Wheel wheel) {
            return wheel == Wheel::none ? nullptr : &materials_[static_cast<std::size_t>(wheel)];
        });
        return result;
    }

    std::array<Material, 4> materials_{
        {{}, {.surface = Surface::grass}, {.surface = Surface::sand}, {.zipper = true}}};
    Rules rules_;
    Bench bench_;
    Car car_;
    int ticks_ = 0;
};

/// Makes up rules, and inputs that change at a pace of their own on each drive.
class RandomDrive {
public:
    explicit RandomDrive(std::uint64_t seed) : random_{seed} {}

    Rules rules() {
        Rules rules{.vitamin_b = one_in(2), .bogus_bananas = one_in(2), .velocity_101 = one_in(3)};
        const int kind = pick(0, 5);
        for (float& entry : rules.table) {
            if (kind == 1 || kind == 2 || (kind == 3 && one_in(2))) {
                entry = kind == 1 || (kind == 3 && one_in(2)) ? 0.05F : 0.5F;
            } else if (kind != 0) {
                entry = std::bit_cast<float>(
                    static_cast<std::uint32_t>(random_.between(bits_of(0.05F), bits_of(0.5F))));
            }
        }
        return rules;
    }

    Tick next(const Twins& twins) {
        change_controls();
        change_ground();
        Tick tick = tick_;
        keep_to_part_1(tick, twins.car(), twins.preview(tick));
        return tick;
    }

private:
    bool one_in(int count) { return random_.chance(1, count); }
    int pick(int low, int high) { return static_cast<int>(random_.between(low, high)); }
    bool changes() { return one_in(patience_); }

    int stick() {
        constexpr std::array thresholds{0, 15, 16, 25, 26, 50, 51, 70};
        return one_in(2) ? pick(-70, 70)
                         : thresholds[random_.next() % thresholds.size()] * (one_in(2) ? 1 : -1);
    }

    int pitch() {
        // Level, the ends, the smallest slopes, and either side of -0.3 and -0.4, where the divisor bends.
        constexpr std::array edges{0, 0, 0, 65536, -65536, 1, -1, -19660, -19661, -26214, -26215};
        const int reach = 1 << pick(0, 16);
        return one_in(2)   ? edges[random_.next() % edges.size()]
               : one_in(2) ? pick(-reach, reach)
                           : pick(-65536, 65536);
    }

    void change_controls() {
        tick_.a = changes() ? pick(0, 99) < a_percent_ : tick_.a;
        tick_.b = changes() ? one_in(3) : tick_.b;
        tick_.r = changes() ? one_in(2) : tick_.r;
        tick_.stick_x = changes() ? stick() : tick_.stick_x;
        tick_.stick_y = changes() ? stick() : tick_.stick_y;
        tick_.bananas = changes() ? pick(0, one_in(8) ? bananas_max : 25) : tick_.bananas;
        tick_.boost = boosts_ && one_in(60) ? pick(1, 75) : 0;
    }

    void change_ground() {
        tick_.pitch = hills_ && changes() ? pitch() : tick_.pitch;
        if (changes()) {
            do {
                for (Wheel& wheel : tick_.wheels) {
                    wheel = boosts_ && one_in(16) ? Wheel::zipper
                            : one_in(4)           ? Wheel::none
                                                  : static_cast<Wheel>(pick(0, 2));
                }
            } while (std::ranges::count(tick_.wheels, Wheel::none) == 4);
        }
    }

    /// Moves the stick just clear of the three rules that take over from the exact model.
    void keep_to_part_1(Tick& tick, const Car& before, const Car& then) {
        const int shake = std::max(before.b, then.b) > 0.39F || tick.b ? 25 : 0;
        const bool may_spin_turn = tick.r && std::max(before.v, then.v) > 2;
        if (may_spin_turn) {
            tick.stick_x = std::clamp(tick.stick_x, shake - 50, 50 - shake);
        }
        const bool shake_may_decide_drift =
            shake > 0 && tick.r && before.d == 0 && before.v < -3 && std::abs(tick.stick_x) <= 15 + shake;
        if (shake_may_decide_drift) {
            tick.stick_x = tick.stick_x < 0 ? -41 : 41;
        }
        ticks_steering_out_ = tick.stick_x * before.d <= -26 ? ticks_steering_out_ + 1 : 0;
        if (ticks_steering_out_ == 41) {
            tick.stick_x = -25 * before.d;
            ticks_steering_out_ = 0;
        }
    }

    Random random_;
    int patience_ = 1 << pick(0, 7);
    int a_percent_ = 25 * pick(0, 4);
    bool boosts_ = one_in(2);
    bool hills_ = !one_in(3);
    Tick tick_;
    int ticks_steering_out_ = 0;
};

boost::test_tools::assertion_result rounds_to(float value, double hundredths) {
    boost::test_tools::assertion_result close{std::abs(value - hundredths) < 0.005};
    close.message() << value;
    return close;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(dkr_speed)

BOOST_AUTO_TEST_CASE(random_drives_match_hardware_floating_point_bit_for_bit) {
#ifdef NDEBUG
    const std::int64_t drives = cases(2000);
#else
    const std::int64_t drives = cases(200);
#endif
    int at_limit = 0, at_high_limit = 0, reversing = 0, drifting = 0, creeping = 0, braking_hard = 0;
    for (std::int64_t seed = 0; seed < drives; ++seed) {
        BOOST_TEST_CONTEXT("seed " << seed) {
            RandomDrive drive{static_cast<std::uint64_t>(seed)};
            Twins twins{drive.rules()};
            for (int tick = 0; tick < 1000; ++tick) {
                const Car& car = twins.run(drive.next(twins));
                at_limit += car.v < -50 ? 1 : 0;
                at_high_limit += car.v < -63 ? 1 : 0;
                reversing += car.v > 3 ? 1 : 0;
                drifting += car.d != 0 ? 1 : 0;
                creeping += car.v > 0 && car.v < 1e-7F ? 1 : 0;
                braking_hard += car.b > 1.1F ? 1 : 0;
            }
        }
    }
    // The drives prove little unless they reach the corners of the model.
    BOOST_TEST(at_limit > 0);
    BOOST_TEST(at_high_limit > 0);
    BOOST_TEST(reversing > 0);
    BOOST_TEST(drifting > 0);
    BOOST_TEST(creeping > 0);
    BOOST_TEST(braking_hard > 0);
}

BOOST_AUTO_TEST_CASE(every_pitch_pulls_as_in_hardware) {
    for (const bool velocity_101 : {false, true}) {
        Twins twins{{.velocity_101 = velocity_101}};
        for (int pitch = 0; pitch <= 65536; ++pitch) {
            twins.run({.pitch = pitch});
            twins.run({.pitch = -pitch});
        }
        BOOST_TEST(twins.car().v != 0);
    }
}

// The weakest engine times the smallest brake residue is what needs all 56 fraction bits.
BOOST_AUTO_TEST_CASE(parked_cars_creep_and_pull_away_as_in_hardware) {
    std::set<float> residues;
    float creep_min = 1;
    for (std::int64_t seed = 0; seed < cases(100); ++seed) {
        BOOST_TEST_CONTEXT("seed " << seed) {
            Random random{static_cast<std::uint64_t>(seed), 1};
            const auto pick = [&](int low, int high) { return static_cast<int>(random.between(low, high)); };
            Rules rules = RandomDrive{random.next()}.rules();
            if (seed % 2 == 0) {
                rules.table[0] = 0.05F;
                rules.vitamin_b = rules.bogus_bananas = true;
            }
            Twins twins{rules};
            for (int press = 0; press < 12; ++press) {
                const int bananas = pick(10, 25);
                twins.run({.b = true, .bananas = bananas}, pick(1, 7));
                const Car parked = twins.run({.bananas = bananas}, 14);
                residues.insert(parked.b);
                creep_min = parked.v > 0 ? std::min(creep_min, parked.v) : creep_min;

                for (const Tick& away : {Tick{.a = true}, Tick{.boost = 1}, Tick{.pitch = pick(-3, 3)},
                                         Tick{.b = true, .stick_y = -70}}) {
                    Twins{twins}.run(away, 2);
                }
            }
        }
    }
    BOOST_TEST(residues.size() > 10U);
    BOOST_TEST(creep_min < 0x1p-32F);
}

BOOST_AUTO_TEST_CASE(top_speed_is_a_rounding_stall_on_tick_177) {
    Twins twins;
    BOOST_TEST(bits_of(twins.run({.a = true}, 176).v) != 0xc140553fU);
    BOOST_TEST(bits_of(twins.run({.a = true}).v) == 0xc140553fU);
    BOOST_TEST(bits_of(twins.run({.a = true}, 300).v) == 0xc140553fU);
    BOOST_TEST(rounds_to(twins.car().v, -12.02));
}

BOOST_AUTO_TEST_CASE(top_speeds_are_the_known_ones) {
    const auto settled = [](const Tick& tick, const Rules& rules = {}) {
        return -Twins{rules}.run(tick, 600).v;
    };
    const auto all = [](Wheel wheel) { return std::array{wheel, wheel, wheel, wheel}; };
    BOOST_TEST(rounds_to(settled({.a = true, .bananas = 10}), 13.44));
    BOOST_TEST(rounds_to(settled({.a = true, .bananas = 25}), 13.44));
    BOOST_TEST(rounds_to(settled({.a = true, .wheels = all(Wheel::grass)}), 8.38));
    BOOST_TEST(rounds_to(settled({.a = true, .wheels = all(Wheel::sand)}), 6.57));
    BOOST_TEST(rounds_to(settled({.a = true, .r = true, .stick_x = 70}), 12.61));
    BOOST_TEST(rounds_to(settled({.b = true, .stick_y = -70}), -2.82));
    BOOST_TEST(rounds_to(settled({.a = true, .boost = 45}), 22.36));
    BOOST_TEST(rounds_to(settled({.boost = 45}), 50.4));
    BOOST_TEST(rounds_to(settled({.boost = 45}, {.velocity_101 = true}), 62.5));
}

BOOST_AUTO_TEST_CASE(the_throttle_rests_just_below_zero) {
    Twins twins;
    twins.run({.a = true});
    BOOST_TEST(bits_of(twins.run({}, 10).t) == 0xb39ccccdU);
    BOOST_TEST(bits_of(twins.run({}, 100).t) == 0xb39ccccdU);
}

BOOST_AUTO_TEST_CASE(the_second_brake_press_reaches_1_2) {
    Twins twins;
    BOOST_TEST(twins.run({.b = true}, 5).b == 1.0F);
    BOOST_TEST(twins.run({.b = true}, 20).b == 1.0F);
    BOOST_TEST(twins.run({}, 20).b < 0);
    BOOST_TEST(twins.car().v > 0);
    BOOST_TEST(rounds_to(twins.run({.b = true}, 20).b, 1.2));
}

BOOST_AUTO_TEST_CASE(every_stick_position_has_an_axis_value) {
    for (int stick = -70; stick <= 70; ++stick) {
        BOOST_TEST(dkr::stick_from_axis(dkr::axis_from_stick(stick)) == stick);
    }
    BOOST_TEST(dkr::stick_from_axis(-128) == -70);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
