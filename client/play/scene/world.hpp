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
    /// On the start line, facing along the race; in an arena, at a spawn point.
    [[nodiscard]] const mat4& start() const { return start_; }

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
    /// A line across the road at a node, and a gantry over it.
    void add_line(Shape& shape, const TrackPlan& plan, std::size_t index, bool ribbon) const;

    mat4 start_;
    std::vector<FaceTree> trees_;
};

/// The patterns that a world has, in the order to draw them: the near and large first, to save shading
/// what they hide, and the see-through last.
inline constexpr std::array world_patterns{Pattern::road,   Pattern::zipper, Pattern::barrier, Pattern::ice,
                                           Pattern::plain,  Pattern::rough,  Pattern::grass,   Pattern::sand,
                                           Pattern::hazard, Pattern::water,  Pattern::fence};

}  // namespace kartstep::play::scene
