#include <algorithm>
#include <tuple>

#include "rules/file_rules.hpp"

// What decides a game: elimination, a battle's lives and points, and catching up.

namespace kartstep {
namespace {

/// Ticks between looks at the gaps, for catching up.
constexpr std::uint32_t catch_up_period = 10;
constexpr Fixed full_catch_up_gap = 100_fx;

/// Whether two of the karts that `counts` are rivals.
bool has_rivals(const Race& race, auto counts) {
    std::optional<std::size_t> first;
    for (std::size_t kart = 0; kart < race.kart_count(); ++kart) {
        if (counts(kart)) {
            if (first && !race.are_team_mates(*first, kart)) {
                return true;
            }
            first = first.value_or(kart);
        }
    }
    return false;
}

}  // namespace

bool FileRules::ranks_by_score(const Race& race) const {
    return file_.mode == Mode::battle || race.track().data().layout == Layout::arena;
}

bool FileRules::leads(const Race& race, const RaceState& state, std::size_t kart, std::size_t other) const {
    const bool by_score = ranks_by_score(race);
    const auto key = [&](std::size_t index) {
        const KartState& own = state.karts[index];
        return std::tuple{
            own.tally.eliminated(), by_score ? -own.tally.score : 0, by_score ? own.tally.hits_taken : 0,
            !own.progress.finished, -own.progress.distance,          index};
    };
    return key(kart) < key(other);
}

void FileRules::run_mode(RulesContext& context) const {
    const Race& race = context.race();
    const std::uint32_t ticks = context.race_ticks();
    if (file_.catch_up != CatchUp::none && ticks % catch_up_period == 0 && !ranks_by_score(race)) {
        catch_up(context);
    }
    if (file_.mode != Mode::elimination || ticks == 0 || ticks % ticks_in(file_.interval) != 0 ||
        !has_rivals(race, [&](std::size_t kart) { return !context.kart(kart).tally.eliminated(); })) {
        return;
    }
    std::size_t last = race.kart_count();
    for (std::size_t kart = 0; kart < race.kart_count(); ++kart) {
        if (!context.kart(kart).is_out() &&
            (last == race.kart_count() || leads(race, context.state(), last, kart))) {
            last = kart;
        }
    }
    if (last < race.kart_count()) {
        context.apply(last, Effect{.kind = EffectKind::eliminate});
    }
}

void FileRules::catch_up(RulesContext& context) const {
    const Race& race = context.race();
    const auto sets_pace = [&](std::size_t kart) {
        return file_.catch_up == CatchUp::all || race.setup().karts[kart].is_player;
    };
    std::optional<Fixed> lead;
    for (std::size_t kart = 0; kart < race.kart_count(); ++kart) {
        if (sets_pace(kart) && !context.kart(kart).is_out()) {
            const Fixed distance = context.kart(kart).progress.distance;
            lead = max(lead.value_or(distance), distance);
        }
    }
    for (std::size_t kart = 0; kart < race.kart_count(); ++kart) {
        const bool helped = lead && (file_.catch_up == CatchUp::all || !sets_pace(kart));
        const Fixed gap = helped ? *lead - context.kart(kart).progress.distance : Fixed{};
        context.set_handicap(kart, 1_fx + clamp(gap / full_catch_up_gap, -1_fx, 1_fx) * file_.catch_up_share);
    }
}

void FileRules::score_hit(RulesContext& context, std::size_t kart, std::optional<std::uint8_t> by) const {
    if (ranks_by_score(context.race()) && by && *by != kart && !context.race().are_team_mates(*by, kart)) {
        context.add_score(*by, 1);
    }
    std::uint8_t& lives = state_of(context).hands[kart].lives;
    if (lives == 1) {
        context.apply(kart, Effect{.kind = EffectKind::eliminate});
    }
    lives = static_cast<std::uint8_t>(std::max(lives - 1, 0));
}

bool FileRules::is_over(const Race& race, const RaceState& state) const {
    if (file_.mode == Mode::race) {
        return false;
    }
    if (has_rivals(race, [](std::size_t) { return true; }) &&
        !has_rivals(race, [&](std::size_t kart) { return !state.karts[kart].tally.eliminated(); })) {
        return true;
    }
    if (file_.mode != Mode::battle) {
        return false;
    }
    for (std::size_t kart = 0; file_.points_to_win != 0 && kart < race.kart_count(); ++kart) {
        const std::uint8_t team = race.setup().karts[kart].team;
        if ((team != 0 ? team_score(race, state, team) : state.karts[kart].tally.score) >=
            file_.points_to_win) {
            return true;
        }
    }
    return ticks_raced(race, state) >= ticks_in(file_.clock);
}

void FileRules::rank(const Race& race, const RaceState& state, std::span<Standing> table) const {
    if (ranks_by_score(race)) {
        rank_by_score(race, state, table);
    }
}

GameView FileRules::view(const Race& race, const RaceState& state) const {
    GameView view{.ranks_by_score = ranks_by_score(race), .friendly_fire = file_.friendly_fire};
    const std::uint32_t ticks = ticks_raced(race, state);
    if (file_.mode == Mode::battle) {
        view.ticks_left = ticks_in(file_.clock) - std::min(ticks, ticks_in(file_.clock));
    } else if (file_.mode == Mode::elimination) {
        view.ticks_left = ticks_in(file_.interval) - ticks % ticks_in(file_.interval);
    }
    return view;
}

}  // namespace kartstep
