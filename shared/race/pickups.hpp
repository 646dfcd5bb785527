#pragma once

#include <array>
#include <cstddef>

#include "race/events.hpp"
#include "race/race.hpp"
#include "race/state.hpp"

namespace kartstep {

/// Metres from a kart's path within which it collects a pickup: the game's 55 units.
inline constexpr Fixed pickup_radius = Fixed::ratio(55, 24);
inline constexpr Fixed slick_radius = 1.75_fx;

/// Whether the track's pickup `index` is switched on and has not just been taken.
[[nodiscard]] inline bool pickup_present(const Race& race, const RaceState& state, std::size_t index) {
    return state.tick >= state.pickup_return_ticks[index] &&
           race.setup().pickups[static_cast<std::size_t>(race.track().data().pickups[index].kind)];
}

/// Spends the item that a kart holds, if any.
void use_item(const Race& race, RaceState& state, const KartEvents& events);

/// The slicks that are there in a tick, picked out once for all the karts.
class WetSlicks {
public:
    explicit WetSlicks(const RaceState& state);

    /// Whether the body's last move ran over one.
    [[nodiscard]] bool met_by(const Body& body) const;

private:
    std::array<const OilSlick*, RaceState::slicks_max> slicks_{};
    std::size_t count_ = 0;
};

/// Collects the pickups and meets the oil along the move that a kart has just made.
void meet_pickups(const Race& race, RaceState& state, const WetSlicks& slicks, Input input,
                  const KartEvents& events);

}  // namespace kartstep
