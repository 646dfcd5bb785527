#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "leaderboard/ledger.hpp"

namespace kartstep {

inline constexpr std::size_t reason_bytes_max = 500;

enum class ModerationAction : std::uint8_t {
    strike,   ///< Hides a run.
    restore,  ///< Undoes `strike` and `forgive`.
    forgive,  ///< Ranks a run although it is a copy, or beyond a limit on inputs.
    ban,      ///< Hides a player's runs, and refuses their tokens.
    unban,
};
inline constexpr std::array<std::string_view, 5> moderation_action_names{"strike", "restore", "forgive",
                                                                         "ban", "unban"};

struct Moderation {
    ModerationAction action = ModerationAction::strike;
    std::string moderator;
    std::optional<RunId> run;  ///< For the first three.
    std::string player;        ///< For the others.
    std::string reason;
};

/// All but the moderator, from a request's JSON. Throws `OperationError`.
[[nodiscard]] Moderation read_moderation(std::string_view text);

/// Carries it out and logs it. Returns the number of its line in the log. Throws `OperationError`.
std::int64_t moderate(Database& database, Moderation moderation, std::int64_t now_ms);

[[nodiscard]] bool is_banned(Database& database, const std::string& player);

}  // namespace kartstep
