#pragma once

#include <optional>

#include "server/host/http_server.hpp"

// What a listener decides from a request's head, before it reads the body or troubles a handler.

namespace kartstep {

/// Empty if it has none.
[[nodiscard]] std::string bearer_token_of(const HttpRequest& request);

[[nodiscard]] HttpResponse unauthorized(
    std::string_view message = "send the header 'Authorization: Bearer TOKEN'");

/// The answer to a request that is to reach no handler: a refusal, or the answer to a CORS preflight.
[[nodiscard]] std::optional<HttpResponse> answer_at_door(const HttpSettings& settings,
                                                         const HttpRequest& request);

/// Adds the headers that every answer has, and those that let an allowed web page read it.
void add_guard_headers(const HttpSettings& settings, const HttpRequest& request, HttpResponse& response);

}  // namespace kartstep
