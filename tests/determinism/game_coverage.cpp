#include "tests/determinism/game_coverage.hpp"

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

#include "codec/error.hpp"
#include "race/step.hpp"
#include "rules/file_rules.hpp"

namespace kartstep::determinism {
namespace {

class GameCoverage {
public:
    explicit GameCoverage(const Race& race)
        : race_{race}, file_{value_or_throw(decompile(race.setup().game.values), "a kept game")} {}

    Happenings watch(std::span<const Row> rows) {
        RaceState state = initial_state(race_);
        Events events;
        for (const Row& row : rows) {
            step(race_, state, row, events);
            watch_state(state);
            for (const Event& event : events) {
                watch_event(event, row);
            }
        }
        note("mode ", mode_names, file_.mode, file_.mode == Mode::race || state.end == RaceEnd::decided);
        return std::move(seen_);
    }

private:
    void note(const char* what, bool happened) {
        if (happened) {
            seen_.insert(what);
        }
    }

    void note(const char* group, std::span<const std::string_view> names, auto value, bool happened = true) {
        if (happened) {
            seen_.insert(group + std::string{names[static_cast<std::size_t>(value)]});
        }
    }

    void note_effects(std::span<const EffectSpec> effects) {
        for (const EffectSpec& spec : effects) {
            note("effect ", effect_names, spec.effect);
        }
    }

    void watch_state(const RaceState& state) {
        const FileState& own = FileRules::state_of(state);
        note("a bounce",
             std::ranges::any_of(own.launched, [](const Launched& it) { return it.bounces > 0; }));
        for (std::size_t kart = 0; kart < race_.kart_count(); ++kart) {
            note("catch-up", state.karts[kart].effects.handicap != Fixed{});
            if (const Hand& hand = own.hands[kart]; hand.pull_target != nobody) {
                note("pull ", pull_names, file_.items[hand.active_item].pull);
            }
        }
    }

    void watch_event(const Event& event, const Row& row) {
        note("event ", event_names, event.kind);
        note("effect ", effect_names, EffectKind::eliminate, event.kind == EventKind::eliminated);
        note("a secret draw", event.kind == EventKind::item_ready && race_.setup().secret_draws);
        if (event.kind == EventKind::item_used) {
            const ItemSpec& item = file_.items[event.value];
            note_effects(item.user);
            note("a launch backwards", item.backwards && row.inputs[event.kart].y == -128);
            for (const BoxSpec& box : file_.boxes) {
                note("a higher level",
                     box.levels && std::ranges::count(std::span{box.gives}.subspan(1), item.appearance.name,
                                                      &DrawSpec::item) != 0);
            }
        } else if (event.kind == EventKind::hit && event.other) {
            const ItemSpec& item = file_.items[event.value];
            note_effects(item.hit.effects);
            note("a hit by flight ", flight_names, item.flight);
            note("a hit by a strike", item.strikes);
            note("a hit by a blast", item.blast > Fixed{});
            note("a hit by touch", item.hits_on_touch);
            note("a hit of DKR's own", item.hit.dkr_hit != DkrHit::none && race_.is_exact(event.kart));
            note("friendly fire", race_.are_team_mates(*event.other, event.kart));
        } else {
            note("a hit by a hazard", event.kind == EventKind::hit);
        }
    }

    const Race& race_;
    GameFile file_;
    Happenings seen_;
};

}  // namespace

Happenings all_that_games_can_do() {
    Happenings wanted{"a bounce",           "a launch backwards", "a higher level", "a secret draw",
                      "a hit by a strike",  "a hit by a blast",   "a hit by touch", "a hit by a hazard",
                      "a hit of DKR's own", "friendly fire",      "catch-up"};
    const auto want = [&](const char* group, std::span<const std::string_view> names) {
        for (const std::string_view name : names) {
            wanted.insert(group + std::string{name});
        }
    };
    want("mode ", mode_names);
    want("effect ", effect_names);
    want("a hit by flight ", flight_names);
    want("pull ", std::span{pull_names}.subspan(1));
    // All but a studio's own.
    want("event ", std::span{event_names}
                       .first(static_cast<std::size_t>(EventKind::game))
                       .subspan(static_cast<std::size_t>(EventKind::item_ready)));
    return wanted;
}

Happenings game_happenings_in(const Race& race, std::span<const Row> rows) {
    return GameCoverage{race}.watch(rows);
}

}  // namespace kartstep::determinism
