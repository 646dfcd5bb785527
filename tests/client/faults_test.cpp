#include <bit>
#include <boost/test/unit_test.hpp>

#include "client/input_clock.hpp"
#include "codec/row_codec.hpp"
#include "tests/support/effort.hpp"
#include "tests/support/network.hpp"

using namespace kartstep;
using namespace kartstep::test;

namespace {

constexpr LinkProfile jittery_link{.delay = 50ms, .jitter = 20ms};
constexpr std::uint32_t two_seconds = 2 * ticks_per_second;

void for_each_seed(std::int64_t usual, const std::function<void(std::uint64_t)>& test) {
    for (std::int64_t seed = 1; seed <= cases(usual); ++seed) {
        BOOST_TEST_CONTEXT("seed " << seed) {
            test(static_cast<std::uint64_t>(seed));
        }
    }
}

/// From two seconds on, and for three more, every input is in time, and no earlier than it need be.
void check_back_in_step(NetworkedRace& race, const SimulatedClient& client) {
    race.network.run_for(2s);
    const std::uint32_t first = race.tick();
    const Predictor& predictor = *client.session.predictor();
    BOOST_TEST(hash_state(predictor.race(), predictor.confirmed()) ==
               race.live.back().hashes.at(predictor.rows().end() - 1));
    BOOST_TEST(first - predictor.rows().end() <= 7U);
    BOOST_TEST(client.session.statistics().input_margin / 1ms <= 170);
    race.network.run_for(3s);
    BOOST_TEST(race.late_rows(predictor.karts().front(), first) == 0U);
}

/// A client made by hand, with no delay, that joins and loads and from then on does only what a test says.
class Rogue {
public:
    explicit Rogue(NetworkedRace& race)
        : network_{&race.network},
          dialer_{network_->now(),
                  {.request = encode(Message{message::Join{.room = "room"}}),
                   .incoming_bytes_max = server_message_bytes_max},
                  SecretRandom::seeded(7)} {
        network_->on_stray = [this](const Datagram& datagram) {
            bytes_received += datagram.bytes.size();
            if (!deaf) {
                std::ignore = dialer_.handle_datagram(network_->now(), datagram.bytes);
            }
        };
        pump();
    }

    void send(const Up& up) { dialer_.connection()->send_live(network_->now(), encode(up)); }
    void send(const Message& message) {
        dialer_.connection()->send_message(network_->now(), encode(message));
    }

    /// One input for each of `karts`, for one tick.
    void send_input(std::uint32_t tick, Input input, std::size_t karts = 1) {
        Row row;
        std::fill_n(row.inputs.begin(), karts, input);
        const Bytes coded = encode_rows({&row, 1}, karts);
        send(Up{.first_tick = tick, .tick_count = 1, .inputs = coded});
    }

    bool deaf = false;
    std::size_t bytes_received = 0;

private:
    void pump() {
        if (dialer_.closed()) {
            return;
        }
        while (const auto bytes =
                   dialer_.connection() ? dialer_.connection()->poll_message() : std::nullopt) {
            const Message message = decode_message(*bytes).value();
            if (std::holds_alternative<message::Welcome>(message)) {
                send(message::Choose{.ready = true});
            } else if (std::holds_alternative<message::Offer>(message)) {
                send(message::Loaded{});
            }
        }
        dialer_.handle_timeout(network_->now());
        while (std::optional<Bytes> datagram = dialer_.poll_datagram()) {
            network_->inject({{.ip = {192, 0, 2, 1}, .port = 1}, *std::move(datagram)});
        }
        network_->after(10ms, [this] { pump(); });
    }

    NetworkSimulation* network_;
    Dialer dialer_;
};

}  // namespace

BOOST_AUTO_TEST_SUITE(faults)

BOOST_AUTO_TEST_CASE(a_burst_of_loss_costs_no_more_inputs_than_it_lasts) {
    for_each_seed(6, [](std::uint64_t seed) {
        NetworkedRace race{2, 1, 3, seed};
        SimulatedClient& client = race.join(jittery_link);
        Random random{seed};
        for (const bool upwards : {true, false}) {
            race.run_to_tick(race.tick() + 100);
            const std::uint32_t first = race.tick();
            const std::int64_t ticks = random.between(5, 45);
            (upwards ? client.up_cut_until : client.down_cut_until) =
                race.network.now() + duration_of_ticks(ticks);
            race.network.run_for(duration_of_ticks(ticks));
            check_back_in_step(race, client);
            // Without rows it drives on by prediction, so only a burst on the way up costs any.
            BOOST_TEST(race.late_rows(0, first) <= (upwards ? ticks : 0));
            BOOST_TEST(race.late_rows(0, first) >= (upwards ? ticks - 4 : 0));
        }
        race.finish();
        BOOST_CHECK(race.agrees(client));
    });
}

BOOST_AUTO_TEST_CASE(a_client_paused_or_asleep_for_ten_seconds_is_back_in_step_within_two) {
    for_each_seed(8, [](std::uint64_t seed) {
        NetworkedRace race{2, 1, 3, seed};
        SimulatedClient& client = race.join(jittery_link);
        race.run_to_tick(100 + static_cast<std::uint32_t>(seed % 50));
        if (seed % 2 == 0) {
            client.paused_until = race.network.now() + 10s;
        } else {
            race.network.sleep(client, 10s);
        }
        race.network.run_for(10s);
        BOOST_CHECK(race.live.back().rows.back().sources[0] == InputSource::bot);
        check_back_in_step(race, client);
        race.finish();
        BOOST_CHECK(race.agrees(client));
        BOOST_TEST(race.result().seats[0].takeovers == 1U);
    });
}

BOOST_AUTO_TEST_CASE(a_longer_stride_thins_the_datagrams_and_makes_no_input_late) {
    NetworkedRace race{1, 1, 5};
    SimulatedClient& client = race.join(clean_link);
    race.run_to_tick(60);
    const auto bytes_in_two_seconds = [&] {
        const std::array before{client.up.bytes_sent(), client.down.bytes_sent()};
        race.network.run_for(2s);
        return std::array{client.up.bytes_sent() - before[0], client.down.bytes_sent() - before[1]};
    };
    const auto unthinned = bytes_in_two_seconds();
    for (const unsigned stride : {2U, 3U, 2U, 1U}) {
        BOOST_TEST_INFO_SCOPE("stride " << stride);
        race.network.server().shard().set_stride(static_cast<std::uint8_t>(stride));
        race.network.run_for(1s);
        const auto thinned = bytes_in_two_seconds();
        // Framing is nearly all of a lone kart's datagram.
        for (const std::size_t way : {0U, 1U}) {
            BOOST_TEST(thinned[way] * stride > unthinned[way] * 8 / 10);
            BOOST_TEST(thinned[way] * stride < unthinned[way] * 12 / 10);
        }
        BOOST_TEST(client.session.statistics().stride == stride);
    }
    BOOST_TEST(race.late_rows(0, 60) == 0);
    race.finish();
    BOOST_CHECK(race.agrees(client));
}

BOOST_AUTO_TEST_CASE(a_snapshot_that_is_lost_after_a_long_pause_is_soon_sent_again) {
    NetworkedRace race{1, 1, 5};
    SimulatedClient& client = race.join(clean_link);
    race.run_to_tick(60);
    // The echo is repeated all through the pause, and each copy is then answered seconds late.
    BOOST_REQUIRE(!client.session.send_game_message(race.network.time_of(client), Bytes{1}));
    race.network.run_for(10ms);
    client.paused_until = race.network.now() + 10s;
    race.network.run_for(10s);
    client.down_cut_until = race.network.now() + 200ms;
    race.network.run_for(1s);
    BOOST_TEST(client.session.statistics().snapshots == 1U);
}

BOOST_AUTO_TEST_CASE(loss_is_known_early_in_a_race_even_from_few_datagrams) {
    constexpr int seeds = 50;
    double loss = 0;
    for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
        NetworkedRace race{1, 1, 1, seed};
        race.network.server().shard().set_stride(3);
        const SimulatedClient& client = race.join({.delay = 40ms, .jitter = 35ms, .loss_ppm = 120'000});
        race.run_to_tick(90);
        loss += client.session.statistics().loss_up / seeds;
    }
    // About 40 datagrams have been sent, and the latest 8 are yet to be judged.
    BOOST_TEST(loss > 0.08);
    BOOST_TEST(loss < 0.14);
}

BOOST_AUTO_TEST_CASE(a_clock_that_loses_only_a_few_ticks_is_put_right_too) {
    NetworkedRace race{1, 1, 5};
    SimulatedClient& client = race.join(jittery_link);
    race.run_to_tick(60);
    for (Duration nap = 120ms; nap <= 330ms; nap += 30ms) {
        BOOST_TEST_INFO_SCOPE("asleep for " << nap / 1ms << " ms");
        race.network.sleep(client, nap);
        check_back_in_step(race, client);
    }
}

BOOST_AUTO_TEST_CASE(a_clock_one_percent_off_is_in_step_within_two_seconds_and_stays_so) {
    for_each_seed(4, [](std::uint64_t seed) {
        NetworkedRace race{1, 1, 4, seed};
        SimulatedClient& client = race.join(jittery_link);
        client.clock_error_ppm = seed % 2 == 0 ? 10'000 : -10'000;
        // Untrimmed it would be 333 ms out by the end, and jitter accounts for 20.
        for (std::uint32_t tick = two_seconds; tick <= 1000; tick += 10) {
            race.run_to_tick(tick);
            const Duration error = race.status().members.at(0).input_margin - InputClock::margin_min;
            BOOST_REQUIRE_LE(std::chrono::abs(error) / 1ms, 40);
        }
        BOOST_TEST(race.late_rows(0, two_seconds) == 0U);
    });
}

BOOST_AUTO_TEST_CASE(a_paused_server_or_a_change_of_route_is_soon_got_over) {
    for_each_seed(4, [](std::uint64_t seed) {
        NetworkedRace race{2, 1, 5, seed};
        SimulatedClient& client = race.join(jittery_link);
        race.run_to_tick(100);
        const Duration pause = Random{seed}.between(1, 50) * 100ms;
        race.network.pause_server(pause);
        // The inputs that the client sent meanwhile take two seconds to be used, and only then does it send
        // more.
        race.network.run_for(pause + 500ms);
        check_back_in_step(race, client);
        for (const Duration delay : {250ms, 20ms}) {
            client.up.set_profile({.delay = delay, .jitter = 10ms});
            check_back_in_step(race, client);
        }
    });
}

BOOST_AUTO_TEST_CASE(a_round_trip_longer_than_the_handshakes_retry_makes_one_connection) {
    for_each_seed(4, [](std::uint64_t seed) {
        NetworkedRace race{2, 1, 1, seed};
        const SimulatedClient& client =
            race.join({.delay = 2 * Dialer::retry_period, .jitter = 50ms, .duplication_ppm = 200'000});
        race.finish();
        BOOST_CHECK(race.agrees(client));
        BOOST_TEST(race.network.server().gate().statistics().repeated > 0U);
        BOOST_TEST(race.network.server().gate().statistics().admitted == 1U);
        BOOST_TEST(race.late_rows(0, two_seconds) * 20 < race.tick());
    });
}

BOOST_AUTO_TEST_CASE(leaving_at_tick_0_mid_rollback_or_on_the_line_disturbs_nobody) {
    for_each_seed(6, [](std::uint64_t seed) {
        NetworkedRace race{3, 2, 1, seed};
        SimulatedClient& leaver = race.join(bad_link);
        const SimulatedClient& stayer = race.join(bad_link);
        race.run_until([&] { return leaver.session.predictor() != nullptr; });
        const Predictor& view = *leaver.session.predictor();
        const std::size_t kart = view.karts().front();
        const std::array<std::function<bool()>, 3> moments{
            [&] { return view.next_tick() > 0; },
            [&] { return view.next_tick() > 150 && leaver.session.statistics().rollback_depth >= 5; },
            [&] { return view.predicted().karts[kart].progress.finished; }};
        race.run_until(moments[seed % 3]);
        BOOST_REQUIRE(view.next_tick() > view.rows().end());
        const std::uint32_t left_at = view.next_tick();
        leaver.session.leave(race.network.time_of(leaver));
        BOOST_CHECK(!leaver.session.wants_input(race.network.now() + 1s));
        race.finish();
        BOOST_CHECK(race.agrees(stayer));
        BOOST_CHECK(race.result().state.end == RaceEnd::all_finished);
        BOOST_TEST(race.late_rows(1 - kart) * 20 < race.tick());
        BOOST_CHECK(left_at >= race.tick() || race.rows_from(InputSource::player, kart, left_at) == 0);
    });
}

BOOST_AUTO_TEST_CASE(a_peer_that_stops_acknowledging_costs_a_bounded_trickle_and_delays_nobody) {
    for_each_seed(2, [](std::uint64_t seed) {
        NetworkedRace race{2, 2, 3, seed};
        Rogue rogue{race};
        const SimulatedClient& honest = race.join(jittery_link);
        race.run_to_tick(30);
        rogue.deaf = true;
        const std::size_t before = rogue.bytes_received;
        // It keeps talking, so that silence does not end it, and asks for more than it ever takes.
        for (int second = 0; second < 12; ++second) {
            rogue.send(Up{});
            rogue.send(message::SnapshotRequest{});
            race.network.run_for(1s);
        }
        BOOST_TEST((rogue.bytes_received - before) / 12 < 12'000U);
        BOOST_TEST(race.network.server().shard().statistics().snapshots == 1U);
        race.finish();
        BOOST_CHECK(race.agrees(honest));
        BOOST_TEST(race.late_rows(1, two_seconds) == 0U);
    });
}

BOOST_AUTO_TEST_CASE(inputs_from_the_far_future_or_for_anothers_kart_reach_no_row) {
    for_each_seed(2, [](std::uint64_t seed) {
        constexpr Input marked{.buttons = 0x4000};
        constexpr Input proper{.buttons = 0x2000};
        NetworkedRace race{2, 2, 1, seed};
        Rogue rogue{race};
        const SimulatedClient& honest = race.join(jittery_link);
        race.run_to_tick(30);
        for (const std::uint32_t tick :
             {race.tick() + 2 * prediction_ticks_max, ticks_max, 0x8000'0000U, UINT32_MAX}) {
            rogue.send_input(tick, marked);
        }
        // The wire has no way to name a kart, so the nearest thing is to send more than one's share.
        rogue.send_input(race.tick() + 5, marked, 2);
        race.network.run_for(1s);
        // None of that has used up the ticks in between.
        const std::uint32_t due = race.tick() + 5;
        rogue.send_input(due, proper);
        race.finish();
        const std::vector<Row>& rows = race.live.back().rows;
        BOOST_CHECK(rows[due].inputs[0] == proper);
        BOOST_CHECK(std::ranges::none_of(rows, [&](const Row& row) {
            return row.inputs[0].held(marked.buttons) || row.inputs[1].held(marked.buttons | proper.buttons);
        }));
        BOOST_TEST(race.network.server().shard().statistics().bad_payloads == 5U);
        BOOST_CHECK(race.agrees(honest));
    });
}

BOOST_AUTO_TEST_CASE(counters_that_start_just_below_their_wrap_change_nothing) {
    for_each_seed(4, [](std::uint64_t seed) {
        const auto rows_with = [&](std::optional<std::uint16_t> wrap_after) {
            ServerSettings settings = bare_server();
            settings.gate.counters_wrap_after = wrap_after;
            NetworkedRace race{room_rules(setup_for(2, 1, seed), 2), settings};
            const SimulatedClient& first = race.join(bad_link);
            const SimulatedClient& second =
                race.join(bad_link, {.find_track = [](const Digest&) { return nullptr; }});
            race.finish();
            BOOST_CHECK(race.agrees(first) && race.agrees(second));
            return race.live.back().rows;
        };
        // Ids wrap between the two clients, chunk numbers within the track, or sequence numbers in the race.
        constexpr std::array<std::uint16_t, 4> distances{1, 4, 30, 200};
        BOOST_CHECK(rows_with(distances[seed % distances.size()]) == rows_with(std::nullopt));
    });
}

BOOST_AUTO_TEST_CASE(the_race_number_on_the_wire_wraps_too) {
    Setup setup = setup_for(1);
    setup.countdown_ticks = 0;
    setup.time_limit_ticks = 2;
    RoomSpec rules = room_rules(setup, 1);
    rules.races = 258;
    rules.results_time = 0s;
    NetworkedRace race{rules};
    SimulatedClient& client = race.join({.delay = 10ms, .straggler_ppm = 100'000});
    std::size_t finished = 0;
    client.on_notice = [&](const Notice& notice) {
        finished += std::holds_alternative<notice::Finished>(notice) ? 1U : 0U;
    };
    race.network.run();
    BOOST_TEST(finished == 258U);
    BOOST_CHECK(race.agrees(client));
}

BOOST_AUTO_TEST_CASE(sixteen_karts_at_300_ms_stay_within_1200_bytes_even_after_a_blackout) {
    for_each_seed(1, [](std::uint64_t seed) {
        Setup setup = setup_for(16, 1, seed);
        setup.time_limit_ticks = 240;
        NetworkedRace race{room_rules(setup, 16)};
        for (int client = 0; client < 4; ++client) {
            race.join({150ms, 30ms, 50'000, 100'000, 50'000}, {.seats = 4}).drive =
                [random = Random{seed, static_cast<std::uint64_t>(client)}](Instant now,
                                                                            ClientSession& session) mutable {
                    // Noise, which no coding can shorten.
                    while (session.wants_input(now)) {
                        std::array<Input, 4> inputs;
                        std::ranges::generate(inputs, [&] {
                            return std::bit_cast<Input>(static_cast<std::uint32_t>(random.next()));
                        });
                        session.submit(now, inputs);
                    }
                };
        }
        race.run_to_tick(100);
        race.network.clients().front().down_cut_until = race.network.now() + 3s;
        race.finish();
        BOOST_TEST(race.network.largest_datagram() <= 1200U);
        for (const SimulatedClient& client : race.network.clients()) {
            BOOST_CHECK(race.agrees(client));
            BOOST_TEST(race.late_rows(client.session.result()->karts.front(), 270) <= 3U);
        }
    });
}

BOOST_AUTO_TEST_CASE(a_tap_that_arrives_late_fires_once) {
    for_each_seed(4, [](std::uint64_t seed) {
        constexpr std::uint32_t tap_tick = 120;
        NetworkedRace race{1, 1, 1, seed};
        SimulatedClient& client = race.join({.delay = 50ms, .jitter = 20ms, .duplication_ppm = 300'000});
        client.drive = [&](Instant now, ClientSession& session) {
            while (session.wants_input(now)) {
                const bool taps = session.predictor()->next_tick() == tap_tick;
                if (taps) {
                    client.up_cut_until = now + 300ms;
                }
                session.submit(now, std::array{Input{.buttons = taps ? button::item : std::uint16_t{0}}});
            }
        };
        race.run_to_tick(200);
        const std::vector<Row>& rows = race.live.back().rows;
        BOOST_CHECK(rows[tap_tick].sources[0] == InputSource::repeat);
        BOOST_TEST(std::ranges::count_if(
                       rows, [](const Row& row) { return row.inputs[0].held(button::item); }) == 1);
    });
}

BOOST_AUTO_TEST_CASE(a_player_whose_port_or_address_changes_keeps_the_seat) {
    for_each_seed(4, [](std::uint64_t seed) {
        NetworkedRace race{2, 1, 2, seed};
        SimulatedClient& client = race.join(jittery_link);
        race.run_to_tick(100);
        race.network.change_address(client, seed % 2 == 0);
        check_back_in_step(race, client);
        BOOST_CHECK(race.status().members.at(0).address == client.address);
        race.finish();
        BOOST_CHECK(race.agrees(client));
        BOOST_TEST(race.result().seats[0].takeovers == 0U);
    });
}

BOOST_AUTO_TEST_CASE(a_player_who_crashes_retakes_both_seats_from_the_bots_with_the_ticket) {
    for_each_seed(4, [](std::uint64_t seed) {
        NetworkedRace race{3, 2, 4, seed};
        SimulatedClient& first = race.join(jittery_link, {.seats = 2});
        race.run_to_tick(100);
        first.crash();
        // Before and after the server has given the connection up.
        race.network.run_for(seed % 2 == 0 ? 3s : 20s);
        BOOST_CHECK(race.live.back().rows.back().sources[1] == InputSource::bot);

        const SeatTicket ticket =
            must(parse_seat_ticket(to_text(first.session.membership()->ticket.value())));
        SeatTicket guess = ticket;
        guess.secret[0] ^= 1;
        const SimulatedClient& thief = race.network.add_client(jittery_link, {.ticket = guess});
        const SimulatedClient& second = race.network.add_client(jittery_link, {.ticket = ticket});
        check_back_in_step(race, second);
        BOOST_CHECK(thief.session.closed().value().reason == CloseReason::bad_seat_secret);
        BOOST_TEST(second.session.membership()->id == first.session.membership()->id);
        race.finish();
        BOOST_CHECK(race.agrees(second));
        BOOST_TEST(second.session.result()->karts.size() == 2U);
    });
}

BOOST_AUTO_TEST_SUITE_END()
