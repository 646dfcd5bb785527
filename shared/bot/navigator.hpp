#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "bot/arena_map.hpp"
#include "bot/line.hpp"
#include "race/state.hpp"

namespace kartstep {

/// Turns a goal in an arena into an open line for a pilot, and keeps that up to date.
class Navigator {
public:
    /// For every glance. The goal may move, and the state may jump. With `through`, the line passes
    /// right through the goal once the way there is open, and not just near it.
    void head_for(const Track& track, const ArenaMap& map, const Body& body, Vec3 goal, std::uint32_t tick,
                  bool through = false);

    /// The kart is blocked by something that the line does not allow for. It goes back the way it came, and
    /// then keeps away from this place.
    void retreat(const Track& track, const Body& body, std::uint32_t tick);

    /// It has two points or more, once there has been a goal.
    [[nodiscard]] std::span<const LinePoint> line() const { return line_; }
    /// The last one that the kart has passed.
    [[nodiscard]] std::size_t point() const { return point_; }
    /// Metres a tick from which the kart can still keep off what it is heading at.
    [[nodiscard]] Fixed speed_max() const { return speed_max_; }
    [[nodiscard]] bool is_off_map() const { return off_map_; }
    /// Metres left to `goal`, or to where the way to it ends, about. A lot if the line leads elsewhere.
    [[nodiscard]] Fixed distance_to(Vec3 goal) const;

private:
    [[nodiscard]] bool is_outdated(const Body& body, Vec3 goal, std::uint32_t tick) const;
    void plan(const Track& track, const ArenaMap& map, const Body& body, ArenaMap::Index from);
    /// False if the way is not open.
    bool charge(const Track& track, const ArenaMap& map, const Body& body, ArenaMap::Index from, Vec3 goal);
    void aim_straight(const Body& body, Vec3 at);
    void lay_line(const Track& track);
    void limit_speed(const ArenaMap& map, const Body& body, ArenaMap::Index at);

    std::vector<LinePoint> line_;  ///< Its lap distances are metres from its start.
    std::size_t point_ = 0;
    Vec3 goal_;  ///< That the line was planned for.
    std::uint32_t plan_tick_ = 0;
    Fixed speed_max_;
    std::array<Vec3, 2> trail_{};  ///< Where the kart has been, a few metres apart; the later first.
    std::vector<Vec3> snags_;      ///< The last places at which it was blocked.
    std::vector<FlightRoom> flight_rooms_;
    ArenaMap::Search search_;
    bool charging_ = false;
    bool retreating_ = false;
    bool off_map_ = false;
};

}  // namespace kartstep
