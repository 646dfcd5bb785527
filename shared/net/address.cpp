#include "net/address.hpp"

#include <algorithm>
#include <charconv>

namespace kartstep {
namespace {

constexpr std::array<std::uint8_t, 12> mapped_prefix{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff};

}  // namespace

Address mapped(const Address& address) {
    if (address.ipv6) {
        return address;
    }
    Address result{.port = address.port, .ipv6 = true};
    std::copy_n(address.ip.begin(), 4, std::ranges::copy(mapped_prefix, result.ip.begin()).out);
    return result;
}

Address unmapped(const Address& address) {
    if (!address.ipv6 || !std::equal(mapped_prefix.begin(), mapped_prefix.end(), address.ip.begin())) {
        return address;
    }
    Address result{.port = address.port};
    std::copy_n(address.ip.begin() + mapped_prefix.size(), 4, result.ip.begin());
    return result;
}

bool is_loopback(const Address& address) {
    constexpr decltype(address.ip) ipv6_loopback{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1};
    return address.ipv6 ? address.ip == ipv6_loopback : address.ip[0] == 127;
}

Address subscriber_of(const Address& address) {
    Address subscriber{.scope = address.scope, .ipv6 = address.ipv6};
    std::copy_n(address.ip.begin(), address.ipv6 ? 8 : 4, subscriber.ip.begin());
    return subscriber;
}

Result<HostAndPort> parse_host_and_port(std::string_view text) {
    const std::size_t colon = text.rfind(':');
    if (colon == std::string_view::npos || text.ends_with(']')) {
        return Problem{"the port is missing; write HOST:PORT"};
    }
    std::string_view host = text.substr(0, colon);
    if (host.starts_with('[') && host.ends_with(']')) {
        host = host.substr(1, host.size() - 2);
    } else if (host.find_first_of(":[]") != std::string_view::npos) {
        return Problem{"an IPv6 address goes in brackets, as in [::1]:PORT"};
    }
    if (host.empty()) {
        return Problem{"the host is missing; write HOST:PORT"};
    }
    std::uint16_t port = 0;
    const char* const end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data() + colon + 1, end, port);
    if (error != std::errc{} || stop != end) {
        return Problem{"the port must be a number from 0 to 65535"};
    }
    return HostAndPort{std::string{host}, port};
}

}  // namespace kartstep
