#include "server/host/http_routes.hpp"

#include <fmt/format.h>

#include <charconv>
#include <utility>

#include "report/json.hpp"

namespace kartstep {
namespace {

using ErrorCode = OperationError::Code;

int http_status_of(ErrorCode code) {
    switch (code) {
        case ErrorCode::bad_request:
            return 400;
        case ErrorCode::forbidden:
            return 403;
        case ErrorCode::not_found:
            return 404;
        case ErrorCode::id_taken:
        case ErrorCode::open_server:
        case ErrorCode::wrong_phase:
            return 409;
        case ErrorCode::server_full:
        case ErrorCode::draining:
        case ErrorCode::busy:
        case ErrorCode::overloaded:
            break;
    }
    return 503;
}

}  // namespace

HttpResponse json_response(const Json& json, int status) {
    return {.status = status, .body = json.text() + '\n'};
}

HttpResponse http_error(const OperationError& error) {
    return http_error(http_status_of(error.code()), error.code_name(), error.what());
}

std::uint64_t number_in_url(std::string_view name, const std::string& text, std::uint64_t min,
                            std::uint64_t max) {
    std::uint64_t number = 0;
    const char* const end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, number);
    if (error != std::errc{} || stop != end || number < min || number > max) {
        throw OperationError{ErrorCode::bad_request,
                             fmt::format("'{}' must be a whole number from {} to {}", name, min, max)};
    }
    return number;
}

std::optional<std::vector<std::string>> match_route(std::string_view pattern, std::string_view path) {
    std::vector<std::string> arguments;
    for (std::size_t brace = 0; (brace = pattern.find('{')) != std::string_view::npos;) {
        if (!path.starts_with(pattern.substr(0, brace))) {
            return std::nullopt;
        }
        path.remove_prefix(brace);
        path.remove_prefix(arguments.emplace_back(path.substr(0, path.find('/'))).size());
        pattern.remove_prefix(pattern.find('}') + 1);
    }
    return path == pattern ? std::optional{std::move(arguments)} : std::nullopt;
}

}  // namespace kartstep
