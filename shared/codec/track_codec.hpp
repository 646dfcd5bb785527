#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "base/bytes.hpp"
#include "base/output_file.hpp"
#include "race/setup.hpp"
#include "track/track.hpp"
#include "track/work.hpp"

namespace kartstep {

inline constexpr std::size_t baked_track_bytes_max = std::size_t{128} << 20;
inline constexpr FileKind baked_track_file{.name = "a baked track", .mark = "KSTK", .mark_offset = 4};

/// A track ready to race on, with the hash that setups name it by.
struct LoadedTrack {
    std::shared_ptr<const Track> track;
    Digest hash{};
};

/// Covers the content but not the name, nor how a file or an index lays it out.
[[nodiscard]] Digest track_hash(const TrackData& data);

/// Validates, indexes and hashes. `work` is as for `Track::build`.
[[nodiscard]] Result<LoadedTrack> load_track(TrackData data, Work* work = nullptr);

/// The bytes of a `.kstrack` file.
[[nodiscard]] Bytes encode_track(const TrackData& data);

/// Safe on any bytes. A hostile track can take minutes to build, so one with another hash than `expected` is
/// refused first, and a stranger's should be given a limit in `work`, which is as for `Track::build`.
[[nodiscard]] Result<LoadedTrack> decode_track(ByteView bytes, const std::optional<Digest>& expected = {},
                                               Work* work = nullptr);

/// The size beyond which `decode_track` finds a file over `work_limit` without reading it. Do not unpack or
/// fetch a larger one.
[[nodiscard]] constexpr std::uint64_t baked_track_bytes_within(std::uint64_t work_limit) {
    return work_limit / (2 * Work::per_byte);
}

}  // namespace kartstep
