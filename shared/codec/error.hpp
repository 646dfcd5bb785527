#pragma once

#include <string_view>
#include <utility>

#include "base/input_error.hpp"
#include "math/result.hpp"

namespace kartstep {

/// The value, or an `InputError` that blames `place` for the problem.
template <class Value>
[[nodiscard]] Value value_or_throw(Result<Value> result, std::string_view place) {
    if (!result) {
        throw InputError{place, result.problem().message};
    }
    return *std::move(result);
}

}  // namespace kartstep
