#include "tests/determinism/coverage.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>
#include <variant>

#include "content/tracks.hpp"
#include "race/step.hpp"
#include "tests/determinism/game_coverage.hpp"

namespace kartstep::determinism {
namespace {

std::string label(std::string_view group, std::string_view name) {
    return std::string{group} + ' ' + std::string{name};
}

/// The events before this one need no game file.
constexpr auto first_game_event = static_cast<std::size_t>(EventKind::item_ready);

struct Coverage {
    Happenings seen;

    void watch(const Race& race, std::span<const Row> rows) {
        RaceState state = initial_state(race);
        Events events;
        for (const Row& row : rows) {
            const RaceState before = state;
            step(race, state, row, events);
            for (std::size_t kart = 0; kart < race.kart_count(); ++kart) {
                watch_kart(race, kart, before.karts[kart], state.karts[kart]);
            }
            for (const Event& event : events) {
                watch_event(race, event);
            }
            if (row.command_count == 1) {
                watch_command(race, before, row, state);
            }
        }
        seen.insert(label("end", race_end_names[static_cast<std::size_t>(state.end)]));
        seen.insert(label("track", race.track().data().name));
    }

private:
    void note(const Race& race, std::size_t kart, std::string_view what, bool happened = true) {
        if (happened) {
            seen.insert(label(Models::names[race.vehicle(kart).tuning.index()], what));
        }
    }

    void watch_kart(const Race& race, std::size_t kart, const KartState& before, const KartState& after) {
        const std::uint16_t wheel = after.body.wheels[0];
        if (wheel != Body::in_air && wheel != before.body.wheels[0]) {
            const Material& material = race.track().data().materials[wheel];
            note(race, kart, label("on", surface_names[static_cast<std::size_t>(material.surface)]));
            note(race, kart, "on a zipper", material.zipper);
            note(race, kart, "on slow ground", material.speed_factor < 1_fx);
        }
        const Cheats cheats = race.setup().cheats;
        note(race, kart, "lands a jump",
             before.progress.air_ticks >= 10 && after.body.grounded() && after.progress.recovery_ticks == 0);
        note(race, kart, "touches down", !before.body.grounded() && after.body.grounded());
        if (const auto* quick = std::get_if<dkr::State>(&after.model)) {
            note(race, kart, "drifts", quick->speed.drift != 0);
            note(race, kart, "spin-turns", quick->pivot_ticks != 0);
        } else if (const auto* car = std::get_if<dkr::CarState>(&after.model)) {
            note(race, kart, "drifts", car->drift != 0);
            note(race, kart, "spin-turns", car->pivot != 0);
        } else if (const auto* plane = std::get_if<dkr::PlaneState>(&after.model)) {
            note(race, kart, "rolls", magnitude(plane->trick) == 1);
            note(race, kart, "loops", magnitude(plane->trick) == 2);
        }
        note(race, kart, "on oil", after.on_oil);
        note(race, kart, "with vitamin B", cheats.vitamin_b && after.bananas > 10);
        note(race, kart, "with bogus bananas", cheats.bogus_bananas && after.bananas > 0);
        if (after.progress.respawns > before.progress.respawns) {
            seen.insert(after.previous_input.held(button::recover) ? "respawn on request"
                                                                   : "respawn unasked");
        }
    }

    void watch_event(const Race& race, const Event& event) {
        note(race, event.kart, event_names[static_cast<std::size_t>(event.kind)]);
        if (!race.setup().game.is_classic()) {
            return;
        }
        if (event.kind == EventKind::pickup) {
            const PickupKind kind = race.track().data().pickups[event.value].kind;
            note(race, event.kart, label("takes", pickup_names[static_cast<std::size_t>(kind)]));
        } else if (event.kind == EventKind::item_used) {
            note(race, event.kart, label("uses", pickup_names[event.value]));
        }
    }

    /// A command counts if the tick would have gone otherwise without it.
    void watch_command(const Race& race, RaceState without, Row row, const RaceState& with) {
        const Command command = row.commands[0];
        row.command_count = 0;
        Events events;
        step(race, without, row, events);
        note(race, command.kart, label("obeys", command_names.at(static_cast<std::size_t>(command.kind))),
             without != with);
    }
};

}  // namespace

Happenings all_that_can_happen(const Physics& physics) {
    Happenings wanted{"respawn on request", "respawn unasked"};
    const auto want = [&](std::string_view group, const auto& names) {
        for (const std::string_view name : names) {
            wanted.insert(label(group, name));
        }
    };
    want("end", std::span{race_end_names}.first(static_cast<std::size_t>(RaceEnd::decided)));
    want("track", physics.open_tracks ? builtin_track_names() : builtin_track_names(Layout::circuit));
    if (physics.games) {
        wanted.merge(all_that_games_can_do());
    }
    for (std::size_t index = 0; index < Models::names.size(); ++index) {
        if (!physics.has(Models::since[index])) {
            continue;
        }
        const std::string_view model = Models::names[index];
        if (model == dkr::Plane::name) {
            want(model, std::array{"touches down", "rolls", "loops"});
        } else {
            want(model, std::array{"lands a jump"});
        }
        if (model == dkr::Car::name || (model == dkr::Model::name && physics.dkr_follows_exact)) {
            want(model, std::array{"drifts", "spin-turns"});
        }
        want(model, std::span{event_names}.first(first_game_event));
        want(label(model, "on"), surface_names);
        want(label(model, "takes"), pickup_names);
        want(label(model, "uses"), std::span{item_names}.subspan(1));
        want(label(model, "obeys"),
             std::span{command_names}.first(std::min<std::size_t>(
                 physics.command_kinds, static_cast<std::size_t>(CommandKind::reveal))));
        want(model,
             std::array{"on a zipper", "on slow ground", "on oil", "with vitamin B", "with bogus bananas"});
    }
    return wanted;
}

Happenings happenings_in(const Race& race, std::span<const Row> rows) {
    Coverage coverage;
    coverage.watch(race, rows);
    if (!race.setup().game.is_classic()) {
        coverage.seen.merge(game_happenings_in(race, rows));
    }
    return std::move(coverage.seen);
}

Happenings without(Happenings wanted, const Happenings& seen) {
    std::erase_if(wanted, [&](const std::string& what) { return seen.contains(what); });
    return wanted;
}

std::string listed(const Happenings& happenings) {
    return fmt::format("{}", fmt::join(happenings, ", "));
}

}  // namespace kartstep::determinism
