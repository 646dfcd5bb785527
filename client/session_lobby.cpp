#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "client/session.hpp"
#include "codec/text.hpp"

// The part of `ClientSession` that deals with the lobby, and with being the host.

namespace kartstep {
namespace {

/// The lobby's index of a vehicle for each seat; none if no name is given.
Result<Bytes> deal_vehicles(const message::Lobby& lobby, std::span<const std::string> names,
                            std::size_t seats) {
    Bytes indices;
    for (std::size_t seat = 0; seat < seats && !names.empty(); ++seat) {
        const std::string& name = names[seat % names.size()];
        const auto found = std::ranges::find(lobby.vehicles, name);
        if (found == lobby.vehicles.end()) {
            std::string allowed;
            for (const std::string& vehicle : lobby.vehicles) {
                allowed += (allowed.empty() ? "" : ", ") + printable(vehicle);
            }
            return Problem{fmt::format("the room does not allow {}, only {}", printable(name), allowed)};
        }
        indices.push_back(static_cast<std::uint8_t>(found - lobby.vehicles.begin()));
    }
    return indices;
}

}  // namespace

void ClientSession::handle_lobby(Instant now, const message::Lobby& lobby) {
    const bool is_new = phase_ != SessionPhase::lobby || lobby_->race != lobby.race;
    lobby_ = lobby;
    host_ = lobby.host;
    cup_ = lobby.cup;
    phase_ = SessionPhase::lobby;
    offered_.reset();
    notices_.push(notice::LobbyChanged{});
    if (is_new && seats_in_lobby() != 0) {
        choose_as_set(now);
    }
}

void ClientSession::choose_as_set(Instant now) {
    using Setting = notice::ChoiceRefused::Setting;
    ready_ = false;
    bool is_refused = false;
    const auto note = [&](Setting setting, std::optional<Problem> problem) {
        if (problem) {
            is_refused = true;
            notices_.push(notice::ChoiceRefused{*std::move(problem), setting});
        }
    };
    note(Setting::teams, settings_.teams.empty() ? std::nullopt : choose_teams(now, settings_.teams));
    note(Setting::votes, vote_as_set(now));
    // Last, since being ready may start the race.
    note(Setting::vehicles,
         send_vehicles(now, settings_.vehicles, settings_.ready_automatically && !is_refused));
}

std::size_t ClientSession::seats_in_lobby() const {
    if (phase() != SessionPhase::lobby) {
        return 0;
    }
    const auto self = std::ranges::find(lobby_->members, membership_->id, &message::LobbyMember::id);
    return self != lobby_->members.end() ? self->vehicles.size() : 0;
}

std::optional<Problem> ClientSession::choose_vehicles(Instant now, std::vector<std::string> names) {
    if (seats_in_lobby() == 0) {
        return Problem{"only a player in the lobby can choose a vehicle"};
    }
    return send_vehicles(now, std::move(names), ready_ || settings_.ready_automatically);
}

std::optional<Problem> ClientSession::send_vehicles(Instant now, std::vector<std::string> names, bool ready) {
    Result<Bytes> indices = deal_vehicles(*lobby_, names, seats_in_lobby());
    if (!indices) {
        return indices.problem();
    }
    settings_.vehicles = std::move(names);
    ready_ = ready;
    send(now, message::Choose{lobby_->race, *std::move(indices), ready_});
    return std::nullopt;
}

void ClientSession::set_ready(Instant now, bool ready) {
    if (seats_in_lobby() != 0 && std::exchange(ready_, ready) != ready) {
        send(now, message::Choose{.race = lobby_->race, .ready = ready});
    }
}

std::optional<Problem> ClientSession::choose_teams(Instant now, Bytes teams) {
    if (seats_in_lobby() == 0) {
        return Problem{"only a player in the lobby can choose a team"};
    }
    Bytes wishes(seats_in_lobby());
    for (std::size_t seat = 0; seat < wishes.size() && !teams.empty(); ++seat) {
        wishes[seat] = teams[seat % teams.size()];
    }
    if (std::ranges::max(wishes) > lobby_->teams) {
        return Problem{lobby_->teams == 0 ? "the room has no teams"
                                          : fmt::format("the room's teams are 1 to {}", lobby_->teams)};
    }
    settings_.teams = std::move(teams);
    send(now, message::Choose{.race = lobby_->race, .ready = ready_, .teams = std::move(wishes)});
    return std::nullopt;
}

std::optional<Problem> ClientSession::vote(Instant now, std::size_t track) {
    if (seats_in_lobby() == 0) {
        return Problem{"only a player in the lobby can vote"};
    }
    if (!lobby_->has_vote) {
        return Problem{"the room has no vote"};
    }
    if (track >= lobby_->tracks.size() || !lobby_->tracks[track].is_open) {
        return Problem{"that track is not on the ballot"};
    }
    send(now,
         message::Choose{.race = lobby_->race, .ready = ready_, .vote = static_cast<std::uint8_t>(track)});
    return std::nullopt;
}

std::optional<Problem> ClientSession::vote_as_set(Instant now) {
    const std::vector<message::LobbyTrack>& tracks = lobby_->tracks;
    if (!settings_.votes.empty() && !lobby_->has_vote) {
        return Problem{"the room has no vote"};
    }
    for (const std::string& name : settings_.votes) {
        if (std::ranges::count(tracks, name, &message::LobbyTrack::name) == 0) {
            std::string names;
            for (const message::LobbyTrack& track : tracks) {
                names += (names.empty() ? "" : ", ") + printable(track.name);
            }
            return Problem{fmt::format("the room's cup does not have {}, only {}", printable(name), names)};
        }
    }
    for (const std::string& name : settings_.votes) {
        for (std::size_t track = 0; track < tracks.size(); ++track) {
            if (tracks[track].is_open && tracks[track].name == name) {
                return vote(now, track);
            }
        }
    }
    return std::nullopt;
}

std::optional<Problem> ClientSession::start_race(Instant now) {
    if (!is_host() || phase() != SessionPhase::lobby) {
        return Problem{"only the host can start a race, and only from the lobby"};
    }
    send(now, message::StartRace{lobby_->race});
    return std::nullopt;
}

std::optional<Problem> ClientSession::end_race(Instant now) {
    if (!is_host() || phase() != SessionPhase::racing) {
        return Problem{"only the host can end a race, and only one that is running"};
    }
    send(now, message::EndRace{race_number()});
    return std::nullopt;
}

}  // namespace kartstep
