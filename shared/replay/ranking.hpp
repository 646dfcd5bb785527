#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "replay/verifier.hpp"

namespace kartstep {

/// A room that falls further behind the clock gives its players slow motion.
inline constexpr int time_lost_percent_max = 2;

/// A reason to keep a kart's time off a leaderboard.
enum class Objection : std::uint8_t {
    not_witnessed,    ///< No trusted server vouches for the file, which may lie about its room and its bots.
    local_race,       ///< No server kept time.
    open_room,        ///< A player got in without a token, so names prove nothing.
    strict_room,      ///< The room waited for inputs, which allows slow motion.
    race_not_over,    ///< The race was stopped, or the file stops short.
    did_not_finish,   ///< The kart has no time.
    bot_assisted,     ///< A bot drove it for a tick or more.
    server_commands,  ///< The server acted on it, which the rules hash does not cover.
    resubmitted,      ///< Its path was seen before under another name. Only a ledger can say so.
    rules_unchecked,  ///< No rules were expected, and a server signs whatever rules it hosts.
    other_karts,      ///< The race had more karts than expected, and they could have helped.
    no_player_id,     ///< There is no account to credit the time to.
    slow_room,        ///< The room lost more than `time_lost_percent_max` of the kart's time.
    taken_over,       ///< A newcomer took its seat, so no one player drove it.
    chosen_luck,      ///< No trusted server drew the secrets from which its items came.
    near_copy,        ///< Its steering largely repeats another player's. Only a ledger can say so.
};

[[nodiscard]] constexpr std::string_view objection_name(Objection objection) {
    constexpr std::array<std::string_view, 16> names{
        "not-witnessed", "local-race",      "open-room",    "strict-room",
        "race-not-over", "did-not-finish",  "bot-assisted", "server-commands",
        "resubmitted",   "rules-unchecked", "other-karts",  "no-player-id",
        "slow-room",     "taken-over",      "chosen-luck",  "near-copy"};
    return names[static_cast<std::size_t>(objection)];
}

/// All that one replay gives against one of its karts, in the order above. The kart may be ranked if there is
/// none.
[[nodiscard]] std::vector<Objection> objections_to(const Verification& checked, std::size_t kart);

}  // namespace kartstep
