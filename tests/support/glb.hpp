#pragma once

#include <bit>
#include <cstdint>
#include <initializer_list>
#include <string>

namespace kartstep::test {

/// Little-endian bytes of 32-bit numbers.
template <class Number>
std::string packed(std::initializer_list<Number> numbers) {
    std::string bytes;
    for (const Number number : numbers) {
        for (unsigned shift = 0; shift < 32; shift += 8) {
            bytes += static_cast<char>(std::bit_cast<std::uint32_t>(number) >> shift);
        }
    }
    return bytes;
}

/// A GLB file of two chunks.
inline std::string glb(std::string json, std::string binary) {
    json.append(-json.size() % 4, ' ');
    binary.append(-binary.size() % 4, '\0');
    const auto word = [](std::size_t value) { return packed({static_cast<std::uint32_t>(value)}); };
    return "glTF" + word(2) + word(28 + json.size() + binary.size()) + word(json.size()) + "JSON" + json +
           word(binary.size()) + std::string{"BIN\0", 4} + binary;
}

}  // namespace kartstep::test
