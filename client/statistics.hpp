#pragma once

#include <cstdint>

#include "net/time.hpp"

namespace kartstep {

/// How the network is treating a client. Counts are over all the races of its connection.
struct ClientStatistics {
    Duration round_trip{};  ///< Smoothed.
    Duration round_trip_deviation{};
    double loss_down = 0;     ///< The recent share of the server's datagrams that never came, from 0 to 1.
    double loss_up = 0;       ///< The same of the client's, as the server tells it.
    std::uint8_t stride = 1;  ///< Ticks between datagrams, each way; over 1 while the server is busy.
    std::uint64_t datagrams_rejected = 0;  ///< Forged, repeated or malformed.

    /// How long before its row was due the latest input arrived; negative if it was late.
    Duration input_margin{};
    Duration input_margin_target{};  ///< What the clock aims for; zero in a strict room.
    std::uint64_t inputs_due = 0;    ///< One for each own kart in each row received.
    std::uint64_t inputs_late = 0;   ///< Those for which the server had to stand in.

    /// Ticks that the latest rows made it run again; 0 if it guessed right.
    std::uint32_t rollback_depth = 0;
    std::uint32_t deepest_rollback = 0;
    std::uint64_t rollbacks = 0;
    std::uint64_t ticks_resimulated = 0;
    std::uint32_t desyncs = 0;
    std::uint32_t snapshots = 0;  ///< Those that were used.
};

}  // namespace kartstep
