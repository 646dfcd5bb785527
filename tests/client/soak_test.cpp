#include <boost/test/execution_monitor.hpp>
#include <boost/test/unit_test.hpp>
#include <cstdlib>
#include <set>
#include <sstream>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "content/games.hpp"
#include "content/tracks.hpp"
#include "content/vehicles.hpp"
#include "local/race_plan.hpp"
#include "tests/support/effort.hpp"
#include "tests/support/network.hpp"

// Each seed draws a room, its clients and a mix of faults. KARTSTEP_SOAK_SEEDS=FIRST-LAST, or one seed, picks
// others than the usual hundred.

using namespace kartstep;
using namespace kartstep::test;

namespace {

/// What the faults of one client and of the server may add up to: well short of the silence that ends a
/// connection, so that every client that stays must see the end.
constexpr Duration outage_budget = 10s;

std::int64_t heap_bytes() {
#ifdef __GLIBC__
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<std::int64_t>(heap.uordblks + heap.hblkhd);
#else
    return 0;
#endif
}

/// Gives the setup one of the built-in games, with or without teams.
void draw_game(Setup& setup, const LoadedTrack& track, Random& random) {
    const std::vector<std::string> games = builtin_game_names();
    RaceRules asked{.karts = setup.karts.size()};
    race_option("game").set(asked, games[static_cast<std::size_t>(random.between(0, std::ssize(games) - 1))]);
    if (setup.karts.size() > 1 && random.chance(1, 3)) {
        race_option("teams").set(asked, std::uint64_t{2});
    }
    const Setup made = make_race(asked, LoadedContent{track}).race.setup();
    setup.game = made.game;
    setup.teams = made.teams;
    for (std::size_t kart = 0; kart < setup.karts.size(); ++kart) {
        setup.karts[kart].team = made.karts[kart].team;
    }
}

RoomSpec draw_rules(std::uint64_t seed) {
    static const std::vector<Vehicle> vehicles{
        *builtin_vehicle("dkr/diddy"), *builtin_vehicle("pod/ebe-endocott"), *builtin_vehicle("grip/tux"),
        *builtin_vehicle("momentum/runner")};
    static const LoadedTrack short_ring = must(load_track(ring_data(25_fx)));
    static const LoadedTrack meadow = *builtin_track(default_track_name);
    Random random{seed, 1};
    const std::int64_t karts = random.chance(1, 25) ? random.between(8, 16) : random.between(1, 5);
    Setup setup = setup_for(static_cast<std::size_t>(karts), random.chance(1, 5) ? 3 : 1, seed);
    setup.vehicles = vehicles;
    for (Entrant& entrant : setup.karts) {
        entrant.vehicle = static_cast<std::uint8_t>(random.between(0, 3));
    }
    setup.countdown_ticks = static_cast<std::uint32_t>(random.between(0, 45));
    setup.time_limit_ticks = static_cast<std::uint32_t>(random.between(60, karts > 5 ? 240 : 600));
    // Races on the ring end at the line, and those on the meadow have pickups.
    // One draw a statement, since compilers work out a call's arguments in different orders.
    const LoadedTrack& track = random.chance(1, 2) ? short_ring : meadow;
    const std::int64_t seats = random.between(1, std::min<std::int64_t>(karts, 8));
    Random extras{seed, 4};
    draw_game(setup, track, extras);
    RoomSpec rules = room_rules(setup, static_cast<std::size_t>(seats), track);
    rules.races = random.chance(1, 5) ? 2 : 1;
    rules.strict = random.chance(1, 8);
    rules.strict_timeout = random.between(1, 10) * 100ms;
    rules.spectator_delay = random.chance(1, 2) ? random.between(1, 60) * 100ms : 0ms;
    rules.results_time = random.between(0, 2) * 1s;
    rules.gather_time = 20s;
    rules.takeover = extras.chance(1, 3);
    if (extras.chance(1, 4)) {
        for (const LoadedTrack* const each : {&short_ring, &meadow}) {
            const RoomSpec there = room_rules(setup, rules.seats, *each);
            rules.cup.push_back({there.race, there.arena});
        }
        rules.races = static_cast<std::uint32_t>(extras.between(2, 3));
        rules.vote = extras.chance(1, 2);
        rules.grid = static_cast<GridOrder>(extras.between(0, 2));
    }
    return rules;
}

ServerSettings draw_server(std::uint64_t seed) {
    Random random{seed, 2};
    ServerSettings settings = bare_server();
    if (random.chance(1, 3)) {
        settings.gate.counters_wrap_after =
            static_cast<std::uint16_t>(random.between(1, random.chance(1, 2) ? 8 : 300));
    }
    return settings;
}

/// A client, what was done to it, and what it has reported.
struct Guest {
    SimulatedClient* client = nullptr;
    Duration outages{};
    Instant troubled_until;
    bool gone = false;  ///< It crashed or left.
    std::uint32_t corruptions = 0;
    std::set<std::uint64_t> open_predictions{};
    std::optional<std::uint32_t> last_confirmed{};
    RaceNumber race = 0;
    std::uint8_t messages_sent = 0;
    std::uint8_t messages_echoed = 0;
};

/// How often each thing happened, to show that the soak has teeth.
using Counts = std::map<std::string, std::uint64_t>;

class Scenario {
public:
    Scenario(std::uint64_t seed, Counts& tally)
        : tally_{&tally}, random_{seed, 3}, rules_{draw_rules(seed)}, race_{rules_, draw_server(seed)} {
        // With a seat left free, the race starts once the time to gather is up, or the backend says so.
        const bool leaves_a_seat = rules_.takeover && rules_.seats > 1;
        if (leaves_a_seat) {
            network().after(2s, [this] { network().server().shard().start_race(network().now(), "room"); });
            network().after(random_.between(20, 60) * 100ms, [this] { admit({}); });
        }
        for (std::size_t free = rules_.seats - (leaves_a_seat ? 1 : 0); free > 0;) {
            const std::int64_t most = static_cast<std::int64_t>(std::min(free, seats_max));
            const auto seats = static_cast<std::uint8_t>(random_.chance(1, 3) ? random_.between(1, most) : 1);
            free -= seats;
            count("split screens", seats > 1);
            ClientSettings settings{.seats = seats, .vehicles = {pick(rules_.race.setup().vehicles).name}};
            if (rules_.vote) {
                settings.votes = {pick(rules_.cup).race.track().data().name};
            }
            if (rules_.race.setup().teams != 0) {
                settings.teams = {static_cast<std::uint8_t>(random_.between(0, 2))};
            }
            admit(std::move(settings));
        }
        for (const std::string& game : builtin_game_names()) {
            count("races of " + game, rules_.race.setup().game.name == game);
        }
        count("cups", !rules_.cup.empty());
        count("votes", rules_.vote);
        count("rooms with teams", rules_.race.setup().teams != 0);
        count("strict rooms", rules_.strict);
        race_.after_row = [this](Room& room) { after_row(room); };
        const Setup& setup = rules_.race.setup();
        const std::int64_t span_ms = (3s + duration_of_ticks(setup.time_limit_ticks)) * rules_.races / 1ms;
        for (std::int64_t faults = random_.between(1, 16); faults > 0; --faults) {
            // Some strike during the handshake, the lobby and the loading.
            network().after(random_.between(0, random_.chance(1, 6) ? 1500 : span_ms) * 1ms,
                            [this] { strike(); });
        }
    }

    void run() {
        const std::int64_t heap_before = heap_bytes();
        // A strict room may wait out its timeout for every row.
        const Instant limit = network().now() + (rules_.strict ? 1500s : 240s);
        while (!all_closed()) {
            BOOST_REQUIRE_MESSAGE(network().now() < limit, "it hangs");
            network().run_for(2s);
            BOOST_REQUIRE_LT(heap_bytes() - heap_before, static_cast<std::int64_t>(guests_.size() + 4) << 18);
        }
        network().run_for(60s);
        check_server();
        race_.check_replays();
        for (const Guest& guest : guests_) {
            check_guest(guest);
        }
    }

private:
    NetworkSimulation& network() { return race_.network; }
    void count(const std::string& what, std::uint64_t times = 1) { (*tally_)[what] += times; }

    template <class Items>
    auto pick(Items& items) -> decltype(items[0]) {
        return items[static_cast<std::size_t>(random_.between(0, std::ssize(items) - 1))];
    }

    int draw_ppm(int most) { return random_.chance(1, 2) ? static_cast<int>(random_.between(0, most)) : 0; }

    bool all_closed() {
        return network().server().shard().statistics().rooms == 0 &&
               std::ranges::all_of(network().clients(), [](const SimulatedClient& client) {
                   return client.has_crashed() || client.session.closed();
               });
    }

    void admit(ClientSettings settings) {
        const std::int64_t delay_ms = random_.between(1, random_.chance(1, 10) ? 300 : 80);
        const LinkProfile link{delay_ms * 1ms, random_.between(0, std::min<std::int64_t>(delay_ms, 40)) * 1ms,
                               draw_ppm(150'000), draw_ppm(200'000), draw_ppm(100'000)};
        if (rules_.race.track().data().name == "ring" && random_.chance(1, 4)) {
            settings.find_track = [](const Digest& hash) {
                return builtin_track(default_track_name)->hash == hash ? builtin_track(hash)->track : nullptr;
            };
            count("tracks sent");
        }
        Guest& guest = guests_.emplace_back(
            Guest{.client = &race_.join(link, std::move(settings)), .outages = server_outages_});
        guest.client->clock_error_ppm =
            random_.chance(1, 2) ? static_cast<int>(random_.between(-10'000, 10'000)) : 0;
        guest.client->on_notice = [this, &guest](const Notice& notice) { hear(guest, notice); };
    }

    /// Often brief, and sometimes all that is left of the budget.
    Duration draw_outage(Duration spent) {
        return std::min<Duration>(outage_budget - spent,
                                  random_.between(1, random_.chance(1, 3) ? 100 : 15) * 100ms);
    }

    Duration trouble(Guest& guest, Duration duration) {
        guest.outages += duration;
        guest.troubled_until = std::max(guest.troubled_until, network().now() + duration);
        return duration;
    }

    void strike() {
        Guest& guest = pick(guests_);
        SimulatedClient& client = *guest.client;
        const Instant now = network().now();
        if (random_.chance(1, 8)) {
            network().server().shard().set_stride(static_cast<std::uint8_t>(random_.between(1, stride_max)));
            std::ranges::for_each(guests_,
                                  [&](Guest& each) { trouble(each, duration_of_ticks(stride_max)); });
            count("changes of stride");
        }
        if (!rules_.cup.empty() && random_.chance(1, 12)) {
            count("races ended early", network().server().shard().end_race(now, "room"));
        }
        const std::int64_t kind = random_.between(0, 12);
        if (kind == 0) {
            const Duration pause = draw_outage(std::ranges::max(guests_, {}, &Guest::outages).outages);
            network().pause_server(pause);
            server_outages_ += pause;
            std::ranges::for_each(guests_, [&](Guest& each) { trouble(each, pause); });
            count("server pauses");
        } else if (kind <= 2) {
            admit({.seats = 0});
            count("spectators");
        } else if (!guest.gone && !client.session.closed() && client.paused_until <= now) {
            strike_client(guest, kind);
        }
    }

    void strike_client(Guest& guest, std::int64_t kind) {
        SimulatedClient& client = *guest.client;
        const Instant now = network().now();
        if (kind <= 4) {
            const Instant until = now + trouble(guest, draw_outage(guest.outages));
            const std::int64_t ways = random_.between(1, 3);
            client.up_cut_until = std::max(client.up_cut_until, ways != 2 ? until : now);
            client.down_cut_until = std::max(client.down_cut_until, ways != 1 ? until : now);
            count("loss bursts");
        } else if (kind == 5) {
            client.paused_until = now + trouble(guest, draw_outage(guest.outages));
            count("client pauses");
        } else if (kind == 6) {
            network().sleep(client, trouble(guest, draw_outage(guest.outages)));
            count("sleeps");
        } else if (kind <= 8 && client.session.membership()) {
            network().change_address(client, random_.chance(1, 2));
            trouble(guest, 0s);
            guest.troubled_until = std::max(guest.troubled_until, now + 1s);
            count("address changes");
        } else if (kind <= 10) {
            crash(guest);
        } else if (kind == 11 && random_.chance(1, 2)) {
            client.session.leave(network().time_of(client));
            guest.gone = true;
            count("leavings");
        } else if (kind == 11 && client.session.phase() == SessionPhase::racing &&
                   !client.session.predictor()->confirmed().over()) {
            client.session.corrupt();
            ++guest.corruptions;
            count("corruptions");
        } else if (!client.session.send_game_message(network().time_of(client),
                                                     Bytes(900, guest.messages_sent))) {
            ++guest.messages_sent;
        }
    }

    void crash(Guest& guest) {
        guest.client->crash();
        guest.gone = true;
        count("crashes");
        if (const std::optional<Membership>& membership = guest.client->session.membership();
            membership && membership->ticket && random_.chance(4, 5)) {
            network().after(random_.between(0, random_.chance(1, 8) ? 200 : 30) * 100ms,
                            [this, ticket = membership->ticket] { admit({.ticket = ticket}); });
        }
    }

    void after_row(Room& room) {
        const std::size_t karts = rules_.race.kart_count();
        if (random_.chance(1, 100)) {
            room.issue({static_cast<CommandKind>(random_.between(0, 3)),
                        static_cast<std::uint8_t>(random_.between(0, static_cast<std::int64_t>(karts) - 1)),
                        {2, 100, 50}});
        }
        for (const Guest& guest : guests_) {
            const ClientSession& session = guest.client->session;
            const Duration settling = 2s + 8 * guest.client->profile.delay;
            if (!rules_.strict && !guest.gone && session.phase() == SessionPhase::racing &&
                network().now() > guest.troubled_until + settling && !session.predictor()->karts().empty()) {
                ++calm_rows_;
                calm_rows_late_ +=
                    room.match().rows().last().sources[session.predictor()->karts()[0]] != InputSource::player
                        ? 1U
                        : 0U;
            }
        }
    }

    void hear(Guest& guest, const Notice& notice) {
        if (const auto* const loaded = std::get_if<notice::Loaded>(&notice)) {
            BOOST_REQUIRE(loaded->race > guest.race);
            guest.race = loaded->race;
            guest.open_predictions.clear();
            guest.last_confirmed.reset();
            guest.troubled_until = std::max(guest.troubled_until, network().now());
        } else if (const auto* const report = std::get_if<notice::RaceEvent>(&notice)) {
            hear_event(guest, *report);
        } else if (const auto* const finished = std::get_if<notice::Finished>(&notice)) {
            const RaceResult& result = *finished->result;
            BOOST_REQUIRE(result.state == race_.races().at(result.number - 1).record->state);
            BOOST_CHECK(result.cup == race_.races().at(result.number - 1).record->cup);
            BOOST_CHECK(guest.open_predictions.empty() || result.was_ended);
            count("races seen to the end");
            count("second races", result.number == 2);
            count("races ended at the line", result.state.end == RaceEnd::all_finished);
        } else if (const auto* const echo = std::get_if<notice::GameMessage>(&notice)) {
            BOOST_CHECK(echo->data == Bytes(900, guest.messages_echoed++));
            count("game messages");
        }
    }

    void hear_event(Guest& guest, const notice::RaceEvent& report) {
        if (report.certainty == Certainty::predicted) {
            BOOST_CHECK(guest.open_predictions.insert(report.event.id()).second);
            return;
        }
        const bool was_predicted = guest.open_predictions.erase(report.event.id()) == 1;
        if (report.certainty == Certainty::cancelled) {
            BOOST_CHECK(was_predicted);
            return;
        }
        BOOST_CHECK(std::ranges::count(race_.live.at(guest.race - 1).events, report.event) == 1);
        BOOST_CHECK(std::exchange(guest.last_confirmed, report.event.tick) <= report.event.tick);
    }

    void check_server() {
        const Server& server = network().server();
        const ShardStatistics& statistics = server.shard().statistics();
        BOOST_CHECK(server.next_deadline() == never);
        BOOST_TEST(server.gate().remembered() == 0U);
        BOOST_TEST(statistics.players + statistics.spectators + statistics.races_running == 0U);
        BOOST_TEST(statistics.bad_payloads == 0U);
        BOOST_TEST(server.shard().packet_statistics().forged + server.shard().packet_statistics().malformed ==
                   0U);
        BOOST_TEST(network().largest_datagram() <= datagram_bytes_max);
        // Away from its faults, even a client on the worst link is in step.
        BOOST_TEST(calm_rows_late_ <= 5 + calm_rows_ / 20);
        count("rows", statistics.ticks);
        count("rows checked for lateness", calm_rows_);
        count("rejoins", statistics.rejoins);
        for (const RecordedRace& each : race_.races()) {
            count("newcomers' takeovers", each.record->takeovers.size());
        }
        count("snapshots", statistics.snapshots);
        count("bot takeovers", statistics.takeovers);
    }

    void check_guest(const Guest& guest) {
        const ClientSession& session = guest.client->session;
        const std::optional<Close>& close = session.closed();
        BOOST_TEST_INFO_SCOPE("client " << guest.client->address.port << ": "
                                        << (close ? close->text : "crashed"));
        BOOST_TEST(session.statistics().desyncs <= guest.corruptions);
        if (guest.gone) {
            return;
        }
        if (!session.membership()) {
            // It came too late, or its faults took up the handshake's time.
            BOOST_CHECK(
                close->reason == CloseReason::no_such_room ||
                (close->reason == CloseReason::room_full && rules_.takeover) ||
                close->reason == CloseReason::bad_seat_secret ||
                (close->reason == CloseReason::timed_out && guest.outages > Dialer::handshake_time_max / 2));
            count("clients turned away");
        } else if (!race_.races().empty() && race_.result().stop_reason != "everybody left" &&
                   race_.result().number == rules_.races) {
            BOOST_CHECK(close->reason == CloseReason::done);
            BOOST_CHECK(session.result() && session.result()->number == rules_.races);
        } else {
            // Only a room that its players have all left ends early.
            BOOST_CHECK(!session.membership()->ticket);
        }
    }

    Counts* tally_;
    Random random_;
    RoomSpec rules_;
    NetworkedRace race_;
    std::deque<Guest> guests_;
    Duration server_outages_{};
    std::uint32_t calm_rows_ = 0;
    std::uint32_t calm_rows_late_ = 0;
};

}  // namespace

BOOST_AUTO_TEST_CASE(mixed_faults_end_with_no_desync_hang_or_unbounded_queue) {
    std::uint64_t first = 1;
    auto last = static_cast<std::uint64_t>(cases(100));
    if (const char* const range = std::getenv("KARTSTEP_SOAK_SEEDS")) {
        std::istringstream text{range};
        char dash = '-';
        BOOST_REQUIRE_MESSAGE(text >> first, "KARTSTEP_SOAK_SEEDS should be FIRST-LAST, or one seed");
        last = first;
        BOOST_REQUIRE_MESSAGE(
            text.eof() || (text >> dash >> last && dash == '-' && text.eof() && first <= last),
            "KARTSTEP_SOAK_SEEDS should be FIRST-LAST, or one seed");
    }
    Counts tally;
    for (std::uint64_t seed = first; seed <= last; ++seed) {
        BOOST_TEST_CONTEXT("seed " << seed) {
            try {
                Scenario{seed, tally}.run();
            } catch (const boost::execution_aborted&) {
                continue;  // It has been reported, and the other seeds have more to tell.
            } catch (const std::exception& error) {
                BOOST_ERROR(error.what());
            }
        }
    }
    for (const auto& [what, times] : tally) {
        BOOST_TEST_MESSAGE(what << ": " << times);
        BOOST_TEST((times > 0 || last - first < 99), "the soak had no " << what);
    }
}

// In the first, a lost snapshot follows a long pause. In the second, a lossy link has a stride of 3 from the
// start.
BOOST_AUTO_TEST_CASE(two_rare_mixes_of_faults_leave_inputs_in_time) {
    Counts tally;
    for (const std::uint64_t seed : {105'456U, 154'578U}) {
        BOOST_TEST_INFO_SCOPE("seed " << seed);
        Scenario{seed, tally}.run();
    }
}

BOOST_AUTO_TEST_CASE(eight_clients_at_100_ms_and_5_percent_loss_keep_to_the_budget) {
    NetworkedRace race{room_rules(setup_for(8), 8, *builtin_track(default_track_name))};
    for (int client = 0; client < 8; ++client) {
        race.join({.delay = 50ms, .jitter = 20ms, .loss_ppm = 50'000});
    }
    race.run_to_tick(1);
    const Traffic before = race.network.traffic();
    race.run_until([&] { return !race.races().empty(); });
    const auto bits_a_second = [&](std::uint64_t bytes_of_eight) {
        return bytes_of_eight * ticks_per_second / race.tick();
    };
    BOOST_TEST(bits_a_second(race.network.traffic().down - before.down) <= 48'000U);
    BOOST_TEST(bits_a_second(race.network.traffic().up - before.up) <= 30'000U);
    race.finish();
    std::uint32_t late = 0;
    for (const SimulatedClient& client : race.network.clients()) {
        BOOST_REQUIRE(race.agrees(client));
        late += race.late_rows(client.session.result()->karts.front());
    }
    BOOST_TEST(late * 100 < 8 * race.tick());
}
