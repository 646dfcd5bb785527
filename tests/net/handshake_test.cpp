#include <algorithm>
#include <set>

#include "codec/text.hpp"
#include "net/fields.hpp"
#include "tests/net/rig.hpp"
#include "tests/support/effort.hpp"

using namespace kartstep;
using namespace kartstep::test;

namespace {

const TokenKey backend_key{{7}};

GateSettings guarded() {
    return {server_key(), backend_key};
}

Token ticket() {
    return {server_key().public_key(), "secret-room", 2, "player-7", "Ada", {1, 2, 3}, today + 1s};
}

DialSettings holding(const Token& token, const TokenKey& key = backend_key) {
    return {.token = *mint_token(token, key)};
}

void check_refused(Rig&& rig, CloseReason reason, std::string_view words) {
    rig.run_for(100ms);
    BOOST_TEST(rig.closed_for(reason, words));
    BOOST_TEST(rig.admissions.empty());
}

bool is_within(ByteView part, ByteView whole) {
    return !std::ranges::search(whole, part).empty();
}

/// Whether one more client is admitted at once.
bool admits_from(Rig& rig, const Address& from) {
    static std::uint64_t seed = 100;
    Dialer caller{rig.now, {}, SecretRandom::seeded(++seed)};
    const std::size_t before = rig.admissions.size();
    rig.serve(rig.prepare_connect(caller, from), from);
    return rig.admissions.size() > before;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(handshakes)

BOOST_AUTO_TEST_CASE(a_token_and_a_request_arrive_and_nobody_on_the_way_can_read_them) {
    DialSettings settings = holding(ticket());
    settings.request.assign(request_bytes_max, 'r');
    Rig rig{{}, settings, guarded()};
    rig.connect().send_message(rig.now, Bytes(20, 'r'));
    rig.accepted->send_live(rig.now, Bytes(20, 'r'));
    rig.run_for(100ms);

    BOOST_REQUIRE(rig.admissions.size() == 1);
    const Applicant& applicant = rig.admissions[0].applicant;
    BOOST_CHECK(applicant.token == ticket());
    BOOST_CHECK(applicant.request == settings.request);
    BOOST_CHECK(applicant.peer == home && applicant.local == called);
    BOOST_CHECK(shard_of(rig.sent_up.back()) == 5U);
    BOOST_TEST(rig.live_received == 1);
    std::vector<Bytes> overheard = rig.sent_up;
    std::ranges::transform(rig.sent_down, std::back_inserter(overheard), &Datagram::bytes);
    for (const Bytes& datagram : overheard) {
        BOOST_TEST(!is_within(bytes_of("secret-room"), datagram));
        BOOST_TEST(!is_within(bytes_of("rrrrrrrr"), datagram));
    }
}

BOOST_AUTO_TEST_CASE(the_largest_token_and_request_fit_a_datagram) {
    Token token = ticket();
    token.room = token.player = std::string(64, 'x');
    token.name.resize(Token::name_bytes_max, 'x');
    token.game_data.resize(Token::game_data_bytes_max);
    DialSettings settings = holding(token);
    settings.request.resize(request_bytes_max);
    Rig rig{{}, settings, guarded()};
    rig.connect();
    BOOST_TEST(token_bytes(settings.token)->size() == Token::bytes_max);
    BOOST_CHECK(rig.admissions.at(0).applicant.token == token);
}

BOOST_AUTO_TEST_CASE(keys_differ_for_every_connection_and_direction) {
    Rig rig;
    std::set<KeyBytes> keys;
    std::set<ConnectionId> ids;
    for (int count = 0; count < 5; ++count) {
        // The same client randomness each time, so the server's alone must make the difference.
        Dialer caller{rig.now += 1ms, {}, SecretRandom::seeded(9)};
        rig.serve(rig.prepare_connect(caller));
        const ConnectionTerms& terms = rig.admissions.back().terms;
        keys.insert({terms.send_key, terms.receive_key});
        ids.insert(terms.id);
    }
    BOOST_TEST(keys.size() == 10U);
    BOOST_TEST(ids.size() == 5U);
}

BOOST_AUTO_TEST_CASE(a_version_mismatch_says_which_end_to_update) {
    check_refused(Rig{{}, {.protocol = {2, 3}}}, CloseReason::protocol_mismatch,
                  "the server uses protocol version 1 and the client has 2 to 3: update the server");
    check_refused(Rig{{}, {.protocol = {0, 0}}}, CloseReason::protocol_mismatch, "update the client");
    Rig{{}, {.protocol = {1, 9}}}.connect();
}

BOOST_AUTO_TEST_CASE(the_gate_leaves_physics_to_the_room_unless_told_to_demand_a_version) {
    Rig rig{{}, {.physics = {900, 901}}};
    rig.connect();
    BOOST_TEST(rig.admissions.at(0).applicant.physics.contains(901));
    check_refused(Rig{{}, {.physics = {1, 1}}, {.key = server_key(), .physics_version = 2}},
                  CloseReason::physics_mismatch,
                  "the server uses physics version 2 and the client has 1 to 1: update the client");
}

BOOST_AUTO_TEST_CASE(hello_and_refusal_keep_their_frozen_layout) {
    // A client of a later version, with more to say after the versions.
    Bytes hello;
    append_bytes(hello, bytes_of(std::string_view{"KST\1sixteen byte tag\2\0\3\1", 24}));
    hello.resize(400, 0xee);
    Rig rig;
    BOOST_TEST(text_of(rig.serve(hello).at(0).bytes) ==
               "KST\2sixteen byte tag\2the server uses protocol version 1 and the client has 2 to 259: "
               "update the server");

    // A server of a later version, with a reason that is not known yet.
    rig.dialer.handle_timeout(rig.now);
    Bytes refusal = *rig.dialer.poll_datagram();
    BOOST_TEST(refusal.size() == 256U);
    BOOST_TEST(to_hex(ByteView{refusal}.subspan(20, 5)) == "0100010000");
    refusal.resize(20);
    refusal[3] = 2;
    append_bytes(refusal, bytes_of("\xc8try tomorrow"));
    static_cast<void>(rig.dialer.handle_datagram(rig.now, refusal));
    BOOST_TEST(rig.closed_for(CloseReason{200}, "try tomorrow"));
    BOOST_TEST(name_of(CloseReason{200}) == "unknown");
    BOOST_TEST(name_of(CloseReason::bad_seat_secret) == "bad_seat_secret");
}

BOOST_AUTO_TEST_CASE(every_fault_of_a_token_is_explained) {
    check_refused(Rig{{}, {}, guarded()}, CloseReason::bad_token, "only players who have a token");
    check_refused(Rig{{}, holding(ticket())}, CloseReason::bad_token, "open and takes no tokens");
    check_refused(Rig{{}, holding(ticket(), TokenKey{{8}}), guarded()}, CloseReason::bad_token,
                  "not minted with");
    check_refused(Rig{{}, {.token = "what?"}, guarded()}, CloseReason::bad_token, "base64url");
    check_refused(Rig{{}, {.token = holding(ticket()).token.substr(0, 80)}, guarded()},
                  CloseReason::bad_token, "cut short");
    Token expired = ticket();
    expired.expires = today;
    check_refused(Rig{{}, holding(expired), guarded()}, CloseReason::token_expired, "expired 0 s ago");
}

BOOST_AUTO_TEST_CASE(a_server_refuses_a_token_for_another_that_shares_its_token_key) {
    // A `Dialer` would not even send it.
    Token token = ticket();
    token.server = server_key(2).public_key();
    Rig rig{{}, {}, guarded()};
    const auto challenge =
        handshake::decode_challenge(rig.serve(encode(handshake::Hello{{}, {1, 1}})).at(0).bytes);
    SecretRandom random = SecretRandom::seeded(4);
    const ExchangeKey ephemeral = ExchangeKey::generate(random);
    const Bytes bytes = *token_bytes(holding(token).token);
    const auto opening =
        handshake::seal_connect(*challenge, ephemeral, encode(Credentials{{1, 1}, {1, 99}, bytes}));
    const auto answer = handshake::open_answer(rig.serve(opening->connect).at(0).bytes, *opening, ephemeral);
    BOOST_TEST(decode_decision(answer.value().bytes).value().refusal.value().text ==
               "the token is for another server");
    BOOST_TEST(rig.admissions.empty());
}

BOOST_AUTO_TEST_CASE(a_client_tells_the_wrong_server_nothing) {
    for (const DialSettings& settings :
         {holding(ticket()), DialSettings{.pinned_key = server_key().public_key()}}) {
        Rig rig{{}, settings, {server_key(2), backend_key}};
        rig.run_for(1s);
        BOOST_TEST(rig.closed_for(CloseReason::wrong_server_key, to_text(server_key(2).public_key())));
        BOOST_TEST(rig.sent_up.size() == 1U);
    }
    DialSettings torn = holding(ticket());
    torn.pinned_key = server_key(2).public_key();
    check_refused(Rig{{}, torn}, CloseReason::wrong_server_key, "other than the pinned one");
    Rig{{}, {.pinned_key = server_key().public_key()}}.connect();
}

BOOST_AUTO_TEST_CASE(showing_a_public_key_without_holding_it_convinces_nobody) {
    Rig rig{{}, holding(ticket()), guarded()};
    const Bytes connect = rig.prepare_connect(rig.dialer);
    BOOST_CHECK(!handshake::open_connect(connect, server_key().public_key(), ExchangeKey::of(server_key(2))));

    SecretRandom random = SecretRandom::seeded(4);
    const auto guess = handshake::seal_answer({connect, {}}, encode(Decision{connection_id(0, 1)}), random);
    static_cast<void>(rig.dialer.handle_datagram(rig.now, guess.bytes));
    BOOST_CHECK(!rig.dialer.connection() && !rig.dialer.closed());
}

BOOST_AUTO_TEST_CASE(keys_of_small_order_are_refused_by_both_ends) {
    Rig rig;
    Bytes connect = rig.prepare_connect(rig.dialer);
    std::fill_n(connect.begin() + 46, 32, 0);
    BOOST_TEST(rig.serve(connect).empty());
    BOOST_TEST(rig.gate.statistics().forged == 1U);

    Dialer caller{rig.now, {}, SecretRandom::seeded(4)};
    caller.handle_timeout(rig.now);
    const handshake::Challenge weak{*handshake::nonce_of(*caller.poll_datagram())};
    static_cast<void>(caller.handle_datagram(rig.now, encode(weak)));
    BOOST_CHECK(caller.closed().value().reason == CloseReason::wrong_server_key);
}

BOOST_AUTO_TEST_CASE(the_layer_above_refuses_in_its_own_words) {
    Rig full;
    // The 160th byte is the first of a two-byte letter.
    full.place = Close{CloseReason::server_full, std::string(159, 'x') + "é and more"};
    full.run_for(100ms);
    BOOST_TEST(full.closed_for(CloseReason::server_full));
    BOOST_TEST(full.dialer.closed()->text == std::string(159, 'x'));
    check_refused(Rig{{}, {.request = Bytes(request_bytes_max + 1)}}, CloseReason::bad_message, "640 bytes");
}

BOOST_AUTO_TEST_CASE(a_shards_refusal_arrives_though_it_overtakes_the_answer_or_is_lost) {
    for (const bool lost : {false, true}) {
        Rig rig;
        rig.on_admission = [&](Connection& connection) {
            connection.close(rig.now, {CloseReason::no_such_room, "gone"});
        };
        std::vector<Datagram> replies = rig.serve(rig.prepare_connect(rig.dialer));
        rig.carry_down(lost ? std::vector{replies.back()} : replies);
        rig.run_for(lost ? 10ms : 2ms);
        BOOST_TEST(rig.closed_for(CloseReason::no_such_room, "gone"));
        rig.run_for(14s);
        BOOST_TEST(rig.closes.size() == 1U);
        BOOST_CHECK(rig.connections.next_deadline() == never && rig.gate.next_deadline() == never);
    }
}

BOOST_AUTO_TEST_CASE(a_round_trip_longer_than_the_retry_makes_one_connection) {
    for (const Duration delay : {600ms, 2400ms}) {
        Rig rig{{.delay = delay, .jitter = 50ms, .duplication_ppm = 300'000}};
        rig.connect().close(rig.now, {CloseReason::done, "bye"});
        rig.run_for(15s);
        BOOST_TEST(rig.admissions.size() == 1U);
        BOOST_TEST(rig.gate.statistics().repeated >= 4U);
        BOOST_TEST(rig.closes.at(0).text == "bye");
        BOOST_CHECK(rig.connections.next_deadline() == never && rig.gate.next_deadline() == never);
    }
}

BOOST_AUTO_TEST_CASE(a_recorded_connect_admits_nobody_again) {
    Rig rig;
    rig.connect().close(rig.now, {});
    const Bytes connect = rig.sent_up.at(1);
    BOOST_TEST(rig.serve(connect, elsewhere).empty());
    BOOST_TEST(rig.serve(connect, {.ip = home.ip, .port = 1}).empty());
    for (int step = 0; step < 60; ++step) {
        BOOST_TEST(rig.serve(connect).empty() == (rig.now >= Instant{Gate::cookie_lifetime}));
        rig.run_for(250ms);
    }
    BOOST_TEST(rig.admissions.size() == 1U);
}

BOOST_AUTO_TEST_CASE(no_byte_of_a_connect_or_an_answer_can_be_changed_or_cut) {
    Rig rig{{}, {}, {.key = server_key(), .limits = {.handshakes_per_address = {1, 1000}}}};
    const auto damage = [](const Bytes& whole, const auto& receive) {
        for (std::size_t index = 0; index < whole.size(); ++index) {
            Bytes changed = whole;
            changed[index] ^= 0x80;  // In the last byte of a key, a bit that X25519 itself ignores.
            receive(changed);
            receive(Bytes{whole.begin(), whole.begin() + static_cast<std::ptrdiff_t>(index)});
        }
    };
    const Bytes connect = rig.prepare_connect(rig.dialer);
    damage(connect, [&](const Bytes& bytes) { BOOST_REQUIRE(rig.serve(bytes).empty()); });
    const Bytes answer = rig.serve(connect).at(0).bytes;
    damage(answer,
           [&](const Bytes& bytes) { static_cast<void>(rig.dialer.handle_datagram(rig.now, bytes)); });
    BOOST_CHECK(!rig.dialer.connection() && !rig.dialer.closed());
    static_cast<void>(rig.dialer.handle_datagram(rig.now, answer));
    BOOST_CHECK(rig.dialer.connection());
}

BOOST_AUTO_TEST_CASE(a_refusal_without_the_nonce_is_ignored) {
    Rig rig;
    static_cast<void>(
        rig.dialer.handle_datagram(rig.now, encode(handshake::Refusal{{}, {CloseReason::server_full}})));
    rig.connect();
}

BOOST_AUTO_TEST_CASE(an_unproven_address_gets_no_more_bytes_than_it_sent_and_costs_no_memory) {
    Rig rig;
    Random random{5};
    const std::vector<Bytes> samples{encode(handshake::Hello{{}, {1, 1}}),
                                     encode(handshake::Hello{{}, {60'000, 65'535}}),
                                     rig.prepare_connect(rig.dialer, elsewhere),
                                     rig.sent_down.at(0).bytes,
                                     encode(handshake::Refusal{}),
                                     random_bytes(random, 1200)};
    int answered = 0;
    for (std::int64_t trial = 0; trial < cases(5000); ++trial) {
        Bytes bytes = samples[random.next() % samples.size()];
        bytes[random.next() % bytes.size()] ^= static_cast<std::uint8_t>(random.next() % 2);
        bytes.resize(random.chance(1, 2) ? random.next() % 300 : bytes.size());
        const std::vector<Datagram> replies =
            rig.serve(bytes, {.ip = home.ip, .port = static_cast<std::uint16_t>(trial)});
        BOOST_REQUIRE(replies.empty() || (replies.size() == 1 && replies[0].bytes.size() < bytes.size()));
        answered += replies.empty() ? 0 : 1;
    }
    BOOST_TEST(answered > 500);
    BOOST_TEST(rig.gate.remembered() == 0U);
    BOOST_TEST(rig.connections.size() == 0U);
    // Nor has it used up the allowance of the address that it claimed.
    BOOST_TEST(admits_from(rig, home));
}

BOOST_AUTO_TEST_CASE(a_client_that_hears_nothing_gives_up_after_ten_seconds) {
    Rig rig{dead_link};
    rig.run_for(10s);
    BOOST_CHECK(!rig.dialer.closed());
    rig.run_for(300ms);
    BOOST_TEST(rig.closed_for(CloseReason::timed_out, "no server answered"));
}

BOOST_AUTO_TEST_CASE(one_address_cannot_use_up_the_handshakes_of_others) {
    Rig rig{
        {}, {}, {.key = server_key(), .limits = {.handshakes = {1, 6}, .handshakes_per_address = {1, 2}}}};
    const auto admitted_of_five = [&](Address from) {
        int admitted = 0;
        for (int count = 0; count < 5; ++count) {
            ++from.port;
            from.ip[15] = static_cast<std::uint8_t>(from.ipv6 ? count : 0);
            admitted += admits_from(rig, from) ? 1 : 0;
        }
        return admitted;
    };
    BOOST_TEST(admitted_of_five(home) == 2);
    BOOST_TEST(admitted_of_five({.ip = {0x20, 0x01, 0x0d, 0xb8}, .ipv6 = true}) == 2);
    BOOST_TEST(admits_from(rig, elsewhere));
    // Loopback has no limit of its own, and meets the total.
    BOOST_TEST(admitted_of_five({.ip = {127, 0, 0, 1}}) == 1);
    rig.now += 4s;
    BOOST_TEST(admitted_of_five({.ip = {127, 0, 0, 1}}) == 4);
}

BOOST_AUTO_TEST_CASE(a_client_that_is_told_to_wait_tries_again_and_at_last_says_why) {
    const GateSettings slow{.key = server_key(), .limits = {.handshakes = {1, 1}}};
    Rig patient{{}, {}, slow};
    BOOST_TEST(admits_from(patient, elsewhere));
    patient.connect();
    BOOST_TEST(patient.gate.statistics().rate_limited == 4U);

    Rig crowded_out{{}, {}, slow};
    while (!crowded_out.dialer.closed()) {
        admits_from(crowded_out, elsewhere);
        crowded_out.run_for(250ms);
    }
    BOOST_TEST(crowded_out.closed_for(CloseReason::rate_limited, "try again soon"));
}

BOOST_AUTO_TEST_CASE(an_address_has_only_so_many_connections_at_once) {
    Rig rig{{}, {}, {.key = server_key(), .limits = {.connections_per_address_max = 2}}};
    BOOST_TEST((admits_from(rig, home) && admits_from(rig, home)));
    rig.run_for(5s);
    BOOST_TEST(rig.closed_for(CloseReason::rate_limited, "from this address"));
    rig.accepted->close(rig.now, {});
    BOOST_TEST(admits_from(rig, home));
    BOOST_TEST(!admits_from(rig, home));
    BOOST_TEST(admits_from(rig, elsewhere));
    rig.run_for(17s);
    BOOST_TEST(rig.gate.remembered() == 0U);
}

BOOST_AUTO_TEST_SUITE_END()
