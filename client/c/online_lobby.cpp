#include <algorithm>
#include <utility>

#include "client/c/boundary.hpp"
#include "client/c/online_session.hpp"
#include "codec/error.hpp"
#include "codec/text.hpp"

// The part of `OnlineSession` that deals with the lobby and the cup.

namespace kartstep::capi {

void OnlineSession::copy_lobby(const message::Lobby& lobby) {
    lobby_heard_ = now_;
    texts_.track_name = printable(lobby.track_name);
    texts_.vehicles.resize(lobby.vehicles.size());
    std::ranges::transform(lobby.vehicles, texts_.vehicles.begin(), printable);
    texts_.vehicle_pointers.clear();
    for (const std::string& vehicle : texts_.vehicles) {
        texts_.vehicle_pointers.push_back(vehicle.c_str());
    }
    texts_.members.resize(lobby.members.size());
    std::ranges::transform(lobby.members, texts_.members.begin(), printable, &message::LobbyMember::name);
    texts_.game = printable(lobby.game);
    texts_.tracks.resize(lobby.tracks.size());
    std::ranges::transform(lobby.tracks, texts_.tracks.begin(), printable, &message::LobbyTrack::name);
}

std::optional<kartstep_lobby> OnlineSession::lobby() const {
    const std::optional<message::Lobby>& lobby = client_.lobby();
    if (!lobby) {
        return std::nullopt;
    }
    const Instant start = lobby_heard_ + std::chrono::milliseconds{lobby->starts_in_ms.value_or(0)};
    return kartstep_lobby{
        .race = lobby->race,
        .track_name = texts_.track_name.c_str(),
        .vehicles = texts_.vehicle_pointers.data(),
        .vehicle_count = count_of(texts_.vehicles),
        .laps = lobby->laps,
        .seats = lobby->seats,
        .member_count = count_of(texts_.members),
        .starts_in = lobby->starts_in_ms ? float_seconds(std::max(start - now_, Duration{})) : -1,
        .game = texts_.game.c_str(),
        .track_count = count_of(texts_.tracks),
        .has_vote = flag(lobby->has_vote),
        .teams = lobby->teams};
}

std::optional<kartstep_member> OnlineSession::member(std::size_t index) const {
    if (index >= texts_.members.size()) {
        return std::nullopt;
    }
    const message::LobbyMember& own = client_.lobby().value().members.at(index);
    return kartstep_member{.id = own.id,
                           .name = texts_.members[index].c_str(),
                           .data = own.data.data(),
                           .vehicles = own.vehicles.data(),
                           .data_size = count_of(own.data),
                           .seats = count_of(own.vehicles),
                           .ready = flag(own.ready),
                           .connected = flag(own.connected),
                           .local = flag(own.id == client_.membership().value().id),
                           .teams = own.teams.empty() ? nullptr : own.teams.data(),
                           .vote = own.vote ? *own.vote : -1,
                           .is_host = flag(own.id == client_.lobby().value().host)};
}

std::optional<kartstep_lobby_track> OnlineSession::lobby_track(std::size_t index) const {
    if (index >= texts_.tracks.size()) {
        return std::nullopt;
    }
    const message::Lobby& lobby = client_.lobby().value();
    const auto is_for_it = [&](const message::LobbyMember& member) { return member.vote == index; };
    return kartstep_lobby_track{
        .is_open = flag(lobby.tracks.at(index).is_open),
        .name = texts_.tracks[index].c_str(),
        .votes = static_cast<std::uint32_t>(std::ranges::count_if(lobby.members, is_for_it))};
}

void OnlineSession::copy_cup() {
    texts_.cup_karts = client_.cup() ? client_.cup()->karts : std::vector<CupKart>{};
    for (CupKart& row : texts_.cup_karts) {
        row.name = printable(row.name);
        row.player_id = printable(row.player_id);
    }
}

std::optional<kartstep_cup> OnlineSession::cup() const {
    const std::optional<CupTable>& table = client_.cup();
    if (!table) {
        return std::nullopt;
    }
    return kartstep_cup{.races_run = table->races_run,
                        .races = table->races,
                        .kart_count = count_of(texts_.cup_karts),
                        .team_count = count_of(table->teams)};
}

std::optional<kartstep_cup_standing> OnlineSession::cup_kart(std::size_t index) const {
    if (index >= texts_.cup_karts.size()) {
        return std::nullopt;
    }
    const CupKart& row = texts_.cup_karts[index];
    return kartstep_cup_standing{.kart = row.kart,
                                 .name = row.name.c_str(),
                                 .player_id = row.player_id.c_str(),
                                 .member = row.member,
                                 .team = row.team,
                                 .points = row.points,
                                 .points_gained = row.gained,
                                 .local = flag(row.member == client_.membership().value().id)};
}

std::optional<kartstep_cup_standing> OnlineSession::cup_team(std::size_t index) const {
    if (!client_.cup() || index >= client_.cup()->teams.size()) {
        return std::nullopt;
    }
    const CupTeam& row = client_.cup()->teams[index];
    return kartstep_cup_standing{.kart = -1,
                                 .name = "",
                                 .player_id = "",
                                 .team = row.team,
                                 .points = row.points,
                                 .points_gained = row.gained};
}

void OnlineSession::send_choice(const std::optional<Problem>& problem) {
    if (problem && client_.phase() == SessionPhase::lobby && client_.membership().value().ticket) {
        throw InputError{problem->message};
    }
    send_request(problem);
}

void OnlineSession::choose_vehicles(std::vector<std::string> names) {
    send_choice(client_.choose_vehicles(now_, std::move(names)));
}

void OnlineSession::choose_teams(ByteView teams) {
    send_choice(client_.choose_teams(now_, {teams.begin(), teams.end()}));
}

void OnlineSession::vote(std::size_t track) {
    send_choice(client_.vote(now_, track));
}

void OnlineSession::set_ready(bool ready) {
    client_.set_ready(now_, ready);
    send();
}

void OnlineSession::start_race() {
    send_request(client_.start_race(now_));
}

void OnlineSession::end_race() {
    send_request(client_.end_race(now_));
}

}  // namespace kartstep::capi
