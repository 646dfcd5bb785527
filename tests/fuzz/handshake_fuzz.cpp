// Handshakes, tokens and packets, before and behind their encryption. The first byte says where the rest
// goes.

#include <array>

#include "net/connection_table.hpp"
#include "net/dialer.hpp"
#include "net/fields.hpp"
#include "net/gate.hpp"
#include "tests/fuzz/target.hpp"

namespace kartstep::fuzz {
namespace {

constexpr Address caller{.ip = {192, 0, 2, 1}, .port = 1};
constexpr std::size_t message_bytes_max = 2000;
/// Leaves room for the clear part of a Connect or an Answer, and the tag.
constexpr std::size_t sealed_bytes_max = 1100;

const ServerKey& key() {
    static const ServerKey key{KeyBytes{1}};
    return key;
}

/// Seeded, so that the fuzzer can learn their nonces and cookies.
struct Ends {
    Gate gate{{key(), TokenKey{}}, [](const Applicant&) { return std::size_t{0}; }, SecretRandom::seeded(1)};
    Dialer dialer{{}, {.incoming_bytes_max = message_bytes_max}, SecretRandom::seeded(2)};
    SecretRandom random = SecretRandom::seeded(3);

    Bytes to_gate(ByteView datagram) {
        gate.handle_datagram({}, {}, {caller, {datagram.begin(), datagram.end()}});
        require(!gate.poll_admission(), "admitted without a token");
        return gate.poll_datagram().value_or(Datagram{}).bytes;
    }

    Bytes to_dialer(ByteView datagram) {
        static_cast<void>(dialer.handle_datagram({}, datagram));
        dialer.handle_timeout({});
        return dialer.poll_datagram().value_or(Bytes{});
    }

    Bytes challenge() { return to_gate(to_dialer({})); }
};

void as_token(ByteView bytes) {
    static_cast<void>(Dialer{{}, {.token = std::string{text_of(bytes)}}, SecretRandom::seeded(1)});
    if (const Result<Token> token = read_token_unverified(bytes)) {
        const Bytes minted = *token_bytes(*mint_token(*token, {}));
        require(*verify_token(minted, {}) == *token, "a token changed in minting");
    }
}

void as_datagram(ByteView bytes) {
    Ends ends;
    require(ends.to_gate(bytes).size() <= bytes.size() || ends.gate.statistics().bad_token > 0, "amplified");
    ends.to_dialer(bytes);
    ends.to_dialer(ends.challenge());
    ends.to_dialer(bytes);
    require(!ends.dialer.connection(), "connected without a server");
}

void as_credentials(ByteView bytes) {
    Ends ends;
    const handshake::Challenge challenge = handshake::decode_challenge(ends.challenge()).value();
    ends.to_gate(
        handshake::seal_connect(challenge, ExchangeKey::generate(ends.random), bytes).value().connect);
}

void as_decision(ByteView bytes) {
    Ends ends;
    const Bytes connect = ends.to_dialer(ends.challenge());
    const auto opened = handshake::open_connect(connect, key().public_key(), ExchangeKey::of(key()));
    ends.to_dialer(handshake::seal_answer(opened.value().opening, bytes, ends.random).bytes);
}

/// Each packet: kind, step of the counter, step of the clock, port, held, echo, size, and the payload.
void as_packets(ByteView bytes) {
    const ConnectionTerms terms{connection_id(0, 1), {1}, {2}, 0xffff'fffe};
    ConnectionTable<Connection> connections{
        message_bytes_max, {.per_second = 200, .burst = 400}, SecretRandom::seeded(1)};
    Instant now;
    connections.add(now, {.applicant = {caller}, .terms = terms}).send_message(now, Bytes(5000));
    std::uint64_t counter = terms.first_counter;
    for (FieldReader reader{bytes}; !reader.overran();) {
        const auto [kind, step, delay, port, held, echo, size] = reader.array<7>();
        counter += std::uint64_t{step} - 8;
        now += std::chrono::milliseconds{delay * delay / 4};
        const Envelope envelope{PacketKind{kind}, held, echo};
        const Bytes packet = seal_packet(terms.id, counter, envelope, reader.bytes(size), terms.receive_key);
        if (Connection* const connection = connections.find(packet)) {
            static_cast<void>(
                connection->handle_datagram(now, packet, {.peer = {.ip = caller.ip, .port = port}}));
            while (connection->poll_message()) {
            }
        }
        connections.handle_timeout(now);
        std::size_t to_unproven = 0;
        while (const std::optional<Datagram> reply = connections.poll_datagram()) {
            to_unproven += reply->peer == caller ? 0 : reply->bytes.size();
        }
        require(to_unproven <= packet.size() || connections.statistics().migrations > 0, "amplified");
    }
}

}  // namespace

void exercise(std::string_view input) {
    if (input.empty()) {
        return;
    }
    constexpr std::array readers{as_token, as_datagram, as_credentials, as_decision, as_packets};
    const auto reader = readers[bytes_of(input).front() % readers.size()];
    const bool sealed_whole = reader == as_credentials || reader == as_decision;
    reader(bytes_of(input.substr(1, sealed_whole ? sealed_bytes_max : input.size())));
}

}  // namespace kartstep::fuzz
