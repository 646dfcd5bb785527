#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/seat_ticket.hpp"
#include "codec/keys.hpp"
#include "race/setup.hpp"
#include "track/track.hpp"

namespace kartstep {

/// Who joins what. The defaults ask an open server for one seat in a quick match.
struct ClientSettings {
    /// From the game's backend. It pins the server's key, and overrides the room, seats, name and data.
    std::string token{};
    /// Without this, a token or a ticket, whoever answers is believed.
    std::optional<PublicKey> server_key{};
    /// From an earlier session, to take its seats back. It names the room and pins the server's key.
    std::optional<SeatTicket> ticket{};

    std::string room{};      ///< Empty for a quick match.
    std::uint8_t seats = 1;  ///< Karts to drive, up to `seats_max`; 0 to watch.
    std::string name{};      ///< Up to `player_name_bytes_max` bytes.
    Bytes data{};            ///< The game's own, which other players see: up to `player_data_bytes_max`.

    /// Names of vehicles, dealt round the seats. Without any, the room chooses.
    std::vector<std::string> vehicles{};
    /// Whether to be ready as soon as each lobby opens. Otherwise the game calls `set_ready`.
    bool ready_automatically = true;
    /// Whether each race's predictor keeps a `trail`, which a game that draws needs.
    bool keep_trail = false;

    /// The track with this hash, or null to have the server send it. It may be left empty.
    std::function<std::shared_ptr<const Track>(const Digest&)> find_track{};

    /// Opens a private room, unless there is a ticket. Its code is then the membership's `room`.
    bool opens_room = false;
    /// For that room, each as KEY=VALUE: up to `room_options_bytes_max`, with a byte between each two.
    std::vector<std::string> room_options{};
    /// Teams to wish for, from 1, dealt round the seats. Without any, the room chooses.
    Bytes teams{};
    /// Names of tracks. In each lobby, the client votes for the first of them that is on the ballot.
    std::vector<std::string> votes{};
};

/// The first limit that the settings break, if any.
[[nodiscard]] std::optional<Problem> validate(const ClientSettings& settings);

}  // namespace kartstep
