#include "import/game_keys.hpp"

#include <algorithm>
#include <initializer_list>

namespace kartstep {
namespace {

/// Members that have an effect only while a condition holds.
struct Dependence {
    std::vector<const void*> members;
    bool holds = false;
    std::string_view condition;
};

std::string_view first_lack(const void* member, std::initializer_list<Dependence> dependences) {
    for (const Dependence& dependence : dependences) {
        if (!dependence.holds && std::ranges::count(dependence.members, member) != 0) {
            return dependence.condition;
        }
    }
    return {};
}

}  // namespace

std::string_view lack_of(const GameFile& /*owner*/, const GameFile& file, const void* member) {
    return first_lack(
        member,
        {{{&file.interval}, file.mode == Mode::elimination, R"(mode = "elimination")"},
         {{&file.lives, &file.points_to_win, &file.clock}, file.mode == Mode::battle, R"(mode = "battle")"},
         {{&file.catch_up, &file.catch_up_share}, file.mode != Mode::battle, "a mode other than battle"},
         {{&file.catch_up_share}, file.catch_up != CatchUp::none, "catch_up"}});
}

std::string_view lack_of(const GameFile& /*owner*/, const ItemSpec& item, const void* member) {
    const bool flies = item.flight != Flight::none;
    const bool seeks = item.flight == Flight::home || item.flight == Flight::course;
    const bool pulls = item.pull != Pull::none;
    return first_lack(
        member,
        {{{&item.speed, &item.up, &item.gravity, &item.turn_rate, &item.radius, &item.lifetime,
           &item.bounces},
          flies,
          "a flight"},
         {{&item.turn_rate}, seeks, "a flight of home or course"},
         {{&item.bounces}, item.flight != Flight::drop, "a flight other than drop"},
         {{&item.aim}, seeks || pulls || item.strikes, "strikes, a pull, or a flight of home or course"},
         {{&item.range, &item.backwards}, flies || pulls || item.strikes, "a flight, a pull or strikes"},
         {{&item.pull_speed}, pulls, "a pull"},
         {{&item.active_seconds}, pulls || item.hits_on_touch, "a pull or hits_on_touch"}});
}

std::string_view lack_of(const BoxSpec& owner, const DrawSpec& draw, const void* member) {
    return first_lack(member, {{{&draw.first, &draw.middle, &draw.last}, !owner.levels, "levels = false"}});
}

std::string_view lack_of(const EffectSpec& spec, const void* member) {
    const bool pushes = spec.effect == EffectKind::impulse;
    const bool eliminates = spec.effect == EffectKind::eliminate;
    return first_lack(member,
                      {{{&spec.forward, &spec.up}, pushes, R"(effect = "impulse")"},
                       {{&spec.strength}, !pushes, "an effect other than impulse"},
                       {{&spec.strength, &spec.seconds}, !eliminates, "an effect other than eliminate"}});
}

}  // namespace kartstep
