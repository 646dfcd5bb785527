#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "bot/racing_line.hpp"
#include "race/race.hpp"
#include "race/state.hpp"

// The driver decides where to go. A pilot for each handling model works the controls to get there.

namespace kartstep {

/// How a bot is driving for the moment.
struct Style {
    Fixed daring;       ///< Share of the model's cornering limit that it uses.
    Fixed pace;         ///< Share of the time that it keeps the throttle open.
    Fixed wander;       ///< Metres from the line within which it strays.
    Fixed zeal = 1_fx;  ///< How readily it drifts, boosts or goes for a wall; 0 is never.
    bool drifts = false;
    bool tricks = false;     ///< It knows the model's finer points.
    bool fast_line = false;  ///< It takes the fast line in place of the smooth one.
    bool bold = false;       ///< It carries a boost's speed into bends.
    bool plans = false;
    bool overlooks = false;  ///< It does not swerve for pickups.
    int start_ticks = 0;     ///< How long before the signal it first presses A.
};

/// What a pilot does with the controls until its next glance.
struct Controls {
    Input input;
    std::uint16_t tapped = 0;  ///< Buttons that it lets go of after one tick.
};

/// The way ahead, as a pilot sees it.
struct Course {
    const KartState& kart;
    const Race& race;
    std::size_t kart_index;
    std::span<const LinePoint> line;
    std::size_t point;  ///< The last one that the kart has passed.
    Fixed lane;         ///< Metres to the right of the line that it wants to be.
    Fixed speed;        ///< Metres a tick.
    std::uint32_t tick;
    int countdown_ticks;  ///< Left before the start; 0 once racing.
    bool backing;         ///< It is stuck, and wants to back away.
    Style style;
    bool open = false;  ///< The line has an end, beyond which its last point repeats.
    /// Metres a tick above which it has to slow, for a reason that the line does not show.
    Fixed speed_max = no_speed_max;

    static constexpr Fixed no_speed_max = travel_max * 2;
    /// A pilot is asked once in this many ticks.
    static constexpr int glance_ticks = 2;

    /// The line's point `count` after `point`.
    [[nodiscard]] const LinePoint& ahead(std::size_t count) const {
        return line[LineOrder{line.size(), open}.after(point, count)];
    }

    /// Metres to the right of the line that the kart is.
    [[nodiscard]] Fixed offset() const {
        return dot(flat(kart.body.position - ahead(0).position), right_of(ahead(0).direction));
    }

    /// The line's point about `metres` further on.
    [[nodiscard]] const LinePoint& in(Fixed metres) const;

    /// The curvature, positive to the left, that joins the lane within about `reach` metres from a course
    /// along the unit vector `travel`. It takes bends `lead` metres early, for steering that lags.
    [[nodiscard]] Fixed curvature_to_lane(Vec2 travel, Fixed reach, Fixed lead) const;

    /// Whether some bend ahead will take a turn, in radians a tick, whose square is over `turn_square` unless
    /// the kart slows now by `deceleration`, in metres a tick each tick. It must also if over `speed_max`.
    [[nodiscard]] bool must_slow(Fixed deceleration, Fixed turn_square) const;

    /// Whether a bot that does not go flat out is off the throttle just now.
    [[nodiscard]] bool easing() const {
        return Fixed::whole(tick % 64) >= style.pace * 64 && !ahead(0).before_gap;
    }

    /// Whether there is room for the speed that a boost gives, whatever the bends.
    [[nodiscard]] bool has_room_to_boost() const { return speed_max > 1.8_fx; }

    /// The greatest curvature within `metres` ahead, without its sign.
    [[nodiscard]] Fixed sharpest(Fixed metres) const;
};

[[nodiscard]] constexpr Fixed radians_per_tick(Fixed degrees_per_second) {
    return degrees_per_second * (pi / (180 * ticks_per_second));
}

/// The axis that gives a DKR model this much stick, or as much as there is.
[[nodiscard]] constexpr std::int8_t dkr_axis(Fixed stick) {
    return dkr::axis_from_stick(
        static_cast<int>(std::clamp<std::int64_t>(stick.round(), -dkr::stick_max, dkr::stick_max)));
}

/// Asks the pilot of the kart's model.
[[nodiscard]] Controls pilot(const Course& course);

[[nodiscard]] Controls pilot(const dkr::Tuning& tuning, const dkr::State& state, const Course& course);
[[nodiscard]] Controls pilot(const dkr::CarTuning& tuning, const dkr::CarState& state, const Course& course);
[[nodiscard]] Controls pilot(const dkr::PlaneTuning& tuning, const dkr::PlaneState& state,
                             const Course& course);
[[nodiscard]] Controls pilot(const pod::Tuning& tuning, const pod::State& state, const Course& course);
[[nodiscard]] Controls pilot(const grip::Tuning& tuning, const grip::State& state, const Course& course);
[[nodiscard]] Controls pilot(const kart::Tuning& tuning, const kart::State& state, const Course& course);
[[nodiscard]] Controls pilot(const momentum::Tuning& tuning, const momentum::State& state,
                             const Course& course);

}  // namespace kartstep
