#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "base/bytes.hpp"
#include "codec/integers.hpp"

// For the few layouts that are not FlatBuffers, because they are frozen, authenticated byte for byte, or
// written by other people's code.

namespace kartstep {

inline void append_bytes(Bytes& bytes, ByteView more) {
    const auto size = static_cast<std::ptrdiff_t>(bytes.size());
    bytes.resize(bytes.size() + more.size());
    std::ranges::copy(more, bytes.begin() + size);
}

/// Reads fields one after another. Past the end they are empty or zero, and `overran` tells.
class FieldReader {
public:
    explicit FieldReader(ByteView bytes) : rest_{bytes} {}

    [[nodiscard]] ByteView bytes(std::size_t size) {
        if (size > rest_.size()) {
            overran_ = true;
            return {};
        }
        return std::exchange(rest_, rest_.subspan(size)).first(size);
    }

    template <std::size_t Size>
    [[nodiscard]] std::array<std::uint8_t, Size> array() {
        std::array<std::uint8_t, Size> result{};
        std::ranges::copy(bytes(Size), result.begin());
        return result;
    }

    /// Little-endian.
    template <class Integer>
    [[nodiscard]] Integer integer() {
        return static_cast<Integer>(read_little_endian(bytes(sizeof(Integer))));
    }

    [[nodiscard]] ByteView rest() const { return rest_; }
    [[nodiscard]] bool overran() const { return overran_; }

private:
    ByteView rest_;
    bool overran_ = false;
};

}  // namespace kartstep
