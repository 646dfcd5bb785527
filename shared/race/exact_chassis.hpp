#pragma once

#include <cstddef>

#include "race/chassis.hpp"
#include "race/race.hpp"
#include "race/state.hpp"

// Carries an `ExactModel` in a race. The model moves itself, as on the bench, and its `Body` is filled from
// that, so that contacts, laps, bots and poses need know nothing of it.

namespace kartstep {

/// A tick between `plan_exact` and `move_exact`.
struct ExactPlan {
    dkr::Tick tick;
    Float3 velocity;
    Vec2 travel;  ///< The same, in metres a tick.
};

/// Makes the model's state that of a kart at rest where its body is.
void set_down_exact(const Race& race, std::size_t index, KartState& kart);

/// `ticks_left` to the start is 0 once the race is under way.
[[nodiscard]] ExactPlan plan_exact(const Race& race, std::size_t index, KartState& kart, Input input,
                                   int ticks_left, Work& work);

/// Moves by `travel`. Only what that differs by from the plan's, and a change in the body's `climb`, depart
/// from the game's step. The model measures its velocity from its move, so it keeps both.
[[nodiscard]] TrackContact move_exact(const Race& race, std::size_t index, KartState& kart,
                                      const ExactPlan& plan, Vec2 travel, Work& work);

}  // namespace kartstep
