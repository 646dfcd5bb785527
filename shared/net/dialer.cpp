#include "net/dialer.hpp"

#include <fmt/format.h>

#include <utility>

namespace kartstep {
namespace {

constexpr std::size_t early_packets_max = 16;

}  // namespace

Dialer::Dialer(Instant now, DialSettings settings, SecretRandom random)
    : settings_{std::move(settings)},
      endpoint_{std::move(random)},
      nonce_{endpoint_.random.bytes<sizeof(handshake::Nonce)>()},
      started_at_{now},
      next_deadline_{now} {
    if (settings_.request.size() > request_bytes_max) {
        failure_ = Close{CloseReason::bad_message,
                         fmt::format("the request to join is over {} bytes", request_bytes_max)};
    } else if (!settings_.token.empty()) {
        failure_ = take_token();
    }
}

std::optional<Close> Dialer::take_token() {
    const Result<Bytes> bytes = token_bytes(settings_.token);
    const Result<Token> token = bytes ? read_token_unverified(*bytes) : Result<Token>{bytes.problem()};
    if (!token) {
        return Close{CloseReason::bad_token, token.problem().message};
    }
    if (settings_.pinned_key.value_or(token->server) != token->server) {
        return Close{CloseReason::wrong_server_key, "the token is for a server other than the pinned one"};
    }
    settings_.pinned_key = token->server;
    token_ = *bytes;
    return std::nullopt;
}

std::optional<ByteView> Dialer::handle_datagram(Instant now, ByteView datagram) {
    if (closed()) {
        return std::nullopt;
    }
    if (connection_) {
        return connection_of(datagram) == connection_->id() ? connection_->handle_datagram(now, datagram)
                                                            : std::nullopt;
    }
    if (handshake::nonce_of(datagram) != nonce_) {
        if (opening_ && connection_of(datagram) && early_packets_.size() < early_packets_max) {
            early_packets_.emplace_back(datagram.begin(), datagram.end());
        }
    } else if (std::optional<handshake::Refusal> refusal = handshake::decode_refusal(datagram)) {
        handle_refusal(std::move(refusal->close));
    } else if (opening_) {
        handle_answer(now, datagram, *opening_);
    } else if (const std::optional<handshake::Challenge> challenge = handshake::decode_challenge(datagram)) {
        handle_challenge(now, *challenge);
    }
    return std::nullopt;
}

void Dialer::handle_refusal(Close refusal) {
    (refusal.reason == CloseReason::rate_limited ? postponement_ : failure_) = std::move(refusal);
}

void Dialer::handle_challenge(Instant now, const handshake::Challenge& challenge) {
    if (challenge.protocol != protocol_version) {
        failure_ = Close{CloseReason::protocol_mismatch,
                         "the server chose a protocol version that the client lacks"};
        return;
    }
    if (settings_.pinned_key.value_or(challenge.server) != challenge.server) {
        failure_ =
            Close{CloseReason::wrong_server_key,
                  fmt::format("this is not the server that {}: its key is {}",
                              token_.empty() ? "was pinned" : "the token is for", to_text(challenge.server))};
        return;
    }
    ephemeral_ = ExchangeKey::generate(endpoint_.random);
    opening_ = handshake::seal_connect(
        challenge, ephemeral_,
        encode(Credentials{settings_.protocol, settings_.physics, token_, settings_.request}));
    if (!opening_) {
        failure_ = Close{CloseReason::wrong_server_key, "the server's key is not a valid one"};
        return;
    }
    server_key_ = challenge.server;
    send_handshake(now);
}

void Dialer::handle_answer(Instant now, ByteView datagram, const handshake::Opening& opening) {
    const std::optional<handshake::Answer> answer = handshake::open_answer(datagram, opening, ephemeral_);
    if (!answer) {
        return;
    }
    wipe(ephemeral_.secret_half);
    const std::optional<Decision> decision = decode_decision(answer->bytes);
    if (!decision) {
        failure_ = Close{CloseReason::bad_message, "the server's answer makes no sense"};
        return;
    }
    if (decision->refusal) {
        failure_ = decision->refusal;
        return;
    }
    Connection& connection = connection_.emplace(
        now,
        ConnectionTerms{decision->connection, answer->keys.up, answer->keys.down, decision->first_counter},
        ConnectionSettings{settings_.incoming_bytes_max}, endpoint_);
    next_deadline_ = now;
    for (const Bytes& packet : std::exchange(early_packets_, {})) {
        // A live payload among them is lost, as it may be.
        if (connection_of(packet) == connection.id()) {
            static_cast<void>(connection.handle_datagram(now, packet));
        }
    }
}

void Dialer::send_handshake(Instant now) {
    // Always the same Connect, by which the server knows a repeat from a second player.
    endpoint_.outbox.add() = {.bytes = opening_ ? opening_->connect
                                                : encode(handshake::Hello{nonce_, settings_.protocol})};
    next_deadline_ = now + retry_period;
}

void Dialer::handle_timeout(Instant now) {
    if (now < next_deadline()) {
        return;
    }
    if (connection_) {
        connection_->flush(now);
        next_deadline_ = now + Connection::flush_period;
    } else if (now - started_at_ < handshake_time_max) {
        send_handshake(now);
    } else {
        failure_ = postponement_.value_or(Close{
            CloseReason::timed_out, opening_ ? "the server answered, but the handshake took over 10 seconds"
                                             : "no server answered in 10 seconds"});
    }
}

void Dialer::close(Instant now, Close close) {
    if (connection_) {
        connection_->close(now, std::move(close));
    } else if (!failure_) {
        failure_ = std::move(close);
    }
}

std::optional<Bytes> Dialer::poll_datagram() {
    std::optional<Datagram> datagram = endpoint_.outbox.take();
    return datagram ? std::optional{std::move(datagram->bytes)} : std::nullopt;
}

}  // namespace kartstep
