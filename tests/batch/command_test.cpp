#include <sys/resource.h>

#include <boost/test/unit_test.hpp>
#include <csignal>
#include <cstdlib>
#include <thread>

#include "batch/batch_journal.hpp"
#include "batch/edition.hpp"
#include "batch/journal_cache.hpp"
#include "tests/support/file_text.hpp"
#include "tests/tools/command_line.hpp"

namespace kartstep::test {
namespace {

Words operator+(Words words, const Words& more) {
    words.insert(words.end(), more.begin(), more.end());
    return words;
}

/// Two bots in two vehicles, stopped after two seconds: enough to tell one race from another.
Words sprints(int races) {
    return {"batch",        "--races",   std::to_string(races),
            "--json",       "--karts",   "2",
            "--time-limit", "2",         "--bot",
            "novice",       "--bot",     "expert",
            "--vehicle",    "dkr/light", "--vehicle",
            "dkr/heavy"};
}

RaceRules sprint_options() {
    return {.vehicles = {"dkr/light", "dkr/heavy"},
            .bots = {BotSkill::novice, BotSkill::expert},
            .karts = 2,
            .time_limit_ticks = 2 * ticks_per_second};
}

void check_refused(const Words& words, std::string_view cause) {
    const Outcome outcome = run(words);
    BOOST_TEST(outcome.status == 2);
    BOOST_TEST(outcome.out.empty());
    BOOST_TEST(contains(outcome.err, cause), outcome.err << " lacks " << cause);
}

/// Keeps batches out of the user's cache.
struct OwnCache {
    OwnCache() { setenv("XDG_CACHE_HOME", folder.path().c_str(), 1); }

    /// Where `sprints` keep their journal unless told otherwise.
    static fs::path cached() { return cached_journal_path(BatchPlan{sprint_options()}); }

    TemporaryFolder folder;
};

struct Journal : OwnCache {
    /// Leaves the journal as release 1 wrote them.
    void forget_the_build() const {
        std::string text = file_text(path);
        const std::string line = "build " + std::string{build_edition()} + '\n';
        write_file(path, bytes_of(text.erase(text.find(line), line.size())));
    }

    fs::path path = folder / "journal";
    Words resume{"--journal", path.string()};
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(batch_command, OwnCache)

BOOST_AUTO_TEST_CASE(the_output_is_the_same_for_any_jobs_and_each_race_can_be_run_alone) {
    const Outcome batch = run(sprints(9) + Words{"--seed", "41", "--jobs", "1"});
    BOOST_TEST(batch.status == 0);
    BOOST_TEST(batch.out == run(sprints(9) + Words{"--seed", "41", "--jobs", "5"}).out);
    BOOST_TEST(batch.json(9).at("summary").at("races") == 9);

    const nlohmann::json third = batch.json(2);
    BOOST_TEST(third == run(sprints(1) + Words{"--seed", "43"}).json());
    Words alone{"race", "--json", "--karts", "2", "--time-limit", "2", "--seed", "43"};
    const std::size_t first_kart = third.at("results").at(0).at("kart");
    for (const std::size_t row : {first_kart, 1 - first_kart}) {
        const nlohmann::json& result = third.at("results").at(row);
        const std::string name = result.at("name");
        alone = alone + Words{"--bot", name.substr(0, name.find(' ')), "--vehicle", result.at("vehicle")};
    }
    BOOST_TEST(run(alone).text("final_hash") == batch.text("final_hash", 2));
}

BOOST_AUTO_TEST_CASE(expert_beats_skilled_beats_novice_beyond_the_intervals) {
    const nlohmann::json bots = run({"batch", "--races", "48", "--laps", "1", "--karts", "3", "--json",
                                     "--bot", "novice", "--bot", "expert", "--bot", "skilled"})
                                    .json(48)["summary"]["bots"];
    BOOST_TEST(bots[0]["name"] == "expert");
    BOOST_TEST(bots[1]["name"] == "skilled");
    BOOST_TEST(bots[0]["win_rate_low"] > bots[1]["win_rate_high"]);
    for (const std::size_t better : {0U, 1U}) {
        BOOST_TEST(bots[better]["mean_place_high"] < bots[better + 1]["mean_place_low"]);
        BOOST_TEST(bots[better]["mean_lap_high_s"] < bots[better + 1]["mean_lap_low_s"]);
    }
}

BOOST_AUTO_TEST_CASE(a_sweep_is_a_batch_for_each_value_and_says_who_gains) {
    const Words duel{"batch",     "--races",  "12",        "--karts",        "2", "--time-limit", "6",
                     "--vehicle", "grip/tux", "--vehicle", "momentum/runner"};
    const Words sweep = duel + Words{"--sweep", "grip/tux:top_speed=60, 3"};
    const Outcome swept = run(sweep + Words{"--json"});
    const Outcome fixed = run(duel + Words{"--json", "--set", "grip/tux:top_speed=3"});
    BOOST_TEST(swept.text("sweep", 3) == "grip/tux:top_speed=3");
    BOOST_TEST(swept.text("final_hash", 3) == fixed.text("final_hash", 1));
    BOOST_TEST(swept.json(25).at("summary") == fixed.json(12).at("summary"));
    const nlohmann::json changes = swept.json(25).at("changes").at("vehicles");
    BOOST_TEST(changes[0]["name"] == "momentum/runner");
    BOOST_TEST(changes[0]["verdict"] == "gains");
    BOOST_TEST(changes[1]["verdict"] == "loses");
    BOOST_TEST(contains(run(sweep).out, "3      loses"));

    std::istringstream csv{run(sweep + Words{"--csv"}).out};
    std::size_t rows = 0;
    for (std::string row; std::getline(csv, row); ++rows) {
        BOOST_TEST(std::ranges::count(row, ',') == 31);
    }
    BOOST_TEST(rows == 1U + 2 * (1 + 2 + 2));
}

BOOST_AUTO_TEST_CASE(two_keys_are_swept_in_every_pair_of_values) {
    const Words sweep = sprints(2) + Words{"--sweep", "weight=1,2", "--sweep", "drag.road=0.004,0.005,0.006"};
    const Outcome swept = run(sweep);
    const Outcome fixed = run(sprints(2) + Words{"--set", "weight=2", "--set", "drag.road=0.005"});
    BOOST_TEST(swept.text("sweep", 6 + 4) == "weight=2,drag.road=0.005");
    BOOST_TEST(swept.text("final_hash", 6 + 4) == fixed.text("final_hash", 1));
    BOOST_TEST(swept.json(12 + 4).at("summary") == fixed.json(2).at("summary"));
    check_refused(sweep + Words{"--sweep", "handling=1"}, "at most 2 keys");
    check_refused(sprints(2) + Words{"--sweep", "weight=1", "--sweep", "weight =2"}, "'weight' twice");
}

BOOST_FIXTURE_TEST_CASE(tracks_take_turns_for_a_round_and_each_has_a_summary, Journal) {
    const Words tour = sprints(12) + Words{"--track", "random:7", "--track", "summit"};
    const std::string replays = (folder / "replays").string();
    const Outcome batch = run(tour + resume + Words{"--replays", replays, "--jobs", "3"});
    // Two bots and two vehicles make rounds of four.
    const Outcome second = run(sprints(4) + Words{"--track", "summit", "--seed", "5"});
    BOOST_TEST(batch.text("track", 3) == "random:7");
    BOOST_TEST(batch.json(4) == second.json(0));
    BOOST_TEST(batch.text("track", 8) == "random:7");
    BOOST_TEST(batch.text("track", 13) == "summit");
    BOOST_TEST(batch.json(13).at("summary") == second.json(4).at("summary"));
    BOOST_TEST(!batch.json(14).contains("track"));
    BOOST_TEST(batch.json(14).at("summary").at("races") == 12);
    BOOST_TEST(run({"verify", replays}).status == 0);

    Words again = tour + resume;
    BOOST_TEST(run(again).out == batch.out);
    check_refused(again + Words{"--track", "dunes"}, "differs in the track");
    check_refused(again + Words{"--track", "summit"}, "'summit' twice");
    std::erase(again, "--json");
    BOOST_TEST(contains(run(again).out, "On summit\n4 races"));
    BOOST_TEST(contains(run(again + Words{"--csv"}).out, R"("summit",bot,"expert",4,)"));
    const Outcome brief = run(sprints(2) + Words{"--track", "meadow", "--track", "dunes"});
    BOOST_TEST((brief.status == 0 && contains(brief.err, "at least 8")));
}

BOOST_AUTO_TEST_CASE(bad_options_are_refused) {
    check_refused({"batch"}, "--races is required");
    check_refused(sprints(2) + Words{"--csv"}, "cannot go with --json");
    check_refused(sprints(2) + Words{"--journal", "j", "--no-journal"}, "cannot go with --journal");
    check_refused(sprints(2) + Words{"--seed", "18446744073709551615"}, "take the seed past");
    check_refused(sprints(2) + Words{"--sweep", "weight"}, "KEY=VALUE,VALUE");
    check_refused(sprints(2) + Words{"--sweep", "weight=1,"}, "empty value");
    check_refused(sprints(2) + Words{"--sweep", "weight=1,1"}, "'1' twice");
    check_refused(sprints(2) + Words{"--sweep", "weight=1,heavy"}, "--sweep: 'weight=heavy'");
}

BOOST_FIXTURE_TEST_CASE(a_journal_cut_anywhere_resumes_to_the_same_bytes, Journal) {
    const std::string expected = run(sprints(6)).out;
    BOOST_TEST(run(sprints(6) + resume).out == expected);
    const std::string whole = file_text(path);
    const std::size_t heading = whole.find('\n');
    for (const std::size_t size : {std::size_t{0}, heading / 2, heading, heading + 1, whole.size() / 2,
                                   whole.size() - 1, whole.size()}) {
        write_file(path, bytes_of(whole).first(size));
        BOOST_TEST(run(sprints(6) + resume).out == expected);
        BOOST_TEST(file_text(path) == whole);
    }
    BOOST_TEST(run(sprints(2) + resume).out == run(sprints(2)).out);
    const Outcome longer = run(sprints(8) + resume);
    BOOST_TEST(longer.out == run(sprints(8)).out);
    BOOST_TEST(contains(longer.err, "has 6 of the 8 races"));
}

BOOST_FIXTURE_TEST_CASE(a_full_disk_stops_the_batch_and_loses_nothing, Journal) {
    Words quiet = sprints(12) + resume;
    std::erase(quiet, "--json");
    rlimit before{};
    getrlimit(RLIMIT_FSIZE, &before);
    const rlimit small{4000, before.rlim_max};
    setrlimit(RLIMIT_FSIZE, &small);
    const Outcome stopped = run(quiet);
    const Outcome unasked = run(Words(quiet.begin(), quiet.end() - 2));
    setrlimit(RLIMIT_FSIZE, &before);
    BOOST_TEST(unasked.status == 0);
    BOOST_TEST(contains(unasked.err, "an interruption loses the races"));
    BOOST_TEST(!fs::exists(cached()));
    BOOST_TEST(stopped.status == 2);
    BOOST_TEST(contains(stopped.err, "journal: cannot be written"));
    const Outcome resumed = run(sprints(12) + resume);
    BOOST_TEST(contains(resumed.err, "of the 12 races"));
    BOOST_TEST(resumed.out == run(sprints(12)).out);
}

BOOST_AUTO_TEST_CASE(an_interrupt_is_passed_on_and_the_races_are_kept_unasked) {
    const fs::path path = cached();
    static volatile std::sig_atomic_t passed_on = 0;
    const auto before = std::signal(SIGINT, [](int) { passed_on = 1; });
    std::jthread keyboard{[&](const std::stop_token& stop) {
        for (std::error_code absent; !stop.stop_requested(); std::this_thread::yield()) {
            if (fs::file_size(path, absent) > 5000 && !absent) {
                std::raise(SIGINT);
                return;
            }
        }
    }};
    Words endless = sprints(100'000);
    std::erase(endless, "--json");
    const Outcome stopped = run(endless);
    keyboard = {};
    std::signal(SIGINT, before);
    BOOST_TEST((passed_on == 1));
    BOOST_TEST(contains(stopped.err, "goes on from those in " + path.string()));

    const std::string kept = file_text(path);
    BOOST_TEST(contains(run(sprints(2)).err, "has 2 of the 2 races"));
    const int races = static_cast<int>(std::ranges::count(kept, '\n')) + 2;
    const Outcome afresh = run(sprints(races) + Words{"--no-journal"});
    BOOST_TEST(afresh.err.empty());
    BOOST_TEST(file_text(path) == kept);

    const Outcome resumed = run(sprints(races));
    BOOST_TEST(contains(resumed.err, " has " + std::to_string(races - 4) + " of the "));
    BOOST_TEST(resumed.out == afresh.out);
    BOOST_TEST(fs::is_empty(path.parent_path()));
}

BOOST_AUTO_TEST_CASE(trouble_with_the_cache_never_stops_a_batch) {
    const std::string expected = run(sprints(3)).out;
    const auto check_warned = [&](std::string_view warning) {
        const Outcome outcome = run(sprints(3));
        BOOST_TEST(outcome.out == expected);
        BOOST_TEST(contains(outcome.err, warning), outcome.err << " lacks " << warning);
    };
    const fs::path path = cached();
    BOOST_TEST(run(sprints(2) + Words{"--journal", path.string()}).status == 0);
    write_file(path, bytes_of(file_text(path) + "rubbish\n"));
    check_warned("starts afresh");
    BOOST_TEST(!fs::exists(path));
    {
        const BatchPlan plan{sprint_options()};
        const BatchJournal held{path, plan};
        check_warned("still running");
        BOOST_TEST(fs::exists(path));
    }
    setenv("XDG_CACHE_HOME", path.c_str(), 1);
    check_warned("cannot be made a folder");
}

BOOST_FIXTURE_TEST_CASE(a_journal_does_not_take_the_place_of_a_closed_stream, Journal) {
    const BatchPlan plan{sprint_options()};
    const int saved = dup(STDIN_FILENO);
    close(STDIN_FILENO);
    const BatchJournal journal{path, plan};
    BOOST_TEST(lseek(STDIN_FILENO, 0, SEEK_END) == 0);  // The journal has a heading.
    dup2(saved, STDIN_FILENO);
    close(saved);
}

BOOST_FIXTURE_TEST_CASE(the_journal_of_anything_else_is_refused_and_kept, Journal) {
    const fs::path vehicle = folder / "mine.toml";
    write_file(vehicle, bytes_of("base = 'dkr/diddy'"));
    const Words batch = sprints(3) + resume + Words{"--vehicle", vehicle.string()};
    BOOST_TEST(run(batch).status == 0);
    const std::string whole = file_text(path);
    check_refused(batch + Words{"--seed", "2"}, "differs in --seed ('seed=1' there, 'seed=2' here)");
    check_refused(batch + Words{"--track", "dunes"}, "differs in the track");
    check_refused(batch + Words{"--bot", "skilled"}, "differs in --bot");
    check_refused(batch + Words{"--sweep", "weight=1"}, "differs in --sweep");
    check_refused(batch + Words{"--no-contacts"}, "--no-contacts");
    BOOST_TEST(file_text(path) == whole);

    const auto check_edit = [&](std::string_view from, std::string_view to, std::string_view cause) {
        const std::string edited = std::string{whole}.replace(whole.find(from), from.size(), to);
        write_file(path, bytes_of(edited));
        check_refused(batch, cause);
        BOOST_TEST(file_text(path) == edited);
    };
    check_edit("physics=", "physics=9", "differs in the physics version");
    check_edit("journal 1", "journal 2", "of version '2'");
    check_edit("\"seed\":2", "\"seed\":7", "journal:4: is damaged");
    check_edit(whole, "my thesis", "is not a batch's journal");

    write_file(path, bytes_of(whole));
    write_file(vehicle, bytes_of("base = 'dkr/diddy'\nweight = 3"));
    check_refused(batch, "what a vehicle's file says");
}

BOOST_FIXTURE_TEST_CASE(a_journal_in_use_or_with_one_race_of_other_bots_is_refused, Journal) {
    const Words batch = Words{"batch", "--races", "9", "--time-limit", "2"} + resume;
    {
        const BatchPlan plan{{.time_limit_ticks = 2 * ticks_per_second}};
        BatchJournal journal{path, plan};
        check_refused(batch, "still running");
        journal.read(1, {});
        const RacingLine line{plan.base().race.track()};
        for (std::uint64_t index = 0; index < 8; ++index) {
            BatchJob job = plan.job(index);
            job.bots[0] = index == 5 ? BotSkill::novice : job.bots[0];
            journal.append(run_job(job, plan.base().track.track, line, false).record);
        }
    }
    forget_the_build();
    check_refused(batch, "races differently, as seed 6 shows");
}

BOOST_FIXTURE_TEST_CASE(another_builds_journal_is_checked_once_and_then_goes_on, Journal) {
    BOOST_TEST(run(sprints(3) + resume).status == 0);
    forget_the_build();
    const std::string before = file_text(path);
    BOOST_TEST(run(sprints(2) + resume).out == run(sprints(2)).out);
    BOOST_TEST(file_text(path) == before);
    BOOST_TEST(contains(run(sprints(3) + resume).err, "its 3 races are checked"));
    const Outcome longer = run(sprints(5) + resume);
    BOOST_TEST(!contains(longer.err, "are checked"));
    BOOST_TEST(longer.out == run(sprints(5)).out);
    BOOST_TEST(!contains(run(sprints(5) + resume).err, "are checked"));
}

BOOST_FIXTURE_TEST_CASE(a_race_in_release_1s_journal_gains_the_keys_that_results_have_gained, Journal) {
    const Words batch{"batch", "--races", "1", "--time-limit", "2", "--json"};
    {
        const BatchPlan plan{{.time_limit_ticks = 2 * ticks_per_second}};
        BatchJournal journal{path, plan};
        journal.read(1, {});
        JobRecord record =
            run_job(plan.job(0), plan.base().track.track, RacingLine{plan.base().race.track()}, false).record;
        record.json = R"({"track":"meadow"})";
        journal.append(record);
    }
    forget_the_build();
    const std::string fresh = run(batch + Words{"--no-journal"}).out;
    BOOST_TEST(contains(fresh, "splits_s"));
    BOOST_TEST(run(batch + resume).out == fresh);
    BOOST_TEST(run(batch + resume).out == fresh);
}

BOOST_AUTO_TEST_CASE(abandoned_journals_leave_the_cache_when_old_or_too_many) {
    const auto abandon = [&](const std::string& name, int days, std::uintmax_t bytes) {
        fs::path path = cached().parent_path() / name;
        write_file(path, {});
        fs::resize_file(path, bytes);  // It takes no space.
        fs::last_write_time(path, fs::file_time_type::clock::now() - std::chrono::days{days});
        return path;
    };
    const fs::path recent = abandon("batch-a.journal", 1, journal_cache_bytes_max / 2);
    const fs::path old = abandon("batch-b.journal", 8, 1);
    const fs::path foreign = abandon("notes.txt", 99, 1);
    const BatchPlan plan{sprint_options()};
    const BatchJournal running{abandon("batch-c.journal", 0, 0), plan};
    fs::last_write_time(running.path(), fs::last_write_time(old));
    BOOST_TEST(run(sprints(1)).status == 0);
    BOOST_TEST(!fs::exists(old));

    const fs::path surplus = abandon("batch-d.journal", 2, journal_cache_bytes_max / 2 + 1);
    BOOST_TEST(run(sprints(1)).status == 0);
    BOOST_TEST(!fs::exists(surplus));
    BOOST_TEST((fs::exists(recent) && fs::exists(foreign) && fs::exists(running.path())));
}

BOOST_FIXTURE_TEST_CASE(replays_verify_and_a_resumed_batch_makes_the_missing_ones, Journal) {
    const std::string replays = (folder / "new" / "replays").string();
    BOOST_TEST(run(sprints(2) + resume).status == 0);
    const Outcome batch = run(sprints(3) + resume + Words{"--replays", replays});
    const Outcome verified = run({"verify", replays, "--json"});
    BOOST_TEST(verified.status == 0);
    for (std::size_t race = 0; race < 3; ++race) {
        BOOST_TEST(verified.text("final_hash", race) == batch.text("final_hash", race));
    }
}

BOOST_FIXTURE_TEST_CASE(two_vehicles_of_one_name_are_told_apart, Journal) {
    write_file(folder / "copy.toml", bytes_of("name = 'dkr/light'\nbase = 'dkr/heavy'"));
    const Outcome batch = run(sprints(3) + Words{"--vehicle", (folder / "copy.toml").string()});
    BOOST_TEST(contains(batch.err, "races as 'dkr/light #2'"));
    BOOST_TEST(batch.json(3).at("summary").at("vehicles").size() == 3U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
