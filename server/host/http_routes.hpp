#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "server/host/http_server.hpp"
#include "server/host/operation_error.hpp"

// From a request to the function that answers it.

namespace kartstep {

class Json;

/// What a request's path has where its route has `{...}`.
using RouteArguments = std::span<const std::string>;

template <class Api>
struct HttpRoute {
    std::string_view method;
    std::string_view path;
    /// It may throw `OperationError`.
    HttpResponse (*answer)(const Api& api, const HttpRequest& request, RouteArguments arguments);
};

[[nodiscard]] HttpResponse json_response(const Json& json, int status = 200);
[[nodiscard]] HttpResponse http_error(const OperationError& error);

/// Throws `OperationError`.
[[nodiscard]] std::uint64_t number_in_url(std::string_view name, const std::string& text, std::uint64_t min,
                                          std::uint64_t max);

/// The path's arguments, if it fits the pattern.
[[nodiscard]] std::optional<std::vector<std::string>> match_route(std::string_view pattern,
                                                                  std::string_view path);

template <class Api>
[[nodiscard]] HttpResponse dispatch(std::span<const HttpRoute<Api>> routes, const Api& api,
                                    const HttpRequest& request) {
    std::string allowed;
    for (const HttpRoute<Api>& route : routes) {
        const auto arguments = match_route(route.path, request.path);
        if (!arguments) {
            continue;
        }
        if (route.method != request.method) {
            allowed.append(allowed.empty() ? "" : ", ").append(route.method);
            continue;
        }
        try {
            return route.answer(api, request, *arguments);
        } catch (const OperationError& error) {
            return http_error(error);
        }
    }
    if (allowed.empty()) {
        return http_error(404, "not_found", "no such path; /openapi.yaml lists them");
    }
    HttpResponse refusal = http_error(405, "bad_request", "this path takes only " + allowed);
    refusal.headers["Allow"] = allowed;
    return refusal;
}

}  // namespace kartstep
