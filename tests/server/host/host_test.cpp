#include <boost/test/unit_test.hpp>

#include "codec/text.hpp"
#include "math/random.hpp"
#include "tests/server/host/live.hpp"
#include "tests/support/errors.hpp"

using namespace kartstep;
using namespace kartstep::test;

namespace {

std::vector<SharedResult> results_of(const Host& host) {
    return host.results().after(0, "", 100);
}

/// The final hash of a strict race, in which only the bot's own inputs can count.
std::uint64_t strict_race_hash(const std::function<void(Host&, Guest&)>& before,
                               const std::function<void(Host&)>& after) {
    LogFile log;
    Host host{open_host(brief_room(150, true)), log.log};
    Guests guests{host.address()};
    Guest& guest = guests.add();
    before(host, guest);
    BOOST_REQUIRE(guests.run_until_closed());
    BOOST_REQUIRE(guest.session.result());
    BOOST_TEST(guest.session.statistics().desyncs == 0U);
    after(host);
    return guest.session.result()->final_hash;
}

/// Opens rooms of 16 seats, which nobody enters, until the host says that it is overloaded.
std::vector<std::string> fill_with_lobbies(Host& host) {
    RoomSpec spec = brief_room(30, false);
    Setup setup = spec.race.setup();
    setup.karts.clear();
    for (std::uint8_t slot = 0; slot < 16; ++slot) {
        setup.karts.push_back({0, slot});
    }
    spec.race = *Race::create(setup, spec.race.shared_track());
    spec.skills.resize(16, BotSkill::expert);
    spec.seats = 16;
    spec.idle_time = std::chrono::hours{1};
    std::vector<std::string> ids;
    try {
        for (;;) {
            ids.push_back(host.create_room(spec).id);
        }
    } catch (const OperationError& error) {
        BOOST_REQUIRE(error.code_name() == "overloaded");
    }
    return ids;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(host)

BOOST_AUTO_TEST_CASE(players_who_come_together_fill_rooms_on_every_thread) {
    const TemporaryFolder folder;
    RoomSpec spec = brief_room(30, false);
    spec.seats = 2;
    HostSettings settings = open_host(spec);
    settings.threads = 3;
    settings.replays = folder / "replays";
    settings.shard.limits.races_max = 6;
    std::atomic<int> rows = 0;
    struct RowCounter final : RoomObserver {
        explicit RowCounter(std::atomic<int>& total) : count{&total} {}
        void on_row(Room& /*room*/) override { ++*count; }
        std::atomic<int>* count;
    };
    settings.make_observer = [&](std::size_t) { return std::make_unique<RowCounter>(rows); };
    LogFile log;
    Host host{settings, log.log};
    Guests guests{host.address()};
    for (int count = 0; count < 12; ++count) {
        guests.add();
    }
    BOOST_TEST(!host.done());
    BOOST_REQUIRE(guests.run_until_closed());
    BOOST_REQUIRE(eventually([&] { return host.done(); }));
    for (const ShardReport& shard : host.statistics().shards) {
        BOOST_TEST(shard.rooms.races_finished == 2U);
    }
    host.stop();

    BOOST_TEST(rows == 6 * 30);
    BOOST_TEST(results_of(host).size() == 6U);
    for (const Guest& guest : guests.all) {
        BOOST_REQUIRE(guest.session.result());
        const SharedResult result = host.results().find(guest.session.info().race_id);
        BOOST_REQUIRE(result);
        BOOST_TEST(has(result->json, to_hex(guest.session.result()->final_hash)));
        BOOST_TEST((verdict_of(result->replay.path) == Verdict::reproduced));
    }
}

BOOST_AUTO_TEST_CASE(full_threads_take_no_new_room_but_fill_those_that_they_have) {
    RoomSpec pair = brief_room(3000, true);
    pair.seats = 2;
    HostSettings settings = open_host(pair);
    settings.threads = 2;
    LogFile log;
    Host host{settings, log.log};
    Guests guests{host.address()};
    const auto answer_to = [&](ClientSettings client) -> Guest& {
        Guest& guest = guests.add(std::move(client));
        guest.driving = false;
        BOOST_REQUIRE(guests.run_until([&] { return guest.session.membership() || guest.session.closed(); }));
        return guest;
    };
    const Guest& first = answer_to({});
    BOOST_TEST(host.has_space());

    const std::vector<std::string> ids = fill_with_lobbies(host);
    BOOST_TEST(!host.has_space());
    BOOST_TEST(host.is_healthy());
    for (const ShardReport& shard : host.statistics().shards) {
        BOOST_TEST(shard.load_percent == 80);
        BOOST_TEST(shard.rooms.rooms > 200U);  // As many karts as 400 rooms of eight.
    }
    BOOST_TEST(answer_to({}).session.membership().value().room == first.session.membership().value().room);
    BOOST_TEST(answer_to({}).close_name() == "overloaded");
    BOOST_TEST(answer_to({.room = ids[0], .seats = 0}).close_name() == "overloaded");
    BOOST_TEST(answer_to({.room = ids[0]}).close_name() == "open");
    BOOST_TEST(answer_to({.ticket = first.session.membership().value().ticket}).close_name() == "open");

    for (const std::string& id : ids) {
        if (shard_of_room(id, 2) == 1) {
            host.close_room(id);
        }
    }
    BOOST_TEST(host.has_space());
    for (int count = 0; count < 4; ++count) {
        BOOST_TEST(shard_of_room(answer_to({}).session.membership().value().room, 2) == 1U);
        BOOST_TEST(shard_of_room(host.create_room(pair).id, 2) == 1U);
    }
}

BOOST_AUTO_TEST_CASE(a_player_has_one_quick_match_over_all_threads_and_its_secret_outlasts_its_token) {
    HostSettings settings = open_host(brief_room(3000, false));
    settings.threads = 3;
    settings.gate.token_key = TokenKey{{7}};
    LogFile log;
    Host host{settings, log.log};
    Guests guests{host.address()};
    const auto token = [&](std::chrono::hours lifetime) {
        return host.issue_token({.player = "ada", .expires = real_wall_time() + lifetime});
    };
    for (int count = 0; count < 4; ++count) {
        Guest& guest = guests.add({.token = token(std::chrono::hours{1})});
        BOOST_REQUIRE(guests.run_until([&] { return guest.racing(); }));
        guest.session.leave(real_time());
    }
    BOOST_TEST(host.rooms().size() == 1U);

    const Guest& back = guests.add({.token = token(std::chrono::hours{-1}),
                                    .ticket = guests.all.front().session.membership().value().ticket});
    BOOST_REQUIRE(guests.run_until([&] { return back.racing() || back.session.closed(); }));
    BOOST_TEST(back.close_name() == "open");
}

BOOST_AUTO_TEST_CASE(junk_truncated_and_replayed_datagrams_disturb_no_race) {
    const std::uint64_t undisturbed = strict_race_hash([](Host&, Guest&) {}, [](Host&) {});
    UdpSocket stranger{resolve("127.0.0.1:0").front()};
    Random random{5};
    const auto meddle = [&](Host& host, Guest& guest) {
        guest.before_sending = [&](const Bytes& sent) {
            Bytes flipped = sent;
            flipped.back() ^= 1;
            Bytes junk(random.next() % 1400);
            std::ranges::generate(junk, [&] { return static_cast<std::uint8_t>(random.next()); });
            const Bytes cut{sent.begin(),
                            sent.begin() + static_cast<std::ptrdiff_t>(random.next() % sent.size())};
            // From the player's own address, and from another.
            for (const Bytes& bytes : {flipped, junk, cut, sent}) {
                guest.socket.send(host.address(), bytes);
                stranger.send(host.address(), bytes);
            }
        };
    };
    const auto check = [](Host& host) {
        const HostStatistics seen = host.statistics();
        const ShardReport& shard = seen.shards.front();
        BOOST_TEST(seen.gate.malformed >= 100U);
        BOOST_TEST(shard.packets.replayed >= 150U);
        BOOST_TEST(shard.packets.forged >= 150U);
        BOOST_TEST(shard.packets.migrations == 0U);
        BOOST_TEST(shard.rooms.joins == 1U);
        BOOST_TEST(shard.rooms.inputs_late == 0U);
    };
    BOOST_TEST(strict_race_hash(meddle, check) == undisturbed);
}

BOOST_AUTO_TEST_CASE(draining_finishes_the_running_race_and_starts_no_other) {
    LogFile log;
    Host host{open_host(brief_room(60, true)), log.log};
    Guests guests{host.address()};
    Guest& racer = guests.add();
    racer.driving = false;
    BOOST_REQUIRE(guests.run_until([&] { return racer.racing(); }));
    RoomSpec lobby = brief_room(60, true);
    lobby.seats = 2;
    Guest& waiting = guests.add({.room = host.create_room(lobby).id});
    BOOST_REQUIRE(guests.run_until([&] { return waiting.session.lobby().has_value(); }));

    host.drain();
    Guest& latecomer = guests.add();
    BOOST_REQUIRE(guests.run_until([&] { return latecomer.session.closed() && waiting.session.closed(); }));
    BOOST_TEST(latecomer.close_name() == "draining");
    BOOST_TEST(waiting.close_name() == "draining");
    BOOST_TEST(refuses([&] { return host.create_room(lobby); }, ""));
    BOOST_TEST(!host.done());

    racer.driving = true;
    BOOST_REQUIRE(guests.run_until([&] { return host.done() && racer.session.closed(); }));
    BOOST_REQUIRE(racer.session.result());
    BOOST_TEST(racer.session.result()->state.tick == 60U);
    BOOST_TEST(racer.session.result()->stop_reason.empty());
}

BOOST_AUTO_TEST_CASE(a_replay_is_on_the_disk_while_its_race_runs_and_whole_once_stopped) {
    const TemporaryFolder folder;
    HostSettings settings = open_host(brief_room(3000, true));
    settings.replays = folder.path();
    LogFile log;
    Host host{settings, log.log};
    Guests guests{host.address()};
    Guest& guest = guests.add();
    BOOST_REQUIRE(guests.run_until([&] { return guest.racing() && host.rooms().front().tick >= 120; }));
    const auto file = folder / (guest.session.info().race_id + ".ksr");
    BOOST_TEST(eventually([&] {
        const Verification seen =
            verify_replay(bytes_of(file_text(file)), [](const Digest& hash) { return *builtin_track(hash); });
        return seen.verdict == Verdict::incomplete && seen.simulated && seen.simulated->state.tick == 120;
    }));

    host.stop();
    BOOST_REQUIRE(guests.run_until_closed());
    BOOST_TEST(guest.close_name() == "shutting_down");
    BOOST_TEST((verdict_of(file) == Verdict::reproduced));
    BOOST_TEST(has(results_of(host).at(0)->json, R"("end":"stopped")"));
}

BOOST_AUTO_TEST_CASE(only_the_latest_results_are_kept) {
    const RoomSpec spec = brief_room(30, true);
    ResultShelf shelf{2};
    for (const char* const id : {"a", "b", "c"}) {
        shelf.add(
            {.room = std::string{"room-"} + id, .race = spec.race, .occasion = {.info = {.race_id = id}}},
            {});
    }
    BOOST_TEST(!shelf.find("a"));
    BOOST_TEST(shelf.after(0, "", 1).at(0)->sequence == 2U);
    BOOST_TEST(shelf.after(2, "", 9).at(0)->race_id == "c");
    BOOST_TEST(shelf.after(0, "room-b", 9).size() == 1U);
    BOOST_TEST(shelf.after(3, "", 9).empty());
}

BOOST_AUTO_TEST_CASE(a_port_in_use_is_refused) {
    LogFile log;
    HostSettings settings = open_host(brief_room(30, true));
    const Host first{settings, log.log};
    settings.listen = to_text(first.address());
    BOOST_TEST(refuses([&] { return Host{settings, log.log}.done(); }, "in use"));
}

BOOST_AUTO_TEST_SUITE_END()
