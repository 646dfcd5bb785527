#include "net/dialer.hpp"

#include <utility>

namespace kartstep {

Dialer::Dialer(Instant now, const Hello& hello, std::size_t incoming_bytes_max)
    : hello_{hello}, incoming_bytes_max_{incoming_bytes_max}, started_at_{now}, next_deadline_{now} {}

std::optional<Bytes> Dialer::handle_datagram(Instant now, ByteView datagram) {
    std::optional<Packet> packet = decode_packet(datagram);
    if (!packet || closed()) {
        return std::nullopt;
    }
    if (connection_ && packet->envelope.connection == connection_->id()) {
        return connection_->handle_packet(now, *std::move(packet));
    }
    if (!connection_ && packet->envelope.kind == PacketKind::answer) {
        if (std::optional<Answer> answer = decode_answer(packet->payload);
            answer && answer->nonce == hello_.nonce) {
            handle_answer(now, *std::move(answer));
        }
    }
    return std::nullopt;
}

void Dialer::handle_answer(Instant now, Answer answer) {
    if (answer.refusal) {
        failure_ = std::move(answer.refusal);
    } else if (!hello_.protocol.contains(answer.protocol)) {
        failure_ =
            Close{CloseReason::protocol_mismatch, "the server chose a protocol version that was not offered"};
    } else {
        connection_.emplace(now, answer.connection, Address{}, incoming_bytes_max_, outbox_);
        next_deadline_ = now;
    }
}

void Dialer::handle_timeout(Instant now) {
    if (now < next_deadline()) {
        return;
    }
    if (connection_) {
        connection_->flush(now);
        next_deadline_ = now + Connection::flush_period;
    } else if (now - started_at_ >= handshake_time_max) {
        failure_ = Close{CloseReason::timed_out, "no server answered in 10 seconds"};
    } else {
        outbox_.push_back({{}, encode_packet({.kind = PacketKind::hello}, encode(hello_))});
        next_deadline_ = now + hello_period;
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
    std::optional<Datagram> datagram = take_front(outbox_);
    return datagram ? std::optional{std::move(datagram->bytes)} : std::nullopt;
}

}  // namespace kartstep
