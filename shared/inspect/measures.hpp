#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "codec/to_double.hpp"
#include "race/events.hpp"
#include "race/state.hpp"
#include "replay/replay.hpp"

// What plots and telemetry both read from a replay.

namespace kartstep {

/// People's text; empty if the replay names nobody.
[[nodiscard]] inline std::string driver_name(const Replay& replay, std::size_t kart) {
    return replay.header.occasion.info.player(kart).name;
}

/// The kind of the rules' that the event is about, if it is about one.
[[nodiscard]] inline std::optional<std::uint16_t> kind_in(const Event& event) {
    const bool has_kind = event.kind == EventKind::item_used || event.kind == EventKind::item_ready ||
                          event.kind == EventKind::hit || event.kind == EventKind::blocked ||
                          event.kind == EventKind::blast;
    return has_kind ? std::optional{event.value} : std::nullopt;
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
