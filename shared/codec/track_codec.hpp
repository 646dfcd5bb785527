#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "base/bytes.hpp"
#include "base/output_file.hpp"
#include "race/setup.hpp"
#include "track/track.hpp"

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

/// Validates, indexes and hashes.
[[nodiscard]] Result<LoadedTrack> load_track(TrackData data);

/// The bytes of a `.kstrack` file.
[[nodiscard]] Bytes encode_track(const TrackData& data);

/// Safe on any bytes. A hostile track can take minutes to build, so one with another hash than `expected` is
/// refused first.
[[nodiscard]] Result<LoadedTrack> decode_track(ByteView bytes, const std::optional<Digest>& expected = {});

}  // namespace kartstep
