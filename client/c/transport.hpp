#pragma once

#include <memory>
#include <string_view>

#include "client/session.hpp"
#include "net/simulated_link.hpp"

namespace kartstep::capi {

/// How an online session's datagrams travel, and whose clock it follows.
class Transport {
public:
    Transport() = default;
    Transport(const Transport&) = delete;
    Transport& operator=(const Transport&) = delete;
    virtual ~Transport() = default;

    [[nodiscard]] virtual Instant now() const = 0;
    /// Gives the session what has arrived, and the time, which it returns. `seconds` is the caller's.
    virtual Instant receive(ClientSession& session, double seconds) = 0;
    virtual void send(ClientSession& session) = 0;
    virtual void impair(const LinkProfile& profile) = 0;
};

/// UDP, in real time. Throws `InputError`, as a build without sockets always does.
[[nodiscard]] std::unique_ptr<Transport> open_socket_transport(std::string_view address);

}  // namespace kartstep::capi
