#include "server/fleet/blobs.hpp"

#include <algorithm>

#include "codec/digest.hpp"
#include "codec/text.hpp"

namespace kartstep {
namespace {

std::string chunk_subject(const std::string& shelf, const BlobId& id, std::size_t offset) {
    return shelf + '.' + to_hex(id.hash) + '.' + std::to_string(offset / blob_chunk_bytes);
}

}  // namespace

BlobId blob_id(ByteView content) {
    Hasher hasher{"kartstep blob"};
    hasher.add_bytes(content);
    return {hasher.digest(), content.size()};
}

BlobId store_blob(Broker& broker, const std::string& shelf, ByteView content) {
    const BlobId id = blob_id(content);
    for (std::size_t offset = 0; offset < content.size(); offset += blob_chunk_bytes) {
        broker.store(chunk_subject(shelf, id, offset),
                     content.subspan(offset, std::min(blob_chunk_bytes, content.size() - offset)));
    }
    return id;
}

void remove_blob(Broker& broker, const std::string& stream, const std::string& shelf, const BlobId& id) {
    for (std::size_t offset = 0; offset < id.size; offset += blob_chunk_bytes) {
        broker.purge(stream, chunk_subject(shelf, id, offset));
    }
}

std::optional<Bytes> fetch_blob(Broker& broker, const std::string& stream, const std::string& shelf,
                                const BlobId& id) {
    Bytes content;
    while (content.size() < id.size) {
        const std::optional<BrokerMessage> chunk =
            broker.last_stored(stream, chunk_subject(shelf, id, content.size()));
        if (!chunk ||
            chunk->data.size() != std::min<std::uint64_t>(blob_chunk_bytes, id.size - content.size())) {
            return std::nullopt;
        }
        content.insert(content.end(), chunk->data.begin(), chunk->data.end());
    }
    return blob_id(content) == id ? std::optional{std::move(content)} : std::nullopt;
}

}  // namespace kartstep
