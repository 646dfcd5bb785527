#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "math/result.hpp"

namespace kartstep {

/// How many of something there are, and how many there may be.
struct LimitedCount {
    std::string_view what;
    std::size_t count = 0;
    std::size_t least = 0;
    std::size_t most = 0;
};

/// The first that is out of its range, as a sentence about `owner`.
[[nodiscard]] inline std::optional<Problem> first_miscount(std::string_view owner,
                                                           std::initializer_list<LimitedCount> counts) {
    for (const auto& [what, count, least, most] : counts) {
        if (count < least || count > most) {
            return Problem{std::string{owner} + " has " + std::to_string(count) + ' ' + std::string{what} +
                           "; it must have " + std::to_string(least) + " to " + std::to_string(most)};
        }
    }
    return std::nullopt;
}

}  // namespace kartstep
