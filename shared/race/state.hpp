#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "handling/model.hpp"
#include "race/setup.hpp"
#include "track/driveline.hpp"
#include "track/floors.hpp"

// state_fields.cpp describes every field here but the floor hint. One that it leaves out is neither hashed
// nor restored.

namespace kartstep {

/// A kart is a sphere of this radius, in metres, whose centre rides this high over the ground.
inline constexpr Fixed kart_radius = 0.625_fx;
inline constexpr Fixed ride_height = 0.75_fx;

/// Race times are counted from the start signal.
using Microseconds = std::int64_t;

/// What the chassis owns.
struct Body {
    static constexpr std::uint16_t in_air = 0xffff;

    Vec3 position;  ///< Of the sphere's centre.
    Angle heading;
    Vec2 travel;  ///< Metres moved in the last tick.
    Fixed rise;   ///< Metres climbed in the last tick.
    Fixed climb;  ///< Vertical velocity, in metres a tick.
    Vec2 shove;   ///< Metres a tick from bumps and impulses, on top of the model's motion. It fades.
    Fixed pitch;  ///< As in `Situation`.
    Fixed roll;
    /// The material under each wheel, in the order of `Situation::wheels`.
    std::array<std::uint16_t, 4> wheels{in_air, in_air, in_air, in_air};
    bool touching_wall = false;
    bool touching_kart = false;
    FloorHint floor_hint;

    [[nodiscard]] constexpr bool grounded() const {
        return (wheels[0] & wheels[1] & wheels[2] & wheels[3]) != in_air;
    }

    friend constexpr bool operator==(const Body&, const Body&) = default;
};

struct Progress {
    Place place;
    Place last_footing;  ///< Where the kart last had a wheel on the track.
    Fixed distance;      ///< Metres raced; negative before the line. In an arena, metres driven.
    std::uint8_t laps_done = 0;
    Microseconds lap_start = 0;  ///< When the last lap ended: for a finished kart, its time.
    Microseconds last_lap = 0;   ///< 0 until a lap is done.
    Microseconds best_lap = 0;
    bool finished = false;
    std::uint16_t lost_ticks = 0;  ///< Spent beyond the run-off.
    std::uint16_t air_ticks = 0;
    std::uint8_t recovery_ticks = 0;  ///< Left of being held, and then of passing through other karts.
    std::uint32_t respawns = 0;
    std::uint8_t wrong_way_ticks = 0;  ///< Spent driving against the course, up to a second.
    /// While it is off the course: the metres from the start of its segment that its driving has earned.
    Fixed rejoin_reach;
    Fixed setback;                   ///< Metres raced at the spot to which it was last recovered.
    std::uint32_t setback_tick = 0;  ///< When it was first recovered there; 0 until it has been.

    friend constexpr bool operator==(const Progress&, const Progress&) = default;
};

/// What is left of the effects on a kart: see `EffectKind`.
struct Effects {
    static constexpr std::uint16_t ticks_max = 10 * 60 * ticks_per_second;
    static constexpr Fixed slowing_max = 0.9_fx;
    static constexpr Fixed handicap_max = 0.25_fx;
    static constexpr Fixed push_max = 11_fx;  ///< Along each axis.

    std::uint16_t boost_ticks = 0;
    std::uint16_t slow_ticks = 0;
    std::uint16_t spin_ticks = 0;
    std::uint16_t stun_ticks = 0;
    std::uint16_t push_ticks = 0;
    std::uint16_t shield_ticks = 0;
    std::uint16_t grace_ticks = 0;  ///< They wait for a spin or a stun to end.
    std::uint8_t boost_level = 0;
    std::uint8_t shield_hits = 0;  ///< 0 for any number.
    bool just_hit = false;         ///< The grace starts with the next tick, so that hits together all count.
    Fixed slowing;
    Fixed handicap;  ///< A share of its speed that the rules add or take, until they change it.
    Fixed pace =
        Fixed::whole(1);  ///< Scales the kart's own travel. It eases toward what slows and boosts make it.
    Vec3 push;            ///< Metres a tick, gained in each tick.

    /// Whether it equals `Effects{}`, which a step asks for every kart.
    [[nodiscard]] constexpr bool is_idle() const {
        return ((boost_ticks | slow_ticks | spin_ticks | stun_ticks | push_ticks | shield_ticks |
                 grace_ticks | boost_level | shield_hits | (just_hit ? 1 : 0)) |
                slowing.raw() | handicap.raw() | (pace - 1_fx).raw() | push.x.raw() | push.y.raw() |
                push.z.raw()) == 0;
    }

    friend constexpr bool operator==(const Effects&, const Effects&) = default;
};

/// What a kart has done in the game. Physics 1 keeps none.
struct Tally {
    static constexpr std::int32_t score_max = 1'000'000'000;

    std::int32_t score = 0;
    std::uint32_t eliminated_tick = 0;  ///< Of the first state in which it was out; 0 while it is in.
    std::uint16_t items_used = 0;
    std::uint16_t hits_taken = 0;

    [[nodiscard]] constexpr bool eliminated() const { return eliminated_tick != 0; }

    friend constexpr bool operator==(const Tally&, const Tally&) = default;
};

enum class Item : std::uint8_t { none, boost, oil };
inline constexpr std::array<std::string_view, 3> item_names{"none", "boost", "oil"};

struct KartState {
    Body body;
    ModelState model;
    Progress progress;
    Input previous_input;
    std::uint8_t bananas = 0;
    Item item = Item::none;
    bool on_oil = false;
    Effects effects;
    Tally tally;

    /// It drives on, but passes through others and takes no more part.
    [[nodiscard]] constexpr bool is_out() const { return progress.finished || tally.eliminated(); }

    friend constexpr bool operator==(const KartState&, const KartState&) = default;
};

struct OilSlick {
    Vec3 ground;
    std::uint32_t dry_tick = 0;  ///< It is there while the race's tick is below this.

    friend constexpr bool operator==(const OilSlick&, const OilSlick&) = default;
};

/// `all_finished` counts eliminated karts too, and `decided` is an end by the game's rules.
enum class RaceEnd : std::uint8_t { running, all_finished, time_limit, finish_window, decided };
inline constexpr std::array<std::string_view, 5> race_end_names{"running", "all_finished", "time_limit",
                                                                "finish_window", "decided"};

/// Room for the state of a game's rules, which only they can read.
struct alignas(8) RulesState {
    std::array<std::byte, 4096> bytes{};

    friend constexpr bool operator==(const RulesState&, const RulesState&) = default;
};

/// Everything that changes in a race. Entries past the race's karts and the track's pickups are unused.
struct RaceState {
    static constexpr std::size_t slicks_max = 16;

    std::uint32_t tick = 0;  ///< Rows applied so far, the countdown's included.
    RaceEnd end = RaceEnd::running;
    std::array<KartState, karts_max> karts{};
    std::array<std::uint32_t, pickups_max> pickup_return_ticks{};  ///< Each is there from this tick on.
    std::array<OilSlick, slicks_max> slicks{};
    bool wants_secret = false;  ///< The rules wait for a `reveal_command`.
    RulesState rules;

    [[nodiscard]] constexpr bool over() const { return end != RaceEnd::running; }

    friend constexpr bool operator==(const RaceState&, const RaceState&) = default;
};

// Rollback saves and restores by assignment.
static_assert(std::is_trivially_copyable_v<RaceState>);

}  // namespace kartstep
