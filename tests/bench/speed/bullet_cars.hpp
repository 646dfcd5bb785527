#pragma once

#include <cstdint>
#include <memory>

#include "bot/racing_line.hpp"

namespace kartstep::bench {

struct BulletResult {
    std::int64_t car_ticks = 0;
    int recoveries = 0;
    double mean_speed = 0;  ///< Metres a second along the line.
    bool finished = false;  ///< Every car did every lap.
};

/// A track's triangles in Bullet, for its raycast vehicles to lap.
class BulletCircuit {
public:
    /// Bullet's own default, at which its suspension is stable.
    static constexpr int ticks_per_second = 60;

    /// Builds the mesh's tree. Both must outlive it.
    BulletCircuit(const Track& track, const RacingLine& line);
    ~BulletCircuit();

    /// From the grid until the last car is home, or the pace has fallen under 5 m/s. The grid must have a
    /// slot for each car.
    [[nodiscard]] BulletResult race(std::size_t cars, int laps) const;

private:
    struct Mesh;

    const Track& track_;
    const RacingLine& line_;
    std::unique_ptr<Mesh> mesh_;
};

}  // namespace kartstep::bench
