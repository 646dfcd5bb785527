#include "server/rooms/delay_line.hpp"

#include <utility>

namespace kartstep {

bool DelayLine::add(Letter letter) {
    if (letters_.size() >= letters_max) {
        return false;
    }
    letters_.push_back(std::move(letter));
    return true;
}

void DelayLine::follow(std::int32_t live_clock) {
    clock_ = live_clock - delay_;
    Events events;
    while (!rows_.empty() && std::cmp_less(timeline_.rows().end(), clock_)) {
        timeline_.advance(*race_, *take_front(rows_), events);
    }
}

void DelayLine::release_letters() {
    for (Letter& letter : letters_) {
        letter.clock = clock_;
    }
}

std::optional<DelayLine::Letter> DelayLine::poll_letter() {
    return !letters_.empty() && letters_.front().clock <= clock_ ? take_front(letters_) : std::nullopt;
}

}  // namespace kartstep
