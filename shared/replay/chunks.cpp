#include "replay/chunks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>
#include <optional>
#include <utility>

#include "codec/compression.hpp"
#include "codec/integers.hpp"
#include "codec/setup_codec.hpp"

namespace kartstep {
namespace {

constexpr std::array<std::uint8_t, 8> preamble{0x89, 'K', 'S', 'R', '\r', '\n', 0x1a, replay_format_version};
constexpr std::string_view checksum_domain = "kartstep replay file";

constexpr std::size_t size_bytes = 4;
/// The kind, the size and a check byte, which tells a damaged size from a file that was cut short.
constexpr std::size_t head_bytes = 1 + size_bytes + 1;
constexpr std::size_t checksum_bytes = 8;

std::uint8_t check_byte(ByteView kind_and_size) {
    return std::accumulate(kind_and_size.begin(), kind_and_size.end(), std::uint8_t{0xff},
                           std::bit_xor<std::uint8_t>{});
}

/// In proportion to the frame, so that a small file cannot ask for much memory. Real tracks shrink far less.
std::size_t track_bytes_max(std::size_t frame_bytes) {
    constexpr std::uint64_t always_allowed = std::uint64_t{1} << 20;
    constexpr std::uint64_t ratio_max = 32;
    return static_cast<std::size_t>(
        std::min<std::uint64_t>(always_allowed + ratio_max * frame_bytes, baked_track_bytes_max));
}

/// A zstd frame of raw blocks (RFC 8878), which the library has no call to make.
Bytes uncompressed_frame(ByteView content) {
    constexpr std::size_t block_bytes_max = std::size_t{128} << 10;
    Bytes frame{0x28, 0xb5, 0x2f, 0xfd, 0xa0};  // The magic number; one segment, with a 4-byte size.
    append_little_endian(frame, content.size(), 4);
    while (!content.empty()) {
        const ByteView block = content.first(std::min(content.size(), block_bytes_max));
        content = content.subspan(block.size());
        append_little_endian(frame, block.size() << 3U | (content.empty() ? 1U : 0U), 3);
        frame.insert(frame.end(), block.begin(), block.end());
    }
    return frame;
}

/// Empty for a kind that this build does not know.
std::optional<std::size_t> content_bytes_max(ChunkKind kind, std::size_t frame_bytes) {
    constexpr std::size_t table_bytes_max = std::size_t{16} << 10;
    switch (kind) {
        case ChunkKind::header:
            return setup_bytes_max + table_bytes_max;
        case ChunkKind::track:
            return track_bytes_max(frame_bytes);
        case ChunkKind::rows:
        case ChunkKind::end:
        case ChunkKind::timed_end:
        case ChunkKind::takeover:
            return table_bytes_max;
    }
    return std::nullopt;
}

std::optional<Fault> check_preamble(ByteView file) {
    const std::size_t compared = std::min(file.size(), preamble.size() - 1);
    if (!std::ranges::equal(file.first(compared), ByteView{preamble}.first(compared))) {
        return Fault{Verdict::corrupt, "this is not a Kartstep replay"};
    }
    if (file.size() < preamble.size()) {
        return Fault{Verdict::incomplete, fmt::format("the file has only {} bytes", file.size())};
    }
    if (const std::uint8_t version = file[compared]; version != replay_format_version) {
        return Fault{Verdict::unsupported,
                     fmt::format("the file has format version {}, and this build reads {}", version,
                                 replay_format_version)};
    }
    return std::nullopt;
}

}  // namespace

Bytes pack_track(const TrackData& data) {
    const Bytes content = encode_track(data);
    const Bytes frame = compress(content);
    return content.size() <= track_bytes_max(frame.size()) ? frame : uncompressed_frame(content);
}

ChunkWriter::ChunkWriter() : checksum_{checksum_domain}, pending_{preamble.begin(), preamble.end()} {
    checksum_.add_bytes(preamble);
}

void ChunkWriter::add(ChunkKind kind, ByteView content) {
    add_frame(kind, compress(content));
}

void ChunkWriter::add_frame(ChunkKind kind, ByteView frame) {
    const std::size_t start = pending_.size();
    pending_.push_back(static_cast<std::uint8_t>(kind));
    append_little_endian(pending_, frame.size(), size_bytes);
    pending_.push_back(check_byte(ByteView{pending_}.subspan(start)));
    pending_.insert(pending_.end(), frame.begin(), frame.end());
    checksum_.add_bytes(ByteView{pending_}.subspan(start));
    const Digest digest = checksum_.digest();
    pending_.insert(pending_.end(), digest.begin(), digest.begin() + checksum_bytes);
}

Bytes ChunkWriter::take() {
    return std::exchange(pending_, {});
}

ChunkReader::ChunkReader(ByteView file) : file_{file}, checksum_{checksum_domain} {
    checksum_.add_bytes(preamble);
}

std::variant<Chunk, Fault> ChunkReader::next() {
    if (offset_ == 0) {
        if (std::optional<Fault> fault = check_preamble(file_)) {
            return *std::move(fault);
        }
        offset_ = preamble.size();
    }
    const auto fault = [this](Verdict verdict, std::string_view cause) {
        return Fault{verdict, fmt::format("byte {}: {}", offset_, cause)};
    };
    const ByteView rest = file_.subspan(offset_);
    if (rest.size() < head_bytes + checksum_bytes) {
        return fault(Verdict::incomplete, "the file ends before the race's result");
    }
    const std::uint64_t size = read_little_endian(rest.subspan(1, size_bytes));
    if (check_byte(rest.first(head_bytes - 1)) != rest[head_bytes - 1] || size > replay_bytes_max) {
        return fault(Verdict::corrupt, "a chunk's head is damaged");
    }
    if (size > rest.size() - head_bytes - checksum_bytes) {
        return fault(Verdict::incomplete, "the file ends inside a chunk");
    }
    const ByteView stored = rest.first(head_bytes + static_cast<std::size_t>(size));
    checksum_.add_bytes(stored);
    const Digest digest = checksum_.digest();
    if (!std::ranges::equal(rest.subspan(stored.size(), checksum_bytes),
                            ByteView{digest}.first(checksum_bytes))) {
        return fault(Verdict::corrupt, "a chunk fails its checksum");
    }
    const auto kind = static_cast<ChunkKind>(rest[0]);
    const std::optional<std::size_t> bytes_max = content_bytes_max(kind, stored.size() - head_bytes);
    if (!bytes_max) {
        return fault(Verdict::unsupported, "a chunk is of a kind that this build does not know");
    }
    Result<Bytes> content = decompress(stored.subspan(head_bytes), *bytes_max);
    if (!content) {
        return fault(Verdict::corrupt, content.problem().message);
    }
    offset_ += stored.size() + checksum_bytes;
    return Chunk{kind, *std::move(content)};
}

}  // namespace kartstep
