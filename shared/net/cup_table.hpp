#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace kartstep {

/// In a cup's list.
inline constexpr std::size_t cup_tracks_max = 32;

/// A kart of the latest race to be scored. Points stay with a player's seat, whose kart may change.
struct CupKart {
    std::uint8_t kart = 0;
    std::uint32_t member = 0;  ///< 0 for a bot.
    std::uint8_t seat = 0;     ///< Among that member's.
    std::string name;          ///< People's text: show it through `printable`.
    std::string player_id;
    std::uint8_t team = 0;
    std::uint32_t points = 0;
    std::uint32_t gained = 0;  ///< In that race.

    friend bool operator==(const CupKart&, const CupKart&) = default;
};

/// It keeps the points of those who have left it.
struct CupTeam {
    std::uint8_t team = 0;
    std::uint32_t points = 0;
    std::uint32_t gained = 0;

    friend bool operator==(const CupTeam&, const CupTeam&) = default;
};

/// A cup's standings: leaders first, and ties by the latest race. The lists are empty until one is scored.
struct CupTable {
    std::uint32_t races_run = 0;
    std::uint32_t races = 0;  ///< 0 for no end.
    std::vector<CupKart> karts{};
    std::vector<CupTeam> teams{};

    friend bool operator==(const CupTable&, const CupTable&) = default;
};

}  // namespace kartstep
