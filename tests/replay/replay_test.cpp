#include <boost/test/unit_test.hpp>
#include <functional>

#include "codec/integers.hpp"
#include "race/state_fields.hpp"
#include "tests/replay/recording.hpp"

namespace kartstep::test {

BOOST_AUTO_TEST_SUITE(replays)

BOOST_AUTO_TEST_CASE(a_race_is_read_back_and_reproduced) {
    Recording recording = whole_race();
    recording.occasion = {
        {"race-7", {8, {"id", "name", {1}}}}, 1'700'000'000'000, RoomKind::token, true, true};
    const Bytes file = recording.file();

    const auto [replay, fault] = read_replay(file);
    BOOST_REQUIRE(replay && !fault);
    BOOST_TEST((replay->header.setup == recording.race.setup()));
    BOOST_TEST((replay->header.occasion == recording.occasion));
    BOOST_TEST((replay->rows == recording.rows));
    BOOST_TEST(replay->state_hashes.at(1) == hash_state(recording.race, recording.states[59]));
    BOOST_TEST((replay->claim->end == RaceEnd::all_finished));
    BOOST_TEST(replay->claim->stop_reason.empty());

    const Verification result = verify_replay(file, find_ring);
    BOOST_REQUIRE(result.verdict == Verdict::reproduced);
    BOOST_TEST((result.simulated->state == recording.last));
    BOOST_TEST((result.rules_hash == rules_hash(recording.race.setup(), true)));
}

BOOST_AUTO_TEST_CASE(eight_karts_take_under_two_bytes_a_kart_tick) {
    BOOST_TEST(whole_race().file().size() < 2 * whole_race().rows.size() * 8);
}

BOOST_AUTO_TEST_CASE(what_has_been_streamed_replays_to_within_two_seconds) {
    const Recording& recording = whole_race();
    ReplayWriter writer{recording.race};
    Bytes streamed;
    for (std::size_t tick = 0; tick < recording.rows.size(); ++tick) {
        writer.add(recording.rows[tick], recording.states[tick]);
        std::ranges::copy(writer.take(), std::back_inserter(streamed));
        if (tick + 1 == 179) {
            const Verification result = verify_replay(streamed, find_ring);
            BOOST_REQUIRE(result.verdict == Verdict::incomplete && result.simulated);
            BOOST_TEST((result.simulated->state == recording.states[119]));
        }
    }
    writer.finish(recording.last);
    std::ranges::copy(writer.take(), std::back_inserter(streamed));
    BOOST_TEST((streamed == recording.file()));
}

BOOST_AUTO_TEST_CASE(a_stopped_race_is_reproduced_as_far_as_it_went) {
    for (const std::size_t ticks : {0U, 1U, 30U, 60U, 61U}) {
        Recording recording = short_race();
        recording.rows.resize(ticks);
        recording.last = ticks == 0 ? initial_state(recording.race) : recording.states[ticks - 1];
        BOOST_TEST(judged(recording.file()) ==
                   "reproduced: the inputs give the stored result of a race that was stopped: closed by the "
                   "operator");
    }
}

BOOST_AUTO_TEST_CASE(help_from_bots_and_commands_is_counted_until_a_kart_finishes) {
    Recording recording = whole_race();
    for (std::size_t tick = 10; tick < recording.rows.size(); ++tick) {
        recording.rows[tick].sources[3] = tick % 2 == 0 ? InputSource::player : InputSource::repeat;
    }
    recording.rows[100].commands = {Command{CommandKind::bananas, 3}, Command{CommandKind::boost, 200}};
    recording.rows[100].command_count = 2;
    const Verification result = verify_replay(recording.file(), find_ring);
    BOOST_REQUIRE(result.verdict == Verdict::reproduced);
    BOOST_TEST(result.simulated->assistance[3].bot_ticks == 10U);
    BOOST_TEST(result.simulated->assistance[3].commands == 1U);

    const std::size_t other =
        recording.last.karts[0].progress.lap_start < recording.last.karts[1].progress.lap_start ? 0 : 1;
    const auto finish = std::ranges::find_if(
        recording.states, [&](const RaceState& state) { return state.karts[other].progress.finished; });
    BOOST_TEST(result.simulated->assistance[other].bot_ticks == finish->tick);
    BOOST_TEST(result.simulated->assistance[other].commands == 0U);
}

BOOST_AUTO_TEST_CASE(a_changed_input_with_fresh_checksums_is_a_mismatch_within_its_second) {
    Recording recording = whole_race();
    Input& input = recording.rows[200].inputs[5];
    input.x = input.x < 0 ? 127 : -127;
    const Verification result = verify_replay(recording.file(), find_ring);
    BOOST_REQUIRE(result.verdict == Verdict::mismatch);
    BOOST_TEST(result.differing->first == 180U);
    BOOST_TEST(result.differing->last == 209U);
    BOOST_TEST(!result.simulated);
}

BOOST_AUTO_TEST_CASE(a_change_with_no_effect_on_the_race_still_breaks_the_digest) {
    const Chunk honest_end = chunks_of(short_race().file()).back();
    const std::vector<std::function<void(Recording&)>> changes{
        [](Recording& r) { r.rows[10].inputs[0].set(1U << 15, true); },
        [](Recording& r) { r.rows[10].sources[0] = InputSource::player; },
        [](Recording& r) { r.occasion.info.race_id = "another"; },
        [](Recording& r) { r.occasion.started_at = 1; },
        [](Recording& r) { r.occasion.room = RoomKind::token; },
        [](Recording& r) { r.occasion.strict = true; },
        [](Recording& r) { r.occasion.seed_is_fixed = true; },
    };
    for (const auto& change : changes) {
        Recording recording = short_race();
        change(recording);
        std::vector<Chunk> chunks = chunks_of(recording.file());
        chunks.back() = honest_end;
        BOOST_TEST(
            judged(file_of(chunks)) ==
            "mismatch: ticks 0 to 69: the header or an input differs from what the digest was made of");
    }
}

BOOST_AUTO_TEST_CASE(a_better_time_than_the_inputs_give_is_a_mismatch) {
    Recording recording = whole_race();
    recording.last.karts[7].progress.lap_start -= 1;
    BOOST_TEST(judged(recording.file()).ends_with("the inputs do not lead to the stored final state"));

    // The time alone, with the true final hash beside it.
    std::vector<Chunk> chunks = chunks_of(whole_race().file());
    Bytes time;
    append_little_endian(time, static_cast<std::uint64_t>(whole_race().last.karts[7].progress.lap_start), 8);
    const auto stored = std::ranges::search(chunks.back().content, time);
    BOOST_REQUIRE(!stored.empty());
    stored[0] ^= 1;
    BOOST_TEST(judged(file_of(chunks)).ends_with("the inputs do not give the stored result"));
}

BOOST_AUTO_TEST_CASE(rows_after_the_end_of_the_race_are_refused) {
    const auto with_one_more_row = [](Recording recording) {
        ++recording.last.tick;
        recording.rows.emplace_back();
        recording.states.push_back(recording.last);
        return recording.file();
    };
    BOOST_TEST(judged(with_one_more_row(whole_race())).ends_with("the race ends here, but the rows go on"));
    BOOST_TEST(judged(with_one_more_row(short_race())) == "corrupt: the rows go on past the time limit");
}

BOOST_AUTO_TEST_CASE(a_faster_kart_reproduces_under_another_rules_hash) {
    Setup setup = short_race().race.setup();
    std::get<dkr::Tuning>(setup.vehicles[0].tuning).accel.fill(dkr::nearest32(1, 2));
    const Verification result = verify_replay(Recording{setup}.file(), find_ring);
    BOOST_TEST((result.verdict == Verdict::reproduced));
    BOOST_TEST((result.rules_hash != verify_replay(short_race().file(), find_ring).rules_hash));
}

BOOST_AUTO_TEST_CASE(every_changed_byte_is_corrupt_and_every_truncation_incomplete) {
    constexpr std::size_t version_offset = 7;
    const Bytes file = short_race().file();
    for (std::size_t at = 0; at < file.size(); ++at) {
        BOOST_REQUIRE_MESSAGE(judged(ByteView{file}.first(at)).starts_with("incomplete"), at << " bytes");
        Bytes damaged = file;
        // Every value in the preamble and the first head; elsewhere a hash is no likelier to miss one than
        // another.
        for (int flipped = 1; flipped < 256; flipped = at < 14 ? flipped + 1 : flipped * 8 + 1) {
            damaged[at] = static_cast<std::uint8_t>(file[at] ^ flipped);
            BOOST_REQUIRE_MESSAGE(
                judged(damaged).starts_with(at == version_offset ? "unsupported" : "corrupt"),
                "byte " << at << " ^ " << flipped);
        }
    }
    Bytes longer = file;
    longer.push_back(0);
    BOOST_TEST(judged(longer).ends_with("something follows the race's result"));
}

BOOST_AUTO_TEST_CASE(damage_behind_fresh_checksums_never_changes_a_reproduced_race) {
    const Recording recording = short_race();
    const std::vector<Chunk> chunks = chunks_of(recording.file());
    for (std::size_t chunk = 0; chunk < chunks.size(); ++chunk) {
        for (std::size_t at = 0; at < chunks[chunk].content.size(); ++at) {
            std::vector<Chunk> damaged = chunks;
            std::uint8_t& byte = damaged[chunk].content[at];
            byte = static_cast<std::uint8_t>(byte ^ (at % 4 == 0 ? 0x04 : 0x81));
            const Bytes file = file_of(damaged);
            // Padding means nothing, so a change to it may pass.
            if (verify_replay(file, find_ring).verdict == Verdict::reproduced) {
                const Replay replay = *read_replay(file).replay;
                BOOST_REQUIRE(replay.header.setup == recording.race.setup() && replay.rows == recording.rows);
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(chunks_out_of_order_unknown_or_huge_are_refused) {
    const std::vector<Chunk> chunks = chunks_of(short_race().file());
    BOOST_REQUIRE(chunks.size() == 4U);
    const Chunk& header = chunks[0];
    const Chunk track{ChunkKind::track, encode_track(ring_data())};
    for (const std::vector<Chunk>& order : {std::vector{chunks[1]},
                                            {chunks[3]},
                                            {track},
                                            {header, header},
                                            {header, track, track},
                                            {header, chunks[1], track}}) {
        BOOST_TEST(judged(file_of(order)) == "corrupt: a chunk is out of order");
    }
    BOOST_TEST(judged(file_of({header, chunks[1], chunks[3]})).starts_with("mismatch"));
    BOOST_TEST(judged(file_of({header, {ChunkKind{'?'}, {}}})).starts_with("unsupported"));
    BOOST_TEST(
        judged(file_of({header, {ChunkKind::rows, Bytes(1 << 20)}})).ends_with("limit of 16384 bytes"));
}

BOOST_AUTO_TEST_CASE(later_physics_is_unsupported) {
    Setup setup = short_race().race.setup();
    const Bytes original = encode_setup(setup);
    ++setup.physics_version;
    std::vector<Chunk> chunks = chunks_of(short_race().file());
    const auto stored = std::ranges::search(chunks[0].content, original);
    BOOST_REQUIRE(stored.size() == encode_setup(setup).size());
    std::ranges::copy(encode_setup(setup), stored.begin());
    BOOST_TEST(judged(file_of(chunks)).starts_with("unsupported: the race uses physics version"));
}

BOOST_AUTO_TEST_CASE(the_track_must_be_the_one_that_the_setup_names) {
    const Recording recording = short_race();
    BOOST_TEST(judged(recording.file(), find_nothing) ==
               "track-missing: the track 'ring' was not found: nowhere");
    const auto find_shorter = [](const Digest&) { return load_track(ring_data(45_fx)); };
    BOOST_TEST(judged(recording.file(), find_shorter).starts_with("track-missing"));

    std::vector<Chunk> chunks = chunks_of(recording.file(TrackStorage::embedded));
    BOOST_TEST(judged(file_of(chunks), find_nothing).starts_with("reproduced"));
    for (const Bytes& other : {encode_track(ring_data(45_fx)), Bytes{}}) {
        chunks[1].content = other;
        BOOST_TEST(judged(file_of(chunks)).starts_with("corrupt: the embedded track is not the race's"));
    }
}

BOOST_AUTO_TEST_CASE(a_script_drives_the_first_kart_from_the_start_signal) {
    const Race race = short_race().race;
    const std::vector<Input> script{{1, 0, button::a}, {2, 0, button::a}};
    std::vector<Input> driven;
    const RaceState last = run_local_race(race, RacingLine{race.track()}, {{2, BotSkill::expert}, script},
                                          [&](const Row& row, const RaceState&, const Events&) {
                                              BOOST_REQUIRE(row.sources[0] == InputSource::player);
                                              BOOST_REQUIRE(row.sources[1] == InputSource::bot);
                                              driven.push_back(row.inputs[0]);
                                          });
    std::vector<Input> expected(70);
    std::ranges::copy(script, expected.begin() + 5);
    BOOST_TEST((driven == expected));
    BOOST_TEST((last.end == RaceEnd::time_limit));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
