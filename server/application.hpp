#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <variant>

#include "codec/setup_codec.hpp"
#include "net/admission.hpp"

namespace kartstep {

/// What an applicant asks for: its `message::Join`, checked, under what its token says.
struct Application {
    std::string room;               ///< Empty for a quick match.
    bool quick_rooms_only = false;  ///< Its token names no room, so it may name no other kind.
    std::size_t seats = 1;          ///< 0 to watch.
    Player player;                  ///< Only a token gives an id.
    Bytes seat_secret;              ///< Empty, or whole.
    /// The same for every token with this player's id; without an id, for every copy of this token.
    std::optional<Digest> bearer;
};

/// A `Placement` refuses what this refuses, and sends the rest to `shard_of_room` or, without a room, to a
/// shard that hosts quick matches.
[[nodiscard]] std::variant<Application, Close> read_application(const Applicant& applicant);

}  // namespace kartstep
