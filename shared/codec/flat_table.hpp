#pragma once

#include <flatbuffers/flatbuffers.h>

#include <string>

#include "base/bytes.hpp"

// FlatBuffers is slow to compile: include this from .cpp files only.

namespace kartstep {

/// The root of a FlatBuffer that has passed the verifier; null if it has not. It points into `bytes`, which
/// must be aligned to 8, as a whole vector is.
template <class Table>
[[nodiscard]] const Table* verified_table(ByteView bytes, const char* identifier = nullptr) {
    if (bytes.size() < 2 * sizeof(flatbuffers::uoffset_t) || bytes.size() >= FLATBUFFERS_MAX_BUFFER_SIZE) {
        return nullptr;
    }
    flatbuffers::Verifier verifier{bytes.data(), bytes.size()};
    return verifier.VerifyBuffer<Table>(identifier) ? flatbuffers::GetRoot<Table>(bytes.data()) : nullptr;
}

template <class Table>
[[nodiscard]] Bytes finish_table(flatbuffers::FlatBufferBuilder& builder, flatbuffers::Offset<Table> root,
                                 const char* identifier = nullptr) {
    builder.Finish(root, identifier);
    return {builder.GetBufferPointer(), builder.GetBufferPointer() + builder.GetSize()};
}

/// An empty field is left out.
[[nodiscard]] inline flatbuffers::Offset<flatbuffers::Vector<std::uint8_t>> add_bytes(
    flatbuffers::FlatBufferBuilder& builder, ByteView bytes) {
    return bytes.empty() ? 0 : builder.CreateVector(bytes.data(), bytes.size());
}

/// An absent field reads as empty.
[[nodiscard]] inline ByteView field_bytes(const flatbuffers::Vector<std::uint8_t>* field) {
    return field != nullptr ? ByteView{field->data(), field->size()} : ByteView{};
}

[[nodiscard]] inline std::string field_string(const flatbuffers::String* field) {
    return field != nullptr ? field->str() : std::string{};
}

}  // namespace kartstep
