#pragma once

#include <vector>

#include "client/play/scene/effects.hpp"
#include "client/play/scene/figure.hpp"

namespace kartstep::play::scene {

/// Poses a game's objects, auras and flashes. It remembers nothing from frame to frame.
class Objects {
public:
    Objects(const World& world, const Camera& camera);

    void add_figures(std::vector<Figure>& figures, const SceneFrame& frame, float time) const;
    /// For `Pattern::oil`.
    [[nodiscard]] Sprites slick_sprites(const SceneFrame& frame) const;
    void add_sprites(Sprites& sprites, const SceneFrame& frame, float time) const;

private:
    [[nodiscard]] bool is_near(const SceneObject& object) const;
    [[nodiscard]] bool is_spilt(const SceneObject& object) const;
    [[nodiscard]] Figure figure(const SceneObject& object, float time) const;

    const World& world_;
    const Camera& camera_;
    std::vector<Mesh> meshes_;  ///< By look.
};

}  // namespace kartstep::play::scene
