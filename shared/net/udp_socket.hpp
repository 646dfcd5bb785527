#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "net/datagram.hpp"
#include "net/time.hpp"

namespace kartstep {

/// The addresses of `HOST:PORT`, best first and at least one. Throws `InputError`.
[[nodiscard]] std::vector<Address> resolve(std::string_view host_and_port);

/// As `192.0.2.1:7777` or `[::1]:7777`.
[[nodiscard]] std::string to_text(const Address& address);

/// A UDP socket that blocks only in `wait_until`. It wraps Asio, so that only one file has to compile it.
class UdpSocket {
public:
    /// Port 0 takes any free one. Throws `InputError`.
    explicit UdpSocket(const Address& local);
    UdpSocket(UdpSocket&& other) noexcept;
    UdpSocket& operator=(UdpSocket&& other) noexcept;
    ~UdpSocket();

    [[nodiscard]] Address local_address() const;
    /// Returns the size that the system granted, or 0 if it refused outright.
    std::size_t request_receive_buffer(std::size_t bytes);

    /// A datagram that cannot be sent is lost, as it might be anywhere along the way.
    void send(const Address& to, ByteView datagram);
    /// Empty when nothing is waiting. An oversized datagram is cut to one byte over the limit.
    [[nodiscard]] std::optional<Datagram> receive();
    /// Returns early if there may be something to receive.
    void wait_until(Instant deadline);

private:
    struct Implementation;
    std::unique_ptr<Implementation> implementation_;
};

}  // namespace kartstep
