#include "content/game_designs.hpp"

#include <algorithm>
#include <string>
#include <utility>

namespace kartstep {
namespace {

using enum EffectKind;

constexpr std::uint32_t red = 0xe5372c;
constexpr std::uint32_t blue = 0x2f7de1;
constexpr std::uint32_t green = 0x36b34a;
constexpr std::uint32_t yellow = 0xf5c518;
constexpr std::uint32_t violet = 0xb45be0;
constexpr std::uint32_t orange = 0xf58220;
constexpr std::uint32_t soot = 0x30333a;

std::vector<ItemSpec> party_items() {
    const HitSpec spin_out{{{spin, 0.4_fx}}};
    const HitSpec knock{{{spin, 0.6_fx}, {.effect = impulse, .up = 6_fx}}};
    const HitSpec blow_up{{{spin, 0.8_fx}, {.effect = impulse, .forward = 5_fx, .up = 10_fx}}};
    return {
        {.appearance = {"turbo", Look::boost, orange}, .user = {{boost, 2_fx}}},
        {.appearance = {"three turbos", Look::boost, red}, .count = 3, .user = {{boost, 2_fx}}},
        {.appearance = {"oil", Look::slick, soot},
         .hit = spin_out,
         .flight = Flight::drop,
         .lifetime = 25_fx},
        {.appearance = {"puck", Look::disc, green},
         .hit = knock,
         .range = 40_fx,
         .flight = Flight::straight,
         .speed = 30_fx,
         .radius = 0.7_fx,
         .lifetime = 5_fx,
         .bounces = 4,
         .backwards = true},
        {.appearance = {"rocket", Look::missile, red},
         .hit = knock,
         .aim = Aim::next_ahead,
         .flight = Flight::course,
         .speed = 25_fx,
         .turn_rate = 540_fx,
         .radius = 0.6_fx,
         .lifetime = 7_fx},
        {.appearance = {"comet", Look::missile, blue},
         .hit = blow_up,
         .aim = Aim::leader,
         .flight = Flight::course,
         .speed = 55_fx,
         .turn_rate = 1080_fx,
         .radius = 0.8_fx,
         .lifetime = 20_fx,
         .blast = 5_fx},
        {.appearance = {"bomb", Look::bomb, soot},
         .hit = blow_up,
         .range = 35_fx,
         .flight = Flight::drop,
         .speed = 22_fx,
         .up = 12_fx,
         .radius = 0.7_fx,
         .lifetime = 1.2_fx,
         .backwards = true,
         .blast = 6_fx},
        {.appearance = {"shield", Look::shield, blue}, .user = {{shield, 1_fx, 10_fx}}},
        {.appearance = {"magnet", Look::magnet, violet}, .pull = Pull::user, .active_seconds = 2.5_fx},
        {.appearance = {"ram", Look::shield, yellow},
         .user = {{boost, 2_fx, 4_fx}, {shield, {}, 4_fx}},
         .hit = knock,
         .hits_on_touch = true,
         .active_seconds = 4_fx},
        {.appearance = {"storm", Look::bolt, yellow},
         .hit = {{{slow, 0.35_fx, 3_fx}}},
         .aim = Aim::all_ahead,
         .strikes = true},
    };
}

}  // namespace

#ifndef KARTSTEP_OWN_CONTENT_ONLY
namespace {

/// Metres, from DKR's units.
constexpr Fixed dkr_metres(int units) {
    return Fixed::ratio(units, dkr::units_per_metre);
}

/// A hit reaches this many units between centres.
constexpr Fixed dkr_reach(int units) {
    return dkr_metres(units) - kart_radius;
}

BoxSpec balloon(std::string name, std::uint32_t colour, std::vector<DrawSpec> levels) {
    return {{std::move(name), Look::balloon, colour},
            true,
            std::move(levels),
            Fixed::ratio(23, ticks_per_second)};
}

}  // namespace

GameFile balloons_game() {
    const HitSpec blast{{{stun, 0.75_fx}, {.effect = impulse, .up = 16_fx}}, DkrHit::blast, 2};
    const HitSpec oil{{{spin, {}, 1.5_fx}}, DkrHit::oil};
    const HitSpec bubble{{{stun, 0.5_fx, 2_fx}, {slow, 0.8_fx, 2_fx}}, DkrHit::bubble, 2};
    const ItemSpec missile{.appearance = {"missile", Look::missile, red},
                           .hit = blast,
                           .range = 50_fx,
                           .flight = Flight::straight,
                           .speed = 75_fx,
                           .gravity = {},
                           .radius = dkr_reach(60),
                           .lifetime = 8_fx};
    ItemSpec homing = missile;
    homing.appearance.name = "homing missile";
    homing.flight = Flight::course;
    homing.range = 150_fx;
    homing.turn_rate = 1080_fx;
    ItemSpec ten = missile;
    ten.appearance.name = "ten missiles";
    ten.count = 10;

    GameFile game{.bananas = true, .use_on_release = true, .items = {missile, homing, ten}};
    const auto trap = [&](std::string name, Look look, std::uint32_t colour, const HitSpec& hit, int reach) {
        game.items.push_back({.appearance = {std::move(name), look, colour},
                              .hit = hit,
                              .flight = Flight::drop,
                              .gravity = 150_fx,
                              .radius = dkr_reach(reach),
                              .lifetime = 30_fx});
    };
    trap("oil", Look::slick, soot, oil, 51);
    trap("mine", Look::mine, green, blast, 34);
    trap("bubble", Look::bubble, blue, bubble, 51);
    for (int level = 1; level <= 3; ++level) {
        const std::string number = ' ' + std::to_string(level);
        const Fixed shield_seconds = 5_fx * level;
        game.items.push_back(
            {.appearance = {"boost" + number, Look::boost, blue}, .user = {{boost, 1_fx * level}}});
        game.items.push_back({.appearance = {"shield" + number, Look::shield, yellow},
                              .user = {{shield, {}, shield_seconds}},
                              .hit = {{{spin, {}, 0.8_fx * level}}},
                              .hits_on_touch = true,
                              .active_seconds = shield_seconds});
        game.items.push_back({.appearance = {"magnet" + number, Look::magnet, violet},
                              .range = dkr_metres(level == 1 ? 1000 : 1500),
                              .pull = level == 3 ? Pull::target : Pull::user,
                              .pull_speed = 12.5_fx,
                              .active_seconds = level == 3 ? 2_fx : 1.5_fx});
    }
    game.boxes = {balloon("red balloon", red, {{"missile"}, {"homing missile"}, {"ten missiles"}}),
                  balloon("blue balloon", blue, {{"boost 1"}, {"boost 2"}, {"boost 3"}}),
                  balloon("green balloon", green, {{"oil"}, {"mine"}, {"bubble"}}),
                  balloon("yellow balloon", yellow, {{"shield 1"}, {"shield 2"}, {"shield 3"}}),
                  balloon("rainbow balloon", violet, {{"magnet 1"}, {"magnet 2"}, {"magnet 3"}})};
    return game;
}
#endif

GameFile party_game() {
    const BoxSpec box{.appearance = {"box", Look::box, yellow},
                      .gives = {{"turbo", 10, 25, 15},
                                {"three turbos", 0, 10, 30},
                                {"oil", 45, 10, 0},
                                {"puck", 30, 15, 0},
                                {"rocket", 0, 25, 15},
                                {"comet", 0, 3, 10},
                                {"bomb", 5, 10, 0},
                                {"shield", 10, 5, 0},
                                {"magnet", 0, 10, 10},
                                {"ram", 0, 2, 15},
                                {"storm", 0, 0, 8}}};
    return {.safe_seconds = 1_fx, .boxes = {box}, .items = party_items()};
}

GameFile elimination_game() {
    GameFile game = party_game();
    game.mode = Mode::elimination;
    game.interval = 10_fx;
    return game;
}

GameFile battle_game() {
    GameFile game = party_game();
    game.mode = Mode::battle;
    game.lives = 3;
    game.safe_seconds = 3_fx;
    game.boxes.front().gives = {{"turbo", 10, 10, 5},   {"oil", 25, 15, 5},   {"puck", 30, 30, 20},
                                {"rocket", 10, 20, 30}, {"bomb", 15, 20, 20}, {"shield", 5, 10, 15},
                                {"ram", 0, 5, 15}};
    std::erase_if(game.items, [&](const ItemSpec& item) {
        return std::ranges::count(game.boxes.front().gives, item.appearance.name, &DrawSpec::item) == 0;
    });
    ItemSpec& rocket = game.items[game.find_item("rocket").value_or(0)];
    rocket.aim = Aim::sighted;
    rocket.flight = Flight::home;
    rocket.turn_rate = 180_fx;
    return game;
}

}  // namespace kartstep
