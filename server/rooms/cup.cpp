#include "server/rooms/cup.hpp"

#include <algorithm>
#include <functional>
#include <tuple>
#include <utility>

#include "race/standings.hpp"

namespace kartstep {

Cup::Cup(const RoomSpec& spec) : spec_{&spec}, raced_(spec.cup.size()) {
    if (!spec.cup.empty()) {
        table_ = CupTable{.races = spec.races};
    }
}

std::size_t Cup::next_track(const Roster& roster) const {
    std::size_t best = 0;
    std::ptrdiff_t most_votes = -1;
    for (std::size_t track = 0; track < raced_.size(); ++track) {
        const std::ptrdiff_t votes =
            std::ranges::count_if(roster, [&](const Member& member) { return member.vote == track; });
        if (is_open(track) && votes > most_votes) {
            best = track;
            most_votes = votes;
        }
    }
    return best;
}

const Race& Cup::next_race(const Roster& roster) const {
    return table_ ? spec_->cup[next_track(roster)].race : spec_->race;
}

const CupTrack& Cup::take_next_track(const Roster& roster) {
    const std::size_t track = next_track(roster);
    raced_[track] = true;
    if (std::count(raced_.begin(), raced_.end(), false) == 0) {
        raced_.flip();
    }
    return spec_->cup[track];
}

CupKart Cup::entry_of(const Roster& roster, std::size_t kart) const {
    CupKart entry{.kart = static_cast<std::uint8_t>(kart), .name = bot_name(spec_->skills[kart])};
    if (const Member* const member = roster.driver_of(kart)) {
        entry.member = member->info.id;
        entry.seat = static_cast<std::uint8_t>(kart - member->info.karts.front());
        entry.name = member->info.player.name;
        entry.player_id = member->info.player.id;
    }
    return entry;
}

std::size_t Cup::rank_of(const Roster& roster, std::size_t kart) const {
    const CupKart own = entry_of(roster, kart);
    const auto found = std::ranges::find_if(table_->karts, [&](const CupKart& row) {
        return row.member == own.member && (own.member != 0 ? row.seat == own.seat : row.kart == own.kart);
    });
    return static_cast<std::size_t>(found - table_->karts.begin());
}

void Cup::score(const Match& match, const Roster& roster) {
    if (!table_) {
        return;
    }
    const Setup& setup = match.race().setup();
    CupTable next{.races_run = table_->races_run + 1, .races = table_->races, .teams = table_->teams};
    while (next.teams.size() < setup.teams) {
        next.teams.push_back({.team = static_cast<std::uint8_t>(next.teams.size() + 1)});
    }
    for (const Standing& standing : standings(match.race(), match.state())) {
        CupKart row = entry_of(roster, standing.kart);
        const std::size_t rank = rank_of(roster, standing.kart);
        row.team = setup.karts[standing.kart].team;
        row.gained = standing.place <= spec_->points.size() ? spec_->points[standing.place - 1U] : 0U;
        row.points = row.gained + (rank < table_->karts.size() ? table_->karts[rank].points : 0);
        next.karts.push_back(std::move(row));
    }
    for (CupTeam& team : next.teams) {
        team.gained = 0;
        for (const CupKart& row : next.karts) {
            team.gained += row.team == team.team ? row.gained : 0;
        }
        team.points += team.gained;
    }
    std::ranges::stable_sort(next.karts, std::greater{}, &CupKart::points);
    std::ranges::stable_sort(next.teams, std::greater{},
                             [](const CupTeam& team) { return std::tuple{team.points, team.gained}; });
    table_ = std::move(next);
}

}  // namespace kartstep
