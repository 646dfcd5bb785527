#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "track/track_data.hpp"
#include "track/work.hpp"

namespace kartstep {

/// The straight stretch from one driveline node to the next.
struct Segment {
    Vec3 start;
    Vec2 direction;  ///< Unit vector.
    Vec2 gate;       ///< Unit normal of the upright plane through `start` at which the segment begins.
    Fixed length;    ///< Metres, seen from above.
    Fixed slope;     ///< Rise per metre of `length`.
    Fixed left;      ///< The widths of the wider end.
    Fixed right;
    Fixed run_off;
    Fixed lap_distance;  ///< Metres of the lap at `start`. A branch shares out the metres that it bypasses.
    Fixed lap_scale;     ///< Metres of the lap per metre of `length`.
    std::uint32_t next = 0;
    std::uint32_t previous = 0;
};

/// Where a kart is in the race.
struct Place {
    std::uint32_t segment = 0;
    std::int32_t lap = 0;  ///< Net forward crossings of the finish line, less one: -1 on the grid.

    friend constexpr bool operator==(Place, Place) = default;
};

/// Measures progress. A place only ever moves to a neighbouring segment that the kart is close to, so
/// no shortcut, bridge or reversal can skip part of the lap.
class Driveline {
public:
    /// The segments `first` up to `end`.
    struct Path {
        std::uint32_t first = 0;
        std::uint32_t end = 0;
    };

    /// `data` must be valid.
    explicit Driveline(const TrackData& data);

    [[nodiscard]] std::span<const Segment> segments() const { return segments_; }
    /// The main loop, whose segment i starts at node i, and then each branch.
    [[nodiscard]] std::span<const Path> paths() const { return paths_; }
    /// Metres along the main loop, slopes included.
    [[nodiscard]] Fixed lap_length() const { return lap_length_; }

    /// Moves `place` along to `position`. False if that is off the road and its run-off.
    bool follow(Place& place, Vec3 position) const {
        Work uncounted;
        return follow(place, position, uncounted);
    }
    bool follow(Place& place, Vec3 position, Work& work) const;

    /// Metres raced since the finish line was first crossed; negative before.
    [[nodiscard]] Fixed progress(Place place, Vec3 position) const;

    /// The height of the place's segment, where `position` is beside it.
    [[nodiscard]] Fixed height_at(Place place, Vec3 position) const;

    /// The place of a kart on the grid: the nearest segment of the main loop.
    [[nodiscard]] Place starting_place(Vec3 position) const;

    /// Metres past the finish line's plane; meaningful near the line.
    [[nodiscard]] Fixed past_finish(Vec3 position) const { return past_gate(0, position); }

private:
    void add_path(std::span<const DrivelineNode> nodes);
    [[nodiscard]] Fixed past_gate(std::uint32_t segment, Vec3 position) const;
    void change_path(Place& place, Vec3 position, Work& work) const;

    std::vector<Segment> segments_;
    std::vector<Path> paths_;
    Fixed lap_length_;
};

}  // namespace kartstep
