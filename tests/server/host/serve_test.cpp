#include <sys/wait.h>

#include <boost/test/unit_test.hpp>
#include <csignal>
#include <nlohmann/json.hpp>
#include <sstream>

#include "replay/ranking.hpp"
#include "tests/server/host/live.hpp"

// The real program, as an operator runs it.

using namespace kartstep;
using namespace kartstep::test;

namespace {

/// A bash script with `kartstep` on its path. Whatever it starts ends with the object.
class Script {
public:
    Script(const TemporaryFolder& folder, const std::string& text) {
        const std::string bin = std::filesystem::path{KARTSTEP_PROGRAM}.parent_path();
        const std::string whole = "set -euo pipefail; exec </dev/null >'" + (streams_ / "out").string() +
                                  "' 2>'" + (streams_ / "err").string() + "'; export TMPDIR='" +
                                  streams_.path().string() + "' no_proxy='*' PATH='" + bin + "':$PATH; cd '" +
                                  folder.path().string() + "'\n" + text;
        write_file(streams_ / "out", {});
        write_file(streams_ / "err", {});
        process_ = fork();
        if (process_ == 0) {
            setpgid(0, 0);
            execlp("bash", "bash", "-c", whole.c_str(), nullptr);
            _exit(127);
        }
        BOOST_REQUIRE(process_ > 0);
        setpgid(process_, process_);
    }
    Script(const Script&) = delete;
    Script& operator=(const Script&) = delete;
    ~Script() {
        kill(-process_, SIGKILL);
        waitpid(process_, nullptr, 0);
    }

    void signal(int number) const { kill(process_, number); }
    /// Waits for it; -1 if it does not exit. It stays unreaped, so that its id cannot pass to another.
    [[nodiscard]] int status() const {
        siginfo_t info{};
        const bool ended = eventually([&] {
            return waitid(P_PID, static_cast<id_t>(process_), &info, WEXITED | WNOHANG | WNOWAIT) == 0 &&
                   info.si_pid != 0;
        });
        return ended && info.si_code == CLD_EXITED ? info.si_status : -1;
    }
    [[nodiscard]] std::string out() const { return file_text(streams_ / "out"); }
    [[nodiscard]] std::string err() const { return file_text(streams_ / "err"); }

    /// Waits for that line of stdout.
    [[nodiscard]] nlohmann::json line(std::ptrdiff_t index) const {
        BOOST_REQUIRE_MESSAGE(eventually([&] { return std::ranges::count(out(), '\n') > index; }), err());
        std::istringstream lines{out()};
        std::string text;
        for (std::ptrdiff_t count = 0; count <= index; ++count) {
            std::getline(lines, text);
        }
        return nlohmann::json::parse(text);
    }
    [[nodiscard]] Address address() const {
        return resolve(line(0).at("listening").get<std::string>()).front();
    }
    /// For a server that made its own token: a command that fetches `path` from its admin API.
    [[nodiscard]] std::string curl(const std::string& path) const {
        return "curl -fsS -H \"Authorization: Bearer $(cat '" +
               line(0).at("admin_token_file").get<std::string>() + "')\" '" +
               line(0).at("admin_url").get<std::string>() + path + "'";
    }

private:
    TemporaryFolder streams_;
    pid_t process_ = 0;
};

const std::string serve_briefly =
    "exec kartstep serve --json --listen 127.0.0.1:0 --karts 2 --strict --strict-timeout 20000 ";

/// The code blocks of one language in the operator's page, joined.
std::string manual_blocks(const std::string& language) {
    std::istringstream lines{file_text(source_path("docs/operating.md"))};
    std::string blocks;
    bool inside = false;
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("```")) {
            inside = line == "```" + language;
        } else if (inside) {
            blocks += line + '\n';
        }
    }
    return blocks;
}

/// A server with a race under way that waits for its one player.
struct HeldRace {
    explicit HeldRace(const std::string& options)
        : server{folder, serve_briefly + "--time-limit 1 --replays r " + options} {
        guest->driving = false;
        BOOST_REQUIRE(guests.run_until([&] { return guest->racing() && has(server.err(), "race_started"); }));
    }

    void begin_draining() {
        server.signal(SIGTERM);
        BOOST_REQUIRE(guests.run_until([&] { return has(server.err(), "draining"); }));
    }

    /// How the race ended, according to a server that has exited and saved it.
    [[nodiscard]] std::string end(int status = 0) {
        BOOST_REQUIRE(guests.run_until_closed());
        BOOST_TEST(server.status() == status);
        BOOST_TEST(
            (verdict_of(folder / server.line(1).at("replay").get<std::string>()) == Verdict::reproduced));
        return server.line(1).at("end");
    }

    TemporaryFolder folder;
    Script server;
    Guests guests{server.address()};
    Guest* guest = &guests.add();
};

}  // namespace

BOOST_AUTO_TEST_SUITE(serve)

BOOST_AUTO_TEST_CASE(the_commands_of_the_operators_page_work) {
    const TemporaryFolder folder;
    write_file(folder / "kartstep.toml", bytes_of(manual_blocks("toml")));
    const Script script{folder, manual_blocks("sh")};
    const int status = script.status();
    BOOST_TEST_REQUIRE(status == 0, script.out() << script.err());
    for (const char* const part : {"witnessed", "\nkartstep_races_finished_total 1\n", "\"free_seats\":"}) {
        BOOST_TEST(has(script.out(), part), part);
    }
    const std::string log = file_text(folder / "server.log");
    BOOST_TEST(has(log, R"("reason":"kicked")"));
    BOOST_TEST(has(log, R"("reason":"drained")"));
    BOOST_TEST(!has(file_text(folder / "results.jsonl"), "admin_token_file"));
    BOOST_TEST(!has(log, file_text(folder / "admin.token").substr(0, 16)));
}

BOOST_AUTO_TEST_CASE(a_request_makes_the_rules_that_the_same_flags_do) {
    const TemporaryFolder folder;
    const Script server{folder, serve_briefly + "--admin 127.0.0.1:0 --time-limit 1"};
    const Script request{folder, server.curl("/v1/rooms") + R"( -d '{"id": "a", "cheats": ["vitaminb"],
        "settings": ["drag.grass=0.005"], "physics": 1}')"};
    BOOST_TEST_REQUIRE(request.status() == 0, request.err());
    Guests guests{server.address()};
    guests.add({.room = "a"});
    BOOST_REQUIRE(guests.run_until_closed());
    const auto hash_with = [&](const std::string& flags) -> std::string {
        return Script{folder,
                      "kartstep race --json --karts 2 --time-limit 1 --physics 1 " + flags + " | jq -c ."}
            .line(0)
            .at("rules_hash");
    };
    const std::string served = server.line(1).at("rules_hash");
    BOOST_TEST(served == hash_with("--cheat vitaminb --set drag.grass=0.005"));
    BOOST_TEST(served != hash_with("--cheat vitaminb"));
    BOOST_TEST(served != hash_with("--set drag.grass=0.005"));
}

BOOST_AUTO_TEST_CASE(loadtest_fills_rooms_with_players_whose_inputs_count) {
    const TemporaryFolder folder;
    const Script server{folder, serve_briefly + "--players 2 --time-limit 1"};
    const Script load{folder,
                      "exec kartstep loadtest --json --rooms 2 --seconds 600 " + to_text(server.address())};
    BOOST_TEST(server.line(2).at("bot_takeovers") == 0);
    load.signal(SIGINT);
    BOOST_TEST(load.status() == 0, load.err());
    const nlohmann::json report = load.line(0);
    BOOST_TEST(report.at("clients") == 4);
    BOOST_TEST(report.at("dropped") == 0);
    // Each has seen all but the last rows of a race: 3 s of countdown and 1 s of racing.
    BOOST_TEST(report.at("ticks_received") >= 4 * 119);
    BOOST_TEST(report.at("late_input_ratio") == 0);
}

BOOST_AUTO_TEST_CASE(loadtest_takes_over_karts_in_a_race_whose_first_rows_are_gone) {
    const TemporaryFolder folder;
    const Script server{folder, serve_briefly + "--players 2 --takeover --time-limit 5"};
    // The race lasts 8 s, and after 6 s a newcomer needs a snapshot.
    const Script load{folder,
                      "exec kartstep loadtest --json --stay 6 --seconds 600 " + to_text(server.address())};
    BOOST_TEST(server.line(1).at("ticks") == 240);
    load.signal(SIGINT);
    BOOST_TEST(load.status() == 0, load.err());
    const nlohmann::json report = load.line(0);
    BOOST_TEST(report.at("connections") >= 4);
    // More than the first two can have seen.
    BOOST_TEST(report.at("ticks_received") > 2 * 180);
}

BOOST_AUTO_TEST_CASE(loadtest_passes_on_a_refusal) {
    const TemporaryFolder folder;
    const Script server{
        folder, "kartstep keygen --key k --token-key t >&2; " + serve_briefly + "--key k --token-key t"};
    const Script load{folder, "exec kartstep loadtest " + to_text(server.address())};
    BOOST_TEST(load.status() == 2);
    BOOST_TEST(has(load.err(), "token"), load.err());
}

BOOST_AUTO_TEST_CASE(the_operators_page_names_every_option_and_metric) {
    const TemporaryFolder folder;
    const Script server{folder, serve_briefly + "--admin 127.0.0.1:0"};
    const Script names{folder,
                       "kartstep race --help >race; kartstep serve --help | grep -oE '^ +--[a-z-]+' | "
                       "while read -r name; do grep -qe \"$name \" race || echo \"$name\"; done; " +
                           server.curl("/metrics") + " | awk '/^# TYPE/ {print $3}'"};
    BOOST_REQUIRE(names.status() == 0);
    BOOST_TEST((has(names.out(), "--max-rooms\n") && has(names.out(), "kartstep_rooms\n")));
    const std::string page = file_text(source_path("docs/operating.md"));
    std::istringstream lines{names.out()};
    for (std::string name; std::getline(lines, name);) {
        BOOST_TEST(has(page, '`' + name), name);
    }
}

BOOST_AUTO_TEST_CASE(join_opens_a_private_room_and_stays_for_the_cup_of_the_config_file) {
    const TemporaryFolder folder;
    write_file(folder / "cup.toml", bytes_of(R"(cup = ["meadow", "flyover"]
        vote = true
        points = [5, 2]
        teams = 2
        results_time = 0
        private_rooms = true
        private_track = ["meadow"]
        private_vehicle = ["dkr/diddy"])"));
    const Script server{folder, serve_briefly + "--config cup.toml --time-limit 1 --no-quick-match"};
    const std::string join =
        "kartstep join " + server.line(0).at("listening").get<std::string>() + " --open ";
    const Script player{folder, join + "--start-at 1 --vote flyover --team 2 --json"};
    BOOST_TEST(player.status() == 0, player.err());
    BOOST_TEST(has(player.err(), "others join with --room " + server.line(1).at("room").get<std::string>()));
    BOOST_TEST((server.line(1).at("track") == "flyover" && server.line(2).at("track") == "meadow"));
    const nlohmann::json cup = server.line(2).at("cup");
    BOOST_TEST(player.line(1).at("cup") == cup);
    BOOST_TEST(
        cup.at("karts").at(0).at("points").get<int>() + cup.at("karts").at(1).at("points").get<int>() == 14);

    const Script greedy{folder, join + "--room-option laps=11"};
    BOOST_TEST((greedy.status() == 1 && has(greedy.err(), "from 1 to 10")), greedy.err());
    const Script misspelt{folder, join + "--vote flyer"};
    BOOST_TEST((misspelt.status() == 2 && has(misspelt.err(), "--vote: ")), misspelt.err());
}

BOOST_AUTO_TEST_CASE(sigterm_lets_the_race_finish_and_its_result_be_fetched) {
    HeldRace race{"--admin 127.0.0.1:0 --exit-delay 600 --poller-time 0"};
    race.begin_draining();
    race.guest->driving = true;
    BOOST_REQUIRE(race.guests.run_until_closed());
    const std::string race_id = race.server.line(1).at("race_id");
    BOOST_TEST(Script(race.folder, "sleep 0.1; " + race.server.curl("/v1/results/" + race_id)).status() == 0);
    race.server.signal(SIGINT);
    BOOST_TEST(race.end() == race_end_names[static_cast<std::size_t>(RaceEnd::time_limit)]);
}

BOOST_AUTO_TEST_CASE(given_no_token_it_makes_a_private_one_and_removes_it_at_the_end) {
    namespace fs = std::filesystem;
    const TemporaryFolder folder;
    const std::string command =
        "umask 0; export TMPDIR=$PWD; exec kartstep serve --listen 127.0.0.1:0 --admin 127.0.0.1:0";
    const Script server{folder, command + " --json"};
    const Script plain{folder, command};
    const std::string url = server.line(0).at("admin_url");
    const Script stranger{folder, "curl -sS " + url + "/v1/tokens -d '{}'; curl -fsS " + url + "/healthz"};
    BOOST_TEST(stranger.status() == 0);
    BOOST_TEST_REQUIRE(has(stranger.out(), "unauthorized"), stranger.out());
    BOOST_TEST(Script(folder, server.curl("/v1/server")).status() == 0);

    const std::string file = server.line(0).at("admin_token_file");
    const std::string token = file_text(file).substr(0, 32);
    BOOST_TEST((fs::status(file).permissions() == (fs::perms::owner_read | fs::perms::owner_write)));
    BOOST_TEST(eventually([&] { return has(plain.out(), "admin token in " + folder.path().string()); }));
    BOOST_TEST(!has(plain.out(), file));
    server.signal(SIGINT);
    BOOST_TEST(server.status() == 0);
    BOOST_TEST(has(server.err(), file));
    BOOST_TEST(!has(server.out() + server.err(), token));
    BOOST_TEST(!has(server.err(), "waiting_for_poller"));
    BOOST_TEST(!fs::exists(file));
}

BOOST_AUTO_TEST_CASE(it_stays_until_a_poller_has_the_last_result_and_its_replay) {
    for (const bool interrupted : {false, true}) {
        HeldRace race{"--admin 127.0.0.1:0 --races 1 --poller-time 600"};
        const std::string poll = race.server.curl("/v1/results?after=0");
        BOOST_REQUIRE(Script(race.folder, poll).status() == 0);
        if (interrupted) {
            race.server.signal(SIGINT);
        } else {
            race.guest->driving = true;
        }
        BOOST_REQUIRE(race.guests.run_until([&] { return has(race.server.err(), "waiting_for_poller"); }));
        const std::string id = race.server.line(1).at("race_id");
        const Script backend{race.folder,
                             poll + "; " + race.server.curl("/v1/results/" + id + "/replay") + " -o got.ksr"};
        BOOST_TEST_REQUIRE(backend.status() == 0, backend.err());
        BOOST_TEST(has(backend.out(), id));
        BOOST_TEST((verdict_of(race.folder / "got.ksr") == Verdict::reproduced));
        BOOST_TEST((race.end() == "stopped") == interrupted);
    }
}

BOOST_AUTO_TEST_CASE(the_wait_for_a_poller_ends_with_its_time_or_a_signal) {
    for (const std::string seconds : {"1", "600"}) {
        HeldRace race{"--admin 127.0.0.1:0 --poller-time " + seconds};
        BOOST_REQUIRE(Script(race.folder, race.server.curl("/v1/results")).status() == 0);
        race.server.signal(SIGINT);
        BOOST_REQUIRE(race.guests.run_until([&] { return has(race.server.err(), "waiting_for_poller"); }));
        if (seconds == "600") {
            race.server.signal(SIGINT);
        }
        BOOST_TEST(race.end(seconds == "1" ? 1 : 0) == "stopped");
        BOOST_TEST(has(race.server.err(), "error results_unread") == (seconds == "1"));
    }
}

BOOST_AUTO_TEST_CASE(a_replay_outlives_the_removal_of_its_folder_in_mid_race) {
    HeldRace race{"--races 1"};
    BOOST_REQUIRE(race.guests.run_until([&] { return !std::filesystem::is_empty(race.folder / "r"); }));
    std::filesystem::remove_all(race.folder / "r");
    race.guest->driving = true;
    BOOST_TEST(race.end() != "stopped");
}

BOOST_AUTO_TEST_CASE(a_second_signal_or_the_time_limit_stops_it) {
    HeldRace twice{""};
    twice.begin_draining();
    twice.server.signal(SIGTERM);
    BOOST_TEST(twice.end() == "stopped");
    BOOST_TEST(twice.guest->close_name() == "shutting_down");

    HeldRace hurried{"--drain-time 0"};
    hurried.begin_draining();
    BOOST_TEST(hurried.end() == "stopped");
    BOOST_TEST(has(hurried.server.err(), "reason=drain_time"));
}

BOOST_AUTO_TEST_CASE(neither_sighup_nor_a_sigterm_that_comes_double_stops_a_race) {
    HeldRace race{""};
    race.server.signal(SIGHUP);
    const Instant first = real_time();
    race.server.signal(SIGTERM);
    std::this_thread::sleep_for(std::chrono::milliseconds{10});
    race.server.signal(SIGTERM);
    // On a machine that stalled in between, they were two requests.
    const bool came_together = real_time() - first < std::chrono::milliseconds{100};
    BOOST_REQUIRE(race.guests.run_until([&] { return has(race.server.err(), "draining"); }));
    race.guest->driving = true;
    BOOST_TEST((race.end() != "stopped" || !came_together));
}

BOOST_AUTO_TEST_CASE(a_named_gateway_has_more_clients_than_one_address_may) {
    const TemporaryFolder folder;
    const Script server{folder, serve_briefly +
                                    "--players 2 --time-limit 1 --limit-loopback "
                                    "--max-address-connections 1 --gateway ::1 --gateway 127.0.0.1"};
    const std::string join = "kartstep join " + server.line(0).at("listening").get<std::string>();
    const Script first{folder, join};
    const Script second{folder, join};
    BOOST_TEST(first.status() == 0, first.err());
    BOOST_TEST(second.status() == 0, second.err());

    const Script with_port{folder, "kartstep serve --gateway 127.0.0.1:8080"};
    BOOST_TEST((with_port.status() == 2 && has(with_port.err(), "without a port")));
}

BOOST_AUTO_TEST_CASE(a_served_replay_is_witnessed_and_can_hold_its_track) {
    HeldRace race{"--embed-track"};
    race.guest->driving = true;
    BOOST_REQUIRE(race.guests.run_until_closed());
    const PublicKey key = *parse_public_key(race.server.line(0).at("server_key").get<std::string>());
    const std::string file = file_text(race.folder / race.server.line(1).at("replay").get<std::string>());
    const Verification checked =
        verify_replay(bytes_of(file), [](const Digest&) -> Result<LoadedTrack> { return Problem{"nowhere"}; },
                      {.trusted = {key}, .karts = karts_max});
    BOOST_TEST((checked.verdict == Verdict::witnessed), checked.reason);
    BOOST_TEST((objections_to(checked, 0) ==
                std::vector{Objection::open_room, Objection::strict_room, Objection::did_not_finish,
                            Objection::rules_unchecked, Objection::no_player_id}));
    BOOST_TEST(checked.time_lost.size() == checked.header->setup.karts.size());
}

BOOST_AUTO_TEST_CASE(sigkill_leaves_a_replay_that_plays_to_within_two_seconds) {
    const TemporaryFolder folder;
    const Script server{folder, serve_briefly + "--replays r"};
    Guests guests{server.address()};
    Guest& guest = guests.add();
    // Late in a chunk, where a kill loses most. The strict room then waits, so its tick is known.
    BOOST_REQUIRE(guests.run_until(
        [&] { return guest.racing() && guest.session.predictor()->confirmed().tick >= 220; }));
    guest.driving = false;
    const Instant settled = real_time() + std::chrono::milliseconds{500};
    BOOST_REQUIRE(guests.run_until([&] { return real_time() >= settled; }));
    const std::uint32_t killed_at = guest.session.predictor()->confirmed().tick;
    server.signal(SIGKILL);
    BOOST_TEST(server.status() == -1);

    const Verification checked =
        verify_replay(bytes_of(file_text(std::filesystem::directory_iterator{folder / "r"} -> path())),
                      [](const Digest& hash) { return *builtin_track(hash); });
    BOOST_TEST((checked.verdict == Verdict::incomplete), checked.reason);
    BOOST_REQUIRE(checked.simulated);
    BOOST_TEST(checked.simulated->state.tick + 2 * ticks_per_second >= killed_at);
}

BOOST_AUTO_TEST_CASE(a_limit_is_kept_and_never_applied_in_silence) {
    const TemporaryFolder folder;
    const Script crowded{folder, serve_briefly + "--spectators 65"};
    BOOST_TEST(crowded.status() == 2);
    BOOST_TEST(has(crowded.err(), "at most 64 spectators"));

    const Script server{folder,
                        serve_briefly + "--max-spectators 0 --admin 127.0.0.1:0 --max-admin-connections 2"};
    // Of three idle connections, one at least finds no place.
    const Script callers{folder, "at=" + server.line(0).at("admin").get<std::string>() + R"(
        for n in 1 2 3; do cat <"/dev/tcp/${at/://}" & done
        wait -n || true
        kill $(jobs -p) || true
        until )" + server.curl("/metrics") +
                                     R"( >metrics; do sleep 0.01; done
        grep '^kartstep_admin_refusals_total [1-9]' metrics)"};
    BOOST_TEST(callers.status() == 0, callers.err());
}

BOOST_AUTO_TEST_CASE(an_empty_path_turns_nothing_off) {
    const TemporaryFolder folder;
    for (const char* const options :
         {"--replays ''", "--admin 127.0.0.1:0 --admin-tls-cert '' --admin-tls-key ''"}) {
        const Script server{folder, serve_briefly + options};
        BOOST_TEST(server.status() == 2);
        BOOST_TEST(has(server.err(), "the path is empty"), server.err());
    }
}

BOOST_AUTO_TEST_CASE(a_full_disk_is_reported_and_races_go_on) {
    const TemporaryFolder folder;
    // No file of the server's may grow past 1 KiB, and its output goes through pipes.
    const Script server{folder, "exec > >(cat) 2> >(cat >&2); ulimit -f 1; " + serve_briefly +
                                    "--time-limit 8 --replays r --admin 127.0.0.1:0"};
    Guests guests{server.address()};
    for (std::ptrdiff_t race = 1; race <= 2; ++race) {
        const Guest& guest = guests.add();
        BOOST_REQUIRE(guests.run_until_closed());
        BOOST_REQUIRE(guest.session.result());
        BOOST_TEST(guest.session.result()->stop_reason.empty());
        BOOST_TEST(server.line(race).at("replay").is_null());
        BOOST_TEST(server.line(race).at("replay_error").get<std::string>() == "File too large");
    }
    const Script metrics{folder, server.curl("/metrics")};
    BOOST_TEST(metrics.status() == 0);
    BOOST_TEST(has(metrics.out(), "\nkartstep_disk_errors_total 2\n"));
    BOOST_TEST(eventually([&] { return has(server.err(), "error replay_failed"); }));
    server.signal(SIGINT);
    BOOST_TEST(server.status() == 1);
}

BOOST_AUTO_TEST_CASE(flags_override_the_config_whose_paths_are_relative_to_it) {
    const TemporaryFolder folder;
    std::filesystem::create_directory(folder / "etc");
    std::filesystem::copy(source_path("shared/content/vehicles/grip/tux.toml"), folder / "etc/mine.toml");
    write_file(folder / "etc/k.toml", bytes_of(R"(
        karts = 5
        laps = 0x07
        time_limit = 1
        races = 1
        replays = "saved"
        vehicle = ["mine.toml", "dkr/diddy"]
        admin = "127.0.0.1:0"
        admin_tls_cert = "cert.pem"
        admin_tls_key = "key.pem"
        [vehicles]
        house = "mine.toml")"));
    const Script server{
        folder,
        "openssl req -x509 -newkey ed25519 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1 "
        "-keyout etc/key.pem -out etc/cert.pem; " +
            serve_briefly + "--config etc/k.toml"};
    const std::string url = server.line(0).at("admin_url");
    const Script query{folder, server.curl("/v1/server") + " --cacert etc/cert.pem; ! curl -fs http" +
                                   url.substr(5) + "/healthz"};
    BOOST_TEST(query.status() == 0);
    BOOST_TEST(has(query.out(), "\"house\""));

    Guests guests{server.address()};
    guests.add();
    BOOST_REQUIRE(guests.run_until_closed());
    BOOST_TEST(server.status() == 0);
    const nlohmann::json result = server.line(1);
    BOOST_TEST(result.at("results").size() == 2U);
    BOOST_TEST(result.at("laps").get<int>() == 7);
    BOOST_TEST(result.at("replay").get<std::string>().starts_with("etc/saved/"));
}

BOOST_AUTO_TEST_CASE(a_mistake_in_the_config_names_its_line) {
    const TemporaryFolder folder;
    for (const auto& [line, cause] : {std::pair{"max_room = 3", "the nearest is 'max_rooms'"},
                                      {"threads = 0", "from 1 to 64"},
                                      {"threads = \"2\"", "must be a number"},
                                      {"no_contacts = 1", "true or false"},
                                      {"config = \"k.toml\"", "unknown key"}}) {
        write_file(folder / "k.toml", bytes_of(std::string{"laps = 1\n"} + line));
        const Script server{folder, serve_briefly + "--config k.toml"};
        BOOST_TEST(server.status() == 2);
        BOOST_TEST((has(server.err(), "k.toml:2") && has(server.err(), cause)), server.err());
    }
}

BOOST_AUTO_TEST_SUITE_END()
