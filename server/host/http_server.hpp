#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "net/address.hpp"

namespace kartstep {

inline constexpr std::size_t http_body_bytes_max = std::size_t{16} << 10;
inline constexpr std::size_t bearer_token_bytes_min = 16;

struct HttpSettings {
    std::string listen = "127.0.0.1:0";
    std::string bearer_token;               ///< Required, even on loopback: other users can reach that.
    std::filesystem::path tls_certificate;  ///< A PEM chain. Required off loopback, unless waived.
    std::filesystem::path tls_key;
    bool tls_waived = false;
    /// What a `Host` header may name, besides an IP address, `localhost` and the name in `listen`.
    std::vector<std::string> host_names;
    std::vector<std::string> paths_without_token;
    std::size_t threads = 8;
    std::size_t queued_max = 128;  ///< Connections that wait for a thread.
    /// From the connection to the request's last byte.
    std::chrono::milliseconds request_time_max{5'000};
    std::chrono::milliseconds response_time_max{30'000};
};

/// Throws `InputError` if serving at `address` with these settings would be unsafe. `HttpServer` calls it.
void check_exposure(const HttpSettings& settings, const Address& address);

struct HttpRequest {
    std::string method;  ///< A `HEAD` is passed on as `GET`.
    std::string path;
    std::multimap<std::string, std::string> query;
    std::string body;
    std::string user_agent{};  ///< Up to its first 256 bytes.
};

struct HttpResponse {
    int status = 200;
    std::string body;
    std::string content_type = "application/json";
    std::map<std::string, std::string> headers;
};

/// A body of `{"error": code, "message": message}`.
[[nodiscard]] HttpResponse http_error(int status, std::string_view code, std::string_view message);

/// An HTTP server for programs, not browsers: one request a connection, bounded in size and time. It wraps
/// cpp-httplib, so that only one file has to compile it.
class HttpServer {
public:
    /// Called from several threads at once, for requests that have passed the guards.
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
