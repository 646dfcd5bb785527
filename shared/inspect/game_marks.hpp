#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "inspect/svg.hpp"
#include "replay/player.hpp"

// Items used, hits and eliminations, in a race's plot.

namespace kartstep {

struct GameMark {
    EventKind event = EventKind::hit;
    std::size_t kart = 0;
    std::optional<std::uint16_t> kind;
    double time = 0;  ///< Seconds from the start signal.
    Vec3 position;
};

/// Adds those of the tick that the player has just played. Beyond 5,000, which bounds the picture's size, it
/// adds only eliminations.
void note_marks(const ReplayPlayer& player, std::vector<GameMark>& marks);

/// A triangle for an item used, a cross for a hit, or a crossed square for an elimination.
void draw_mark(Svg& svg, Pixel at, EventKind event, std::string_view colour);

/// A row for each kart, with its marks along the time in the colours of their kinds, and a key to those.
struct Timeline {
    const Race& race;
    std::span<const std::size_t> karts;
    std::span<const GameMark> marks;
    double left = 0;  ///< Pixels.
    double right = 0;
    double seconds = 1;

    [[nodiscard]] double height() const;
    /// `kart_colours` has every kart's.
    void draw(Svg& svg, double top, std::span<const std::string_view> kart_colours) const;
};

}  // namespace kartstep
