#include "tests/bot/open_tracks.hpp"

#include <boost/test/unit_test.hpp>

#include "bot/navigator.hpp"
#include "content/tracks.hpp"

namespace kartstep::test {
namespace {

/// A deck 4 m up over x and z from 0 to 24, with a ramp that comes down to the ground at z = -18.
TrackData decked_arena() {
    TrackData data = square_arena();
    add_quad(data, {{{0_fx, 4_fx, 0_fx}, {0_fx, 4_fx, 24_fx}, {24_fx, 4_fx, 24_fx}, {24_fx, 4_fx, 0_fx}}});
    add_quad(data, {{{6_fx, 0_fx, -18_fx}, {6_fx, 4_fx, 0_fx}, {18_fx, 4_fx, 0_fx}, {18_fx, 0_fx, -18_fx}}});
    return data;
}

std::vector<Vec3> way_between(const TrackData& data, Vec3 from, Vec3 to) {
    const Track track = must(Track::build(data));
    const ArenaMap map{track};
    ArenaMap::Search search;
    std::vector<Vec3> way;
    for (const ArenaMap::Index index :
         map.way(track, map.nearest(track, from), {0_fx, 1_fx}, to, {}, search)) {
        way.push_back(map.nodes()[index].ground);
    }
    return way;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(open_tracks)

BOOST_AUTO_TEST_CASE(a_way_goes_round_a_wall_with_room_to_spare) {
    TrackData data = square_arena();
    add_wall(data, {0_fx, -40_fx}, {0_fx, 20_fx});
    const std::vector<Vec3> way = way_between(data, {-21_fx, {}, -21_fx}, {21_fx, {}, -21_fx});
    BOOST_TEST((way.back() == Vec3{21_fx, {}, -21_fx}));
    for (const Vec3 point : way) {
        BOOST_TEST((abs(point.x) > 2_fx || point.z > 22_fx));
    }
}

BOOST_AUTO_TEST_CASE(a_way_keeps_off_ground_that_rescues) {
    TrackData data = square_arena();
    data.materials.push_back({.name = "lava", .rescue = true});
    const Fixed y = 0.01_fx;
    add_quad(data, {{{-9_fx, y, -9_fx}, {-9_fx, y, 9_fx}, {9_fx, y, 9_fx}, {9_fx, y, -9_fx}}}, 1);
    const std::vector<Vec3> way = way_between(data, {-21_fx, {}, -21_fx}, {21_fx, {}, 21_fx});
    BOOST_TEST((way.back() == Vec3{21_fx, {}, 21_fx}));
    for (const Vec3 point : way) {
        BOOST_TEST(max(abs(point.x), abs(point.z)) > 12_fx);
    }
}

BOOST_AUTO_TEST_CASE(a_way_climbs_a_deck_by_its_ramp_and_drops_off_its_edge) {
    const Vec3 under{12_fx, 0_fx, 18_fx};
    const Vec3 over{12_fx, 4_fx, 18_fx};
    const std::vector<Vec3> up = way_between(decked_arena(), under, over);
    BOOST_TEST((up.front() == under && up.back() == over));
    BOOST_TEST(std::ranges::min(up, {}, &Vec3::z).z < -15_fx);
    const std::vector<Vec3> down = way_between(decked_arena(), over, {12_fx, 0_fx, 33_fx});
    BOOST_TEST(down.back().y == 0_fx);
    BOOST_TEST(std::ranges::min(down, {}, &Vec3::z).z > 0_fx);
}

BOOST_AUTO_TEST_CASE(a_way_to_what_cannot_be_reached_ends_near_it) {
    TrackData data = square_arena();
    add_wall(data, {0_fx, -41_fx}, {0_fx, 41_fx});
    const Vec3 end = way_between(data, {-21_fx, {}, -21_fx}, {21_fx, {}, 21_fx}).back();
    BOOST_TEST((end == Vec3{-1.5_fx, {}, 21_fx}));
}

BOOST_AUTO_TEST_CASE(a_line_follows_a_goal_that_moves) {
    const Track track = must(Track::build(square_arena()));
    const ArenaMap map{track};
    const Body body = body_on(track, {-21_fx, {}, -21_fx}, {});
    Navigator navigator;
    for (std::uint32_t second = 0; second < 5; ++second) {
        const Vec3 goal{15_fx, {}, Fixed::whole(second) * 12 - 24_fx};
        navigator.head_for(track, map, body, goal, second * ticks_per_second);
        BOOST_TEST((navigator.line().back().position == goal));
    }
}

BOOST_AUTO_TEST_CASE(the_widest_arena_has_a_bounded_map_and_bots_roam_it) {
    Setup setup = setup_for(1);
    setup.time_limit_ticks = 30 * ticks_per_second;
    Simulation simulation{square_arena(world_extent), setup};
    const RacingLine line{simulation.race.track()};
    BOOST_TEST(line.arena()->nodes().size() == ArenaMap::nodes_max);
    BOOST_TEST(roam(simulation, line).longest_stay < 5U * ticks_per_second);
}

BOOST_AUTO_TEST_CASE(a_bot_with_no_ground_or_no_room_still_ends_its_race) {
    for (const Fixed spawn_x : {0_fx, 100_fx}) {
        TrackData data = square_arena(0.5_fx);
        data.grid[0].ground = Point::nearest({spawn_x, {}, {}});
        Setup setup = setup_for(1);
        setup.time_limit_ticks = 20 * ticks_per_second;
        Simulation simulation{data, setup};
        BOOST_TEST(roam(simulation, RacingLine{simulation.race.track()}).respawns > 0);
        BOOST_TEST((simulation.state.end == RaceEnd::time_limit));
    }
}

BOOST_AUTO_TEST_CASE(a_bot_asks_for_recovery_only_if_it_is_walled_in) {
    for (const bool closed : {false, true}) {
        TrackData data = square_arena();
        add_wall(data, {8_fx, 8_fx}, {16_fx, 8_fx});
        add_wall(data, {16_fx, 8_fx}, {16_fx, 16_fx});
        add_wall(data, {16_fx, 16_fx}, {8_fx, 16_fx});
        if (closed) {
            add_wall(data, {8_fx, 16_fx}, {8_fx, 8_fx});
        }
        Setup setup = setup_for(1);
        setup.time_limit_ticks = 20 * ticks_per_second;
        Simulation simulation{data, setup};
        simulation.place(0, {15_fx, {}, 12_fx}, 90_fx);
        const Roaming roaming = roam(simulation, RacingLine{simulation.race.track()});
        BOOST_TEST(roaming.recoveries_asked == (closed ? 1 : 0));
        BOOST_TEST(roaming.longest_stay < 10U * ticks_per_second);
    }
}

BOOST_AUTO_TEST_CASE(a_bot_of_every_model_comes_to_rest_after_a_sprint) {
    const LoadedTrack track = builtin_track("summit").value();
    const RacingLine line{*track.track};
    for (const Vehicle& vehicle : one_of_each_model()) {
        BOOST_TEST_INFO_SCOPE(vehicle.name);
        // The second kart stays on the grid, which keeps the race going.
        Simulation simulation{open_race(track, 2, vehicle, 1, 120)};
        Driver driver{simulation.race, 0, BotSkill::expert};
        for (int after = 0; after < 15 * ticks_per_second && !simulation.state.over();) {
            Row row;
            row.inputs[0] = driver.drive(simulation.race, line, simulation.state);
            simulation.step(row);
            after += simulation.kart().progress.finished ? 1 : 0;
        }
        BOOST_TEST(simulation.kart().progress.finished);
        BOOST_TEST(simulation.kart().progress.distance > track.track->driveline().lap_length());
        // A plane cannot stop, and taxis.
        BOOST_TEST(length(simulation.body().travel) * ticks_per_second <
                   (simulation.race.flies(0) ? 3_fx : 0.2_fx));
        BOOST_TEST(simulation.count(EventKind::respawn) == 0);
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
