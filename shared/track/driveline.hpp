#pragma once

#include <cstdint>
#include <span>
#include <utility>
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
    std::uint32_t next = 0;  ///< At either end of a sprint, the segment itself.
    std::uint32_t previous = 0;
};

/// Where a kart is in the race.
struct Place {
    std::uint32_t segment = 0;
    std::int32_t lap = 0;  ///< Net forward crossings of the finish line, less one: -1 on the grid.
                           ///< On a sprint it stays 0.

    friend constexpr bool operator==(Place, Place) = default;
};

/// Measures progress. A place only ever moves to a neighbouring segment that the kart is close to, so
/// no shortcut, bridge or reversal can skip part of the lap. A sprint's one lap runs from its start line to
/// its finish line, with road at distances before and beyond it. An arena's has no segments and so no places.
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

    /// Metres into the lap at which splits are taken, ascending: the track's checkpoints, or else thirds.
    [[nodiscard]] std::span<const Fixed> checkpoints() const { return checkpoints_; }

    /// Moves `place` along to `position`. False if that is off the road and its run-off.
    bool follow(Place& place, Vec3 position) const {
        Work uncounted;
        return follow(place, position, uncounted);
    }
    bool follow(Place& place, Vec3 position, Work& work) const;

    /// Moves `place` on to where `position` is back over the road or its run-off, if that is at most `reach`
    /// metres of the course from the start of its segment, either way. Ahead, the inside of a bend counts
    /// as no longer than the edge of its run-off.
    bool rejoin(Place& place, Vec3 position, Fixed reach, Work& work) const;

    /// Laps done at a place, less any that were driven backwards.
    [[nodiscard]] std::int32_t laps_at(Place place) const {
        return finish_ == 0                                                     ? place.lap
               : place.segment >= finish_ && place.segment < paths_.front().end ? 1
                                                                                : 0;
    }

    /// The place on the main path at a `progress`, or the nearest, and the metres along its segment.
    [[nodiscard]] std::pair<Place, Fixed> place_at(Fixed distance) const;

    /// Metres raced since the finish line was first crossed; negative before.
    [[nodiscard]] Fixed progress(Place place, Vec3 position) const;

    /// The height of the place's segment, where `position` is beside it.
    [[nodiscard]] Fixed height_at(Place place, Vec3 position) const;

    /// The place of a kart on the grid: the nearest segment of the main loop.
    [[nodiscard]] Place starting_place(Vec3 position) const;

    /// Metres past the finish line's plane; meaningful near the line.
    [[nodiscard]] Fixed past_finish(Vec3 position) const { return past_gate(finish_, position); }

private:
    void close_loop();
    void open_ends(const TrackData& data);
    void add_branch(const TrackData& data, const Branch& branch);
    void place_checkpoints(std::span<const Point> points);
    [[nodiscard]] std::uint32_t nearest_segment(Vec3 position, std::uint32_t end) const;
    void add_path(std::span<const DrivelineNode> nodes);
    [[nodiscard]] Fixed past_gate(std::uint32_t segment, Vec3 position) const;
    void change_path(Place& place, Vec3 position, Work& work) const;

    std::vector<Segment> segments_;
    std::vector<Path> paths_;
    std::vector<Fixed> checkpoints_;
    Fixed lap_length_;
    std::uint32_t finish_ = 0;  ///< The segment that starts on the finish line: 0 unless it is a sprint.
};

}  // namespace kartstep
