#include "server/host/http_server.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <limits>
#include <list>
#include <optional>
#include <stop_token>
#include <tuple>
#include <utility>

// After <utility>, which Boost 1.74 uses without including it.
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/read_until.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/streambuf.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/http.hpp>

#include "base/descriptors.hpp"
#include "base/percent.hpp"
#include "codec/error.hpp"
#include "codec/files.hpp"
#include "net/udp/socket.hpp"
#include "report/json.hpp"
#include "server/host/http_guards.hpp"
#include "server/host/thread.hpp"
#include "server/host/workers.hpp"

namespace kartstep {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using boost::system::error_code;
using Tcp = asio::ip::tcp;

constexpr std::size_t http_target_bytes_max = 512;
constexpr std::size_t user_agent_bytes_max = 256;
constexpr std::size_t pem_bytes_max = std::size_t{1} << 20;
/// Of all the answers that wait for slow readers.
constexpr std::size_t unsent_bytes_max = std::size_t{512} << 20;
constexpr std::chrono::milliseconds linger_time_max{250};
constexpr std::chrono::milliseconds accept_retry_time{10};

asio::ssl::context load_tls(const std::filesystem::path& certificate, const std::filesystem::path& key) {
    asio::ssl::context tls{asio::ssl::context::tls_server};
    tls.set_options(asio::ssl::context::no_sslv3 | asio::ssl::context::no_tlsv1 |
                    asio::ssl::context::no_tlsv1_1);
    // A server has nobody to ask for a passphrase.
    tls.set_password_callback(
        [](std::size_t, asio::ssl::context::password_purpose) { return std::string{}; });
    const auto load = [](const std::filesystem::path& path, std::string_view what, const auto& use) {
        const Bytes pem = read_file(path, pem_bytes_max);
        try {
            use(asio::buffer(pem));
        } catch (const boost::system::system_error& error) {
            throw InputError{path.string(),
                             fmt::format("cannot be used as {}: {}", what, error.code().message())};
        }
    };
    load(certificate, "a PEM certificate", [&](asio::const_buffer pem) { tls.use_certificate_chain(pem); });
    load(key, "the certificate's unencrypted PEM key",
         [&](asio::const_buffer pem) { tls.use_private_key(pem, asio::ssl::context::pem); });
    // Loading notices only a wrong key of the right kind.
    if (SSL_CTX_check_private_key(tls.native_handle()) != 1) {
        throw InputError{key.string(), "is not the certificate's key"};
    }
    return tls;
}

Address address_of(const Tcp::endpoint& endpoint) {
    Address address{.port = endpoint.port(), .ipv6 = endpoint.address().is_v6()};
    if (address.ipv6) {
        std::ranges::copy(endpoint.address().to_v6().to_bytes(), address.ip.begin());
        address.scope = static_cast<std::uint32_t>(endpoint.address().to_v6().scope_id());
    } else {
        std::ranges::copy(endpoint.address().to_v4().to_bytes(), address.ip.begin());
    }
    return unmapped(address);
}

Tcp::endpoint endpoint_of(const Address& address) {
    if (address.ipv6) {
        return {asio::ip::address_v6{address.ip, address.scope}, address.port};
    }
    return {asio::ip::address_v4{{address.ip[0], address.ip[1], address.ip[2], address.ip[3]}}, address.port};
}

/// Takes from `text` all up to the first `separator`, and returns what came before that.
std::string_view take_until(std::string_view& text, char separator) {
    const std::string_view taken = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(taken.size() + 1, text.size()));
    return taken;
}

void copy_head(const http::request_header<>& head, HttpRequest& request) {
    request.method = head.method() == http::verb::head ? "GET" : std::string{head.method_string()};
    std::string_view target{head.target().data(), head.target().size()};
    request.path = percent_decoded(take_until(target, '?'));
    while (!target.empty()) {
        std::string pair{take_until(target, '&')};
        std::ranges::replace(pair, '+', ' ');
        std::string_view value = pair;
        if (const std::string_view name = take_until(value, '='); !name.empty()) {
            request.query.emplace(percent_decoded(name), percent_decoded(value));
        }
    }
    for (const auto& field : head) {
        std::string name{field.name_string()};
        std::ranges::transform(name, name.begin(),
                               [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
        const auto [entry, is_first] = request.headers.try_emplace(std::move(name));
        entry->second.append(is_first ? "" : ", ").append(field.value().data(), field.value().size());
    }
    request.user_agent = request.header("user-agent").substr(0, user_agent_bytes_max);
}

class HttpConnection;

/// What a listener's connections share. Only its I/O thread changes it.
struct Listener {
    HttpSettings settings;
    HttpServer::Handler handler;
    std::function<void()> on_refusal;
    std::optional<asio::ssl::context> tls{};
    std::list<HttpConnection*> connections{};  ///< The open ones, oldest first.
    std::size_t unsent_bytes = 0;
    bool is_stopping = false;
    asio::io_context io{1};
    Workers workers{settings.threads, settings.queued_max};
};

/// One request and its answer. Its methods follow in that order, and all but `run_handler` are the I/O
/// thread's.
class HttpConnection : public std::enable_shared_from_this<HttpConnection> {
public:
    /// In the order in which connections give way. One that has passed the guards is `transferring`.
    enum class Stage : std::uint8_t { answered, idle, transferring, handling };

    HttpConnection(Listener& listener, Tcp::socket socket, const Address& peer)
        : listener_{&listener},
          socket_{std::move(socket)},
          timer_{listener.io},
          buffer_{listener.settings.head_bytes_max},
          request_{.peer = peer} {}

    void start() {
        close_after(listener_->settings.request_time_max);
        listener_->connections.push_back(this);
        error_code ignored;
        std::ignore = socket_.set_option(Tcp::no_delay{true}, ignored);
        if (listener_->tls) {
            tls_.emplace(socket_, *listener_->tls);
            tls_->async_handshake(asio::ssl::stream_base::server, then(&HttpConnection::read_head));
        } else {
            read_head({});
        }
    }

    void close() {
        listener_->connections.remove(this);
        listener_->unsent_bytes -= std::exchange(unsent_bytes_, 0);
        timer_.cancel();
        error_code ignored;
        std::ignore = socket_.close(ignored);
    }

    /// Closes it so that another may be served.
    void give_way() {
        if (stage_ != Stage::answered) {
            listener_->on_refusal();
        }
        close();
    }

    /// The wait keeps the connection alive for as long as it is open, except while a worker has it.
    void close_after(std::chrono::milliseconds time) {
        timer_.expires_after(time);
        timer_.async_wait([this, self = shared_from_this()](error_code) {
            if (!socket_.is_open() || timer_.expiry() > std::chrono::steady_clock::now()) {
                return;
            }
            if (std::exchange(is_reading_, false)) {
                // The read fails, and the peer is told why.
                error_code ignored;
                std::ignore = socket_.cancel(ignored);
                close_after(linger_time_max);
            } else {
                close();
            }
        });
    }

    [[nodiscard]] Stage stage() const { return stage_; }

private:
    using Step = void (HttpConnection::*)(error_code);

    /// Goes on to a step, unless the connection was closed meanwhile.
    struct Continuation {
        std::shared_ptr<HttpConnection> connection;
        Step step;

        void operator()(error_code error, std::size_t /*bytes*/ = 0) const {
            if (connection->socket_.is_open()) {
                (*connection.*step)(error);
            }
        }
    };

    [[nodiscard]] Continuation then(Step step) { return {shared_from_this(), step}; }

    template <class Operation>
    void on_stream(const Operation& operation) {
        tls_ ? operation(*tls_) : operation(socket_);
    }

    void read_head(error_code error) {
        if (error) {
            return give_way();
        }
        is_reading_ = true;
        // Whole, within the buffer's limit. Older parsers do not count the lines that they have already
        // taken.
        on_stream([&](auto& stream) {
            asio::async_read_until(stream, buffer_, "\r\n\r\n", then(&HttpConnection::check_head));
        });
    }

    void check_head(error_code error) {
        if (error && buffer_.size() == 0) {
            return close();
        }
        if (!error) {
            parser_.header_limit(std::numeric_limits<std::uint32_t>::max());
            parser_.body_limit(std::numeric_limits<std::uint64_t>::max());
            buffer_.consume(parser_.put(buffer_.data(), error));
        }
        if (error) {
            return refuse_for(error);
        }
        copy_head(parser_.get(), request_);
        wants_body_ = parser_.get().method() != http::verb::head;
        if (std::optional<HttpResponse> answer = answer_at_door(listener_->settings, request_)) {
            return answer->status < 400 ? send(*std::move(answer)) : refuse(*std::move(answer));
        }
        if (parser_.get().target().size() > http_target_bytes_max) {
            return refuse(http_error(414, "too_large",
                                     fmt::format("a URL may have up to {} bytes", http_target_bytes_max)));
        }
        if (parser_.content_length().value_or(0) > listener_->settings.body_bytes_max) {
            return refuse_for(http::error::body_limit);
        }
        parser_.body_limit(listener_->settings.body_bytes_max);
        stage_ = Stage::transferring;
        if (!boost::beast::iequals(request_.header("expect"), "100-continue")) {
            return read_body({});
        }
        static constexpr std::string_view go_on = "HTTP/1.1 100 Continue\r\n\r\n";
        on_stream([&](auto& stream) {
            asio::async_write(stream, asio::buffer(go_on.data(), go_on.size()),
                              then(&HttpConnection::read_body));
        });
    }

    void read_body(error_code error) {
        if (error || parser_.is_done()) {
            return queue_for_handler(error);
        }
        on_stream([&](auto& stream) {
            http::async_read(stream, buffer_, parser_, then(&HttpConnection::queue_for_handler));
        });
    }

    void queue_for_handler(error_code error) {
        if (error) {
            return refuse_for(error);
        }
        request_.body = std::move(parser_.get().body());
        stage_ = Stage::handling;
        timer_.expires_at(std::chrono::steady_clock::time_point::max());
        if (!listener_->workers.offer([self = shared_from_this()] { self->run_handler(); })) {
            refuse(http_error(503, "busy", "too many requests are waiting"));
        }
    }

    void run_handler() {
        HttpResponse response;
        try {
            response = listener_->handler(request_);
        } catch (...) {
            response = http_error(500, "internal", "the request could not be carried out");
        }
        asio::post(listener_->io, [self = shared_from_this(), answer = std::move(response)]() mutable {
            self->send(std::move(answer));
        });
    }

    void refuse_for(error_code error) {
        refuse(error == http::error::body_limit
                   ? http_error(
                         413, "too_large",
                         fmt::format("a body may have up to {} bytes", listener_->settings.body_bytes_max))
                   : http_error(400, "bad_request", "the request is malformed, too large or too slow"));
    }

    void refuse(HttpResponse refusal) {
        listener_->on_refusal();
        stage_ = Stage::answered;
        send(std::move(refusal));
    }

    void send(HttpResponse response) {
        stage_ = stage_ == Stage::handling ? Stage::transferring : Stage::answered;
        is_reading_ = false;
        close_after(listener_->is_stopping ? linger_time_max : listener_->settings.response_time_max);
        add_guard_headers(listener_->settings, request_, response);
        response_.result(static_cast<unsigned>(response.status));
        if (!response.body.empty()) {
            response_.set(http::field::content_type, response.content_type);
        }
        for (const auto& [name, value] : response.headers) {
            response_.set(name, value);
        }
        response_.keep_alive(false);
        if (response.status != 204 && response.status != 304) {
            response_.content_length(response.body.size());
            response_.body() = wants_body_ ? std::move(response.body) : std::string{};
        }
        unsent_bytes_ = response_.body().size();
        listener_->unsent_bytes += unsent_bytes_;
        on_stream([&](auto& stream) { http::async_write(stream, response_, then(&HttpConnection::finish)); });
        shed_slow_readers();
    }

    void shed_slow_readers() {
        while (listener_->unsent_bytes > std::max(unsent_bytes_max, unsent_bytes_)) {
            (*std::ranges::find_if(listener_->connections, [&](const HttpConnection* other) {
                return other != this && other->unsent_bytes_ != 0;
            }))->give_way();
        }
    }

    void finish(error_code error) {
        stage_ = Stage::answered;
        close_after(linger_time_max);
        if (tls_ && !error) {
            tls_->async_shutdown(then(&HttpConnection::linger));
        } else {
            linger({});
        }
    }

    /// Closing on unread bytes would reset the connection, and the peer might not learn why it was refused.
    void linger(error_code error) {
        std::ignore = socket_.shutdown(Tcp::socket::shutdown_send, error);
        buffer_.consume(buffer_.size());
        discard(error);
    }

    void discard(error_code error) {
        if (error) {
            return close();
        }
        socket_.async_read_some(buffer_.prepare(buffer_.max_size()), then(&HttpConnection::discard));
    }

    Listener* listener_;
    Tcp::socket socket_;
    std::optional<asio::ssl::stream<Tcp::socket&>> tls_;
    asio::steady_timer timer_;
    asio::streambuf buffer_;
    http::request_parser<http::string_body> parser_;
    HttpRequest request_;
    http::response<http::string_body> response_;
    std::size_t unsent_bytes_ = 0;
    Stage stage_ = Stage::idle;
    bool is_reading_ = false;
    bool wants_body_ = true;
};

}  // namespace

class HttpServer::Implementation {
public:
    Implementation(HttpSettings settings, Handler handler, std::function<void()> on_refusal)
        : listener_{std::move(settings), std::move(handler), std::move(on_refusal)} {
        const Address address = resolve(listener_.settings.listen).front();
        check_exposure(listener_.settings, address);
        if (!listener_.settings.tls_certificate.empty()) {
            listener_.tls.emplace(load_tls(listener_.settings.tls_certificate, listener_.settings.tls_key));
        }
        try {
            acceptor_ = Tcp::acceptor{listener_.io, endpoint_of(address)};
            acceptor_.non_blocking(true);
        } catch (const boost::system::system_error& error) {
            throw InputError{listener_.settings.name + " on " + listener_.settings.listen,
                             "cannot listen: " + error.code().message()};
        }
        url_ = (listener_.tls ? "https://" : "http://") + to_text(address_of(acceptor_.local_endpoint()));
        await_caller();
        thread_ = Thread{{.name = "http"}, [this](const std::stop_token&) { run(); }};
    }
    Implementation(const Implementation&) = delete;
    Implementation& operator=(const Implementation&) = delete;

    /// Requests that were taken on are answered, and the answers get a moment to leave.
    ~Implementation() {
        listener_.workers.finish();
        asio::post(listener_.io, [this] {
            error_code ignored;
            std::ignore = acceptor_.close(ignored);
            listener_.is_stopping = true;
            for (HttpConnection* const connection : std::list{listener_.connections}) {
                connection->stage() == HttpConnection::Stage::idle ? connection->close()
                                                                   : connection->close_after(linger_time_max);
            }
        });
    }

    [[nodiscard]] const std::string& url() const { return url_; }

private:
    void run() {
        while (!listener_.io.stopped()) {
            try {
                listener_.io.run();
            } catch (const std::exception&) {
                // That connection's timer closes it, and the others go on.
                listener_.on_refusal();
            }
        }
    }

    /// It waits before it accepts, since without a free descriptor `accept` fails even if nobody calls.
    void await_caller() {
        if (acceptor_.is_open()) {
            acceptor_.async_wait(Tcp::acceptor::wait_read, [this](error_code) { accept(); });
        }
    }

    void accept() {
        Tcp::socket socket{listener_.io};
        Tcp::endpoint peer;
        error_code error;
        std::ignore = acceptor_.accept(socket, peer, error);
        if (error) {
            if (error == asio::error::no_descriptors) {
                make_room();
            }
            retry_timer_.expires_after(accept_retry_time);
            retry_timer_.async_wait([this](error_code) { await_caller(); });
            return;
        }
        await_caller();
        if (listener_.connections.size() < listener_.settings.connections_max || make_room()) {
            std::make_shared<HttpConnection>(listener_, std::move(socket), address_of(peer))->start();
        } else {
            listener_.on_refusal();
        }
    }

    /// False if every connection waits for a handler.
    bool make_room() {
        const auto first = std::ranges::min_element(listener_.connections, {}, &HttpConnection::stage);
        if (first == listener_.connections.end() || (*first)->stage() == HttpConnection::Stage::handling) {
            return false;
        }
        (*first)->give_way();
        return true;
    }

    Listener listener_;
    Tcp::acceptor acceptor_{listener_.io};
    asio::steady_timer retry_timer_{listener_.io};
    std::string url_;
    Thread thread_;
};

std::string HttpRequest::header(const std::string& name) const {
    const auto found = headers.find(name);
    return found == headers.end() ? "" : found->second;
}

HttpResponse http_error(int status, std::string_view code, std::string_view message) {
    return {.status = status, .body = Json{}.set("error", code).set("message", message).text() + '\n'};
}

HttpServer::HttpServer(HttpSettings settings, Handler handler, std::function<void()> on_refusal) {
    reserve_standard_descriptors();
    implementation_ =
        std::make_unique<Implementation>(std::move(settings), std::move(handler), std::move(on_refusal));
}

HttpServer::~HttpServer() = default;

std::string HttpServer::url() const {
    return implementation_->url();
}

}  // namespace kartstep
