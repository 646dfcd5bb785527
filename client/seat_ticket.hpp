#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/output_file.hpp"
#include "codec/keys.hpp"
#include "net/messages.hpp"

namespace kartstep {

inline constexpr FileKind seat_ticket_file{
    .name = "a seat ticket", .mark = "kartstep-seat-1", .is_private = true};

/// What takes a client's seats back after a crash. Whoever has it can, so keep it private.
struct SeatTicket {
    PublicKey server;  ///< The secret is told to no other.
    std::string room;
    std::array<std::uint8_t, seat_secret_bytes> secret{};

    friend bool operator==(const SeatTicket&, const SeatTicket&) = default;
};

/// One line, without its end: `kartstep-seat-1 KEY ROOM SECRET`.
[[nodiscard]] std::string to_text(const SeatTicket& ticket);
/// Space around it is allowed. A problem never quotes the text.
[[nodiscard]] Result<SeatTicket> parse_seat_ticket(std::string_view text);

}  // namespace kartstep
