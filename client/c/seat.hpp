#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "bot/driver.hpp"

namespace kartstep::capi {

/// A player's controls, which are set once a frame and read once a tick.
class Seat {
public:
    void set(Input input) {
        for (std::size_t bit = 0; bit < changes_.size(); ++bit) {
            if (((input.buttons ^ held_.buttons) >> bit & 1) != 0) {
                // Whole taps are dropped from a backlog, which leaves the button as it is held.
                changes_[bit] += changes_[bit] < changes_max ? 1 : -1;
            }
        }
        held_ = input;
    }

    /// Each button makes the next of its changes, so that none is too short to count.
    [[nodiscard]] Input read() {
        for (std::size_t bit = 0; bit < changes_.size(); ++bit) {
            if (changes_[bit] > 0) {
                --changes_[bit];
                buttons_read_ ^= static_cast<std::uint16_t>(1U << bit);
            }
        }
        return {held_.x, held_.y, buttons_read_};
    }

    std::optional<BotSkill> bot;  ///< Drives in the player's place.

private:
    static constexpr int changes_max = 3;

    Input held_;
    std::uint16_t buttons_read_ = 0;
    std::array<int, 16> changes_{};  ///< For each button, those not yet read.
};

}  // namespace kartstep::capi
