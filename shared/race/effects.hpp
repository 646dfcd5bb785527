#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "race/events.hpp"
#include "race/race.hpp"
#include "race/state.hpp"

// All that can be done to a kart from outside. Each effect means the same in every handling model.

namespace kartstep {

/// With no duration, an effect lasts for the vehicle's own time, or else for `Effect::usual_ticks`.
enum class EffectKind : std::uint8_t {
    /// The strength is a level, 1 to 3. With a duration the vehicle's boost is held for that long, and each
    /// level above 1 adds a tenth to its speed.
    boost,
    slow,  ///< The strength is the share of its speed that the kart goes without, up to 0.9.
    /// It loses the share `strength` of its speed at once, and spins whole turns until the time is over.
    spin,
    stun,     ///< It loses that share at once, and its controls do nothing.
    impulse,  ///< `vector` is a change of velocity in m/s, made once, or in each tick of the duration.
    /// Stops slows, spins, stuns and oil: as many hits as the strength, or with 0 all of them.
    shield,
    /// Sets the kart down at rest, `strength` metres further along the course or at that spawn point of an
    /// arena; or, with a heading, on the ground at `vector`. It is stunned for the duration.
    place,
    eliminate,  ///< The kart is out of the game. Nothing stops that, and it works on a held kart too.
};
inline constexpr std::array<std::string_view, 8> effect_names{"boost",   "slow",   "spin",  "stun",
                                                              "impulse", "shield", "place", "eliminate"};

/// Any values are safe: each is clamped to what it can mean.
struct Effect {
    static constexpr std::uint16_t usual_ticks = ticks_per_second;

    EffectKind kind = EffectKind::boost;
    Fixed strength;
    std::uint16_t ticks = 0;
    Vec3 vector;
    std::optional<Angle> heading;

    friend constexpr bool operator==(const Effect&, const Effect&) = default;
};

/// Gives `effects` to the kart of `events`, as one hit. False, with nothing done, if the kart is not racing,
/// or if one of them harms it and a shield or the grace after its last hit stops that.
bool apply_effects(const Race& race, RaceState& state, std::span<const Effect> effects,
                   const KartEvents& events);

/// The same for what is meant to harm, whatever its effects are.
bool apply_hit(const Race& race, RaceState& state, std::span<const Effect> effects, const KartEvents& events);

/// The same for the model's own response to a mishap.
bool apply_mishap(const Race& race, RaceState& state, Mishap mishap, Input input, const KartEvents& events);

/// Runs a kart's effects for a tick, before it drives. It may take the controls away.
void run_effects(const Race& race, std::size_t index, KartState& kart, Input& input);

}  // namespace kartstep
