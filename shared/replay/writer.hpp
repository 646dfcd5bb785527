#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "race/race.hpp"
#include "replay/chunks.hpp"
#include "replay/replay.hpp"

namespace kartstep {

enum class TrackStorage : std::uint8_t { by_hash, embedded };

/// Turns a race into the bytes of a `.ksr` file as it runs. It does no I/O: append what `take` returns to a
/// file, as often as suits.
class ReplayWriter {
public:
    /// Throws `InputError` if the occasion's `info` fails `validate`.
    explicit ReplayWriter(Race race, const Occasion& occasion = {},
                          TrackStorage storage = TrackStorage::by_hash);

    /// As `TrackStorage::embedded`, from what `pack_track` made of the race's track. Once, before any row.
    void embed_packed_track(ByteView frame);

    /// Each row of the race in turn, with the state that `step` made of it.
    void add(const Row& row, const RaceState& after);

    /// In the order of their ticks, up to `takeovers_max`; none may be later than the last row's end.
    void add_takeover(const Takeover& takeover);
    [[nodiscard]] std::size_t takeover_count() const { return takeover_count_; }

    /// Ends the file with the result; nothing may be added afterwards. If the race is not over, it is
    /// recorded as stopped, with up to `name_bytes_max` bytes of the reason. With `witness`, it is signed.
    /// A server gives `time_lost`, with an entry for each kart: see `Claim::time_lost`.
    void finish(const RaceState& last, std::string_view stop_reason = {},
                const std::optional<ServerKey>& witness = {}, std::span<const Microseconds> time_lost = {});

    /// The bytes made since the last call: whole chunks, which lag by under `chunk_rows_max` rows.
    [[nodiscard]] Bytes take() { return chunks_.take(); }

private:
    void write_rows();

    RunningDigest digest_;
    ChunkWriter chunks_;
    Race race_;
    Row last_written_;
    std::vector<Row> rows_;
    std::vector<std::uint64_t> state_hashes_;
    std::uint32_t tick_ = 0;
    std::size_t takeover_count_ = 0;
};

}  // namespace kartstep
