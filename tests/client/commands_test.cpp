#include <boost/test/unit_test.hpp>
#include <cstdlib>
#include <future>

#include "codec/text.hpp"
#include "content/vehicles.hpp"
#include "tests/support/file_text.hpp"
#include "tests/support/network.hpp"
#include "tests/tools/command_line.hpp"
#include "tools/online/net_support.hpp"
#include "tools/online/prediction_meter.hpp"

using namespace kartstep;
using namespace kartstep::test;

namespace {

/// Strict, so that its races take no real time.
RoomSpec quick_room(std::size_t seats, std::uint32_t races = 1) {
    Setup setup = setup_for(3);
    setup.time_limit_ticks = 30;
    setup.vehicles = {*builtin_vehicle("dkr/diddy"), *builtin_vehicle("grip/tux")};
    RoomSpec rules = room_rules(setup, seats);
    rules.strict = true;
    rules.races = races;
    rules.results_time = 0s;
    return rules;
}

/// A server with one room, on loopback and a thread of its own.
class LoopbackServer {
public:
    explicit LoopbackServer(const RoomSpec& rules, const ServerSettings& settings = bare_server())
        : server_{settings, collector_, SecretRandom::system()} {
        BOOST_REQUIRE(!server_.shard().create_room(real_time(), rules));
        thread_ = std::async(std::launch::async, [this, limit = real_time() + 60s] {
            serve_on_socket(server_, socket_, [&] { return stop_ || real_time() > limit; });
        });
    }
    LoopbackServer(const LoopbackServer&) = delete;
    LoopbackServer& operator=(const LoopbackServer&) = delete;
    ~LoopbackServer() { stop_ = true; }

    [[nodiscard]] Outcome join(Words words) const {
        words.insert(words.begin(), {"join", address, "--json"});
        return run(words);
    }

    /// Stops the server, and gives the final hash of one of its races.
    std::string final_hash(std::size_t index = 0) {
        stop_ = true;
        thread_.wait();
        const RaceRecord& record = *collector_.races().at(index).record;
        return to_hex(hash_state(record.race, record.state));
    }

private:
    UdpSocket socket_{Address{.ip = {127, 0, 0, 1}}};

public:
    const std::string address = to_text(socket_.local_address());

private:
    RaceCollector collector_;
    Server server_;
    std::atomic<bool> stop_ = false;
    std::future<void> thread_;
};

/// Joins the room, and stops dead once `phase` is reached.
SeatTicket crash_in(SessionPhase phase, const std::string& address) {
    UdpTransport transport{address};
    ClientSession session{real_time(), {.room = "room", .name = "first"}};
    while (session.phase() < phase) {
        transport.wait(session);
        transport.receive(session);
        transport.send(session);
    }
    return session.membership().value().ticket.value();
}

void check_failure(const Outcome& outcome, int status, std::initializer_list<std::string_view> parts) {
    BOOST_TEST_INFO_SCOPE(outcome.err);
    BOOST_TEST(outcome.status == status);
    BOOST_TEST(outcome.out.empty());
    for (const std::string_view part : parts) {
        BOOST_TEST(contains(outcome.err, part), "no mention of " << part);
    }
}

}  // namespace

BOOST_AUTO_TEST_CASE(join_drives_its_seats_in_its_vehicles_through_each_race_of_a_room) {
    LoopbackServer server{quick_room(2, 2)};
    const Outcome outcome = server.join({"--room", "room", "--seats", "2", "--vehicle", "grip/tux",
                                         "--server-key", to_text(bare_server().gate.key.public_key())});
    BOOST_TEST_REQUIRE(outcome.status == 0, outcome.err);
    for (std::size_t race = 0; race < 2; ++race) {
        const nlohmann::json json = outcome.json(race);
        BOOST_TEST(outcome.text("final_hash", race) == server.final_hash(race));
        BOOST_CHECK(json.at("own_karts") == nlohmann::json::array({0, 1}));
        BOOST_CHECK(json.at("desyncs") == 0);
        for (const nlohmann::json& result : json.at("results")) {
            BOOST_CHECK(result.at("vehicle") == (result.at("kart") < 2 ? "grip/tux" : "dkr/diddy"));
        }
    }
}

BOOST_AUTO_TEST_CASE(join_gives_the_rooms_rules_hash_whether_or_not_its_seed_is_fixed) {
    for (const bool fixed : {false, true}) {
        RoomSpec rules = quick_room(1);
        rules.seed_is_fixed = fixed;
        const Outcome outcome = LoopbackServer{rules}.join({"--room", "room"});
        BOOST_TEST_REQUIRE(outcome.status == 0, outcome.err);
        BOOST_TEST(outcome.text("rules_hash") == to_hex(rules_hash(rules.race.setup(), fixed)));
    }
}

BOOST_AUTO_TEST_CASE(join_watches_a_race_and_leaves_when_told) {
    LoopbackServer server{quick_room(1, 0)};
    std::atomic<bool> stop = false;
    const std::future<void> player = std::async(std::launch::async, [&] {
        UdpTransport transport{server.address};
        ClientSession session{real_time(), {.room = "room"}};
        play_as_bot(session, transport, BotSkill::expert, stop);
    });
    const Outcome outcome = server.join({"--room", "room", "--spectate", "--races", "1"});
    stop = true;
    player.wait();
    BOOST_TEST_REQUIRE(outcome.status == 0, outcome.err);
    BOOST_CHECK(outcome.json().at("kart").is_null());
    BOOST_TEST(outcome.text("final_hash") ==
               server.final_hash(outcome.json().at("race_number").get<std::size_t>() - 1));
}

BOOST_AUTO_TEST_CASE(join_takes_a_token_from_a_flag_a_file_or_the_environment) {
    ServerSettings settings = bare_server();
    settings.gate.token_key = TokenKey{{9}};
    const auto token_until = [&](WallTime expires) {
        return must(mint_token(
            {.server = settings.gate.key.public_key(), .room = "room", .player = "p1", .expires = expires},
            *settings.gate.token_key));
    };
    const std::string token = token_until(real_wall_time() + 1h);
    const TemporaryFolder folder;
    write_file(folder / "token", bytes_of(token + "\n"));
    const auto join = [&](const Words& words) { return LoopbackServer{quick_room(1), settings}.join(words); };

    BOOST_TEST(join({"--token", token}).status == 0);
    BOOST_TEST(join({"--token-file", folder / "token"}).status == 0);
    setenv("KARTSTEP_TOKEN", token.c_str(), 1);
    BOOST_TEST(join({}).status == 0);
    unsetenv("KARTSTEP_TOKEN");
    check_failure(join({}), 1, {"bad_token", "--token-file"});
    check_failure(join({"--token", token_until(real_wall_time() - 1h)}), 1, {"expired", "Get a new token"});
}

BOOST_AUTO_TEST_CASE(join_comes_back_with_its_seat_file_and_starts_afresh_if_the_seat_is_gone) {
    const TemporaryFolder folder;
    const std::string file = folder / "seat";
    LoopbackServer server{quick_room(1)};
    const SeatTicket ticket = crash_in(SessionPhase::racing, server.address);
    write_file(file, bytes_of(to_text(ticket)));
    const Outcome back = server.join({"--seat-file", file});
    BOOST_TEST_REQUIRE(back.status == 0, back.err);
    BOOST_TEST(contains(back.out, "\"first\""));
    BOOST_TEST(!fs::exists(file));

    write_file(file, bytes_of(to_text(ticket)));
    check_failure(LoopbackServer{quick_room(1), bare_server(2)}.join({"--seat-file", file}), 1,
                  {"delete it"});
    const Outcome afresh =
        LoopbackServer{quick_room(1, 2)}.join({"--seat-file", file, "--room", "room", "--races", "1"});
    BOOST_TEST(afresh.status == 0, afresh.err);
    BOOST_TEST(contains(afresh.err, "joining afresh"));
    BOOST_CHECK(must(parse_seat_ticket(file_text(file))).secret != ticket.secret);
    BOOST_CHECK(fs::status(file).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
}

BOOST_AUTO_TEST_CASE(join_explains_refusals_and_bad_options) {
    const LoopbackServer server{quick_room(2)};
    const TemporaryFolder folder;
    write_file(folder / "notes", bytes_of("mine"));
    check_failure(server.join({"--room", "other"}), 1, {"no_such_room", "--room"});
    check_failure(server.join({"--room", "room", "--seats", "3"}), 1, {"room_full", "--spectate"});
    check_failure(server.join({"--server-key", to_text(bare_server(2).gate.key.public_key())}), 1,
                  {"wrong_server_key"});
    check_failure(server.join({"--room", "room", "--vehicle", "pod/sebulba"}), 2,
                  {"--vehicle", "dkr/diddy, grip/tux"});
    for (const Words& words : std::vector<Words>{{"--room", "a b"},
                                                 {"--token", "?"},
                                                 {"--server-key", "12"},
                                                 {"--seats", "5"},
                                                 {"--spectate", "--seats", "2"},
                                                 {"--name", std::string(33, 'x')}}) {
        check_failure(server.join(words), 2, {words.front()});
    }
    check_failure(server.join({"--token-file", folder / "absent"}), 2, {"absent", "cannot be read"});
    check_failure(server.join({"--seat-file", folder / "notes"}), 2, {"notes", "not a seat ticket"});
    BOOST_TEST(file_text(folder / "notes") == "mine");
}

BOOST_AUTO_TEST_CASE(netsim_repeats_itself_and_saves_a_replay_that_verifies) {
    const TemporaryFolder folder;
    const Words words{"netsim",       "--karts", "3",      "--clients", "2",
                      "--time-limit", "5",       "--json", "--out",     folder / "race.ksr"};
    const Outcome outcome = run(words);
    BOOST_TEST_REQUIRE(outcome.status == 0, outcome.err);
    BOOST_TEST(run(words).out == outcome.out);
    BOOST_CHECK(outcome.json().at("clients_agreeing") == 2);
    // Headers and encryption alone are 58 bytes, thirty times a second.
    BOOST_CHECK(outcome.json().at("up_kbit_s") > 13.9 && outcome.json().at("up_kbit_s") < 30);
    const Outcome verified = run({"verify", folder / "race.ksr", "--json"});
    BOOST_TEST(verified.text("final_hash") == outcome.text("final_hash"));
    BOOST_TEST(verified.text("rules_hash") == outcome.text("rules_hash"));
    check_failure(run({"netsim", "--loss", "100"}), 1, {"could not join"});
    check_failure(run({"netsim", "--clients", "9"}), 2, {"--karts"});
}

BOOST_AUTO_TEST_CASE(netsim_shows_no_desync_on_a_sprint_or_in_an_arena) {
    for (const char* const track : {"summit", "bowl"}) {
        const Outcome outcome =
            run({"netsim", "--track", track, "--karts", "4", "--clients", "2", "--vehicle", "kart/medium",
                 "--vehicle", "dkr/diddy", "--time-limit", "25", "--json"});
        BOOST_TEST_REQUIRE(outcome.status == 0, outcome.err);
        BOOST_CHECK(outcome.json().at("clients_agreeing") == 2);
        BOOST_CHECK(outcome.json().at("desyncs") == 0);
        const auto leader = outcome.json().at("results").at(0);
        BOOST_CHECK(leader.at("distance_m") > 100);
        BOOST_TEST(leader.at("splits_s").empty() == (std::string_view{track} == "bowl"));
    }
}

BOOST_AUTO_TEST_CASE(netsim_shows_input_at_once_and_corrects_other_karts_more_than_ones_own) {
    const auto feel = [](const char* rtt) {
        return run({"netsim", "--karts", "2", "--no-contacts", "--pickups", "none", "--time-limit", "15",
                    "--rtt", rtt, "--json"})
            .json();
    };
    const auto near = feel("150");
    BOOST_CHECK(near.at("next_tick_input_ratio") == 1);
    // Nothing but a late input of its own can move a kart that meets nobody.
    BOOST_CHECK(near.at("local_correction_m").at("median") == 0);
    BOOST_CHECK(near.at("remote_correction_m").at("median") > 0);
    BOOST_CHECK(feel("500").at("remote_correction_m").at("p99") > near.at("remote_correction_m").at("p99"));
}

BOOST_AUTO_TEST_CASE(a_percentile_is_the_least_length_that_so_many_do_not_exceed) {
    LengthTally tally;
    BOOST_TEST(tally.percentile(50) == 0);
    for (int metres = 200; metres > 0; --metres) {
        tally.add(Fixed::whole(metres));
    }
    BOOST_TEST(tally.percentile(50) == 100);
    BOOST_TEST(tally.percentile(99) == 198);
    BOOST_TEST(tally.percentile(100) == 200);
}

BOOST_AUTO_TEST_CASE(demo_races_over_loopback_and_verifies_its_replay) {
    const Outcome outcome =
        run({"demo", "--karts", "3", "--time-limit", "1", "--rtt", "20", "--loss", "0", "--json"});
    BOOST_TEST_REQUIRE(outcome.status == 0, outcome.err);
    BOOST_TEST(outcome.text("verdict") == "reproduced");
    BOOST_CHECK(outcome.json().at("clients_agreeing") == 2);
}
