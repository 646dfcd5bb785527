#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "handling/input.hpp"
#include "net/messages.hpp"
#include "race/row.hpp"

// Players' inputs, from the `Up` that brings them to the tick that uses them.

namespace kartstep {

/// One member's karts, which are consecutive.
struct KartRange {
    std::uint8_t first = 0;
    std::uint8_t count = 0;

    [[nodiscard]] static KartRange of(const Bytes& karts) {
        return {karts.empty() ? std::uint8_t{0} : karts.front(), static_cast<std::uint8_t>(karts.size())};
    }
};

struct SeatStatistics {
    /// Ticks for which the player was there. Missed ticks count only once the player is heard again, so those
    /// just before it leaves do not.
    std::uint32_t due_ticks = 0;
    std::uint32_t late_ticks = 0;  ///< Those of them committed without the player's input.
    std::uint32_t bot_ticks = 0;
    std::uint32_t takeovers = 0;

    SeatStatistics& operator+=(const SeatStatistics& other);
};

/// One player's kart on the server: the inputs that wait for their tick, and what stands in for one that
/// is missing.
class Seat {
public:
    static constexpr std::uint32_t repeat_ticks = 8;
    static constexpr std::uint32_t takeover_ticks = 2 * ticks_per_second;
    /// The buttons whose presses are made up for when they come late: all but the pedals.
    static constexpr std::uint16_t tap_buttons = 0xffff & ~(button::a | button::b);

    /// While the kart coasts these stay as they were, so that holding one through a silence is one press.
    static constexpr std::uint16_t coasting_buttons = tap_buttons & ~button::r;

    struct Decision {
        Input input;  ///< Meaningless if the source is the bot.
        InputSource source = InputSource::player;
    };

    /// One that opens during a race, whose bot drives on until the player is heard.
    [[nodiscard]] static Seat opening_at(std::uint32_t tick);

    /// Inputs are due from now on. The first `offer` implies it.
    void expect_player() { expected_ = true; }
    /// The player has gone, and no more are due.
    void vacate();

    /// Ticks must rise from one call to the next. One further ahead than a client may run is ignored. One
    /// that is already committed has its presses made up for, and is repeated if the next is missing too.
    void offer(std::uint32_t tick, Input input);
    /// Settles the next tick, counting from 0.
    [[nodiscard]] Decision commit();
    /// Adds the ticks missed since the player was last heard to the statistics, for the end of a race.
    void count_silence();

    /// For a strict room: the next tick's input has yet to come, from a player who has missed fewer than this
    /// many in a row since it was last heard.
    [[nodiscard]] bool is_awaited(std::uint32_t patience_ticks) const;
    [[nodiscard]] bool has_input() const { return waiting_[next_tick_ % waiting_.size()].has_value(); }
    [[nodiscard]] std::uint32_t next_tick() const { return next_tick_; }
    [[nodiscard]] const SeatStatistics& statistics() const { return statistics_; }

private:
    /// Takes `input` as the player's latest, and notes its presses.
    void follow(Input input);
    [[nodiscard]] std::uint16_t with_owed_presses(std::uint16_t buttons);

    std::array<std::optional<Input>, prediction_ticks_max> waiting_{};
    std::uint32_t next_tick_ = 0;
    Input latest_;
    std::uint16_t committed_buttons_ = 0;
    std::array<std::uint8_t, 16> owed_presses_{};  ///< By button: made by the player, and in no row yet.
    std::uint16_t owed_buttons_ = 0;               ///< Those that have any.
    bool expected_ = false;
    std::uint32_t missed_ticks_ = 0;     ///< Since an input came in time.
    std::uint32_t stale_ticks_ = 0;      ///< Since `latest_` came.
    std::uint32_t uncounted_ticks_ = 0;  ///< Missed, and not yet in the statistics.
    SeatStatistics statistics_;
};

/// Offers a client's seats those of its inputs that are new. `received` is the tick after the last input
/// taken from its connection. False if no honest client sends such an `Up`.
[[nodiscard]] bool take_inputs(const Up& up, std::span<Seat> seats, bool strict, std::uint32_t& received);

}  // namespace kartstep
