#include "replay/driving.hpp"

#include <algorithm>
#include <bit>
#include <bitset>
#include <cstdlib>

namespace kartstep {
namespace {

/// Slower presses than three a second are no tapping, and a person can space those evenly.
constexpr std::size_t tap_gap_ticks_max = 10;
/// An eighth of the way to full lock. A stick at rest trembles by less.
constexpr int reversal_travel_min = 16;

/// Counts the most events in any one second.
class PeakRate {
public:
    void add(std::size_t tick) {
        constexpr std::uint64_t one_second = (std::uint64_t{1} << ticks_per_second) - 1;
        const std::size_t gap = std::min<std::size_t>(tick - last_tick_, ticks_per_second);
        recent_ = ((recent_ << gap) | 1U) & one_second;
        last_tick_ = tick;
        peak_ = std::max(peak_, static_cast<std::uint32_t>(std::popcount(recent_)));
    }

    [[nodiscard]] std::uint32_t peak() const { return peak_; }

private:
    std::uint64_t recent_ = 0;  ///< A bit for each tick back from `last_tick_`.
    std::size_t last_tick_ = 0;
    std::uint32_t peak_ = 0;
};

/// The presses of one button.
struct Tapping {
    void add(std::size_t tick) {
        rate.add(tick);
        const std::size_t new_gap = tick - last_tick;
        steady = steady == 0 || new_gap > tap_gap_ticks_max ? 1 : new_gap == gap ? steady + 1 : 2;
        steady_max = std::max(steady_max, steady);
        gap = new_gap;
        last_tick = tick;
    }

    PeakRate rate;
    std::size_t last_tick = 0;
    std::size_t gap = 0;
    std::uint32_t steady = 0;
    std::uint32_t steady_max = 0;
};

struct StickMotion {
    void add(std::size_t tick, int x) {
        moves.add(tick);
        const int travel = x - furthest;
        if (travel * direction > 0) {
            furthest = x;
        } else if (std::abs(travel) >= reversal_travel_min) {
            if (direction != 0) {
                reversals.add(tick);
            }
            direction = travel > 0 ? 1 : -1;
            furthest = x;
        }
    }

    PeakRate moves;
    PeakRate reversals;
    int furthest = 0;   ///< How far it has got in `direction`.
    int direction = 0;  ///< 0 until it has moved.
};

}  // namespace

InputStatistics input_statistics_of(std::span<const Row> rows, std::size_t kart) {
    constexpr std::array buttons{button::a, button::b, button::r, button::item};
    std::array<Tapping, buttons.size()> tappings{};
    StickMotion stick;
    std::bitset<256> positions;
    Input before;
    for (std::size_t tick = 0; tick < rows.size(); ++tick) {
        const Input input = rows[tick].inputs[kart];
        for (std::size_t i = 0; input.buttons != before.buttons && i < buttons.size(); ++i) {
            if (input.held(buttons[i]) && !before.held(buttons[i])) {
                tappings[i].add(tick);
            }
        }
        if (input.x != before.x) {
            stick.add(tick, input.x);
        }
        positions[static_cast<std::uint8_t>(input.x)] = true;
        before = input;
    }
    InputStatistics statistics{.stick_positions = static_cast<std::uint32_t>(positions.count()),
                               .stick_moves = stick.moves.peak(),
                               .stick_reversals = stick.reversals.peak()};
    for (const Tapping& tapping : tappings) {
        statistics.taps = std::max(statistics.taps, tapping.rate.peak());
        statistics.steady_taps = std::max(statistics.steady_taps, tapping.steady_max);
    }
    return statistics;
}

SteeringTrace steering_of(std::span<const Row> rows, std::size_t kart) {
    SteeringTrace steering(std::min(rows.size(), steering_ticks_max));
    std::ranges::transform(rows.first(steering.size()), steering.begin(),
                           [&](const Row& row) { return row.inputs[kart].x; });
    return steering;
}

}  // namespace kartstep
