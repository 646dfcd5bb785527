#include "server/rooms/lobby.hpp"

#include <algorithm>
#include <utility>

namespace kartstep {
namespace {

void send_lobby(Instant now, Presence& presence, SharedBytes lobby) {
    presence.lobby_is_stale = false;
    presence.last_lobby = lobby;
    presence.connection->send_message(now, std::move(lobby));
}

}  // namespace

Lobby::Lobby(Instant now, const RoomSpec& spec, Roster& roster, RaceNumber race)
    : spec_{&spec}, roster_{&roster}, race_{race}, next_announcement_{now} {
    for (Member& member : roster) {
        member.ready = false;
        member.info.karts.clear();
    }
    recount(now);
    for (Member& member : roster) {
        send_lobby(now, *member.presence, describe(now));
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
    send_lobby(now, *member.presence, describe(now));
}

void Lobby::recount(Instant now) {
    const std::size_t taken = roster_->seats_taken();
    const bool enough = race_ == 1 ? taken == spec_->seats : taken > 0;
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
    if ((!choice.vehicles.empty() && choice.vehicles.size() != member.info.seats) ||
        !std::ranges::all_of(choice.vehicles, is_allowed)) {
        return false;
    }
    if (!member.is_spectator()) {
        if (!choice.vehicles.empty()) {
            member.vehicles = choice.vehicles;
        }
        member.ready = choice.ready;
        note_change();
    }
    return true;
}

void Lobby::note_change() {
    has_changed_ = true;
    for (Member& member : *roster_) {
        if (member.presence) {
            member.presence->lobby_is_stale = true;
        }
    }
}

void Lobby::announce(Instant now) {
    if (!has_changed_ || now < next_announcement_) {
        return;
    }
    has_changed_ = false;
    next_announcement_ = now + announcement_period;
    for (Member& member : *roster_) {
        if (!member.presence || !member.presence->lobby_is_stale) {
            continue;
        }
        // One at a time, so that they cannot pile up before a slow client.
        if (member.presence->last_lobby.expired()) {
            send_lobby(now, *member.presence, describe(now));
        } else {
            has_changed_ = true;
        }
    }
}

SharedBytes Lobby::describe(Instant now) const {
    const Setup& setup = spec_->race.setup();
    message::Lobby lobby{.race = race_,
                         .track_name = spec_->race.track().data().name,
                         .laps = static_cast<std::uint8_t>(setup.laps),
                         .seats = static_cast<std::uint8_t>(spec_->seats),
                         .track_hash = setup.track_hash};
    for (const Vehicle& vehicle : setup.vehicles) {
        lobby.vehicles.push_back(vehicle.name);
    }
    for (const Member& member : *roster_) {
        if (!member.is_spectator()) {
            lobby.members.push_back({member.info.id, member.info.player.name, member.vehicles, member.ready,
                                     member.presence.has_value(), member.info.player.data});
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
                return member.ready || member.is_spectator();
            }));
}

Instant Lobby::next_deadline() const {
    return std::min(starts_at(), has_changed_ ? next_announcement_ : never);
}

}  // namespace kartstep
