#include <boost/test/unit_test.hpp>

#include "codec/text.hpp"
#include "tests/replay/recording.hpp"
#include "tests/tools/command_line.hpp"

namespace kartstep::test {
namespace {

struct Inbox : TemporaryFolder {
    /// The served race, with its first kart under this name.
    [[nodiscard]] std::string submit(const std::string& file, const std::string& name, bool is_signed) const {
        Recording recording = served_race();
        recording.occasion.info.players[0].name = name;
        if (!is_signed) {
            recording.witness.reset();
        }
        write_file(path() / file, recording.file(TrackStorage::embedded));
        return path() / file;
    }

    [[nodiscard]] std::string note(const std::string& file, const std::string& text) const {
        write_file(path() / file, bytes_of(text));
        return path() / file;
    }

    std::string key = to_text(honest_key().public_key());
    std::string other_key = to_text(ServerKey{KeyBytes{2}}.public_key());
};

nlohmann::json first_kart(const Outcome& outcome, std::size_t line = 0) {
    const nlohmann::json results = outcome.json(line).at("results");
    return results.at(results.at(0).at("kart") == 0 ? 0 : 1);
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(verify_command, Inbox)

BOOST_AUTO_TEST_CASE(under_trust_only_a_witnessed_race_passes) {
    const std::string file = submit("a.ksr", "Red", true);
    write_key_file(path() / "server.key", honest_key());
    for (const std::string& trust :
         Words{key, path() / "server.key",
               note("keys", "\xef\xbb\xbf# Ours\r\n" + other_key + "\r\n\r\n" + key + " # New")}) {
        const Outcome outcome =
            run({"verify", "--json", "--trust", other_key, "--trust", trust, file, "--expect-karts", "2",
                 "--expect-rules", to_hex(rules_hash(served_race().race.setup()))});
        BOOST_TEST(outcome.status == 0);
        BOOST_TEST(outcome.text("verdict") == "witnessed");
        BOOST_TEST(outcome.text("signer") == key);
        BOOST_TEST(first_kart(outcome).at("rankable").get<bool>());
    }
    BOOST_TEST(run({"verify", file}).status == 0);
    BOOST_TEST(run({"verify", file, "--trust", other_key}).status == 1);
    const Outcome stripped = run({"verify", submit("b.ksr", "Red", false), "--trust", key});
    BOOST_TEST(stripped.status == 1);
    BOOST_TEST(contains(stripped.out, "b.ksr: untrusted"));
}

BOOST_AUTO_TEST_CASE(a_mistaken_option_never_turns_a_check_off) {
    const std::string file = submit("a.ksr", "Red", false);
    const std::string secret(64, '7');
    for (const auto& [option, value] : std::vector<std::pair<std::string, std::string>>{
             {"--trust", ""},
             {"--trust", key.substr(1)},
             {"--trust", "kartstep-server-key:1:" + secret},
             {"--trust", note("empty", "# None yet\n")},
             {"--trust", note("token.key", "kartstep-token-key:1:" + secret)},
             {"--expect-rules", ""},
             {"--expect-rules", std::string(63, '0') + "g"},
             {"--expect-karts", "0"},
             {"--ledger", ""},
             {"--ledger", file},
             {"--ledger", note("damaged", "{\"kartstep_ledger\":1}\n{}\n")}}) {
        const Outcome outcome = run({"verify", file, option, value});
        BOOST_TEST(outcome.status == 2, option << ' ' << value);
        BOOST_TEST(!contains(outcome.err, secret));
    }
    BOOST_TEST(run({"verify", file}).status == 0);
}

BOOST_AUTO_TEST_CASE(race_embeds_its_track_and_gives_the_rules_to_expect) {
    const std::string file = path() / "out/a.ksr";
    fs::create_directory(path() / "out");
    write_file(path() / "ring.kstrack", encode_track(ring_data()));
    const Outcome raced = run({"race", "--track", path() / "ring.kstrack", "--karts", "1", "--time-limit",
                               "1", "--json", "--embed-track", "--out", file});
    BOOST_TEST(std::distance(fs::directory_iterator{path() / "out"}, {}) == 1);
    BOOST_TEST(run({"verify", file, "--expect-rules", raced.text("rules_hash")}).status == 0);
    const Outcome wrong = run({"verify", "--json", file, "--expect-rules", to_hex(Digest{})});
    BOOST_TEST(wrong.status == 1);
    BOOST_TEST(wrong.text("verdict") == "wrong-rules");
}

BOOST_AUTO_TEST_CASE(another_track_beside_a_replay_is_not_built) {
    // Building it would give another reason.
    TrackData unbuildable = ring_data();
    unbuildable.grid.clear();
    write_file(path() / (to_hex(ring().hash) + ".kstrack"), encode_track(unbuildable));
    write_file(path() / "a.ksr", served_race().file());
    const Outcome outcome = run({"verify", "--json", path()});
    BOOST_TEST(outcome.text("verdict") == "track-missing");
    BOOST_TEST(outcome.text("reason").ends_with("holds another track"));
}

BOOST_AUTO_TEST_CASE(a_run_under_another_name_is_flagged_now_and_later) {
    const std::string ledger = path() / "ledger";
    // A name that JSON cannot keep must still match itself.
    const std::string original = submit("a.ksr", "Red\xff", false);
    const std::string copy = submit("b.ksr", "Green", false);
    const Outcome together = run({"verify", "--json", path(), "--ledger", ledger});
    BOOST_TEST(first_kart(together, 0).at("copy_of").is_null());
    BOOST_TEST(first_kart(together, 1).at("copy_of").at("file").get<std::string>() == original);
    BOOST_TEST(first_kart(together, 1).at("objections").back().get<std::string>() == "resubmitted");

    const auto flagged = [&](const std::string& file, Words more = {}) {
        more.insert(more.end(), {file, "--ledger", ledger});
        more.insert(more.begin(), "verify");
        const Outcome outcome = run(more);
        BOOST_REQUIRE_MESSAGE(outcome.status != 2, outcome.err);
        return contains(outcome.out, "resubmitted");
    };
    BOOST_TEST(flagged(copy));
    BOOST_TEST(!flagged(original));

    // A witnessed run takes the place of one that only came first.
    BOOST_TEST(!flagged(submit("c.ksr", "Gold", true), {"--trust", key}));
    BOOST_TEST(flagged(original));

    fs::remove(ledger);
    BOOST_TEST(!flagged(copy, {"--trust", key}));
    BOOST_TEST(!flagged(original), "a file that failed has claimed the run");
}

BOOST_AUTO_TEST_CASE(under_trust_a_track_beside_a_replay_is_built_only_for_a_trusted_one) {
    write_file(path() / track_file_name(ring().hash), encode_track(ring_data()));
    for (const char* const name : {"a.ksr", "c.ksr"}) {
        write_file(path() / name, short_race().file());
    }
    write_file(path() / "b.ksr", as_served(short_race()).file());
    for (const char* const jobs : {"1", "3"}) {
        const Outcome outcome = run({"verify", "--json", path(), "--trust", key, "--jobs", jobs});
        BOOST_TEST(outcome.text("verdict", 0) == "untrusted");
        BOOST_TEST(outcome.text("verdict", 1) == "witnessed");
        BOOST_TEST(outcome.text("verdict", 2) == "untrusted");
    }
    BOOST_TEST(contains(run({"verify", path() / "a.ksr", "--trust", key, "--tracks", path()}).out,
                        "not ranked: not-witnessed"));
}

BOOST_AUTO_TEST_CASE(every_command_refuses_a_costly_replay_until_it_is_given_budget_or_trust) {
    const std::string file = path() / "costly.ksr";
    const std::string out = path() / "out";
    write_file(file, as_served(costly_race()).file(TrackStorage::embedded));
    for (const Words& command :
         {Words{"verify", file}, Words{"replay", "info", file}, Words{"replay", "diff", file, file},
          Words{"replay", "plot", file, "--out", out}, Words{"replay", "export", file, "--out", out}}) {
        const Outcome refused = run(command);
        BOOST_TEST(refused.status == (command[0] == "verify" ? 1 : 2));
        BOOST_TEST(contains(refused.out + refused.err, "over-budget (by tick"));
        BOOST_TEST(!fs::exists(out));
    }
    // The replay tools all open a file in the same way.
    for (const Words& command : {Words{"verify", file}, Words{"replay", "export", file, "--out", out}}) {
        for (Words allowed : {Words{"--budget", "100"}, Words{"--trust", key}}) {
            allowed.insert(allowed.begin(), command.begin(), command.end());
            BOOST_TEST(run(allowed).status == 0);
        }
    }
    BOOST_TEST(fs::exists(out));
}

BOOST_AUTO_TEST_CASE(a_hostile_track_is_over_budget_in_a_replay_or_beside_it) {
    const std::string embedded = source_path("tests/data/ranking/heavy-cpu.ksr");
    const Bytes whole = read_file(embedded, file_bytes_max);
    std::vector<Chunk> chunks = chunks_of(whole);
    write_file(path() / track_file_name(read_replay(whole).replay->header.setup.track_hash),
               chunks.at(1).content);
    chunks.erase(chunks.begin() + 1);
    const std::string named = path() / "named.ksr";
    write_file(named, file_of(chunks));
    for (const std::string& file : {embedded, named}) {
        BOOST_TEST(run({"verify", "--json", file}).text("verdict") == "over-budget");
        BOOST_TEST(run({"verify", "--json", file, "--trust", key}).text("verdict") == "untrusted");
        BOOST_TEST(contains(run({"replay", "info", file}).err, "over-budget"));
    }
}

BOOST_AUTO_TEST_CASE(a_closed_stdout_does_not_send_the_report_into_the_ledger) {
    const std::string file = submit("a.ksr", "Red", true);
    const std::string ledger = path() / "ledger";
    const std::array arguments{"kartstep", "verify", file.c_str(), "--ledger", ledger.c_str()};
    int status = 0;
    {
        const Redirection out{stdout, path() / "out"};
        const Redirection err{stderr, path() / "err"};
        close(STDOUT_FILENO);
        status = run_command_line(static_cast<int>(arguments.size()), arguments.data(), add_verify_command);
    }
    std::clearerr(stdout);
    BOOST_TEST(status == 2);
    BOOST_TEST(!contains(file_text(ledger), "reproduced"));
    BOOST_TEST(
        contains(run({"verify", submit("b.ksr", "Green", true), "--ledger", ledger}).out, "resubmitted"));
}

BOOST_AUTO_TEST_CASE(the_time_that_a_room_lost_is_shown) {
    Recording recording = served_race();
    recording.time_lost = {30'500'000, 0};
    const std::string file = path() / "slow.ksr";
    write_file(file, recording.file(TrackStorage::embedded));
    const nlohmann::json verified = first_kart(run({"verify", file, "--json"}));
    BOOST_CHECK(verified.at("time_lost_s") == 30.5);
    BOOST_CHECK(verified.at("objections").back() == "slow-room");
    BOOST_CHECK(first_kart(run({"replay", "info", file, "--json"})).at("time_lost_s") == 30.5);
    BOOST_TEST(contains(run({"replay", "info", file}).out, "up to 0:30.500"));
    BOOST_TEST(
        first_kart(run({"verify", submit("a.ksr", "Red", true), "--json"})).at("time_lost_s").is_null());
}

BOOST_AUTO_TEST_CASE(a_large_folder_shows_progress_and_outlasts_a_subfolder_that_cannot_be_read) {
    const std::string first = note("0.ksr", "no replay");
    for (int i = 1; i < 300; ++i) {
        fs::create_hard_link(first, path() / (std::to_string(i) + ".ksr"));
    }
    fs::create_directory_symlink(path(), path() / "loop");
    // Rights do not stop root, but a path that is too long does.
    fs::path chain;
    for (int depth = 0; depth < 12; ++depth) {
        chain /= std::string(200, 'd');
    }
    fs::create_directories(path() / "a" / chain);
    fs::create_directories(path() / "b" / chain);
    fs::rename(path() / "b", path() / "a" / chain / "b");
    const std::string last = submit("z.ksr", "Red", true);
    const Outcome outcome = run({"verify", path()});
    fs::rename(path() / "a" / chain / "b", path() / "b");

    BOOST_TEST(contains(outcome.out, "corrupt (this folder cannot be searched"));
    BOOST_TEST(contains(outcome.out, last + ": reproduced"));
    BOOST_TEST(outcome.err == "checked 250 of 302 replays; 250 failed\n1 of 302 replays reproduced\n");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
