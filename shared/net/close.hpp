#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace kartstep {

/// The numbers travel, so new ones go at the end. A newer peer may send one that is not here.
enum class CloseReason : std::uint8_t {
    done,
    timed_out,
    protocol_mismatch,
    physics_mismatch,
    server_full,
    shutting_down,
    bad_message,
    overloaded,
    bad_token,
    token_expired,
    wrong_server_key,
    no_such_room,
    room_full,
    kicked,
    replaced,
    draining,
    rate_limited,
    room_closed,
    bad_seat_secret,
    already_seated,
    room_refused,
    missing_rules,
};

/// As spelled above, for logs and JSON; `unknown` for any other.
[[nodiscard]] std::string_view name_of(CloseReason reason);

/// Why a handshake was refused or a connection ended.
struct Close {
    /// Longer text is cut when it is sent.
    static constexpr std::size_t text_bytes_max = 160;

    CloseReason reason = CloseReason::done;
    std::string text;  ///< For the player. It may be the peer's, so pass it through `printable`.
};

/// At most `Close::text_bytes_max` bytes of it, and no part of a character.
[[nodiscard]] std::string_view cut_for_sending(std::string_view text);

}  // namespace kartstep
