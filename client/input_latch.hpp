#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "handling/input.hpp"

namespace kartstep {

/// A player's controls, set at any rate and read once a tick. A tap between two reads is not lost.
class InputLatch {
public:
    void set(Input input) {
        for (std::size_t bit = 0; bit < changes_.size(); ++bit) {
            if (((input.buttons ^ held_.buttons) >> bit & 1) != 0) {
                // A full backlog drops a press and its release together, so the button still ends up as held.
                changes_[bit] += changes_[bit] < changes_max ? 1 : -1;
            }
        }
        held_ = input;
    }

    /// The latest stick. Each button makes one of its unread changes, so every press lasts at least a tick.
    [[nodiscard]] Input read() {
        for (std::size_t bit = 0; bit < changes_.size(); ++bit) {
            if (changes_[bit] > 0) {
                --changes_[bit];
                buttons_read_ ^= static_cast<std::uint16_t>(1U << bit);
            }
        }
        return {held_.x, held_.y, buttons_read_};
    }

private:
    static constexpr int changes_max = 3;

    Input held_;
    std::uint16_t buttons_read_ = 0;
    std::array<int, 16> changes_{};  ///< For each button, the presses and releases not yet read.
};

}  // namespace kartstep
