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
    witnessed,      ///< Reproduced, and signed by a trusted server.
    wrong_rules,    ///< It was raced under other rules than those expected.
    over_budget,    ///< Building its track, or racing it, takes more work than is allowed.
    untrusted,      ///< No trusted server signed it, so the track that came with it was not built.
};

[[nodiscard]] constexpr std::string_view verdict_name(Verdict verdict) {
    constexpr std::array<std::string_view, 10> names{
        "reproduced",    "mismatch",  "incomplete",  "corrupt",     "unsupported",
        "track-missing", "witnessed", "wrong-rules", "over-budget", "untrusted"};
    return names[static_cast<std::size_t>(verdict)];
}

/// A verdict that fails, and why.
struct Fault {
    Verdict verdict = Verdict::corrupt;
    std::string reason;
};

}  // namespace kartstep
