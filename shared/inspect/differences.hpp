#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "replay/desync_dump.hpp"
#include "replay/player.hpp"

namespace kartstep {

enum class DifferenceKind : std::uint8_t { setup, state, input, hash, length, result, label };
inline constexpr std::array<std::string_view, 7> difference_kind_names{"setup",  "state",  "input", "hash",
                                                                       "length", "result", "label"};

struct Difference {
    DifferenceKind kind = DifferenceKind::setup;
    /// The state at a tick comes before the input of that tick.
    std::optional<std::uint32_t> tick;
    std::optional<std::size_t> kart;
    std::string field;  ///< Without its kart, such as `position.x`.
    std::string first;  ///< The two values, which may be people's text.
    std::string second;
};

/// The first difference of each kind, the earliest first. Both players start on the grid.
[[nodiscard]] std::vector<Difference> compare_replays(ReplayPlayer& first, ReplayPlayer& second);

/// The same, with the replay's values first. A problem if the two have no tick in common, or the dump's
/// states do not fit its setup.
[[nodiscard]] Result<std::vector<Difference>> compare_with_dump(ReplayPlayer& player,
                                                                const SavedDesync& saved);

[[nodiscard]] std::string_view source_name(InputSource source);

}  // namespace kartstep
