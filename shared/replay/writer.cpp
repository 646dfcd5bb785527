#include "replay/writer.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "codec/error.hpp"
#include "codec/flat_table.hpp"
#include "codec/row_codec.hpp"
#include "race/state_fields.hpp"
#include "replay_generated.h"

namespace kartstep {
namespace {

Bytes encode_header(const Race& race, const Occasion& occasion) {
    flatbuffers::FlatBufferBuilder builder;
    const auto setup = builder.CreateVector(encode_setup(race.setup(), occasion.info));
    const auto track_name = builder.CreateString(race.track().data().name);
    return finish_table(builder, stored::CreateReplayHeader(builder, setup, track_name, occasion.started_at,
                                                            static_cast<std::uint8_t>(occasion.room),
                                                            occasion.strict, occasion.seed_is_fixed));
}

Bytes encode_claim(const Claim& claim) {
    std::vector<stored::ReplayStanding> standings;
    standings.reserve(claim.standings.size());
    for (const Standing& row : claim.standings) {
        standings.emplace_back(row.time, row.best_lap, row.distance.raw(), row.respawns, row.kart, row.place,
                               row.laps_done, row.finished);
    }
    flatbuffers::FlatBufferBuilder builder;
    const auto stop_reason = builder.CreateString(claim.stop_reason);
    const auto table = builder.CreateVectorOfStructs(standings);
    const auto digest = builder.CreateVector(claim.digest.data(), claim.digest.size());
    flatbuffers::Offset<flatbuffers::Vector<std::uint8_t>> signer;
    flatbuffers::Offset<flatbuffers::Vector<std::uint8_t>> signature;
    if (claim.signature) {
        signer =
            builder.CreateVector(claim.signature->signer.bytes.data(), claim.signature->signer.bytes.size());
        signature = builder.CreateVector(claim.signature->bytes.data(), claim.signature->bytes.size());
    }
    flatbuffers::Offset<flatbuffers::Vector<std::int64_t>> time_lost;
    if (!claim.time_lost.empty()) {
        time_lost = builder.CreateVector(claim.time_lost);
    }
    return finish_table(
        builder, stored::CreateReplayEnd(builder, static_cast<std::uint8_t>(claim.end), stop_reason,
                                         claim.final_hash, table, digest, signer, signature, time_lost));
}

}  // namespace

ReplayWriter::ReplayWriter(Race race, const Occasion& occasion, TrackStorage storage)
    : digest_{{race.setup(), race.track().data().name, occasion}}, race_{std::move(race)} {
    if (const std::optional<Problem> problem = validate(occasion.info, race_.kart_count())) {
        throw InputError{"the replay", problem->message};
    }
    rows_.reserve(chunk_rows_max);
    chunks_.add(ChunkKind::header, encode_header(race_, occasion));
    if (storage == TrackStorage::embedded) {
        embed_packed_track(pack_track(race_.track().data()));
    }
}

void ReplayWriter::embed_packed_track(ByteView frame) {
    assert(tick_ == 0);
    chunks_.add_frame(ChunkKind::track, frame);
}

void ReplayWriter::add(const Row& row, const RaceState& after) {
    ++tick_;
    assert(after.tick == tick_);
    rows_.push_back(row);
    digest_.add_row(row);
    if (tick_ % state_hash_period == 0) {
        digest_.add_state_hash(state_hashes_.emplace_back(hash_state(race_, after)));
    }
    if (rows_.size() == chunk_rows_max) {
        write_rows();
    }
}

void ReplayWriter::add_takeover(const Takeover& takeover) {
    assert(takeover_count_ < takeovers_max && takeover.kart < race_.kart_count());
    ++takeover_count_;
    digest_.add_takeover(takeover);
    flatbuffers::FlatBufferBuilder builder;
    const auto id = builder.CreateString(takeover.player.id);
    const auto name = builder.CreateString(takeover.player.name);
    const auto data = add_bytes(builder, takeover.player.data);
    chunks_.add(ChunkKind::takeover,
                finish_table(builder, stored::CreateReplayTakeover(builder, takeover.tick, takeover.kart, id,
                                                                   name, data)));
}

void ReplayWriter::finish(const RaceState& last, std::string_view stop_reason,
                          const std::optional<ServerKey>& witness, std::span<const Microseconds> time_lost) {
    assert(time_lost.empty() || time_lost.size() == race_.kart_count());
    assert(last.tick == tick_);
    if (!rows_.empty()) {
        write_rows();
    }
    Claim claim{.end = last.end,
                .stop_reason = std::string{stop_reason.substr(0, last.over() ? 0 : name_bytes_max)},
                .final_hash = hash_state(race_, last),
                .standings = standings(race_, last)};
    for (const Microseconds lost : time_lost) {
        claim.time_lost.push_back(std::max<Microseconds>(lost, 0));
    }
    claim.digest = digest_.finish(claim);
    if (witness) {
        claim.signature = sign(*witness, replay_signature_domain, claim.digest);
    }
    chunks_.add(time_lost.empty() ? ChunkKind::end : ChunkKind::timed_end, encode_claim(claim));
}

void ReplayWriter::write_rows() {
    flatbuffers::FlatBufferBuilder builder;
    const auto hashes = builder.CreateVector(state_hashes_);
    const auto rows = builder.CreateVector(encode_rows(rows_, race_.kart_count(), last_written_));
    const auto count = static_cast<std::uint8_t>(rows_.size());
    chunks_.add(ChunkKind::rows,
                finish_table(builder, stored::CreateReplayRows(builder, count, rows, hashes)));
    last_written_ = rows_.back();
    rows_.clear();
    state_hashes_.clear();
}

}  // namespace kartstep
