#include "race/contacts.hpp"

#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <cmath>

#include "math/random.hpp"
#include "tests/race/every_model.hpp"

namespace kartstep::test {
namespace {

void for_every_pair(auto&& check) {
    for_every_model(
        [&](const Tuning& first) { for_every_model([&](const Tuning& second) { check(first, second); }); });
}

/// Kart 0 holds A and kart 1 gets `other`, until kart 0 is 3 m further along Z. The ticks that this took
/// from their first touch, or -1.
int ticks_to_pass(Simulation& simulation, Input other) {
    int since_touch = 0;
    while (simulation.state.tick < 400) {
        simulation.step({.inputs = {accelerate, other}});
        since_touch += simulation.count(EventKind::kart_touch) > 0 ? 1 : 0;
        if (simulation.body(0).position.z > simulation.body(1).position.z + 3_fx) {
            return since_touch;
        }
    }
    return -1;
}

/// Resolves one tick's moves, for karts that are where they have been put.
void collide(Simulation& simulation, const std::vector<Vec2>& travels) {
    std::array<PlannedMove, karts_max> moves{};
    std::ranges::transform(travels, moves.begin(), [](Vec2 travel) { return PlannedMove{travel, true}; });
    Work work;
    resolve_contacts(simulation.race, simulation.state, moves, work);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(contacts)

BOOST_AUTO_TEST_CASE(a_kart_gets_past_an_idle_one_that_is_dead_ahead) {
    for (const Fixed gap : {1.3_fx, 4_fx, 30_fx}) {
        for_every_pair([&](const Tuning& first, const Tuning& second) {
            if (flies(second)) {
                return;  // A plane is never idle.
            }
            Simulation simulation = on_runway({first, second});
            put(simulation, 0, {});
            put(simulation, 1, {{}, gap});
            const int ticks = ticks_to_pass(simulation, {});
            BOOST_TEST((ticks > 0 && ticks <= 3 * ticks_per_second), real(gap) << " m: " << ticks);
            BOOST_TEST(simulation.body(1).position.z < gap + 20_fx);
        });
    }
}

BOOST_AUTO_TEST_CASE(two_that_meet_head_on_pass_each_other) {
    for (const Fixed gap : {1.3_fx, 6_fx, 60_fx}) {
        for_every_pair([&](const Tuning& first, const Tuning& second) {
            Simulation simulation = on_runway({first, second});
            put(simulation, 0, {});
            put(simulation, 1, {{}, gap}, 180_fx);
            const int ticks = ticks_to_pass(simulation, accelerate);
            BOOST_TEST((ticks > 0 && ticks <= 3 * ticks_per_second), real(gap) << " m: " << ticks);
        });
    }
}

BOOST_AUTO_TEST_CASE(a_hard_hit_parts_the_karts_at_once) {
    for_every_model([](const Tuning& tuning) {
        Simulation simulation = on_runway({tuning, tuning});
        put(simulation, 0, {});
        put(simulation, 1, {{}, 40_fx}, 180_fx);
        double speed = 0;
        while (simulation.count(EventKind::kart_touch) == 0 && simulation.state.tick < 300) {
            speed = speed_of(simulation);
            simulation.run(1, accelerate);
        }
        simulation.run(1, {});
        const double back = -real(simulation.body(0).travel.z) * ticks_per_second;
        BOOST_TEST((back > 0 && back < speed), back << " after " << speed);
    });
}

BOOST_AUTO_TEST_CASE(a_kart_of_three_times_the_weight_takes_a_third_of_the_change) {
    Simulation simulation = on_runway({dkr::Tuning{.weight = 3_fx}, dkr::Tuning{.weight = 1_fx}});
    put(simulation, 0, {});
    put(simulation, 1, {{}, kart_radius * 2 + 0.099_fx});
    // They touch as the tick ends, closing at 0.1 m a tick. With the bounce, 0.15 is shared out.
    collide(simulation, {{{}, 0.1_fx}, {}});
    BOOST_TEST(std::abs(real(simulation.body(0).shove.z) + 0.15 / 4) < 0.001);
    // The lighter would leave at 0.11 and slip aside at 0.15, but is held to the fastest that parts karts.
    BOOST_TEST(std::abs(real(simulation.body(1).shove.z) - 0.15 * 0.6) < 0.001);
    BOOST_TEST(std::abs(std::abs(real(simulation.body(0).shove.x)) - 0.2 / 4) < 0.001);
    BOOST_TEST(simulation.body(0).shove.x * simulation.body(1).shove.x < 0_fx);
}

BOOST_AUTO_TEST_CASE(rubbing_side_by_side_and_a_gentle_touch_from_behind_are_calm) {
    for_every_model([](const Tuning& tuning) {
        Simulation alone = on_runway({tuning});
        put(alone, 0, {});
        alone.run(120, accelerate);

        Simulation abreast = on_runway({tuning, tuning});
        put(abreast, 0, {-0.8_fx, {}}, 1_fx);
        put(abreast, 1, {0.8_fx, {}}, -1_fx);
        for (int tick = 0; tick < 120; ++tick) {
            abreast.run(1, accelerate);
            BOOST_REQUIRE(abs(abreast.body(0).position.x - abreast.body(1).position.x) < 2_fx);
        }
        BOOST_TEST(abreast.count(EventKind::kart_touch) > 0);
        for (std::size_t kart = 0; kart < 2; ++kart) {
            BOOST_TEST(std::abs(real(abreast.body(kart).position.z / alone.body().position.z) - 1) < 0.01);
        }

        Simulation in_line = on_runway({tuning, tuning});
        put(in_line, 0, {});
        put(in_line, 1, {{}, 1.3_fx});
        in_line.run(30, accelerate);
        in_line.command({CommandKind::impulse, 0, {0, 0, 200}}, accelerate);
        in_line.run(15, accelerate);
        BOOST_TEST(in_line.count(EventKind::kart_touch) > 0);
        // No tyres hold a plane.
        const Fixed aside_max = flies(tuning) ? 1_fx : 0.5_fx;
        BOOST_TEST(abs(in_line.body(0).position.x) < aside_max);
        BOOST_TEST(abs(in_line.body(1).position.x) < aside_max);
    });
}

BOOST_AUTO_TEST_CASE(karts_that_overlap_are_eased_apart) {
    for_every_model([](const Tuning& tuning) {
        if (flies(tuning)) {
            return;
        }
        Simulation simulation = on_runway({tuning, tuning});
        put(simulation, 0, {});
        put(simulation, 1, {{}, 0.01_fx});
        for (int tick = 0; tick < 20; ++tick) {
            simulation.run(1, {});
            // Each takes half of 0.15 m a tick.
            BOOST_REQUIRE_LT(speed_of(simulation), 2.3);
        }
        BOOST_TEST(length(simulation.body(0).position - simulation.body(1).position) > 1.24_fx);
    });
}

BOOST_AUTO_TEST_CASE(nobody_in_a_pile_is_faster_than_the_fastest_kart_alone) {
    std::vector<Tuning> tunings;
    tunings.reserve(12);
    for (std::size_t kart = 0; kart < 12; ++kart) {
        tunings.push_back(default_tuning(kart % Models::names.size()));
    }
    std::vector<std::vector<Tuning>> fields{tunings};
    for_every_model([&](const Tuning& tuning) { fields.emplace_back(12, tuning); });
    for (const std::vector<Tuning>& field : fields) {
        Simulation pile = on_runway(field);
        Setup apart = pile.race.setup();
        apart.kart_contacts = false;
        Simulation ghosts{must(Race::create(apart, pile.race.shared_track()))};
        Random random{3};
        for (std::size_t kart = 0; kart < field.size(); ++kart) {
            const Fixed degrees = Fixed::whole(30 * static_cast<std::int64_t>(kart) + random.between(-3, 3));
            for (Simulation* const simulation : {&pile, &ghosts}) {
                put(*simulation, kart, direction(Angle::from_degrees(degrees)) * -15_fx, degrees);
            }
        }
        double excess = 0;
        for (int tick = 0; tick < 120; ++tick) {
            pile.run(1, accelerate);
            ghosts.run(1, accelerate);
            double fastest = 0;
            double fastest_alone = 0;
            for (std::size_t kart = 0; kart < field.size(); ++kart) {
                fastest = std::max(fastest, speed_of(pile, kart));
                fastest_alone = std::max(fastest_alone, speed_of(ghosts, kart));
            }
            excess = std::max(excess, fastest / fastest_alone - 1);
        }
        BOOST_TEST(pile.count(EventKind::kart_touch) >= 12);
        BOOST_TEST(excess < 0.02, Models::names[field[1].index()] << ": " << excess);
    }
}

BOOST_AUTO_TEST_CASE(no_kart_is_rammed_through_a_wall) {
    TrackData data = straight_data(100);
    add_wall(data, {-200_fx, 30_fx}, {200_fx, 30_fx}, 100_fx);
    const auto track = std::make_shared<const Track>(must(Track::build(data)));
    for_every_pair([&](const Tuning& first, const Tuning& second) {
        Simulation simulation{must(Race::create(setup_with({first, second}, 1), track))};
        put(simulation, 0, {{}, 24_fx});
        put(simulation, 1, {{}, 29_fx});
        simulation.command({CommandKind::impulse, 0, {0, 0, 6000}, 3}, accelerate);
        for (int tick = 0; tick < 30; ++tick) {
            simulation.run(1, accelerate);
            BOOST_REQUIRE(max(simulation.body(0).position.z, simulation.body(1).position.z) < 30_fx);
        }
        BOOST_TEST(simulation.count(EventKind::kart_touch) > 0);
        BOOST_TEST(simulation.count(EventKind::respawn) == 0);
    });
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
