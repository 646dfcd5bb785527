#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <stop_token>
#include <string>

#include "server/host/http_server.hpp"

namespace kartstep {

/// Asks one server, a connection for each request. It follows no redirection. It wraps Boost.Beast, so that
/// only one file has to compile it.
class HttpClient {
public:
    static constexpr std::size_t answer_bytes_max = std::size_t{64} << 20;
    static constexpr std::chrono::seconds time_max{30};

    /// `url` is `http://HOST:PORT` or `https://HOST:PORT`. A certificate must be for that host, and signed by
    /// one in `ca_file`, or without that by one that the system trusts. Throws `InputError`.
    HttpClient(std::string url, std::string bearer_token, std::filesystem::path ca_file = {});

    /// Throws `InputError` if no whole answer comes, or `stop` is requested.
    [[nodiscard]] HttpResponse send(const std::string& method, const std::string& target,
                                    std::string body = {}, const std::stop_token& stop = {}) const;

    [[nodiscard]] const std::string& url() const { return url_; }
    /// Whether the token cannot be overheard: it goes by TLS, or to this machine.
    [[nodiscard]] bool is_private() const;

private:
    std::string url_;
    std::string bearer_token_;
    std::filesystem::path ca_file_;
    bool has_tls_;
    std::string authority_;  ///< `HOST:PORT`.
    HostAndPort server_;
};

}  // namespace kartstep
