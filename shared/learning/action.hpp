#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "handling/input.hpp"

// A policy's actions as inputs. The width of an action tells its kind; docs/python.md has the meanings.

namespace kartstep::learning {

inline constexpr std::size_t discrete_action_width = 1;
inline constexpr std::size_t raw_action_width = 3;
inline constexpr std::size_t continuous_action_width = 4;
inline constexpr int discrete_action_count = 15;

/// An input for each `width` values. Throws `InputError`, naming the first action that is not valid.
[[nodiscard]] std::vector<Input> inputs_from_actions(std::span<const double> values, std::size_t width);

[[nodiscard]] inline std::array<std::int32_t, raw_action_width> raw_action(Input input) {
    return {input.x, input.y, input.buttons};
}

}  // namespace kartstep::learning
