#include <map>

#include "content/vehicles.hpp"
#include "tests/handling/models/rig.hpp"
#include "tests/support/errors.hpp"

namespace kartstep::test {
namespace {

using pod::Part;

const std::string ebe = "pod/ebe-endocott";

double stat(const std::string& pod, Part part, std::initializer_list<std::string> settings) {
    return real(pod::upgraded(std::get<pod::Tuning>(tuning_of("pod/" + pod, settings)), part));
}

std::vector<std::string> pod_names() {
    std::vector<std::string> names;
    for (const std::string& name : builtin_vehicle_names()) {
        if (name.starts_with("pod/")) {
            names.push_back(name.substr(4));
        }
    }
    return names;
}

/// The first level at which each pod's statistic is at `clamp`, for those that get there.
std::map<std::string, int> levels_reaching(Part part, const std::string& key, double clamp) {
    std::map<std::string, int> levels;
    for (const std::string& name : pod_names()) {
        for (int level = 5; level >= 0; --level) {
            if (std::abs(stat(name, part, {"upgrades." + key + '=' + std::to_string(level)}) - clamp) <
                1e-6) {
                levels[name] = level;
            }
        }
    }
    return levels;
}

/// Interpolated between the two ticks around it.
double seconds_to(ModelRig rig, double target) {
    const Material road;
    double before = 0;
    for (int tick = 0;; ++tick) {
        rig.bench.step({.input = accelerate, .wheels = {&road, &road, &road, &road}});
        const double speed = real(rig.bench.readout().speed);
        if (speed >= target || tick > 30'000) {
            return (tick + (target - before) / (speed - before)) / 30;
        }
        before = speed;
    }
}

ModelRig cruising() {
    ModelRig rig{ebe};
    rig.hold("a=1", 40);
    return rig;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(pods)

BOOST_AUTO_TEST_CASE(ebe_follows_the_three_curves_from_rest) {
    BOOST_TEST(near(ModelRig{ebe}.hold("a=1", 1), 187.50));
    BOOST_TEST(near(ModelRig{ebe}.hold("a=1 r=1", 1), 517.50));
    BOOST_TEST(near(ModelRig{ebe}.hold("a=1 boost_start=1", 1), 258.75));
    BOOST_TEST(near(ModelRig{ebe}.hold("a=1", 10), 428.57));
    BOOST_TEST(near(ModelRig{ebe}.hold("a=1", 40), 480));
}

BOOST_AUTO_TEST_CASE(all_23_pods_follow_their_own_curves) {
    BOOST_TEST(pod_names().size() == 23U);
    for (const std::string& name : pod_names()) {
        const auto stock = std::get<pod::Tuning>(tuning_of("pod/" + name));
        const double top = real(stock.speed);
        BOOST_TEST(near(ModelRig{"pod/" + name}.hold("a=1", 2), top * 3 / (3 + real(stock.accel))));
        BOOST_TEST(near(ModelRig{"pod/" + name}.hold("a=1 r=1", 2), (top + real(stock.boost)) * 3 / 3.5));
    }
}

BOOST_AUTO_TEST_CASE(a_boost_hurries_the_base_speed_without_a_jump) {
    ModelRig rig = cruising();
    BOOST_TEST(near(rig.hold("a=1 r=1", 1), 624.64));
    BOOST_TEST(near(rig.hold("a=1", 0.5), 506.81));
    BOOST_TEST(near(rig.hold("a=1", 1.5), 482.88));
}

BOOST_AUTO_TEST_CASE(braking_costs_progress_for_good) {
    ModelRig rig = cruising();
    BOOST_TEST(near(rig.hold("b=1", 1), 456.71));
    BOOST_TEST(near(rig.hold("a=1", 60), 489.48));
    BOOST_TEST(near(cruising().hold("a=1", 61), 491.88));
    const double coasted = 60 * std::pow(70 / (70 + 100.0 / 90), 30);
    BOOST_TEST(near(cruising().hold("a=0", 1), 500 * coasted / (coasted + 2.5)));
}

BOOST_AUTO_TEST_CASE(steering_and_gentle_walls_cost_nothing_but_a_crash_does) {
    const double undisturbed = cruising().hold("a=1", 2);
    BOOST_TEST(cruising().hold("a=1 stick_x=70", 2) == undisturbed);
    BOOST_TEST(cruising().hold("a=1 wall=44", 2) == undisturbed);

    ModelRig rig = cruising();
    rig.hold("a=1 r=1", 1);
    BOOST_TEST(rig.hold_ticks("a=1 r=1 wall=46", 1) < 245);
    const double damage = real(rig.state<pod::State>().damage);
    rig.hold("a=1 r=1", 1);
    BOOST_TEST(!rig.bench.readout().boosting);
    BOOST_TEST(near(damage - real(rig.state<pod::State>().damage), 0.45 / 4, 1e-6));
    BOOST_TEST(rig.hold("a=1", 60) < cruising().hold("a=1", 62) - 3);
    BOOST_TEST(rig.state<pod::State>().damage == 0_fx);
}

BOOST_AUTO_TEST_CASE(the_gauge_empties_in_6_58_seconds_and_refills_at_11) {
    ModelRig rig{ebe};
    rig.hold_ticks("a=1 r=1", 197);
    BOOST_TEST(rig.state<pod::State>().gauge > 0_fx);
    rig.hold_ticks("a=1 r=1", 1);
    BOOST_TEST(rig.state<pod::State>().gauge == 0_fx);
    rig.hold("a=1 r=1", 2);
    BOOST_TEST(!rig.bench.readout().boosting);
    BOOST_TEST(near(real(rig.state<pod::State>().gauge), 22));
    rig.hold("a=1 bananas=10", 2);
    BOOST_TEST(near(real(rig.state<pod::State>().gauge), 22 + 33));
    rig.hold_ticks("a=1 r=1", 1);
    BOOST_TEST(rig.bench.readout().boosting);
    rig.hold_ticks("a=1 b=1 r=1", 1);
    BOOST_TEST(!rig.bench.readout().boosting);
}

BOOST_AUTO_TEST_CASE(tapping_r_boosts_no_more_than_the_cooling_allows) {
    ModelRig rig{"pod/gasgano"};
    rig.hold("a=1 r=1", 9);
    int boosted = 0;
    for (int tick = 0; tick < 900; ++tick) {
        rig.hold_ticks(tick % 2 == 0 ? "a=1" : "a=1 r=1", 1);
        boosted += rig.bench.readout().boosting ? 1 : 0;
    }
    // Heat 12.5 against cooling 1.7.
    BOOST_TEST((boosted > 0 && boosted < 900 * 1.7 / (12.5 + 1.7)), boosted);
}

BOOST_AUTO_TEST_CASE(slow_terrain_takes_speed_and_gives_it_back) {
    ModelRig rig = cruising();
    BOOST_TEST(near(rig.hold("a=1 terrain=slow", 0.2), 0.9 * cruising().hold("a=1", 0.2)));
    BOOST_TEST(near(rig.hold("a=1 terrain=grass", 0.8), 0.75 * cruising().hold("a=1", 1)));
    BOOST_TEST(near(rig.hold("a=1 r=1 terrain=very_slow", 2), 0.1 * cruising().hold("a=1", 3)));
    BOOST_TEST(near(rig.hold("a=1", 2), cruising().hold("a=1", 5)));
}

BOOST_AUTO_TEST_CASE(fast_terrain_and_slopes_add_speed_and_feed_the_base) {
    ModelRig rig = cruising();
    rig.hold("a=1 terrain=fast", 4);
    BOOST_TEST(near(real(rig.state<pod::State>().extra_speed), 100));
    rig.hold("a=1 terrain=fast", 6);
    BOOST_TEST(near(real(rig.state<pod::State>().extra_speed), 200));
    // 50 s of throttle, and a thirtieth of the extra speed's integral: 800 over the ramp, then 400.
    BOOST_TEST(near(real(rig.state<pod::State>().progress), 75 + 1200.0 / 30, 0.2));

    BOOST_TEST(near(cruising().hold("a=1 pitch=0.173648", 1), cruising().hold("a=1", 1) - 12.06));
    ModelRig downhill = cruising();
    downhill.hold("a=1 pitch=-0.173648", 1);
    BOOST_TEST(near(real(downhill.state<pod::State>().extra_speed), 12.06));
}

BOOST_AUTO_TEST_CASE(the_boost_start_window_is_0_30_to_0_05_seconds_and_a_respawn_loses_all) {
    for (const auto& [ticks_left, speed] : {std::pair{10, 187.5}, {9, 258.75}, {2, 258.75}, {1, 187.5}}) {
        Setup setup = setup_for(1);
        setup.vehicles[0].tuning = tuning_of(ebe);
        Simulation simulation{race_on(plain_data(), setup)};
        simulation.run(90 - ticks_left, {});
        simulation.run(ticks_left + 30, accelerate);
        BOOST_TEST(near(real(simulation.readout().speed), speed));
        BOOST_TEST(near(real(length(simulation.body().travel)) * 30, speed / 10));
        simulation.run(1, {0, 0, button::recover});
        simulation.run(60, accelerate);
        BOOST_TEST(near(real(simulation.readout().speed), 187.5));
    }
}

BOOST_AUTO_TEST_CASE(the_cap_of_650_is_reached_at_each_pods_level) {
    std::map<std::string, int> expected;
    for (const std::string& name : pod_names()) {
        expected[name] = 5;
    }
    for (const char* const name : {"sebulba", "boles-roor", "ben-quadinaros"}) {
        expected[name] = 2;
    }
    expected["mars-guo"] = 3;
    for (const char* const name : {"anakin-skywalker", "ratts-tyerell", "aldar-beedo", "ebe-endocott",
                                   "dud-bolt", "gasgano", "clegg-holdfast", "fud-sang"}) {
        expected[name] = 4;
    }
    BOOST_TEST((levels_reaching(Part::speed, "speed", 650) == expected));
    BOOST_TEST(stat("ben-quadinaros", Part::speed, {"upgrades.speed=2", "speed_cap=1000"}) == 655);
    BOOST_TEST(stat("boles-roor", Part::speed, {"upgrades.speed=5", "speed_cap=1000"}) == 790);
}

BOOST_AUTO_TEST_CASE(parts_go_by_name_and_their_health_scales_them) {
    BOOST_TEST(stat("bullseye-navior", Part::speed, {"upgrades.speed=Block 5"}) == 640);
    BOOST_TEST(stat("toy-dampner", Part::speed, {"upgrades.speed=block-5"}) == 645);
    BOOST_TEST(stat("aldar-beedo", Part::speed, {"upgrades.speed=Plug-8"}) == 637);
    BOOST_TEST(near(stat("ben-quadinaros", Part::accel, {"upgrades.accel=Mag-6"}), 0.9, 1e-6));
    BOOST_TEST(stat("ebe-endocott", Part::speed, {"upgrades.speed=2", "health.speed=0.25"}) == 520);
    BOOST_TEST(stat("ebe-endocott", Part::accel, {"upgrades.accel=5", "health.accel=0"}) == 2.5);
    BOOST_TEST(refuses([] { return tuning_of(ebe, {"upgrades.speed=Plug-4"}); },
                       "from 0 to 5, or by name stock, Plug-3"));
}

BOOST_AUTO_TEST_CASE(an_endless_boost_tends_to_top_speed_plus_boost) {
    const auto limit = [](const std::string& name, const std::string& level) {
        // The curve is 1.5t ÷ (1.5t + 0.5) of the way there.
        return ModelRig{"pod/" + name, {"heat=0", "upgrades.speed=" + level}}.hold("a=1 r=1", 33) / 0.99;
    };
    BOOST_TEST(near(limit("ebe-endocott", "0"), 690));
    BOOST_TEST(near(limit("bullseye-navior", "0"), 780));
    BOOST_TEST(near(limit("bullseye-navior", "5"), 950));
    BOOST_TEST(near(limit("ben-quadinaros", "5"), 1050));
}

BOOST_AUTO_TEST_CASE(beedo_takes_the_corrected_times) {
    const ModelRig stock{"pod/aldar-beedo"};
    const ModelRig upgraded{"pod/aldar-beedo", {"upgrades.accel=Quad32PCX"}};
    BOOST_TEST(near(seconds_to(stock, 475), 30.16));
    BOOST_TEST(near(seconds_to(stock, 510), 194.29));
    BOOST_TEST(near(seconds_to(upgraded, 475), 17.49));
    BOOST_TEST(near(seconds_to(upgraded, 510), 112.69));
    BOOST_TEST(near(ModelRig{stock}.hold("a=1", 180), 509.45));
    BOOST_TEST(near(ModelRig{upgraded}.hold("a=1", 120), 510.42));
}

BOOST_AUTO_TEST_CASE(only_the_listed_pods_reach_the_other_clamps) {
    using Levels = std::map<std::string, int>;
    BOOST_TEST(
        (levels_reaching(Part::traction, "traction", 1) == Levels{{"wan-sandage", 4}, {"neva-kee", 4}}));
    BOOST_TEST(near(stat("bullseye-navior", Part::traction, {"upgrades.traction=5"}), 0.95, 1e-6));
    BOOST_TEST(levels_reaching(Part::turning, "turning", 1000).empty());
    BOOST_TEST(levels_reaching(Part::airbrake, "airbrake", 1).empty());
    BOOST_TEST(levels_reaching(Part::accel, "accel", 0.1).empty());
    BOOST_TEST((levels_reaching(Part::cooling, "cooling", 20) == Levels{{"slide-paramita", 5}}));
    BOOST_TEST((levels_reaching(Part::repair, "repair", 1) ==
                Levels{{"slide-paramita", 4}, {"bullseye-navior", 5}}));
}

BOOST_AUTO_TEST_CASE(the_other_upgrades_act_on_the_pod) {
    const auto after = [](const std::string& setting, const std::string& controls, long ticks) {
        ModelRig rig{ebe, {setting}};
        rig.hold("a=1 r=1", 5);
        rig.hold_ticks("a=1 wall=90", 1);
        rig.hold_ticks(controls, ticks);
        return rig.state<pod::State>();
    };
    const pod::State stock = after("upgrades.speed=0", "b=1 stick_x=-70", 3);
    BOOST_TEST(near(real(stock.turn_rate), 2 * 294 * 0.1));
    BOOST_TEST(
        near(real(after("upgrades.turning=5", "b=1 stick_x=-70", 3).turn_rate), 2 * (294 + 578) * 0.1));
    BOOST_TEST(near(real(after("upgrades.turning=5", "stick_x=-70", 60).turn_rate), 200));
    BOOST_TEST(near(real(after("upgrades.airbrake=5", "b=1", 3).progress / stock.progress),
                    std::pow(22.4 / (22.4 + 10.0 / 9) / (40 / (40 + 10.0 / 9)), 3), 1e-6));
    BOOST_TEST(near(real(after("upgrades.cooling=5", "b=1", 3).gauge - stock.gauge), 8.0 * 4 / 30, 1e-6));
    BOOST_TEST(near(real(stock.damage - after("upgrades.repair=5", "b=1", 3).damage), 0.45 / 4 * 0.1, 1e-6));
    const auto slide = [&](const std::string& setting, const std::string& terrain) {
        return abs(after(setting, "stick_x=70 terrain=" + terrain, 90).slide.degrees());
    };
    BOOST_TEST(slide("upgrades.traction=5", "road") < slide("upgrades.traction=0", "road"));
    BOOST_TEST(slide("upgrades.traction=0", "ice") > slide("upgrades.traction=0", "road") * 2);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
