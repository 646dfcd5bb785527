#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "race/row.hpp"

// What a kart's inputs say of its driver.

namespace kartstep {

struct InputStatistics {
    std::uint32_t taps = 0;             ///< The most presses of one button within a second.
    std::uint32_t steady_taps = 0;      ///< The most quick presses of one button in a row, evenly spaced.
    std::uint32_t stick_positions = 0;  ///< Different values of the steering: a keyboard has three.
    std::uint32_t stick_moves = 0;      ///< The most changes of the steering within a second.
    std::uint32_t stick_reversals = 0;  ///< The most times that it turned back within a second.

    friend bool operator==(const InputStatistics&, const InputStatistics&) = default;
};

struct InputStatistic {
    std::string_view key;
    std::uint32_t InputStatistics::* value;
};
inline constexpr std::array<InputStatistic, 5> input_statistics{{
    {"taps", &InputStatistics::taps},
    {"steady_taps", &InputStatistics::steady_taps},
    {"stick_positions", &InputStatistics::stick_positions},
    {"stick_moves", &InputStatistics::stick_moves},
    {"stick_reversals", &InputStatistics::stick_reversals},
}};

/// `Input::x` for each tick.
using SteeringTrace = std::vector<std::int8_t>;
/// Only so much of a run's steering is kept, which bounds the cost of storing and comparing it.
inline constexpr std::size_t steering_ticks_max = std::size_t{10} * 60 * ticks_per_second;

/// For both, `rows` are those from the start signal to the kart's finish.
[[nodiscard]] InputStatistics input_statistics_of(std::span<const Row> rows, std::size_t kart);
[[nodiscard]] SteeringTrace steering_of(std::span<const Row> rows, std::size_t kart);

}  // namespace kartstep
