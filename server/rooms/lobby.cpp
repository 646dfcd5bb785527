#include "server/rooms/lobby.hpp"

#include <algorithm>
#include <utility>

#include "server/rooms/lineup.hpp"

namespace kartstep {

Lobby::Lobby(Instant now, const RoomSpec& spec, Roster& roster, const Cup& cup, const MemberId& host,
             RaceNumber race)
    : spec_{&spec}, roster_{&roster}, cup_{&cup}, host_{&host}, race_{race}, next_announcement_{now} {
    for (Member& member : roster) {
        member.ready = false;
        member.vote.reset();
        member.info.karts.clear();
    }
    recount(now);
    for (Member& member : roster) {
        if (member.presence) {
            member.presence->send_news(now, describe(now));
        }
    }
}

void Lobby::greet(Instant now, Member& member) {
    if (!member.is_spectator()) {
        // A newcomer is last in the roster, and starts with the vehicles of the karts that it would get.
        for (std::size_t kart = roster_->seats_taken() - member.info.seats;
             member.vehicles.size() < member.info.seats; ++kart) {
            member.vehicles.push_back(spec_->race.setup().karts[kart].vehicle);
        }
        member.ready = false;
        recount(now);
    }
    member.presence->send_news(now, describe(now));
}

void Lobby::recount(Instant now) {
    const std::size_t taken = roster_->seats_taken();
    const bool enough = race_ == 1 ? taken == spec_->seats : roster_->is_any_player_present();
    readying_ends_ = enough ? std::min(readying_ends_, now + spec_->ready_time) : never;
    gathering_ends_ = race_ == 1 && taken > 0 && spec_->gather_time
                          ? std::min(gathering_ends_, now + *spec_->gather_time)
                          : never;
    note_change();
}

bool Lobby::choose(Member& member, const message::Choose& choice) {
    const auto is_allowed = [&](std::size_t vehicle) {
        return vehicle < spec_->race.setup().vehicles.size();
    };
    const auto is_team = [&](std::uint8_t team) { return team <= spec_->race.setup().teams; };
    const auto suits_seats = [&](const Bytes& list) {
        return list.empty() || list.size() == member.info.seats;
    };
    if (!suits_seats(choice.vehicles) || !std::ranges::all_of(choice.vehicles, is_allowed) ||
        !suits_seats(choice.teams) || !std::ranges::all_of(choice.teams, is_team) ||
        (choice.vote &&
         (!spec_->vote || *choice.vote >= spec_->cup.size() || !cup_->is_open(*choice.vote)))) {
        return false;
    }
    if (!member.is_spectator()) {
        if (!choice.vehicles.empty()) {
            member.vehicles = choice.vehicles;
        }
        if (!choice.teams.empty() && !member.teams_are_fixed &&
            teams_have_room(*spec_, *roster_, member, choice.teams)) {
            member.teams = choice.teams;
        }
        if (choice.vote) {
            member.vote = choice.vote;
        }
        member.ready = choice.ready;
        note_change();
    }
    return true;
}

void Lobby::note_change() {
    has_changed_ = true;
    roster_->note_change();
}

void Lobby::announce(Instant now) {
    if (!has_changed_ || now < next_announcement_) {
        return;
    }
    has_changed_ = false;
    next_announcement_ = now + announcement_period;
    for (Member& member : *roster_) {
        if (!member.presence || !member.presence->news_is_due) {
            continue;
        }
        if (member.presence->can_take_news()) {
            member.presence->send_news(now, describe(now));
        } else {
            has_changed_ = true;
        }
    }
}

SharedBytes Lobby::describe(Instant now) const {
    const Race& next = cup_->next_race(*roster_);
    const Setup& setup = next.setup();
    message::Lobby lobby{.race = race_,
                         .track_name = next.track().data().name,
                         .laps = static_cast<std::uint8_t>(setup.laps),
                         .seats = static_cast<std::uint8_t>(spec_->seats),
                         .track_hash = setup.track_hash,
                         .has_vote = spec_->vote,
                         .teams = setup.teams,
                         .host = *host_,
                         .game = setup.game.name,
                         .cup = cup_->table()};
    for (std::size_t track = 0; track < spec_->cup.size(); ++track) {
        lobby.tracks.push_back({spec_->cup[track].race.track().data().name, cup_->is_open(track)});
    }
    for (const Vehicle& vehicle : setup.vehicles) {
        lobby.vehicles.push_back(vehicle.name);
    }
    for (const Member& member : *roster_) {
        if (!member.is_spectator()) {
            lobby.members.push_back({member.info.id, member.info.player.name, member.vehicles, member.ready,
                                     member.presence.has_value(), member.info.player.data,
                                     teams_of(*spec_, *roster_, member), member.vote});
        }
    }
    if (starts_at() != never) {
        lobby.starts_in_ms = static_cast<std::uint32_t>(std::max(starts_at() - now, Duration{}) /
                                                        std::chrono::milliseconds{1});
    }
    return shared_message(lobby);
}

bool Lobby::should_start(Instant now) const {
    return now >= starts_at() ||
           (readying_ends_ != never && std::ranges::all_of(*roster_, [](const Member& member) {
                return member.ready || !member.is_present_player();
            }));
}

Instant Lobby::next_deadline() const {
    return std::min(starts_at(), has_changed_ ? next_announcement_ : never);
}

}  // namespace kartstep
