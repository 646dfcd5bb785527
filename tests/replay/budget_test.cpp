#include "replay/budget.hpp"

#include <boost/test/unit_test.hpp>

#include "replay/player.hpp"
#include "tests/replay/recording.hpp"

namespace kartstep::test {
namespace {

std::string verdict_with(ByteView file, const Expectations& expected,
                         const TrackFinder& find_track = find_nothing) {
    return std::string{verdict_name(verify_replay(file, find_track, expected).verdict)};
}

Expectations trusting() {
    return {.trusted = {honest_key().public_key()}};
}

Result<LoadedTrack> find_costly_ring(const Digest& /*hash*/) {
    return costly_ring();
}

}  // namespace

BOOST_AUTO_TEST_SUITE(budget)

BOOST_AUTO_TEST_CASE(a_race_is_held_to_its_mean_and_not_to_its_worst_tick) {
    RaceMeter meter{{.kart_tick = 10}, 2};
    for (int tick = 0; tick < 699; ++tick) {
        BOOST_REQUIRE(!meter.add_tick(0));
    }
    // 700 ticks and 300 in advance, of 2 karts at 10.
    BOOST_TEST(!meter.add_tick(20'000));
    BOOST_TEST(!meter.add_tick(20));
    BOOST_TEST(meter.add_tick(21).has_value());
}

BOOST_AUTO_TEST_CASE(a_costly_race_needs_a_larger_budget_or_a_trusted_signature) {
    const Bytes file = as_served(costly_race()).file(TrackStorage::embedded);
    BOOST_TEST(judged(file).starts_with("over-budget: by tick"), judged(file));
    BOOST_TEST(verdict_with(file, {.budget = 100}) == "reproduced");
    BOOST_TEST(verdict_with(file, trusting()) == "witnessed");
}

BOOST_AUTO_TEST_CASE(a_signature_from_another_race_lifts_no_budget) {
    for (const TrackStorage storage : {TrackStorage::by_hash, TrackStorage::embedded}) {
        std::vector<Chunk> chunks = chunks_of(costly_race().file(storage));
        chunks.back() = chunks_of(served_race().file()).back();
        BOOST_TEST(verdict_with(file_of(chunks), trusting(), find_costly_ring) ==
                   (storage == TrackStorage::embedded ? "untrusted" : "over-budget"));
    }
}

BOOST_AUTO_TEST_CASE(under_trust_only_a_trusted_servers_embedded_track_is_built) {
    Recording recording = as_served(short_race());
    const Bytes honest = recording.file(TrackStorage::embedded);
    BOOST_TEST(verdict_with(honest, trusting()) == "witnessed");
    BOOST_TEST(verdict_with(ByteView{honest}.first(honest.size() - 1), trusting()) == "incomplete");
    recording.witness = ServerKey{KeyBytes{2}};
    BOOST_TEST(verdict_with(recording.file(TrackStorage::embedded), trusting()) == "untrusted");
    BOOST_TEST(verdict_with(recording.file(), trusting(), find_ring) == "reproduced");
}

BOOST_AUTO_TEST_CASE(a_player_stops_where_the_verifier_does_however_it_gets_there) {
    const Bytes file = costly_race().file();
    const auto replay = std::make_shared<const Replay>(read_replay(file).replay.value());
    ReplayPlayer player = must(ReplayPlayer::open(replay, find_costly_ring));
    for (const std::uint32_t tick : {12U, 0U, 12U, 3U, ticks_max, 0U, ticks_max}) {
        player.seek(tick);
    }
    BOOST_REQUIRE(player.over_budget());
    BOOST_TEST(player.state().tick == player.last_tick());
    BOOST_TEST(player.last_tick() < replay->rows.size());
    BOOST_TEST(player.over_budget()->reason == verify_replay(file, find_costly_ring).reason);
}

BOOST_AUTO_TEST_CASE(the_reader_keeps_room_for_the_rows_that_a_file_has_and_may_have) {
    BOOST_TEST(read_replay(short_race().file()).replay->rows.capacity() == 70U);
    const std::vector<Chunk> chunks = chunks_of(whole_race().file());
    BOOST_TEST(read_replay(file_of({chunks[0], chunks[1]})).replay->rows.capacity() <= 2 * chunk_rows_max);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
