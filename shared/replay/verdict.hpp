#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace kartstep {

enum class Verdict : std::uint8_t {
    reproduced,     ///< The inputs give the result that the file claims.
    mismatch,       ///< The file is whole, and they do not.
    incomplete,     ///< It stops before its result; what there is of it holds.
    corrupt,        ///< It is damaged, or no replay.
    unsupported,    ///< It needs a later build.
    track_missing,  ///< Its track could not be found.
};

[[nodiscard]] constexpr std::string_view verdict_name(Verdict verdict) {
    constexpr std::array<std::string_view, 6> names{"reproduced", "mismatch",    "incomplete",
                                                    "corrupt",    "unsupported", "track-missing"};
    return names[static_cast<std::size_t>(verdict)];
}

/// A verdict other than `reproduced`, and why.
struct Fault {
    Verdict verdict = Verdict::corrupt;
    std::string reason;
};

}  // namespace kartstep
