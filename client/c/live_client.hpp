#pragma once

#include <exception>
#include <memory>
#include <optional>
#include <string_view>

#include "client/c/transport.hpp"
#include "client/local_players.hpp"
#include "client/session.hpp"

namespace kartstep::capi {

/// The part of an online session that moves on with the network: at each update, and between updates if there
/// is a network thread.
class LiveClient {
public:
    /// Without an address, the transport is the caller's. Throws `InputError`.
    LiveClient(ClientSettings settings, std::string_view address);

    /// For the caller. It first throws, once, whatever `update_if_overdue` caught.
    void update(double seconds);
    /// The network thread's `Work`.
    [[nodiscard]] std::optional<Duration> update_if_overdue() noexcept;
    void leave();
    void send() { transport->send(session); }

    std::unique_ptr<Transport> transport;
    Instant now;  ///< When the session last received.
    ClientSession session;
    LocalPlayers players;

    NoticeQueue notices;  ///< Those that the caller has yet to be given.
    /// Set when the membership, the lobby, the cup or the race's players may have changed. It outlasts a
    /// notice that the queue drops.
    bool has_room_changed = false;
    Instant lobby_heard;

private:
    void take_notices();

    Instant updated_at_ = now;  ///< By the caller.
    std::exception_ptr failure_;
};

}  // namespace kartstep::capi
