#pragma once

#include <atomic>
#include <functional>
#include <string>

#include "client/session.hpp"
#include "client/udp_transport.hpp"
#include "server/server.hpp"

// The loops of commands that use real sockets.

namespace kartstep {

/// Settings that know the built-in tracks.
[[nodiscard]] ClientSettings client_settings(std::string name);

/// Lets bots drive a session until it closes or `stop` is set.
void play_as_bot(ClientSession& session, UdpTransport& transport, BotSkill skill,
                 const std::atomic<bool>& stop, const std::function<void(const Notice&)>& on_notice = {});

/// Runs a whole server on this thread until it is done, or `should_stop` says so and it is shut down.
void serve_on_socket(Server& server, UdpSocket& socket, const std::function<bool()>& should_stop);

}  // namespace kartstep
