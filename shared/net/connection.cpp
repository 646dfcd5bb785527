#include "net/connection.hpp"

#include <algorithm>
#include <utility>

namespace kartstep {
namespace {

using namespace std::chrono_literals;

/// A datagram counts as lost once this many later ones have overtaken it.
constexpr std::size_t reordering_max = 8;
/// Nobody acknowledges a close, so it is repeated.
constexpr int close_copies = 3;

}  // namespace

Connection::Connection(Instant now, ConnectionId id, const Address& peer, std::size_t incoming_bytes_max,
                       Outbox& outbox)
    : id_{id},
      peer_{peer},
      outbox_{&outbox},
      channel_{incoming_bytes_max, id},
      next_sequence_{id},
      newest_received_{id - 1},
      last_heard_{now} {
    received_.set();
}

std::optional<Bytes> Connection::handle_packet(Instant now, Packet packet) {
    if (closed_) {
        return std::nullopt;
    }
    const PacketKind kind = packet.envelope.kind;
    const auto stream = kind == PacketKind::stream ? decode_stream(packet.payload) : std::nullopt;
    auto farewell = kind == PacketKind::close ? decode_close(packet.payload) : std::nullopt;
    if ((kind != PacketKind::live && !stream && !farewell) || !admit(now, packet.envelope.sequence)) {
        ++quality_.rejected;
        return std::nullopt;
    }
    last_heard_ = now;
    measure_round_trip(now, packet.envelope);

    if (kind == PacketKind::live) {
        return std::move(packet.payload);
    }
    if (farewell) {
        closed_ = std::move(farewell);
    } else if (channel_.handle(*stream)) {
        flush(now);
    } else {
        close(now, {CloseReason::bad_message, "a message was too large"});
    }
    return std::nullopt;
}

bool Connection::admit(Instant now, std::uint32_t sequence) {
    const std::uint32_t age = newest_received_ - sequence;
    if (age < window) {
        const bool fresh = !received_[age];
        received_.set(age);
        return fresh;
    }
    // Wrapping makes a very old number look far ahead, and no live peer skips this many.
    const std::uint32_t advance = sequence - newest_received_;
    if (advance > 1U << 16) {
        return false;
    }
    for (std::size_t shifts = std::min<std::size_t>(advance, window); shifts > 0; --shifts) {
        received_ <<= 1;
        quality_.loss = (quality_.loss * 63 + (received_[reordering_max] ? 0U : 65'535U)) / 64;
    }
    received_.set(0);
    newest_received_ = sequence;
    newest_received_at_ = now;
    return true;
}

void Connection::measure_round_trip(Instant now, const Envelope& envelope) {
    const auto age = static_cast<std::uint16_t>(next_sequence_ - 1 - envelope.echo);
    if (envelope.held_ms == Envelope::no_echo || age >= std::min<std::size_t>(window, next_sequence_ - id_)) {
        return;
    }
    const Duration sample =
        std::max(now - sent_at_[envelope.echo % window] - std::chrono::milliseconds{envelope.held_ms}, 0us);
    if (!std::exchange(round_trip_known_, true)) {
        quality_.round_trip = sample;
        quality_.round_trip_deviation = sample / 4;
    }
    // TCP's gains (RFC 6298).
    const Duration error = sample - quality_.round_trip;
    quality_.round_trip += error / 8;
    quality_.round_trip_deviation += (std::chrono::abs(error) - quality_.round_trip_deviation) / 4;
}

void Connection::send(Instant now, PacketKind kind, ByteView payload) {
    Envelope envelope{.kind = kind, .connection = id_, .sequence = next_sequence_++};
    if (newest_received_at_) {
        envelope.echo = static_cast<std::uint16_t>(newest_received_);
        envelope.held_ms = static_cast<std::uint8_t>(
            std::min<std::int64_t>((now - *newest_received_at_) / 1ms, Envelope::no_echo));
    }
    sent_at_[envelope.sequence % window] = now;
    last_sent_ = now;
    outbox_->push_back({peer_, encode_packet(envelope, payload)});
}

void Connection::send_live(Instant now, ByteView payload) {
    if (!closed_) {
        send(now, PacketKind::live, payload);
    }
}

void Connection::send_message(Instant now, SharedBytes message) {
    if (channel_.send(std::move(message))) {
        flush(now);
    } else {
        close(now, {CloseReason::overloaded, "too many messages went unacknowledged"});
    }
}

void Connection::send_message(Instant now, Bytes message) {
    send_message(now, std::make_shared<const Bytes>(std::move(message)));
}

Duration Connection::resend_delay(Instant now) const {
    // A silent peer is tried ever more rarely, rather than flooded.
    return std::max(quality_.round_trip + 4 * quality_.round_trip_deviation + flush_period,
                    (now - last_heard_) / 4);
}

void Connection::flush(Instant now) {
    if (now - last_heard_ >= silence_max) {
        close(now, {CloseReason::timed_out, "nothing was heard for 15 seconds"});
    }
    if (closed_) {
        return;
    }
    while (const auto packet = channel_.poll_packet(now, resend_delay(now))) {
        send(now, PacketKind::stream, encode(*packet));
    }
    if (!last_sent_ || now - *last_sent_ >= keep_alive_period) {
        send(now, PacketKind::stream, encode(channel_.acknowledgement()));
    }
}

void Connection::close(Instant now, Close close) {
    if (closed_) {
        return;
    }
    for (int copy = 0; copy < close_copies; ++copy) {
        send(now, PacketKind::close, encode(close));
    }
    closed_ = std::move(close);
}

}  // namespace kartstep
