#include "net/listener.hpp"

#include <fmt/core.h>

namespace kartstep {
namespace {

Close version_refusal(CloseReason reason, std::string_view subject, int needed, VersionRange offered) {
    return {reason,
            fmt::format("the server uses {} version {} and the client has {} to {}: update the {}", subject,
                        needed, offered.min, offered.max, needed > offered.max ? "client" : "server")};
}

}  // namespace

void Listener::handle_datagram(Instant now, const Address& from, ByteView datagram) {
    std::optional<Packet> packet = decode_packet(datagram);
    if (packet && packet->envelope.kind == PacketKind::hello) {
        if (const std::optional<Hello> hello = decode_hello(packet->payload)) {
            outbox_.push_back(
                {from, encode_packet({.kind = PacketKind::answer}, encode(answer(now, from, *hello)))});
            return;
        }
    } else if (packet) {
        const auto slot = slots_.find(packet->envelope.connection);
        if (slot != slots_.end() && slot->second.caller.first == from) {
            deliver(now, slot, *std::move(packet));
            return;
        }
    }
    ++stray_datagrams_;
}

Answer Listener::answer(Instant now, const Address& from, const Hello& hello) {
    Answer answer{.nonce = hello.nonce};
    const Caller caller{from, hello.nonce};
    if (!hello.protocol.contains(protocol_version)) {
        answer.refusal =
            version_refusal(CloseReason::protocol_mismatch, "protocol", protocol_version, hello.protocol);
    } else if (!hello.physics.contains(settings_.physics_version)) {
        answer.refusal = version_refusal(CloseReason::physics_mismatch, "physics", settings_.physics_version,
                                         hello.physics);
    } else if (const auto known = callers_.find(caller); known != callers_.end()) {
        answer.connection = known->second;
    } else if (slots_.size() >= settings_.connections_max) {
        answer.refusal = Close{CloseReason::server_full, "the server is full"};
    } else {
        while (answer.connection == 0 || slots_.contains(answer.connection)) {
            answer.connection = static_cast<ConnectionId>(random_.next());
        }
        slots_.emplace(answer.connection, Slot{caller, now});
        callers_.emplace(caller, answer.connection);
    }
    return answer;
}

void Listener::deliver(Instant now, Slots::iterator slot, Packet packet) {
    const ConnectionId id = slot->first;
    std::shared_ptr<Connection>& connection = slot->second.connection;
    if (!connection) {
        connection = std::make_shared<Connection>(now, id, slot->second.caller.first,
                                                  settings_.incoming_bytes_max, outbox_);
    }
    if (std::optional<Bytes> payload = connection->handle_packet(now, std::move(packet))) {
        arrivals_.push_back({connection, Arrival::Kind::live, *std::move(payload)});
    }
    while (std::optional<Bytes> message = connection->poll_message()) {
        arrivals_.push_back({connection, Arrival::Kind::message, *std::move(message)});
    }
    if (connection->closed()) {
        release(slot);
    }
}

Listener::Slots::iterator Listener::release(Slots::iterator slot) {
    if (const auto& connection = slot->second.connection) {
        arrivals_.push_back({connection, Arrival::Kind::closed});
    }
    callers_.erase(slot->second.caller);
    return slots_.erase(slot);
}

void Listener::handle_timeout(Instant now) {
    if (now < next_flush_) {
        return;
    }
    next_flush_ = now + Connection::flush_period;
    for (auto slot = slots_.begin(); slot != slots_.end();) {
        Connection* const connection = slot->second.connection.get();
        if (connection != nullptr) {
            connection->flush(now);
        }
        const bool ended = connection != nullptr ? connection->closed().has_value()
                                                 : now - slot->second.greeted_at >= handshake_time_max;
        slot = ended ? release(slot) : std::next(slot);
    }
}

Instant Listener::next_deadline() const {
    return slots_.empty() ? never : next_flush_;
}

void Listener::close_all(Instant now, const Close& close) {
    for (auto slot = slots_.begin(); slot != slots_.end(); slot = release(slot)) {
        if (slot->second.connection) {
            slot->second.connection->close(now, close);
        }
    }
}

}  // namespace kartstep
