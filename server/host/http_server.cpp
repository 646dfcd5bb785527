#include "server/host/http_server.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <httplib.h>
#include <sodium.h>

#include <algorithm>
#include <array>
#include <optional>

#include "base/bytes.hpp"
#include "base/descriptors.hpp"
#include "codec/error.hpp"
#include "net/udp/socket.hpp"
#include "report/json.hpp"
#include "server/host/bounded_connection.hpp"
#include "server/host/workers.hpp"

namespace kartstep {
namespace {

constexpr std::size_t http_head_bytes_max = std::size_t{16} << 10;
constexpr std::size_t http_target_bytes_max = 512;
constexpr std::size_t user_agent_bytes_max = 256;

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

HttpResponse body_too_large() {
    return http_error(413, "too_large", fmt::format("a body may have up to {} bytes", http_body_bytes_max));
}

void answer(httplib::Response& target, HttpResponse response) {
    target.status = response.status;
    target.body = std::move(response.body);
    target.headers.insert(response.headers.begin(), response.headers.end());
    if (!target.body.empty()) {
        target.set_header("Content-Type", response.content_type);
    }
}

class ConnectionStream final : public httplib::Stream {
public:
    explicit ConnectionStream(BoundedConnection& connection) : connection_{&connection} {}

    bool is_readable() const override { return true; }
    bool is_writable() const override { return true; }
    ssize_t read(char* data, std::size_t size) override { return connection_->read({data, size}); }
    ssize_t write(const char* data, std::size_t size) override { return connection_->write({data, size}); }
    void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
    void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
    socket_t socket() const override { return connection_->socket(); }

private:
    BoundedConnection* connection_;
};

/// cpp-httplib's own queue has no bound, so it is bypassed for one that has.
class ImmediateQueue final : public httplib::TaskQueue {
public:
    void enqueue(std::function<void()> task) override { task(); }
    void shutdown() override {}
};

}  // namespace

/// cpp-httplib's constructor also makes the process ignore SIGPIPE, which writing to a socket relies on.
class HttpServer::Implementation final : private httplib::Server {
public:
    Implementation(HttpSettings settings, HttpServer::Handler handler, std::function<void()> on_refusal)
        : settings_{std::move(settings)},
          handler_{std::move(handler)},
          on_refusal_{std::move(on_refusal)},
          workers_{settings_.threads, settings_.queued_max} {
        reserve_standard_descriptors();
        const Address address = resolve(settings_.listen).front();
        check_exposure(settings_, address);
        if (!settings_.tls_certificate.empty()) {
            tls_ = load_tls_context(settings_.tls_certificate, settings_.tls_key);
        }
        settings_.host_names.emplace_back("localhost");
        settings_.host_names.push_back(name_in_host_header(settings_.listen));
        set_handlers();
        bind(address);
        acceptor_ = std::thread{[this] {
            listen_after_bind();
            accepting_ended_ = true;
        }};
        // Until then, `stop` would do nothing.
        while (!is_running() && !accepting_ended_) {
            std::this_thread::yield();
        }
    }

    ~Implementation() override {
        stopping_ = true;
        stop();
        acceptor_.join();
        workers_.finish();
    }

    [[nodiscard]] const std::string& url() const { return url_; }

private:
    void bind(Address address) {
        new_task_queue = [] { return new ImmediateQueue; };
        set_tcp_nodelay(true);
        // The default, SO_REUSEPORT, would let a second server share the port unnoticed.
        set_socket_options([](socket_t socket) {
            const int on = 1;
            setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
        });
        const std::string ip = name_in_host_header(to_text(address));
        const int port =
            address.port == 0 ? bind_to_any_port(ip) : (bind_to_port(ip, address.port) ? address.port : -1);
        if (port < 0) {
            throw InputError{"the admin API on " + settings_.listen,
                             "cannot listen: " + std::generic_category().message(errno)};
        }
        // The library's backlog of 5 makes a burst of requests wait a second for TCP to retry.
        ::listen(svr_sock_, SOMAXCONN);
        address.port = static_cast<std::uint16_t>(port);
        url_ = (tls_ ? "https://" : "http://") + to_text(address);
    }

    void set_handlers() {
        set_payload_max_length(http_body_bytes_max);
        set_default_headers({{"Cache-Control", "no-store"}, {"X-Content-Type-Options", "nosniff"}});
        set_pre_routing_handler([this](const httplib::Request& request, httplib::Response& response) {
            std::optional<HttpResponse> refusal = check_sender(request);
            refusal = refusal ? refusal : check_form(request);
            if (!refusal) {
                return HandlerResponse::Unhandled;
            }
            on_refusal_();
            answer(response, *std::move(refusal));
            return HandlerResponse::Handled;
        });
        const Server::Handler pass_on = [this](const httplib::Request& request, httplib::Response& response) {
            const std::string user_agent = request.get_header_value("User-Agent");
            answer(response, request.body.size() > http_body_bytes_max
                                 ? body_too_large()
                                 : handler_({.method = request.method == "HEAD" ? "GET" : request.method,
                                             .path = request.path,
                                             .query = request.params,
                                             .body = request.body,
                                             .user_agent = user_agent.substr(0, user_agent_bytes_max)}));
        };
        Get(".*", pass_on).Post(".*", pass_on).Put(".*", pass_on).Patch(".*", pass_on);
        Delete(".*", pass_on).Options(".*", pass_on);
        set_exception_handler(
            [](const auto& /*request*/, auto& response, const std::exception_ptr& /*cause*/) {
                answer(response, http_error(500, "internal", "the request could not be carried out"));
            });
        set_error_handler(Server::Handler{[](const auto& /*request*/, httplib::Response& response) {
            if (response.body.empty()) {
                answer(response, response.status == 413
                                     ? body_too_large()
                                     : http_error(response.status, "bad_request",
                                                  "the request is malformed, too large or too slow"));
            }
        }});
    }

    [[nodiscard]] std::optional<HttpResponse> check_sender(const httplib::Request& request) const {
        // `none` is an address that the operator typed into the browser.
        if (request.has_header("Origin") ||
            (request.has_header("Sec-Fetch-Site") && request.get_header_value("Sec-Fetch-Site") != "none")) {
            return http_error(403, "web_page", "requests from web pages are refused");
        }
        // A page whose name has been pointed at this address counts as same-origin, but still sends that
        // name.
        const std::string name = name_in_host_header(request.get_header_value("Host"));
        const auto matches = [&](const std::string& known) { return equal_ignoring_case(name, known); };
        if (request.has_header("Host") && !is_ip_literal(name) &&
            std::ranges::none_of(settings_.host_names, matches)) {
            return http_error(403, "foreign_host", "the Host header's name is not listed with `admin_host`");
        }
        if (std::ranges::count(settings_.paths_without_token, request.path) != 0) {
            return std::nullopt;
        }
        constexpr std::string_view scheme = "Bearer ";
        const std::string offered = request.get_header_value("Authorization");
        if (equal_ignoring_case(offered.substr(0, scheme.size()), scheme) &&
            is_same_secret(offered.substr(scheme.size()), settings_.bearer_token)) {
            return std::nullopt;
        }
        HttpResponse refusal =
            http_error(401, "unauthorized", "send the header 'Authorization: Bearer TOKEN'");
        refusal.headers["WWW-Authenticate"] = "Bearer";
        return refusal;
    }

    [[nodiscard]] static std::optional<HttpResponse> check_form(const httplib::Request& request) {
        if (request.target.size() > http_target_bytes_max) {
            return http_error(414, "too_large",
                              fmt::format("a URL may have up to {} bytes", http_target_bytes_max));
        }
        // It could expand beyond any limit.
        if (request.has_header("Content-Encoding")) {
            return http_error(415, "bad_request", "a body must not be compressed");
        }
        if (request.get_header_value<std::uint64_t>("Content-Length") > http_body_bytes_max) {
            return body_too_large();
        }
        return std::nullopt;
    }

    static void simplify(httplib::Request& request) {
        // Compressing would take the races' processor, and ranges can multiply a response.
        request.headers.erase("Accept-Encoding");
        request.ranges.clear();
        // The library would parse a form, as which `curl -d` labels JSON.
        request.headers.erase("Content-Type");
        // It would also wait for a body that was not announced.
        if (!request.has_header("Content-Length") && !request.has_header("Transfer-Encoding")) {
            request.set_header("Content-Length", "0");
        }
    }

    bool process_and_close_socket(socket_t socket) override {
        const auto read_until = BoundedConnection::Clock::now() + settings_.request_time_max;
        const bool queued = workers_.offer([this, socket, read_until] {
            BoundedConnection connection{socket,
                                         tls_,
                                         {.read_bytes = http_head_bytes_max + http_body_bytes_max,
                                          .read_until = read_until,
                                          .write_until = read_until + settings_.response_time_max,
                                          .abandon = &stopping_}};
            ConnectionStream stream{connection};
            bool closed = false;
            try {
                process_request(stream, true, closed, simplify);
            } catch (const std::exception&) {
                on_refusal_();
            }
        });
        if (!queued) {
            on_refusal_();
            ::close(socket);
        }
        return queued;
    }

    HttpSettings settings_;
    HttpServer::Handler handler_;
    std::function<void()> on_refusal_;
    TlsContext tls_;
    std::string url_;
    std::atomic<bool> stopping_ = false;
    std::atomic<bool> accepting_ended_ = false;
    Workers workers_;
    std::thread acceptor_;
};

void check_exposure(const HttpSettings& settings, const Address& address) {
    const auto refuse = [&](std::string_view cause) {
        throw InputError{"the admin API on " + settings.listen, cause};
    };
    if (settings.bearer_token.empty()) {
        refuse("it needs a bearer token (HttpSettings::bearer_token)");
    }
    if (settings.bearer_token.size() < bearer_token_bytes_min) {
        refuse(fmt::format("its bearer token must have at least {} characters", bearer_token_bytes_min));
    }
    if (settings.tls_certificate.empty() != settings.tls_key.empty()) {
        refuse("TLS needs both a certificate and its key (`admin_tls_cert`, `admin_tls_key`)");
    }
    if (!is_loopback(address) && settings.tls_certificate.empty() && !settings.tls_waived) {
        refuse(
            "off loopback it needs TLS (`admin_tls_cert`, `admin_tls_key`), or `admin_no_tls` if the "
            "network is private");
    }
}

HttpResponse http_error(int status, std::string_view code, std::string_view message) {
    return {.status = status, .body = Json{}.set("error", code).set("message", message).text() + '\n'};
}

HttpServer::HttpServer(HttpSettings settings, Handler handler, std::function<void()> on_refusal)
    : implementation_{
          std::make_unique<Implementation>(std::move(settings), std::move(handler), std::move(on_refusal))} {}

HttpServer::~HttpServer() = default;

std::string HttpServer::url() const {
    return implementation_->url();
}

}  // namespace kartstep
