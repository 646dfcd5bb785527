#pragma once

#include <array>
#include <vector>

#include "client/play/scene/track_plan.hpp"

namespace kartstep::play::scene {

/// Faces sorted by the shader that draws them.
class Layers {
public:
    [[nodiscard]] std::vector<Face>& operator[](Pattern pattern) {
        return faces_[static_cast<std::size_t>(pattern)];
    }

private:
    std::array<std::vector<Face>, pattern_count> faces_;
};

/// Whether the track was baked from a centre line. Such a track is a bare ribbon whose edges follow its
/// driveline exactly, so it can be given kerbs, fences and a landscape. Any other brings its own.
[[nodiscard]] bool is_ribbon(const TrackPlan& plan);

[[nodiscard]] Layers track_faces(const TrackPlan& plan, bool ribbon);

/// Whether it has only the materials that the baker makes, and so no scenery of its own.
[[nodiscard]] bool has_baked_materials(const TrackPlan& plan);

}  // namespace kartstep::play::scene
