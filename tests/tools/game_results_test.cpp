#include <array>
#include <boost/test/unit_test.hpp>
#include <cmath>

#include "tests/tools/command_line.hpp"

namespace kartstep::test {
namespace {

Outcome run_with(Words words, const Words& more) {
    words.insert(words.end(), more.begin(), more.end());
    return run(words);
}

std::vector<nlohmann::json> parsed_lines(const Outcome& outcome) {
    std::vector<nlohmann::json> lines;
    std::istringstream text{outcome.out};
    for (std::string line; std::getline(text, line);) {
        lines.push_back(nlohmann::json::parse(line));
    }
    return lines;
}

const Words team_battle{"--game", "battle",  "--track", "bowl",         "--karts",
                        "6",      "--teams", "2",       "--time-limit", "40"};

}  // namespace

BOOST_AUTO_TEST_SUITE(game_results)

BOOST_AUTO_TEST_CASE(counts_are_null_where_the_physics_keeps_none) {
    for (const bool kept : {false, true}) {
        const nlohmann::json race =
            run({"race", "--physics", kept ? "2" : "1", "--time-limit", "1", "--json"}).json();
        BOOST_CHECK(race.at("game") == "classic" && race.at("team_results").empty());
        const nlohmann::json& kart = race.at("results").at(0);
        BOOST_CHECK(kart.at("team").is_null() && kart.at("eliminated") == false);
        for (const char* const key : {"score", "items_used", "hits_taken"}) {
            BOOST_TEST(kart.at(key).dump() == (kept ? "0" : "null"));
        }
    }
}

BOOST_AUTO_TEST_CASE(a_battles_results_exports_and_plot_agree) {
    const TemporaryFolder folder;
    const std::string file = folder / "battle.ksr";
    const std::string table = run_with({"race", "--out", file}, team_battle).out;
    BOOST_TEST(contains(table, "Team  Score  Lives"), table);
    BOOST_TEST((!contains(table, "lap") && !contains(table, "Gap")));

    const nlohmann::json race = run({"verify", file, "--json"}).json();
    const auto events = parsed_lines(run({"replay", "export", file, "--events", "--json"}));
    const auto lines = parsed_lines(run({"replay", "export", file, "--every", "9999", "--json"}));
    std::array<int, 3> team_scores{};
    for (const nlohmann::json& kart : race.at("results")) {
        const auto count = [&](const char* name) {
            return std::ranges::count_if(events, [&](const nlohmann::json& event) {
                return event.at("kart") == kart.at("kart") && event.at("event") == name;
            });
        };
        BOOST_CHECK(kart.at("items_used") == count("item_used") && kart.at("hits_taken") == count("hit"));
        for (const char* const key : {"score", "team", "lives", "items_used", "hits_taken", "eliminated"}) {
            BOOST_CHECK(lines.at(6 + kart.at("kart").get<std::size_t>()).at(key) == kart.at(key));
        }
        team_scores.at(kart.at("team")) += kart.at("score").get<int>();
    }
    BOOST_TEST(team_scores[1] + team_scores[2] > 0);
    BOOST_TEST(race.at("team_results").size() == 2U);
    for (const nlohmann::json& team : race.at("team_results")) {
        BOOST_CHECK(team.at("score") == team_scores.at(team.at("team")));
    }

    const std::string objects = run({"replay", "export", file, "--objects", "--every", "30"}).out;
    BOOST_TEST(objects.starts_with("tick,time_s,id,kind,role,owner,"));
    BOOST_TEST((contains(objects, ",item_box,,") && contains(objects, ",danger,")));
    BOOST_TEST(run({"replay", "export", file, "--objects", "--events"}).status == 2);

    const std::string picture = run({"replay", "plot", file}).out;
    const auto hit =
        std::ranges::find_if(events, [](const auto& event) { return event.at("event") == "hit"; });
    BOOST_REQUIRE(hit != events.end());
    BOOST_TEST(contains(picture, '>' + hit->at("kind").get<std::string>() + '<'));
    BOOST_TEST((contains(picture, ">Score<") && !contains(picture, "nan")));
}

BOOST_AUTO_TEST_CASE(an_eliminated_kart_is_shown_as_out) {
    const Words race{"race", "--game", "elimination", "--karts", "2", "--laps", "9"};
    const nlohmann::json loser = run_with(race, {"--json"}).json().at("results").at(1);
    BOOST_CHECK(loser.at("eliminated") == true && loser.at("eliminated_s") > 0);
    BOOST_TEST(contains(run(race).out, "out at 0:"));
}

BOOST_AUTO_TEST_CASE(a_batch_has_winners_though_nobody_finishes_and_its_journal_keeps_them) {
    for (const Words& game : {team_battle, Words{"--game", "elimination", "--karts", "2", "--laps", "9"}}) {
        const TemporaryFolder folder;
        const Words batch{"batch", "--races", "2", "--json", "--journal", folder / "journal"};
        const Outcome outcome = run_with(batch, game);
        BOOST_TEST(run_with(batch, game).out == outcome.out);
        const nlohmann::json summary = outcome.json(2).at("summary");
        const nlohmann::json& bot = summary.at("bots").at(0);
        BOOST_CHECK(summary.at("races_without_winner") == 0 && bot.at("wins") == 2 &&
                    bot.at("finishes") == 0);
        double hits = 0;
        for (const nlohmann::json& race : {outcome.json(0), outcome.json(1)}) {
            for (const nlohmann::json& kart : race.at("results")) {
                hits += kart.at("hits_taken").get<double>();
            }
        }
        BOOST_TEST(std::abs(bot.at("mean_hits_taken").get<double>() * bot.at("starts").get<double>() - hits) <
                   1e-3);
    }
}

BOOST_AUTO_TEST_CASE(a_players_own_item_shows_on_the_next_predicted_tick_over_a_bad_link) {
    const Outcome outcome = run({"netsim", "--game", "party", "--karts", "4", "--clients", "2", "--rtt",
                                 "150", "--loss", "5", "--time-limit", "40", "--json"});
    BOOST_TEST_REQUIRE(outcome.status == 0, outcome.err);
    const nlohmann::json items = outcome.json().at("own_items");
    BOOST_CHECK(items.at("shown") >= 4);
    BOOST_TEST(items.at("delay_ticks_max").get<int>() == 1);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
