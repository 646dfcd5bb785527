#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace kartstep {

/// Where keys, nonces and other secrets come from. It cannot be copied, lest two users draw the same bytes.
class SecretRandom {
public:
    /// The operating system's generator, through libsodium.
    [[nodiscard]] static SecretRandom system();
    /// The same bytes for the same seed, so nothing drawn from it is secret. For simulations and tests only.
    [[nodiscard]] static SecretRandom seeded(std::uint64_t seed);

    SecretRandom(SecretRandom&&) = default;
    SecretRandom& operator=(SecretRandom&&) = default;

    /// An independent generator of the same sort.
    [[nodiscard]] SecretRandom fork();

    void fill(std::span<std::uint8_t> bytes);
    [[nodiscard]] std::uint64_t next();

    template <std::size_t Size>
    [[nodiscard]] std::array<std::uint8_t, Size> bytes() {
        std::array<std::uint8_t, Size> result{};
        fill(result);
        return result;
    }

private:
    explicit SecretRandom(std::optional<std::uint64_t> seed);

    std::optional<std::uint64_t> seed_;
    std::uint64_t draws_ = 0;
};

}  // namespace kartstep
