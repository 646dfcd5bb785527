#include "replay/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "codec/flat_table.hpp"
#include "codec/row_codec.hpp"
#include "replay/chunks.hpp"
#include "replay_generated.h"

namespace kartstep {
namespace {

Fault corrupt(std::string reason) {
    return {Verdict::corrupt, std::move(reason)};
}

/// FlatBuffers' verifier checks the alignment of a vector's length, but not that of 8-byte elements.
template <class Element>
bool is_aligned(const flatbuffers::Vector<Element>& list) {
    return list.size() == 0 || reinterpret_cast<std::uintptr_t>(list.Data()) % sizeof(std::uint64_t) == 0;
}

std::optional<Fault> read_header(const Bytes& content, std::optional<Replay>& replay) {
    const auto* const table = verified_table<stored::ReplayHeader>(content);
    if (table == nullptr || field_string(table->track_name()).size() > name_bytes_max) {
        return corrupt("the header is malformed");
    }
    const Result<SetupAndInfo> race = decode_setup(field_bytes(table->setup()));
    if (!race) {
        return Fault{
            needs_later_physics(field_bytes(table->setup())) ? Verdict::unsupported : Verdict::corrupt,
            race.problem().message};
    }
    if (table->room() >= room_kind_names.size()) {
        return Fault{Verdict::unsupported, "the room is of a kind that this build does not know"};
    }
    replay.emplace().header = {race->setup,
                               field_string(table->track_name()),
                               {.info = race->info,
                                .started_at = table->started_at(),
                                .room = static_cast<RoomKind>(table->room()),
                                .strict = table->strict(),
                                .seed_is_fixed = table->seed_is_fixed()}};
    return std::nullopt;
}

std::optional<Fault> read_rows(const Bytes& content, Replay& replay) {
    const auto* const table = verified_table<stored::ReplayRows>(content);
    if (table == nullptr || table->count() == 0 || table->count() > chunk_rows_max ||
        !is_aligned(*table->state_hashes())) {
        return corrupt("a chunk of rows is malformed");
    }
    const Setup& setup = replay.header.setup;
    const std::size_t ticks = replay.rows.size() + table->count();
    const std::size_t ticks_allowed = setup.countdown_ticks + setup.time_limit_ticks;
    if (ticks > ticks_allowed) {
        return corrupt("the rows go on past the time limit");
    }
    if (replay.state_hashes.size() + table->state_hashes()->size() != ticks / state_hash_period) {
        return corrupt("a chunk has the wrong number of state hashes");
    }
    const Result<std::vector<Row>> rows =
        decode_rows(field_bytes(table->rows()), table->count(), setup.karts.size(),
                    replay.rows.empty() ? Row{} : replay.rows.back());
    if (!rows) {
        return corrupt(rows.problem().message);
    }
    // In step with the rows that the file really has, and never past the most that it may have.
    if (ticks > replay.rows.capacity()) {
        replay.rows.reserve(std::min(2 * ticks, ticks_allowed));
    }
    replay.rows.insert(replay.rows.end(), rows->begin(), rows->end());
    for (const std::uint64_t hash : *table->state_hashes()) {
        replay.state_hashes.push_back(hash);
    }
    return std::nullopt;
}

std::optional<Fault> read_takeover(const Bytes& content, Replay& replay) {
    const auto* const table = verified_table<stored::ReplayTakeover>(content);
    if (table == nullptr || table->kart() >= replay.header.setup.karts.size() ||
        (!replay.takeovers.empty() && table->tick() < replay.takeovers.back().tick)) {
        return corrupt("a takeover is malformed");
    }
    const ByteView data = field_bytes(table->data());
    Player player{field_string(table->player_id()), field_string(table->name()), {data.begin(), data.end()}};
    if (const std::optional<Problem> problem = validate(RaceInfo{.players = {player}}, 1)) {
        return corrupt("a takeover is malformed: " + problem->message);
    }
    if (replay.takeovers.size() == takeovers_max) {
        return corrupt(fmt::format("a race may have at most {} takeovers", takeovers_max));
    }
    replay.takeovers.push_back({table->tick(), table->kart(), std::move(player)});
    return std::nullopt;
}

std::optional<Fault> read_claim(const Chunk& chunk, Replay& replay) {
    const auto* const table = verified_table<stored::ReplayEnd>(chunk.content);
    if (table == nullptr || table->end() >= race_end_names.size() ||
        field_string(table->stop_reason()).size() > name_bytes_max ||
        table->digest()->size() != Digest{}.size() ||
        table->standings()->size() != replay.header.setup.karts.size() || !is_aligned(*table->standings())) {
        return corrupt("the result is malformed");
    }
    if (!replay.takeovers.empty() && replay.takeovers.back().tick > replay.rows.size()) {
        return corrupt("a takeover comes after the race's end");
    }
    Claim claim{.end = static_cast<RaceEnd>(table->end()),
                .stop_reason = field_string(table->stop_reason()),
                .final_hash = table->final_hash()};
    for (const stored::ReplayStanding* const row : *table->standings()) {
        claim.standings.push_back({.kart = row->kart(),
                                   .place = row->place(),
                                   .finished = row->finished(),
                                   .laps_done = row->laps_done(),
                                   .time = row->time(),
                                   .best_lap = row->best_lap(),
                                   .respawns = row->respawns(),
                                   .distance = Fixed::from_raw(row->distance())});
    }
    std::ranges::copy(field_bytes(table->digest()), claim.digest.begin());
    if (table->signer() != nullptr || table->signature() != nullptr) {
        Signature& signature = claim.signature.emplace();
        const ByteView signer = field_bytes(table->signer());
        const ByteView bytes = field_bytes(table->signature());
        if (signer.size() != signature.signer.bytes.size() || bytes.size() != signature.bytes.size()) {
            return corrupt("the signature is malformed");
        }
        std::ranges::copy(signer, signature.signer.bytes.begin());
        std::ranges::copy(bytes, signature.bytes.begin());
    }
    if (chunk.kind == ChunkKind::timed_end) {
        const auto* const lost = table->time_lost();
        if (lost == nullptr || lost->size() != claim.standings.size() || !is_aligned(*lost) ||
            std::any_of(lost->begin(), lost->end(), [](Microseconds time) { return time < 0; })) {
            return corrupt("the lost time is malformed");
        }
        claim.time_lost.assign(lost->begin(), lost->end());
    }
    replay.claim = std::move(claim);
    return std::nullopt;
}

/// The order is a header, perhaps a track, any number of chunks of rows and takeovers, and the end.
std::optional<Fault> read_chunk(Chunk chunk, std::optional<Replay>& replay) {
    if (chunk.kind == ChunkKind::header && !replay) {
        return read_header(chunk.content, replay);
    }
    if (chunk.kind == ChunkKind::track && replay && !replay->embedded_track && replay->rows.empty()) {
        replay->embedded_track = std::move(chunk.content);
        return std::nullopt;
    }
    if (chunk.kind == ChunkKind::rows && replay) {
        return read_rows(chunk.content, *replay);
    }
    if (chunk.kind == ChunkKind::takeover && replay) {
        return read_takeover(chunk.content, *replay);
    }
    if ((chunk.kind == ChunkKind::end || chunk.kind == ChunkKind::timed_end) && replay) {
        return read_claim(chunk, *replay);
    }
    return corrupt("a chunk is out of order");
}

}  // namespace

ReplayReading read_replay(ByteView file) {
    ReplayReading reading;
    ChunkReader chunks{file};
    while (!reading.fault && !(reading.replay && reading.replay->claim)) {
        std::variant<Chunk, Fault> next = chunks.next();
        if (Fault* const fault = std::get_if<Fault>(&next)) {
            reading.fault = std::move(*fault);
        } else {
            reading.fault = read_chunk(std::get<Chunk>(std::move(next)), reading.replay);
        }
    }
    if (!reading.fault && chunks.offset() != file.size()) {
        reading.fault = corrupt(fmt::format("byte {}: something follows the race's result", chunks.offset()));
    }
    return reading;
}

}  // namespace kartstep
