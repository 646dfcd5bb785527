#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "codec/bytes.hpp"
#include "net/datagram.hpp"
#include "race/setup.hpp"

// What connections exchange, knowing nothing of races. schema/wire.fbs describes the fields.
// Every decoder is safe on any bytes.

namespace kartstep {

inline constexpr std::uint16_t protocol_version = 1;

inline constexpr std::size_t envelope_bytes = 12;
/// Leaves room for a 16-byte authentication tag.
inline constexpr std::size_t payload_bytes_max = datagram_bytes_max - envelope_bytes - 16;

/// Names a connection, whatever its address. Never 0.
using ConnectionId = std::uint32_t;

enum class PacketKind : std::uint8_t { hello = 1, answer, stream, live, close };

struct Envelope {
    static constexpr std::uint8_t no_echo = 255;

    PacketKind kind = PacketKind::hello;
    std::uint8_t held_ms = no_echo;
    std::uint16_t echo = 0;
    ConnectionId connection = 0;
    std::uint32_t sequence = 0;
};

struct Packet {
    Envelope envelope;
    Bytes payload;
};

struct VersionRange {
    std::uint16_t min = 0;
    std::uint16_t max = 0;

    [[nodiscard]] constexpr bool contains(int version) const { return min <= version && version <= max; }
};

struct Hello {
    std::uint64_t nonce = 0;
    VersionRange protocol{protocol_version, protocol_version};
    VersionRange physics{1, physics_version_latest};
};

/// A newer peer may send other values.
enum class CloseReason : std::uint8_t {
    done,
    timed_out,
    protocol_mismatch,
    physics_mismatch,
    server_full,
    shutting_down,
    bad_message,
    overloaded,
};

struct Close {
    static constexpr std::size_t text_bytes_max = 160;

    CloseReason reason = CloseReason::done;
    std::string text;  ///< For the player. It may be the peer's, so pass it through `printable`.
};

struct Answer {
    std::uint64_t nonce = 0;
    std::uint16_t protocol = protocol_version;
    ConnectionId connection = 0;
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

[[nodiscard]] Bytes encode_packet(const Envelope& envelope, ByteView payload);
[[nodiscard]] std::optional<Packet> decode_packet(ByteView datagram);

[[nodiscard]] Bytes encode(const Hello& hello);
[[nodiscard]] Bytes encode(const Answer& answer);
[[nodiscard]] Bytes encode(const StreamPacket& stream);
[[nodiscard]] Bytes encode(const Close& close);

[[nodiscard]] std::optional<Hello> decode_hello(const Bytes& payload);
[[nodiscard]] std::optional<Answer> decode_answer(const Bytes& payload);
[[nodiscard]] std::optional<StreamPacket> decode_stream(const Bytes& payload);
[[nodiscard]] std::optional<Close> decode_close(const Bytes& payload);

}  // namespace kartstep
