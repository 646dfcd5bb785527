#include "net/close.hpp"

#include <array>

#include "base/unicode.hpp"

namespace kartstep {

std::string_view name_of(CloseReason reason) {
    static constexpr auto names = std::to_array<std::string_view>(
        {"done",         "timed_out",     "protocol_mismatch", "physics_mismatch",
         "server_full",  "shutting_down", "bad_message",       "overloaded",
         "bad_token",    "token_expired", "wrong_server_key",  "no_such_room",
         "room_full",    "kicked",        "replaced",          "draining",
         "rate_limited", "room_closed",   "bad_seat_secret",   "already_seated",
         "room_refused", "missing_rules"});
    const auto index = static_cast<std::size_t>(reason);
    return index < names.size() ? names[index] : "unknown";
}

std::string_view cut_for_sending(std::string_view text) {
    return cut_to_bytes(text, Close::text_bytes_max);
}

}  // namespace kartstep
