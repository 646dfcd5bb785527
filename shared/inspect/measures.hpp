#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "codec/to_double.hpp"
#include "race/state.hpp"
#include "replay/replay.hpp"

// What plots and telemetry both read from a replay.

namespace kartstep {

/// People's text; empty if the replay names nobody.
[[nodiscard]] inline std::string driver_name(const Replay& replay, std::size_t kart) {
    return replay.header.occasion.info.player(kart).name;
}

/// Metres a second over the ground.
[[nodiscard]] inline double ground_speed(const KartState& kart) {
    return to_double(length(kart.body.travel)) * ticks_per_second;
}

/// From the start signal, so negative in the countdown.
[[nodiscard]] inline double race_seconds(const Setup& setup, std::uint32_t tick) {
    return (static_cast<double>(tick) - setup.countdown_ticks) / ticks_per_second;
}

}  // namespace kartstep
