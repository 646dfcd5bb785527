#include <boost/test/unit_test.hpp>

#include "tests/leaderboard/drivers.hpp"
#include "tests/tools/command_line.hpp"

namespace kartstep::test {
namespace {

struct ScriptDesk : TemporaryFolder {
    /// What `race` says of the script of `replay`, under the same options.
    [[nodiscard]] Outcome race_again(Words options) const {
        const Outcome written = run({"replay", "script", replay, "--out", script});
        BOOST_TEST_REQUIRE(written.status == 0, written.err);
        options.insert(options.end(), {"--inputs", script, "--name", "Red"});
        return run(options);
    }

    std::string replay = path() / "lap.ksr";
    std::string script = path() / "lap.csv";
    Words solo{"race", "--json", "--karts", "1", "--laps", "1"};
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(replay_script, ScriptDesk)

BOOST_AUTO_TEST_CASE(a_solo_race_of_every_model_comes_back_to_the_same_hash) {
    for (const Words& choice : std::vector<Words>{{"--vehicle", "dkr/diddy", "--physics", "1"},
                                                  {"--vehicle", "dkr/diddy"},
                                                  {"--vehicle", "dkr/exact"},
                                                  {"--vehicle", "dkr/plane", "--time-limit", "20"},
                                                  {"--vehicle", "kart/medium", "--game", "party"},
                                                  {"--vehicle", "pod/anakin-skywalker"},
                                                  {"--vehicle", "grip/tux"},
                                                  {"--vehicle", "momentum/runner"}}) {
        Words options = solo;
        options.insert(options.end(), choice.begin(), choice.end());
        Words recorded = options;
        recorded.insert(recorded.end(), {"--out", replay});
        const Outcome first = run(recorded);
        BOOST_TEST_REQUIRE(first.status == 0, first.err);
        BOOST_TEST(race_again(options).text("final_hash") == first.text("final_hash"), choice[1]);
    }
}

BOOST_AUTO_TEST_CASE(keeps_every_value_of_an_input_from_the_first_tick_on) {
    const SoloLap lap;
    Random random{1};
    Inputs inputs(300);
    for (Input& input : inputs) {
        input = {static_cast<std::int8_t>(random.next()), static_cast<std::int8_t>(random.next()),
                 static_cast<std::uint16_t>(random.next())};
    }
    write_file(replay, lap.replay(inputs));
    const std::string again = path() / "again.ksr";
    solo.insert(solo.end(), {"--time-limit", "10", "--out", again});
    BOOST_CHECK(race_again(solo).json().at("results").at(0).at("name") == "Red");
    BOOST_TEST(run({"replay", "script", again}).out.starts_with(file_text(script)));
    BOOST_TEST(std::ranges::count(file_text(script), '\n') == 301);
}

BOOST_AUTO_TEST_CASE(rows_before_the_start_must_come_first) {
    write_file(script, bytes_of("before_start,a\n1,0\n0,1\n1,1\n"));
    const Outcome outcome = run({"race", "--inputs", script});
    BOOST_TEST((outcome.status == 2 && contains(outcome.err, "lap.csv:4")), outcome.err);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
