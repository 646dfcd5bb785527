#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "handling/fields.hpp"
#include "math/result.hpp"
#include "race/effects.hpp"
#include "race/game.hpp"
#include "race/game_objects.hpp"

// A game as data. Each struct lists its keys once, in `describe(self, visit)`, which calls `visit` with a
// `Field` and a number, a `TextKey` and a string, or a `ListKey` and a vector of such structs. Reading and
// writing TOML, checking, compiling and the manual's table all come from that. Lengths are metres, and speeds
// m/s.

namespace kartstep {

struct TextKey {
    static constexpr std::size_t bytes_max = 64;

    std::string_view name;
    std::string_view help;
};

struct ListKey {
    std::string_view name;
    std::size_t size_max = 0;
    std::string_view help;
};

namespace field {

[[nodiscard]] constexpr Field seconds(std::string_view name, Fixed max, std::string_view help) {
    return fixed(name, {}, max, help);
}

}  // namespace field

/// Where a mistake is in a `GameFile`: the keys and positions that lead to it.
struct KeyStep {
    std::string_view key;
    std::optional<std::size_t> index;  ///< In a list.
};

struct GameFileProblem {
    std::vector<KeyStep> path;
    std::string cause;
};

struct EffectSpec {
    EffectKind effect = EffectKind::boost;
    Fixed strength;
    Fixed seconds;
    Fixed forward;
    Fixed up;

    friend bool operator==(const EffectSpec&, const EffectSpec&) = default;

    static void describe(auto& self, auto&& visit) {
        visit(field::choice("effect", effect_names, "what is done to the kart"), self.effect);
        visit(field::fixed(
                  "strength", -1000_fx, 1000_fx,
                  "a boost's level; the share of its speed that a slow, spin or stun takes; the hits "
                  "that a shield stops, or 0 for all; the metres along the course that place moves it"),
              self.strength);
        visit(field::seconds("seconds", 60_fx, "how long it lasts; 0 leaves that to the vehicle"),
              self.seconds);
        visit(field::fixed("forward", -100_fx, 100_fx,
                           "m/s of an impulse, along the user's nose or away from what hit"),
              self.forward);
        visit(field::fixed("up", -100_fx, 100_fx, "m/s of an impulse, upward"), self.up);
    }
};

/// One of Diddy Kong Racing's hits.
enum class DkrHit : std::uint8_t { none, oil, blast, squash, bubble };

/// What an item or a hazard does to a kart that it hits.
struct HitSpec {
    static constexpr std::size_t effects_max = 4;

    std::vector<EffectSpec> effects;
    DkrHit dkr_hit = DkrHit::none;
    std::uint8_t bananas = 0;

    friend bool operator==(const HitSpec&, const HitSpec&) = default;

    static void describe(auto& self, auto&& visit) {
        visit(ListKey{"hit", effects_max, "effects on a kart that it hits"}, self.effects);
        visit(field::choice(
                  "dkr_hit", dkr::hit_names,
                  "dkr/exact and dkr/plane take this hit of their own game in place of those effects"),
              self.dkr_hit);
        visit(field::integer("bananas_lost", 0, bananas_max, "bananas that a hit costs"), self.bananas);
    }
};

/// How a thing is named and drawn.
struct Appearance {
    std::string name;
    Look look = Look::box;
    std::uint32_t colour = 0xffffff;

    friend bool operator==(const Appearance&, const Appearance&) = default;

    static void describe(auto& self, auto&& visit) {
        visit(TextKey{"name", "for people, and for a renderer with models of its own"}, self.name);
        visit(field::choice("look", look_names, "the shape that the stock game draws"), self.look);
        visit(field::integer("colour", 0, 0xffffff, "0xRRGGBB"), self.colour);
    }
};

/// How what an item lets loose moves.
enum class Flight : std::uint8_t { none, straight, drop, home, course };
inline constexpr std::array<std::string_view, 5> flight_names{"none", "straight", "drop", "home", "course"};

/// Whom an item is for.
enum class Aim : std::uint8_t { sighted, next_ahead, leader, all_ahead, all };
inline constexpr std::array<std::string_view, 5> aim_names{"sighted", "next_ahead", "leader", "all_ahead",
                                                           "all"};

enum class Pull : std::uint8_t { none, user, target };
inline constexpr std::array<std::string_view, 3> pull_names{"none", "user", "target"};

/// Its parts combine: one item may boost its user, throw a bomb and strike the leader.
struct ItemSpec {
    Appearance appearance{.look = Look::missile};
    std::uint8_t count = 1;
    std::vector<EffectSpec> user;
    HitSpec hit;

    Aim aim = Aim::sighted;
    Fixed range = Fixed::whole(80);
    bool strikes = false;
    Pull pull = Pull::none;
    Fixed pull_speed = Fixed::whole(12);
    bool hits_on_touch = false;
    Fixed active_seconds = Fixed::whole(3);

    Flight flight = Flight::none;
    Fixed speed;
    Fixed up;
    Fixed gravity = Fixed::whole(40);
    Fixed turn_rate = Fixed::whole(360);
    Fixed radius = Fixed::whole(1);
    Fixed lifetime = Fixed::whole(10);
    std::uint8_t bounces = 0;
    bool backwards = false;
    Fixed blast;

    friend bool operator==(const ItemSpec&, const ItemSpec&) = default;

    static void describe(auto& self, auto&& visit) {
        Appearance::describe(self.appearance, visit);
        visit(field::integer("count", 1, 99, "how many times it can be used"), self.count);
        visit(ListKey{"user", HitSpec::effects_max, "effects on the kart that uses it"}, self.user);
        HitSpec::describe(self.hit, visit);
        visit(field::choice("aim", aim_names,
                            "whom it homes on, pulls or strikes; sighted is the kart nearest to the line of "
                            "the nose, within 45° and the range"),
              self.aim);
        visit(field::fixed("range", 1_fx, 500_fx, "metres within which a kart is sighted"), self.range);
        visit(field::boolean("strikes", "it hits those that it is aimed at, at once"), self.strikes);
        visit(field::choice("pull", pull_names, "who is drawn toward the other, as by a magnet"), self.pull);
        visit(field::fixed("pull_speed", 1_fx, 60_fx, "m/s at which a pull closes the gap"), self.pull_speed);
        visit(field::boolean("hits_on_touch", "its user hits every kart that it touches"),
              self.hits_on_touch);
        visit(field::seconds("active_seconds", 60_fx, "how long a pull or hitting on touch lasts"),
              self.active_seconds);
        visit(
            field::choice("flight", flight_names,
                          "what it lets loose: straight slides over floors, drop stays where it lands, home "
                          "turns toward its target, and course follows the road to it"),
            self.flight);
        visit(field::fixed("speed", -120_fx, 120_fx,
                           "m/s along the nose, on top of the user's own if positive; at 0 or less it starts "
                           "behind"),
              self.speed);
        visit(field::fixed("up", 0_fx, 60_fx, "m/s upward, for a throw"), self.up);
        visit(field::fixed("gravity", 0_fx, 200_fx, "m/s², while it has no target"), self.gravity);
        visit(field::fixed("turn_rate", 10_fx, 5400_fx, "degrees/s toward a target"), self.turn_rate);
        visit(field::fixed("radius", 0.1_fx, 10_fx, "metres from it within which a kart's body is hit"),
              self.radius);
        visit(field::seconds("lifetime", 600_fx, "seconds until it is gone, or blows up"), self.lifetime);
        visit(field::integer("bounces", 0, 99, "walls that a straight flight survives"), self.bounces);
        visit(field::boolean("backwards", "pulling the stick back turns the launch round"), self.backwards);
        visit(field::fixed("blast", 0_fx, 100_fx,
                           "metres within which its end hits every kart; with no flight, round the user"),
              self.blast);
    }
};

struct DrawSpec {
    std::string item;
    std::uint16_t first = 1;
    std::uint16_t middle = 1;
    std::uint16_t last = 1;

    friend bool operator==(const DrawSpec&, const DrawSpec&) = default;

    static void describe(auto& self, auto&& visit) {
        visit(TextKey{"item", "the name of an item"}, self.item);
        visit(field::integer("first", 0, 1000, "its weight for the leader"), self.first);
        visit(field::integer("middle", 0, 1000, "in the middle of the field; places between are blended"),
              self.middle);
        visit(field::integer("last", 0, 1000, "for the last kart"), self.last);
    }
};

struct BoxSpec {
    Appearance appearance;
    bool levels = false;
    std::vector<DrawSpec> gives;
    Fixed return_seconds = Fixed::whole(2);

    friend bool operator==(const BoxSpec&, const BoxSpec&) = default;

    static void describe(auto& self, auto&& visit) {
        Appearance::describe(self.appearance, visit);
        visit(
            field::boolean("levels",
                           "nothing is drawn: it gives its first item, or the next after one of its own that "
                           "the kart holds"),
            self.levels);
        visit(ListKey{"gives", 32, "what it holds"}, self.gives);
        visit(field::seconds("return_seconds", 600_fx, "until it is back"), self.return_seconds);
    }
};

struct Waypoint {
    Fixed right;
    Fixed up;
    Fixed forward;

    friend bool operator==(const Waypoint&, const Waypoint&) = default;

    static void describe(auto& self, auto&& visit) {
        visit(field::fixed("right", -500_fx, 500_fx, "metres from the marker"), self.right);
        visit(field::fixed("up", -500_fx, 500_fx, "metres from the marker"), self.up);
        visit(field::fixed("forward", -500_fx, 500_fx, "metres from the marker, along its heading"),
              self.forward);
    }
};

struct HazardSpec {
    Appearance appearance{.look = Look::ball};
    std::string marker;
    std::vector<Waypoint> path;
    Fixed seconds = Fixed::whole(4);
    Fixed radius = Fixed::whole(1);
    HitSpec hit;

    friend bool operator==(const HazardSpec&, const HazardSpec&) = default;

    static void describe(auto& self, auto&& visit) {
        Appearance::describe(self.appearance, visit);
        visit(TextKey{"marker", "there is one at each of the track's markers of this name"}, self.marker);
        visit(ListKey{"path", 16, "points that it goes round, taking as long from each to the next"},
              self.path);
        visit(field::fixed("seconds", 1_fx, 600_fx, "for one round"), self.seconds);
        visit(field::fixed("radius", 0.1_fx, 20_fx, "metres from it within which a kart's body is hit"),
              self.radius);
        HitSpec::describe(self.hit, visit);
    }
};

enum class Mode : std::uint8_t { race, elimination, battle };
inline constexpr std::array<std::string_view, 3> mode_names{"race", "elimination", "battle"};

enum class CatchUp : std::uint8_t { none, bots, all };
inline constexpr std::array<std::string_view, 3> catch_up_names{"none", "bots", "all"};

struct GameFile {
    static constexpr std::size_t items_max = 32;
    static constexpr std::size_t box_kinds_max = 8;
    static constexpr std::size_t hazard_kinds_max = 8;
    /// The id and the version of the code that plays game files.
    static constexpr std::string_view rules_id = "kartstep.game-file";
    static constexpr std::uint32_t rules_version = 1;

    Mode mode = Mode::race;
    Fixed interval = Fixed::whole(15);
    std::uint8_t lives = 0;
    std::uint16_t points_to_win = 0;
    Fixed clock = Fixed::whole(180);
    std::uint8_t teams = 0;
    bool friendly_fire = false;
    CatchUp catch_up = CatchUp::none;
    Fixed catch_up_share = Fixed::from_raw(0x1999'999a);
    bool bananas = false;
    bool use_on_release = false;
    Fixed roulette = Fixed::whole(1);
    Fixed safe_seconds;
    std::vector<BoxSpec> boxes;
    std::vector<ItemSpec> items;
    std::vector<HazardSpec> hazards;

    friend bool operator==(const GameFile&, const GameFile&) = default;

    static void describe(auto& self, auto&& visit) {
        visit(field::choice("mode", mode_names, "what decides the result"), self.mode);
        visit(field::fixed("interval", 1_fx, 600_fx, "seconds between eliminations of the last kart"),
              self.interval);
        visit(field::integer("lives", 0, 99, "hits that put a kart out of a battle; 0 for no end"),
              self.lives);
        visit(field::integer("points_to_win", 0, 9999,
                             "a hit on a rival is a point, and this many end a battle; 0 for no end"),
              self.points_to_win);
        visit(field::fixed("clock", 1_fx, 7200_fx, "seconds that a battle lasts at most"), self.clock);
        visit(field::integer("teams", 0, teams_max, "into how many the karts are dealt; 0 for none"),
              self.teams);
        visit(field::boolean("friendly_fire", "items hit team mates too"), self.friendly_fire);
        visit(field::choice("catch_up", catch_up_names,
                            "bots keep near the best player, or all are drawn toward the leader"),
              self.catch_up);
        visit(field::fixed("catch_up_share", 0_fx, Effects::handicap_max,
                           "of a kart's speed, at a gap of 100 m"),
              self.catch_up_share);
        visit(field::boolean("bananas",
                             "the track's bananas stay bananas, and only its other pickups are boxes"),
              self.bananas);
        visit(field::boolean("use_on_release", "an item is used when its button is let go"),
              self.use_on_release);
        visit(field::seconds("roulette", 5_fx, "seconds from taking a box that draws to holding its item"),
              self.roulette);
        visit(field::seconds("safe_seconds", 30_fx, "after a hit, in which no other counts"),
              self.safe_seconds);
        visit(ListKey{"boxes", box_kinds_max, "dealt round the track's itembox markers, or else its pickups"},
              self.boxes);
        visit(ListKey{"items", items_max, "what boxes can give"}, self.items);
        visit(ListKey{"hazards", hazard_kinds_max, "dangers that move on a timed path"}, self.hazards);
    }

    /// The position of the item of that name.
    [[nodiscard]] std::optional<std::size_t> find_item(std::string_view name) const;
};

/// The first mistake, if any: a value out of range, a name that is missing or used twice, a part that can do
/// nothing.
[[nodiscard]] std::optional<GameFileProblem> check(const GameFile& file);

/// Such as `items[2].hit[0].strength must be …`.
[[nodiscard]] std::string to_string(const GameFileProblem& problem);

/// As a setup holds it.
[[nodiscard]] Result<Game> compile(std::string name, const GameFile& file);

/// The reverse, from `Game::values`. It is safe on any values, and checks them.
[[nodiscard]] Result<GameFile> decompile(std::span<const std::int64_t> values);

}  // namespace kartstep
