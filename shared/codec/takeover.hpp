#pragma once

#include <cstddef>
#include <cstdint>

#include "codec/setup_codec.hpp"

namespace kartstep {

/// In one race, counting each kart.
inline constexpr std::size_t takeovers_max = 64;

/// A newcomer took the seat of a kart that a bot was driving. It has no effect on the race.
struct Takeover {
    std::uint32_t tick = 0;  ///< The first row that can be the newcomer's.
    std::uint8_t kart = 0;
    Player player;

    friend bool operator==(const Takeover&, const Takeover&) = default;
};

}  // namespace kartstep
