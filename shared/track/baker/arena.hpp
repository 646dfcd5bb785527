#pragma once

#include <string>
#include <vector>

#include "math/result.hpp"
#include "track/track_data.hpp"

// A round arena about the origin, for the built-in tracks. Lengths are metres. A plan is trusted: no file
// gives one.

namespace kartstep {

struct ArenaPlan {
    /// A hole in the floor, between two distances from the middle.
    struct Pit {
        Fixed inner;
        Fixed outer;
        Angle bearing;
        Fixed spread;  ///< Degrees either side of the bearing.
    };
    struct Pillar {
        Vec2 centre;
        Fixed radius;
        Fixed height;
    };
    /// A ramp with sheer sides and back. It must stand on the level part of the floor.
    struct Wedge {
        Vec2 foot;
        Angle heading;
        Fixed length;
        Fixed width;
        Fixed height;
    };
    struct FloorPickup {
        Vec2 place;
        PickupKind kind = PickupKind::banana;
    };
    struct FloorMarker {
        std::string name;
        Vec2 place;
        Angle heading;
    };

    Fixed radius;
    Fixed level_radius;  ///< Beyond this the floor curves up, by `depth` at the rim.
    Fixed depth;
    Fixed wall;
    Fixed spawn_radius;  ///< Of a ring of spawn points that face the middle.
    Pit pit;
    std::vector<Pillar> pillars;
    std::vector<Wedge> wedges;
    std::vector<FloorPickup> pickups;
    std::vector<FloorMarker> markers;
};

[[nodiscard]] Result<TrackData> bake(const ArenaPlan& plan);

}  // namespace kartstep
