#include <boost/test/unit_test.hpp>

#include "tests/leaderboard/ledger_rig.hpp"
#include "tests/support/effort.hpp"

namespace kartstep::test {

BOOST_FIXTURE_TEST_SUITE(copies, LedgerRig)

BOOST_AUTO_TEST_CASE(are_flagged_among_independent_runs_which_are_not) {
    const std::int64_t honest_count = cases(KARTSTEP_SANITIZED ? 40 : 1000);
    const std::int64_t copy_count = honest_count / 10;
    std::vector<Inputs> honest;
    std::int64_t falsely_flagged = 0;
    for (std::uint64_t seed = 0; std::ssize(honest) < honest_count;) {
        const Inputs& inputs = honest.emplace_back(lap.next_lap(seed));
        falsely_flagged += original_of(ledger.enter(run_by(std::to_string(seed), inputs)).run) != 0 ? 1 : 0;
    }

    // Any run is copied, and not only the fastest, which are always compared.
    Random random{24};
    std::int64_t caught = 0;
    for (std::int64_t copy = 0; copy < copy_count;) {
        const RunId victim = random.between(1, honest_count);
        const auto kind = static_cast<Disguise>(copy % static_cast<int>(Disguise::count));
        if (const std::optional<Inputs> played =
                lap.play(lap.disguise(honest.begin()[victim - 1], kind, random))) {
            caught +=
                original_of(ledger.enter(run_by("cheat " + std::to_string(++copy), *played)).run) == victim
                    ? 1
                    : 0;
        }
    }
    BOOST_TEST_MESSAGE(caught << " of " << copy_count << " copies and " << falsely_flagged << " of "
                              << honest_count << " independent runs were flagged");
    BOOST_TEST(falsely_flagged <= honest_count / 1000);
    BOOST_TEST(caught >= copy_count - copy_count / 100);
}

BOOST_AUTO_TEST_CASE(need_enough_steering_to_tell) {
    Inputs straight(600, {.buttons = button::a});
    std::fill_n(straight.begin() + 300, 60, Input{.x = 127, .buttons = button::a});
    ledger.enter(run_by("red", straight));
    BOOST_TEST(original_of(ledger.enter(run_by("blue", straight)).run) == 0);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
