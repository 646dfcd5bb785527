#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

#include "math/result.hpp"

namespace kartstep {

/// Where a datagram comes from or goes to. Protocol logic only compares and copies it.
/// An IPv4 peer of a dual-stack socket is an IPv4 address here, never a mapped one.
struct Address {
    std::array<std::uint8_t, 16> ip{};  ///< In network order; IPv4 uses the first four.
    std::uint32_t scope = 0;            ///< The interface of a link-local IPv6 address.
    std::uint16_t port = 0;
    bool ipv6 = false;

    friend auto operator<=>(const Address&, const Address&) = default;
};

/// IPv4 as a dual-stack socket writes it, `::ffff:192.0.2.1`, and back. Other addresses stay as they are.
[[nodiscard]] Address mapped(const Address& address);
[[nodiscard]] Address unmapped(const Address& address);

/// In 127.0.0.0/8, or ::1.
[[nodiscard]] bool is_loopback(const Address& address);

/// What one subscriber is taken to control: an IPv4 address or an IPv6 /64, without the port.
[[nodiscard]] Address subscriber_of(const Address& address);

struct HostAndPort {
    std::string host;
    std::uint16_t port = 0;
};

/// Splits `name:port`, `192.0.2.1:port` or `[::1]:port`.
[[nodiscard]] Result<HostAndPort> parse_host_and_port(std::string_view text);

}  // namespace kartstep
