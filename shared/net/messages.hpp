#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/bytes.hpp"
#include "codec/takeover.hpp"
#include "codec/track_codec.hpp"
#include "net/cup_table.hpp"
#include "net/packets.hpp"
#include "race/setup.hpp"

// What rooms and clients say to each other over a connection. schema/wire.fbs describes the fields.
// Every decoder is safe on any bytes, and its result holds views of them.

namespace kartstep {

/// The karts that one connection may drive.
inline constexpr std::size_t seats_max = 4;
inline constexpr std::size_t player_name_bytes_max = 32;
inline constexpr std::size_t player_data_bytes_max = 128;
inline constexpr std::size_t room_id_bytes_max = 64;
inline constexpr std::size_t room_data_bytes_max = 1024;
/// Of `message::Join::room_options`, which must fit a handshake.
inline constexpr std::size_t room_options_bytes_max = 320;
inline constexpr std::size_t seat_secret_bytes = 16;
inline constexpr std::size_t game_message_bytes_max = 1024;
/// A tap still fires if it arrives up to this long after its row. So an `Up` repeats unacknowledged inputs
/// from this far before the rows that the client has.
inline constexpr std::uint32_t late_tap_ticks_max = 15;
/// How far a client may run ahead of the rows that it has, and so the deepest rollback.
inline constexpr std::uint32_t prediction_ticks_max = 60;
/// The committed rows that each side keeps. A client further behind gets a snapshot.
inline constexpr std::uint32_t history_ticks = 128;
/// The most ticks that a busy server may ask to have between datagrams.
inline constexpr std::uint8_t stride_max = 3;
/// What is left of a payload for the rows of a `Down` or the inputs of an `Up`.
inline constexpr std::size_t coded_rows_bytes_max = payload_bytes_max - 60;

inline constexpr std::size_t client_message_bytes_max = 4096;
inline constexpr std::size_t server_message_bytes_max = baked_track_bytes_max + 4096;

/// One to `room_id_bytes_max` of `A-Z a-z 0-9 _ -`.
[[nodiscard]] bool is_room_id(std::string_view text);

/// Counts a room's races from 1.
using RaceNumber = std::uint32_t;
/// Counts a room's members from 1. One who retakes a seat keeps the id.
using MemberId = std::uint32_t;

/// What an `Up` or `Down` carries of the number, so that stragglers from the race before are ignored.
[[nodiscard]] constexpr std::uint8_t race_tag(RaceNumber race) {
    return static_cast<std::uint8_t>(race);
}

struct Up {
    std::uint32_t rows_received = 0;
    std::uint32_t first_tick = 0;
    std::uint8_t tick_count = 0;  ///< At most `prediction_ticks_max + late_tap_ticks_max`.
    ByteView inputs;
    std::uint8_t race = 1;
    std::uint8_t rollback_depth = 0;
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
    std::uint8_t race = 1;
    std::uint8_t stride = 1;  ///< From 1 to `stride_max`.
};

namespace message {

/// The handshake's request.
struct Join {
    std::string name;
    std::uint8_t seats = 1;      ///< 0 to watch.
    std::string room;            ///< Empty for a quick match.
    Bytes seat_secret;           ///< With `room`, from an earlier `Welcome`: takes those seats back.
    Bytes data;                  ///< The game's own, such as a paint job.
    bool opens_room = false;     ///< A private one, instead of entering any.
    std::string room_options{};  ///< For that room: lines of KEY=VALUE.
};
/// The server's first message. A `Lobby` follows or, if a race is under way, its `Offer`.
struct Welcome {
    std::string room;
    MemberId member = 0;
    Bytes seat_secret;  ///< Empty for a spectator.
    bool strict = false;
    std::uint32_t spectator_delay_ticks = 0;
    Bytes data{};             ///< The game's own, for the whole room.
    bool is_private = false;  ///< A client opened the room, and `room` is its code.
    std::string game{};       ///< With the next two, the `name`, `id` and `version` of the room's game.
    std::string rules_id{};
    std::uint32_t rules_version = 0;
};
struct LobbyMember {
    MemberId id = 0;
    std::string name;
    Bytes vehicles;  ///< For each of its seats, an index into `Lobby::vehicles`.
    bool ready = false;
    bool connected = true;
    Bytes data;
    Bytes teams{};                       ///< For each of its seats, from 1; empty in a room without teams.
    std::optional<std::uint8_t> vote{};  ///< An index into `Lobby::tracks`.
};
struct LobbyTrack {
    std::string name;
    bool is_open = true;  ///< It may be the next: it has not been raced in this round of the list.
};
/// Sent when it changes, until the race's `Offer`. One with a new number ends the race before.
struct Lobby {
    RaceNumber race = 1;
    std::string track_name;
    std::uint8_t laps = 0;
    std::vector<std::string> vehicles;  ///< The names of those allowed.
    std::uint8_t seats = 0;
    std::vector<LobbyMember> members;           ///< Those who have seats.
    std::optional<std::uint32_t> starts_in_ms;  ///< Until the race starts whoever is ready.
    Digest track_hash{};
    /// A cup's. `track_name`, `track_hash` and `laps` are of the one that would be raced now.
    std::vector<LobbyTrack> tracks{};
    bool has_vote = false;
    std::uint8_t teams = 0;  ///< How many.
    MemberId host = 0;       ///< Who may start and end races, if anyone.
    std::string game{};
    std::optional<CupTable> cup{};
};
/// One that breaks the room's rules is ignored.
struct Choose {
    RaceNumber race = 1;
    Bytes vehicles;  ///< One for each seat, or none to keep them.
    bool ready = false;
    Bytes teams{};                       ///< A wish for each seat, 0 for any; or none to keep them.
    std::optional<std::uint8_t> vote{};  ///< An index into `Lobby::tracks`; or none to keep it.
};
struct Offer {
    RaceNumber race = 1;
    ByteView setup;
    ByteView karts;  ///< None for a spectator.
    bool seed_is_fixed = false;
    std::optional<CupTable> cup{};  ///< Before this race.
};
struct TrackRequest {};
struct TrackFile {
    ByteView baked;
};
struct Loaded {
    RaceNumber race = 1;
};
struct SnapshotRequest {
    RaceNumber race = 1;
};
struct Snapshot {
    RaceNumber race = 1;
    ByteView state;
    ByteView last_row;
};
struct Outcome {
    RaceNumber race = 1;
    std::uint32_t ticks = 0;
    std::uint64_t final_hash = 0;
    std::string stop_reason;        ///< Empty if the race ran to its end.
    bool another_race = false;      ///< A `Lobby` follows; otherwise the client leaves once it has caught up.
    bool was_ended = false;         ///< By the host or the backend. The room goes on as after any other race.
    std::optional<CupTable> cup{};  ///< After this race.
};
/// A game's own, either way: up to `game_message_bytes_max`.
struct Game {
    ByteView data;
};
/// These two are ignored from anyone but the host.
struct StartRace {
    RaceNumber race = 1;
};
struct EndRace {
    RaceNumber race = 1;
};
/// What may change between a race's `Offer` and its end. Only a room with a host or takeovers sends it.
struct Seating {
    RaceNumber race = 1;
    MemberId host = 0;
    std::vector<Takeover> takeovers{};  ///< The latest for each kart that has had one.
};
/// From a newer peer, and skipped.
struct Unknown {};

}  // namespace message

using Message = std::variant<message::Unknown, message::Join, message::Welcome, message::Lobby,
                             message::Choose, message::Offer, message::TrackRequest, message::TrackFile,
                             message::Loaded, message::SnapshotRequest, message::Snapshot, message::Outcome,
                             message::Game, message::StartRace, message::EndRace, message::Seating>;

/// Room in which to build an `Up` or a `Down` without allocating.
struct alignas(8) LiveBuffer {
    std::array<std::uint8_t, 2048> bytes;
};

/// These two return a part of `buffer`. The rows or inputs have at most `coded_rows_bytes_max`.
[[nodiscard]] ByteView encode(const Up& up, LiveBuffer& buffer);
[[nodiscard]] ByteView encode(const Down& down, LiveBuffer& buffer);
[[nodiscard]] Bytes encode(const Up& up);
[[nodiscard]] Bytes encode(const Down& down);
[[nodiscard]] Bytes encode(const Message& message);

[[nodiscard]] std::optional<Up> decode_up(ByteView payload);
[[nodiscard]] std::optional<Down> decode_down(ByteView payload);
[[nodiscard]] std::optional<Message> decode_message(const Bytes& bytes);

}  // namespace kartstep
