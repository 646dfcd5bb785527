#include "tests/handling/models/rig.hpp"

namespace kartstep::test {
namespace {

const std::string tux = "grip/tux";

Fixed grip_on(const std::string& ground, std::initializer_list<std::string> settings = {}) {
    ModelRig rig{tux, settings};
    rig.hold_ticks(ground, 1);
    return rig.state<grip::State>().grip;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(grip_karts)

BOOST_AUTO_TEST_CASE(grip_is_the_exact_product_across_fourteen_powers_of_ten) {
    BOOST_TEST(grip_on("friction=1.0") == 10000000_fx);
    BOOST_TEST(grip_on("friction=0.5") == 5000000_fx);
    BOOST_TEST(grip_on("friction=0.2") == 2000000_fx);
    BOOST_TEST(grip_on("friction=0.0000001") == 1_fx);
    BOOST_TEST(grip_on("friction=0.0000001", {"friction_slip=5000000"}) == 0.5_fx);
    BOOST_TEST(grip_on("friction=10000000", {"friction_slip=0.0000001"}) == 1_fx);
    BOOST_TEST(grip_on("friction=10000000") == grip::grip_max);
    BOOST_TEST(rate_ground(tuning_of(tux), Material{}) == 10000000_fx);
}

BOOST_AUTO_TEST_CASE(each_class_holds_a_20_metre_bend_up_to_its_limit) {
    struct Class {
        std::string terrain;
        Fixed grip;
        double limit;
    };
    for (const auto& [terrain, grip, limit] :
         {Class{"track", 2_fx, 19.8}, Class{"grass", 1.5_fx, 17.2}, Class{"sand", 1_fx, 14.0},
          Class{"gravel", 1_fx, 14.0}, Class{"ice", 0.3_fx, 7.7}, Class{"oil", 0.3_fx, 7.7}}) {
        BOOST_TEST(grip_on("terrain=" + terrain) == grip);
        for (const double speed : {limit - 0.05, limit + 0.05}) {
            ModelRig rig{tux,
                         {"top_speed=" + std::to_string(speed), "turn_rate=" + std::to_string(speed / 20)}};
            const double after = rig.hold_ticks(
                "a=1 pointer_x=1 terrain=" + terrain + " start_speed=" + std::to_string(speed), 1);
            BOOST_TEST((after < speed - 0.01) == (speed > limit), terrain << " at " << speed);
        }
    }
    BOOST_TEST(grip_on("terrain=ice", {"ice_as_sand=true"}) == 1_fx);
    BOOST_TEST(grip_on("terrain=oil friction=1") == 0.3_fx);
}

BOOST_AUTO_TEST_CASE(skids_last_and_end_as_the_worked_examples_say) {
    struct Example {
        std::string controls;
        int ticks;
        double spin, before, after;
    };
    for (const auto& [controls, ticks, spin, before, after] : {
             Example{"pointer_x=0.5 friction=1e-7", 1, 0.01, 24.67, 24.67},
             Example{"pointer_x=1 friction=1e-7", 16, 0.43, 19.77, 18.00},
             Example{"pointer_x=1 friction=5e-8", 47, 1.25, 17.32, 5.41},
         }) {
        BOOST_TEST_INFO_SCOPE(controls);
        ModelRig rig{tux};
        double speed = rig.hold_ticks(controls + " pointer_y=1 start_speed=25", 1);
        int skid_ticks = 1;
        bool spun_out = false;
        for (; rig.state<grip::State>().skidding(); ++skid_ticks) {
            spun_out |= rig.bench.readout().spinning;
            // Input is ignored, so asking for the opposite changes nothing.
            speed = rig.hold_ticks("b=1 pointer_x=-1" + controls.substr(controls.find(' ')), 1);
        }
        BOOST_TEST(skid_ticks == ticks);
        BOOST_TEST(spun_out == (ticks == 47));
        BOOST_TEST(near(-real(rig.bench.motion().heading.radians()), spin, 0.005));
        BOOST_TEST(near(real(rig.bench.motion().travel.z) * 30, before, 0.005));
        BOOST_TEST(rig.bench.motion().travel.x == 0_fx);
        BOOST_TEST(near(speed, after, 0.005));
    }
    BOOST_TEST(ModelRig{tux}.hold("pointer_x=1 pointer_y=1 friction=4e-7 start_speed=25", 2) == 25);
    BOOST_TEST(ModelRig{tux}.hold("pointer_x=0.49 pointer_y=1 friction=1e-7 start_speed=25", 2) == 25);
}

BOOST_AUTO_TEST_CASE(a_skid_that_reaches_firm_ground_ends_with_its_speed) {
    ModelRig rig{tux};
    const double skidding = rig.hold_ticks("pointer_x=1 pointer_y=1 start_speed=25 terrain=sand", 3);
    BOOST_REQUIRE(rig.state<grip::State>().skidding());
    BOOST_TEST(near(rig.hold_ticks("pointer_y=1 friction=1", 1), skidding, 0.1));
    BOOST_TEST(!rig.state<grip::State>().skidding());
}

BOOST_AUTO_TEST_CASE(the_pointers_position_commands_a_velocity) {
    ModelRig rig{tux};
    BOOST_TEST(near(rig.hold("pointer_y=1 terrain=sand", 1), 9.81 / 2));
    BOOST_TEST(near(rig.hold("pointer_y=0.4", 10), 10));
    const Angle before = rig.bench.motion().heading;
    rig.hold("pointer_y=0.4 pointer_x=-1", 1);
    BOOST_TEST(near(real((rig.bench.motion().heading - before).radians()), 0.8, 1e-6));
    BOOST_TEST(near(rig.hold("pointer_y=-0.4", 10), -10));
    BOOST_TEST(near(rig.hold("pointer_y=0", 10), 0));
    BOOST_TEST(near(rig.hold("a=1 bananas=10", 15), 27.5));
    BOOST_TEST(near(rig.hold("a=1 terrain=zipper", 15), 35));
    BOOST_TEST(near(ModelRig{tux}.hold("a=1 friction=0", 1), 9.81 * 0.05 / 2, 1e-6));
}

BOOST_AUTO_TEST_CASE(a_slick_in_a_race_overrides_the_road_only_while_the_kart_is_on_it) {
    Simulation simulation = alone_on(plain_data(), tuning_of(tux));
    simulation.state.slicks[0] = {{0_fx, 0_fx, 10_fx}, 1000};
    std::vector<Fixed> grips;
    for (int tick = 0; tick < 90; ++tick) {
        simulation.run(1, accelerate);
        const Fixed grip = std::get<grip::State>(simulation.kart().model).grip;
        if (grips.empty() || grips.back() != grip) {
            grips.push_back(grip);
        }
    }
    BOOST_TEST((grips == std::vector{2_fx, 0.3_fx, 2_fx}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
