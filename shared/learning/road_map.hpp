#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "learning/plan_view.hpp"
#include "track/driveline.hpp"

namespace kartstep::learning {

/// The driveline in floating point, with short cuts to the road further on.
class RoadMap {
public:
    /// Metres along the road, seen from above, of the points that a kart looks at.
    static constexpr std::array<float, 8> horizons{5, 10, 16, 25, 40, 60, 90, 130};

    /// A cross-section of the road.
    struct Section {
        Flat middle;  ///< Halfway between the edges.
        float height = 0;
        float width = 0;
        Flat direction;
    };

    struct View {
        Section here;
        std::array<Section, horizons.size()> ahead;
    };

    explicit RoadMap(const Driveline& driveline);

    /// For a kart at `position` whose place is that segment. At a fork it keeps to the kart's own path.
    [[nodiscard]] View view(std::uint32_t segment, Flat position) const;

private:
    struct Piece {
        Section start;
        float slope = 0;
        float length = 0;
        std::uint32_t next = 0;
    };

    struct Spot {
        std::uint32_t piece = 0;
        float along = 0;  ///< Metres.
    };

    [[nodiscard]] Spot moved(Spot spot, float metres) const;
    [[nodiscard]] Section section_at(Spot spot) const;

    std::vector<Piece> pieces_;
    std::vector<std::array<Spot, horizons.size()>> horizon_spots_;  ///< From each piece's start.
};

}  // namespace kartstep::learning
