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

BOOST_AUTO_TEST_CASE(of_keyboard_laps_are_flagged_although_keys_move_by_a_tick) {
    Random random{2};
    for (std::uint64_t seed = 1; seed <= 20; ++seed) {
        if (const std::optional<Inputs> inputs = lap.drive(Hands::keyboard, seed)) {
            const RunId original = ledger.enter(run_by(std::to_string(seed), *inputs)).run;
            const Inputs copy = lap.disguise(*inputs, Disguise::edges, random);
            BOOST_TEST(original_of(ledger.enter(run_by("cheat", copy)).run) == original, "seed " << seed);
        }
    }
    BOOST_TEST(runs > 20);
}

BOOST_AUTO_TEST_CASE(are_not_made_of_honest_runs_by_a_bait_that_trembles_near_the_centre) {
    for (const std::vector<std::int8_t>& pattern :
         {std::vector<std::int8_t>{8, -8}, {4, 4, 12, 12, 0, 0, -4, -4}, {0, 0, 0, 0, 127, 127}}) {
        Inputs bait(600);
        for (std::size_t tick = 200; tick < 280; ++tick) {
            bait[tick].x = pattern[tick % pattern.size()];
        }
        ledger.enter(run_by("bait", bait));
    }
    Inputs honest = lap.drive(Hands::keyboard, 2).value();
    std::fill_n(honest.begin() + 180, 120, Input{});
    BOOST_TEST(original_of(ledger.enter(run_by("red", honest)).run) == 0);
}

BOOST_AUTO_TEST_CASE(are_not_hidden_by_later_runs_that_share_the_originals_halves) {
    const Inputs inputs = lap.drive(Hands::pad, 1).value();
    const RunId original = ledger.enter(run_by("red", inputs)).run;
    const std::ptrdiff_t middle = (std::ssize(inputs) + 90) / 2;
    for (const auto& [from, to] : {std::pair{std::ptrdiff_t{0}, middle}, {middle, std::ssize(inputs) - 15}}) {
        Inputs half(inputs.size());
        std::copy(inputs.begin() + from, inputs.begin() + to, half.begin() + from);
        BOOST_TEST(original_of(ledger.enter(run_by("friend", half)).run) == 0);
    }
    Inputs copy = inputs;
    std::fill_n(copy.end() - 15, 15, Input{.x = 127});
    BOOST_TEST(original_of(ledger.enter(run_by("cheat", copy)).run) == original);
}

BOOST_AUTO_TEST_CASE(need_enough_steering_to_tell) {
    Inputs straight(600, {.buttons = button::a});
    std::fill_n(straight.begin() + 300, 60, Input{.x = 127, .buttons = button::a});
    ledger.enter(run_by("red", straight));
    BOOST_TEST(original_of(ledger.enter(run_by("blue", straight)).run) == 0);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
