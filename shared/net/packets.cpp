#include "net/packets.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cstring>

#include "codec/flat_table.hpp"
#include "wire_generated.h"

namespace kartstep {
namespace {

static_assert(sizeof(wire::Envelope) == envelope_bytes);

/// An answer is its refusal's text and under 80 bytes more.
constexpr std::size_t hello_padding_bytes = Close::text_bytes_max + 80;

flatbuffers::Offset<wire::Close> add_close(flatbuffers::FlatBufferBuilder& builder, const Close& close) {
    return wire::CreateClose(builder, static_cast<std::uint8_t>(close.reason),
                             builder.CreateString(close.text.substr(0, Close::text_bytes_max)));
}

Close read_close(const wire::Close& close) {
    return {static_cast<CloseReason>(close.reason()),
            field_string(close.text()).substr(0, Close::text_bytes_max)};
}

}  // namespace

Bytes encode_packet(const Envelope& envelope, ByteView payload) {
    assert(payload.size() <= payload_bytes_max);
    const wire::Envelope header{static_cast<std::uint8_t>(envelope.kind), envelope.held_ms, envelope.echo,
                                envelope.connection, envelope.sequence};
    Bytes datagram(envelope_bytes + payload.size());
    std::memcpy(datagram.data(), &header, envelope_bytes);
    std::ranges::copy(payload, datagram.begin() + envelope_bytes);
    return datagram;
}

std::optional<Packet> decode_packet(ByteView datagram) {
    if (datagram.size() < envelope_bytes || datagram.size() > datagram_bytes_max) {
        return std::nullopt;
    }
    wire::Envelope header;
    std::memcpy(&header, datagram.data(), envelope_bytes);
    return Packet{{static_cast<PacketKind>(header.kind()), header.held_ms(), header.echo(),
                   header.connection(), header.sequence()},
                  {datagram.begin() + envelope_bytes, datagram.end()}};
}

Bytes encode(const Hello& hello) {
    flatbuffers::FlatBufferBuilder builder;
    const auto padding = add_bytes(builder, std::array<std::uint8_t, hello_padding_bytes>{});
    return finish_table(builder,
                        wire::CreateHello(builder, hello.nonce, hello.protocol.min, hello.protocol.max,
                                          hello.physics.min, hello.physics.max, padding));
}

std::optional<Hello> decode_hello(const Bytes& payload) {
    const auto* const hello = verified_table<wire::Hello>(payload);
    if (hello == nullptr || payload.size() < hello_padding_bytes) {
        return std::nullopt;
    }
    return Hello{hello->nonce(),
                 {hello->protocol_min(), hello->protocol_max()},
                 {hello->physics_min(), hello->physics_max()}};
}

Bytes encode(const Answer& answer) {
    flatbuffers::FlatBufferBuilder builder;
    const auto refusal = answer.refusal ? add_close(builder, *answer.refusal) : 0;
    return finish_table(
        builder, wire::CreateAnswer(builder, answer.nonce, answer.protocol, answer.connection, refusal));
}

std::optional<Answer> decode_answer(const Bytes& payload) {
    const auto* const answer = verified_table<wire::Answer>(payload);
    if (answer == nullptr) {
        return std::nullopt;
    }
    return Answer{
        answer->nonce(), answer->protocol(), answer->connection(),
        answer->refusal() != nullptr ? std::optional{read_close(*answer->refusal())} : std::nullopt};
}

Bytes encode(const StreamPacket& stream) {
    flatbuffers::FlatBufferBuilder builder;
    const auto data = add_bytes(builder, stream.data);
    return finish_table(builder, wire::CreateStream(builder, stream.received, stream.received_beyond,
                                                    stream.index, stream.ends_message, data));
}

std::optional<StreamPacket> decode_stream(const Bytes& payload) {
    const auto* const stream = verified_table<wire::Stream>(payload);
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
    const auto* const close = verified_table<wire::Close>(payload);
    return close != nullptr ? std::optional{read_close(*close)} : std::nullopt;
}

}  // namespace kartstep
