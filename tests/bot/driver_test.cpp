#include <boost/test/unit_test.hpp>

#include "content/tracks.hpp"
#include "content/vehicles.hpp"
#include "tests/support/bot_race.hpp"

namespace kartstep::test {
namespace {

Simulation on_builtin(std::string_view track, std::size_t karts, std::uint64_t seed) {
    return Simulation{race_for(builtin_track(track).value(), karts,
                               std::array{builtin_vehicle("dkr/diddy").value()}, seed)};
}

std::vector<Row> drive(Simulation& simulation, BotSkill skill = BotSkill::expert) {
    return drive_to_end(simulation, RacingLine{simulation.race.track()}, skill);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(bots)

BOOST_AUTO_TEST_CASE(the_same_seed_drives_the_same_race_and_another_a_different_one) {
    std::array races{on_builtin("meadow", 2, 1), on_builtin("meadow", 2, 1), on_builtin("meadow", 2, 2)};
    const std::vector<Row> first = drive(races[0]);
    BOOST_TEST((first == drive(races[1])));
    BOOST_TEST((first != drive(races[2])));
}

BOOST_AUTO_TEST_CASE(bots_brake_drift_and_use_what_they_collect) {
    Simulation simulation = on_builtin("dunes", 4, 1);
    const std::vector<Row> rows = drive(simulation);
    for (const std::uint16_t mask : {button::b, button::r}) {
        BOOST_TEST(std::ranges::count_if(rows, [&](const Row& row) { return row.inputs[0].held(mask); }) >
                   10);
    }
    BOOST_TEST(simulation.count(EventKind::item_used) > 8);
}

BOOST_AUTO_TEST_CASE(a_bot_holds_the_stick_between_glances_unless_the_state_jumps) {
    Simulation simulation = on_builtin("dunes", 1, 1);
    const RacingLine line{simulation.race.track()};
    const std::vector<Row> rows = drive(simulation);
    std::array<int, Driver::glance_period> changes{};
    for (std::size_t tick = simulation.race.setup().countdown_ticks + 1; tick < rows.size(); ++tick) {
        changes[tick % changes.size()] += rows[tick].inputs[0].x != rows[tick - 1].inputs[0].x ? 1 : 0;
    }
    BOOST_TEST(changes[0] > 100);
    BOOST_TEST(changes[1] == 0);

    const auto stick_at = [&](Driver& driver, std::uint32_t tick, Fixed degrees) {
        RaceState state = initial_state(simulation.race);
        state.tick = tick;
        state.karts[0].body.heading += Angle::from_degrees(degrees);
        return driver.drive(simulation.race, line, state).x;
    };
    Driver driver{simulation.race, 0, BotSkill::expert};
    BOOST_TEST(stick_at(driver, 200, 60_fx) > 0);
    BOOST_TEST(stick_at(driver, 203, -60_fx) < 0);
}

BOOST_AUTO_TEST_CASE(a_better_bot_is_faster) {
    std::vector<Microseconds> times;
    for (const BotSkill skill : {BotSkill::novice, BotSkill::skilled, BotSkill::expert}) {
        Simulation simulation{ring_data(80_fx), setup_for(1, 2)};
        drive(simulation, skill);
        times.push_back(standings(simulation.race, simulation.state)[0].time);
    }
    BOOST_TEST(times[0] > times[1]);
    BOOST_TEST(times[1] > times[2]);
}

BOOST_AUTO_TEST_CASE(a_faster_kart_passes_without_touching) {
    Setup setup = setup_for(2, 2);
    setup.vehicles.push_back({.tuning = dkr::Tuning{.speed_limit = Exact::whole(7)}});
    setup.karts[0].vehicle = 1;
    setup.karts[1].grid_slot = 10;
    Simulation simulation{ring_data(80_fx), setup};
    drive(simulation);
    BOOST_TEST(standings(simulation.race, simulation.state)[0].kart == 1);
    BOOST_TEST(simulation.count(EventKind::kart_touch) == 0);
}

BOOST_AUTO_TEST_CASE(a_bot_left_facing_any_way_against_a_wall_drives_on_unaided) {
    for (int degrees = 0; degrees < 360; degrees += 30) {
        Simulation simulation{ring_data(), setup_for(1)};
        simulation.place(0, {-3_fx, 0_fx, 57_fx}, Fixed::whole(degrees));
        drive(simulation);
        BOOST_TEST((simulation.state.end == RaceEnd::all_finished), degrees);
        BOOST_TEST(simulation.count(EventKind::respawn) == 0, degrees);
    }
}

BOOST_AUTO_TEST_CASE(a_bot_that_is_walled_out_asks_to_be_recovered) {
    // A second wall across its way keeps it from following the road round the outside.
    TrackData data = ring_data();
    add_wall(data, {0_fx, 58_fx}, {0_fx, 90_fx});
    Simulation trapped{data, setup_for(1)};
    trapped.place(0, {-3_fx, 0_fx, 60_fx}, 90_fx);
    drive(trapped);
    BOOST_TEST(trapped.count(EventKind::respawn) == 1);
    BOOST_TEST((trapped.state.end == RaceEnd::all_finished));
}

BOOST_AUTO_TEST_CASE(the_line_goes_round_an_obstacle_on_the_road) {
    TrackData data = ring_data();
    add_wall(data, {42_fx, 0_fx}, {52_fx, 0_fx});
    Simulation simulation{data, setup_for(1, 2)};
    drive(simulation);
    BOOST_TEST((simulation.state.end == RaceEnd::all_finished));
    BOOST_TEST(simulation.count(EventKind::crash) == 0);
}

BOOST_AUTO_TEST_CASE(a_driveline_that_doubles_back_on_itself_still_ends_its_race) {
    TrackData data = plain_data();
    data.loop.clear();
    for (const Fixed z : {0_fx, 50_fx, 100_fx}) {
        data.loop.push_back({Point::nearest({0_fx, 0_fx, z}), 5_fx, 5_fx, 5_fx});
    }
    Setup setup = setup_for(4);
    setup.time_limit_ticks = 600;
    Simulation simulation{data, setup};
    BOOST_TEST(drive(simulation).size() <= 600U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
