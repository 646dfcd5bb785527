#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "client/session.hpp"
#include "net/simulated_link.hpp"
#include "net/udp/socket.hpp"

namespace kartstep {

/// Carries a session's datagrams over UDP, in real time. A game calls `receive`, submits inputs and calls
/// `send` once a frame; a headless client also calls `wait`.
class UdpTransport {
public:
    /// Each address of the host gets this long to answer before the next is tried.
    static constexpr Duration address_patience = std::chrono::milliseconds{750};

    /// Resolves `HOST:PORT`, which may block, or throws `InputError`. `impairment` is added to the real
    /// network in each direction, to see how a game feels on a bad one.
    explicit UdpTransport(std::string_view host_and_port, const LinkProfile& impairment = {},
                          std::uint64_t seed = 0);

    /// Datagrams that it is already holding back are not affected.
    void set_impairment(const LinkProfile& impairment) {
        up_.set_profile(impairment);
        down_.set_profile(impairment);
    }

    /// Gives the session what has arrived, and the time, which it returns.
    Instant receive(ClientSession& session);
    void send(ClientSession& session);
    /// Sleeps until there is something to do, but not past `limit`.
    void wait(const ClientSession& session, Instant limit = never);
    /// Sends the last datagrams of a closed session, waiting out the impairment's delay.
    void drain(ClientSession& session);

private:
    void open_next_address();

    std::vector<Address> addresses_;
    std::size_t attempts_ = 0;
    Address server_;
    std::optional<UdpSocket> socket_;
    Instant opened_at_;
    SimulatedLink up_;
    SimulatedLink down_;
};

}  // namespace kartstep
