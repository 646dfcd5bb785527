#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "net/rate_limit.hpp"
#include "server/board/tokens.hpp"
#include "server/host/http_server.hpp"

namespace kartstep {

/// Decides from a request's head whether a board reads the rest, as `HttpSettings::admit`.
class BoardDoor {
public:
    BoardDoor(const TokenKey& key, std::uint32_t uploads_per_minute)
        : key_{key}, uploads_per_minute_{uploads_per_minute} {}

    /// For one thread.
    [[nodiscard]] std::optional<HttpResponse> admit(const HttpRequest& request, Instant now);

    /// Any thread may call it.
    [[nodiscard]] Result<Bearer> bearer_of(const HttpRequest& request) const;

private:
    [[nodiscard]] bool allow_upload(const std::string& player, Instant now);

    TokenKey key_;
    std::uint32_t uploads_per_minute_;
    std::map<std::string, RateLimit> uploads_;  ///< By player, on a clock whose seconds are minutes.
    Instant tidy_at_{};
};

}  // namespace kartstep
