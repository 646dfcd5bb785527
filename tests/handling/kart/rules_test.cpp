#include <algorithm>
#include <array>
#include <boost/test/unit_test.hpp>
#include <cmath>
#include <numbers>
#include <vector>

#include "content/vehicles.hpp"
#include "math/random.hpp"
#include "race/effects.hpp"
#include "tests/support/effort.hpp"
#include "tests/support/simulation.hpp"

namespace kartstep::test {
namespace {

using kart::Model;
namespace source = kart::source;

constexpr double dt = 1.0 / ticks_per_second;
constexpr double degree = std::numbers::pi / 180;
constexpr std::uint16_t drifting = button::a | button::r;

int ticks_for(Fixed seconds) {
    return static_cast<int>(std::lround(real(seconds) / dt));
}

boost::test_tools::assertion_result about(double value, double expected, double tolerance = 0.001) {
    boost::test_tools::assertion_result result{std::abs(value - expected) <= tolerance};
    result.message() << value << " is not " << expected;
    return result;
}

std::vector<kart::Tuning> builtin_karts() {
    std::vector<kart::Tuning> tunings;
    for (const char* name : {"kart/light", "kart/medium", "kart/heavy"}) {
        tunings.push_back(std::get<kart::Tuning>(builtin_vehicle(name).value().tuning));
    }
    return tunings;
}

/// The built-in karts and one with every key changed, so that no figure can be a constant of the code.
std::vector<kart::Tuning> karts() {
    kart::Tuning other;
    kart::Tuning::describe(other, [](const Field&, Fixed& value) { value *= 0.85_fx; });
    std::vector<kart::Tuning> tunings = builtin_karts();
    tunings.push_back(other);
    return tunings;
}

const Material& ground_of(Surface surface) {
    static const std::array materials{default_material(Surface::road), default_material(Surface::grass),
                                      default_material(Surface::sand), default_material(Surface::ice)};
    return materials[static_cast<std::size_t>(surface)];
}

/// The model alone, on a road and at top speed unless told otherwise.
struct KartRig {
    explicit KartRig(const kart::Tuning& chosen) : KartRig{chosen, chosen.top_speed} {}
    KartRig(const kart::Tuning& chosen, Fixed speed) : tuning{chosen}, state{.speed = speed} {
        on(Surface::road);
    }

    void on(const Material& material) {
        situation.wheels.fill(&material);
        situation.ground_ratings.fill(Model::rate_ground(tuning, material));
    }
    void on(Surface surface) { on(ground_of(surface)); }
    void take_off() { situation.wheels = {}; }

    /// Gives the speed afterward.
    double run(int ticks, std::uint16_t buttons = button::a, int stick = 0) {
        situation.input.x = static_cast<std::int8_t>(stick);
        situation.input.buttons = buttons;
        for (int tick = 0; tick < ticks; ++tick) {
            motion = Model::drive(tuning, state, situation);
            turn_rate = real((situation.heading - motion.heading).radians()) / dt;
            situation.heading = motion.heading;
            position += motion.travel;
        }
        return real(state.speed);
    }

    /// Hops, and drives the first tick of a drift to the right with the stick centred.
    void start_drift() {
        run(ticks_for(tuning.hop_seconds) - 1, drifting);
        run(1, drifting, 30);
    }

    /// Checks that from the next tick on the kart has this boost, and no longer than that.
    void expect_boost(std::size_t from, int ticks_spent = 0) {
        const kart::Boost& boost = tuning.boosts[from];
        state.steering = {};
        state.speed = tuning.top_speed + boost.speed;
        BOOST_TEST(about(run(ticks_for(boost.seconds) - ticks_spent), real(tuning.top_speed + boost.speed)));
        BOOST_TEST(about(run(1), real(tuning.top_speed + boost.speed) - real(tuning.boost_fade) * dt));
    }

    Reaction hit_wall(Fixed degrees) {
        const Vec2 normal = direction(motion.heading + Angle::from_degrees(90_fx + degrees));
        return Model::react(tuning, state, motion.heading,
                            {motion.travel, normal * dot(motion.travel, normal), normal});
    }

    [[nodiscard]] Readout readout() const { return Model::readout(tuning, state); }

    kart::Tuning tuning;
    kart::State state;
    Situation situation;
    Motion motion;
    Vec2 position;
    double turn_rate = 0;  ///< Radians a second to the right.
};

/// Metres a second made good by drifting to a charge, left and right in turn, on a road of any width.
double snaking_speed(const kart::Tuning& tuning, int level, int inward, bool steers_in_hop) {
    KartRig rig{tuning};
    int ticks = 0;
    Vec2 start;
    for (int drift = 0; drift < 8; ++drift) {
        if (drift == 4) {
            ticks = 0;
            start = rig.position;
        }
        const int side = drift % 2 == 0 ? 1 : -1;
        for (int held = 1; rig.readout().drift_charge < level; ++held, ++ticks) {
            const bool choosing = steers_in_hop || held >= ticks_for(tuning.hop_seconds);
            rig.run(1, drifting, side * (rig.state.drift != 0 ? inward : choosing ? 127 : 0));
        }
        rig.run(1);
        ++ticks;
    }
    return real(length(rig.position - start)) / (ticks * dt);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(kart_rules)

BOOST_AUTO_TEST_CASE(the_medium_kart_is_the_models_defaults_and_none_has_a_dead_zone) {
    BOOST_CHECK(builtin_karts()[1] == kart::Tuning{});
    for (const kart::Tuning& keys : builtin_karts()) {
        KartRig rig{keys};
        rig.run(1, button::a, 1);
        BOOST_TEST(rig.turn_rate > 0);
    }
}

BOOST_AUTO_TEST_CASE(the_throttle_pulls_less_toward_top_speed) {
    for (const kart::Tuning& keys : karts()) {
        KartRig rig{keys, {}};
        // dv/dt = a (1 - 3v / 4 top), stepped.
        const double asymptote = real(keys.top_speed) * 4 / 3;
        BOOST_TEST(
            about(rig.run(30), asymptote * (1 - std::pow(1 - real(keys.acceleration) * dt / asymptote, 30))));
        BOOST_TEST(rig.run(300) == real(keys.top_speed));
        BOOST_TEST(about(real(length(rig.motion.travel)), real(keys.top_speed) * dt));
    }
}

BOOST_AUTO_TEST_CASE(it_coasts_brakes_and_reverses) {
    for (const kart::Tuning& keys : karts()) {
        BOOST_TEST(about(KartRig{keys}.run(30, 0), real(keys.top_speed - keys.coasting)));
        KartRig rig{keys};
        BOOST_TEST(about(rig.run(15, button::a | button::b), real(keys.top_speed - keys.braking / 2)));
        BOOST_TEST(about(rig.run(120, button::b, 127), -real(keys.reverse_speed)));
        BOOST_TEST(rig.turn_rate < 0);
        BOOST_TEST(rig.run(120, 0) == 0);
    }
}

BOOST_AUTO_TEST_CASE(slopes_bananas_and_materials_scale_the_top_speed) {
    for (const kart::Tuning& keys : karts()) {
        Material slow = ground_of(Surface::road);
        slow.speed_factor = 0.75_fx;
        for (const Fixed pitch : {0.25_fx, -0.25_fx}) {
            KartRig rig{keys};
            rig.on(slow);
            rig.situation.pitch = pitch;
            rig.situation.bananas = 12;
            BOOST_TEST(about(rig.run(200), real(keys.top_speed) * 0.75 * (1 - real(keys.slope_loss * pitch)) *
                                               (1 + 10 * real(keys.banana_gain))));
        }
    }
}

BOOST_AUTO_TEST_CASE(off_road_slows_unless_boosting) {
    for (const kart::Tuning& keys : karts()) {
        for (const Surface surface : {Surface::grass, Surface::sand}) {
            KartRig rig{keys};
            rig.on(surface);
            BOOST_TEST(about(rig.run(6), real(keys.top_speed - keys.off_road_braking / 5)));
            BOOST_TEST(about(
                rig.run(60),
                real(keys.top_speed * (surface == Surface::grass ? keys.grass_speed : keys.sand_speed))));
            Model::boost(keys, rig.state, 3);
            BOOST_TEST(about(rig.run(40), real(keys.top_speed + keys.boosts[source::item + 2].speed)));
        }
    }
}

BOOST_AUTO_TEST_CASE(steering_builds_up_costs_speed_and_is_quicker_when_slow) {
    for (kart::Tuning keys : karts()) {
        KartRig rig{keys};
        rig.run(2, button::a, 127);
        BOOST_TEST(about(real(rig.state.steering), 2 * dt / real(keys.steer_seconds)));
        BOOST_TEST(about(rig.run(60, button::a, 127), real(keys.top_speed * (1_fx - keys.steer_loss))));
        BOOST_TEST(
            about(rig.turn_rate / degree, real(lerp(keys.turn_rate, keys.turn_rate_slow, keys.steer_loss))));

        keys.dead_zone = 0.2_fx;
        KartRig dead{keys};
        dead.run(30, button::a, -25);
        BOOST_TEST(dead.turn_rate == 0);
        dead.run(30, button::a, -76);
        BOOST_TEST(about(real(dead.state.steering), -(76.0 / 127 - 0.2) / 0.8));
    }
}

BOOST_AUTO_TEST_CASE(the_travel_lags_the_nose_and_ice_halves_the_traction) {
    for (const kart::Tuning& keys : karts()) {
        for (const Surface surface : {Surface::road, Surface::ice}) {
            KartRig rig{keys};
            rig.on(surface);
            rig.run(150, button::a, 127);
            const Fixed lag = surface == Surface::ice ? keys.ice_slide_seconds : keys.slide_seconds;
            BOOST_TEST(about(real((heading_of(rig.motion.travel) - rig.motion.heading).radians()),
                             rig.turn_rate * real(lag)));
        }
        KartRig rig{keys};
        rig.on(Surface::ice);
        BOOST_TEST(about(rig.run(30, button::b), real(keys.top_speed - keys.braking * keys.ice_traction)));
    }
}

BOOST_AUTO_TEST_CASE(in_the_air_it_keeps_its_speed_and_steers_less) {
    for (const kart::Tuning& keys : karts()) {
        KartRig rig{keys, keys.top_speed / 2};
        rig.take_off();
        rig.situation.input.y = -127;
        BOOST_TEST(rig.run(30, button::a, 127) == real(keys.top_speed / 2));
        BOOST_TEST(about(rig.turn_rate / degree,
                         real((keys.turn_rate + keys.turn_rate_slow) / 2 * keys.air_steering)));
        BOOST_TEST(about(real(rig.motion.gravity_scale), 1 - real(keys.air_lift)));
    }
}

BOOST_AUTO_TEST_CASE(a_hop_is_the_same_under_any_tracks_gravity) {
    for (const Fixed gravity : {10_fx, 40_fx}) {
        const kart::Tuning keys;
        TrackData data = plain_data();
        data.gravity = gravity;
        Simulation simulation = alone_on(data, keys);
        const Fixed rest = simulation.body().position.y;
        Fixed peak;
        for (int tick = 0; tick < ticks_for(keys.hop_seconds); ++tick) {
            simulation.run(1, {.buttons = button::r});
            peak = max(peak, simulation.body().position.y - rest);
        }
        BOOST_TEST(about(real(peak), real(keys.gravity * keys.hop_seconds * keys.hop_seconds) / 8, 0.005));
        BOOST_TEST(about(real(simulation.body().position.y), real(rest)));
    }
}

BOOST_AUTO_TEST_CASE(a_drift_follows_a_hop_and_the_stick_sets_its_radius) {
    for (const kart::Tuning& keys : karts()) {
        KartRig rig{keys};
        rig.run(ticks_for(keys.hop_seconds) - 1, drifting, -127);
        BOOST_TEST(rig.readout().drift == 0);
        rig.run(1, drifting, -127);
        BOOST_TEST(rig.readout().drift == -1);
        for (const auto& [stick, radius] :
             {std::pair{-127, keys.drift_radius_tight}, std::pair{0, keys.drift_radius},
              std::pair{127, keys.drift_radius_wide}}) {
            const double speed = rig.run(30, drifting, stick);
            BOOST_TEST(about(speed, real(keys.top_speed * (1_fx - keys.drift_loss))));
            BOOST_TEST(about(speed / -rig.turn_rate, real(radius)));
            BOOST_TEST(real(rig.readout().body_yaw.degrees()) > 10);
        }
        while (rig.state.speed >= keys.drift_speed_min) {
            BOOST_TEST(rig.readout().drift == -1);
            rig.run(1, button::r | button::b);
        }
        rig.run(1, button::r);
        BOOST_TEST(rig.readout().drift == 0);
        rig.run(1);
        BOOST_TEST(!rig.readout().boosting);
    }
}

BOOST_AUTO_TEST_CASE(each_charge_gives_its_mini_turbo) {
    for (const kart::Tuning& keys : karts()) {
        for (std::size_t charge = 0; charge < kart::charge_count; ++charge) {
            KartRig rig{keys};
            rig.start_drift();
            rig.run(ticks_for(keys.charge_seconds[charge]) - 2, drifting);
            BOOST_TEST(rig.readout().drift_charge == static_cast<int>(charge));
            rig.run(1, drifting);
            BOOST_TEST(rig.readout().drift_charge == static_cast<int>(charge) + 1);
            rig.expect_boost(source::mini_turbo + charge);
        }
    }
}

BOOST_AUTO_TEST_CASE(a_wide_drift_charges_slowly_and_one_off_the_road_not_at_all) {
    for (const kart::Tuning& keys : karts()) {
        KartRig rig{keys};
        rig.start_drift();
        rig.run(10, drifting, -127);
        const Fixed before = rig.state.charge;
        rig.run(30, drifting, -127);
        rig.on(Surface::grass);
        rig.run(30, drifting, 127);
        BOOST_TEST(about(real(rig.state.charge - before), real(keys.drift_radius / keys.drift_radius_wide)));
    }
}

BOOST_AUTO_TEST_CASE(snaking_down_a_straight_is_slower_than_driving_it) {
    const auto best_of = [](const kart::Tuning& keys) {
        double best = 0;
        for (int level = 1; level <= 3; ++level) {
            for (const int inward : {-127, -60, -20, 0, 40, 127}) {
                best = std::max({best, snaking_speed(keys, level, inward, false),
                                 snaking_speed(keys, level, inward, true)});
            }
        }
        return best;
    };
    for (kart::Tuning keys : builtin_karts()) {
        BOOST_TEST_MESSAGE("snaking " << best_of(keys) << " of " << real(keys.top_speed));
        BOOST_TEST(best_of(keys) < real(keys.top_speed));
        keys.charge_seconds[0] = 0.4_fx;
        BOOST_TEST(best_of(keys) > real(keys.top_speed));
    }
}

BOOST_AUTO_TEST_CASE(items_and_zippers_boost) {
    for (const kart::Tuning& keys : karts()) {
        for (int level = 1; level <= boost_level_max; ++level) {
            KartRig rig{keys};
            Model::boost(keys, rig.state, level);
            BOOST_TEST(about(rig.run(3), real(keys.top_speed + keys.boost_acceleration / 10)));
            rig.expect_boost(source::item + static_cast<std::size_t>(level - 1), 3);
        }
        Material zipper = ground_of(Surface::road);
        zipper.zipper = true;
        KartRig rig{keys};
        rig.on(zipper);
        rig.run(5);
        rig.on(Surface::road);
        rig.expect_boost(source::zipper, 1);
    }
}

BOOST_AUTO_TEST_CASE(a_weaker_boost_never_cuts_a_stronger_one_short_and_outlasts_it) {
    kart::Tuning keys;
    keys.boosts[source::item] = {3_fx, 4_fx};
    const kart::Boost strong = keys.boosts[source::item + 2];
    KartRig rig{keys};
    Model::boost(keys, rig.state, 3);
    rig.run(20);
    Model::boost(keys, rig.state, 1);
    BOOST_TEST(about(rig.run(ticks_for(strong.seconds) - 20), real(keys.top_speed + strong.speed)));
    BOOST_TEST(about(rig.run(60), real(keys.top_speed) + 3));
}

BOOST_AUTO_TEST_CASE(the_start_gives_a_boost_nothing_or_a_burn_out) {
    for (const kart::Tuning& keys : karts()) {
        const auto started = [&](int ticks_early) {
            KartRig rig{keys, {}};
            for (int left = 90; left > 0; --left) {
                // An earlier rev that is let go of does not count.
                rig.situation.input.set(button::a, left <= ticks_early || left > 80);
                Model::count_down(keys, rig.state, rig.situation, left);
            }
            return rig;
        };
        started(1).expect_boost(source::start);
        started(ticks_for(keys.start_window_seconds)).expect_boost(source::start);
        for (const int early :
             {0, ticks_for(keys.start_window_seconds) + 1, ticks_for(keys.burnout_after_seconds)}) {
            BOOST_TEST(about(started(early).run(1), real(keys.acceleration) * dt));
        }
        KartRig burnt = started(ticks_for(keys.burnout_after_seconds) + 1);
        BOOST_TEST(burnt.run(ticks_for(keys.burnout_seconds)) == 0);
        BOOST_TEST(burnt.run(1) > 0);
    }
}

BOOST_AUTO_TEST_CASE(a_trick_needs_a_ramp_a_press_in_time_and_a_flight) {
    for (const kart::Tuning& keys : karts()) {
        const auto landed = [&](Fixed climb, int press_tick, int flight_ticks) {
            KartRig rig{keys};
            rig.situation.climb = climb / ticks_per_second;
            rig.run(1);
            rig.take_off();
            for (int tick = 1; tick <= flight_ticks; ++tick) {
                rig.run(1, tick == press_tick ? drifting : button::a);
            }
            BOOST_TEST(!rig.readout().boosting);
            rig.on(Surface::road);
            rig.run(1);
            return rig;
        };
        const int window = ticks_for(keys.trick_window_seconds);
        const int flight = ticks_for(keys.trick_air_seconds);
        landed(keys.trick_climb * 1.01_fx, window - 1, flight).expect_boost(source::trick, 1);
        BOOST_TEST(!landed(keys.trick_climb * 0.99_fx, 1, 30).readout().boosting);
        BOOST_TEST(!landed(keys.trick_climb * 2, window, 30).readout().boosting);
        BOOST_TEST(!landed(keys.trick_climb * 2, 1, flight - 1).readout().boosting);
    }
}

BOOST_AUTO_TEST_CASE(a_wake_charges_a_slipstream) {
    for (const kart::Tuning& keys : karts()) {
        KartRig rig{keys};
        rig.situation.wake_distance = keys.slipstream_reach + 0.1_fx;
        BOOST_TEST(rig.run(100) == real(keys.top_speed));
        rig.situation.wake_distance = keys.slipstream_reach;
        BOOST_TEST(rig.run(ticks_for(keys.slipstream_charge_seconds) - 1) == real(keys.top_speed));
        BOOST_TEST(rig.readout().drafting);
        rig.run(1);
        rig.situation.wake_distance = {};
        rig.expect_boost(source::slipstream, 1);
    }
}

BOOST_AUTO_TEST_CASE(a_wall_costs_by_its_angle_and_bounces) {
    for (const kart::Tuning& keys : karts()) {
        for (const Fixed degrees : {2_fx, 30_fx, 60_fx, 90_fx}) {
            KartRig rig{keys};
            const double speed = rig.run(1);
            rig.state.charge = 2_fx;
            const Reaction reaction = rig.hit_wall(degrees);
            const double sine = std::sin(real(degrees) * degree);
            BOOST_TEST(about(real(rig.state.speed),
                             speed * (1 - std::lerp(real(keys.wall_scrape), real(keys.wall_loss), sine))));
            BOOST_TEST(about(real(length(reaction.bounce)) / dt, speed * sine * real(keys.wall_bounce)));
            BOOST_TEST(about(real(reaction.turn.radians()), sine * (1 - sine) * real(keys.wall_deflection)));
            BOOST_TEST(reaction.crashed == (degrees > 45_fx));
            BOOST_TEST(rig.readout().drift_charge == 0);
        }
    }
}

BOOST_AUTO_TEST_CASE(oil_and_hits_spin_it_and_take_its_boosts) {
    for (const kart::Tuning& keys : karts()) {
        for (const Mishap mishap : {Mishap::oil, Mishap::spin}) {
            KartRig rig{keys};
            Model::boost(keys, rig.state, 3);
            Model::suffer(keys, rig.state, mishap, {});
            const int ticks = ticks_for(keys.spin_seconds);
            BOOST_TEST(about(rig.run(ticks - 1, button::a, 127),
                             real(keys.top_speed) - real(keys.spin_braking) * (ticks - 1) * dt));
            BOOST_TEST((rig.readout().spinning && !rig.readout().boosting && rig.turn_rate == 0));
            rig.run(1);
            BOOST_TEST(!rig.readout().spinning);
        }
    }
}

BOOST_AUTO_TEST_CASE(a_stun_and_the_grace_after_it_last_as_the_keys_say) {
    for (const kart::Tuning& keys : karts()) {
        Simulation simulation = alone_on(plain_data(), keys);
        const auto stun = [&] {
            const std::array effects{Effect{.kind = EffectKind::stun}};
            return apply_effects(simulation.race, simulation.state, effects,
                                 {simulation.latest, simulation.state.tick, 0});
        };
        BOOST_TEST(stun());
        simulation.run(ticks_for(keys.stun_seconds), accelerate);
        BOOST_TEST(real(simulation.readout().speed) == 0);
        simulation.run(1, accelerate);
        BOOST_TEST(real(simulation.readout().speed) > 0);
        simulation.run(ticks_for(keys.grace_seconds) - 2, accelerate);
        BOOST_TEST(!stun());
        simulation.run(1, accelerate);
        BOOST_TEST(stun());
    }
}

BOOST_AUTO_TEST_CASE(no_pattern_of_releases_is_ever_faster_than_holding_the_throttle) {
    Random random{18};
    for (std::int64_t i = 0; i < cases(100); ++i) {
        kart::Tuning keys;
        kart::Tuning::describe(keys, [&](const Field& field, Fixed& value) {
            value = i % 2 == 0 ? value : Fixed::from_raw(random.between(field.min, field.max));
        });
        std::array rigs{KartRig{keys, {}}, KartRig{keys, {}}};
        const std::int64_t rarity = random.between(2, 20);
        for (int stretch = 0; stretch < 15; ++stretch) {
            const auto surface = static_cast<Surface>(random.between(0, 3));
            const Fixed pitch = random.between(-0.5_fx, 0.5_fx);
            const auto level = static_cast<int>(random.between(-3, 3));
            const auto stick = static_cast<int>(random.between(-127, 127));
            for (KartRig& rig : rigs) {
                rig.on(surface);
                rig.situation.pitch = pitch;
                if (level > 0) {
                    Model::boost(keys, rig.state, level);
                }
            }
            for (int tick = 0; tick < 25; ++tick) {
                const std::uint16_t tapped = random.chance(1, rarity) ? std::uint16_t{0} : button::a;
                BOOST_REQUIRE(rigs[0].run(1, tapped, stick) <= rigs[1].run(1, button::a, stick) + 1e-6);
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(no_keys_or_inputs_take_the_state_out_of_its_range) {
    Random random{19};
    for (std::int64_t i = 0; i < cases(40); ++i) {
        kart::Tuning keys;
        kart::Tuning::describe(keys, [&](const Field& field, Fixed& value) {
            const std::array choices{field.min, field.max, value.raw()};
            value = Fixed::from_raw(choices[static_cast<std::size_t>(random.between(0, 2))]);
        });
        KartRig rig{keys};
        for (int stretch = 0; stretch < 60; ++stretch) {
            rig.on(static_cast<Surface>(random.between(0, 3)));
            rig.situation.pitch = random.between(-1_fx, 1_fx);
            rig.situation.bananas = static_cast<int>(random.between(0, 20));
            Model::boost(keys, rig.state, static_cast<int>(random.between(1, 3)));
            rig.run(static_cast<int>(random.between(1, 20)), static_cast<std::uint16_t>(random.between(0, 7)),
                    static_cast<int>(random.between(-128, 127)));
            if (random.chance(1, 8)) {
                rig.hit_wall(random.between(0_fx, 90_fx));
            }
            kart::State::describe(rig.state, [](const Field& field, const auto& value) {
                BOOST_REQUIRE_MESSAGE(field.allows(to_raw(value)), field.name);
            });
        }
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
