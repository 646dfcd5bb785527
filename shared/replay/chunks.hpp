#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <variant>

#include "codec/digest.hpp"
#include "codec/track_codec.hpp"
#include "replay/verdict.hpp"

// The container of a `.ksr` file: a preamble, then compressed chunks, each with a checksum of the whole file
// so far. It is only ever appended to, so whatever a crash leaves can be read up to its last whole chunk.

namespace kartstep {

/// What a file starts with, before its version. A transfer that treats it as text changes one of these bytes.
inline constexpr std::string_view replay_mark = "\x89KSR\r\n\x1a";
inline constexpr std::uint8_t replay_format_version = 1;

/// Room for the largest track and the longest race.
inline constexpr std::size_t replay_bytes_max = baked_track_bytes_max + (std::size_t{32} << 20);

/// Two seconds: the most that a crash can lose.
inline constexpr std::size_t chunk_rows_max = std::size_t{2} * ticks_per_second;

enum class ChunkKind : std::uint8_t {
    header = 'H',
    track = 'T',
    rows = 'R',
    end = 'E',
    /// An end with `Claim::time_lost`. A reader that would leave that out of the digest does not know the
    /// kind, and so says `unsupported` and not `mismatch`.
    timed_end = 'F',
    takeover = 'P',
};

struct Chunk {
    ChunkKind kind = ChunkKind::header;
    Bytes content;  ///< Decompressed.
};

/// The frame of a track's chunk. It takes long for a large track, so make it once for many replays.
[[nodiscard]] Bytes pack_track(const TrackData& data);

class ChunkWriter {
public:
    ChunkWriter();

    void add(ChunkKind kind, ByteView content);
    /// With the content already in a zstd frame.
    void add_frame(ChunkKind kind, ByteView frame);

    /// The bytes made since the last call.
    [[nodiscard]] Bytes take();

private:
    Hasher checksum_;
    Bytes pending_;
};

/// Safe on any bytes, which must outlive it.
class ChunkReader {
public:
    explicit ChunkReader(ByteView file);

    /// The next chunk, whose checksum is right and whose size suits its kind. At the end of the file the
    /// fault is `incomplete`.
    [[nodiscard]] std::variant<Chunk, Fault> next();

    /// Where the next chunk starts.
    [[nodiscard]] std::size_t offset() const { return offset_; }

private:
    ByteView file_;
    Hasher checksum_;
    std::size_t offset_ = 0;
};

}  // namespace kartstep
