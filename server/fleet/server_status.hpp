#pragma once

#include <string_view>

// A room server's answer to the fleet's status request: one JSON object with these keys.

namespace kartstep::server_status {

inline constexpr std::string_view kind = "kind";        ///< Always "server".
inline constexpr std::string_view version = "version";  ///< Text: the program's.
inline constexpr std::string_view run_id = "run_id";    ///< Text; new with each start.
inline constexpr std::string_view address = "address";  ///< Text: the HOST:PORT that players are given.
inline constexpr std::string_view pool = "pool";        ///< Text.
inline constexpr std::string_view state = "state";      ///< "offering", "full", "draining" or "unhealthy".
inline constexpr std::string_view rooms = "rooms";      ///< This and the rest are whole numbers.
inline constexpr std::string_view rooms_max = "rooms_max";
inline constexpr std::string_view connections = "connections";        ///< Players and spectators.
inline constexpr std::string_view outbox_results = "outbox_results";  ///< Those that wait for the broker.
inline constexpr std::string_view outbox_bytes = "outbox_bytes";

}  // namespace kartstep::server_status
