#include <boost/test/unit_test.hpp>
#include <fstream>
#include <string>
#include <utility>
#include <vector>

#include "codec/files.hpp"
#include "content/tracks.hpp"
#include "race/progress.hpp"
#include "replay/reader.hpp"
#include "replay/verifier.hpp"
#include "tests/race/every_model.hpp"
#include "tests/support/paths.hpp"

// Races that went wrong in physics 1, raced again in the latest.

namespace kartstep::test {
namespace {

Bytes fault_file(const std::string& name) {
    return read_file(source_path("tests/data/faults/physics") / name, std::size_t{1} << 20);
}

struct OldRace {
    Simulated old;
    std::vector<Row> rows;

    [[nodiscard]] Simulation in_latest_physics() const {
        Setup setup = old.race.setup();
        setup.physics_version = physics_version_latest;
        return Simulation{must(Race::create(setup, old.race.shared_track()))};
    }
};

OldRace verified(const std::string& name) {
    const Bytes file = fault_file(name);
    const Verification verification = verify_replay(
        file, [](const Digest& hash) -> Result<LoadedTrack> { return builtin_track(hash).value(); });
    BOOST_REQUIRE_MESSAGE(verification.verdict == Verdict::reproduced, verification.reason);
    BOOST_TEST(verification.simulated.value().race.setup().physics_version == 1);
    return {verification.simulated.value(), read_replay(file).replay.value().rows};
}

}  // namespace

BOOST_AUTO_TEST_SUITE(faults)

BOOST_AUTO_TEST_CASE(a_kart_slides_past_an_idle_one_on_the_grid) {
    const OldRace race = verified("grid_bulldoze.ksr");
    BOOST_TEST(race.old.state.karts[0].progress.distance > 40_fx);

    Simulation simulation = race.in_latest_physics();
    for (const Row& row : race.rows) {
        simulation.step(row);
    }
    BOOST_TEST(simulation.count(EventKind::kart_touch) > 0);
    BOOST_TEST(simulation.kart(0).progress.distance < 0_fx);
    BOOST_TEST(simulation.kart(2).progress.distance > 130_fx);
}

BOOST_AUTO_TEST_CASE(a_kart_that_strays_over_the_run_off_is_warned_and_goes_on) {
    const OldRace race = verified("shortcut_teleport.ksr");
    BOOST_TEST(race.old.state.karts[0].progress.respawns == 1U);
    BOOST_TEST((race.old.race.setup().track_hash == must(decode_track(fault_file("field.kstrack"))).hash));

    std::vector<Row> scripted(race.old.race.setup().countdown_ticks);
    std::ifstream script{source_path("tests/data/faults/physics/ran_wide.csv")};
    std::string line;
    std::getline(script, line);
    while (std::getline(script, line)) {
        const std::int8_t x = dkr::axis_from_stick(std::stoi(line.substr(2)));
        scripted.push_back({.inputs = {Input{x, 0, line[0] == '1' ? button::a : std::uint16_t{0}}}});
    }
    // The script has crossed the road by this tick. The rest steers from where physics 1 then put the kart.
    scripted.resize(290);

    // How far each has come by its end, at least. Physics 1 left them at 156 m and 70 m.
    for (const auto& [rows, metres] : {std::pair{race.rows, 240_fx}, std::pair{scripted, 110_fx}}) {
        Simulation simulation = race.in_latest_physics();
        const Progress& progress = simulation.kart().progress;
        int warned_ticks = 0;
        for (const Row& row : rows) {
            simulation.step(row);
            warned_ticks += warnings_of(simulation.race, progress).off_course ? 1 : 0;
        }
        BOOST_TEST(warned_ticks > 0);
        BOOST_TEST(!warnings_of(simulation.race, progress).off_course);
        BOOST_TEST(progress.respawns == 0U);
        BOOST_TEST(progress.distance > metres);
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
