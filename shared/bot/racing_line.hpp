#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "bot/arena_map.hpp"
#include "bot/line.hpp"
#include "track/track.hpp"

namespace kartstep {

/// The smoothest and the fastest way along a track that keep to clear road, or the map of an arena. It takes
/// milliseconds to work out and never changes, so all the bots on a track share one.
class RacingLine {
public:
    explicit RacingLine(const Track& track);

    /// A line with a point about every 2 m. Route 0 is the main path; route i takes the track's i-th path
    /// instead of the part that it bypasses. An arena has none.
    [[nodiscard]] std::span<const LinePoint> route(std::size_t index) const { return routes_[index]; }
    /// The same route, shorter and over the zippers. Each point lies across the road from the same one there.
    [[nodiscard]] std::span<const LinePoint> fast_route(std::size_t index) const {
        return fast_routes_[index];
    }
    [[nodiscard]] std::size_t route_count() const { return routes_.size(); }
    /// False for a branch that the track keeps bots from, or that adds more than 6 m of gaps to the lap.
    [[nodiscard]] bool is_advisable(std::size_t route) const { return advisable_[route]; }
    /// Whether the routes have two ends, as a sprint's do.
    [[nodiscard]] bool is_open() const { return open_; }

    /// Null unless the track is an arena.
    [[nodiscard]] const ArenaMap* arena() const { return arena_ ? &*arena_ : nullptr; }

private:
    std::vector<std::vector<LinePoint>> routes_;
    std::vector<std::vector<LinePoint>> fast_routes_;
    std::vector<bool> advisable_;
    bool open_;
    std::optional<ArenaMap> arena_;
};

}  // namespace kartstep
