#pragma once

#include <optional>
#include <string>

#include "race/setup.hpp"
#include "server/fleet/broker.hpp"

// Content of any size in a stream, named by its hash. Chunk N, from 0, is the last message on the subject
// SHELF.HASH.N, where SHELF is a subject of the caller's choice and HASH is in hexadecimal.

namespace kartstep {

/// Every chunk but the last has this size, which leaves room under NATS's usual limit of 1 MiB.
inline constexpr std::size_t blob_chunk_bytes = std::size_t{512} << 10;

struct BlobId {
    Digest hash{};
    std::uint64_t size = 0;

    auto operator<=>(const BlobId&) const = default;
};

[[nodiscard]] BlobId blob_id(ByteView content);

/// Storing it again renews its age. The stream that takes `shelf.>` should keep one message a subject.
BlobId store_blob(Broker& broker, const std::string& shelf, ByteView content);

void remove_blob(Broker& broker, const std::string& stream, const std::string& shelf, const BlobId& id);

/// Empty if a chunk is gone, or the content does not match `id`. The caller bounds `id.size`.
[[nodiscard]] std::optional<Bytes> fetch_blob(Broker& broker, const std::string& stream,
                                              const std::string& shelf, const BlobId& id);

}  // namespace kartstep
