#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <set>
#include <string>
#include <vector>

#include "codec/text.hpp"
#include "content/random_circuit.hpp"
#include "content/tracks.hpp"
#include "content/vehicles.hpp"
#include "inspect/track_check.hpp"
#include "tests/support/bot_race.hpp"
#include "tests/support/effort.hpp"
#include "tests/support/errors.hpp"

namespace kartstep::test {
namespace {

LoadedTrack generated(const std::string& seed) {
    return builtin_track("random:" + seed).value_or(LoadedTrack{});
}

std::string least_median_most(std::vector<std::int64_t> figures) {
    std::ranges::sort(figures);
    return std::to_string(figures.front()) + ", " + std::to_string(figures[figures.size() / 2]) + ", " +
           std::to_string(figures.back());
}

}  // namespace

BOOST_AUTO_TEST_SUITE(random_circuits)

BOOST_AUTO_TEST_CASE(a_seed_never_changes) {
    // Saved states name tracks by these. A change to the baker or the generator must leave them as they are.
    for (const auto& [seed, hash] : {
             std::pair{"0", "30bbd4f4f0ed2e9ac79907385a4ad893aebf943413c597127eb69feb19586bc2"},
             std::pair{"1", "f61f151bb859dbe1c34ae4ab45bafac446d0bdbc1f5d10051fb7493e589109cb"},
             std::pair{"2", "2e77fc19231855217889948bd3928d7fd80d6a91172570d04306aeb922692947"},
             std::pair{"3", "d86c83f24fef2efdb2cc5bca8587ba75fa92380056b7549d097f250b08a9da9d"},
             std::pair{"4", "e578c664aa6467c09dd38dc9af56af59e1d057d5f85af4f39cc8778cf97578b8"},
             // Too steep as it is drawn, and flattened.
             std::pair{"954", "73518b26c47c8a1d5f46fe687b9b467d16b1fa46f277f911f530e9948945c9a3"},
             std::pair{"18446744073709551615",
                       "f575dcf7b39759bfcea4af8376260484b95a170d8ce5bd8efb10f3d77ac359dd"},
         }) {
        BOOST_TEST(to_hex(generated(seed).hash) == hash);
    }
}

BOOST_AUTO_TEST_CASE(a_seed_has_one_spelling) {
    BOOST_TEST(generated("70").track->data().name == "random:70");
    for (const char* const seed : {"", "07", "+7", "-1", " 7", "7 ", "7.0", "0x7", "18446744073709551616"}) {
        BOOST_TEST(refuses([&] { return generated(seed); }, "from 0 to 18446744073709551615"));
    }
}

BOOST_AUTO_TEST_CASE(seeds_vary_and_all_have_things_to_pick_up) {
    std::set<std::size_t> lengths;
    std::set<std::int64_t> widths;
    std::set<std::int64_t> hills;
    std::set<Surface> surfaces;
    std::set<bool> jumps;
    for (std::uint64_t seed = 0; seed < 40; ++seed) {
        const CentreLine line = random_circuit(seed);
        const auto [low, high] =
            std::ranges::minmax(line.points, {}, [](const ControlPoint& point) { return point.position.y; });
        lengths.insert(line.points.size() / 25);  // In steps of 200 m.
        widths.insert((low.left.width * 2).round());
        hills.insert((high.position.y - low.position.y).floor() / 5);
        jumps.insert(line.ramps.empty());
        for (const Patch& patch : line.patches) {
            surfaces.insert(patch.surface);
        }
        for (const PickupKind kind : {PickupKind::banana, PickupKind::boost, PickupKind::oil}) {
            BOOST_TEST(std::ranges::count(line.pickups, kind, &PickupRow::kind) > 0);
        }
        BOOST_TEST(std::ranges::count(line.markers, std::string{"itembox"}, &RoadMarker::name) >= 4);
    }
    BOOST_TEST(std::min({lengths.size(), widths.size(), hills.size(), surfaces.size()}) >= 4U);
    BOOST_TEST(jumps.size() == 2U);
}

BOOST_AUTO_TEST_CASE(each_passes_the_check_and_eight_bots_finish_it) {
    const std::vector vehicles{builtin_vehicle(default_vehicle_name).value_or(Vehicle{})};
    std::vector<std::int64_t> lengths;
    std::vector<std::int64_t> laps;
    std::ptrdiff_t respawns = 0;
    for (std::int64_t number = 0; number < cases(5); ++number) {
        BOOST_TEST_INFO_SCOPE("random:" << number);
        const auto seed = static_cast<std::uint64_t>(number);
        const LoadedTrack track = generated(std::to_string(seed));
        BOOST_TEST(check_track(*track.track).empty());

        Simulation simulation{race_for(track, 8, vehicles, seed)};
        drive_to_end(simulation, RacingLine{*track.track});
        BOOST_TEST((simulation.state.end == RaceEnd::all_finished));
        respawns += simulation.count(EventKind::respawn);
        lengths.push_back(track.track->driveline().lap_length().round());
        laps.push_back(standings(simulation.race, simulation.state)[0].best_lap / 1000);
    }
    BOOST_TEST(respawns < cases(5));
    BOOST_TEST_MESSAGE("Least, median and most: " << least_median_most(lengths) << " m; "
                                                  << least_median_most(laps) << " ms a lap. " << respawns
                                                  << " respawns");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
