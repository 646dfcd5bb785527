#include "server/board/http_client.hpp"

#include <algorithm>
#include <utility>

// After <utility>, which Boost 1.74 uses without including it.
#include <boost/asio/connect.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>

#include "codec/error.hpp"
#include "codec/text.hpp"
#include "net/udp/socket.hpp"

namespace kartstep {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using Tcp = asio::ip::tcp;

/// Runs asynchronous steps one by one, so that each can be given up.
class Steps {
public:
    explicit Steps(const std::stop_token& stop) : interrupt_{stop, [this] { io.stop(); }}, stop_{&stop} {}

    /// The handler for the step that is begun.
    [[nodiscard]] auto handler() {
        result_ = asio::error::timed_out;
        return [this](boost::system::error_code error, const auto&...) { result_ = error; };
    }

    void finish() {
        io.restart();
        if (!stop_->stop_requested()) {
            io.run_until(deadline_);
        }
        if (result_) {
            throw boost::system::system_error{result_};
        }
    }

    asio::io_context io;

private:
    std::stop_callback<std::function<void()>> interrupt_;
    const std::stop_token* stop_;
    std::chrono::steady_clock::time_point deadline_ = std::chrono::steady_clock::now() + HttpClient::time_max;
    boost::system::error_code result_;
};

HttpResponse exchange(Steps& steps, auto& stream, const http::request<http::string_body>& request) {
    http::async_write(stream, request, steps.handler());
    steps.finish();
    boost::beast::flat_buffer buffer;
    http::response_parser<http::string_body> parser;
    parser.body_limit(HttpClient::answer_bytes_max);
    http::async_read(stream, buffer, parser, steps.handler());
    steps.finish();
    HttpResponse response{.status = static_cast<int>(parser.get().result_int()),
                          .body = std::move(parser.get().body())};
    for (const auto& field : parser.get()) {
        response.headers.emplace(field.name_string(), field.value());
    }
    return response;
}

std::string authority_in(const std::string& url) {
    if (!url.starts_with("http://") && !url.starts_with("https://")) {
        throw InputError{printable(url), "is not http://HOST:PORT or https://HOST:PORT"};
    }
    const std::size_t start = url.find("//") + 2;
    return url.substr(start, url.find_last_not_of('/') + 1 - start);
}

}  // namespace

HttpClient::HttpClient(std::string url, std::string bearer_token, std::filesystem::path ca_file)
    : url_{std::move(url)},
      bearer_token_{std::move(bearer_token)},
      ca_file_{std::move(ca_file)},
      has_tls_{url_.starts_with("https://")},
      authority_{authority_in(url_)},
      server_{value_or_throw(parse_host_and_port(authority_), printable(url_))} {}

bool HttpClient::is_private() const {
    return has_tls_ || std::ranges::all_of(resolve(authority_), is_loopback);
}

HttpResponse HttpClient::send(const std::string& method, const std::string& target, std::string body,
                              const std::stop_token& stop) const try {
    http::request<http::string_body> request{http::string_to_verb(method), target, 11, std::move(body)};
    request.set(http::field::host, authority_);
    request.set(http::field::user_agent, "kartstep-board");
    if (!bearer_token_.empty()) {
        request.set(http::field::authorization, "Bearer " + bearer_token_);
    }
    request.prepare_payload();

    Steps steps{stop};
    Tcp::socket socket{steps.io};
    asio::async_connect(socket, Tcp::resolver{steps.io}.resolve(server_.host, std::to_string(server_.port)),
                        steps.handler());
    steps.finish();
    if (!has_tls_) {
        return exchange(steps, socket, request);
    }
    asio::ssl::context tls{asio::ssl::context::tls_client};
    ca_file_.empty() ? tls.set_default_verify_paths() : tls.load_verify_file(ca_file_.string());
    asio::ssl::stream<Tcp::socket&> stream{socket, tls};
    stream.set_verify_mode(asio::ssl::verify_peer);
    stream.set_verify_callback(asio::ssl::host_name_verification{server_.host});
    SSL_set_tlsext_host_name(stream.native_handle(), server_.host.c_str());
    stream.async_handshake(asio::ssl::stream_base::client, steps.handler());
    steps.finish();
    return exchange(steps, stream, request);
} catch (const boost::system::system_error& error) {
    throw InputError{url_, error.code().message()};
}

}  // namespace kartstep
