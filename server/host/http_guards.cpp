#include "server/host/http_guards.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <sodium.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdint>
#include <string>

#include "base/bytes.hpp"
#include "codec/error.hpp"

namespace kartstep {
namespace {

bool equal_ignoring_case(std::string_view a, std::string_view b) {
    return std::ranges::equal(
        a, b, [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); });
}

/// Comparing digests takes the same time whatever the guess, and hides the secret's length too.
bool is_same_secret(std::string_view guess, std::string_view secret) {
    const auto digest = [](std::string_view text) {
        std::array<std::uint8_t, crypto_hash_sha256_BYTES> hash{};
        crypto_hash_sha256(hash.data(), bytes_of(text).data(), text.size());
        return hash;
    };
    return sodium_memcmp(digest(guess).data(), digest(secret).data(), crypto_hash_sha256_BYTES) == 0;
}

/// Without the port or brackets.
std::string name_in_host_header(const std::string& header) {
    return header.starts_with('[') ? header.substr(1, header.find(']') - 1)
                                   : header.substr(0, header.find(':'));
}

bool is_ip_literal(const std::string& name) {
    in6_addr parsed{};
    return inet_pton(AF_INET, name.c_str(), &parsed) == 1 || inet_pton(AF_INET6, name.c_str(), &parsed) == 1;
}

bool allows_origin(const HttpSettings& settings, const std::string& origin) {
    return std::ranges::any_of(settings.allowed_origins, [&](const std::string& allowed) {
        return allowed == "*" || equal_ignoring_case(allowed, origin);
    });
}

bool is_from_foreign_page(const HttpSettings& settings, const HttpRequest& request) {
    if (request.headers.contains("origin")) {
        return !allows_origin(settings, request.header("origin"));
    }
    // A link or an image names no origin. `none` is an address that was typed into the browser.
    return request.headers.contains("sec-fetch-site") && request.header("sec-fetch-site") != "none" &&
           std::ranges::count(settings.allowed_origins, "*") == 0;
}

/// A page whose name has been pointed at this address counts as same-origin, but still sends that name.
bool names_foreign_host(const HttpSettings& settings, const HttpRequest& request) {
    const std::string name = name_in_host_header(request.header("host"));
    const auto matches = [&](const std::string& known) { return equal_ignoring_case(name, known); };
    return request.headers.contains("host") && !is_ip_literal(name) && !matches("localhost") &&
           !matches(name_in_host_header(settings.listen)) &&
           std::ranges::none_of(settings.host_names, matches);
}

bool needs_token(const HttpSettings& settings, const std::string& path) {
    const auto covers = [&](const std::string& prefix) {
        return path.starts_with(prefix) && path.find("/..") == std::string::npos;
    };
    return std::ranges::count(settings.paths_without_token, path) == 0 &&
           std::ranges::none_of(settings.prefixes_without_token, covers);
}

}  // namespace

std::string bearer_token_of(const HttpRequest& request) {
    constexpr std::string_view scheme = "Bearer ";
    const std::string offered = request.header("authorization");
    return equal_ignoring_case(offered.substr(0, scheme.size()), scheme) ? offered.substr(scheme.size()) : "";
}

HttpResponse unauthorized(std::string_view message) {
    HttpResponse refusal = http_error(401, "unauthorized", message);
    refusal.headers["WWW-Authenticate"] = "Bearer";
    return refusal;
}

std::optional<HttpResponse> answer_at_door(const HttpSettings& settings, const HttpRequest& request) {
    if (is_from_foreign_page(settings, request)) {
        return http_error(403, "web_page",
                          settings.allowed_origins.empty() ? "requests from web pages are refused"
                                                           : "this web page's origin is not allowed");
    }
    if (names_foreign_host(settings, request)) {
        return http_error(
            403, "foreign_host",
            fmt::format("the Host header's name is not listed with `{}host`", settings.key_prefix));
    }
    // A browser sends no token with a preflight. The request that follows needs one as any other does.
    if (request.method == "OPTIONS" && request.headers.contains("origin") &&
        request.headers.contains("access-control-request-method")) {
        return HttpResponse{
            .status = 204,
            .headers = {{"Access-Control-Allow-Methods", request.header("access-control-request-method")},
                        {"Access-Control-Allow-Headers", request.header("access-control-request-headers")},
                        {"Access-Control-Max-Age", "600"}}};
    }
    if (settings.admit) {
        if (std::optional<HttpResponse> refusal = settings.admit(request)) {
            return refusal;
        }
    } else if (needs_token(settings, request.path) &&
               !is_same_secret(bearer_token_of(request), settings.bearer_token)) {
        return unauthorized();
    }
    // It could expand beyond any limit.
    if (request.headers.contains("content-encoding")) {
        return http_error(415, "bad_request", "a body must not be compressed");
    }
    return std::nullopt;
}

void add_guard_headers(const HttpSettings& settings, const HttpRequest& request, HttpResponse& response) {
    response.headers.insert({{"Cache-Control", "no-store"}, {"X-Content-Type-Options", "nosniff"}});
    if (!settings.allowed_origins.empty()) {
        std::string& vary = response.headers["Vary"];
        vary += vary.empty() ? "Origin" : ", Origin";
    }
    if (request.headers.contains("origin") && !is_from_foreign_page(settings, request)) {
        response.headers.insert({{"Access-Control-Allow-Origin", request.header("origin")},
                                 {"Access-Control-Expose-Headers", "*"}});
    }
}

void check_exposure(const HttpSettings& settings, const Address& address) {
    const auto refuse = [&](std::string_view cause) {
        throw InputError{settings.name + " on " + settings.listen, cause};
    };
    if (!settings.admit && settings.bearer_token.empty()) {
        refuse("it needs a bearer token (HttpSettings::bearer_token)");
    }
    if (!settings.admit && settings.bearer_token.size() < bearer_token_bytes_min) {
        refuse(fmt::format("its bearer token must have at least {} characters", bearer_token_bytes_min));
    }
    if (settings.tls_certificate.empty() != settings.tls_key.empty()) {
        refuse(fmt::format("TLS needs both a certificate and its key (`{0}tls_cert`, `{0}tls_key`)",
                           settings.key_prefix));
    }
    if (!is_loopback(address) && settings.tls_certificate.empty() && !settings.tls_waived) {
        refuse(
            fmt::format("off loopback it needs TLS (`{0}tls_cert`, `{0}tls_key`), or `{0}no_tls` if the "
                        "network is private",
                        settings.key_prefix));
    }
}

}  // namespace kartstep
