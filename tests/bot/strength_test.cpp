#include <algorithm>
#include <array>
#include <boost/test/unit_test.hpp>
#include <cmath>
#include <string>
#include <vector>

#include "bot/solo_step.hpp"
#include "content/tracks.hpp"
#include "content/vehicles.hpp"
#include "race/progress.hpp"
#include "tests/bot/open_tracks.hpp"
#include "tests/support/bot_race.hpp"
#include "tests/support/effort.hpp"

// KARTSTEP_TEST_EFFORT=20 runs the checks of races at the size that docs/bots.md gives.

namespace kartstep::test {
namespace {

struct Circuit {
    explicit Circuit(const std::string& name) : track{builtin_track(name).value()}, line{*track.track} {}

    [[nodiscard]] Setup setup(std::size_t karts, int laps, std::uint64_t seed,
                              const Vehicle& vehicle = {}) const {
        Setup setup = race_for(track, karts, std::array{vehicle}, seed).setup();
        setup.laps = laps;
        return setup;
    }

    [[nodiscard]] Simulation race(const Setup& setup, BotSkill skill) const {
        Simulation simulation{must(Race::create(setup, track.track))};
        drive_to_end(simulation, line, skill);
        return simulation;
    }

    [[nodiscard]] Standing winner(const Setup& setup, BotSkill skill) const {
        const Simulation simulation = race(setup, skill);
        return standings(simulation.race, simulation.state)[0];
    }

    /// Seconds for one lap alone in `dkr/diddy`, over some seeds.
    [[nodiscard]] double mean_lap(BotSkill skill, std::uint64_t seeds,
                                  int physics = physics_version_latest) const {
        double sum = 0;
        for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
            Setup alone = setup(1, 1, seed);
            alone.physics_version = physics;
            sum += static_cast<double>(winner(alone, skill).time) / 1e6;
        }
        return sum / static_cast<double>(seeds);
    }

    LoadedTrack track;
    RacingLine line;
};

/// Whether so many wins are more than half by over the 95% interval.
bool is_clear_majority(int wins, int races) {
    return wins > races / 2.0 + 0.98 * std::sqrt(races);
}

std::uint64_t seeds_for(std::int64_t usual) {
    return static_cast<std::uint64_t>(cases(usual));
}

}  // namespace

BOOST_AUTO_TEST_SUITE(bot_strength)

BOOST_AUTO_TEST_CASE(every_strength_has_one_spelling_and_one_stored_value) {
    for (int hundredths = 0; hundredths <= 100; ++hundredths) {
        const BotSkill skill = bot_skill(Fixed::ratio(hundredths, 100));
        BOOST_TEST((strength_of(skill) == Fixed::ratio(hundredths, 100)));
        BOOST_TEST((bot_skill_from_text(to_string(skill)) == skill), hundredths);
        BOOST_TEST((bot_skill_from_value(static_cast<std::int64_t>(skill)) == skill));
    }
    BOOST_TEST((bot_skill_from_text("0.70") == BotSkill::expert));
    BOOST_TEST((bot_skill_from_text("1") == BotSkill::master));
    BOOST_TEST(bot_name(bot_skill(0.05_fx)) == "0.05 bot");
    BOOST_TEST(to_string(bot_skill(0.5_fx)) == "0.5");
    for (const char* const text : {"", "ace", "1.01", "-0.1", "0.555", "55", "nan", "1e99", "0,5"}) {
        BOOST_TEST(!bot_skill_from_text(text).has_value(), text);
    }
    for (const std::int64_t value : {-1, 4, 98, 200}) {
        BOOST_TEST(!bot_skill_from_value(value).has_value(), value);
    }
}

BOOST_AUTO_TEST_CASE(a_solo_step_moves_a_lone_kart_as_the_race_does) {
    const Circuit dunes{"dunes"};
    for (const Vehicle& vehicle : one_of_each_model()) {
        Setup setup = dunes.setup(1, 1, 1, vehicle);
        setup.pickups.fill(false);
        Simulation simulation{must(Race::create(setup, dunes.track.track))};
        Driver driver{simulation.race, 0, BotSkill::expert};
        int differences = 0;
        while (!simulation.state.over()) {
            Row row;
            row.inputs[0] = driver.drive(simulation.race, dunes.line, simulation.state);
            // For a second in every ten it swerves into a wall.
            if (simulation.state.tick / ticks_per_second % 10 == 9) {
                row.inputs[0] = {Input::axis_max, 0, button::a};
            }
            const Progress before = simulation.kart().progress;
            const bool racing =
                simulation.state.tick >= setup.countdown_ticks && !is_held(simulation.race, before);
            KartState copy = simulation.kart();
            step_solo(simulation.race, 0, copy, row.inputs[0]);
            simulation.step(row);
            const KartState& kart = simulation.kart();
            copy.body.touching_wall = kart.body.touching_wall;
            const bool same = copy.body == kart.body && copy.model == kart.model;
            differences += racing && kart.progress.respawns == before.respawns && !same ? 1 : 0;
        }
        BOOST_TEST((simulation.count(EventKind::wall_touch) > 0 || simulation.race.flies(0)), vehicle.name);
        BOOST_TEST(differences == 0, vehicle.name);
    }
}

BOOST_AUTO_TEST_CASE(a_pod_at_rest_sets_off_or_turns_toward_its_line_whichever_way_that_bends) {
    const Circuit meadow{"meadow"};
    Simulation simulation{must(Race::create(
        meadow.setup(1, 1, 1, builtin_vehicle("pod/ebe-endocott").value()), meadow.track.track))};
    std::vector<LinePoint> line{meadow.line.route(0).begin(), meadow.line.route(0).end()};
    simulation.body().position = line[0].position;
    const Style style{.daring = 1_fx, .pace = 1_fx};
    for (const Fixed curvature : {-0.6_fx, -0.2_fx, 0.2_fx}) {
        for (LinePoint& point : line) {
            point.curvature = curvature;
        }
        const Course course{simulation.kart(), simulation.race, 0, line, 0, {}, {}, 0, 0, false, style};
        for (int tenths = -10; tenths <= 10; ++tenths) {
            // From 45° to 135° to the right of the line.
            simulation.body().heading =
                heading_of(right_of(line[0].direction) + line[0].direction * Fixed::ratio(tenths, 10));
            const Input input = pilot(course).input;
            BOOST_TEST((input.held(button::a) || input.x < 0), curvature << ", " << tenths);
        }
    }
}

BOOST_AUTO_TEST_CASE(a_master_beats_the_laps_of_release_1_and_an_expert_keeps_up_with_them) {
    struct Record {
        const char* track;
        double seconds;
    };
    double expert_share = 0;
    for (const auto& [name, seconds] : {Record{"meadow", 16.43}, Record{"flyover", 22.78},
                                        Record{"dunes", 26.97}, Record{"glacier", 27.44}}) {
        const Circuit circuit{name};
        const double master = circuit.mean_lap(BotSkill::master, 10, 1);
        BOOST_TEST(master < seconds * 0.93, name << ": " << master);
        BOOST_TEST((master < 13.5 || seconds > 20), name << ": " << master);
        expert_share += circuit.mean_lap(BotSkill::expert, 20, 1) / seconds / 4;
    }
    BOOST_TEST(expert_share < 1.01);
}

BOOST_AUTO_TEST_CASE(a_greater_strength_is_faster) {
    const Circuit meadow{"meadow"};
    double slower = meadow.mean_lap(BotSkill::novice, 20);
    for (const Fixed strength : {0.2_fx, 0.4_fx, 0.55_fx, 0.7_fx, 0.85_fx, 1_fx}) {
        const double seconds = meadow.mean_lap(bot_skill(strength), 20);
        BOOST_TEST(seconds < slower, to_string(bot_skill(strength)));
        slower = seconds;
    }
}

BOOST_AUTO_TEST_CASE(a_master_beats_an_expert_in_every_model_on_generated_tracks) {
    const std::vector<Vehicle> vehicles = one_of_each_model();
    std::vector<int> wins(vehicles.size());
    int races = 0;
    for (std::uint64_t track = 0; track < std::max<std::uint64_t>(seeds_for(1), 4); ++track) {
        const Circuit circuit{"random:" + std::to_string(101 + track)};
        for (std::uint64_t seed = 0; seed < 4; ++seed, ++races) {
            for (std::size_t model = 0; model < vehicles.size(); ++model) {
                const Setup alone = circuit.setup(1, 2, seed, vehicles[model]);
                wins[model] += circuit.winner(alone, BotSkill::master).time <
                                       circuit.winner(alone, BotSkill::expert).time
                                   ? 1
                                   : 0;
            }
        }
    }
    for (std::size_t model = 0; model < vehicles.size(); ++model) {
        BOOST_TEST(is_clear_majority(wins[model], races),
                   vehicles[model].name << ": " << wins[model] << " of " << races);
    }
}

BOOST_AUTO_TEST_CASE(no_grid_slot_wins_most_races_between_experts) {
    const std::uint64_t races = seeds_for(20);
    // A small sample is allowed two standard deviations.
    const double share_max = races >= 400 ? 0.4 : 0.4 + 1 / std::sqrt(static_cast<double>(races));
    for (const std::string& name : builtin_track_names(Layout::circuit)) {
        const Circuit circuit{name};
        std::array<int, 8> wins{};
        for (std::uint64_t seed = 1; seed <= races; ++seed) {
            ++wins.at(circuit.winner(circuit.setup(8, 3, seed), BotSkill::expert).kart);
        }
        BOOST_TEST(std::ranges::max(wins) <= share_max * static_cast<double>(races), name);
    }
}

BOOST_AUTO_TEST_CASE(karts_that_are_2_percent_faster_win_more_often) {
    const Vehicle usual = builtin_vehicle("kart/medium").value();
    Vehicle faster = usual;
    faster.name = "faster";
    std::get<kart::Tuning>(faster.tuning).top_speed *= 1.02_fx;
    const Circuit meadow{"meadow"};
    const std::uint64_t races = std::max<std::uint64_t>(seeds_for(20), 60);
    int wins = 0;
    for (std::uint64_t seed = 1; seed <= races; ++seed) {
        const std::array vehicles = seed % 2 == 0 ? std::array{faster, usual} : std::array{usual, faster};
        wins +=
            meadow.winner(race_for(meadow.track, 8, vehicles, seed).setup(), BotSkill::expert).kart % 2U ==
                    seed % 2
                ? 1
                : 0;
    }
    BOOST_TEST(is_clear_majority(wins, static_cast<int>(races)), wins << " of " << races);
}

BOOST_AUTO_TEST_CASE(a_master_drives_the_same_race_for_a_seed) {
    const Circuit flyover{"flyover"};
    const auto final_state = [&](std::uint64_t seed) {
        return flyover.race(flyover.setup(3, 1, seed), BotSkill::master).state;
    };
    BOOST_TEST((final_state(1) == final_state(1)));
    BOOST_TEST((final_state(1) != final_state(2)));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
