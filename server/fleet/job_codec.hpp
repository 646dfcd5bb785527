#pragma once

#include <algorithm>

#include "codec/error.hpp"
#include "codec/flat_table.hpp"
#include "fleet_generated.h"
#include "server/fleet/blobs.hpp"

// Parts of schema/fleet.fbs that every kind of job uses. For .cpp files only.

namespace kartstep {

/// The root of a message from the broker. Throws `InputError`, which calls it `what`.
template <class Table>
[[nodiscard]] const Table& fleet_table(const Bytes& bytes, std::string_view what) {
    const auto* const table = verified_table<Table>(bytes);
    if (table == nullptr) {
        throw InputError{std::string{what} + " is malformed"};
    }
    return *table;
}

/// A hash or a key. Throws `InputError`.
[[nodiscard]] inline Digest digest_from(ByteView bytes) {
    Digest digest{};
    if (bytes.size() != digest.size()) {
        throw InputError{"a hash or a key has the wrong size"};
    }
    std::ranges::copy(bytes, digest.begin());
    return digest;
}

[[nodiscard]] inline flatbuffers::Offset<fleet::Blob> add_blob_id(flatbuffers::FlatBufferBuilder& builder,
                                                                  const BlobId& id) {
    return fleet::CreateBlob(builder, add_bytes(builder, id.hash), id.size);
}

/// Throws `InputError`.
[[nodiscard]] inline BlobId read_blob_id(const fleet::Blob& blob, std::size_t bytes_max) {
    if (blob.size() > bytes_max) {
        throw InputError{"a blob exceeds " + std::to_string(bytes_max) + " bytes"};
    }
    return {digest_from(field_bytes(blob.hash())), blob.size()};
}

}  // namespace kartstep
