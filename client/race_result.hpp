#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "codec/setup_codec.hpp"
#include "net/messages.hpp"
#include "race/race.hpp"
#include "race/state.hpp"
#include "race/timing.hpp"

namespace kartstep {

/// A race that a client has followed to its last row, and on whose final hash it agrees with the server.
struct RaceResult {
    RaceNumber number = 1;
    Race race;
    RaceInfo info;
    std::vector<std::uint8_t> karts;  ///< The client's own; none for a spectator.
    RaceState state;                  ///< Give it to `standings`.
    std::uint64_t final_hash = 0;
    std::string stop_reason;  ///< The server's words; empty if the race ran to its end.
    bool another_race = false;
    bool seed_is_fixed = false;      ///< For `rules_hash`.
    std::vector<KartTimes> times{};  ///< For each kart, as in `Predictor::times`.
    /// By the host or the backend, which `stop_reason` names. The room goes on as after any other race.
    bool was_ended = false;
    std::optional<CupTable> cup{};  ///< After this race.
};

}  // namespace kartstep
