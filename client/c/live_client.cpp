#include "client/c/live_client.hpp"

#include <chrono>
#include <utility>
#include <variant>

#include "client/c/callers_transport.hpp"
#include "codec/error.hpp"

namespace kartstep::capi {
namespace {

/// The thread waits this long for an update, which would bring fresher controls. So it does no work at 60
/// frames a second.
constexpr Duration update_patience = std::chrono::milliseconds{20};
/// How often it works after that, in a race. An input's margin is at least eight times as long.
constexpr Duration racing_period = tick_period / 4;

}  // namespace

LiveClient::LiveClient(ClientSettings settings, std::string_view address)
    : transport{address.empty() ? std::make_unique<CallersTransport>() : open_socket_transport(address)},
      now{transport->now()},
      session{now, std::move(settings)} {
    if (const std::optional<Close>& closed = session.closed()) {
        throw InputError{closed->text};
    }
    send();
}

void LiveClient::update(double seconds) {
    if (failure_) {
        std::rethrow_exception(std::exchange(failure_, nullptr));
    }
    now = updated_at_ = transport->receive(session, seconds);
    players.drive(now, session);
    send();
    take_notices();
}

std::optional<Duration> LiveClient::update_if_overdue() noexcept {
    if (session.closed()) {
        return std::nullopt;
    }
    if (const Duration left = updated_at_ + update_patience - transport->now(); left > Duration{}) {
        return left;
    }
    if (failure_) {
        return tick_period;
    }
    try {
        now = transport->receive(session, 0);
        // A strict room waits for the caller, and would otherwise race on as fast as this thread could
        // answer.
        if (session.membership() && !session.membership()->strict) {
            players.drive(now, session);
        }
        send();
        take_notices();
    } catch (...) {
        failure_ = std::current_exception();
    }
    return session.phase() == SessionPhase::racing ? racing_period : tick_period;
}

void LiveClient::leave() {
    // There may be no later update to release a delayed goodbye.
    transport->impair({});
    session.leave(now);
    send();
    take_notices();
}

void LiveClient::take_notices() {
    while (std::optional<Notice> notice = session.poll_notice()) {
        if (std::holds_alternative<notice::LobbyChanged>(*notice)) {
            lobby_heard = now;
        }
        if (!std::holds_alternative<notice::RaceEvent>(*notice) &&
            !std::holds_alternative<notice::GameMessage>(*notice)) {
            has_room_changed = true;
        }
        notices.push(*std::move(notice));
    }
}

}  // namespace kartstep::capi
