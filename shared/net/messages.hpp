#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>

#include "codec/bytes.hpp"
#include "codec/track_codec.hpp"
#include "net/packets.hpp"

// What rooms and clients say to each other over a connection. schema/wire.fbs describes the fields.
// Every decoder is safe on any bytes, and its result holds views of them.

namespace kartstep {

/// The karts that one connection may drive.
inline constexpr std::size_t seats_max = 4;
inline constexpr std::size_t player_name_bytes_max = 32;
/// How far a client may run ahead of the rows that it has, and so the deepest rollback.
inline constexpr std::uint32_t prediction_ticks_max = 60;
/// The committed rows that each side keeps. A client further behind gets a snapshot.
inline constexpr std::uint32_t history_ticks = 128;
/// What is left of a payload for the rows of a `Down` or the inputs of an `Up`.
inline constexpr std::size_t coded_rows_bytes_max = payload_bytes_max - 56;

inline constexpr std::size_t client_message_bytes_max = 4096;
inline constexpr std::size_t server_message_bytes_max = baked_track_bytes_max + 4096;

struct Up {
    std::uint32_t rows_received = 0;
    std::uint32_t first_tick = 0;
    std::uint8_t tick_count = 0;
    ByteView inputs;
};

struct Down {
    std::uint32_t first_tick = 0;
    std::uint32_t hash = 0;
    std::uint32_t inputs_received = 0;
    std::int16_t lead_ms = 0;
    std::uint8_t row_count = 0;
    std::uint8_t loss = 0;
    std::int32_t clock_ahead = 0;
    ByteView rows;
};

namespace message {

struct Join {
    std::string name;
    std::uint8_t seats = 1;
};
struct Waiting {
    std::uint8_t seats_taken = 0;
    std::uint8_t seats_needed = 0;
};
struct Offer {
    ByteView setup;
    ByteView karts;
};
struct TrackRequest {};
struct TrackFile {
    ByteView baked;
};
struct Ready {};
struct SnapshotRequest {};
struct Snapshot {
    ByteView state;
    ByteView last_row;
};
struct Outcome {
    std::uint32_t ticks = 0;
    std::uint64_t final_hash = 0;
};
/// From a newer peer, and skipped.
struct Unknown {};

}  // namespace message

using Message = std::variant<message::Unknown, message::Join, message::Waiting, message::Offer,
                             message::TrackRequest, message::TrackFile, message::Ready,
                             message::SnapshotRequest, message::Snapshot, message::Outcome>;

[[nodiscard]] Bytes encode(const Up& up);
[[nodiscard]] Bytes encode(const Down& down);
[[nodiscard]] Bytes encode(const Message& message);

[[nodiscard]] std::optional<Up> decode_up(const Bytes& payload);
[[nodiscard]] std::optional<Down> decode_down(const Bytes& payload);
[[nodiscard]] std::optional<Message> decode_message(const Bytes& bytes);

}  // namespace kartstep
