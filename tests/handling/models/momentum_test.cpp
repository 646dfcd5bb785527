#include "tests/handling/models/rig.hpp"

namespace kartstep::test {
namespace {

const std::string runner = "momentum/runner";

}  // namespace

BOOST_AUTO_TEST_SUITE(runners)

BOOST_AUTO_TEST_CASE(the_three_laws_decay_as_the_worked_examples_say) {
    struct Example {
        std::string law;
        std::string start;
        std::array<double, 4> speeds;
    };
    for (const auto& [law, start, speeds] : {
             Example{"linear", "10", {8, 6, 4, 0}},
             Example{"power", "10", {9.909, 9.002, 5.913, 0}},
             Example{"power", "100", {99.909, 99.002, 95.913, 75.762}},
             Example{"full", "1", {0.997, 0.968, 0.876, 0.505}},
             Example{"full", "10", {9.905, 9.023, 6.754, 1.896}},
             Example{"full", "100", {97.037, 73.345, 34.908, 3.775}},
         }) {
        ModelRig rig{runner, {"law=" + law}};
        BOOST_TEST(near(rig.hold("start_speed=" + start, 1), speeds[0], 0.001));
        BOOST_TEST(near(rig.hold("", 1), speeds[1], 0.001));
        BOOST_TEST(near(rig.hold("", 1), speeds[2], 0.001));
        BOOST_TEST(near(rig.hold("", 2), speeds[3], 0.001));
    }
}

BOOST_AUTO_TEST_CASE(a_wall_run_adds_five_and_restarts_the_clock) {
    ModelRig rig{runner};
    rig.hold_ticks("start_speed=10", 89);
    BOOST_TEST(near(rig.hold_ticks("wall_run=1", 1), 11.754, 0.001));
    BOOST_TEST(near(rig.hold("", 1), 11.633, 0.001));
}

BOOST_AUTO_TEST_CASE(the_throttle_reaches_and_holds_the_running_speed) {
    ModelRig rig{runner};
    BOOST_TEST(near(rig.hold("a=1", 1), 10));
    BOOST_TEST(rig.hold("a=1", 20) == 15);
    BOOST_TEST(rig.state<momentum::State>().clock == 10_fx);
    BOOST_TEST(rig.hold("a=1 start_speed=40", 10) == 15);
    BOOST_TEST(near(rig.hold("a=1 terrain=grass", 1), 12));
    BOOST_TEST(near(rig.hold("a=1 bananas=10 stick_x=-70", 1), 16.5));
    BOOST_TEST(near(real(rig.bench.motion().heading.degrees()), 120));
}

BOOST_AUTO_TEST_CASE(a_wall_gives_one_burst_a_contact_and_at_most_one_in_two_seconds) {
    const auto steady = [] { return ModelRig{runner, {"decay.full=0"}}; };
    BOOST_TEST(steady().hold("start_speed=15 wall=29", 5) == 20);
    BOOST_TEST(steady().hold_ticks("start_speed=15 wall=31", 1) < 15);
    BOOST_TEST(near(steady().hold_ticks("start_speed=20 wall=50", 1), 3));
    BOOST_TEST(steady().hold_ticks("start_speed=48 wall=10", 1) == 50);

    ModelRig rig = steady();
    rig.hold_ticks("start_speed=15 wall=10", 1);
    rig.hold_ticks("", 50);
    BOOST_TEST(rig.hold_ticks("wall=10", 1) == 20);
    rig.hold_ticks("", 8);
    BOOST_TEST(rig.hold_ticks("wall=10", 1) == 25);
}

BOOST_AUTO_TEST_CASE(a_real_wall_gives_the_burst_and_turns_the_runner_along_it) {
    TrackData data = plain_data();
    add_wall(data, {10_fx, -50_fx}, {10_fx, 400_fx});
    Simulation simulation = alone_on(data, tuning_of(runner));
    simulation.place(0, {}, 15_fx);
    while (simulation.count(EventKind::wall_touch) == 0 && simulation.state.tick < 300) {
        simulation.run(1, accelerate);
    }
    BOOST_TEST(simulation.readout().speed == 20_fx);
    BOOST_TEST(abs(simulation.body().heading.degrees()) < 1_fx);
    simulation.run(200, accelerate);
    BOOST_TEST(simulation.readout().speed == 15_fx);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
