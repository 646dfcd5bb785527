#include <boost/test/unit_test.hpp>

#include "codec/error.hpp"
#include "codec/text.hpp"
#include "server/fleet/blobs.hpp"
#include "tests/server/fleet/processes.hpp"

using namespace kartstep;
using namespace kartstep::test;
using namespace std::chrono_literals;

namespace {

std::optional<BrokerError::Kind> failure_of(const std::function<void()>& call) {
    try {
        call();
    } catch (const BrokerError& error) {
        return error.kind;
    }
    return std::nullopt;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(broker)

BOOST_AUTO_TEST_CASE(secrets_are_taken_out_of_urls) {
    const BrokerAddress address = broker_address({.url = "nats://ann:p%2Cw@d@one,tls://[::1]:5"});
    BOOST_TEST(address.shown == "nats://one:4222,tls://[::1]:5");
    BOOST_TEST(address.user == "ann");
    BOOST_TEST(address.password == "p,w@d");
    BOOST_TEST(address.tls);
    BOOST_TEST(broker_address({.url = "nats://hush@one"}).token == "hush");
    for (const char* url :
         {"", "one,", "http://one", "one:0", "one:65536", "nats://ann:12,hush@one", "nats://hush%@one"}) {
        BOOST_CHECK_EXCEPTION((void)broker_address({.url = url}), InputError, [](const InputError& error) {
            return std::string{error.what()}.find("hush") == std::string::npos;
        });
    }
    BOOST_CHECK_THROW((void)broker_address({.url = "one", .name_space = "a.>"}), InputError);
}

BOOST_AUTO_TEST_CASE(a_client_that_starts_before_its_broker_answers_in_its_own_namespace) {
    NatsServer server;
    server.kill();
    BOOST_TEST((failure_of([&] { (void)server.connect(); }) == BrokerError::Kind::away));
    const auto early = connect_broker({.url = server.url()}, "test", IfAway::keep_trying);
    const Responder first{*early, "ask", [](const BrokerMessage& request) { return request.subject; }};
    const Responder second{*early, "ask", [](const BrokerMessage&) { return "ask"; }};
    BOOST_TEST((failure_of([&] { early->publish("ask", {}); }) == BrokerError::Kind::away));

    server.start();
    const auto asker = server.connect();
    BOOST_TEST(in_time([&] { return asker->gather("ask", {}, 1s, 2).size() == 2; }));
    BOOST_TEST(text_of(asker->request("ask", {}, 60s).value()) == "ask");
    BOOST_TEST(
        !connect_broker({.url = server.url(), .name_space = "other"}, "test")->request("ask", {}, 60s));
}

BOOST_AUTO_TEST_CASE(a_queue_drops_repeats_refuses_too_much_and_delivers_until_acknowledged) {
    const NatsServer server;
    const auto broker = server.connect();
    BOOST_TEST((failure_of([&] { broker->store("q.a", {}); }) == BrokerError::Kind::missing));
    BOOST_TEST((failure_of([&] { (void)broker->last_stored("q", "q.a"); }) == BrokerError::Kind::missing));
    broker->ensure_streams(
        {{.name = "q", .subjects = "q.>", .age_max = 1h, .bytes_max = 1000, .work_queue = true}});
    broker->store("q.a", bytes_of("one"), "id");
    broker->store("q.a", bytes_of("two"), "id");
    BOOST_TEST((failure_of([&] { broker->store("q.b", Bytes(990)); }) == BrokerError::Kind::full));
    BOOST_TEST(broker->stream_state("q", "q.>")->subjects.at("q.a") == 1U);

    const auto queue = broker->consume({.stream = "q", .name = "all", .subjects = "q.*", .ack_wait = 1h});
    broker->acknowledge(queue->next(60s).value(), Acknowledgement::deliver_again);
    const BrokerMessage again = queue->next(60s).value();
    BOOST_TEST(text_of(again.data) == "one");
    BOOST_TEST(again.deliveries == 2U);
    broker->acknowledge(again, Acknowledgement::done);
    BOOST_TEST(in_time([&] { return broker->stream_state("q")->messages == 0; }));
}

BOOST_AUTO_TEST_CASE(a_blob_crosses_in_chunks_and_is_checked_against_its_hash) {
    const NatsServer server;
    const auto broker = server.connect();
    broker->ensure_streams(
        {{.name = "b", .subjects = "b.>", .age_max = 1h, .bytes_max = 1 << 24, .one_per_subject = true}});
    Bytes content(2 * blob_chunk_bytes + 3, 7);
    content.back() = 8;
    BOOST_TEST(!fetch_blob(*broker, "b", "b", blob_id(content)));
    const BlobId id = store_blob(*broker, "b", content);
    BOOST_TEST((fetch_blob(*broker, "b", "b", id) == content));
    broker->store("b." + to_hex(id.hash) + ".2", Bytes(3, 7));
    BOOST_TEST(!fetch_blob(*broker, "b", "b", id));
    BOOST_TEST(broker->stream_state("b")->messages == 3U);
}

BOOST_AUTO_TEST_SUITE_END()
