#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

#include "net/time.hpp"

namespace kartstep {

/// What a server allows, whatever its rooms ask for. Those of handshakes and datagrams are in
/// `GateLimits` and `ShardSettings`.
struct Limits {
    /// These three are over all shards.
    std::size_t rooms_max = 1024;
    std::size_t connections_max = 16'384;
    std::uint64_t races_max = 0;  ///< How many to host; 0 for no end.

    std::size_t spectators_max = 64;                           ///< In one room.
    Duration spectator_delay_max = std::chrono::seconds{120};  ///< A room keeps 3.4 kB for each second.
    /// From one client: on average, and twice as many at once. One that sends more is closed.
    std::uint32_t messages_per_second_max = 60;
    std::size_t bans_max = 256;  ///< Kicked players that one room remembers.

    /// Then a race starts without those who have not loaded, who may still catch up.
    Duration loading_time_max = std::chrono::seconds{120};
    /// How long clients have to catch up with the end of a race.
    Duration linger_time_max = std::chrono::seconds{15};

    /// Private rooms at once, over all shards: in all, opened from one address, and opened by one player.
    std::size_t private_rooms_max = 256;
    std::size_t private_rooms_per_address_max = 4;
    std::size_t private_rooms_per_player_max = 1;
    /// Codes of no room that one address or player may try at once. It gets one more each second.
    std::uint32_t wrong_codes_max = 10;
};

}  // namespace kartstep
