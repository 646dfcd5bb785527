#include "server/rooms/intake.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "codec/row_codec.hpp"

namespace kartstep {
namespace {

/// Each takes two ticks to make up for, and more would fire long after they were meant to.
constexpr std::uint8_t owed_presses_max = 4;

}  // namespace

bool take_inputs(const Up& up, std::span<Seat> seats, bool strict, std::uint32_t& received) {
    // Too large to clear for each datagram, and it stays in the cache because every room uses it.
    thread_local std::array<Row, prediction_ticks_max + late_tap_ticks_max> scratch;
    if (up.tick_count == 0) {
        return true;
    }
    // An honest client runs only so far ahead of rows that exist.
    if (seats.empty() || up.tick_count > scratch.size() ||
        std::uint64_t{up.first_tick} + up.tick_count > seats.front().next_tick() + prediction_ticks_max) {
        return false;
    }
    // What has arrived once stands, so a client cannot revise an input.
    const std::uint32_t first = std::max(up.first_tick, received);
    // In a strict room one datagram may advance the race by one tick at most.
    const std::uint32_t end =
        std::min(up.first_tick + up.tick_count, strict ? seats.front().next_tick() + 1 : UINT32_MAX);
    if (end <= first) {
        return true;
    }
    const std::span rows = std::span{scratch}.first(up.tick_count);
    if (decode_rows_into(rows, up.inputs, seats.size())) {
        return false;
    }
    for (std::uint32_t tick = first; tick < end; ++tick) {
        for (std::size_t seat = 0; seat < seats.size(); ++seat) {
            seats[seat].offer(tick, rows[tick - up.first_tick].inputs[seat]);
        }
    }
    received = end;
    return true;
}

SeatStatistics& SeatStatistics::operator+=(const SeatStatistics& other) {
    due_ticks += other.due_ticks;
    late_ticks += other.late_ticks;
    bot_ticks += other.bot_ticks;
    takeovers += other.takeovers;
    return *this;
}

Seat Seat::opening_at(std::uint32_t tick) {
    Seat seat;
    seat.next_tick_ = tick;
    seat.missed_ticks_ = takeover_ticks + 1;
    return seat;
}

void Seat::vacate() {
    expected_ = false;
    uncounted_ticks_ = 0;
}

void Seat::offer(std::uint32_t tick, Input input) {
    if (tick >= next_tick_) {
        if (tick - next_tick_ >= waiting_.size()) {
            return;
        }
        waiting_[tick % waiting_.size()] = input;
        expected_ = true;
    } else if (next_tick_ - tick <= late_tap_ticks_max) {
        follow(input);
        expected_ = true;
    }
    count_silence();
}

void Seat::count_silence() {
    statistics_.due_ticks += uncounted_ticks_;
    statistics_.late_ticks += std::exchange(uncounted_ticks_, 0);
}

bool Seat::is_awaited(std::uint32_t patience_ticks) const {
    return expected_ && !has_input() && uncounted_ticks_ < patience_ticks;
}

void Seat::follow(Input input) {
    const auto pressed = static_cast<std::uint16_t>(input.buttons & ~latest_.buttons & tap_buttons);
    for (unsigned rest = pressed; rest != 0; rest &= rest - 1) {
        std::uint8_t& owed = owed_presses_[static_cast<std::size_t>(std::countr_zero(rest))];
        owed = std::min<std::uint8_t>(owed + 1, owed_presses_max);
    }
    owed_buttons_ |= pressed;
    latest_ = input;
    stale_ticks_ = 0;
}

std::uint16_t Seat::with_owed_presses(std::uint16_t buttons) {
    // A press is a button that is down after being up, so one that is down already has to go up first.
    const auto pressing = static_cast<std::uint16_t>(owed_buttons_ & ~committed_buttons_);
    committed_buttons_ = static_cast<std::uint16_t>((buttons & ~owed_buttons_) | pressing);
    for (unsigned rest = pressing; rest != 0; rest &= rest - 1) {
        const int bit = std::countr_zero(rest);
        if (--owed_presses_[static_cast<std::size_t>(bit)] == 0) {
            owed_buttons_ ^= static_cast<std::uint16_t>(1U << bit);
        }
    }
    return committed_buttons_;
}

Seat::Decision Seat::commit() {
    const std::optional<Input> arrived = std::exchange(waiting_[next_tick_ % waiting_.size()], std::nullopt);
    ++next_tick_;
    if (arrived) {
        follow(*arrived);
        missed_ticks_ = 0;
        ++statistics_.due_ticks;
    } else {
        ++missed_ticks_;
        ++stale_ticks_;
        uncounted_ticks_ += expected_ ? 1 : 0;
    }
    if (missed_ticks_ > takeover_ticks) {
        statistics_.takeovers += missed_ticks_ == takeover_ticks + 1 ? 1 : 0;
        ++statistics_.bot_ticks;
        owed_presses_ = {};
        owed_buttons_ = committed_buttons_ = 0;
        return {{}, InputSource::bot};
    }
    Input input = stale_ticks_ <= repeat_ticks
                      ? latest_
                      : Input{.buttons = static_cast<std::uint16_t>(latest_.buttons & coasting_buttons)};
    input.buttons = with_owed_presses(input.buttons);
    return {input, arrived ? InputSource::player : InputSource::repeat};
}

}  // namespace kartstep
