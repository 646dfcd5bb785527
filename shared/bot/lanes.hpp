#pragma once

#include <cstdint>
#include <optional>

#include "bot/pilot.hpp"
#include "bot/sight.hpp"

namespace kartstep {

/// What a bot would like of its lane. Lanes are metres to the right of the line.
struct LaneWish {
    bool novice = false;  ///< It sees a danger late.
    Fixed previous;       ///< The lane that it is heading for.
    Fixed usual;          ///< The one that it keeps when nothing calls for another.
    bool fetches = true;  ///< It swerves for what is worth taking.
    bool passes = true;   ///< It attacks other karts, and defends.
    std::optional<std::uint16_t> box_awaited;
};

struct LaneChoice {
    Fixed lane;
    std::optional<std::uint16_t> box;  ///< The kind of the box that it is for.
};

/// The lane that takes a kart to boxes, and round other karts and dangers.
[[nodiscard]] LaneChoice choose_lane(const Sight& sight, const Course& course, const LaneWish& wish);

}  // namespace kartstep
