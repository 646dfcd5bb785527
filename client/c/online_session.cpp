#include "client/c/online_session.hpp"

#include "client/c/boundary.hpp"
#include "codec/error.hpp"
#include "codec/text.hpp"

namespace kartstep::capi {

OnlineSession::OnlineSession(ClientSettings settings, std::string_view address)
    : transport_{address.empty() ? std::make_unique<CallersTransport>() : open_socket_transport(address)},
      now_{transport_->now()},
      client_{now_, std::move(settings)} {
    if (const std::optional<Close>& closed = client_.closed()) {
        throw InputError{closed->text};
    }
    send();
}

void OnlineSession::update(double seconds) {
    now_ = transport_->receive(client_, seconds);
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
        } else if (std::holds_alternative<notice::SeatingChanged>(*notice)) {
            forget_names();
            copy_race();
        }
        if (std::holds_alternative<notice::LobbyChanged>(*notice) ||
            std::holds_alternative<notice::Loaded>(*notice) ||
            std::holds_alternative<notice::Finished>(*notice)) {
            copy_cup();
        }
        events.push(*notice);
    }
    if (const std::optional<Close>& closed = client_.closed(); closed && texts_.close_reason.empty()) {
        texts_.close_reason = name_of(closed->reason);
        texts_.close_text = printable(closed->text);
        events.cancel_predictions();
    }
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
                float_seconds(duration_of_ticks(membership ? membership->spectator_delay_ticks : 0)),
            .data = membership ? membership->data.data() : nullptr,
            .data_size = membership ? count_of(membership->data) : 0,
            .is_private = flag(membership && membership->is_private),
            .is_host = flag(client_.is_host())};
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

void OnlineSession::send_request(const std::optional<Problem>& problem) {
    if (problem) {
        throw StateError{problem->message};
    }
    send();
}

void OnlineSession::send_message(ByteView data) {
    send_request(client_.send_game_message(now_, data));
}

void OnlineSession::leave() {
    // There may be no later update to release a delayed goodbye.
    impair({});
    client_.leave(now_);
    send();
    collect_notices();
}

void OnlineSession::impair(const LinkProfile& profile) {
    transport_->impair(profile);
}

CallersTransport& OnlineSession::callers_transport() {
    auto* const callers = dynamic_cast<CallersTransport*>(transport_.get());
    if (callers == nullptr) {
        throw StateError{"the session was opened without KARTSTEP_ONLINE_OWN_TRANSPORT"};
    }
    return *callers;
}

}  // namespace kartstep::capi
