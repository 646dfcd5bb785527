#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "math/result.hpp"

namespace kartstep {

/// Bad input or a file that cannot be used. The message names the file, the place and the cause.
class InputError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;

    InputError(std::string_view place, std::string_view cause)
        : std::runtime_error{std::string{place} + ": " + std::string{cause}} {}
};

/// The value, or an `InputError` that blames `place` for the problem.
template <class Value>
[[nodiscard]] Value value_or_throw(Result<Value> result, std::string_view place) {
    if (!result) {
        throw InputError{place, result.problem().message};
    }
    return *std::move(result);
}

}  // namespace kartstep
