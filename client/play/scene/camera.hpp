#pragma once

#include "client/play/scene/scene.hpp"
#include "client/play/scene/world.hpp"

namespace kartstep::play::scene {

/// Follows a target without overshooting. A step is exact for a still target, however long it is.
struct Spring {
    float value = 0;
    float rate = 0;

    /// `lag` is the seconds by which it trails a target that moves steadily.
    void follow(float target, float lag, float elapsed);
};

class Camera {
public:
    /// Stays a fixed way behind the kart, so that a fast one does not shrink, and eases only its angles
    /// and its height. It backs away if that is needed to show what is `trail` metres behind the kart.
    void chase(const World& world, const SceneKart& kart, float elapsed, float trail = 0);
    void circle_finish(const World& world, float time);
    void cut() { chased_.reset(); }

    [[nodiscard]] vec3 eye() const { return eye_; }
    [[nodiscard]] vec3 forward() const { return forward_; }
    [[nodiscard]] mat4 view() const;
    [[nodiscard]] mat4 projection(float aspect) const;

private:
    std::optional<SceneKart> chased_;  ///< As it was in the last frame.
    Spring yaw_;
    Spring slope_;    ///< Of the way ahead: rise over run.
    Spring height_;   ///< Of the kart.
    Spring zoom_;     ///< Radians added to the field of view.
    Spring reach_;    ///< The share of the way back to the camera's place that is clear.
    Spring lift_;     ///< The share of its full height that a roof leaves it.
    Spring retreat_;  ///< Metres added to its distance.
    vec3 eye_{};
    vec3 forward_{0, 0, 1};
};

/// Whether a kart has moved further than its speed explains, as at a respawn.
[[nodiscard]] bool jumped(const SceneKart& before, const SceneKart& now, float elapsed);

}  // namespace kartstep::play::scene
