#include <boost/test/unit_test.hpp>
#include <set>

#include "client/input_clock.hpp"
#include "tests/support/network.hpp"

using namespace kartstep;
using namespace kartstep::test;

BOOST_AUTO_TEST_SUITE(prediction)

BOOST_AUTO_TEST_CASE(a_lone_kart_on_a_clean_link_never_mispredicts) {
    for (const Duration delay : {0ms, 50ms, 300ms}) {
        BOOST_TEST_INFO_SCOPE("delay " << delay.count());
        NetworkedRace race{1, 1};
        const SimulatedClient& client = race.join({.delay = delay});
        race.finish();
        BOOST_CHECK(race.agrees(client));
        BOOST_CHECK(race.result().state.end == RaceEnd::all_finished);
        BOOST_TEST(client.session.statistics().rollbacks == 0U);
        BOOST_TEST(race.late_rows(0) == 0U);
    }
}

BOOST_AUTO_TEST_CASE(a_corrupted_client_notices_within_a_second_and_is_repaired) {
    for (std::uint64_t seed = 1; seed <= 5; ++seed) {
        BOOST_TEST_INFO_SCOPE("seed " << seed);
        NetworkedRace race{2, 1, 1, seed};
        SimulatedClient& client = race.join(bad_link);
        race.run_to_tick(150);
        client.session.corrupt();
        race.network.run_for(1s);
        BOOST_TEST(client.session.statistics().desyncs == 1U);
        race.network.run_for(1s);
        const Predictor& predictor = *client.session.predictor();
        BOOST_TEST(hash_state(predictor.race(), predictor.confirmed()) ==
                   race.live.back().hashes[predictor.rows().end() - 1]);

        race.finish();
        BOOST_TEST(client.session.result()->final_hash == race.live.back().hashes.back());
        BOOST_TEST(client.session.statistics().desyncs == 1U);
        BOOST_TEST(client.session.statistics().snapshots == 1U);
    }
}

BOOST_AUTO_TEST_CASE(the_margin_grows_with_jitter_and_with_loss) {
    const auto margin_on = [](const LinkProfile& link) {
        NetworkedRace race{1, 1};
        const SimulatedClient& client = race.join(link);
        race.run_to_tick(300);
        return client.session.statistics().input_margin_target / 1ms;
    };
    BOOST_TEST(margin_on(clean_link) == 66);
    BOOST_TEST(margin_on({.delay = 150ms, .jitter = 140ms}) > 66);
    BOOST_TEST(margin_on({.delay = 50ms, .loss_ppm = 300'000}) >= 100);
}

BOOST_AUTO_TEST_CASE(the_clock_trims_a_small_change_shrugs_off_a_stall_and_jumps_with_a_lasting_change) {
    const auto clock_after = [](Duration shift, int samples) {
        InputClock clock{Instant{}};
        for (int sample = 0; sample < 100 + samples; ++sample) {
            clock.observe(Instant{sample < 100 ? 0s : shift}, 0);
        }
        return clock;
    };
    constexpr Instant settled{-InputClock::margin_min};
    InputClock slightly_out = clock_after(20ms, 100);
    BOOST_CHECK(slightly_out.time_of(0) == settled);
    slightly_out.trim();
    BOOST_CHECK(slightly_out.time_of(0) == settled + InputClock::trim_max);
    for (const Duration shift : {-2s, 2s}) {
        BOOST_CHECK(clock_after(shift, InputClock::outliers_to_believe - 1).time_of(0) == settled);
        BOOST_CHECK(clock_after(shift, InputClock::outliers_to_believe).time_of(0) == settled + shift);
    }
}

BOOST_AUTO_TEST_CASE(client_and_operator_both_see_the_link_as_it_is) {
    NetworkedRace race{4, 1, 3};
    SimulatedClient& client = race.join({.delay = 100ms});
    client.down.set_profile({.delay = 100ms, .loss_ppm = 200'000});
    race.run_to_tick(600);
    const ClientStatistics own = client.session.statistics();
    BOOST_TEST(std::chrono::abs(own.round_trip - 200ms) / 1ms < 5);
    BOOST_TEST(std::abs(own.loss_down - 0.2) < 0.12);
    BOOST_TEST(own.loss_up == 0);
    BOOST_TEST(std::chrono::abs(own.input_margin - InputClock::margin_min) / 1ms < 5);
    // 200 ms and two ticks of margin make eight ticks, and a lost row or two a few more.
    BOOST_TEST(own.deepest_rollback >= 7U);
    BOOST_TEST(own.deepest_rollback <= 10U);
    BOOST_TEST(own.inputs_due == client.session.predictor()->rows().end());
    BOOST_TEST(own.inputs_late == race.late_rows(0));

    const MemberStatus seen = race.status().members.at(0);
    BOOST_TEST(std::chrono::abs(seen.round_trip - 200ms) / 1ms < 5);
    BOOST_TEST(std::chrono::abs(seen.input_margin - InputClock::margin_min) / 1ms < 5);
    race.run_until([&] { return race.status().members.at(0).rollback_depth >= 7; });
}

BOOST_AUTO_TEST_CASE(every_prediction_is_settled_and_the_confirmed_events_are_the_true_ones) {
    NetworkedRace race{12, 1};
    SimulatedClient& client = race.join({.delay = 200ms, .jitter = 30ms, .loss_ppm = 100'000});
    std::set<std::uint64_t> open;
    std::vector<Event> confirmed;
    int cancelled = 0;
    int came_true = 0;
    client.on_notice = [&](const Notice& notice) {
        const auto* const report = std::get_if<notice::RaceEvent>(&notice);
        if (report == nullptr) {
            return;
        }
        const std::uint64_t id = report->event.id();
        if (report->certainty == Certainty::predicted) {
            BOOST_CHECK(report->event.kind != EventKind::lap && report->event.kind != EventKind::finish);
            BOOST_CHECK(open.insert(id).second);
        } else if (report->certainty == Certainty::cancelled) {
            BOOST_CHECK(open.erase(id) == 1);
            ++cancelled;
        } else {
            came_true += static_cast<int>(open.erase(id));
            confirmed.push_back(report->event);
        }
    };
    race.finish();
    BOOST_CHECK(confirmed == race.live.back().events);
    BOOST_TEST(open.empty());
    BOOST_TEST(cancelled > 0);
    BOOST_TEST(came_true > 0);
}

BOOST_AUTO_TEST_CASE(the_track_is_sent_only_to_a_client_that_lacks_it) {
    NetworkedRace race{2, 2};
    const SimulatedClient& has_it = race.join(bad_link);
    const SimulatedClient& lacks_it =
        race.join(bad_link, {.find_track = [](const Digest&) { return nullptr; }});
    race.run_to_tick(1);
    BOOST_TEST(lacks_it.down.bytes_sent() > has_it.down.bytes_sent() + encode_track(ring_data()).size() / 2);
    race.finish();
    BOOST_CHECK(race.agrees(lacks_it));
    BOOST_CHECK(&lacks_it.session.predictor()->race().track() != ring_track().track.get());
}

BOOST_AUTO_TEST_CASE(one_seed_gives_one_race) {
    const auto run = [] {
        NetworkedRace race{2, 2};
        race.join(bad_link);
        race.join(bad_link);
        race.finish();
        return race.races().front().replay;
    };
    const Bytes first = run();
    BOOST_CHECK(first == run());
}

BOOST_AUTO_TEST_SUITE_END()
