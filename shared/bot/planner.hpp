#pragma once

#include <cstdint>
#include <optional>

#include "bot/pilot.hpp"
#include "bot/sight.hpp"
#include "math/random.hpp"

namespace kartstep {

/// A way to depart from what the pilot would do. It means something in every model.
struct Variation {
    std::optional<Fixed> lane;  ///< In place of the one that the driver wants.
    Fixed zeal = 1_fx;          ///< As in `Style`.
    Fixed daring = 1_fx;        ///< Scales the style's.
    bool careful = false;       ///< It is not bold.
    Fixed speed_max = Course::no_speed_max;

    void apply(Course& course, Fixed wanted_lane) const;

    friend bool operator==(const Variation&, const Variation&) = default;
};

/// Rehearses a few variations every half second, and keeps the best. It steps a fixed number of ticks for
/// each that passes, on average, and saves some of them for when it sees trouble coming.
class Planner {
public:
    [[nodiscard]] bool is_due(std::uint32_t tick) const;

    /// `lane` is the one that the driver wants. `fall_metres` is how far it is to the end of a stretch on
    /// which the kart has fallen, or 0.
    void plan(const Sight& sight, const Course& course, Fixed lane, Fixed fall_metres, Random& random);

    [[nodiscard]] const Variation& choice() const { return choice_; }

private:
    Variation choice_;
    std::uint32_t plan_tick_ = 0;
    std::int64_t saved_ticks_ = 0;  ///< That it may step. Negative after a long rehearsal.
};

}  // namespace kartstep
