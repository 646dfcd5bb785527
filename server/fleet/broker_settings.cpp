#include "server/fleet/broker_settings.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "codec/error.hpp"

namespace kartstep {
namespace {

constexpr std::size_t name_space_size_max = 32;

[[noreturn]] void refuse_url() {
    throw OptionError{"nats",
                      "must be nats://HOST:PORT or tls://HOST:PORT, or several joined by commas; "
                      "USER:PASSWORD@ or TOKEN@ may come before HOST, with , and % written as %2C and %25"};
}

bool made_of(std::string_view text, std::string_view signs) {
    return !text.empty() && std::ranges::all_of(text, [&](char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
               signs.find(c) != std::string_view::npos;
    });
}

template <class Number>
Number url_number(std::string_view digits, int base) {
    Number number = 0;
    const char* const end = std::to_address(digits.end());
    const auto [stop, error] = std::from_chars(std::to_address(digits.begin()), end, number, base);
    if (error != std::errc{} || stop != end || number == 0) {
        refuse_url();
    }
    return number;
}

std::string strictly_decoded(std::string_view text) {
    std::string decoded;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '%') {
            decoded += static_cast<char>(url_number<std::uint8_t>(text.substr(at + 1, 2), 16));
            at += 2;
        } else {
            decoded += text[at];
        }
    }
    return decoded;
}

void add_server(BrokerAddress& address, std::string_view url, bool needs_scheme) {
    const bool tls = url.starts_with("tls://");
    if (tls || url.starts_with("nats://")) {
        url.remove_prefix(url.find('/') + 2);
    } else if (needs_scheme) {
        refuse_url();
    }
    if (const std::size_t at = url.rfind('@'); at != std::string_view::npos) {
        const std::string_view secret = url.substr(0, at);
        if (const std::size_t colon = secret.find(':'); colon != std::string_view::npos) {
            address.user = strictly_decoded(secret.substr(0, colon));
            address.password = strictly_decoded(secret.substr(colon + 1));
        } else {
            address.token = strictly_decoded(secret);
        }
        url.remove_prefix(at + 1);
    }
    const std::size_t colon = url.ends_with(']') ? std::string_view::npos : url.rfind(':');
    const std::string_view host = url.substr(0, colon);
    if (!made_of(host, host.starts_with('[') ? "[]:." : "-._")) {
        refuse_url();
    }
    const int port =
        colon == std::string_view::npos ? 4222 : url_number<std::uint16_t>(url.substr(colon + 1), 10);
    address.tls |= tls;
    address.servers.push_back((tls ? "tls://" : "nats://") + std::string{host} + ':' + std::to_string(port));
    address.shown += (address.shown.empty() ? "" : ",") + address.servers.back();
}

std::string environment_text(const char* name) {
    const char* const value = std::getenv(name);
    return value != nullptr ? value : "";
}

}  // namespace

BrokerAddress broker_address(const BrokerSettings& settings) {
    if (!made_of(settings.name_space, "-") || settings.name_space.size() > name_space_size_max) {
        throw OptionError{"nats_namespace", "must be 1 to 32 letters, digits and hyphens"};
    }
    if (settings.certificate_file.empty() != settings.key_file.empty()) {
        throw InputError{"`nats_cert` and `nats_key` go together"};
    }
    BrokerAddress address{.tls = !settings.ca_file.empty() || !settings.certificate_file.empty()};
    const std::string urls = settings.url.value_or("");
    // Otherwise half of a password with a comma could pass for a host, and be shown.
    const bool needs_scheme = urls.find('@') != std::string::npos;
    for (std::size_t start = 0; start <= urls.size();) {
        const std::size_t end = std::min(urls.find(',', start), urls.size());
        add_server(address, std::string_view{urls}.substr(start, end - start), needs_scheme);
        start = end + 1;
    }
    if (address.user.empty() && address.token.empty()) {
        address.user = environment_text("KARTSTEP_NATS_USER");
        address.password = environment_text("KARTSTEP_NATS_PASSWORD");
        address.token = environment_text("KARTSTEP_NATS_TOKEN");
    }
    return address;
}

}  // namespace kartstep
