#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "handling/input.hpp"
#include "math/angle.hpp"
#include "math/vector.hpp"
#include "track/physics.hpp"
#include "track/track_data.hpp"

// What passes between the chassis and a handling model.

namespace kartstep {

/// Rules of the whole race that a model has to know.
struct Cheats {
    bool vitamin_b = false;      ///< Twenty bananas count instead of ten.
    bool bogus_bananas = false;  ///< Bananas slow a kart down.

    friend constexpr bool operator==(Cheats, Cheats) = default;
};
/// In the order of the fields.
inline constexpr std::array<std::string_view, 2> cheat_names{"vitaminb", "bogusbananas"};

/// A kart and its surroundings at the start of a tick.
struct Situation {
    Input input;
    Angle heading;
    /// Under the front left, front right, rear left and rear right wheel; null for a wheel in the air.
    std::array<const Material*, 4> wheels{};
    /// What the model's `rate_ground` made of each wheel's material when the race was set up.
    std::array<Fixed, 4> ground_ratings{};
    Fixed pitch;  ///< Sine of the nose's angle above the horizon, in steps of 2^-16.
    Fixed roll;   ///< Sine of the right side's angle above the horizon.
    int bananas = 0;
    bool on_oil = false;
    Cheats cheats;
    const Physics* physics = &physics_latest;  ///< Never null.
    Fixed climb;                               ///< Vertical velocity, in metres a tick.

    /// A kart's wake is this many metres long, behind its travel, and twice this many wide.
    static constexpr Fixed wake_length = 30_fx;
    static constexpr Fixed wake_half_width = 1.5_fx;
    /// For a model that `drafts`: metres to the nearest kart in whose wake it is, or 0.
    Fixed wake_distance;

    [[nodiscard]] constexpr bool grounded() const {
        return wheels[0] != nullptr || wheels[1] != nullptr || wheels[2] != nullptr || wheels[3] != nullptr;
    }
    /// The material under all four wheels, as is usual; otherwise null.
    [[nodiscard]] constexpr const Material* only_material() const {
        return wheels[0] == wheels[1] && wheels[0] == wheels[2] && wheels[0] == wheels[3] ? wheels[0]
                                                                                          : nullptr;
    }
};

/// What a model asks of the chassis for one tick.
struct Motion {
    Angle heading;
    Vec2 travel;                   ///< Metres this tick.
    Fixed gravity_scale = 1_fx;    ///< Of the model's or the track's gravity.
    Fixed climb_retention = 1_fx;  ///< Share of the vertical velocity that survives a tick in the air.
    Fixed air_pitch;               ///< The pitch that the nose eases toward in the air.
    Fixed hop;                     ///< Metres a tick, added to the vertical velocity.
};

/// What got in the way of that motion.
struct Obstruction {
    Vec2 travel;       ///< Metres that the model asked for.
    Vec2 removed;      ///< Metres of that which walls and karts took away.
    Vec2 wall_normal;  ///< Unit vector out of the wall met most squarely; zero if none was touched.

    [[nodiscard]] constexpr bool touched_wall() const { return wall_normal != Vec2{}; }
};

/// A model's answer to an obstruction.
struct Reaction {
    Angle turn;  ///< Added to the heading.
    bool crashed = false;
    Vec2 bounce;  ///< Metres a tick, added to the shove.
};

/// What a model responds to in its own way. Only the exact ones tell the last three from a spin.
enum class Mishap : std::uint8_t { oil, spin, blast, squash, bubble };

/// Strengths of a boost: pickups give 1, and server commands any.
inline constexpr int boost_level_max = 3;

/// Full angles, for a body that can turn upside down.
struct Attitude {
    Angle pitch;  ///< Positive is nose up.
    Angle roll;   ///< About the pitched nose; positive is right side up.
};

/// What a renderer or a bot can ask of any model.
struct Readout {
    Fixed speed;     ///< In the model's own unit, forward positive.
    Angle body_yaw;  ///< How far the body is drawn turned from the heading.
    Fixed heat;      ///< 0 to 1, for a model that overheats.
    int drift = 0;   ///< 1 in a drift to the right, -1 to the left.
    bool boosting = false;
    bool spinning = false;             ///< Out of the driver's control.
    std::optional<Attitude> attitude;  ///< To draw in place of the pitch and roll of the kart's `Body`.
    int drift_charge = 0;              ///< The mini-turbo that ending the drift would give: 0 to 3.
    bool drafting = false;             ///< It is in another kart's slipstream.
};

}  // namespace kartstep
