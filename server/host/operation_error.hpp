#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "codec/error.hpp"

namespace kartstep {

/// Why a host did not do what an operator or a matchmaker asked.
class OperationError : public InputError {
public:
    enum class Code : std::uint8_t {
        bad_request,
        not_found,
        id_taken,
        open_server,
        server_full,
        draining,
        busy,
        overloaded,
        wrong_phase,
        forbidden
    };

    OperationError(Code code, const std::string& message) : InputError{message}, code_{code} {}

    [[nodiscard]] Code code() const { return code_; }
    /// As spelled above.
    [[nodiscard]] std::string_view code_name() const {
        constexpr std::array<std::string_view, 10> names{
            "bad_request", "not_found", "id_taken",   "open_server", "server_full",
            "draining",    "busy",      "overloaded", "wrong_phase", "forbidden"};
        return names[static_cast<std::size_t>(code_)];
    }

private:
    Code code_;
};

}  // namespace kartstep
