#include "race/rules.hpp"

#include <algorithm>
#include <string>
#include <tuple>

namespace kartstep {
namespace {

void count_one(const Race& race, std::uint16_t& count) {
    if (race.physics().games && count < 0xffff) {
        ++count;
    }
}

}  // namespace

Problem missing_rules(const Game& game) {
    return {"this build lacks the rules '" + game.id + "' version " + std::to_string(game.version) +
            " of the game '" + game.name + "'"};
}

std::int64_t team_score(const Race& race, const RaceState& state, std::uint8_t team) {
    std::int64_t sum = 0;
    for (std::size_t kart = 0; kart < race.kart_count(); ++kart) {
        sum += race.setup().karts[kart].team == team ? state.karts[kart].tally.score : 0;
    }
    return sum;
}

void rank_by_score(const Race& race, const RaceState& state, std::span<Standing> table) {
    // A team lasts for as long as its last kart.
    const auto lasted = [&](std::size_t kart) {
        const Tally& tally = state.karts[kart].tally;
        return std::int64_t{tally.eliminated() ? tally.eliminated_tick : ticks_max + 1};
    };
    const auto side_of = [&](std::size_t kart) {
        const std::uint8_t team = race.setup().karts[kart].team;
        std::int64_t longest = lasted(kart);
        for (std::size_t other = 0; other < race.kart_count(); ++other) {
            longest = race.are_team_mates(kart, other) ? std::max(longest, lasted(other)) : longest;
        }
        return std::pair{-longest,
                         -(team != 0 ? team_score(race, state, team) : state.karts[kart].tally.score)};
    };
    const auto key_of = [&](const Standing& row) {
        const Tally& tally = state.karts[row.kart].tally;
        return std::tuple{side_of(row.kart), -lasted(row.kart), -tally.score, tally.hits_taken};
    };
    // An insertion sort, because `stable_sort` allocates, and a client ranks in every frame.
    for (auto row = table.begin(); row != table.end(); ++row) {
        std::rotate(std::ranges::upper_bound(table.begin(), row, key_of(*row), {}, key_of), row, row + 1);
    }
}

std::optional<Random> RulesContext::secret_random(std::uint32_t stream) {
    if (!race_.setup().secret_draws) {
        return random(stream);
    }
    state_.wants_secret |= !revealed_;
    return revealed_ ? std::optional{Random{*revealed_, stream}} : std::nullopt;
}

void RulesContext::set_handicap(std::size_t kart, Fixed factor) {
    state_.karts[kart].effects.handicap = clamp(factor - 1_fx, -Effects::handicap_max, Effects::handicap_max);
}

void RulesContext::add_bananas(std::size_t kart, int count) {
    std::uint8_t& bananas = state_.karts[kart].bananas;
    bananas =
        static_cast<std::uint8_t>(std::clamp<std::int64_t>(std::int64_t{bananas} + count, 0, bananas_max));
}

void RulesContext::add_score(std::size_t kart, std::int32_t points) {
    std::int32_t& score = state_.karts[kart].tally.score;
    score = static_cast<std::int32_t>(
        std::clamp<std::int64_t>(std::int64_t{score} + points, -Tally::score_max, Tally::score_max));
    add_event(kart, EventKind::score, static_cast<std::uint16_t>(std::clamp(points, -32768, 32767)));
}

void RulesContext::note_item_used(std::size_t kart, std::uint16_t kind) {
    count_one(race_, state_.karts[kart].tally.items_used);
    add_event(kart, EventKind::item_used, kind);
}

void RulesContext::note_hit(std::size_t kart, std::uint16_t kind, std::optional<std::uint8_t> by) {
    count_one(race_, state_.karts[kart].tally.hits_taken);
    add_event(kart, EventKind::hit, kind, by);
}

}  // namespace kartstep
