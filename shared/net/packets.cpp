#include "net/packets.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "codec/flat_table.hpp"
#include "connection_generated.h"
#include "net/cipher.hpp"
#include "net/fields.hpp"

namespace kartstep {
namespace {

constexpr std::size_t connection_id_bytes = 6;
constexpr std::size_t sequence_bytes = 4;
constexpr std::size_t packet_clear_bytes = connection_id_bytes + sequence_bytes;
constexpr std::size_t envelope_bytes = 4;
static_assert(packet_clear_bytes + envelope_bytes + tag_bytes == packet_overhead_bytes);

bool is_shard_byte(std::uint8_t byte) {
    return byte >= first_shard_byte && byte < first_shard_byte + shards_max;
}

flatbuffers::Offset<link_wire::Close> add_close(flatbuffers::FlatBufferBuilder& builder, const Close& close) {
    const std::string text{cut_for_sending(close.text)};
    return link_wire::CreateClose(builder, static_cast<std::uint8_t>(close.reason),
                                  builder.CreateString(text));
}

Close read_close(const link_wire::Close& close) {
    return {static_cast<CloseReason>(close.reason()),
            std::string{cut_for_sending(field_string(close.text()))}};
}

}  // namespace

std::optional<std::size_t> shard_of(ByteView datagram) {
    if (datagram.size() < packet_overhead_bytes || datagram.size() > datagram_bytes_max ||
        !is_shard_byte(datagram.front())) {
        return std::nullopt;
    }
    return datagram.front() - first_shard_byte;
}

std::optional<ConnectionId> connection_of(ByteView datagram) {
    return shard_of(datagram) ? std::optional{read_little_endian(datagram.first(connection_id_bytes))}
                              : std::nullopt;
}

std::uint32_t sequence_of(ByteView datagram) {
    return FieldReader{datagram.subspan(connection_id_bytes)}.integer<std::uint32_t>();
}

Bytes seal_packet(ConnectionId id, std::uint64_t counter, const Envelope& envelope, ByteView payload,
                  const KeyBytes& key, Bytes spare) {
    assert(payload.size() <= payload_bytes_max);
    Bytes datagram = std::move(spare);
    datagram.reserve(packet_overhead_bytes + payload.size());
    datagram.resize(packet_clear_bytes + envelope_bytes + payload.size());
    auto next = datagram.begin();
    const auto put = [&next](std::uint64_t value, std::size_t size) {
        for (std::size_t byte = 0; byte < size; ++byte) {
            *next++ = static_cast<std::uint8_t>(value >> (8 * byte));
        }
    };
    put(id, connection_id_bytes);
    put(counter, sequence_bytes);
    put(static_cast<std::uint8_t>(envelope.kind), sizeof envelope.kind);
    put(envelope.held_ms, sizeof envelope.held_ms);
    put(envelope.echo, sizeof envelope.echo);
    std::ranges::copy(payload, next);
    seal(datagram, packet_clear_bytes, key, counter);
    return datagram;
}

std::optional<Packet> open_packet(ByteView datagram, std::uint64_t counter, const KeyBytes& key,
                                  Bytes spare) {
    std::optional<Bytes> opened = shard_of(datagram)
                                      ? unseal(datagram, packet_clear_bytes, key, counter, std::move(spare))
                                      : std::nullopt;
    if (!opened) {
        return std::nullopt;
    }
    FieldReader reader{*opened};
    const Envelope envelope{reader.integer<PacketKind>(), reader.integer<std::uint8_t>(),
                            reader.integer<std::uint16_t>()};
    // Moved rather than viewed, because a FlatBuffer needs an allocation's alignment.
    opened->erase(opened->begin(), opened->begin() + envelope_bytes);
    return Packet{envelope, *std::move(opened)};
}

Bytes encode(const Credentials& credentials) {
    flatbuffers::FlatBufferBuilder builder;
    const auto token = add_bytes(builder, credentials.token);
    const auto request = add_bytes(builder, credentials.request);
    return finish_table(builder, link_wire::CreateCredentials(
                                     builder, credentials.protocol.min, credentials.protocol.max,
                                     credentials.physics.min, credentials.physics.max, token, request));
}

std::optional<Credentials> decode_credentials(const Bytes& payload) {
    const auto* const table = verified_table<link_wire::Credentials>(payload);
    if (table == nullptr || field_bytes(table->request()).size() > request_bytes_max) {
        return std::nullopt;
    }
    return Credentials{{table->protocol_min(), table->protocol_max()},
                       {table->physics_min(), table->physics_max()},
                       field_bytes(table->token()),
                       field_bytes(table->request())};
}

Bytes encode(const Decision& decision) {
    flatbuffers::FlatBufferBuilder builder;
    const auto refusal = decision.refusal ? add_close(builder, *decision.refusal) : 0;
    return finish_table(
        builder, link_wire::CreateDecision(builder, decision.connection, decision.first_counter, refusal));
}

std::optional<Decision> decode_decision(const Bytes& payload) {
    const auto* const table = verified_table<link_wire::Decision>(payload);
    if (table == nullptr) {
        return std::nullopt;
    }
    if (table->refusal() != nullptr) {
        return Decision{.refusal = read_close(*table->refusal())};
    }
    const ConnectionId id = table->connection();
    if (id >> (8 * connection_id_bytes) != 0 || !is_shard_byte(static_cast<std::uint8_t>(id))) {
        return std::nullopt;
    }
    return Decision{id, table->first_counter()};
}

Bytes encode(const StreamPacket& stream) {
    flatbuffers::FlatBufferBuilder builder;
    const auto data = add_bytes(builder, stream.data);
    return finish_table(builder, link_wire::CreateStream(builder, stream.received, stream.received_beyond,
                                                         stream.index, stream.ends_message, data));
}

std::optional<StreamPacket> decode_stream(const Bytes& payload) {
    const auto* const stream = verified_table<link_wire::Stream>(payload);
    if (stream == nullptr) {
        return std::nullopt;
    }
    return StreamPacket{stream->received(), stream->received_beyond(), stream->index(),
                        stream->ends_message(), field_bytes(stream->data())};
}

Bytes encode(const Close& close) {
    flatbuffers::FlatBufferBuilder builder;
    return finish_table(builder, add_close(builder, close));
}

std::optional<Close> decode_close(const Bytes& payload) {
    const auto* const close = verified_table<link_wire::Close>(payload);
    return close != nullptr ? std::optional{read_close(*close)} : std::nullopt;
}

}  // namespace kartstep
