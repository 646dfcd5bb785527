#include "learning/action.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <string_view>

#include "codec/error.hpp"

namespace kartstep::learning {
namespace {

/// Pulling the stick back as well makes a kart that has stopped reverse.
constexpr Input braking{.y = -Input::axis_max, .buttons = button::b};

/// Each goes with three ways to steer.
constexpr std::array<Input, discrete_action_count / 3> pedals{
    Input{.buttons = button::a}, Input{.buttons = button::a | button::r},
    Input{.buttons = button::a | button::item}, Input{}, braking};

[[noreturn]] void refuse_action(std::size_t index, std::string_view cause) {
    throw InputError{fmt::format("action {}", index), cause};
}

int whole_number(double value, int least, int most, std::size_t index, std::string_view name) {
    if (std::isnan(value) || value < least || value > most || static_cast<int>(value) != value) {
        refuse_action(
            index, fmt::format("{} must be a whole number from {} to {}, not {}", name, least, most, value));
    }
    return static_cast<int>(value);
}

Input discrete_input(double value, std::size_t index) {
    const int choice = whole_number(value, 0, discrete_action_count - 1, index, "a discrete action");
    Input input = pedals[static_cast<std::size_t>(choice / 3)];
    input.x = static_cast<std::int8_t>((choice % 3 - 1) * Input::axis_max);
    return input;
}

Input raw_input(std::span<const double> action, std::size_t index) {
    return {.x = static_cast<std::int8_t>(whole_number(action[0], -128, 127, index, "x")),
            .y = static_cast<std::int8_t>(whole_number(action[1], -128, 127, index, "y")),
            .buttons = static_cast<std::uint16_t>(whole_number(action[2], 0, 0xffff, index, "buttons"))};
}

Input continuous_input(std::span<const double> action, std::size_t index) {
    constexpr std::array<std::string_view, continuous_action_width> names{"steer", "throttle", "drift",
                                                                          "item"};
    for (std::size_t part = 0; part < names.size(); ++part) {
        if (!std::isfinite(action[part])) {
            refuse_action(index, fmt::format("{} must be finite, not {}", names[part], action[part]));
        }
    }
    Input input = action[1] < -0.5 ? braking : Input{};
    input.x = static_cast<std::int8_t>(std::lround(std::clamp(action[0], -1.0, 1.0) * Input::axis_max));
    input.set(button::a, action[1] > 0);
    input.set(button::r, action[2] > 0.5);
    input.set(button::item, action[3] > 0.5);
    return input;
}

}  // namespace

std::vector<Input> inputs_from_actions(std::span<const double> values, std::size_t width) {
    if (width != discrete_action_width && width != raw_action_width && width != continuous_action_width) {
        throw InputError{"actions", fmt::format("each must have 1, 3 or 4 values, not {}", width)};
    }
    std::vector<Input> inputs(values.size() / width);
    for (std::size_t index = 0; index < inputs.size(); ++index) {
        const std::span<const double> action = values.subspan(index * width, width);
        inputs[index] = width == continuous_action_width ? continuous_input(action, index)
                        : width == raw_action_width      ? raw_input(action, index)
                                                         : discrete_input(action[0], index);
    }
    return inputs;
}

}  // namespace kartstep::learning
