#include <boost/test/unit_test.hpp>
#include <set>

#include "race/step.hpp"
#include "replay/reader.hpp"
#include "tests/support/network.hpp"

using namespace kartstep;
using namespace kartstep::test;

namespace {

const PredictionStatistics& statistics_of(const SimulatedClient& client) {
    return client.session.predictor()->statistics();
}

/// The ids of a recorded race's events, in order.
std::vector<std::uint64_t> true_events(const RecordedRace& recorded) {
    const Race& race = recorded.match.race();
    const ReplayReading reading = read_replay(recorded.replay);
    RaceState state = initial_state(race);
    Events events;
    std::vector<std::uint64_t> ids;
    for (const Row& row : reading.replay->rows) {
        step(race, state, row, events);
        std::ranges::transform(events, std::back_inserter(ids), &Event::id);
    }
    return ids;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(client)

BOOST_AUTO_TEST_CASE(a_lone_kart_on_a_clean_link_never_mispredicts) {
    for (const Duration delay : {0ms, 50ms, 300ms}) {
        BOOST_TEST_INFO_SCOPE("delay " << delay.count());
        NetworkedRace race{1, 1};
        const SimulatedClient& client = race.network.add_client({.delay = delay});
        const std::uint64_t hash = race.finish();
        BOOST_CHECK(client.session.final_hash() == hash);
        BOOST_CHECK(race.result().state().end == RaceEnd::all_finished);
        BOOST_TEST(statistics_of(client).rollbacks == 0U);
        BOOST_TEST(race.result().seats()[0].statistics().late_ticks == 0U);
    }
}

BOOST_AUTO_TEST_CASE(a_corrupted_client_notices_within_a_second_and_is_repaired) {
    for (std::uint64_t seed = 1; seed <= 5; ++seed) {
        BOOST_TEST_INFO_SCOPE("seed " << seed);
        NetworkedRace race{server_settings(setup_for(2, 1, seed), 1)};
        SimulatedClient& client = race.network.add_client(bad_link);
        race.run_to_tick(150);
        client.session.corrupt();
        race.network.run_for(1s);
        BOOST_TEST(statistics_of(client).desyncs == 1U);
        race.network.run_for(1s);
        const Predictor& predictor = *client.session.predictor();
        BOOST_TEST(hash_state(predictor.race(), predictor.confirmed()) ==
                   race.match->hash_at(predictor.rows().end()));

        const std::uint64_t hash = race.finish();
        BOOST_CHECK(client.session.final_hash() == hash);
        BOOST_TEST(statistics_of(client).desyncs == 1U);
        BOOST_TEST(statistics_of(client).snapshots == 1U);
    }
}

BOOST_AUTO_TEST_CASE(a_client_paused_for_ten_seconds_is_back_in_step_within_two) {
    NetworkedRace race{2, 1, 3};
    SimulatedClient& client = race.network.add_client(clean_link);
    race.run_to_tick(120);
    client.paused_until = race.network.now() + 10s;
    race.network.run_for(12s);
    const SeatStatistics resumed = race.match->seats()[0].statistics();
    BOOST_TEST(resumed.takeovers == 1U);
    BOOST_TEST(statistics_of(client).snapshots > 0U);

    const std::uint64_t hash = race.finish();
    BOOST_CHECK(client.session.final_hash() == hash);
    BOOST_TEST(statistics_of(client).desyncs == 0U);
    BOOST_TEST(race.result().seats()[0].statistics().late_ticks == resumed.late_ticks);
}

BOOST_AUTO_TEST_CASE(a_clock_that_is_one_percent_off_is_trimmed) {
    for (const int error_ppm : {-10'000, 10'000}) {
        NetworkedRace race{1, 1, 3};
        SimulatedClient& client = race.network.add_client(clean_link);
        client.clock_error_ppm = error_ppm;
        race.run_to_tick(900);
        // Untrimmed it would be 9 ticks out. It should lead by the 50 ms on the way plus 2 ticks: 3.5 ticks.
        const std::int64_t lead =
            std::int64_t{client.session.predictor()->next_tick()} - race.match->state().tick;
        BOOST_TEST(lead >= 3);
        BOOST_TEST(lead <= 4);
        BOOST_TEST(race.match->seats()[0].statistics().late_ticks == 0U);
    }
}

BOOST_AUTO_TEST_CASE(the_margin_grows_with_jitter_and_with_loss) {
    const auto margin_on = [](const LinkProfile& link) {
        NetworkedRace race{1, 1};
        const SimulatedClient& client = race.network.add_client(link);
        race.run_to_tick(300);
        return client.session.input_margin() / 1ms;
    };
    BOOST_TEST(margin_on(clean_link) == 66);
    BOOST_TEST(margin_on({.delay = 150ms, .jitter = 140ms}) > 66);
    BOOST_TEST(margin_on({.delay = 50ms, .loss_ppm = 300'000}) >= 100);
}

BOOST_AUTO_TEST_CASE(the_clock_trims_a_small_error_and_jumps_a_large_one) {
    const auto clock_after = [](Duration shift) {
        InputClock clock{Instant{}};
        for (int sample = 0; sample < 200; ++sample) {
            clock.observe(Instant{shift}, 0);
        }
        return clock;
    };
    InputClock slightly_out = clock_after(20ms);
    BOOST_CHECK(slightly_out.time_of(0) == Instant{-InputClock::margin_min});
    slightly_out.trim();
    BOOST_CHECK(slightly_out.time_of(0) == Instant{InputClock::trim_max - InputClock::margin_min});
    const Duration error = clock_after(2s).time_of(0) - Instant{2s - InputClock::margin_min};
    BOOST_CHECK(std::chrono::abs(error) <= InputClock::jump_min);
}

BOOST_AUTO_TEST_CASE(every_prediction_is_settled_and_the_confirmed_events_are_the_true_ones) {
    NetworkedRace race{12, 1};
    SimulatedClient& client = race.network.add_client({.delay = 200ms, .jitter = 30ms, .loss_ppm = 100'000});
    std::set<std::uint64_t> open;
    std::vector<std::uint64_t> confirmed;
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
            confirmed.push_back(id);
        }
    };
    race.finish();
    BOOST_CHECK(confirmed == true_events(race.races().front()));
    BOOST_TEST(open.empty());
    BOOST_TEST(cancelled > 0);
    BOOST_TEST(came_true > 0);
}

BOOST_AUTO_TEST_CASE(the_track_is_sent_only_to_a_client_that_lacks_it) {
    NetworkedRace race{2, 2};
    const SimulatedClient& has_it = race.network.add_client(bad_link);
    const SimulatedClient& lacks_it =
        race.network.add_client(bad_link, {.find_track = [](const Digest&) { return nullptr; }});
    race.run_to_tick(1);
    BOOST_TEST(lacks_it.down.bytes_sent() > has_it.down.bytes_sent() + encode_track(ring_data()).size() / 2);
    const std::uint64_t hash = race.finish();
    BOOST_CHECK(lacks_it.session.final_hash() == hash);
    BOOST_CHECK(&lacks_it.session.predictor()->race().track() != ring_track().track.get());
}

BOOST_AUTO_TEST_CASE(sixteen_karts_survive_a_blackout_duplicates_and_stragglers_at_300_ms) {
    constexpr LinkProfile link{150ms, 30ms, 50'000, 100'000, 50'000};
    Setup setup = setup_for(16);
    setup.time_limit_ticks = 240;
    NetworkedRace race{server_settings(setup, 4)};
    SimulatedClient& client = race.network.add_client(link, {.seats = 4});
    race.run_to_tick(100);
    client.down.set_profile({.loss_ppm = 1'000'000});
    race.network.run_for(3s);
    BOOST_TEST(!client.session.predictor()->can_predict());
    client.down.set_profile(link);
    const std::uint64_t hash = race.finish();
    BOOST_CHECK(client.session.final_hash() == hash);
    BOOST_TEST(statistics_of(client).desyncs == 0U);
}

BOOST_AUTO_TEST_CASE(one_seed_gives_one_race) {
    const auto run = [] {
        NetworkedRace race{2, 2};
        race.network.add_client(bad_link);
        race.network.add_client(bad_link);
        race.finish();
        return race.races().front().replay;
    };
    const Bytes first = run();
    BOOST_CHECK(first == run());
}

BOOST_AUTO_TEST_SUITE_END()
