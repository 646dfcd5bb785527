#pragma once

#include <array>
#include <vector>

#include "client/play/scene/effects.hpp"
#include "client/play/scene/gpu.hpp"

namespace kartstep::play::scene {

/// One mesh to draw with `Pattern::paint`.
struct Piece {
    const Mesh* mesh = nullptr;
    mat4 model{1};
};

/// A kart or a pickup.
struct Figure {
    std::vector<Piece> pieces;
    vec3 centre{};
    vec4 tint{1};
    KartStyle style = KartStyle::solid;
};

/// Poses what moves: karts, pickups, oil and their effects.
class Actors {
public:
    Actors(const World& world, const Camera& camera) : world_{world}, camera_{camera} {}

    void advance(const SceneFrame& frame, float elapsed, float time);
    void cut();

    /// Those near enough to see, furthest first.
    [[nodiscard]] std::vector<Figure> figures(const SceneFrame& frame) const;
    [[nodiscard]] Sprites slick_sprites(const SceneFrame& frame) const;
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
    [[nodiscard]] Figure pickup_figure(const ScenePickup& pickup) const;
    /// Lays an ellipse on whatever ground is under `above`.
    void lay_patch(Sprites& sprites, vec3 above, vec3 forward, vec2 half_size, vec4 colour,
                   float glow = 0) const;
    void lay_plane_shadow(Sprites& sprites, const SceneKart& plane, bool followed) const;

    const World& world_;
    const Camera& camera_;
    Effects effects_;
    std::vector<KartMotion> motions_;  ///< In the order of the frame's karts.
    float time_ = 0;
    Mesh outline_{outline_model()};
    std::array<KartMeshes, 8> karts_{KartMeshes{KartShape::car},         KartMeshes{KartShape::pod},
                                     KartMeshes{KartShape::grip},        KartMeshes{KartShape::runner},
                                     KartMeshes{KartShape::plane},       KartMeshes{KartShape::light_kart},
                                     KartMeshes{KartShape::medium_kart}, KartMeshes{KartShape::heavy_kart}};
    std::array<Mesh, 3> pickups_{Mesh{pickup_model(PickupShape::banana)},
                                 Mesh{pickup_model(PickupShape::boost)},
                                 Mesh{pickup_model(PickupShape::oil)}};
};

}  // namespace kartstep::play::scene
