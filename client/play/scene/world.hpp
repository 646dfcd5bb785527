#pragma once

#include <optional>
#include <vector>

#include "client/play/scene/face_tree.hpp"
#include "client/play/scene/track_faces.hpp"

namespace kartstep::play::scene {

/// Everything that stands still, as rays meet it. It needs no OpenGL.
class World {
public:
    /// Fills `layers` with the faces to draw, in the order of each pattern's `tree`.
    World(const TrackPlan& plan, Layers& layers);

    [[nodiscard]] const FaceTree& tree(Pattern pattern) const {
        return trees_[static_cast<std::size_t>(pattern)];
    }
    /// On the finish line, facing along the race.
    [[nodiscard]] const mat4& finish() const { return finish_; }

    [[nodiscard]] std::optional<Hit> cast(vec3 from, vec3 to) const;
    /// As `cast`, but through fences.
    [[nodiscard]] std::optional<Hit> look(vec3 from, vec3 to) const;

    struct Ground {
        vec3 point{};
        vec3 normal{};
        Pattern pattern = Pattern::road;
    };
    [[nodiscard]] std::optional<Ground> ground_below(vec3 point, float depth) const;

private:
    void add_finish(Shape& shape, const PlanNode& node, bool ribbon) const;

    mat4 finish_;
    std::vector<FaceTree> trees_;
};

/// The patterns that a world has, in the order to draw them: the near and large first, to save shading
/// what they hide, and the see-through last.
inline constexpr std::array world_patterns{Pattern::road,   Pattern::zipper, Pattern::barrier, Pattern::ice,
                                           Pattern::plain,  Pattern::rough,  Pattern::grass,   Pattern::sand,
                                           Pattern::hazard, Pattern::water,  Pattern::fence};

}  // namespace kartstep::play::scene
