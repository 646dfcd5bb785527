#include "net/address.hpp"

#include <charconv>

namespace kartstep {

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
