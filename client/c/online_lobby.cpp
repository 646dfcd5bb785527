#include <algorithm>
#include <utility>

#include "client/c/boundary.hpp"
#include "client/c/online_session.hpp"
#include "codec/error.hpp"
#include "codec/text.hpp"

// The part of `OnlineSession` that deals with the lobby, the cup and requests to the room.

namespace kartstep::capi {
namespace {

/// Sends a request, or throws `StateError`.
void send_request(LiveClient& live, const std::optional<Problem>& problem) {
    if (problem) {
        throw StateError{problem->message};
    }
    live.send();
}

/// Sends a choice, or throws: `InputError` if it was wrong, and `StateError` if none can be made just now.
void send_choice(LiveClient& live, const std::optional<Problem>& problem) {
    if (problem && live.session.phase() == SessionPhase::lobby && live.session.membership().value().ticket) {
        throw InputError{problem->message};
    }
    send_request(live, problem);
}

}  // namespace

void OnlineSession::copy_lobby(const message::Lobby& lobby) {
    lobby_ = lobby;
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
    const std::optional<message::Lobby>& lobby = lobby_;
    if (!lobby) {
        return std::nullopt;
    }
    const Duration starts_in = std::chrono::milliseconds{lobby->starts_in_ms.value_or(0)} - lobby_age_;
    return kartstep_lobby{
        .race = lobby->race,
        .track_name = texts_.track_name.c_str(),
        .vehicles = texts_.vehicle_pointers.data(),
        .vehicle_count = count_of(texts_.vehicles),
        .laps = lobby->laps,
        .seats = lobby->seats,
        .member_count = count_of(texts_.members),
        .starts_in = lobby->starts_in_ms ? float_seconds(std::max(starts_in, Duration{})) : -1,
        .game = texts_.game.c_str(),
        .track_count = count_of(texts_.tracks),
        .has_vote = flag(lobby->has_vote),
        .teams = lobby->teams};
}

std::optional<kartstep_member> OnlineSession::member(std::size_t index) const {
    if (index >= texts_.members.size()) {
        return std::nullopt;
    }
    const message::LobbyMember& own = lobby_.value().members.at(index);
    return kartstep_member{.id = own.id,
                           .name = texts_.members[index].c_str(),
                           .data = own.data.data(),
                           .vehicles = own.vehicles.data(),
                           .data_size = count_of(own.data),
                           .seats = count_of(own.vehicles),
                           .ready = flag(own.ready),
                           .connected = flag(own.connected),
                           .local = flag(own.id == membership_.value().id),
                           .teams = own.teams.empty() ? nullptr : own.teams.data(),
                           .vote = own.vote ? *own.vote : -1,
                           .is_host = flag(own.id == lobby_.value().host)};
}

std::optional<kartstep_lobby_track> OnlineSession::lobby_track(std::size_t index) const {
    if (index >= texts_.tracks.size()) {
        return std::nullopt;
    }
    const message::Lobby& lobby = lobby_.value();
    const auto is_for_it = [&](const message::LobbyMember& member) { return member.vote == index; };
    return kartstep_lobby_track{
        .is_open = flag(lobby.tracks.at(index).is_open),
        .name = texts_.tracks[index].c_str(),
        .votes = static_cast<std::uint32_t>(std::ranges::count_if(lobby.members, is_for_it))};
}

void OnlineSession::copy_cup(const std::optional<CupTable>& cup) {
    cup_ = cup;
    if (!cup_) {
        return;
    }
    for (CupKart& row : cup_->karts) {
        row.name = printable(row.name);
        row.player_id = printable(row.player_id);
    }
}

std::optional<kartstep_cup> OnlineSession::cup() const {
    const std::optional<CupTable>& table = cup_;
    if (!table) {
        return std::nullopt;
    }
    return kartstep_cup{.races_run = table->races_run,
                        .races = table->races,
                        .kart_count = count_of(table->karts),
                        .team_count = count_of(table->teams)};
}

std::optional<kartstep_cup_standing> OnlineSession::cup_kart(std::size_t index) const {
    if (!cup_ || index >= cup_->karts.size()) {
        return std::nullopt;
    }
    const CupKart& row = cup_->karts[index];
    return kartstep_cup_standing{.kart = row.kart,
                                 .name = row.name.c_str(),
                                 .player_id = row.player_id.c_str(),
                                 .member = row.member,
                                 .team = row.team,
                                 .points = row.points,
                                 .points_gained = row.gained,
                                 .local = flag(row.member == membership_.value().id)};
}

std::optional<kartstep_cup_standing> OnlineSession::cup_team(std::size_t index) const {
    if (!cup_ || index >= cup_->teams.size()) {
        return std::nullopt;
    }
    const CupTeam& row = cup_->teams[index];
    return kartstep_cup_standing{.kart = -1,
                                 .name = "",
                                 .player_id = "",
                                 .team = row.team,
                                 .points = row.points,
                                 .points_gained = row.gained};
}

void OnlineSession::choose_vehicles(std::vector<std::string> names) {
    const auto live = live_.lock();
    send_choice(*live, live->session.choose_vehicles(live->now, std::move(names)));
}

void OnlineSession::choose_teams(ByteView teams) {
    const auto live = live_.lock();
    send_choice(*live, live->session.choose_teams(live->now, {teams.begin(), teams.end()}));
}

void OnlineSession::vote(std::size_t track) {
    const auto live = live_.lock();
    send_choice(*live, live->session.vote(live->now, track));
}

void OnlineSession::set_ready(bool ready) {
    const auto live = live_.lock();
    live->session.set_ready(live->now, ready);
    live->send();
}

void OnlineSession::start_race() {
    const auto live = live_.lock();
    send_request(*live, live->session.start_race(live->now));
}

void OnlineSession::end_race() {
    const auto live = live_.lock();
    send_request(*live, live->session.end_race(live->now));
}

void OnlineSession::send_message(ByteView data) {
    const auto live = live_.lock();
    send_request(*live, live->session.send_game_message(live->now, data));
}

}  // namespace kartstep::capi
