#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "math/result.hpp"
#include "track/cell_index.hpp"
#include "track/dkr/derivation.hpp"
#include "track/driveline.hpp"
#include "track/floors.hpp"
#include "track/physics.hpp"
#include "track/track_data.hpp"
#include "track/walls.hpp"
#include "track/work.hpp"

namespace kartstep {

/// Where a recovered kart is set down.
struct RecoverySpot {
    Vec3 ground;
    std::uint32_t segment = 0;
};

/// A validated track with everything that a step looks up. It never changes, so races and threads share it.
class Track {
public:
    /// Metres around a point, seen from above, within which `pickups_near` misses no pickup.
    static constexpr Fixed pickup_reach = 9_fx;

    /// Counts its cost in `work`, if given, which must be unused, and gives up as soon as that is over its
    /// limit. So a refusal is for the cost if `work->is_over_limit()`, and otherwise for a fault in the data.
    [[nodiscard]] static Result<Track> build(TrackData data, Work* work = nullptr,
                                             const TrackPhysics& physics = physics_latest.track);

    /// The units that `build` counted: it succeeds with any limit from this up, and with none below.
    [[nodiscard]] std::uint64_t build_work() const { return build_work_; }

    [[nodiscard]] const TrackData& data() const { return data_; }
    /// The values that it was built with.
    [[nodiscard]] const TrackPhysics& physics() const { return physics_; }
    [[nodiscard]] const Floors& floors() const { return floors_; }
    [[nodiscard]] const Walls& walls() const { return walls_; }
    [[nodiscard]] const Driveline& driveline() const { return driveline_; }

    /// The triangles of the exact DKR models, made at the first call. Null if `work` passes its limit.
    [[nodiscard]] const dkr::Terrain* terrain(Work& work) const { return terrain_->get(*this, work); }

    /// Indices into `data().pickups`, ascending. Skip those that are not `within_pickup_reach`.
    [[nodiscard]] std::span<const std::uint32_t> pickups_near(Vec3 point) const {
        return pickup_index_.near(Point::steps(point.x), Point::steps(point.z));
    }

    [[nodiscard]] static bool within_pickup_reach(Vec3 point, const Pickup& pickup) {
        return squared_length(at_height(flat(pickup.ground.position() - point), {})) <=
               squared_length({pickup_reach, {}, {}});
    }

    /// The ground under a point of the driveline, if karts can stand there.
    [[nodiscard]] std::optional<Vec3> ground_at(const Segment& segment, Fixed along = {}) const {
        Work uncounted;
        return ground_at(segment, along, uncounted);
    }

    /// Solid ground at or behind the start of a segment, with a run-up to any gap ahead.
    [[nodiscard]] const RecoverySpot& recovery_spot(std::uint32_t segment) const {
        return recovery_spots_[segment];
    }

    /// A kart below this height has fallen off everything.
    [[nodiscard]] Fixed lowest_height() const { return lowest_height_; }

private:
    Track(TrackData data, const TrackPhysics& physics, Floors floors, Walls walls, CellIndex pickup_index);

    [[nodiscard]] std::optional<Vec3> ground_at(const Segment& segment, Fixed along, Work& work) const;
    /// Finds no more ground once `work` is over its limit.
    void find_recovery_spots(Work& work);

    TrackData data_;
    TrackPhysics physics_;
    Floors floors_;
    Walls walls_;
    CellIndex pickup_index_;
    Driveline driveline_;
    std::vector<RecoverySpot> recovery_spots_;
    Fixed lowest_height_;
    std::uint64_t build_work_ = 0;
    std::shared_ptr<dkr::LazyTerrain> terrain_ = std::make_shared<dkr::LazyTerrain>();
};

/// Why a track whose `work` is over its limit is refused.
[[nodiscard]] Problem too_costly_to_build(const Work& work);

}  // namespace kartstep
