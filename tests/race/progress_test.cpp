#include <boost/test/unit_test.hpp>
#include <cmath>

#include "race/progress.hpp"
#include "race/standings.hpp"
#include "tests/support/simulation.hpp"

namespace kartstep::test {
namespace {

/// Carries kart 0 round the ring, a degree a tick, as if it had driven there.
void carry(Simulation& simulation, int from_degrees, int to_degrees, Fixed radius = 50_fx) {
    for (int degrees = from_degrees; degrees != to_degrees;) {
        degrees += to_degrees > from_degrees ? 1 : -1;
        const Fixed angle = Fixed::whole(degrees) + 0.5_fx;
        simulation.place(0, at_height(direction(Angle::from_degrees(angle)) * radius, {}), angle + 90_fx);
        simulation.run(1, {});
    }
}

Simulation open_ring(int laps = 2) {
    return {ring_data(50_fx, false), setup_for(1, laps)};
}

/// The metres that kart 0 gains by standing still for so long, and then asking for recovery.
Fixed gain_by_recovering(Simulation& simulation, int seconds) {
    simulation.run(seconds * ticks_per_second - 1, {});
    const Fixed before = simulation.kart().progress.distance;
    simulation.run(1, {0, 0, button::recover});
    return simulation.kart().progress.distance - before;
}

/// Water lies across the road from 15 to 25 m into the lap.
TrackData flooded_ring() {
    TrackData data = ring_data(50_fx, false);
    data.materials.push_back({.name = "water", .rescue = true});
    add_quad(data,
             {{{15_fx, 0.01_fx, 30_fx},
               {25_fx, 0.01_fx, 30_fx},
               {25_fx, 0.01_fx, 60_fx},
               {15_fx, 0.01_fx, 60_fx}}},
             1);
    return data;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(progress)

BOOST_AUTO_TEST_CASE(reversing_over_the_line_gains_no_lap) {
    Simulation simulation = open_ring();
    for (int i = 0; i < 3; ++i) {
        carry(simulation, -4, 10);
        carry(simulation, 10, -4);
    }
    carry(simulation, -4, -364);
    carry(simulation, -364, 10);
    BOOST_TEST(simulation.count(EventKind::lap) == 0);
    carry(simulation, 10, 365);
    carry(simulation, 365, 350);
    carry(simulation, 350, 365);
    BOOST_TEST(simulation.count(EventKind::lap) == 1);
    carry(simulation, 365, 725);
    BOOST_TEST(simulation.count(EventKind::finish) == 1);
    BOOST_TEST((simulation.state.end == RaceEnd::all_finished));
}

BOOST_AUTO_TEST_CASE(cutting_across_the_infield_ends_back_where_the_kart_left) {
    Simulation simulation = open_ring();
    carry(simulation, -4, 90);
    simulation.place(0, {50_fx, 0_fx, 0_fx}, -90_fx);
    const Fixed left_at = simulation.kart().progress.distance;
    while (simulation.count(EventKind::respawn) == 0 && simulation.state.tick < 400) {
        simulation.run(1, accelerate);
        BOOST_REQUIRE(simulation.kart().progress.distance < left_at + 5_fx);
    }
    BOOST_TEST(simulation.count(EventKind::respawn) == 1);
    BOOST_TEST(length(simulation.body().position - Vec3{50_fx, ride_height, 0_fx}) < 6_fx);
}

BOOST_AUTO_TEST_CASE(recovering_never_gains_ground_and_holds_the_kart_for_a_second) {
    Simulation simulation = open_ring();
    for (int degrees = -4; degrees < 380; degrees += 12) {
        carry(simulation, degrees - 6, degrees + 12);
        const Fixed before = simulation.kart().progress.distance;
        simulation.run(1, {0, 0, button::recover});
        BOOST_REQUIRE(simulation.kart().progress.distance <= before);
        BOOST_REQUIRE(simulation.kart().progress.distance > before - 5_fx);
        const Vec3 spot = simulation.body().position;
        simulation.run(30, accelerate);
        BOOST_REQUIRE(simulation.body().position == spot);
    }
    BOOST_TEST(simulation.kart().progress.respawns == 32U);
    BOOST_TEST(simulation.count(EventKind::lap) == 1);
}

BOOST_AUTO_TEST_CASE(a_kart_that_misses_a_jump_gets_a_run_up_even_back_over_the_line) {
    Simulation simulation{flooded_ring(), setup_for(1)};
    carry(simulation, -4, 18);
    BOOST_TEST(simulation.count(EventKind::respawn) == 1);
    // The water begins 15 m into the lap, and the run-up is 60 m.
    const Fixed distance = simulation.kart().progress.distance;
    BOOST_TEST((distance < -43_fx && distance > -51_fx), distance);
}

BOOST_AUTO_TEST_CASE(a_kart_that_keeps_missing_a_jump_is_lifted_over_it_but_not_in_physics_1) {
    for (const int physics : {1, 2}) {
        Setup setup = setup_for(1);
        setup.physics_version = physics;
        Simulation simulation{flooded_ring(), setup};
        carry(simulation, -4, 17);
        const Fixed spot = simulation.kart().progress.distance;
        for (int tries = 0; tries < 3; ++tries) {
            BOOST_TEST(simulation.kart().progress.distance == spot);
            simulation.run(7 * ticks_per_second - 71, {});
            carry(simulation, -54, 17);
        }
        // 21 s at 5 m/s, which is well beyond the water.
        BOOST_TEST(simulation.count(EventKind::respawn) == 4);
        BOOST_TEST(abs(simulation.kart().progress.distance - spot - (physics == 1 ? 0_fx : 105_fx)) < 0.1_fx);
    }
}

BOOST_AUTO_TEST_CASE(only_pressing_recover_earns_no_lift) {
    Simulation simulation = open_ring();
    carry(simulation, -4, 30);
    for (int presses = 0; presses < 20; ++presses) {
        BOOST_TEST(gain_by_recovering(simulation, 2) <= Fixed{});
    }
}

BOOST_AUTO_TEST_CASE(a_lift_stops_short_of_the_line) {
    Simulation simulation = open_ring();
    carry(simulation, -4, 330);
    BOOST_TEST(gain_by_recovering(simulation, 1) <= Fixed{});
    BOOST_TEST(gain_by_recovering(simulation, 30) > 20_fx);
    simulation.run(1, {});
    BOOST_TEST(simulation.count(EventKind::lap) == 0);
}

BOOST_AUTO_TEST_CASE(time_lost_in_one_lap_earns_no_lift_in_the_next) {
    Simulation simulation = open_ring();
    carry(simulation, -4, 357);
    BOOST_TEST(gain_by_recovering(simulation, 1) <= Fixed{});
    const Fixed spot = simulation.kart().progress.distance;
    simulation.run(30 * ticks_per_second, {});
    carry(simulation, 355, 365);
    carry(simulation, 365, 357);
    BOOST_TEST(simulation.count(EventKind::lap) == 1);
    BOOST_TEST(gain_by_recovering(simulation, 1) <= Fixed{});
    BOOST_TEST(simulation.kart().progress.distance == spot);
}

BOOST_AUTO_TEST_CASE(a_kart_that_falls_off_the_world_comes_back) {
    TrackData data = plain_data();
    Simulation simulation = alone_on(data);
    simulation.place(0, {0_fx, 0_fx, 549_fx}, 0_fx);
    simulation.run(40, accelerate);
    BOOST_TEST(simulation.count(EventKind::respawn) == 1);
    BOOST_TEST(simulation.body().grounded());
}

BOOST_AUTO_TEST_CASE(a_branch_counts_as_the_stretch_that_it_bypasses) {
    TrackData data = ring_data(50_fx, false);
    Branch outer{.from = 8, .to = 40};
    // Out to a radius of 90 m between 45° and 225°: far beyond the main loop's run-off.
    const auto radius_at = [](int degrees) {
        return 50_fx + sin(Angle::from_degrees(Fixed::whole(std::clamp(degrees - 45, 0, 180)))) * 40_fx;
    };
    for (int degrees = 50; degrees < 225; degrees += 5) {
        outer.nodes.push_back(
            {Point::nearest(
                 at_height(direction(Angle::from_degrees(Fixed::whole(degrees))) * radius_at(degrees), {})),
             4_fx, 4_fx, 2_fx});
    }
    data.branches.push_back(outer);
    Simulation simulation{data, setup_for(1)};
    for (int degrees = -4; degrees < 361; ++degrees) {
        carry(simulation, degrees, degrees + 1, radius_at(degrees));
        BOOST_REQUIRE(simulation.kart().progress.lost_ticks == 0);
        if (degrees == 134) {
            BOOST_TEST(abs(simulation.kart().progress.distance -
                           simulation.race.track().driveline().lap_length() * 0.375_fx) < 2_fx);
        }
    }
    BOOST_TEST(simulation.count(EventKind::finish) == 1);
}

BOOST_AUTO_TEST_CASE(a_short_cut_that_is_a_branch_counts_however_much_it_saves) {
    TrackData data = ring_data(100_fx, false);
    const Vec3 fork = data.loop[2].centre.position();
    const Vec3 join = data.loop[58].centre.position();
    // It bypasses 550 m of the lap, in 140 m through the infield.
    const Vec3 middle{0_fx, 0_fx, 35_fx};
    data.branches.push_back({2, 58, {{Point::nearest(middle), 4_fx, 4_fx, 2_fx}}});
    Simulation simulation{data, setup_for(1)};
    carry(simulation, -4, 11, 100_fx);
    for (int step = 0; step <= 140; ++step) {
        const Fixed share = Fixed::ratio(step % 70, 70);
        simulation.place(0,
                         step == 140 ? join
                         : step < 70 ? lerp(fork, middle, share)
                                     : lerp(middle, join, share),
                         0_fx);
        simulation.run(1, {});
        BOOST_REQUIRE(simulation.kart().progress.lost_ticks == 0);
    }
    carry(simulation, 326, 361, 100_fx);
    BOOST_TEST(simulation.count(EventKind::finish) == 1);
}

BOOST_AUTO_TEST_CASE(the_finish_time_falls_within_the_tick) {
    Simulation simulation = open_ring(1);
    carry(simulation, -4, 358);
    simulation.place(0, {-0.25_fx, 0_fx, 50_fx}, 90_fx);
    const std::uint32_t tick = simulation.state.tick;
    // 30 m/s is a metre this tick, and the line is a quarter of the way.
    simulation.command({CommandKind::impulse, 0, {3000, 0, 0}});
    const Standing result = standings(simulation.race, simulation.state)[0];
    BOOST_TEST(result.finished);
    BOOST_TEST(std::abs(static_cast<double>(result.time) - (tick + 0.25) * 1e6 / 30) <= 1);
    BOOST_TEST(result.best_lap == result.time);
}

BOOST_AUTO_TEST_CASE(every_race_ends_and_ranks_the_unfinished_by_distance) {
    Setup setup = setup_for(3);
    setup.time_limit_ticks = 600;
    std::swap(setup.karts[1], setup.karts[2]);
    Simulation idle{ring_data(), setup};
    idle.run(700, {});
    BOOST_TEST((idle.state.end == RaceEnd::time_limit));
    BOOST_TEST(idle.state.tick == 600U);
    BOOST_TEST(standings(idle.race, idle.state)[1].kart == 2);

    setup.finish_window_ticks = 60;
    Simulation won{ring_data(), setup};
    carry(won, -4, 360, 55_fx);
    won.run(100, {});
    BOOST_TEST((won.state.end == RaceEnd::finish_window));
    BOOST_TEST(won.state.tick == 364U + 60);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
