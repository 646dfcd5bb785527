#include "server/seat.hpp"

#include <utility>

namespace kartstep {

void Seat::offer(std::uint32_t tick, Input input) {
    if (tick >= next_tick_ && tick - next_tick_ < waiting_.size()) {
        waiting_[tick % waiting_.size()] = input;
    }
}

Seat::Decision Seat::commit() {
    const std::optional<Input> input = std::exchange(waiting_[next_tick_ % waiting_.size()], std::nullopt);
    ++next_tick_;
    if (input) {
        last_ = *input;
        missed_ticks_ = 0;
        return {last_, InputSource::player};
    }
    ++statistics_.late_ticks;
    ++missed_ticks_;
    if (missed_ticks_ <= takeover_ticks) {
        return {missed_ticks_ <= repeat_ticks ? last_ : Input{}, InputSource::repeat};
    }
    statistics_.takeovers += missed_ticks_ == takeover_ticks + 1 ? 1 : 0;
    ++statistics_.bot_ticks;
    return {{}, InputSource::bot};
}

}  // namespace kartstep
