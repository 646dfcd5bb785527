#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "bot/falls.hpp"
#include "bot/form.hpp"
#include "bot/item_user.hpp"
#include "bot/pilot.hpp"
#include "bot/planner.hpp"
#include "bot/racing_line.hpp"
#include "bot/roamer.hpp"
#include "bot/sight.hpp"
#include "bot/skill.hpp"
#include "math/random.hpp"
#include "race/race.hpp"
#include "race/state.hpp"

namespace kartstep {

/// What results call a bot, such as `expert bot`.
[[nodiscard]] std::string bot_name(BotSkill skill);

/// A bot: race state in, ordinary input out. It can take over a kart at any moment, and copes with a
/// state that jumps, as a client's prediction does.
class Driver {
public:
    /// The race's seed and the kart vary how it drives.
    Driver(const Race& race, std::size_t kart, BotSkill skill);

    /// It looks at the race once in this many ticks, and holds its controls in between.
    static constexpr std::uint32_t glance_period = Course::glance_ticks;

    /// The input for the row `state.tick`. `line` must be that of the race's track.
    [[nodiscard]] Input drive(const Race& race, const RacingLine& line, const RaceState& state) {
        if (state.tick != held_tick_) {
            controls_ = glance(race, line, state);
        } else {
            controls_.input.set(controls_.tapped, false);
        }
        // Bots decide on different ticks, to spread the cost. The start is timed to the tick.
        const bool holds =
            state.tick >= race.setup().countdown_ticks && (state.tick + kart_ + 1) % glance_period != 0;
        held_tick_ = holds ? state.tick + 1 : no_tick;
        return controls_.input;
    }

private:
    static constexpr std::uint32_t no_tick = 0xffff'ffff;

    [[nodiscard]] Controls glance(const Race& race, const RacingLine& line, const RaceState& state);
    void choose_route(const Race& race, const RacingLine& line, const KartState& kart);
    void locate(const Race& race, const RacingLine& line, const KartState& kart);
    void change_line(const RacingLine& line, bool fast);
    [[nodiscard]] std::span<const LinePoint> points_of(const RacingLine& line) const;
    [[nodiscard]] Fixed next_lane(const Sight& sight, const Course& course);
    void watch_for_blockage(const Course& course, bool arena, std::uint32_t tick);
    [[nodiscard]] bool is_hopeless(const KartState& kart);

    std::size_t kart_;
    bool novice_;
    Random random_;
    Form form_;
    Planner planner_;
    Falls falls_;
    ItemUser item_user_;
    std::vector<GameObject> objects_;  ///< `Sight::room`.
    Controls controls_;
    std::uint32_t held_tick_ = no_tick;  ///< The tick in which `controls_` may be used again.
    std::uint32_t glances_ = 0;
    std::size_t route_ = 0;
    bool on_fast_line_ = false;
    std::size_t point_ = 0;
    std::int32_t route_lap_ = -2;
    Fixed lane_;  ///< Metres to the right of the line.
    Fixed lane_goal_;
    Fixed wander_;  ///< The lane that it keeps when nothing calls for another.
    Fixed best_distance_;
    int stalled_ticks_ = 0;
    int blocked_ticks_ = 0;
    int backing_ticks_ = 0;
    Roamer roamer_;  ///< For an arena.
};

}  // namespace kartstep
