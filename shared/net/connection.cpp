#include "net/connection.hpp"

#include <algorithm>
#include <utility>

#include "net/cipher.hpp"

namespace kartstep {
namespace {

using namespace std::chrono_literals;

/// Nobody acknowledges a close, so it is repeated.
constexpr int close_copies = 3;
/// On a link that is only jittery, a round trip takes at most twice the one before, plus this.
constexpr Duration round_trip_slack = 200ms;

/// Differences of these are right up to 71 minutes, and a connection sends four times a second.
std::uint32_t low_microseconds(Instant time) {
    return static_cast<std::uint32_t>(time.time_since_epoch().count());
}

}  // namespace

Connection::Connection(Instant now, const ConnectionTerms& terms, ConnectionSettings settings,
                       Endpoint& endpoint)
    : lease_{std::move(settings.lease)},
      channel_{settings.incoming_bytes_max, terms.first_counter},
      last_heard_{now},
      next_counter_{terms.first_counter},
      received_{terms.first_counter},
      terms_{terms},
      endpoint_{&endpoint},
      path_{settings.path} {
    if (settings.packets) {
        packet_limit_.emplace(now, *settings.packets);
    }
}

Connection::~Connection() {
    wipe(terms_.send_key);
    wipe(terms_.receive_key);
}

std::optional<ByteView> Connection::handle_datagram(Instant now, ByteView datagram, const NetworkPath& from) {
    std::optional<Packet> packet = check_and_open(now, datagram, from);
    if (!packet) {
        return std::nullopt;
    }
    PacketStatistics& statistics = endpoint_->statistics;
    if (closed_) {
        ++statistics.stray;
        repeats_close_ = repeats_close_ && packet->envelope.kind != PacketKind::close;
        if (repeats_close_) {
            send(now, PacketKind::close, encode(*closed_));
        }
        return std::nullopt;
    }
    last_heard_ = now;
    measure_round_trip(now, packet->envelope);
    const bool is_live = packet->envelope.kind == PacketKind::live;
    if (is_live || handle_control(now, *packet, from)) {
        ++statistics.accepted;
    } else {
        reject(statistics.malformed);
    }
    endpoint_->payload = std::move(packet->payload);
    return is_live ? std::optional<ByteView>{endpoint_->payload} : std::nullopt;
}

std::optional<Packet> Connection::check_and_open(Instant now, ByteView datagram, const NetworkPath& from) {
    PacketStatistics& statistics = endpoint_->statistics;
    const std::uint64_t counter = received_.counter_of(sequence_of(datagram));
    if (!received_.is_fresh(counter)) {
        reject(statistics.replayed);
        return std::nullopt;
    }
    std::optional<Packet> packet =
        open_packet(datagram, counter, terms_.receive_key, std::exchange(endpoint_->payload, {}));
    if (!packet) {
        reject(statistics.forged);
        return std::nullopt;
    }
    received_.record(counter);
    quality_.loss = received_.loss();
    const bool newest = counter == received_.newest();
    if (newest) {
        newest_received_at_ = now;
    }
    // After decryption, so that forged packets cannot use up the peer's allowance.
    if (packet_limit_ && packet->envelope.kind != PacketKind::close && !packet_limit_->allow(now)) {
        reject(statistics.rate_limited);
        return std::nullopt;
    }
    // A straggler from an address that the peer has left says nothing of where it is.
    if (newest && from != path_ && !closed_ && packet->envelope.kind != PacketKind::path_response) {
        challenge_path(now, from, datagram.size());
    }
    return packet;
}

void Connection::reject(std::uint64_t& count) {
    ++count;
    ++quality_.rejected;
}

bool Connection::handle_control(Instant now, const Packet& packet, const NetworkPath& from) {
    switch (packet.envelope.kind) {
        case PacketKind::stream:
            if (const std::optional<StreamPacket> stream = decode_stream(packet.payload)) {
                if (!channel_.handle(*stream)) {
                    close(now, {CloseReason::bad_message, "a message was too large"});
                }
                flush(now);
                return true;
            }
            return false;
        case PacketKind::close:
            if (std::optional<Close> reason = decode_close(packet.payload)) {
                end(*std::move(reason));
                return true;
            }
            return false;
        case PacketKind::path_challenge:
            send(now, PacketKind::path_response, packet.payload);
            return true;
        case PacketKind::path_response:
            if (probe_ && probe_->path == from && same_secret(probe_->challenge, packet.payload)) {
                path_ = from;
                probe_.reset();
                ++endpoint_->statistics.migrations;
            }
            return true;
        default:
            return false;
    }
}

void Connection::challenge_path(Instant now, const NetworkPath& path, std::size_t received_bytes) {
    // The peer has the keys and may be lying about its address, so it must not be able to guess this.
    if (!probe_ || probe_->path != path) {
        probe_ = Probe{path, endpoint_->random.bytes<sizeof(Probe::challenge)>(),
                       probe_ ? probe_->next_challenge_at : now};
    }
    if (now >= probe_->next_challenge_at &&
        received_bytes >= packet_overhead_bytes + probe_->challenge.size()) {
        probe_->next_challenge_at = now + path_challenge_period;
        send_along(now, path, PacketKind::path_challenge, probe_->challenge);
    }
}

void Connection::measure_round_trip(Instant now, const Envelope& envelope) {
    const auto age = static_cast<std::uint16_t>(next_counter_ - 1 - envelope.echo);
    if (envelope.held_ms == Envelope::no_echo ||
        age >= std::min<std::uint64_t>(sent_at_.size(), next_counter_ - terms_.first_counter)) {
        return;
    }
    const Duration since_sent{low_microseconds(now) - sent_at_[envelope.echo % sent_at_.size()]};
    const Duration sample = std::max(since_sent - std::chrono::milliseconds{envelope.held_ms}, 0us);
    if (!std::exchange(latest_round_trip_, sample)) {
        quality_.round_trip = sample;
        quality_.round_trip_deviation = sample / 4;
    }
    // TCP's gains (RFC 6298).
    const Duration error = sample - quality_.round_trip;
    quality_.round_trip += error / 8;
    quality_.round_trip_deviation += (std::chrono::abs(error) - quality_.round_trip_deviation) / 4;
}

void Connection::send_along(Instant now, const NetworkPath& path, PacketKind kind, ByteView payload) {
    Envelope envelope{.kind = kind};
    if (newest_received_at_) {
        envelope.echo = static_cast<std::uint16_t>(received_.newest());
        envelope.held_ms = static_cast<std::uint8_t>(
            std::min<std::int64_t>((now - *newest_received_at_) / 1ms, Envelope::no_echo));
    }
    const std::uint64_t counter = next_counter_++;
    sent_at_[counter % sent_at_.size()] = low_microseconds(now);
    last_sent_ = now;
    Datagram& datagram = endpoint_->outbox.add();
    datagram = {
        path.peer,
        seal_packet(terms_.id, counter, envelope, payload, terms_.send_key, std::move(datagram.bytes)),
        path.local};
}

/// A download or a race that outruns real time makes a good peer send more than any fixed rate.
void Connection::allow_replies() {
    if (packet_limit_) {
        packet_limit_->grant(2);
    }
}

void Connection::send_live(Instant now, ByteView payload) {
    if (!closed_) {
        send(now, PacketKind::live, payload);
        allow_replies();
    }
}

void Connection::send_message(Instant now, SharedBytes message) {
    if (closed_) {
        return;
    }
    if (channel_.send(std::move(message))) {
        become_busy();
        flush(now);
    } else {
        close(now, {CloseReason::overloaded, "too many messages went unacknowledged"});
    }
}

void Connection::send_message(Instant now, Bytes message) {
    send_message(now, std::make_shared<const Bytes>(std::move(message)));
}

Duration Connection::resend_delay(Instant now) const {
    Duration answer_time = quality_.round_trip + 4 * quality_.round_trip_deviation;
    // Packets that waited out a pause of either end inflate the averages for seconds after it.
    if (latest_round_trip_) {
        answer_time = std::min(answer_time, 2 * *latest_round_trip_ + round_trip_slack);
    }
    // A silent peer is tried ever more rarely, rather than flooded.
    return std::max(answer_time + flush_period, (now - last_heard_) / 4);
}

void Connection::flush(Instant now) {
    if (now - last_heard_ >= silence_max) {
        close(now, {CloseReason::timed_out, "nothing was heard for 15 seconds"});
    }
    if (closed_) {
        return;
    }
    while (const auto packet =
               channel_.has_work() ? channel_.poll_packet(now, resend_delay(now)) : std::nullopt) {
        send(now, PacketKind::stream, encode(*packet));
        if (!packet->data.empty()) {
            allow_replies();
        }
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
    repeats_close_ = close.reason != CloseReason::timed_out;
    end(std::move(close));
}

void Connection::end(Close close) {
    closed_ = std::move(close);
    lease_.reset();
    become_busy();  // The table finds closed connections in the busy list.
}

void Connection::become_busy() {
    if (!std::exchange(busy_, true)) {
        endpoint_->busy.push_back(terms_.id);
    }
}

bool Connection::flush_busy(Instant now) {
    flush(now);
    busy_ = !closed_ && !channel_.idle();
    return busy_;
}

}  // namespace kartstep
