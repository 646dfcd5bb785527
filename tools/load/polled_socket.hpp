#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "codec/bytes.hpp"
#include "net/address.hpp"

namespace kartstep {

/// A UDP socket to one server, on which nobody ever waits. A `UdpSocket` would take four descriptors, and on
/// loopback the server under test would pay for waking its reactor.
class PolledSocket {
public:
    /// Throws `InputError`.
    explicit PolledSocket(const Address& server);
    PolledSocket(PolledSocket&& other) noexcept;
    PolledSocket& operator=(PolledSocket&& other) = delete;
    ~PolledSocket();

    /// A datagram that cannot be sent is lost.
    void send(ByteView datagram) const;
    /// The filled part of `buffer`; empty when nothing is waiting.
    [[nodiscard]] std::optional<ByteView> receive(std::span<std::uint8_t> buffer) const;

private:
    int descriptor_;
};

}  // namespace kartstep
