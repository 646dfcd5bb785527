#include <arpa/inet.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <atomic>
#include <boost/test/unit_test.hpp>
#include <list>
#include <mutex>

#include "server/host/http_server.hpp"
#include "tests/server/host/live.hpp"
#include "tests/support/errors.hpp"

using namespace kartstep;
using namespace kartstep::test;

namespace {

constexpr const char* test_bearer = "0123456789abcdef0123";

/// A TCP connection to a server of the test's own.
class RawClient {
public:
    explicit RawClient(const HttpServer& server, int unconnected = socket(AF_INET, SOCK_STREAM, 0))
        : socket_{unconnected} {
        const timeval patience{.tv_sec = 30};
        setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
        const std::string url = server.url();
        sockaddr_in address{
            .sin_family = AF_INET,
            .sin_port = htons(static_cast<std::uint16_t>(std::stoi(url.substr(url.rfind(':') + 1)))),
            .sin_addr = {htonl(INADDR_LOOPBACK)}};
        BOOST_REQUIRE(connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0);
    }
    RawClient(const RawClient&) = delete;
    RawClient& operator=(const RawClient&) = delete;
    ~RawClient() { close(socket_); }

    void say(std::string_view text) const { send(socket_, text.data(), text.size(), MSG_NOSIGNAL); }
    [[nodiscard]] bool answered(int within_ms = 10) const {
        pollfd wanted{.fd = socket_, .events = POLLIN};
        return poll(&wanted, 1, within_ms) > 0;
    }
    [[nodiscard]] std::string answer() const {
        std::string text;
        std::array<char, 4096> buffer{};
        for (ssize_t size = 0; (size = recv(socket_, buffer.data(), buffer.size(), 0)) > 0;) {
            text.append(buffer.data(), static_cast<std::size_t>(size));
        }
        return text;
    }

private:
    int socket_;
};

/// Only the guards other than the token's stand before `/a`, unless the settings have a token.
HttpSettings with_token(HttpSettings settings) {
    if (settings.bearer_token.empty()) {
        settings.bearer_token = test_bearer;
        settings.paths_without_token = {"/a", "/" + std::string(600, 'a')};
    }
    return settings;
}

/// Counts the requests that get past the guards.
struct GuardedServer {
    explicit GuardedServer(HttpSettings settings)
        : server{with_token(std::move(settings)), [this](const HttpRequest& request) {
                     ++handled;
                     held.wait(true);
                     const std::scoped_lock lock{mutex};
                     last = request;
                     return HttpResponse{.body = "got " + request.body};
                 }} {}

    [[nodiscard]] std::string ask(const std::string& headers, const std::string& start = "GET /a",
                                  const std::string& body = "") const {
        const RawClient client{server};
        client.say(start + " HTTP/1.1\r\n" + headers + (headers.empty() ? "" : "\r\n") + "\r\n" + body);
        return client.answer();
    }

    [[nodiscard]] int status(const std::string& headers, const std::string& start = "GET /a",
                             const std::string& body = "") const {
        return std::stoi(ask(headers, start, body).substr(9));
    }

    void release() {
        held = false;
        held.notify_all();
    }

    [[nodiscard]] HttpRequest last_request() const {
        const std::scoped_lock lock{mutex};
        return last;
    }

    std::atomic<int> handled = 0;
    std::atomic<bool> held = false;  ///< The handler blocks while it is set.
    mutable std::mutex mutex;
    HttpRequest last;
    HttpServer server;
};

}  // namespace

BOOST_AUTO_TEST_SUITE(http)

BOOST_AUTO_TEST_CASE(it_needs_a_token_and_off_loopback_tls_or_a_waiver) {
    const auto anything = [](const HttpRequest&) { return HttpResponse{}; };
    BOOST_TEST(refuses([&] { return HttpServer{{}, anything}.url(); }, "needs a bearer token"));
    const auto check = [](const HttpSettings& settings, const Address& address) {
        return [=] { check_exposure(settings, address); };
    };
    for (const Address& anywhere : {Address{}, Address{.ipv6 = true}}) {
        BOOST_TEST(refuses(check({.tls_waived = true}, anywhere), "needs a bearer token"));
        BOOST_TEST(refuses(check({.bearer_token = test_bearer}, anywhere), "needs TLS"));
        BOOST_TEST(refuses(check({.bearer_token = "short", .tls_waived = true}, anywhere), "at least 16"));
        BOOST_TEST(refuses(check({.bearer_token = test_bearer, .tls_certificate = "c"}, anywhere), "both"));
        BOOST_CHECK_NO_THROW(check_exposure({.bearer_token = test_bearer, .tls_waived = true}, anywhere));
    }
}

BOOST_AUTO_TEST_CASE(web_pages_and_foreign_names_are_refused) {
    const GuardedServer rig{{.host_names = {"race.test"}}};
    for (const char* const header :
         {"Origin: null", "origin: http://localhost", "Sec-Fetch-Site: cross-site",
          "Sec-Fetch-Site: same-origin", "Host: rebound.test:80", "Host: 127.0.0.1.rebound.test"}) {
        BOOST_TEST(rig.status(header) == 403, header);
        BOOST_TEST(rig.status(header, "POST /a") == 403, header);
    }
    BOOST_TEST(rig.handled == 0);
    for (const char* const header : {"Host: LocalHost:1", "Host: 127.0.0.1:1", "Host: [::1]:1",
                                     "Host: race.test", "Sec-Fetch-Site: none"}) {
        BOOST_TEST(rig.status(header) == 200, header);
    }
    BOOST_TEST(refuses([&] { return GuardedServer{{.listen = rig.server.url().substr(7)}}.handled.load(); },
                       "in use"));
}

BOOST_AUTO_TEST_CASE(only_the_whole_bearer_token_opens_it) {
    const GuardedServer rig{{.bearer_token = test_bearer, .paths_without_token = {"/healthz"}}};
    const std::string right = std::string{"Authorization: Bearer "} + test_bearer;
    for (const std::string& header :
         {std::string{}, right + "4", right.substr(0, right.size() - 1), right.substr(0, 21)}) {
        BOOST_TEST(rig.status(header) == 401, header);
    }
    BOOST_TEST(rig.status("", "GET /healthz/../a") == 401);
    BOOST_TEST(rig.handled == 0);
    BOOST_TEST(rig.status(right) == 200);
    BOOST_TEST(rig.status("", "GET /healthz") == 200);
}

BOOST_AUTO_TEST_CASE(a_request_is_bounded_in_size) {
    const GuardedServer rig{{}};
    const std::string most(http_body_bytes_max, 'x');
    BOOST_TEST(rig.status("Content-Length: 16385", "POST /a", most + "x") == 413);
    BOOST_TEST(rig.status("Transfer-Encoding: chunked", "POST /a", "4001\r\n" + most + "x\r\n0\r\n\r\n") ==
               413);
    BOOST_TEST(rig.status("Content-Encoding: gzip", "POST /a") == 415);
    BOOST_TEST(rig.status("", "GET /" + std::string(600, 'a')) == 414);
    std::string headers = "A: b";
    while (headers.size() < 40'000) {
        headers += "\r\nA: b";
    }
    BOOST_TEST(rig.status(headers) == 400);
    BOOST_TEST(rig.handled == 0);
    BOOST_TEST(rig.status("Content-Length: 16384\r\nContent-Type: application/x-www-form-urlencoded",
                          "POST /a", most) == 200);
    BOOST_TEST(rig.status("", "POST /a") == 200);
}

BOOST_AUTO_TEST_CASE(a_request_that_trickles_in_runs_out_of_time) {
    const GuardedServer rig{{.request_time_max = std::chrono::milliseconds{100}}};
    const RawClient client{rig.server};
    client.say("GET /a HTTP/1.1\r\nA: ");
    BOOST_TEST(eventually([&] {
        client.say("b");
        return client.answered();
    }));
    BOOST_TEST(has(client.answer(), "too slow"));
    BOOST_TEST(rig.handled == 0);
}

BOOST_AUTO_TEST_CASE(each_listener_has_its_own_limits) {
    const GuardedServer rig{{.head_bytes_max = 600, .body_bytes_max = 100'000}};
    const std::string most(100'000, 'x');
    BOOST_TEST(rig.ask("Content-Length: 100000", "POST /a", most).ends_with("got " + most));
    BOOST_TEST(rig.ask("Transfer-Encoding: chunked", "POST /a", "186a0\r\n" + most + "\r\n0\r\n\r\n")
                   .ends_with("got " + most));
    BOOST_TEST(has(rig.ask("Content-Length: 100001", "POST /a"), "up to 100000 bytes"));
    BOOST_TEST(rig.status("A: " + std::string(500, 'b')) == 200);
    BOOST_TEST(rig.status("A: " + std::string(600, 'b')) == 400);
}

BOOST_AUTO_TEST_CASE(a_handler_sees_the_decoded_url_the_headers_and_the_peer) {
    const GuardedServer rig{{}};
    const std::string answer =
        rig.ask("X-Lap: 1\r\nx-lap: 2\r\nUser-Agent: board", "HEAD /%61?room=a+b%2Bc&&odd=%4&bare");
    BOOST_TEST((has(answer, "Content-Length: 4\r\n") && answer.ends_with("\r\n\r\n")), answer);
    const HttpRequest request = rig.last_request();
    BOOST_TEST((request.method == "GET" && request.path == "/a" && request.user_agent == "board"));
    BOOST_TEST((request.query == decltype(request.query){{"room", "a b+c"}, {"odd", "%4"}, {"bare", ""}}));
    BOOST_TEST(request.header("x-lap") == "1, 2");
    BOOST_TEST((to_text(request.peer).starts_with("127.0.0.1:") && request.peer.port != 0));
}

BOOST_AUTO_TEST_CASE(a_client_that_asks_before_it_sends_its_body_is_told_to_go_on) {
    const GuardedServer rig{{}};
    const RawClient client{rig.server};
    client.say("POST /a HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 3\r\n\r\n");
    BOOST_REQUIRE(eventually([&] { return client.answered(); }));
    client.say("lap");
    const std::string answer = client.answer();
    BOOST_TEST((answer.starts_with("HTTP/1.1 100 ") && answer.ends_with("got lap")), answer);
}

BOOST_AUTO_TEST_CASE(an_allowed_page_gets_cors_and_still_needs_the_token) {
    const GuardedServer rig{{.bearer_token = test_bearer,
                             .allowed_origins = {"https://board.test"},
                             .prefixes_without_token = {"/runs/"}}};
    const std::string page = "Origin: https://board.test\r\nSec-Fetch-Site: cross-site";
    const std::string allowed = "Access-Control-Allow-Origin: https://board.test\r\n";
    const std::string asks =
        "\r\nAccess-Control-Request-Method: PUT\r\nAccess-Control-Request-Headers: authorization";
    const std::string preflight = rig.ask(page + asks, "OPTIONS /a");
    BOOST_TEST((has(preflight, " 204 ") && has(preflight, allowed) && has(preflight, "Allow-Methods: PUT") &&
                has(preflight, "Allow-Headers: authorization")),
               preflight);
    const std::string refusal = rig.ask(page);
    BOOST_TEST((has(refusal, " 401 ") && has(refusal, allowed)), refusal);
    const std::string stranger = rig.ask("Origin: https://board.test.other.test" + asks, "OPTIONS /runs/1");
    BOOST_TEST((has(stranger, " 403 ") && !has(stranger, "Access-Control")), stranger);
    BOOST_TEST(rig.status("Sec-Fetch-Site: cross-site", "GET /runs/1") == 403);
    BOOST_TEST(rig.status(page, "GET /runs/%2e%2e/a") == 401);
    BOOST_TEST(rig.handled == 0);
    const std::string answer = rig.ask(page, "GET /runs/1");
    BOOST_TEST((has(answer, " 200 ") && has(answer, allowed) && has(answer, "Vary: Origin")), answer);

    const GuardedServer for_all{{.allowed_origins = {"*"}}};
    BOOST_TEST(has(for_all.ask(page), allowed));
    BOOST_TEST(for_all.status("Sec-Fetch-Site: cross-site") == 200);
}

BOOST_AUTO_TEST_CASE(two_hundred_idle_or_slow_connections_do_not_hold_up_a_probe) {
    // None of them runs out of time, so an answer shows that the probe did not wait for them.
    const GuardedServer rig{{.bearer_token = test_bearer,
                             .paths_without_token = {"/healthz"},
                             .request_time_max = std::chrono::hours{1}}};
    const std::array beginnings{"", "GET /healthz HT",
                                "POST /healthz HTTP/1.1\r\nContent-Length: 9\r\n\r\n1"};
    std::list<RawClient> others;
    while (others.size() < 200) {
        const RawClient& client = others.emplace_back(rig.server);
        client.say(beginnings[others.size() % beginnings.size()]);
    }
    BOOST_TEST(rig.status("", "GET /healthz") == 200);
    BOOST_TEST(!others.front().answered());
}

BOOST_AUTO_TEST_CASE(at_the_limit_the_oldest_idle_connection_gives_way) {
    GuardedServer rig{{.request_time_max = std::chrono::hours{1}, .connections_max = 3}};
    rig.held = true;
    const RawClient busy{rig.server};
    busy.say("GET /a HTTP/1.1\r\n\r\n");
    BOOST_TEST(eventually([&] { return rig.handled == 1; }));
    const RawClient older{rig.server};
    const RawClient newer{rig.server};
    // The blocked handler holds up nothing else either.
    BOOST_TEST(rig.status("", "GET /b") == 401);
    BOOST_TEST((older.answered() && !newer.answered() && !busy.answered()));
    rig.release();
    BOOST_TEST(has(busy.answer(), " 200 "));
}

BOOST_AUTO_TEST_CASE(beyond_its_queue_a_request_is_refused_as_busy) {
    GuardedServer rig{{.threads = 1, .queued_max = 1}};
    rig.held = true;
    const std::array<RawClient, 3> clients{RawClient{rig.server}, RawClient{rig.server},
                                           RawClient{rig.server}};
    for (const RawClient& client : clients) {
        client.say("GET /a HTTP/1.1\r\n\r\n");
        BOOST_TEST(eventually([&] { return rig.handled == 1; }));
    }
    BOOST_TEST(eventually([&] { return clients[1].answered() || clients[2].answered(); }));
    rig.release();
    const std::string answers = clients[1].answer() + clients[2].answer();
    BOOST_TEST((has(answers, " 503 ") && has(answers, "busy") && has(answers, " 200 ")), answers);
}

BOOST_AUTO_TEST_CASE(it_accepts_again_after_running_out_of_descriptors) {
    const GuardedServer rig{{}};
    const int unconnected = socket(AF_INET, SOCK_STREAM, 0);
    rlimit usual{};
    BOOST_REQUIRE(getrlimit(RLIMIT_NOFILE, &usual) == 0);
    const rlimit none{.rlim_cur = 3, .rlim_max = usual.rlim_max};
    BOOST_REQUIRE(setrlimit(RLIMIT_NOFILE, &none) == 0);
    const RawClient client{rig.server, unconnected};
    client.say("GET /a HTTP/1.1\r\n\r\n");
    const bool answered_without = client.answered(100);
    BOOST_REQUIRE(setrlimit(RLIMIT_NOFILE, &usual) == 0);
    BOOST_TEST(!answered_without);
    BOOST_TEST(has(client.answer(), " 200 "));
}

BOOST_AUTO_TEST_SUITE_END()
