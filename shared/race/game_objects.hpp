#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "math/angle.hpp"
#include "math/vector.hpp"

// What rules publish. Renderers, bots, exports and observations read this, and know no item by name.

namespace kartstep {

/// A shape for a renderer that has no model of the kind's name.
enum class Look : std::uint8_t {
    box,
    balloon,
    banana,
    boost,
    slick,
    missile,
    disc,
    bomb,
    mine,
    bubble,
    shield,
    magnet,
    bolt,
    ball,
    pillar,
    ring
};
inline constexpr std::array<std::string_view, 16> look_names{
    "box",  "balloon", "banana", "boost",  "slick", "missile", "disc",   "bomb",
    "mine", "bubble",  "shield", "magnet", "bolt",  "ball",    "pillar", "ring"};

/// What an object on the track is to a driver.
enum class Role : std::uint8_t {
    item_box,     ///< Gives an item.
    collectible,  ///< Worth taking whatever a kart holds.
    danger,
    prop,  ///< Neither: a ball or a goal.
};
inline constexpr std::array<std::string_view, 4> role_names{"item_box", "collectible", "danger", "prop"};

/// When a held item is best used.
enum class Use : std::uint8_t {
    none,     ///< It is never held.
    boost,    ///< On a straight.
    shot,     ///< With a kart in the line of fire.
    seeker,   ///< With a kart ahead, within its range.
    trap,     ///< With a kart behind.
    shield,   ///< When danger is near.
    burst,    ///< With a kart within its range, on any side.
    anytime,  ///< It finds its own victims.
};
inline constexpr std::array<std::string_view, 8> use_names{"none", "boost",  "shot",  "seeker",
                                                           "trap", "shield", "burst", "anytime"};

/// A kind of object, of item, or of both.
struct ObjectKind {
    std::string name;
    Look look = Look::box;
    std::uint32_t colour = 0xffffff;  ///< 0xRRGGBB.
    Fixed radius;                     ///< Metres from its centre within which it meets a kart's centre.
    Fixed size = Fixed::ratio(1, 2);  ///< Its radius in metres, as drawn.
    Role role = Role::prop;
    Use use = Use::none;
    Fixed range;             ///< Metres over which using it can reach a kart.
    bool backwards = false;  ///< Pulling the stick back sends it backwards.
};

struct GameObject {
    static constexpr std::size_t count_max = 384;

    std::uint32_t id = 0;  ///< The same for as long as it lasts, and when its ticks are run again.
    std::uint16_t kind = 0;
    std::optional<std::uint8_t> owner;
    std::optional<std::uint8_t> target;  ///< The kart that it is after.
    Vec3 position;                       ///< Of its centre.
    Vec3 travel;                         ///< Metres a tick.
    Angle heading;
};

/// A square of the ground plan.
struct Area {
    Vec2 centre;
    Fixed reach = Fixed::whole(1'000'000);  ///< Metres to each side.

    [[nodiscard]] constexpr bool holds(Vec3 point) const {
        return abs(point.x - centre.x) <= reach && abs(point.z - centre.z) <= reach;
    }
};

/// What the rules show of one kart, besides its `Tally`.
struct KartView {
    std::optional<std::uint16_t> item;  ///< The kind that it holds.
    std::uint8_t item_count = 0;
    bool drawing = false;  ///< A roulette is choosing its item.
    bool wants_box = true;
    std::optional<std::uint8_t> lives;
    std::optional<std::uint16_t> aura;  ///< The kind of an item that is at work round it, such as a magnet.
    std::optional<Vec3> goal;           ///< Where a bot should drive in an arena, if the rules know.
};

/// What they show of the whole race.
struct GameView {
    bool ranks_by_score = false;
    /// Until the rules next decide something: their clock ends, or the last kart is put out.
    std::optional<std::uint32_t> ticks_left;
    bool friendly_fire = false;
};

}  // namespace kartstep
