#include <algorithm>
#include <array>
#include <boost/test/unit_test.hpp>
#include <cstdint>
#include <string>
#include <vector>

#include "content/tracks.hpp"
#include "content/vehicles.hpp"
#include "tests/handling/kart/lap_search.hpp"
#include "tests/support/bot_race.hpp"
#include "tests/support/effort.hpp"

namespace kartstep::test {
namespace {

struct Circuit {
    std::string name;
    LoadedTrack track = builtin_track(name).value();
    RacingLine line{*track.track};
};

const std::vector<Circuit>& circuits() {
    static const std::vector<Circuit> all = [] {
        std::vector<Circuit> made;
        for (const std::string& name : builtin_track_names(Layout::circuit)) {
            made.push_back({name});
        }
        return made;
    }();
    return all;
}

Vehicle medium() {
    return builtin_vehicle("kart/medium").value();
}

kart::Tuning& keys_of(Vehicle& vehicle) {
    return std::get<kart::Tuning>(vehicle.tuning);
}

double seconds_of(const KartState& driven) {
    return static_cast<double>(driven.progress.lap_start) / 1e6;
}

double time_alone(const Circuit& circuit, const Vehicle& vehicle, BotSkill skill) {
    Simulation simulation{race_for(circuit.track, 1, std::array{vehicle}, 1)};
    drive_to_end(simulation, circuit.line, skill);
    BOOST_TEST(simulation.kart().progress.finished);
    BOOST_TEST(simulation.count(EventKind::respawn) == 0);
    return seconds_of(simulation.kart());
}

/// Two searches of the same kart differ by up to half this share of a lap, by luck alone.
constexpr double winning_margin = 0.02;

double searched_lap(const Circuit& circuit, const Vehicle& vehicle, Trick trick) {
    return LapSearch{circuit.track, circuit.line, vehicle, trick}.run(cases(3000));
}

}  // namespace

BOOST_AUTO_TEST_SUITE(kart_races)

BOOST_AUTO_TEST_CASE(better_bots_are_faster_and_drifting_pays) {
    Vehicle no_drift = medium();
    keys_of(no_drift).drift_speed_min = 80_fx;
    double drifted = 0;
    double steered = 0;
    for (const Circuit& circuit : circuits()) {
        BOOST_TEST_INFO_SCOPE(circuit.name);
        const double expert = time_alone(circuit, medium(), BotSkill::expert);
        const double skilled = time_alone(circuit, medium(), BotSkill::skilled);
        BOOST_TEST(expert < skilled);
        BOOST_TEST(skilled < time_alone(circuit, medium(), BotSkill::novice));
        drifted += expert;
        steered += time_alone(circuit, no_drift, BotSkill::expert);
    }
    BOOST_TEST(steered > drifted * 1.04);
}

BOOST_AUTO_TEST_CASE(holding_the_throttle_without_steering_is_far_slower_than_a_novice) {
    for (const Circuit& circuit : circuits()) {
        for (const char* name : {"kart/light", "kart/medium", "kart/heavy"}) {
            BOOST_TEST_INFO_SCOPE(circuit.name << ' ' << name);
            const Vehicle vehicle = builtin_vehicle(name).value();
            Simulation simulation{race_for(circuit.track, 1, std::array{vehicle}, 1)};
            // With the start boost, to give it every chance.
            simulation.run(static_cast<int>(simulation.race.setup().countdown_ticks) - 1, {});
            simulation.run(1, accelerate);
            const double limit = time_alone(circuit, vehicle, BotSkill::novice) * 1.6;
            simulation.run(static_cast<int>(limit * ticks_per_second), accelerate);
            BOOST_TEST(!simulation.kart().progress.finished,
                       "it took " << seconds_of(simulation.kart()) << " of " << limit);
        }
    }
}

BOOST_AUTO_TEST_CASE(no_kart_has_the_best_mean_place_on_every_circuit) {
    const std::array vehicles{builtin_vehicle("kart/light").value(), medium(),
                              builtin_vehicle("kart/heavy").value()};
    const std::int64_t races = cases(48);
    std::array<std::size_t, 3> wins{};
    for (const Circuit& circuit : circuits()) {
        std::array<double, 3> places{};
        for (std::int64_t seed = 0; seed < races; ++seed) {
            // Each takes its turn at the front of the grid.
            const auto first = static_cast<std::size_t>(seed % 3);
            const std::array dealt{vehicles[first], vehicles[(first + 1) % 3], vehicles[(first + 2) % 3]};
            Simulation simulation{race_for(circuit.track, 6, dealt, static_cast<std::uint64_t>(seed))};
            drive_to_end(simulation, circuit.line);
            for (std::size_t index = 0; index < 6; ++index) {
                BOOST_REQUIRE(simulation.kart(index).progress.finished);
                for (std::size_t other = 0; other < 6; ++other) {
                    if (seconds_of(simulation.kart(other)) <= seconds_of(simulation.kart(index))) {
                        places[(first + index) % 3] += 0.5 / static_cast<double>(races);
                    }
                }
            }
        }
        BOOST_TEST_MESSAGE(circuit.name << ": " << places[0] << ' ' << places[1] << ' ' << places[2]);
        ++wins[static_cast<std::size_t>(std::ranges::min_element(places) - places.begin())];
    }
    BOOST_TEST(std::ranges::max(wins) < circuits().size());
}

BOOST_AUTO_TEST_SUITE(lap_search)

BOOST_AUTO_TEST_CASE(no_trick_wins_a_lap_for_the_medium_kart) {
    for (const Circuit& circuit : circuits()) {
        const double honest = searched_lap(circuit, medium(), Trick::none);
        for (const Trick trick : {Trick::tapping, Trick::wall_riding, Trick::recovering}) {
            const double lap = searched_lap(circuit, medium(), trick);
            BOOST_TEST_MESSAGE(circuit.name << ", trick " << static_cast<int>(trick) << ": " << lap
                                            << " against " << honest);
            BOOST_TEST(lap > honest * (1 - winning_margin));
        }
    }
}

BOOST_AUTO_TEST_CASE(tapping_wins_for_diddy) {
    const Vehicle diddy = builtin_vehicle("dkr/diddy").value();
    for (const Circuit& circuit : circuits()) {
        const double honest = searched_lap(circuit, diddy, Trick::none);
        const double lap = searched_lap(circuit, diddy, Trick::tapping);
        BOOST_TEST_MESSAGE(circuit.name << ": " << lap << " against " << honest);
        BOOST_TEST(lap < honest * (1 - winning_margin));
    }
}

BOOST_AUTO_TEST_CASE(wall_riding_wins_for_a_kart_that_steers_badly_between_free_walls) {
    const Circuit& glacier = *std::ranges::find(circuits(), "glacier", &Circuit::name);
    Vehicle clumsy = medium();
    kart::Tuning& keys = keys_of(clumsy);
    keys.drift_speed_min = 80_fx;
    keys.turn_rate = 15_fx;
    keys.turn_rate_slow = 25_fx;
    keys.wall_scrape = keys.wall_loss = {};
    BOOST_TEST(searched_lap(glacier, clumsy, Trick::wall_riding) <
               searched_lap(glacier, clumsy, Trick::none) * (1 - winning_margin));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
