#include "client/c/online_session.hpp"

#include <array>
#include <utility>

#include "client/c/boundary.hpp"
#include "codec/text.hpp"

namespace kartstep::capi {

OnlineSession::OnlineSession(ClientSettings settings, std::string_view address, bool has_thread)
    : live_{std::move(settings), address} {
    if (has_thread) {
        thread_ = start_network_thread([this] { return live_.lock()->update_if_overdue(); });
    }
}

void OnlineSession::set_input(std::size_t seat, Input input) {
    live_.lock()->players.set_input(seat, input);
}

void OnlineSession::set_bot(std::size_t seat, std::optional<BotSkill> skill) {
    live_.lock()->players.set_bot(seat, skill);
}

void OnlineSession::update(double seconds) {
    const auto live = live_.lock();
    live->update(seconds);
    copy_from(*live);
}

void OnlineSession::copy_from(LiveClient& live) {
    const ClientSession& session = live.session;
    phase_ = session.phase();
    is_host_ = session.is_host();
    statistics_ = session.statistics();
    lobby_age_ = live.now - live.lobby_heard;
    if (const std::optional<CurrentRace> race = current_race(session)) {
        if (race_copy_ && race_copy_->view().number == race->number) {
            race_copy_->copy_progress(*race);
        } else {
            race_copy_.emplace(*race);
        }
    }
    if (live.has_room_changed) {
        copy_room(live.session);
        live.has_room_changed = false;
    }
    presenter_.update(session, live.now);
    copy_race();
    while (std::optional<Notice> notice = live.notices.poll()) {
        events.push(*std::move(notice));
    }
    if (const std::optional<Close>& closed = session.closed(); closed && texts_.close_reason.empty()) {
        texts_.close_reason = name_of(closed->reason);
        texts_.close_text = printable(closed->text);
        events.cancel_predictions();
    }
}

void OnlineSession::copy_room(const ClientSession& session) {
    if (!membership_ && session.membership()) {
        membership_ = session.membership();
        texts_.server_key = to_text(session.server_key().value());
        texts_.ticket = membership_->ticket ? to_text(*membership_->ticket) : "";
    }
    if (session.lobby()) {
        copy_lobby(*session.lobby());
    }
    copy_cup(session.cup());
    if (race_copy_) {
        race_copy_->copy_players(current_race(session).value());
        forget_names();
    }
}

std::optional<CurrentRace> OnlineSession::view() const {
    return race_copy_ ? std::optional{race_copy_->view()} : std::nullopt;
}

std::int32_t OnlineSession::phase() const {
    constexpr std::array<std::int32_t, 6> phases{KARTSTEP_PHASE_CONNECTING, KARTSTEP_PHASE_LOBBY,
                                                 KARTSTEP_PHASE_LOADING,    KARTSTEP_PHASE_RACING,
                                                 KARTSTEP_PHASE_RESULTS,    KARTSTEP_PHASE_CLOSED};
    return phases.at(static_cast<std::size_t>(phase_));
}

kartstep_connection OnlineSession::connection() const {
    const std::optional<Membership>& membership = membership_;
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
            .is_host = flag(is_host_)};
}

kartstep_network OnlineSession::network() const {
    const ClientStatistics& own = statistics_;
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

void OnlineSession::leave() {
    const auto live = live_.lock();
    live->leave();
    copy_from(*live);
}

void OnlineSession::impair(const LinkProfile& profile) {
    live_.lock()->transport->impair(profile);
}

CallersTransport& OnlineSession::callers_transport() {
    // It needs no lock afterwards: such a session has no thread.
    auto* const callers = dynamic_cast<CallersTransport*>(live_.lock()->transport.get());
    if (callers == nullptr) {
        throw StateError{"the session was opened without KARTSTEP_ONLINE_OWN_TRANSPORT"};
    }
    return *callers;
}

}  // namespace kartstep::capi
