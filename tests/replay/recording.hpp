#pragma once

#include "local/local_race.hpp"
#include "replay/reader.hpp"
#include "replay/verifier.hpp"
#include "replay/writer.hpp"
#include "tests/race/hostile_tracks.hpp"
#include "tests/support/simulation.hpp"

// Replays to tamper with.

namespace kartstep::test {

inline const LoadedTrack& ring() {
    static const LoadedTrack track = must(load_track(ring_data()));
    return track;
}

inline Result<LoadedTrack> find_ring(const Digest& /*hash*/) {
    return ring();
}

inline Result<LoadedTrack> find_nothing(const Digest& /*hash*/) {
    return Problem{"nowhere"};
}

inline Race race_with(Setup setup, const LoadedTrack& track = ring()) {
    setup.track_hash = track.hash;
    return must(Race::create(std::move(setup), track.track));
}

/// A small ring on so many floors that a tick costs more than the default budget.
inline const LoadedTrack& costly_ring() {
    static const LoadedTrack track = [] {
        const std::array<Vec3, 3> under_ring{{{-52_fx, {}, -30_fx}, {52_fx, {}, -30_fx}, {{}, {}, 60_fx}}};
        return must(load_track(with_copies(ring_data(20_fx), under_ring, 19'000)));
    }();
    return track;
}

/// A race of bots with all that went into it and came out, for a test to change before it is written.
struct Recording {
    explicit Recording(Setup setup, const LoadedTrack& track = ring())
        : race{race_with(std::move(setup), track)} {
        const LocalDrivers drivers{std::vector(race.kart_count(), BotSkill::expert)};
        last = run_local_race(race, RacingLine{race.track()}, drivers,
                              [&](const Row& row, const RaceState& after, const Events&) {
                                  rows.push_back(row);
                                  states.push_back(after);
                              });
    }

    /// Every checksum and the digest are right, whatever has been changed.
    [[nodiscard]] Bytes file(TrackStorage storage = TrackStorage::by_hash) const {
        ReplayWriter writer{race, occasion, storage};
        for (std::size_t tick = 0; tick < rows.size(); ++tick) {
            writer.add(rows[tick], states[tick]);
        }
        for (const Takeover& takeover : takeovers) {
            writer.add_takeover(takeover);
        }
        writer.finish(last, "closed by the operator", witness, time_lost);
        return writer.take();
    }

    Race race;
    Occasion occasion;
    std::optional<ServerKey> witness;
    std::vector<Microseconds> time_lost;
    std::vector<Takeover> takeovers;
    std::vector<Row> rows;
    std::vector<RaceState> states;
    RaceState last;
};

/// Two karts, until the time runs out after 70 ticks.
inline Recording short_race() {
    Setup setup = setup_for(2);
    setup.countdown_ticks = 5;
    setup.time_limit_ticks = 65;
    return Recording{setup};
}

/// Two karts on the costly ring, for long enough to use up the work that a race has in advance.
inline const Recording& costly_race() {
    static const Recording recording = [] {
        Setup setup = setup_for(2);
        setup.countdown_ticks = 5;
        setup.laps = laps_max;
        setup.time_limit_ticks = 295;
        return Recording{setup, costly_ring()};
    }();
    return recording;
}

inline const Recording& whole_race() {
    static const Recording recording{setup_for(8)};
    return recording;
}

inline std::vector<Chunk> chunks_of(ByteView file) {
    std::vector<Chunk> chunks;
    for (ChunkReader reader{file}; reader.offset() < file.size();) {
        chunks.push_back(std::get<Chunk>(reader.next()));
    }
    return chunks;
}

/// With fresh checksums.
inline Bytes file_of(const std::vector<Chunk>& chunks) {
    ChunkWriter writer;
    for (const Chunk& chunk : chunks) {
        writer.add(chunk.kind, chunk.content);
    }
    return writer.take();
}

/// The verdict and its reason.
inline std::string judged(ByteView file, const TrackFinder& find_track = find_ring) {
    const Verification result = verify_replay(file, find_track);
    return std::string{verdict_name(result.verdict)} + ": " + result.reason;
}

inline const ServerKey& honest_key() {
    static const ServerKey key{KeyBytes{1}};
    return key;
}

/// The same driving, as a server would record two players who came with tokens.
inline Recording as_served(Recording recording) {
    recording.occasion = {
        {"race-1", {{"p-1", "Red", {}}, {"p-2", "Blue", {}}}}, 1'700'000'000'000, RoomKind::token};
    recording.witness = honest_key();
    for (Row& row : recording.rows) {
        row.sources = {};
    }
    return recording;
}

/// Both karts finish.
inline const Recording& served_race() {
    static const Recording recording = as_served(Recording{setup_for(2)});
    return recording;
}

}  // namespace kartstep::test
