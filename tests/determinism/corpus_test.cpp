#include "tests/determinism/corpus.hpp"

#include <boost/test/unit_test.hpp>
#include <fstream>

#include "tests/determinism/coverage.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/paths.hpp"

namespace kartstep::determinism {
namespace {

std::filesystem::path kept_folder(int version) {
    return version_folder(test::source_path("tests/data/corpus"), version);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(corpus)

BOOST_AUTO_TEST_CASE(the_replays_of_every_physics_version_give_their_recorded_results) {
    for (int version = 1; version <= physics_version_latest; ++version) {
        for (const KeptRace& kept : check_folder(kept_folder(version))) {
            BOOST_TEST(kept.race.setup().physics_version == version);
        }
    }
}

BOOST_AUTO_TEST_CASE(everything_happens_to_every_model) {
    for (int version = 1; version <= physics_version_latest; ++version) {
        Happenings lacking = all_that_can_happen(physics_of(version));
        for (const KeptRace& kept : verify_folder(kept_folder(version))) {
            lacking = without(lacking, happenings_in(kept.race, kept.rows));
        }
        BOOST_TEST(lacking.empty(), "physics " << version << " lacks: " << listed(lacking));
    }
}

BOOST_AUTO_TEST_CASE(another_result_or_a_lost_replay_is_noticed) {
    const test::TemporaryFolder folder;
    std::filesystem::copy(files_in(kept_folder(1), ".ksr").front(), folder.path());
    const std::string result = verify_folder(folder.path()).front().result;
    const auto refused = [&](const std::string& recorded, const std::string& message) {
        std::ofstream{folder / results_file} << recorded;
        return test::refuses([&] { return check_folder(folder.path()); }, message);
    };
    std::string edited = result;
    edited[edited.find("rules ") + 6] ^= 1;
    BOOST_TEST(refused(edited, "gives another result"));
    BOOST_TEST(refused(result + "lost: running\n", "there is no replay for"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::determinism
