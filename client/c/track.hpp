#pragma once

#include <cstdint>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "client/c/kartstep.h"
#include "client/pose.hpp"
#include "codec/track_codec.hpp"
#include "track/box_tree.hpp"

namespace kartstep::capi {

/// A track's triangles as a renderer wants them.
class TrackMesh {
public:
    explicit TrackMesh(const TrackData& data);

    /// It points into this object.
    [[nodiscard]] kartstep_mesh arrays() const;
    /// Any thread may ask.
    [[nodiscard]] std::optional<kartstep_hit> cast_ray(Real3 from, Real3 to) const;

private:
    [[nodiscard]] Facet facet(std::size_t triangle) const;
    [[nodiscard]] const BoxTree& tree() const;

    const TrackData* data_;
    std::vector<float> vertices_;
    std::vector<std::uint32_t> indices_;
    std::vector<std::uint16_t> materials_;
    std::vector<std::uint8_t> walls_;
    Real3 low_;
    Real3 high_;
    mutable std::once_flag tree_built_;
    mutable BoxTree tree_;
};

/// The arrays of a `kartstep_path`.
struct TrackPath {
    std::vector<float> centres;
    std::vector<float> left_edges;
    std::vector<float> right_edges;
    std::vector<float> distances;
    bool closed = false;
};

}  // namespace kartstep::capi

struct kartstep_track {
    explicit kartstep_track(kartstep::LoadedTrack track);

    kartstep::LoadedTrack loaded;
    std::string name;
    std::string hash;
    std::vector<std::string> material_names;
    std::vector<std::string> marker_names;
    std::vector<kartstep::capi::TrackPath> paths;
    kartstep::capi::TrackMesh mesh;
};
