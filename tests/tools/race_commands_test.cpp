#include <atomic>
#include <boost/test/unit_test.hpp>
#include <nlohmann/json.hpp>
#include <numeric>
#include <thread>

#include "batch/in_order.hpp"
#include "codec/files.hpp"
#include "codec/text.hpp"
#include "replay/reader.hpp"
#include "report/race_report.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/simulation.hpp"
#include "tests/tools/command_line.hpp"
#include "tools/cli/race_options.hpp"

namespace kartstep::test {
namespace {

struct Workspace : TemporaryFolder {
    /// A race of ten seconds.
    Outcome record(const fs::path& name, Words more = {}) const {
        more.insert(more.begin(),
                    {"race", "--karts", "2", "--time-limit", "10", "--json", "--out", path() / name});
        Outcome outcome = run(more);
        BOOST_REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
        return outcome;
    }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(race_commands, Workspace)

BOOST_AUTO_TEST_CASE(verify_reproduces_what_race_printed) {
    const fs::path file = path() / "race.ksr";
    const Outcome raced = run({"race", "--karts", "3", "--laps", "1", "--json", "--out", file});
    const Outcome verified = run({"verify", "--json", file});
    BOOST_TEST(raced.status == 0);
    BOOST_TEST(verified.status == 0);
    BOOST_TEST(verified.text("verdict") == "reproduced");
    BOOST_TEST(verified.text("file") == file.string());
    for (const char* const key : {"ticks", "final_hash", "rules_hash"}) {
        BOOST_TEST(verified.json().at(key) == raced.json().at(key));
    }
    double time_ahead = 0;
    for (std::size_t i = 0; i < 3; ++i) {
        const nlohmann::json result = raced.json().at("results").at(i);
        BOOST_TEST(result.at("place") == i + 1);
        BOOST_TEST(result.at("finished") == true);
        BOOST_TEST(result.at("best_lap_s") == result.at("time_s"));
        BOOST_TEST(result.at("lap_times_s") == nlohmann::json::array({result.at("time_s")}));
        BOOST_TEST(result.at("splits_s").size() == 2U);
        BOOST_TEST(std::exchange(time_ahead, result.at("time_s")) < result.at("time_s").get<double>());
        for (const char* const key : {"kart", "vehicle", "time_s", "respawns", "lap_times_s", "splits_s"}) {
            BOOST_TEST(verified.json().at("results").at(i).at(key) == result.at(key));
        }
    }
    // The last kart ends the race, within a tick; 90 more were the countdown's.
    BOOST_TEST(raced.json().at("ticks") == std::ceil(time_ahead * 30) + 90);
    // A built-in track is not saved.
    BOOST_TEST(std::distance(fs::directory_iterator{path()}, {}) == 1);
    BOOST_TEST(contains(run({"verify", file}).out, "final hash " + raced.text("final_hash")));
}

BOOST_AUTO_TEST_CASE(the_seed_alone_decides_the_replay) {
    const Outcome first = record("a.ksr", {"--seed", "5"});
    record("b.ksr", {"--seed", "5"});
    BOOST_TEST((read_file(path() / "a.ksr", file_bytes_max) == read_file(path() / "b.ksr", file_bytes_max)));
    BOOST_TEST(record("c.ksr", {"--seed", "6"}).text("final_hash") != first.text("final_hash"));
    BOOST_TEST(first.text("end") == "time_limit");
    BOOST_TEST(first.json().at("results").at(0).at("time_s").is_null());
}

BOOST_AUTO_TEST_CASE(options_reach_the_setup) {
    write_file(path() / "in.csv", bytes_of("a,repeat\n1,2\n"));
    record("race.ksr",
           {"--laps", "7", "--cheat", "vitaminb", "--no-contacts", "--pickups", "oil,banana", "--set",
            "weight=2", "--finish-window", "9", "--bot", "novice", "--inputs", path() / "in.csv"});
    const Replay replay = *read_replay(read_file(path() / "race.ksr", file_bytes_max)).replay;
    const Setup& setup = replay.header.setup;
    BOOST_TEST(setup.laps == 7);
    BOOST_TEST((setup.cheats == Cheats{.vitamin_b = true}));
    BOOST_TEST(!setup.kart_contacts);
    BOOST_TEST((setup.pickups == std::array{true, false, true}));
    BOOST_TEST(std::get<dkr::Tuning>(setup.vehicles.at(0).tuning).weight == 2_fx);
    BOOST_TEST(setup.time_limit_ticks == 300U);
    BOOST_TEST(setup.finish_window_ticks == 270U);
    BOOST_TEST(replay.header.occasion.info.players.at(1).name == "novice bot");
    for (std::size_t tick = 0; tick < replay.rows.size(); ++tick) {
        BOOST_REQUIRE(replay.rows[tick].inputs[0].held(button::a) == (tick == 90 || tick == 91));
    }
}

BOOST_AUTO_TEST_CASE(bad_usage_gets_one_line_that_names_the_cause) {
    const std::vector<std::pair<Words, std::string>> mistakes{
        {{"race", "--karts", "17"}, "--karts: must be a whole number from 1 to 16, not '17'"},
        {{"race", "--bot", "ace"}, "--bot: 'ace' is none of novice, skilled, expert"},
        {{"race", "--cheat", "fly"}, "--cheat: 'fly' is none of"},
        {{"race", "--pickups", "oil,"}, "--pickups: '' is none of"},
        {{"race", "--pickups", ""}, "--pickups: '' is none of"},
        {{"race", "--track", "nowhere"}, "nowhere"},
        {{"race", "--inputs", path() / "none.csv"}, "none.csv: cannot be read"},
        {{"race", "--out", path() / "none/a.ksr"}, "a.ksr: cannot be written: its folder does not exist"},
        {{"race", "--out", path()}, "it is not the name of a file"},
        {{"verify", path() / "none.ksr"}, "none.ksr: cannot be read"},
        {{"verify", path()}, "holds no .ksr files"},
        {{"verify", path(), "--tracks", path() / "none"}, "is not a folder"},
    };
    for (const auto& [words, message] : mistakes) {
        const Outcome outcome = run(words);
        BOOST_TEST(outcome.status == 2);
        BOOST_TEST(outcome.out.empty());
        BOOST_TEST(std::ranges::count(outcome.err, '\n') == 1);
        BOOST_TEST(contains(outcome.err, message), "expected '" << message << "' in " << outcome.err);
    }
}

BOOST_AUTO_TEST_CASE(a_track_that_is_not_built_in_travels_beside_the_replay) {
    const fs::path tracks = path() / "tracks";
    const fs::path replay = path() / "race.ksr";
    fs::create_directory(tracks);
    write_file(tracks / "ring.kstrack", encode_track(ring_data()));
    const Words on_ring{"--track", tracks / "ring.kstrack"};
    const fs::path beside = path() / (record("race.ksr", on_ring).text("track_hash") + ".kstrack");
    BOOST_TEST(run({"verify", replay}).status == 0);

    write_file(beside, encode_track(ring_data(45_fx)));
    BOOST_TEST(contains(run({"verify", replay}).out, "holds another track"));
    BOOST_TEST(run({"verify", replay, "--tracks", tracks}).status == 0);
    record("race.ksr", on_ring);
    BOOST_TEST(run({"verify", replay}).status == 0);

    fs::remove(beside);
    const Outcome missing = run({"verify", "--json", replay});
    BOOST_TEST(missing.status == 1);
    BOOST_TEST(missing.text("verdict") == "track-missing");
    BOOST_TEST(contains(missing.text("reason"), beside.filename().string()));
}

BOOST_AUTO_TEST_CASE(in_a_folder_one_bad_file_stops_nothing) {
    fs::create_directory(path() / "d");
    record("d/4.KSR");
    Bytes bytes = read_file(path() / "d/4.KSR", file_bytes_max);
    write_file(path() / "1.ksr", ByteView{bytes}.first(bytes.size() - 1));
    write_file(path() / "2\n.ksr", bytes_of("a photograph"));
    fs::create_symlink(path() / "gone", path() / "3.ksr");
    write_file(path() / "notes.txt", {});

    const Outcome outcome = run({"verify", "--json", "--jobs", "3", path()});
    BOOST_TEST(outcome.status == 1);
    const Words verdicts{"incomplete", "corrupt", "corrupt", "reproduced"};
    for (std::size_t i = 0; i < verdicts.size(); ++i) {
        BOOST_TEST(outcome.text("verdict", i) == verdicts[i]);
        BOOST_TEST(outcome.json(i).at("results").empty() == (verdicts[i] == "corrupt"));
        BOOST_TEST(outcome.json(i).at("final_hash").is_null() == (verdicts[i] == "corrupt"));
    }
    BOOST_TEST(outcome.err == "1 of 4 replays reproduced\n");
    BOOST_TEST(run({"verify", "--json", "--jobs", "1", path()}).out == outcome.out);
    BOOST_TEST(std::ranges::count(run({"verify", path()}).out, '\n') == 4);
}

BOOST_AUTO_TEST_CASE(the_table_shows_times_gaps_and_names_as_text) {
    Simulation simulation{ring_data(), setup_for(3, 2)};
    const Fixed race_length = simulation.race.track().driveline().lap_length() * 2;
    simulation.kart(2).progress = {
        .laps_done = 2, .lap_start = 67'250'999, .best_lap = 30'000'000, .finished = true};
    simulation.kart(0).progress = {
        .laps_done = 2, .lap_start = 68'255'000, .best_lap = 31'500'000, .finished = true};
    simulation.kart(1).progress = {.distance = race_length - 400_fx, .respawns = 4};
    BOOST_TEST(standings_table(simulation.race, simulation.state,
                               {.players = {{.name = "a\x1b[2J"}, {}, {.name = "Zoë"}}}) ==
               "Place  Kart      Time     Gap  Best lap  Respawns  Vehicle  Driver\n"
               "    1     2  1:07.250          0:30.000         0  test     Zoë\n"
               "    2     0  1:08.255  +1.005  0:31.500         0  test     a\\x1b[2J\n"
               "    3     1   lap 1/2  +400 m         -         4  test\n");
}

BOOST_AUTO_TEST_CASE(a_sprint_and_an_arena_are_reported_without_laps) {
    for (const auto& [track, heading] :
         {std::pair{"summit", "summit, a sprint of "}, {"bowl", "bowl, 5 s of free driving"}}) {
        const Outcome outcome = run({"race", "--track", track, "--karts", "2", "--time-limit", "5"});
        BOOST_TEST(outcome.out.starts_with(heading), outcome.out << outcome.err);
        BOOST_TEST(outcome.out.find("lap") == std::string::npos);
    }
}

BOOST_AUTO_TEST_CASE(parallel_work_is_delivered_in_order_and_stops_at_a_failure) {
    std::vector<std::size_t> delivered;
    const auto deliver = [&](std::size_t value) { delivered.push_back(value); };
    run_in_order(
        500, 4,
        [](std::size_t i) {
            std::this_thread::sleep_for(std::chrono::milliseconds{i % 100 == 0 ? 5 : 0});
            return i;
        },
        deliver);
    std::vector<std::size_t> expected(500);
    std::iota(expected.begin(), expected.end(), std::size_t{0});
    BOOST_TEST(delivered == expected);

    std::atomic<int> started = 0;
    const auto fail_at_ten = [&](std::size_t i) {
        ++started;
        return i != 10 ? i : throw std::range_error{"ten"};
    };
    BOOST_CHECK_THROW(run_in_order(100'000, 4, fail_at_ten, deliver), std::range_error);
    BOOST_TEST(started < 1000);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
