#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "math/result.hpp"

namespace kartstep {

class Race;
class Rules;

/// Which rules a race is played by. It travels in the setup, and all but its name counts in the rules hash.
struct Game {
    static constexpr std::size_t values_max = 16'384;

    std::string name = "classic";      ///< For people.
    std::string id;                    ///< Of the code that plays it; empty for the classic game's.
    std::uint32_t version = 0;         ///< Of that code. Any change in what it does needs a new one.
    std::vector<std::int64_t> values;  ///< That code's settings, such as a compiled game file.

    // What the code says of itself, which does not travel.
    /// Null for the classic game, and if this build lacks the code. The race has no rules yet.
    Result<std::shared_ptr<const Rules>> (*make_rules)(const Race& race) = nullptr;
    std::uint32_t clock_ticks = 0;  ///< If it ends by a clock of its own, the time limit that it needs.
    std::uint8_t teams = 0;         ///< Into how many the karts are dealt unless a race says otherwise.

    [[nodiscard]] bool is_classic() const { return id.empty(); }
    [[nodiscard]] bool is_playable() const { return is_classic() || make_rules != nullptr; }

    friend bool operator==(const Game& a, const Game& b) {
        return a.name == b.name && a.id == b.id && a.version == b.version && a.values == b.values;
    }
};

/// Why a game that is not playable is not, with its id and version.
[[nodiscard]] Problem missing_rules(const Game& game);

}  // namespace kartstep
