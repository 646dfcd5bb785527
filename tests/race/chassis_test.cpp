#include <boost/test/unit_test.hpp>
#include <cmath>

#include "math/random.hpp"
#include "tests/support/simulation.hpp"

namespace kartstep::test {
namespace {

/// Rises from `from_z` to `to_z`, across the middle of the plain.
void add_slope(TrackData& data, Fixed from_z, Fixed from_y, Fixed to_z, Fixed to_y) {
    add_quad(
        data,
        {{{-20_fx, from_y, from_z}, {20_fx, from_y, from_z}, {20_fx, to_y, to_z}, {-20_fx, to_y, to_z}}});
}

Fixed highest_over(Simulation& simulation, int ticks) {
    Fixed highest;
    for (int tick = 0; tick < ticks; ++tick) {
        simulation.run(1, accelerate);
        highest = std::max(highest, simulation.body().position.y - ride_height);
    }
    return highest;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(chassis)

BOOST_AUTO_TEST_CASE(no_pile_up_at_any_speed_leaves_a_room_with_sharp_corners) {
    // A triangle with a 12° corner, a bare floor and a roof, at the far corner of the world.
    const Vec2 origin{15900_fx, -15900_fx};
    const std::array<Vec2, 3> corners{origin, origin + Vec2{60_fx, -6_fx}, origin + Vec2{60_fx, 7_fx}};
    TrackData data = plain_data();
    for (DrivelineNode& node : data.loop) {
        node.centre = Point::nearest(node.centre.position() + at_height(origin, {}));
    }
    for (std::size_t i = 0; i < 3; ++i) {
        add_wall(data, corners[i], corners[(i + 1) % 3], 5_fx);
    }
    for (const Fixed y : {0_fx, 4_fx}) {
        add_quad(data, {at_height(corners[0], y), at_height(corners[1], y), at_height(corners[2], y),
                        at_height(corners[2], y)});
    }
    Simulation simulation{data, setup_for(karts_max, laps_max)};
    for (std::size_t kart = 0; kart < karts_max; ++kart) {
        simulation.place(kart, at_height(origin + Vec2{40_fx, {}}, {}), 0_fx);
    }

    Random random{7};
    int escapes = 0;
    for (int tick = 0; tick < 1500; ++tick) {
        Row row{.command_count = Row::commands_max};
        row.inputs.fill({static_cast<std::int8_t>(random.between(-127, 127)), 0, button::a});
        const auto kick = [&] { return static_cast<std::int16_t>(random.between(-18000, 18000)); };
        for (Command& command : row.commands) {
            // Half the time every kick is toward the sharp corner.
            command = {CommandKind::impulse,
                       static_cast<std::uint8_t>(random.between(0, 15)),
                       {tick % 200 < 100 ? std::int16_t{-18000} : kick(), kick(), kick()}};
        }
        simulation.step(row);
        for (std::size_t kart = 0; kart < karts_max; ++kart) {
            const Vec3 position = simulation.body(kart).position;
            bool inside = position.y > 0_fx && position.y < 4_fx;
            for (std::size_t i = 0; i < 3; ++i) {
                inside &= cross(corners[(i + 1) % 3] - corners[i], flat(position) - corners[i]) < 0_fx;
            }
            escapes += inside ? 0 : 1;
        }
    }
    BOOST_TEST(escapes == 0);
    BOOST_TEST(simulation.count(EventKind::wall_touch) > 500);
    BOOST_TEST(simulation.count(EventKind::kart_touch) > 100);
}

BOOST_AUTO_TEST_CASE(the_fastest_kart_stays_on_top_of_the_steepest_floor) {
    TrackData data = plain_data();
    add_slope(data, 10_fx, 0_fx, 30_fx, 23.5_fx);
    Simulation simulation = alone_on(data);
    simulation.command({CommandKind::impulse, 0, {0, -18000, 18000}});
    simulation.run(4, {});
    const Vec3 position = simulation.body().position;
    BOOST_REQUIRE(position.z > 15_fx);
    BOOST_TEST(position.y > (position.z - 10_fx) * 1.175_fx);
}

BOOST_AUTO_TEST_CASE(a_ramp_launches_a_kart_and_a_kerb_does_not) {
    TrackData ramp = plain_data();
    add_slope(ramp, 150_fx, 0_fx, 158_fx, 2_fx);
    Simulation jumper = alone_on(ramp);
    // It leaves at about 0.24 m a tick upward and loses 0.075 a tick, so it gains about 0.3 m more.
    const Fixed apex = highest_over(jumper, 230);
    BOOST_TEST((apex > 2.1_fx && apex < 2.5_fx), apex);
    BOOST_TEST(jumper.body().grounded());

    TrackData kerb = plain_data();
    add_wall(kerb, {-20_fx, 150_fx}, {20_fx, 150_fx}, 0.2_fx);
    add_slope(kerb, 150_fx, 0.2_fx, 400_fx, 0.2_fx);
    Simulation rider = alone_on(kerb);
    BOOST_TEST(highest_over(rider, 230) < 0.25_fx);
    BOOST_TEST(rider.body().position.z > 160_fx);
    BOOST_TEST(rider.count(EventKind::wall_touch) == 0);
}

BOOST_AUTO_TEST_CASE(a_kart_passes_under_a_bridge_but_not_into_a_wedge) {
    TrackData data = plain_data();
    add_slope(data, 20_fx, 2_fx, 30_fx, 2_fx);
    add_slope(data, 60_fx, 3_fx, 90_fx, 0_fx);
    Simulation simulation = alone_on(data);
    while (simulation.count(EventKind::crash) == 0 && simulation.state.tick < 200) {
        BOOST_REQUIRE(highest_over(simulation, 1) == 0_fx);
    }
    // The roof comes down to 1.5 m at z = 75.
    BOOST_TEST((simulation.body().position.z > 74_fx && simulation.body().position.z <= 75_fx),
               simulation.body().position);
}

BOOST_AUTO_TEST_CASE(a_low_roof_met_at_a_shallow_angle_is_a_scrape) {
    TrackData data = plain_data();
    add_quad(data,
             {{{0_fx, 3_fx, -200_fx}, {0_fx, 3_fx, 200_fx}, {20_fx, 0_fx, 200_fx}, {20_fx, 0_fx, -200_fx}}});
    Simulation simulation = alone_on(data);
    simulation.place(0, {0_fx, 0_fx, -100_fx}, 5_fx);
    simulation.run(220, accelerate);
    BOOST_TEST(simulation.count(EventKind::wall_touch) > 0);
    BOOST_TEST(simulation.count(EventKind::crash) == 0);
    BOOST_TEST(simulation.readout().speed > 11.5_fx);
}

BOOST_AUTO_TEST_CASE(a_kerbs_height_alone_decides_whether_it_stops_a_kart) {
    for (const Fixed height : {0.3_fx, 0.4_fx, 0.5_fx, 0.6_fx}) {
        TrackData data = plain_data();
        add_wall(data, {-20_fx, 0_fx}, {20_fx, 0_fx}, height);
        add_slope(data, 0_fx, height, 100_fx, height);
        for (Fixed start = -3_fx; start > -4_fx; start -= 0.07_fx) {
            Simulation simulation = alone_on(data);
            simulation.place(0, {0_fx, 0_fx, start}, 0_fx);
            std::get<dkr::State>(simulation.kart().model).speed.velocity = Exact::whole(-14);
            simulation.run(6, accelerate);
            BOOST_TEST((simulation.body().position.z > 0_fx) == (height < 0.35_fx),
                       height << " from " << start);
        }
    }
}

BOOST_AUTO_TEST_CASE(the_wheels_carry_a_kart_over_a_crack) {
    TrackData data = plain_data();
    data.triangles.clear();
    add_slope(data, -20_fx, 0_fx, -0.2_fx, 0_fx);
    add_slope(data, 0.2_fx, 0_fx, 20_fx, 0_fx);
    Simulation simulation = alone_on(data);
    simulation.place(0, {0_fx, 0_fx, -1_fx}, 0_fx);
    simulation.body().position.z = 0_fx;
    simulation.run(30, {});
    BOOST_TEST(simulation.body().position.y == ride_height);
}

BOOST_AUTO_TEST_CASE(a_tracks_gravity_replaces_the_models) {
    for (const Fixed gravity : {67.5_fx, 9_fx}) {
        TrackData data = plain_data();
        data.gravity = gravity == 67.5_fx ? std::nullopt : std::optional{gravity};
        Simulation simulation = alone_on(data);
        simulation.place(0, {0_fx, 30_fx, 0_fx}, 0_fx);
        simulation.run(10, {});
        // Each tick keeps 95% of the fall and adds g ÷ 900 metres.
        const double expected = real(gravity) / 900 * (1 - std::pow(0.95, 10)) / 0.05;
        BOOST_TEST(std::abs(-real(simulation.body().climb) - expected) < 1e-6);
    }
}

BOOST_AUTO_TEST_CASE(low_gravity_lengthens_a_jump_but_throws_no_kart_off_a_crest) {
    TrackData ramp = plain_data();
    ramp.gravity = 9.8_fx;
    TrackData crest = ramp;
    add_slope(ramp, 150_fx, 0_fx, 158_fx, 2_fx);
    Simulation jumper = alone_on(ramp);
    BOOST_TEST(highest_over(jumper, 230) > 3.3_fx);

    // The slope changes by 0.06 at the top, where a free kart would fly for ten ticks.
    add_slope(crest, 100_fx, 0_fx, 150_fx, 1.5_fx);
    add_slope(crest, 150_fx, 1.5_fx, 200_fx, 0_fx);
    Simulation rider = alone_on(crest);
    BOOST_TEST(highest_over(rider, 230) <= 1.5_fx);
    BOOST_TEST(rider.body().position.z > 170_fx);
}

BOOST_AUTO_TEST_CASE(karts_that_meet_head_on_at_full_speed_never_swap_sides) {
    Simulation simulation{plain_data(), setup_for(2)};
    simulation.place(0, {0_fx, 0_fx, -4_fx}, 0_fx);
    simulation.place(1, {0_fx, 0_fx, 4_fx}, 180_fx);
    simulation.step(
        {.commands = {{{CommandKind::impulse, 0, {0, 0, 18000}}, {CommandKind::impulse, 1, {0, 0, -18000}}}},
         .command_count = 2});
    BOOST_TEST(abs(simulation.body(1).position.z - simulation.body(0).position.z - kart_radius * 2) <
               0.001_fx);
    BOOST_TEST(simulation.count(EventKind::kart_touch) == 2);
}

BOOST_AUTO_TEST_CASE(karts_give_way_in_inverse_proportion_to_their_weight) {
    for (const bool contacts : {true, false}) {
        Setup setup = setup_for(2);
        setup.kart_contacts = contacts;
        setup.vehicles.push_back({.tuning = dkr::Tuning{.weight = 3_fx}});
        setup.karts[1].vehicle = 1;
        Simulation simulation{plain_data(), setup};
        simulation.place(0, {}, 0_fx);
        simulation.place(1, {0.85_fx, 0_fx, 0_fx}, 0_fx);
        simulation.run(10, {});
        // They overlap by 0.4 m.
        BOOST_TEST(abs(simulation.body(0).position.x - (contacts ? -0.3_fx : 0_fx)) < 0.001_fx);
        BOOST_TEST(abs(simulation.body(1).position.x - (contacts ? 0.95_fx : 0.85_fx)) < 0.001_fx);
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
