#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "net/address.hpp"

namespace kartstep {

inline constexpr std::size_t http_body_bytes_max = std::size_t{16} << 10;
inline constexpr std::size_t bearer_token_bytes_min = 16;

struct HttpRequest;
struct HttpResponse;

struct HttpSettings {
    std::string listen = "127.0.0.1:0";
    std::string bearer_token;               ///< Required, even on loopback: other users can reach that.
    std::filesystem::path tls_certificate;  ///< A PEM chain. Required off loopback, unless waived.
    std::filesystem::path tls_key;
    bool tls_waived = false;
    /// What a `Host` header may name, besides an IP address, `localhost` and the name in `listen`.
    std::vector<std::string> host_names;
    std::vector<std::string> paths_without_token;
    std::size_t threads = 8;       ///< For the handler.
    std::size_t queued_max = 128;  ///< Whole requests that wait for a thread.
    /// From the connection to the request's last byte.
    std::chrono::milliseconds request_time_max{5'000};
    std::chrono::milliseconds response_time_max{30'000};
    /// Web pages that may call, such as `https://example.org`. `*` allows any, and links and images too.
    std::vector<std::string> allowed_origins{};
    /// Paths that begin with one of these need no token either.
    std::vector<std::string> prefixes_without_token{};
    std::size_t head_bytes_max = std::size_t{32} << 10;  ///< The request line and the headers.
    std::size_t body_bytes_max = http_body_bytes_max;
    /// Beyond it the oldest idle connection gives way, or else the oldest that is still sending or receiving.
    std::size_t connections_max = 256;
    /// Takes the place of `bearer_token`. It is shown each request's head, and gives the refusal if there is
    /// one. It must not block.
    std::function<std::optional<HttpResponse>(const HttpRequest&)> admit{};
    /// For messages: what it serves, and what the keys of its options begin with.
    std::string name = "the admin API";
    std::string key_prefix = "admin_";
};

/// Throws `InputError` if serving at `address` with these settings would be unsafe. `HttpServer` calls it.
void check_exposure(const HttpSettings& settings, const Address& address);

struct HttpRequest {
    std::string method;  ///< A `HEAD` is passed on as `GET`.
    std::string path;
    std::multimap<std::string, std::string> query;
    std::string body;
    std::string user_agent{};  ///< Up to its first 256 bytes.
    /// By their names in lower case. The values of one that is repeated are joined by commas.
    std::map<std::string, std::string> headers{};
    Address peer{};

    /// The value of the header with this name in lower case; empty if there is none.
    [[nodiscard]] std::string header(const std::string& name) const;
};

struct HttpResponse {
    int status = 200;
    std::string body;
    std::string content_type = "application/json";
    std::map<std::string, std::string> headers;
};

/// A body of `{"error": code, "message": message}`.
[[nodiscard]] HttpResponse http_error(int status, std::string_view code, std::string_view message);

/// An HTTP listener: one request a connection, bounded in size and time. One thread moves all the bytes, so a
/// slow peer holds up no other. It wraps Boost.Beast, so that only one file has to compile it.
class HttpServer {
public:
    /// Called from several threads at once, for requests that have passed the guards. It may block.
    using Handler = std::function<HttpResponse(const HttpRequest&)>;

    /// Starts serving. Throws `InputError` if the settings are unsafe or the address cannot be had.
    /// `on_refusal` is told, from any of its threads, of each request that a guard turns away.
    HttpServer(HttpSettings settings, Handler handler, std::function<void()> on_refusal = [] {});
    HttpServer(const HttpServer&) = delete;
    HttpServer& operator=(const HttpServer&) = delete;
    ~HttpServer();

    /// Such as `http://127.0.0.1:7778`, with the real port if 0 was asked for.
    [[nodiscard]] std::string url() const;

private:
    class Implementation;
    std::unique_ptr<Implementation> implementation_;
};

}  // namespace kartstep
