#include <boost/test/unit_test.hpp>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

#include "race/effects.hpp"
#include "race/progress.hpp"
#include "race/standings.hpp"
#include "race/timing.hpp"
#include "tests/race/every_model.hpp"

// Rejoining, warnings, timing, sprints and arenas.

namespace kartstep::test {
namespace {

/// Moves a lone kart along exact paths, as if it had driven them, and follows its progress.
class Walk {
public:
    explicit Walk(TrackData data, int laps = 1, const Tuning& tuning = {})
        : simulation{std::move(data), setup_with({tuning}, laps)} {}

    /// In a straight line, by at most `pace` metres a tick. It stops where it would be recovered.
    void to(Vec3 ground, Fixed pace = 1_fx) {
        Body& body = simulation.body();
        const Vec3 end = ground + Vec3{{}, ride_height, {}};
        while (!lost && body.position != end) {
            const Vec3 left = end - body.position;
            const Vec3 move = length(left) <= pace ? left : normalized(left) * pace;
            body.position += move;
            body.travel = flat(move);
            body.heading = heading_of(normalized(flat(move)));
            simulation.latest.clear();
            lost = !update_progress(simulation.race, simulation.kart(),
                                    {simulation.latest, simulation.state.tick++, 0});
            timing.record(simulation.race, simulation.state);
            warned_ticks += warnings().off_course ? 1 : 0;
        }
    }
    void to(Fixed x, Fixed z) { to({x, {}, z}); }

    /// Round the origin, from the angle at which the kart is.
    void round(int from_degrees, int to_degrees, Fixed radius = 50_fx) {
        for (int degrees = from_degrees; degrees != to_degrees;) {
            degrees += to_degrees > from_degrees ? 1 : -1;
            to(on_ring(degrees, radius), 2_fx);
        }
    }

    static Vec3 on_ring(int degrees, Fixed radius = 50_fx) {
        return at_height(direction(Angle::from_degrees(Fixed::whole(degrees))) * radius, {});
    }

    [[nodiscard]] const Progress& progress() const { return simulation.state.karts[0].progress; }
    [[nodiscard]] double distance() const { return real(progress().distance); }
    [[nodiscard]] Warnings warnings() const { return warnings_of(simulation.race, progress()); }

    Simulation simulation;
    Timing timing{simulation.race};
    bool lost = false;
    int warned_ticks = 0;
};

/// A sprint up x = 0 to z = 100, across, and back down x = `apart`, which is `drop` lower.
TrackData hairpin_data(Fixed apart, Fixed drop = {}) {
    TrackData data = straight_data(100);
    data.loop.resize(21);
    for (int z = 100; z >= -100; z -= 10) {
        data.loop.push_back({Point::nearest({apart, -drop, Fixed::whole(z)}), 8_fx, 8_fx, 4_fx});
    }
    data.finish_node = 36;
    for (Point& corner : data.vertices) {
        corner.y = Point::steps(-drop);
    }
    return data;
}

double microseconds_for(double ticks) {
    return ticks * 1e6 / ticks_per_second;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(rejoining)

BOOST_AUTO_TEST_CASE(a_kart_that_runs_wide_goes_on_from_where_it_returns) {
    Walk walk{straight_data(300)};
    walk.to(0_fx, 10_fx);
    walk.to(13_fx, 30_fx);
    walk.to(13_fx, 130_fx);
    BOOST_TEST(walk.warnings().off_course);
    BOOST_TEST(walk.warnings().ticks_to_recovery == 150 - walk.warned_ticks);
    BOOST_TEST(walk.distance() <= 30);
    walk.to(11.9_fx, 135_fx);
    BOOST_TEST(!walk.warnings().off_course);
    BOOST_TEST(walk.warnings().ticks_to_recovery == 0);
    BOOST_TEST(std::abs(walk.distance() - 135) < 0.001);

    walk.to(13_fx, 135_fx);
    walk.to(13_fx, 60_fx);
    walk.to(0_fx, 60_fx);
    BOOST_TEST(std::abs(walk.distance() - 60) < 0.001);
}

BOOST_AUTO_TEST_CASE(five_seconds_off_the_course_end_in_a_recovery) {
    Walk walk{straight_data(300)};
    walk.to(13_fx, 0_fx);
    walk.to(13_fx, 300_fx);
    BOOST_TEST(walk.lost);
    BOOST_TEST(walk.warned_ticks == 150);
}

BOOST_AUTO_TEST_CASE(running_wide_past_the_line_counts_the_lap_once_and_backwards_takes_it_away) {
    Walk walk{ring_data(50_fx, false), 3};
    walk.round(-3, 340);
    walk.round(340, 380, 65_fx);
    walk.round(380, 390);
    BOOST_TEST(walk.progress().laps_done == 1);
    walk.round(390, 330, 65_fx);
    walk.round(330, 320);
    BOOST_TEST(walk.progress().place.lap == 0);
    walk.round(320, 400);
    BOOST_TEST(walk.progress().laps_done == 1);
    BOOST_TEST(!walk.lost);
}

BOOST_AUTO_TEST_CASE(running_wide_for_most_of_a_short_lap_loses_no_lap) {
    Walk walk{ring_data(50_fx, false), 3};
    walk.round(-3, 10);
    for (int degrees = 10; degrees <= 250; degrees += 3) {
        walk.to(Walk::on_ring(degrees, 65_fx), 4_fx);
    }
    walk.round(250, 260);
    BOOST_TEST(std::abs(walk.distance() - 314.0 * 260 / 360) < 0.5);
}

BOOST_AUTO_TEST_CASE(a_cut_is_warned_of_and_gains_nothing_even_over_the_line) {
    for (const int from : {20, 290}) {
        Walk walk{ring_data(50_fx, false)};
        walk.round(-3, from);
        walk.to(Walk::on_ring(from + 150));
        const double left_at = walk.distance();
        BOOST_TEST(left_at < 314.0 * (from + 30) / 360);
        BOOST_TEST(walk.warnings().off_course);
        BOOST_TEST(!walk.warnings().wrong_way);

        Simulation pressed = walk.simulation;
        pressed.run(1, {0, 0, button::recover});
        BOOST_TEST(real(pressed.kart().progress.distance) <= left_at);
        BOOST_TEST(!warnings_of(pressed.race, pressed.kart().progress).off_course);

        walk.to(Walk::on_ring(from + 170), 0.1_fx);
        BOOST_TEST(walk.lost);
        BOOST_TEST(walk.distance() <= left_at);
        BOOST_TEST(!walk.progress().finished);
    }
}

BOOST_AUTO_TEST_CASE(cutting_a_hairpin_counts_only_after_driving_as_far_as_the_road_does) {
    // From z = 80 round to the same z is 70 m, or 45 m along the inside. It is off the course for 6 m and
    // twice the detour.
    for (const auto& [detour, rejoins] : {std::pair{0_fx, false}, {15_fx, false}, {20_fx, true}}) {
        Walk walk{hairpin_data(30_fx)};
        walk.to(0_fx, 80_fx);
        walk.to(15_fx, 80_fx);
        walk.to(15_fx, 80_fx - detour);
        walk.to(15_fx, 80_fx);
        walk.to(20_fx, 80_fx);
        BOOST_TEST(walk.warnings().off_course == !rejoins);
        BOOST_TEST(std::abs(walk.distance() - (rejoins ? 150 : 80)) < 0.001);
    }
}

BOOST_AUTO_TEST_CASE(dropping_onto_a_road_below_gains_nothing) {
    Walk walk{hairpin_data(15_fx, 10_fx)};
    walk.to(0_fx, 40_fx);
    walk.to({15_fx, -10_fx, 40_fx});
    walk.to({15_fx, -10_fx, -100_fx});
    BOOST_TEST(walk.warnings().off_course);
    BOOST_TEST(walk.distance() < 50);
}

BOOST_AUTO_TEST_CASE(a_lap_of_chords_counts_only_if_each_saves_under_two_metres_on_the_run_offs_edge) {
    Walk inside{ring_data(50_fx, false)};
    inside.round(-3, 361, 38.2_fx);
    BOOST_REQUIRE(inside.progress().finished);
    BOOST_TEST(inside.warned_ticks == 0);
    // These save 0.2, 0.8, 3.8 and 6 m.
    for (const int chord : {30, 45, 77, 90}) {
        Walk walk{ring_data(50_fx, false)};
        walk.round(-3, 0, 38.2_fx);
        for (int degrees = chord; degrees <= 360 + chord; degrees += chord) {
            walk.to(Walk::on_ring(degrees, 38.2_fx));
        }
        BOOST_TEST(walk.warned_ticks > 0);
        BOOST_TEST(walk.progress().finished == (chord < 60), chord);
    }
}

BOOST_AUTO_TEST_CASE(a_kart_may_run_wide_onto_a_branch) {
    TrackData data = straight_data(300);
    Branch branch{.from = 18, .to = 35};
    for (const Fixed z : {110_fx, 160_fx, 220_fx}) {
        branch.nodes.push_back({Point::nearest({30_fx, {}, z}), 4_fx, 4_fx, 2_fx});
    }
    data.branches.push_back(branch);
    Walk walk{data};
    walk.to(0_fx, 20_fx);
    walk.to(50_fx, 70_fx);
    walk.to(50_fx, 120_fx);
    BOOST_TEST(walk.warnings().off_course);
    walk.to(30_fx, 130_fx);
    BOOST_TEST(!walk.warnings().off_course);
    BOOST_TEST(std::abs(walk.distance() - 135) < 5);
}

BOOST_AUTO_TEST_CASE(a_plane_may_run_wide_up_a_hill) {
    TrackData data = straight_data(300);
    for (std::size_t node = 12; node < data.loop.size(); ++node) {
        data.loop[node].centre.y = Point::steps(Fixed::whole(2 * (static_cast<std::int64_t>(node) - 12)));
    }
    Walk walk{data, 1, dkr::PlaneTuning{}};
    walk.to({15_fx, 5_fx, 20_fx});
    walk.to({15_fx, 25_fx, 110_fx});
    BOOST_TEST(walk.warnings().off_course);
    walk.to({0_fx, 25_fx, 120_fx});
    BOOST_TEST(!walk.warnings().off_course);
}

BOOST_AUTO_TEST_CASE(being_set_down_at_a_point_ahead_earns_no_progress) {
    Simulation simulation{straight_data(300), setup_for(1)};
    const Effect place{.kind = EffectKind::place, .vector = {{}, {}, 100_fx}, .heading = Angle{}};
    BOOST_REQUIRE(
        apply_effects(simulation.race, simulation.state, std::array{place}, {simulation.latest, 0, 0}));
    simulation.run(30, accelerate);
    BOOST_TEST(simulation.body().position.z > 100_fx);
    BOOST_TEST(simulation.kart().progress.distance <= 0_fx);
}

BOOST_AUTO_TEST_CASE(wrong_way_shows_after_a_second_of_driving_against_the_course_and_not_for_reversing) {
    Walk walk{straight_data(300)};
    walk.to(0_fx, 100_fx);
    walk.to(0_fx, 71_fx);
    BOOST_TEST(!walk.warnings().wrong_way);
    walk.to(0_fx, 70_fx);
    BOOST_TEST(walk.warnings().wrong_way);
    walk.to(0_fx, 71_fx);
    BOOST_TEST(!walk.warnings().wrong_way);

    Simulation reversing{straight_data(300), setup_for(1)};
    reversing.run(90, {0, -127, button::b});
    BOOST_TEST(reversing.body().position.z < -10_fx);
    BOOST_TEST(!warnings_of(reversing.race, reversing.kart().progress).wrong_way);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(timing)

BOOST_AUTO_TEST_CASE(splits_are_at_thirds_or_at_a_tracks_own_checkpoints_within_the_tick) {
    TrackData own = straight_data(300);
    own.checkpoints = {Point::nearest({5_fx, {}, 250_fx}), Point::nearest({-5_fx, 2_fx, 42_fx})};
    for (const auto& [data, first, second] :
         {std::tuple{straight_data(300), 100, 200}, std::tuple{own, 42, 250}}) {
        Walk walk{data};
        walk.to({{}, {}, 310_fx}, 0.7_fx);
        // The grid is 3 m before the start.
        const auto error = [](Microseconds time, int metres) {
            return std::abs(static_cast<double>(time) - microseconds_for((metres + 3) / 0.7));
        };
        const KartTimes& times = walk.timing.karts()[0];
        BOOST_REQUIRE(times.splits.size() == 2U);
        BOOST_REQUIRE(times.laps.size() == 1U);
        BOOST_TEST(error(times.splits[0], first) < 2);
        BOOST_TEST(error(times.splits[1], second) < 2);
        BOOST_TEST(error(times.laps[0], 300) < 2);
    }
}

BOOST_AUTO_TEST_CASE(laps_sum_to_the_finish_time_and_a_checkpoint_passed_again_keeps_its_split) {
    Walk walk{ring_data(50_fx, false), 3};
    const KartTimes& times = walk.timing.karts()[0];
    walk.round(-3, 121);
    const std::vector<Microseconds> first = times.splits;
    walk.simulation.run(1, {0, 0, button::recover});
    walk.round(112, 100);
    walk.round(100, 200);
    BOOST_TEST(first.size() == 1U);
    BOOST_TEST(times.splits == first);
    walk.round(200, 365);
    walk.round(365, 350);
    walk.round(350, 1300);

    const Standing result = standings(walk.simulation.race, walk.simulation.state)[0];
    BOOST_REQUIRE(times.laps.size() == 3U);
    BOOST_REQUIRE(times.splits.size() == 6U);
    BOOST_TEST(std::accumulate(times.laps.begin(), times.laps.end(), Microseconds{}) == result.time);
    BOOST_TEST(times.laps[2] == result.best_lap);
    // A degree a tick.
    BOOST_TEST(std::abs(static_cast<double>(times.splits[5] - times.splits[4]) - microseconds_for(120)) <
               5000);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(open_tracks)

BOOST_AUTO_TEST_CASE(every_model_finishes_a_sprint_at_its_line) {
    for_every_model([](const Tuning& tuning) {
        Simulation simulation{straight_data(100), setup_with({tuning}, 1)};
        BOOST_TEST(abs(simulation.kart().progress.distance + 3_fx) < 0.001_fx);
        while (simulation.body().position.z < 100_fx && simulation.state.tick < 600) {
            BOOST_REQUIRE(!simulation.state.over());
            simulation.run(1, accelerate);
        }
        BOOST_TEST((simulation.state.end == RaceEnd::all_finished));
        BOOST_TEST(simulation.count(EventKind::lap) == 1);
    });
}

BOOST_AUTO_TEST_CASE(a_kart_that_leaves_by_the_back_of_a_sprint_returns_there) {
    Simulation simulation{straight_data(100), setup_for(1)};
    put(simulation, 0, {{}, -3_fx}, 180_fx);
    while (simulation.count(EventKind::respawn) == 0 && simulation.state.tick < 600) {
        simulation.run(1, accelerate);
    }
    BOOST_TEST(simulation.count(EventKind::respawn) == 1);
    BOOST_TEST(simulation.count(EventKind::lap) == 0);
    BOOST_TEST(abs(simulation.body().position.z + 100_fx) <= 10_fx);
    BOOST_TEST(abs(simulation.kart().progress.distance - simulation.body().position.z) < 0.001_fx);
}

BOOST_AUTO_TEST_CASE(a_kart_that_falls_out_of_an_arena_returns_furthest_from_the_others) {
    for_every_model([](const Tuning& tuning) {
        Setup setup = setup_with({tuning, Tuning{}}, 1);
        setup.time_limit_ticks = 900;
        Simulation simulation{arena_data(), setup};
        while (simulation.count(EventKind::respawn) == 0 && !simulation.state.over()) {
            // A plane has to be flown down.
            simulation.step(
                {.inputs = {Input{0, static_cast<std::int8_t>(flies(tuning) ? 127 : 0), button::a}}});
            const bool over_nothing =
                !simulation.race.track().floors().probe(simulation.body().position).has_floor();
            BOOST_REQUIRE(warnings_of(simulation.race, simulation.kart().progress).off_course ==
                          (flies(tuning) && over_nothing));
        }
        BOOST_TEST(flat(simulation.body().position) == (Vec2{-30_fx, {}}));
        BOOST_TEST(simulation.kart().progress.distance > 9_fx);  // A plane's ends at the edge.
        simulation.run(900, {});
        BOOST_TEST((simulation.state.end == RaceEnd::time_limit));
        BOOST_TEST(simulation.count(EventKind::lap) == 0);
    });
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
