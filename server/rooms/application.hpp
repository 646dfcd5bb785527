#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "codec/setup_codec.hpp"
#include "net/admission.hpp"
#include "server/rooms/private_rooms.hpp"
#include "server/rooms/quick_seats.hpp"

namespace kartstep {

/// What an applicant asks for: its `message::Join`, checked. Where its token differs, the token wins.
struct Application {
    std::string room;  ///< Empty for a quick match.
    bool quick_rooms_only =
        false;              ///< Its token names no room, so it may name only quick matches and private rooms.
    std::size_t seats = 1;  ///< 0 to watch.
    Player player;          ///< Only a token gives an id.
    Bytes seat_secret;      ///< Empty, or whole.
    /// The same for every token with this player's id; without an id, for every copy of this token.
    std::optional<Digest> bearer;
    bool opens_room = false;  ///< A private one. It then names none, and has seats.
    std::vector<std::string> room_options{};
    /// Whom its private rooms and its wrong codes count against.
    std::vector<PrivateRooms::Party> parties{};

    /// Its token is for seats in any quick match or private room, and so in one at a time.
    [[nodiscard]] bool is_quick_player() const { return quick_rooms_only && seats > 0; }
};

/// A `Placement` refuses what this refuses, and sends the rest to `shard_of_room` or, without a room, to a
/// shard that hosts quick matches.
[[nodiscard]] std::variant<Application, Close> read_application(const Applicant& applicant);

/// A gate's `ExpiryWaiver`. Such an applicant gets the seat that its secret is for, or nothing.
[[nodiscard]] bool shows_seat_secret(const Applicant& applicant);

/// The room that a player goes back to when it asks for any.
[[nodiscard]] std::optional<std::string> held_room(const Application& application, const QuickSeats& seats);
/// For a player who holds one quick match or private room, and asks for another.
[[nodiscard]] Close already_seated();

}  // namespace kartstep
