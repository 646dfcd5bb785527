#pragma once

#include <array>
#include <vector>

#include "client/play/scene/effects.hpp"
#include "client/play/scene/figure.hpp"
#include "client/play/scene/objects.hpp"

namespace kartstep::play::scene {

/// Poses what moves: karts, objects and their effects.
class Actors {
public:
    Actors(const World& world, const Camera& camera) : world_{world}, camera_{camera} {}

    void advance(const SceneFrame& frame, float elapsed, float time);
    void cut();

    /// Those near enough to see, furthest first.
    [[nodiscard]] std::vector<Figure> figures(const SceneFrame& frame) const;
    [[nodiscard]] Sprites slick_sprites(const SceneFrame& frame) const {
        return objects_.slick_sprites(frame);
    }
    [[nodiscard]] Sprites effect_sprites(const SceneFrame& frame) const;

private:
    struct KartMeshes {
        explicit KartMeshes(KartShape shape)
            : model{kart_model(shape)}, body{model.body}, limb{model.limb}, propeller{model.propeller} {}

        KartModel model;
        Mesh body;
        Mesh limb;
        Mesh propeller;
    };

    [[nodiscard]] const KartMeshes& meshes(KartShape shape) const {
        return karts_[static_cast<std::size_t>(shape)];
    }
    [[nodiscard]] mat4 body_frame(const KartMotion& motion) const;
    [[nodiscard]] Figure kart_figure(const KartMotion& motion, bool followed) const;
    void lay_plane_shadow(Sprites& sprites, const SceneKart& plane, bool followed) const;

    const World& world_;
    const Camera& camera_;
    Objects objects_{world_, camera_};
    Effects effects_;
    std::vector<KartMotion> motions_;  ///< In the order of the frame's karts.
    float time_ = 0;
    Mesh outline_{outline_model()};
    std::array<KartMeshes, 8> karts_{KartMeshes{KartShape::car},         KartMeshes{KartShape::pod},
                                     KartMeshes{KartShape::grip},        KartMeshes{KartShape::runner},
                                     KartMeshes{KartShape::plane},       KartMeshes{KartShape::light_kart},
                                     KartMeshes{KartShape::medium_kart}, KartMeshes{KartShape::heavy_kart}};
};

}  // namespace kartstep::play::scene
