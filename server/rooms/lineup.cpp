#include "server/rooms/lineup.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <numeric>
#include <optional>
#include <vector>

namespace kartstep {
namespace {

const LineupEntry* lineup_entry_of(const RoomSpec& spec, const Member& member) {
    const auto found = std::ranges::find(spec.lineup, member.info.player.id, &LineupEntry::player_id);
    return found != spec.lineup.end() ? &*found : nullptr;
}

/// By team: its karts, less the players' wishes for it. A lineup can take that below zero.
std::vector<int> team_vacancies(const RoomSpec& spec, const Roster& roster) {
    std::vector<int> vacancies(spec.race.setup().teams + 1U);
    for (const Entrant& entrant : spec.race.setup().karts) {
        ++vacancies[entrant.team];
    }
    for (const Member& member : roster) {
        for (const std::uint8_t wish : member.teams) {
            --vacancies[wish];
        }
    }
    return vacancies;
}

/// By kart. Wishes are met, and the other karts fill what is left.
Bytes deal_teams(const RoomSpec& spec, const Roster& roster) {
    const Setup& setup = spec.race.setup();
    Bytes teams;
    for (const Member& member : roster) {
        teams.insert(teams.end(), member.teams.begin(), member.teams.end());
    }
    teams.resize(setup.karts.size());
    std::vector<int> vacancies = team_vacancies(spec, roster);
    for (std::size_t kart = 0; kart < teams.size() && setup.teams != 0; ++kart) {
        if (teams[kart] == 0) {
            const auto emptiest = std::max_element(vacancies.begin() + 1, vacancies.end());
            const std::uint8_t own = setup.karts[kart].team;
            teams[kart] = vacancies[own] > 0 ? own : static_cast<std::uint8_t>(emptiest - vacancies.begin());
            --vacancies[teams[kart]];
        }
    }
    return teams;
}

/// The karts from pole position back: where the lineup puts them, and the rest in the setup's order.
Bytes given_grid(const RoomSpec& spec, const Roster& roster) {
    const std::vector<Entrant>& karts = spec.race.setup().karts;
    Bytes rest(karts.size());
    std::iota(rest.begin(), rest.end(), std::uint8_t{0});
    std::ranges::sort(rest, {}, [&](std::uint8_t kart) { return karts[kart].grid_slot; });
    std::array<std::optional<std::uint8_t>, karts_max> placed{};
    // First seats first, so that a second seat never takes a slot that was given to another player.
    for (std::size_t seat = 0; seat < seats_max; ++seat) {
        for (const Member& member : roster) {
            const LineupEntry* const entry = lineup_entry_of(spec, member);
            const std::size_t slot =
                entry != nullptr && entry->grid_slot ? *entry->grid_slot + seat : karts.size();
            if (seat < member.info.karts.size() && slot < karts.size() && !placed[slot]) {
                placed[slot] = member.info.karts[seat];
                std::erase(rest, member.info.karts[seat]);
            }
        }
    }
    Bytes order;
    order.reserve(karts.size());
    auto next = rest.begin();
    for (std::size_t slot = 0; slot < karts.size(); ++slot) {
        order.push_back(placed[slot] ? *placed[slot] : *next++);
    }
    return order;
}

void arrange_grid(const RoomSpec& spec, const Roster& roster, const Cup& cup, Setup& setup) {
    Bytes order = given_grid(spec, roster);
    if (cup.table() && !cup.table()->karts.empty() && spec.grid != GridOrder::given) {
        std::ranges::stable_sort(order, {}, [&](std::uint8_t kart) { return cup.rank_of(roster, kart); });
        if (spec.grid == GridOrder::reverse) {
            std::ranges::reverse(order);
        }
    }
    Bytes slots(order.size());
    std::ranges::transform(setup.karts, slots.begin(), &Entrant::grid_slot);
    std::ranges::sort(slots);
    for (std::size_t place = 0; place < order.size(); ++place) {
        setup.karts[order[place]].grid_slot = slots[place];
    }
}

}  // namespace

void apply_lineup(const RoomSpec& spec, Member& newcomer) {
    const LineupEntry* const entry = lineup_entry_of(spec, newcomer);
    const std::uint8_t team = entry != nullptr ? entry->team : 0;
    newcomer.teams.assign(newcomer.info.seats, team);
    newcomer.teams_are_fixed = team != 0;
}

bool teams_have_room(const RoomSpec& spec, const Roster& roster, const Member& member, const Bytes& wishes) {
    std::vector<int> vacancies = team_vacancies(spec, roster);
    // Places are kept for those of the lineup who have yet to come.
    for (const LineupEntry& entry : spec.lineup) {
        const auto is_it = [&](const Member& other) { return other.info.player.id == entry.player_id; };
        vacancies[entry.team] -= std::ranges::none_of(roster, is_it) ? 1 : 0;
    }
    for (const std::uint8_t wish : member.teams) {
        ++vacancies[wish];
    }
    return std::ranges::all_of(wishes,
                               [&](std::uint8_t wish) { return wish == 0 || --vacancies[wish] >= 0; });
}

Bytes teams_of(const RoomSpec& spec, const Roster& roster, const Member& member) {
    if (spec.race.setup().teams == 0) {
        return {};
    }
    std::size_t first = 0;
    for (auto other = roster.begin(); &*other != &member; ++other) {
        first += other->info.seats;
    }
    const Bytes teams = deal_teams(spec, roster);
    const ByteView own = ByteView{teams}.subspan(first, member.info.seats);
    return {own.begin(), own.end()};
}

Setup line_up(const RoomSpec& spec, Roster& roster, const Cup& cup) {
    Setup setup = spec.race.setup();
    const Bytes teams = deal_teams(spec, roster);
    const bool has_games = spec.race.physics().games;
    for (std::size_t kart = 0; kart < teams.size(); ++kart) {
        setup.karts[kart].team = teams[kart];
        setup.karts[kart].is_player = has_games && kart < roster.seats_taken();
    }
    std::uint8_t kart = 0;
    for (Member& member : roster) {
        for (std::size_t seat = 0; seat < member.info.seats; ++seat, ++kart) {
            setup.karts[kart].vehicle = member.vehicles[seat];
            member.info.karts.push_back(kart);
            if (cup.table()) {
                member.teams[seat] = teams[kart];
                member.teams_are_fixed = true;
            }
        }
    }
    arrange_grid(spec, roster, cup, setup);
    if (has_games) {
        setup.player_window_ticks = static_cast<std::uint32_t>(ticks_in(spec.player_window));
        setup.secret_draws = true;
    }
    return setup;
}

}  // namespace kartstep
