// Replays, into the verifier. An input is tried as a file, and also as a list of chunks that get fresh
// checksums, as a hostile file's would be: a kind, a 2-byte size and the content for each.

#include <algorithm>
#include <array>
#include <stdexcept>

#include "codec/integers.hpp"
#include "content/tracks.hpp"
#include "race/step.hpp"
#include "replay/reader.hpp"
#include "replay/verifier.hpp"
#include "replay/writer.hpp"
#include "tests/fuzz/target.hpp"

namespace kartstep::fuzz {
namespace {

constexpr std::size_t listed_head_bytes = 3;

const ServerKey& witness() {
    static const ServerKey key{KeyBytes{1}};
    return key;
}

Result<LoadedTrack> find_default_track(const Digest& /*hash*/) {
    static const LoadedTrack track = *builtin_track(default_track_name);
    return track;
}

Bytes record_signed_race() {
    const LoadedTrack track = *find_default_track({});
    const Race race = *Race::create({.track_hash = track.hash,
                                     .countdown_ticks = 5,
                                     .time_limit_ticks = 65,
                                     .vehicles = {{.name = "kart"}},
                                     .karts = {{0, 0}, {0, 1}}},
                                    track.track);
    ReplayWriter writer{race, {{"race", {2, {"id", "name", {1}}}}, 1, RoomKind::token}};
    Events events;
    RaceState state = initial_state(race);
    while (!state.over()) {
        Row row{.command_count = state.tick == 20 ? std::uint8_t{1} : std::uint8_t{0}};
        row.inputs[0] = {static_cast<std::int8_t>(state.tick), 0, button::a};
        step(race, state, row, events);
        writer.add(row, state);
    }
    writer.finish(state, {}, witness(), std::array<Microseconds, 2>{1000, 2000});
    return writer.take();
}

const Bytes& signed_race() {
    static const Bytes file = record_signed_race();
    return file;
}

Bytes list_chunks(ByteView file) {
    Bytes list;
    for (ChunkReader reader{file}; reader.offset() < file.size();) {
        const Chunk chunk = std::get<Chunk>(reader.next());
        list.push_back(static_cast<std::uint8_t>(chunk.kind));
        append_little_endian(list, chunk.content.size(), listed_head_bytes - 1);
        list.insert(list.end(), chunk.content.begin(), chunk.content.end());
    }
    return list;
}

Bytes file_of_list(ByteView list) {
    ChunkWriter writer;
    while (list.size() >= listed_head_bytes) {
        const auto stated =
            static_cast<std::size_t>(read_little_endian(list.subspan(1, listed_head_bytes - 1)));
        const std::size_t size = std::min(stated, list.size() - listed_head_bytes);
        writer.add(static_cast<ChunkKind>(list[0]), list.subspan(listed_head_bytes, size));
        list = list.subspan(listed_head_bytes + size);
    }
    return writer.take();
}

void judge(ByteView file) {
    if (verify_replay(file, find_default_track, {.trusted = {witness().public_key()}}).verdict !=
        Verdict::witnessed) {
        return;
    }
    static const Replay honest = *read_replay(signed_race()).replay;
    const Replay replay = *read_replay(file).replay;
    if (replay.header.setup != honest.header.setup || replay.header.occasion != honest.header.occasion ||
        replay.header.track_name != honest.header.track_name || replay.rows != honest.rows ||
        replay.claim->time_lost != honest.claim->time_lost) {
        throw std::logic_error{"a race that was never signed is witnessed"};
    }
}

}  // namespace

void exercise(std::string_view input) {
    judge(bytes_of(input));
    judge(file_of_list(bytes_of(input)));
}

}  // namespace kartstep::fuzz

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t size_max,
                                               unsigned seed) {
    static const kartstep::Bytes list = kartstep::fuzz::list_chunks(kartstep::fuzz::signed_race());
    const kartstep::Bytes& real = seed % 2 == 0 ? list : kartstep::fuzz::signed_race();
    return kartstep::fuzz::mutate_or_seed({data, size_max}, size, real);
}
