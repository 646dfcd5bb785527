#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "base/bytes.hpp"
#include "codec/keys.hpp"
#include "net/close.hpp"
#include "net/datagram.hpp"
#include "race/setup.hpp"

// What connections exchange, knowing nothing of races. docs/protocol.md has the layouts.
// Every decoder is safe on any bytes.

namespace kartstep {

inline constexpr std::uint16_t protocol_version = 1;

struct VersionRange {
    std::uint16_t min = 0;
    std::uint16_t max = 0;

    [[nodiscard]] constexpr bool contains(int version) const { return min <= version && version <= max; }
};

/// What a packet adds to its payload: id, sequence number, envelope and authentication tag.
inline constexpr std::size_t packet_overhead_bytes = 30;
inline constexpr std::size_t payload_bytes_max = datagram_bytes_max - packet_overhead_bytes;

inline constexpr std::size_t shards_max = 64;
/// A packet's first byte is this plus its shard. A handshake's is less.
inline constexpr std::uint8_t first_shard_byte = 0x80;

/// Names a connection, whatever its address: a packet's first six bytes. Never 0.
using ConnectionId = std::uint64_t;

/// Only the low 40 bits of `serial` count.
[[nodiscard]] constexpr ConnectionId connection_id(std::size_t shard, std::uint64_t serial) {
    return (serial << 24 >> 16) | (first_shard_byte + shard);
}

/// Both are empty for a handshake, and for what is too short or too long to be a packet.
[[nodiscard]] std::optional<std::size_t> shard_of(ByteView datagram);
[[nodiscard]] std::optional<ConnectionId> connection_of(ByteView datagram);

enum class PacketKind : std::uint8_t { stream = 1, live, close, path_challenge, path_response };

struct Envelope {
    static constexpr std::uint8_t no_echo = 255;

    PacketKind kind = PacketKind::stream;
    std::uint8_t held_ms = no_echo;  ///< How long ago `echo` arrived.
    std::uint16_t echo = 0;          ///< The low bits of the newest sequence number received.
};

struct Packet {
    Envelope envelope;
    Bytes payload;
};

/// `counter` is the packet's sequence number and its nonce. The payload has at most `payload_bytes_max`.
/// Here and in `open_packet`, the result takes over the memory of `spare`.
[[nodiscard]] Bytes seal_packet(ConnectionId id, std::uint64_t counter, const Envelope& envelope,
                                ByteView payload, const KeyBytes& key, Bytes spare = {});
/// The low half of the counter of a datagram that has a `connection_of`.
[[nodiscard]] std::uint32_t sequence_of(ByteView datagram);
/// Empty unless it was sealed with this counter and key.
[[nodiscard]] std::optional<Packet> open_packet(ByteView datagram, std::uint64_t counter, const KeyBytes& key,
                                                Bytes spare = {});

// ---- What is sealed. schema/connection.fbs describes the fields.

/// The most that a client may say in its handshake, besides its token.
inline constexpr std::size_t request_bytes_max = 640;

struct Credentials {
    VersionRange protocol;
    VersionRange physics;
    ByteView token;  ///< Once decoded, these two are views of the payload.
    ByteView request;
};

struct Decision {
    ConnectionId connection = 0;
    std::uint32_t first_counter = 0;
    std::optional<Close> refusal;
};

struct StreamPacket {
    static constexpr std::size_t data_bytes_max = 1100;

    std::uint32_t received = 0;
    std::uint64_t received_beyond = 0;
    std::uint32_t index = 0;
    bool ends_message = false;
    ByteView data;  ///< Once decoded, a view of the payload.
};

[[nodiscard]] Bytes encode(const Credentials& credentials);
[[nodiscard]] Bytes encode(const Decision& decision);
[[nodiscard]] Bytes encode(const StreamPacket& stream);
[[nodiscard]] Bytes encode(const Close& close);

[[nodiscard]] std::optional<Credentials> decode_credentials(const Bytes& payload);
[[nodiscard]] std::optional<Decision> decode_decision(const Bytes& payload);
[[nodiscard]] std::optional<StreamPacket> decode_stream(const Bytes& payload);
[[nodiscard]] std::optional<Close> decode_close(const Bytes& payload);

}  // namespace kartstep
