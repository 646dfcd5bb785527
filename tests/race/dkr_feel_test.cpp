#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <cmath>
#include <cstdint>
#include <vector>

#include "handling/bench.hpp"
#include "math/random.hpp"
#include "tests/support/simulation.hpp"

namespace kartstep::test {
namespace {

const dkr::State& car(Simulation& simulation) {
    return std::get<dkr::State>(simulation.kart().model);
}

Input stick(int x, int y, int buttons) {
    return {dkr::axis_from_stick(x), dkr::axis_from_stick(y), static_cast<std::uint16_t>(buttons)};
}

/// A kart at top speed, heading +Z from z = -250 or so.
Simulation at_top_speed(TrackData data = plain_data()) {
    Simulation simulation = alone_on(std::move(data));
    simulation.place(0, {0_fx, 0_fx, -420_fx}, 0_fx);
    simulation.run(200, accelerate);
    return simulation;
}

TrackData wall_at(Fixed degrees_from_head_on) {
    TrackData data = plain_data();
    const Vec2 along = direction(Angle::from_degrees(90_fx - degrees_from_head_on)) * 100_fx;
    add_wall(data, Vec2{0_fx, -200_fx} - along, Vec2{0_fx, -200_fx} + along);
    return data;
}

void run_until(Simulation& simulation, EventKind kind) {
    for (int tick = 0; tick < 200 && simulation.count(kind) == 0; ++tick) {
        simulation.run(1, accelerate);
    }
    BOOST_REQUIRE(simulation.count(kind) == 1);
}

/// Metres between the quick car and the exact one after ten seconds on flat road, sorted, for 1,000 seeds.
/// Each input is held for 1 to 30 ticks: any stick, A three times in four, and B and R each once in four.
std::vector<double> distances_from_exact(const Physics& physics) {
    const Material road = default_material(Surface::road);
    std::vector<double> distances;
    for (std::uint64_t seed = 0; seed < 1000; ++seed) {
        Random random{seed};
        Bench quick{dkr::Tuning{}, {}, {}, physics};
        Bench exact{dkr::CarTuning{}, {}, {.heading = dkr::half_turn}};
        BenchTick tick{.wheels = {&road, &road, &road, &road}};
        Vec2 apart;
        for (std::int64_t done = 0, change = 0; done < 300; ++done) {
            if (done == change) {
                change += random.between(1, 30);
                tick.input.x = dkr::axis_from_stick(static_cast<int>(random.between(-70, 70)));
                tick.input.y = dkr::axis_from_stick(static_cast<int>(random.between(-70, 70)));
                tick.input.set(button::a, random.chance(3, 4));
                tick.input.set(button::b, random.chance(1, 4));
                tick.input.set(button::r, random.chance(1, 4));
            }
            quick.step(tick);
            exact.step(tick);
            apart += quick.motion().travel - exact.motion().travel;
        }
        distances.push_back(real(length(apart)));
    }
    std::ranges::sort(distances);
    BOOST_TEST_MESSAGE("physics " << physics.version << ": median " << distances[500] << " m, worst "
                                  << distances.back() << " m");
    return distances;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(dkr_feel)

BOOST_AUTO_TEST_CASE(every_stick_position_has_an_axis_value) {
    for (int position = -70; position <= 70; ++position) {
        BOOST_TEST(dkr::stick_from_axis(dkr::axis_from_stick(position)) == position);
    }
    BOOST_TEST(dkr::stick_from_axis(-128) == -70);
    BOOST_TEST(dkr::stick_from_axis(13) == 0);
}

BOOST_AUTO_TEST_CASE(top_speed_is_thirty_metres_a_second) {
    Simulation simulation = at_top_speed();
    BOOST_TEST(std::abs(real(length(simulation.body().travel)) * 30 - 12.0208 * 60 / 24) < 0.001);
}

BOOST_AUTO_TEST_CASE(a_grounded_karts_speed_over_hills_is_the_benchs_bit_for_bit) {
    TrackData data = plain_data();
    data.triangles.clear();
    data.materials.push_back(default_material(Surface::grass));
    const auto height = [](int z) { return sin(Angle::from_turns(Fixed::ratio(z, 160))) * 12_fx + 12_fx; };
    for (int z = -40; z < 500; ++z) {
        const Fixed near = Fixed::whole(z);
        add_quad(data,
                 {{{-300_fx, height(z), near},
                   {300_fx, height(z), near},
                   {300_fx, height(z + 1), near + 1_fx},
                   {-300_fx, height(z + 1), near + 1_fx}}},
                 z / 30 % 3 == 2 ? 1 : 0);
    }
    Simulation simulation = alone_on(data);
    simulation.place(0, {0_fx, height(-30), -30_fx}, 0_fx);
    Bench bench{dkr::Tuning{}};
    Random random{3};
    Fixed steepest;
    for (int tick = 0; tick < 400; ++tick) {
        const Body& body = simulation.body();
        BOOST_REQUIRE(body.grounded());
        BenchTick same{.input = stick(static_cast<int>(random.between(-10, 10)), 0,
                                      (tick % 40 < 36 ? button::a : 0) | (tick % 90 > 84 ? button::b : 0) |
                                          (tick % 90 > 87 ? button::r : 0)),
                       .pitch = body.pitch};
        for (std::size_t wheel = 0; wheel < 4; ++wheel) {
            same.wheels[wheel] = &data.materials.at(body.wheels[wheel]);
        }
        steepest = std::min(steepest, body.pitch);
        simulation.run(1, same.input);
        bench.step(same);
        BOOST_REQUIRE((car(simulation).speed == std::get<dkr::State>(bench.state()).speed));
    }
    // The steepest descent is 12 × 2π ÷ 160 = 0.47 m a metre, whose sine is 0.426.
    BOOST_TEST(abs(steepest + 0.426_fx) < 0.005_fx);
}

BOOST_AUTO_TEST_CASE(full_lock_turns_and_settles_as_in_the_game) {
    struct Case {
        int buttons;
        double degrees_per_second;
        double speed;
    };
    for (const auto [buttons, degrees_per_second, speed] :
         {Case{button::a, 69, 12.02}, Case{button::a | button::r, 71, 12.61},
          Case{button::a | button::b, 138, 9.31}, Case{button::a | button::b | button::r, 214, 9.94}}) {
        Simulation simulation = at_top_speed();
        simulation.run(300, stick(70, 0, buttons));
        const Angle before = simulation.body().heading;
        simulation.run(1, stick(70, 0, buttons));
        BOOST_TEST(std::abs(real((before - simulation.body().heading).degrees()) * 30 - degrees_per_second) <
                   0.6);
        BOOST_TEST(std::abs(real(simulation.readout().speed) - speed) < 0.01);
    }
}

BOOST_AUTO_TEST_CASE(a_turn_slips_16_degrees_and_a_drift_45) {
    for (const auto& [buttons, degrees] :
         {std::pair<int, double>{button::a, 15.6}, {button::a | button::r, 45}}) {
        Simulation simulation = at_top_speed();
        simulation.run(100, stick(70, 0, buttons));
        BOOST_TEST(
            std::abs(real((heading_of(simulation.body().travel) - simulation.body().heading).degrees()) -
                     degrees) < 0.1);
    }
}

BOOST_AUTO_TEST_CASE(steering_against_a_drift_for_41_ticks_spins_out_for_a_turn) {
    Simulation simulation = at_top_speed();
    simulation.run(5, stick(70, 0, button::a | button::r));
    simulation.run(40, stick(-26, 0, button::a | button::r));
    BOOST_TEST(!simulation.readout().spinning);
    const double speed = real(simulation.readout().speed);
    const Angle heading = simulation.body().heading;
    simulation.run(1, stick(-26, 0, button::a | button::r));
    BOOST_TEST(simulation.count(EventKind::spin_out) == 1);
    // The body already leans 34 × 108 and a wobble of up to 1,200 into the spin, which turns 2,560 a tick.
    simulation.run(23, stick(70, 0, button::a));
    BOOST_TEST(std::abs(real(simulation.readout().speed) - speed * std::pow(0.97, 24)) < 0.001);
    BOOST_TEST((simulation.body().heading == heading));
    simulation.run(1, {});
    BOOST_TEST(!simulation.readout().spinning);
}

BOOST_AUTO_TEST_CASE(a_spin_turn_reverses_the_nose_but_not_the_travel) {
    Simulation simulation = alone_on(plain_data());
    simulation.run(60, stick(0, -70, button::b));
    BOOST_TEST(std::abs(real(simulation.readout().speed) + 2.82) < 0.01);
    // The body gains 3,072 a tick and gives back up to 1,500, so half a turn takes 19 or 20 ticks.
    simulation.run(1, stick(70, 0, button::r));
    simulation.run(17, {});
    BOOST_TEST(simulation.readout().speed < -2_fx);
    simulation.run(2, {});
    BOOST_TEST(abs(simulation.body().heading.degrees()) > 170_fx);
    BOOST_TEST(simulation.readout().speed > 2_fx);
    BOOST_TEST(simulation.body().travel.z < -0.16_fx);
}

BOOST_AUTO_TEST_CASE(ten_seconds_of_random_input_end_beside_the_exact_car) {
    const std::vector<double> latest = distances_from_exact(physics_latest);
    BOOST_TEST(latest[500] < 0.01);
    BOOST_TEST(latest.back() < 0.03);
    BOOST_TEST(distances_from_exact(physics_of(1))[500] > 0.5);
}

BOOST_AUTO_TEST_CASE(a_spin_out_and_a_spin_turn_follow_the_exact_car) {
    const Material road = default_material(Surface::road);
    for (const int side : {-1, 1}) {
        Bench quick{dkr::Tuning{}};
        Bench exact{dkr::CarTuning{}, {}, {.heading = dkr::half_turn}};
        int spinning = 0;
        int pivoting = 0;
        for (const auto& [ticks, input] : {std::pair{60, stick(40 * side, 0, button::a | button::r)},
                                           {70, stick(-40 * side, 0, button::a | button::r)},
                                           {90, stick(70 * side, -70, button::b | button::r)}}) {
            for (int done = 0; done < ticks; ++done) {
                const BenchTick tick{.input = input, .wheels = {&road, &road, &road, &road}};
                quick.step(tick);
                exact.step(tick);
                const auto& ours = std::get<dkr::State>(quick.state());
                BOOST_REQUIRE(ours.seed == std::get<dkr::CarState>(exact.state()).seed);
                BOOST_REQUIRE((quick.motion().heading == exact.motion().heading));
                BOOST_REQUIRE(abs(quick.readout().speed - exact.readout().speed) < 0.000001_fx);
                spinning += quick.readout().spinning ? 1 : 0;
                pivoting += ours.pivot_ticks != 0 ? 1 : 0;
            }
        }
        BOOST_TEST(spinning > 20);
        BOOST_TEST(pivoting > 15);
    }
}

BOOST_AUTO_TEST_CASE(a_square_hit_is_a_crash_and_a_glancing_one_a_scrape) {
    Simulation square = at_top_speed(wall_at(40_fx));
    run_until(square, EventKind::crash);
    BOOST_TEST(std::abs(real(square.readout().speed) - 12.02 * 0.15) < 0.01);
    const Fixed impact = square.body().position.z;
    square.run(3, accelerate);
    BOOST_TEST(square.body().position.z < impact - 1.5_fx);

    Simulation glancing = at_top_speed(wall_at(60_fx));
    run_until(glancing, EventKind::wall_touch);
    glancing.run(5, accelerate);
    BOOST_TEST(glancing.count(EventKind::crash) == 0);
    BOOST_TEST((glancing.readout().speed > 5_fx && glancing.readout().speed < 11.5_fx),
               glancing.readout().speed);
}

BOOST_AUTO_TEST_CASE(in_the_air_speed_holds_and_the_stick_changes_the_fall) {
    for (const auto& [stick_y, scale] : {std::pair{0, 1.0}, {70, 1.33}, {-70, 0.53}}) {
        Simulation simulation = at_top_speed();
        const Fixed speed = simulation.readout().speed;
        simulation.place(0, {0_fx, 30_fx, 0_fx}, 0_fx);
        simulation.run(1, stick(0, stick_y, button::b));
        BOOST_TEST(std::abs(-real(simulation.body().climb) - 0.075 * scale) < 1e-6);
        simulation.run(10, stick(0, stick_y, button::b));
        BOOST_TEST(simulation.readout().speed == speed);
        BOOST_TEST(real(simulation.body().pitch) * stick_y <= 0);
    }
}

BOOST_AUTO_TEST_CASE(the_start_boost_rewards_a_late_first_press) {
    // Ticks left at the first press, and the sixtieths of boost that earns.
    for (const auto& [ticks_left, boost] : {std::pair{1, 20}, {7, 20}, {8, 11}, {14, 5}, {15, 0}, {90, 0}}) {
        Simulation simulation{race_on(plain_data(), setup_for(1))};
        const Vec3 grid = simulation.body().position;
        simulation.run(90 - ticks_left, {});
        simulation.run(ticks_left, accelerate);
        BOOST_TEST(car(simulation).speed.boost_timer == boost);
        BOOST_TEST(simulation.body().position == grid);
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
