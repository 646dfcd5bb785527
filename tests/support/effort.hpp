#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>

namespace kartstep::test {

/// How many random cases a property test runs: `usual` times `$KARTSTEP_TEST_EFFORT`, which defaults to 1.
inline std::int64_t cases(std::int64_t usual) {
    const char* const effort = std::getenv("KARTSTEP_TEST_EFFORT");
    return usual * (effort != nullptr ? std::clamp(std::strtoll(effort, nullptr, 10), 1LL, 1'000'000LL) : 1);
}

}  // namespace kartstep::test
