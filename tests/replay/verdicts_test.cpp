#include <boost/test/unit_test.hpp>
#include <functional>

#include "replay/player.hpp"
#include "replay/ranking.hpp"
#include "tests/replay/recording.hpp"

namespace kartstep::test {
namespace {

using Change = std::function<void(Recording&)>;

Verification under_trust(ByteView file) {
    return verify_replay(file, find_ring, {.trusted = {honest_key().public_key()}});
}

std::string verdict_under_trust(ByteView file) {
    return std::string{verdict_name(under_trust(file).verdict)};
}

Recording changed(Recording recording, const Change& change) {
    change(recording);
    return recording;
}

/// Makes the states and the result agree with the rows again, as a careful forger would.
void race_again(Recording& recording) {
    Simulation simulation{recording.race};
    recording.states.clear();
    for (const Row& row : recording.rows) {
        if (!simulation.state.over()) {
            simulation.step(row);
            recording.states.push_back(simulation.state);
        }
    }
    recording.rows.resize(recording.states.size());
    recording.last = simulation.state;
}

void make_karts_faster(Recording& recording) {
    Setup setup = recording.race.setup();
    std::get<dkr::Tuning>(setup.vehicles[0].tuning).accel.fill(dkr::nearest32(1, 2));
    recording.race = race_with(setup);
    race_again(recording);
}

Signature signature_in(ByteView file) {
    return *read_replay(file).replay->claim->signature;
}

/// With fresh checksums.
Bytes with_signature(ByteView file, const Signature& wanted) {
    const Signature present = signature_in(file);
    std::vector<Chunk> chunks = chunks_of(file);
    Bytes& end = chunks.back().content;
    std::ranges::copy(wanted.bytes, std::ranges::search(end, present.bytes).begin());
    std::ranges::copy(wanted.signer.bytes, std::ranges::search(end, present.signer.bytes).begin());
    return file_of(chunks);
}

std::string objection_names(const Verification& checked, std::size_t kart) {
    std::string names;
    for (const Objection objection : objections_to(checked, kart)) {
        names.append(names.empty() ? "" : " ").append(objection_name(objection));
    }
    return names;
}

std::string objections_after(const Change& change, std::size_t kart = 0) {
    const Expectations board{.trusted = {honest_key().public_key()},
                             .rules = {rules_hash(served_race().race.setup())},
                             .karts = 2};
    return objection_names(verify_replay(changed(served_race(), change).file(), find_ring, board), kart);
}

std::size_t rows_to_finish(const Recording& recording, std::size_t kart) {
    return std::ranges::find_if(recording.states,
                                [&](const RaceState& state) { return state.karts[kart].progress.finished; })
        ->tick;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(verdicts)

BOOST_AUTO_TEST_CASE(only_a_trusted_signature_makes_a_race_witnessed) {
    Recording recording = as_served(short_race());
    const Bytes honest = recording.file();
    BOOST_TEST(verdict_under_trust(honest) == "witnessed");
    BOOST_TEST(judged(honest).starts_with("reproduced"));
    BOOST_TEST((verify_replay(honest, find_ring).signer == honest_key().public_key()));

    recording.witness.reset();
    BOOST_TEST(verdict_under_trust(recording.file()) == "reproduced");
    recording.witness = ServerKey{KeyBytes{2}};
    BOOST_TEST(verdict_under_trust(recording.file()) == "reproduced");

    Signature borrowed = signature_in(recording.file());
    borrowed.signer = honest_key().public_key();
    BOOST_TEST(verdict_under_trust(with_signature(honest, borrowed)) == "corrupt");

    const Digest digest = read_replay(honest).replay->claim->digest;
    BOOST_TEST(verdict_under_trust(with_signature(honest, sign(honest_key(), "another use", digest))) ==
               "corrupt");
    BOOST_TEST(verdict_under_trust(with_signature(recording.file(), signature_in(honest))) == "witnessed");
}

BOOST_AUTO_TEST_CASE(every_changed_byte_and_every_truncation_of_a_signed_replay_fails) {
    const Bytes file = as_served(short_race()).file();
    const auto fails = [](ByteView bytes) { return !Expectations{}.accepts(under_trust(bytes).verdict); };
    BOOST_REQUIRE(!fails(file));
    for (std::size_t at = 0; at < file.size(); ++at) {
        BOOST_REQUIRE_MESSAGE(fails(ByteView{file}.first(at)), at << " bytes");
        Bytes damaged = file;
        // An unoptimised build tries every 15th value.
#ifdef NDEBUG
        constexpr int stride = 1;
#else
        constexpr int stride = 15;
#endif
        for (int flipped = 1; flipped < 256; flipped += stride) {
            damaged[at] = static_cast<std::uint8_t>(file[at] ^ flipped);
            if (!read_replay(damaged).fault || (flipped == 1 && !fails(damaged))) {
                BOOST_FAIL("byte " << at << " ^ " << flipped);
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(no_edit_keeps_the_signature_whatever_is_recomputed) {
    const Recording honest = as_served(short_race());
    const Bytes original = honest.file();
    const std::vector<Change> edits{
        [](Recording& r) {
            r.rows[20].inputs[0] = {-127, 0, button::b};
            race_again(r);
        },
        [](Recording& r) {
            r.rows.resize(40);
            race_again(r);
        },
        make_karts_faster,
        [](Recording& r) { r.last.karts[0].progress = {.laps_done = 1, .lap_start = 1, .finished = true}; },
        [](Recording& r) { r.rows[20].sources[0] = InputSource::repeat; },
        [](Recording& r) { r.occasion.info.players[0].name = "Green"; },
        [](Recording& r) { r.occasion.info.players[0].id = "p-3"; },
        [](Recording& r) { r.occasion.info.race_id = "race-2"; },
        [](Recording& r) { ++r.occasion.started_at; },
        [](Recording& r) { r.occasion.room = RoomKind::open; },
        [](Recording& r) { r.occasion.strict = true; },
    };
    for (const Change& edit : edits) {
        const Bytes forged = changed(honest, edit).file();
        // A new digest under the old signature, and then the old result whole.
        BOOST_TEST(verdict_under_trust(with_signature(forged, signature_in(original))) == "corrupt");
        std::vector<Chunk> chunks = chunks_of(forged);
        chunks.back() = chunks_of(original).back();
        const Bytes spliced = file_of(chunks);
        BOOST_TEST((spliced == original || verdict_under_trust(spliced) == "mismatch"));
    }
}

BOOST_AUTO_TEST_CASE(a_faster_kart_or_a_shorter_track_breaks_the_expected_rules) {
    const Recording honest = short_race();
    const Expectations expected{.rules = {Digest{}, rules_hash(honest.race.setup())}};
    const auto verdict = [&](ByteView file) {
        return std::string{verdict_name(verify_replay(file, find_ring, expected).verdict)};
    };
    BOOST_TEST(verdict(honest.file(TrackStorage::embedded)) == "reproduced");
    BOOST_TEST(verdict(changed(honest, make_karts_faster).file()) == "wrong-rules");

    const LoadedTrack shorter = must(load_track(ring_data(45_fx)));
    Recording cheat = honest;
    Setup setup = cheat.race.setup();
    setup.track_hash = shorter.hash;
    cheat.race = must(Race::create(setup, shorter.track));
    race_again(cheat);
    const Bytes file = cheat.file(TrackStorage::embedded);
    BOOST_TEST(judged(file).starts_with("reproduced"));
    BOOST_TEST(verdict(file) == "wrong-rules");

    std::vector<Chunk> chunks = chunks_of(file);
    chunks[0] = chunks_of(honest.file())[0];
    BOOST_TEST(verdict(file_of(chunks)) == "corrupt");
}

BOOST_AUTO_TEST_CASE(an_embedded_track_cannot_be_renamed_or_unpack_hugely) {
    std::vector<Chunk> chunks = chunks_of(as_served(short_race()).file(TrackStorage::embedded));
    TrackData data = ring_data();
    data.name = "another";
    chunks[1].content = encode_track(data);
    BOOST_TEST(verdict_under_trust(file_of(chunks)) == "corrupt");
    const auto renamed = std::make_shared<const Replay>(read_replay(file_of(chunks)).replay.value());
    BOOST_TEST(!ReplayPlayer::open(renamed, find_nothing));

    chunks[1].content = Bytes(std::size_t{2} << 20);
    BOOST_TEST(judged(file_of(chunks)).find("unpacks to more than the limit") != std::string::npos);

    // A true track that shrinks as well as that is still read back.
    data.vertices.resize(200'000);
    ChunkWriter writer;
    writer.add_frame(ChunkKind::track, pack_track(data));
    BOOST_TEST((chunks_of(writer.take()).at(0).content == encode_track(data)));
}

BOOST_AUTO_TEST_CASE(an_embedded_track_is_not_built_unless_it_has_the_races_hash) {
    // Building it would give another reason.
    TrackData unbuildable = ring_data();
    unbuildable.grid.clear();
    std::vector<Chunk> chunks = chunks_of(as_served(short_race()).file(TrackStorage::embedded));
    Bytes& track = chunks[1].content;
    track = encode_track(unbuildable);
    BOOST_TEST_REQUIRE(!decode_track(track));
    BOOST_TEST(judged(file_of(chunks)).ends_with("it holds another track"));

    std::ranges::copy(ring().hash, std::ranges::search(track, track_hash(unbuildable)).begin());
    BOOST_TEST(judged(file_of(chunks)).ends_with("its content does not match its hash"));
}

BOOST_AUTO_TEST_CASE(each_reason_not_to_rank_a_kart_is_named) {
    BOOST_TEST(objections_after([](Recording&) {}) == "");
    BOOST_TEST(objections_after([](Recording& r) { r.witness.reset(); }) == "not-witnessed");
    BOOST_TEST(objections_after([](Recording& r) { r.occasion.room = RoomKind::local; }) == "local-race");
    BOOST_TEST(objections_after([](Recording& r) { r.occasion.room = RoomKind::open; }) == "open-room");
    BOOST_TEST(objections_after([](Recording& r) { r.occasion.strict = true; }) == "strict-room");
    const Change bot = [](Recording& r) { r.rows[200].sources[0] = InputSource::bot; };
    BOOST_TEST(objections_after(bot) == "bot-assisted");
    BOOST_TEST(objections_after(bot, 1) == "");
    BOOST_TEST(objections_after([](Recording& r) {
                   r.rows[200].commands[0] = {CommandKind::bananas, 0};
                   r.rows[200].command_count = 1;
               }) == "server-commands");

    const std::size_t winner = standings(served_race().race, served_race().last)[0].kart;
    const Change stop = [](Recording& r) {
        r.rows.pop_back();
        race_again(r);
    };
    BOOST_TEST(objections_after(stop, winner) == "race-not-over");
    BOOST_TEST(objections_after(stop, 1 - winner) == "race-not-over did-not-finish");
}

BOOST_AUTO_TEST_CASE(nothing_ranks_by_default_without_rules_among_other_karts_or_without_an_id) {
    BOOST_TEST(objection_names(under_trust(served_race().file()), 0) == "rules-unchecked other-karts");
    const Change nameless = [](Recording& r) { r.occasion.info.players[0].id.clear(); };
    BOOST_TEST(objections_after(nameless) == "no-player-id");
    BOOST_TEST(objections_after(nameless, 1) == "");
}

BOOST_AUTO_TEST_CASE(a_room_that_lost_over_two_percent_of_a_karts_time_is_slow_for_that_kart) {
    const std::vector<Standing> table = standings(served_race().race, served_race().last);
    const Microseconds limit = std::ranges::find(table, 0, &Standing::kart)->time / 50;
    const auto losing = [](Microseconds time) -> Change {
        return [time](Recording& r) { r.time_lost = {time, 0}; };
    };
    BOOST_TEST(objections_after(losing(limit)) == "");
    BOOST_TEST(objections_after(losing(limit + 1)) == "slow-room");
    BOOST_TEST(objections_after(losing(INT64_MAX)) == "slow-room");
    BOOST_TEST(objections_after(losing(INT64_MAX), 1) == "");
}

BOOST_AUTO_TEST_CASE(lost_time_can_be_neither_stripped_nor_changed) {
    constexpr Microseconds lost = 0x0102'0304'0506;
    Recording recording = as_served(short_race());
    recording.time_lost = {lost, 0};
    const std::vector<Chunk> honest = chunks_of(recording.file());
    BOOST_TEST(verdict_under_trust(file_of(honest)) == "witnessed");
    BOOST_TEST(under_trust(file_of(honest)).time_lost == recording.time_lost);

    std::vector<Chunk> chunks = honest;
    chunks.back().kind = ChunkKind::end;
    BOOST_TEST(verdict_under_trust(file_of(chunks)) == "mismatch");
    chunks = honest;
    std::ranges::search(chunks.back().content, Bytes{6, 5, 4, 3, 2, 1}).back() = 0;
    BOOST_TEST(verdict_under_trust(file_of(chunks)) == "mismatch");

    recording.time_lost.clear();
    chunks = chunks_of(recording.file());
    BOOST_TEST(verdict_under_trust(with_signature(file_of(chunks), signature_in(file_of(honest)))) ==
               "corrupt");
    chunks.back().kind = ChunkKind::timed_end;
    BOOST_TEST(judged(file_of(chunks)) == "corrupt: the lost time is malformed");
}

BOOST_AUTO_TEST_CASE(a_takeover_can_be_neither_stripped_nor_changed_nor_added) {
    Recording recording = as_served(short_race());
    const std::vector<Chunk> plain = chunks_of(recording.file());
    const Takeover real{30, 1, {"p-3", "Green", {7}}};
    recording.takeovers = {real};
    const std::vector<Chunk> honest = chunks_of(recording.file());
    BOOST_TEST(verdict_under_trust(file_of(honest)) == "witnessed");
    BOOST_CHECK(under_trust(file_of(honest)).takeovers == recording.takeovers);

    const auto with_end = [](std::vector<Chunk> chunks, const std::vector<Chunk>& other) {
        chunks.back() = other.back();
        return verdict_under_trust(file_of(chunks));
    };
    BOOST_TEST(with_end(plain, honest) == "mismatch");
    BOOST_TEST(with_end(honest, plain) == "mismatch");
    for (const Takeover& other :
         {Takeover{31, 1, real.player}, Takeover{30, 0, real.player}, Takeover{30, 1, {"p-4", "Green", {7}}},
          Takeover{30, 1, {"p-3", "Grey", {7}}}, Takeover{30, 1, {"p-3", "Green", {}}}}) {
        recording.takeovers = {other};
        BOOST_TEST(with_end(chunks_of(recording.file()), honest) == "mismatch");
    }
    recording.takeovers = {{71, 1, real.player}};
    BOOST_TEST(judged(recording.file()) == "corrupt: a takeover comes after the race's end");
    recording.takeovers = {real, {29, 0, real.player}};
    BOOST_TEST(judged(recording.file()) == "corrupt: a takeover is malformed");
}

BOOST_AUTO_TEST_CASE(a_fingerprint_follows_the_driving_and_nothing_else) {
    const std::size_t winner = standings(served_race().race, served_race().last)[0].kart;
    const auto fingerprints = [](const Change& change) {
        Recording recording = changed(served_race(), change);
        race_again(recording);
        return under_trust(recording.file()).simulated.value().fingerprints;
    };
    const auto original = fingerprints([](Recording&) {});
    BOOST_TEST((original[0] != original[1]));
    BOOST_TEST((original == fingerprints([](Recording& r) {
                    r.occasion = {{"another", {{"p-3", "Green", {}}, {}}}};
                    for (Row& row : r.rows) {
                        row.inputs[0].set(1U << 6 | 1U << 15, true);
                        row.sources[0] = InputSource::bot;
                    }
                })));
    BOOST_TEST((original[winner] ==
                fingerprints([&](Recording& r) { r.rows.resize(rows_to_finish(r, winner)); })[winner]));
    BOOST_TEST((original[winner] != fingerprints([&](Recording& r) {
                    r.rows[rows_to_finish(r, winner) - 20].inputs[winner] = {-127, 0, button::b};
                })[winner]));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
