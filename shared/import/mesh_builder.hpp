#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "track/facet.hpp"
#include "track/track_data.hpp"

namespace kartstep {

/// Metres in Kartstep's frame, as an importer works them out.
using Position = std::array<double, 3>;

/// Collects triangles in floating point and bakes them to fixed point. The result depends only on which
/// triangles there are, not on their order, winding or sharing of vertices, so one mesh gives one hash
/// whatever file it came from. It throws `InputError`, blaming `source`.
class MeshBuilder {
public:
    explicit MeshBuilder(std::string source) : source_{std::move(source)} {}

    /// The index of this material, which is added unless an equal one has been.
    [[nodiscard]] std::uint16_t material(const Material& material);

    /// Refuses a coordinate that is not a number or is beyond ±16 km. `what` names its owner.
    [[nodiscard]] Point point(const Position& position, std::string_view what) const;

    /// One with no area is dropped, but counts toward the limit, so that no input takes unbounded time.
    void add_triangle(const std::array<Position, 3>& corners, std::uint16_t material, std::string_view what);

    /// A track with the materials, vertices and triangles, and nothing else yet.
    [[nodiscard]] TrackData finish() &&;

private:
    std::string source_;
    std::vector<Material> materials_;
    std::vector<Facet> facets_;
    std::size_t offered_ = 0;
};

}  // namespace kartstep
