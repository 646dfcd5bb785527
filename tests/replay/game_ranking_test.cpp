#include <boost/test/unit_test.hpp>

#include "content/game_designs.hpp"
#include "content/games.hpp"
#include "content/tracks.hpp"
#include "local/row_filler.hpp"
#include "replay/ranking.hpp"
#include "tests/replay/recording.hpp"

namespace kartstep::test {
namespace {

/// As a room runs it. A bot's inputs pass for the first player's, and the second never moves.
Recording served_game(Setup setup) {
    setup.secret_draws = true;
    setup.karts[0].is_player = setup.karts[1].is_player = true;
    Recording recording = short_race();
    recording.race = race_with(std::move(setup), *builtin_track("meadow"));
    recording.rows.clear();
    recording.states.clear();
    Simulation simulation{recording.race};
    RowFiller filler;
    while (!simulation.state.over()) {
        Row row = filler.fill(recording.race, simulation.state, [](std::size_t kart) {
            return kart == 0 ? Control::bot(BotSkill::expert) : Control::person({});
        });
        if (simulation.state.wants_secret) {
            row.commands[row.command_count++] = reveal_command(simulation.state.tick);
        }
        simulation.step(row);
        recording.rows.push_back(row);
        recording.states.push_back(simulation.state);
    }
    recording.last = simulation.state;
    return as_served(std::move(recording));
}

Verification on_its_board(const Recording& recording) {
    return verify_replay(
        recording.file(), [](const Digest& hash) -> Result<LoadedTrack> { return *builtin_track(hash); },
        {.trusted = {honest_key().public_key()}, .rules = {rules_hash(recording.race.setup())}, .karts = 2});
}

}  // namespace

BOOST_AUTO_TEST_SUITE(game_ranking)

BOOST_AUTO_TEST_CASE(items_from_a_trusted_servers_secrets_are_rankable_and_anyone_elses_are_chosen_luck) {
    Setup setup = setup_for(2);
    setup.game = *builtin_game("party");
    setup.player_window_ticks = 30;
    Recording recording = served_game(setup);
    BOOST_CHECK(recording.last.end == RaceEnd::finish_window);
    BOOST_TEST(recording.last.karts[0].tally.items_used > 0);
    BOOST_TEST(objections_to(on_its_board(recording), 0).empty());

    recording.witness.reset();
    const Verification unsigned_race = on_its_board(recording);
    BOOST_CHECK(objections_to(unsigned_race, 0) ==
                (std::vector{Objection::not_witnessed, Objection::chosen_luck}));
    BOOST_TEST(unsigned_race.reason.ends_with("could choose its item draws"));
}

BOOST_AUTO_TEST_CASE(a_finish_in_a_race_that_its_rules_ended_is_rankable) {
    GameFile file = party_game();
    file.mode = Mode::elimination;
    file.interval = 60_fx;
    Setup setup = setup_for(2);
    setup.game = must(compile("slow elimination", file));
    const Recording recording = served_game(setup);
    BOOST_CHECK(recording.last.end == RaceEnd::decided);
    const Verification checked = on_its_board(recording);
    BOOST_TEST(objections_to(checked, 0).empty());
    BOOST_CHECK(objections_to(checked, 1) == std::vector{Objection::did_not_finish});
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
