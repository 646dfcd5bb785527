#include "codec/integers.hpp"

namespace kartstep {
namespace {

constexpr std::uint8_t more_follows = 0x80;

}  // namespace

void append_little_endian(Bytes& bytes, std::uint64_t value, std::size_t size) {
    for (std::size_t i = 0; i < size; ++i) {
        bytes.push_back(static_cast<std::uint8_t>(value >> (8 * i)));
    }
}

std::uint64_t read_little_endian(ByteView bytes) {
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        value |= std::uint64_t{bytes[i]} << (8 * i);
    }
    return value;
}

Bytes pack_integers(std::span<const std::int64_t> values) {
    Bytes bytes;
    for (const std::int64_t value : values) {
        std::uint64_t code = static_cast<std::uint64_t>(value) << 1 ^ static_cast<std::uint64_t>(value >> 63);
        for (; code >= more_follows; code >>= 7) {
            bytes.push_back(static_cast<std::uint8_t>(code | more_follows));
        }
        bytes.push_back(static_cast<std::uint8_t>(code));
    }
    return bytes;
}

Result<std::vector<std::int64_t>> unpack_integers(ByteView bytes) {
    std::vector<std::int64_t> values;
    std::uint64_t code = 0;
    int shift = 0;
    for (const std::uint8_t byte : bytes) {
        if ((shift > 0 && byte == 0) || (shift == 63 && byte > 1)) {
            return Problem{"a number is too long"};
        }
        code |= std::uint64_t{byte & 0x7fU} << shift;
        shift += 7;
        if (byte < more_follows) {
            values.push_back(static_cast<std::int64_t>(code >> 1) ^ -static_cast<std::int64_t>(code & 1));
            code = 0;
            shift = 0;
        }
    }
    if (shift != 0) {
        return Problem{"a number is cut short"};
    }
    return values;
}

}  // namespace kartstep
