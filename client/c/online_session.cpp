#include "client/c/online_session.hpp"

#include "client/c/boundary.hpp"
#include "codec/error.hpp"
#include "codec/text.hpp"

namespace kartstep::capi {
namespace {

float float_seconds(Duration duration) {
    return std::chrono::duration<float>{duration}.count();
}

}  // namespace

OnlineSession::OnlineSession(ClientSettings settings, std::string_view address)
    : udp_{address.empty() ? std::nullopt : std::make_optional<UdpTransport>(address)},
      now_{udp_ ? real_time() : Instant{}},
      client_{now_, std::move(settings)} {
    if (const std::optional<Close>& closed = client_.closed()) {
        throw InputError{closed->text};
    }
    send();
}

void OnlineSession::receive(double seconds) {
    if (udp_) {
        now_ = udp_->receive(client_);
        return;
    }
    own_time_ += nanoseconds_in(seconds);
    now_ = Instant{std::chrono::floor<Duration>(own_time_)};
    while (const std::optional<Bytes> datagram = down_.receive(now_)) {
        client_.handle_datagram(now_, *datagram);
    }
    client_.handle_timeout(now_);
}

void OnlineSession::send() {
    if (udp_) {
        udp_->send(client_);
        return;
    }
    while (const std::optional<Bytes> datagram = client_.poll_datagram()) {
        up_.send(now_, *datagram);
    }
}

void OnlineSession::update(double seconds) {
    receive(seconds);
    players.drive(now_, client_);
    presenter_.update(client_, now_);
    copy_race();
    send();
    collect_notices();
}

void OnlineSession::collect_notices() {
    while (const std::optional<Notice> notice = client_.poll_notice()) {
        if (std::holds_alternative<notice::LobbyChanged>(*notice)) {
            copy_lobby(client_.lobby().value());
        } else if (std::holds_alternative<notice::Joined>(*notice)) {
            const std::optional<SeatTicket>& ticket = client_.membership().value().ticket;
            texts_.server_key = to_text(client_.server_key().value());
            texts_.ticket = ticket ? to_text(*ticket) : "";
        }
        events.push(*notice);
    }
    if (const std::optional<Close>& closed = client_.closed(); closed && texts_.close_reason.empty()) {
        texts_.close_reason = name_of(closed->reason);
        texts_.close_text = printable(closed->text);
        events.cancel_predictions();
    }
}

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
}

std::int32_t OnlineSession::phase() const {
    constexpr std::array<std::int32_t, 6> phases{KARTSTEP_PHASE_CONNECTING, KARTSTEP_PHASE_LOBBY,
                                                 KARTSTEP_PHASE_LOADING,    KARTSTEP_PHASE_RACING,
                                                 KARTSTEP_PHASE_RESULTS,    KARTSTEP_PHASE_CLOSED};
    return phases.at(static_cast<std::size_t>(client_.phase()));
}

kartstep_connection OnlineSession::connection() const {
    const std::optional<Membership>& membership = client_.membership();
    return {.strict = flag(membership && membership->strict),
            .room = membership ? membership->room.c_str() : "",
            .server_key = texts_.server_key.c_str(),
            .ticket = texts_.ticket.c_str(),
            .close_reason = texts_.close_reason.c_str(),
            .close_text = texts_.close_text.c_str(),
            .spectator_delay =
                float_seconds(duration_of_ticks(membership ? membership->spectator_delay_ticks : 0))};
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
        .starts_in = lobby->starts_in_ms ? float_seconds(std::max(start - now_, Duration{})) : -1};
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
                           .local = flag(own.id == client_.membership().value().id)};
}

kartstep_network OnlineSession::network() const {
    const ClientStatistics own = client_.statistics();
    return {.round_trip = float_seconds(own.round_trip),
            .round_trip_deviation = float_seconds(own.round_trip_deviation),
            .loss_down = static_cast<float>(own.loss_down),
            .loss_up = static_cast<float>(own.loss_up),
            .input_margin = float_seconds(own.input_margin),
            .input_margin_target = float_seconds(own.input_margin_target),
            .stride = own.stride,
            .rollback_depth = own.rollback_depth,
            .deepest_rollback = own.deepest_rollback,
            .desyncs = own.desyncs,
            .snapshots = own.snapshots,
            .rollbacks = own.rollbacks,
            .inputs_due = own.inputs_due,
            .inputs_late = own.inputs_late,
            .datagrams_rejected = own.datagrams_rejected};
}

void OnlineSession::choose_vehicles(std::vector<std::string> names) {
    const bool may_choose =
        client_.phase() == SessionPhase::lobby && client_.membership().value().ticket.has_value();
    if (const std::optional<Problem> problem = client_.choose_vehicles(now_, std::move(names))) {
        if (may_choose) {
            throw InputError{problem->message};
        }
        throw StateError{problem->message};
    }
    send();
}

void OnlineSession::set_ready(bool ready) {
    client_.set_ready(now_, ready);
    send();
}

void OnlineSession::send_message(ByteView data) {
    if (const std::optional<Problem> problem = client_.send_game_message(now_, data)) {
        throw StateError{problem->message};
    }
    send();
}

void OnlineSession::leave() {
    // There may be no later update to release a delayed goodbye.
    impair({});
    client_.leave(now_);
    send();
    collect_notices();
}

void OnlineSession::impair(const LinkProfile& profile) {
    if (udp_) {
        udp_->set_impairment(profile);
    }
    up_.set_profile(profile);
    down_.set_profile(profile);
}

void OnlineSession::require_own_transport() const {
    if (udp_) {
        throw StateError{"the session was opened without KARTSTEP_ONLINE_OWN_TRANSPORT"};
    }
}

void OnlineSession::put_datagram(ByteView datagram) {
    require_own_transport();
    // One byte over the limit is enough for the session to reject it and count it.
    const ByteView kept = datagram.first(std::min(datagram.size(), datagram_bytes_max + 1));
    down_.send(now_, {kept.begin(), kept.end()});
}

std::optional<Bytes> OnlineSession::take_datagram() {
    require_own_transport();
    return up_.receive(now_);
}

}  // namespace kartstep::capi
