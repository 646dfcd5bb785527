#include "server/board/door.hpp"

#include <fmt/format.h>

#include "server/host/http_guards.hpp"

namespace kartstep {

std::optional<HttpResponse> BoardDoor::admit(const HttpRequest& request, Instant now) {
    const bool moderates = request.path.starts_with("/v1/moderation/");
    if (request.method == "GET" &&
        (request.headers.contains("transfer-encoding") ||
         request.header("content-length").find_first_not_of('0') != std::string::npos)) {
        return http_error(400, "bad_request", "a GET has no body");
    }
    if (request.method == "GET" && !moderates) {
        return std::nullopt;
    }
    const Result<Bearer> bearer = bearer_of(request);
    if (!bearer) {
        return bearer_token_of(request).empty() ? unauthorized() : unauthorized(bearer.problem().message);
    }
    if (bearer->is_moderator) {
        return std::nullopt;
    }
    if (moderates) {
        return http_error(403, "forbidden", "this takes a moderator's token");
    }
    if (!allow_upload(bearer->player.id, now)) {
        HttpResponse refusal = http_error(
            429, "too_many", fmt::format("a player may upload {} replays a minute", uploads_per_minute_));
        refusal.headers["Retry-After"] = std::to_string((60 + uploads_per_minute_ - 1) / uploads_per_minute_);
        return refusal;
    }
    return std::nullopt;
}

Result<Bearer> BoardDoor::bearer_of(const HttpRequest& request) const {
    return check_board_token(bearer_token_of(request), key_, real_wall_time());
}

bool BoardDoor::allow_upload(const std::string& player, Instant now) {
    const Instant slowed{now.time_since_epoch() / 60};
    if (now >= tidy_at_) {
        std::erase_if(uploads_, [&](const auto& entry) { return entry.second.full(slowed); });
        tidy_at_ = now + std::chrono::minutes{1};
    }
    const Rate rate{.per_second = uploads_per_minute_, .burst = uploads_per_minute_};
    return uploads_.try_emplace(player, slowed, rate).first->second.allow(slowed);
}

}  // namespace kartstep
