#include <boost/test/unit_test.hpp>
#include <functional>

#include "race/classic_rules.hpp"
#include "tests/support/simulation.hpp"

namespace kartstep::test {
namespace {

TrackData with_pickups(std::initializer_list<std::pair<Vec3, PickupKind>> pickups) {
    TrackData data = plain_data();
    for (const auto& [ground, kind] : pickups) {
        data.pickups.push_back({Point::nearest(ground), kind});
    }
    return data;
}

constexpr Input use{0, 0, button::item};

}  // namespace

BOOST_AUTO_TEST_SUITE(rules)

BOOST_AUTO_TEST_CASE(a_banana_is_collected_within_55_units_of_the_path_at_any_speed) {
    Simulation simulation = alone_on(with_pickups({{{2.28_fx, 0_fx, 3_fx}, PickupKind::banana},
                                                   {{-2.3_fx, 0_fx, 3_fx}, PickupKind::banana},
                                                   {{0_fx, 6_fx, 3_fx}, PickupKind::banana}}));
    simulation.command({CommandKind::impulse, 0, {0, 0, 18000}});
    BOOST_TEST(simulation.kart().bananas == 1);
    BOOST_TEST(!pickup_present(simulation.race, simulation.state, 0));
}

BOOST_AUTO_TEST_CASE(a_banana_returns_after_two_seconds_unless_switched_off) {
    const TrackData data = with_pickups({{{}, PickupKind::banana}});
    Simulation simulation = alone_on(data);
    simulation.run(60, {});
    BOOST_TEST(simulation.kart().bananas == 1);
    simulation.run(1, {});
    BOOST_TEST(simulation.kart().bananas == 2);

    Setup setup = setup_for(1);
    setup.pickups[0] = false;
    Simulation without{data, setup};
    without.place(0, {}, 0_fx);
    without.run(5, {});
    BOOST_TEST(without.kart().bananas == 0);
}

BOOST_AUTO_TEST_CASE(an_item_is_held_until_a_fresh_press_and_leaves_the_next_one_lying) {
    Simulation simulation = alone_on(with_pickups({{{}, PickupKind::boost}, {{}, PickupKind::oil}}));
    simulation.run(5, use);
    BOOST_TEST((simulation.kart().item == Item::boost));
    BOOST_TEST(pickup_present(simulation.race, simulation.state, 1));
    simulation.run(1, {});
    simulation.run(1, use);
    BOOST_TEST(std::get<dkr::State>(simulation.kart().model).speed.boost_timer == 35 - 2);
    BOOST_TEST((simulation.kart().item == Item::oil));
}

BOOST_AUTO_TEST_CASE(oil_spins_the_kart_behind_once_and_not_its_owner) {
    Simulation simulation{plain_data(), setup_for(2)};
    simulation.place(0, {}, 0_fx);
    simulation.place(1, {0_fx, 0_fx, -6_fx}, 0_fx);
    simulation.kart().item = Item::oil;
    simulation.run(1, use);
    simulation.run(150, accelerate);
    BOOST_REQUIRE(simulation.count(EventKind::spin_out) == 1);
    BOOST_TEST(simulation.history.back().kart == 1);
    BOOST_TEST(simulation.body(1).position.z > 10_fx);
}

BOOST_AUTO_TEST_CASE(commands_are_clamped_and_ignore_karts_that_do_not_exist) {
    Simulation simulation = alone_on(plain_data());
    simulation.command({CommandKind::bananas, 0, {500}});
    BOOST_TEST(simulation.kart().bananas == 99);
    simulation.command({CommandKind::bananas, 0, {-500}});
    BOOST_TEST(simulation.kart().bananas == 0);
    simulation.command({CommandKind::spin, 200});
    BOOST_TEST(!simulation.readout().spinning);
    simulation.command({CommandKind::boost, 0, {9}});
    BOOST_TEST(std::get<dkr::State>(simulation.kart().model).speed.boost_timer == 75 - 2);
    simulation.command({CommandKind::spin, 0});
    BOOST_TEST(simulation.count(EventKind::spin_out) == 1);
}

BOOST_AUTO_TEST_CASE(a_setup_that_breaks_a_limit_is_refused_with_the_reason) {
    TrackData data = ring_data();
    data.grid.resize(4);
    const auto track = std::make_shared<const Track>(must(Track::build(data)));
    const std::vector<std::pair<std::string, std::function<void(Setup&)>>> faults{
        {"physics version", [](Setup& setup) { setup.physics_version = physics_version_latest + 1; }},
        {"laps must be a whole number from 1 to 99, not 0", [](Setup& setup) { setup.laps = 0; }},
        {"number of karts", [](Setup& setup) { setup.karts.clear(); }},
        {"kart 1 has no grid slot", [](Setup& setup) { setup.karts[1].grid_slot = 0; }},
        {"kart 0 drives a vehicle", [](Setup& setup) { setup.karts[0].vehicle = 1; }},
        {"room for 4 karts", [](Setup& setup) { setup.karts[0].grid_slot = 4; }},
        {"weight must be a number from 0.1 to 10",
         [](Setup& setup) { setup.vehicles[0].tuning = dkr::Tuning{.weight = {}}; }},
    };
    for (const auto& [reason, spoil] : faults) {
        Setup setup = setup_for(2);
        spoil(setup);
        const Result<Race> race = Race::create(setup, track);
        BOOST_REQUIRE_MESSAGE(!race, reason);
        BOOST_TEST(race.problem().message.find(reason) != std::string::npos, race.problem().message);
    }
}

BOOST_AUTO_TEST_CASE(a_race_shares_a_track_built_for_its_physics_and_rebuilds_any_other) {
    const auto own = std::make_shared<const Track>(must(Track::build(ring_data())));
    BOOST_TEST((must(Race::create(setup_for(1), own)).shared_track() == own));

    // No normal is this long, so every triangle is a wall.
    const auto other =
        std::make_shared<const Track>(must(Track::build(ring_data(), nullptr, {.floor_normal_min = 2_fx})));
    const Vec3 over_grid = own->data().grid[0].ground.position() + Vec3{{}, 1_fx, {}};
    BOOST_TEST(!other->floors().probe(over_grid).has_floor());
    const Race race = must(Race::create(setup_for(1), other));
    BOOST_TEST((race.track().physics() == race.physics().track));
    BOOST_TEST(race.track().floors().probe(over_grid).has_floor());

    Work too_little{own->build_work() - 1};
    BOOST_TEST(!Race::create(setup_for(1), other, &too_little));
    BOOST_TEST(too_little.is_over_limit());
}

BOOST_AUTO_TEST_CASE(a_version_has_what_it_and_earlier_ones_added) {
    BOOST_TEST(physics_of(1).has(1));
    BOOST_TEST(!physics_of(1).has(2));
    BOOST_TEST(has_command(physics_of(1), {.kind = CommandKind::bananas}));
    BOOST_TEST(!has_command(physics_of(1), {.kind = CommandKind::slow}));
    BOOST_TEST(is_known_physics(physics_version_latest));
    for (const std::int64_t unknown :
         std::array<std::int64_t, 3>{0, physics_version_latest + 1, 0x1'0000'0001}) {
        BOOST_TEST(!is_known_physics(unknown), unknown);
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
