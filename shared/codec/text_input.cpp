#include "codec/text_input.hpp"

#include "codec/sodium.hpp"

namespace kartstep {

bool read_hex(std::string_view digits, std::span<std::uint8_t> bytes) {
    start_sodium();
    return digits.size() == 2 * bytes.size() && sodium_hex2bin(bytes.data(), bytes.size(), digits.data(),
                                                               digits.size(), nullptr, nullptr, nullptr) == 0;
}

}  // namespace kartstep
