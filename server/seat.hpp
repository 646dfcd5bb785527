#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "handling/input.hpp"
#include "net/messages.hpp"
#include "race/row.hpp"

namespace kartstep {

struct SeatStatistics {
    std::uint32_t late_ticks = 0;  ///< Committed without the player's input, whether it came later or never.
    std::uint32_t bot_ticks = 0;
    std::uint32_t takeovers = 0;
};

/// One player's kart on the server: the inputs that wait for their tick, and what stands in for one that
/// is missing.
class Seat {
public:
    static constexpr std::uint32_t repeat_ticks = 8;
    static constexpr std::uint32_t takeover_ticks = 2 * ticks_per_second;

    struct Decision {
        Input input;  ///< Meaningless if the source is the bot.
        InputSource source = InputSource::player;
    };

    /// Ignores a tick that is already committed, or further ahead than a client may run.
    void offer(std::uint32_t tick, Input input);
    /// Settles the next tick, counting from 0.
    [[nodiscard]] Decision commit();

    [[nodiscard]] const SeatStatistics& statistics() const { return statistics_; }

private:
    std::array<std::optional<Input>, prediction_ticks_max> waiting_{};
    std::uint32_t next_tick_ = 0;
    Input last_;
    std::uint32_t missed_ticks_ = 0;  ///< In a row.
    SeatStatistics statistics_;
};

}  // namespace kartstep
