#include "server/board/moderation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "server/board/run.hpp"
#include "server/host/http_server.hpp"
#include "server/host/operation_error.hpp"

namespace kartstep {
namespace {

[[noreturn]] void refuse_moderation(const std::string& message) {
    throw OperationError{OperationError::Code::bad_request, message};
}

void moderate_player(Database& database, const Moderation& moderation) {
    if (moderation.run || moderation.player.empty() || moderation.player.size() > name_bytes_max) {
        refuse_moderation(
            fmt::format("give 'player_id', an id of up to {} bytes, and no 'run'", name_bytes_max));
    }
    const bool bans = moderation.action == ModerationAction::ban;
    if (bans && moderation.player == moderation.moderator) {
        refuse_moderation("a moderator cannot ban their own id");
    }
    database.run(bans ? "INSERT OR IGNORE INTO bans VALUES (?)" : "DELETE FROM bans WHERE player = ?",
                 moderation.player);
    for (Rows runs = database.query("SELECT id FROM runs WHERE player = ?", moderation.player);
         runs.next();) {
        rerank(database, runs.integer(0));
    }
}

/// Returns whose it is.
std::string moderate_run(Database& database, const Moderation& moderation) {
    if (!moderation.run || !moderation.player.empty()) {
        refuse_moderation("give 'run', and no 'player_id'");
    }
    const std::optional<StoredRun> stored = find_run(database, *moderation.run);
    if (!stored) {
        throw OperationError{OperationError::Code::not_found, "there is no such run"};
    }
    const bool stays = moderation.action != ModerationAction::restore;
    const bool struck = moderation.action == ModerationAction::strike || (stays && stored->struck);
    const bool forgiven = moderation.action == ModerationAction::forgive || (stays && stored->forgiven);
    database.run("UPDATE runs SET struck = ?, forgiven = ? WHERE id = ?", struck, forgiven, stored->id);
    for (const RunId other : Ledger{database}.uphold(stored->id, forgiven)) {
        rerank(database, other);
    }
    rerank(database, stored->id);
    return stored->run.player;
}

}  // namespace

Moderation read_moderation(std::string_view text) {
    const nlohmann::json json = nlohmann::json::parse(text.substr(0, http_body_bytes_max), nullptr, false);
    if (!json.is_object()) {
        refuse_moderation("the body must be a JSON object");
    }
    Moderation moderation;
    std::string action;
    for (const auto& item : json.items()) {
        std::string* const words = item.key() == "action"      ? &action
                                   : item.key() == "player_id" ? &moderation.player
                                   : item.key() == "reason"    ? &moderation.reason
                                                               : nullptr;
        if (item.key() == "run" && item.value().is_number_integer()) {
            moderation.run = item.value().get<RunId>();
        } else if (words != nullptr && item.value().is_string()) {
            *words = item.value().get<std::string>();
        } else {
            refuse_moderation(fmt::format(
                "'{}' is not the number 'run', or the text 'action', 'player_id' or 'reason'", item.key()));
        }
    }
    const auto* const name = std::ranges::find(moderation_action_names, action);
    if (name == moderation_action_names.end()) {
        refuse_moderation(
            fmt::format("'action' must be one of {}", fmt::join(moderation_action_names, ", ")));
    }
    moderation.action = static_cast<ModerationAction>(name - moderation_action_names.begin());
    return moderation;
}

std::int64_t moderate(Database& database, Moderation moderation, std::int64_t now_ms) {
    if (moderation.reason.size() > reason_bytes_max) {
        refuse_moderation(fmt::format("'reason' may have up to {} bytes", reason_bytes_max));
    }
    if (moderation.action == ModerationAction::ban || moderation.action == ModerationAction::unban) {
        moderate_player(database, moderation);
    } else {
        moderation.player = moderate_run(database, moderation);
    }
    database.run("INSERT INTO log VALUES (NULL, ?, ?, ?, ?, ?, ?)", now_ms, moderation.moderator,
                 moderation_action_names[static_cast<std::size_t>(moderation.action)], moderation.run,
                 moderation.player, moderation.reason);
    return database.last_id();
}

bool is_banned(Database& database, const std::string& player) {
    return database.has("SELECT 1 FROM bans WHERE player = ?", player);
}

}  // namespace kartstep
