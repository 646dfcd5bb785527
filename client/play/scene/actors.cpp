#include "client/play/scene/actors.hpp"

#include <algorithm>
#include <cmath>

#include <glm/ext/matrix_transform.hpp>

namespace kartstep::play::scene {
namespace {

constexpr float model_distance_max = 350;
/// Radians a second: slow enough not to strobe at 30 frames a second.
constexpr float propeller_speed = 32;
/// Metres over the ground up to which a plane has a shadow.
constexpr float plane_shadow_height_max = 100;

}  // namespace

void Actors::advance(const SceneFrame& frame, float elapsed, float time) {
    time_ = time;
    effects_.age(elapsed);
    std::vector<KartMotion> motions;
    for (const SceneKart& kart : frame.karts) {
        const auto known = std::ranges::find_if(motions_, [&](const KartMotion& old) {
            return old.kart.index == kart.index && old.kart.style == kart.style &&
                   !jumped(old.kart, kart, elapsed);
        });
        KartMotion& motion = motions.emplace_back(known == motions_.end() ? KartMotion{} : *known);
        motion.kart = kart;
        motion.travelled += dot(kart.velocity, kart.forward) * elapsed;
        motion.steering.follow(kart.steering, 0.12F, elapsed);
        if (kart.style == KartStyle::solid) {
            effects_.emit(world_, motion, elapsed);
        }
    }
    motions_ = std::move(motions);
}

void Actors::cut() {
    effects_.clear();
    motions_.clear();
}

mat4 Actors::body_frame(const KartMotion& motion) const {
    const float pace = glm::smoothstep(0.F, 12.F, length(motion.kart.velocity));
    return rotate(motion.frame(), meshes(motion.kart.shape).model.lean * motion.steering.value * pace,
                  {0, 0, 1});
}

Figure Actors::kart_figure(const KartMotion& motion, bool followed) const {
    const SceneKart& kart = motion.kart;
    Figure figure{.centre = kart.position, .tint = {kart.colour, 1}, .style = kart.style};
    if (kart.style == KartStyle::outline) {
        figure.pieces.push_back({&outline_, motion.frame()});
        figure.tint = {vec3{figure.tint} * 1.3F + 0.35F, 1};
        return figure;
    }
    // A kart on the camera's heels would fill the view.
    const float away = distance(kart.position, camera_.eye());
    figure.tint.a = (followed ? glm::smoothstep(0.8F, 1.6F, away) : glm::smoothstep(2.7F, 3.9F, away)) *
                    (kart.style == KartStyle::ghost ? 0.45F : 1);

    const KartMeshes& parts = meshes(kart.shape);
    const mat4 body = body_frame(motion);
    figure.pieces.push_back({&parts.body, body});
    for (const Limb& limb : parts.model.limbs) {
        const bool wheel = limb.swing == 0;
        const float stride =
            std::sin(motion.travelled * 0.9F) * glm::smoothstep(0.F, 4.F, length(kart.velocity));
        mat4 model = translate(wheel ? motion.frame() : body, limb.pivot);
        model = rotate(model, limb.steers ? -0.45F * motion.steering.value : 0, upward);
        model = rotate(model, wheel ? motion.travelled / (limb.scale * kart_scale) : limb.swing * stride,
                       {1, 0, 0});
        figure.pieces.push_back({&parts.limb, scale(model, vec3{limb.scale})});
    }
    if (!parts.model.propeller.empty()) {
        figure.pieces.push_back(
            {&parts.propeller, rotate(translate(body, parts.model.hub), propeller_speed * time_, {0, 0, 1})});
    }
    return figure;
}

std::vector<Figure> Actors::figures(const SceneFrame& frame) const {
    std::vector<Figure> all;
    all.reserve(motions_.size() + frame.objects.size());
    for (std::size_t i = 0; i < motions_.size(); ++i) {
        all.push_back(kart_figure(motions_[i], i == frame.followed));
    }
    objects_.add_figures(all, frame, time_);
    const auto depth = [&](const Figure& figure) {
        return dot(figure.centre - camera_.eye(), camera_.forward());
    };
    std::erase_if(
        all, [&](const Figure& figure) { return depth(figure) < -4 || depth(figure) > model_distance_max; });
    std::ranges::stable_sort(all, std::ranges::greater{}, depth);
    return all;
}

void Actors::lay_plane_shadow(Sprites& sprites, const SceneKart& plane, bool followed) const {
    const vec3 ahead{std::sin(plane.heading), 0, std::cos(plane.heading)};
    std::optional<World::Ground> ground = world_.ground_below(plane.position, plane_shadow_height_max);
    if (!ground) {
        return;
    }
    const float height = plane.position.y - ground->point.y;
    if (followed) {
        // Straight down it would be off the screen, so it runs further ahead as the plane climbs.
        const float lead = 2.2F * std::max(height - 1, 0.F);
        ground =
            world_.ground_below(plane.position + ahead * lead, plane_shadow_height_max).value_or(*ground);
    }
    const vec3 above = ground->point + upward * 0.5F;
    const float size = 1 + 0.12F * height;
    const vec4 colour = rgb(0x080810, 0.6F);
    lay_patch(sprites, world_, above, ahead, vec2{0.45F, 1.4F} * size, colour);
    lay_patch(sprites, world_, above + ahead * 0.2F * size, ahead, vec2{1.6F, 0.55F} * size, colour);
}

Sprites Actors::effect_sprites(const SceneFrame& frame) const {
    Sprites sprites{camera_};
    // These seat a kart on the road where it has no shadow: far off, or in the shade.
    for (std::size_t i = 0; i < motions_.size(); ++i) {
        const KartMotion& motion = motions_[i];
        if (motion.kart.style != KartStyle::solid) {
            continue;
        }
        if (motion.kart.shape == KartShape::plane) {
            lay_plane_shadow(sprites, motion.kart, i == frame.followed);
        } else {
            const vec2 half_size = motion.kart.shape == KartShape::runner ? vec2{0.5F} : vec2{0.95F, 1.3F};
            lay_patch(sprites, world_, motion.kart.position, motion.kart.forward, half_size * kart_scale,
                      rgb(0x080810, 0.35F));
        }
    }
    effects_.draw(sprites);
    objects_.add_sprites(sprites, frame, time_);
    for (const KartMotion& motion : motions_) {
        if (motion.kart.style != KartStyle::solid) {
            continue;
        }
        draw_conditions(sprites, motion, time_);
        if (motion.kart.boosting) {
            for (const vec3 exhaust : meshes(motion.kart.shape).model.exhausts) {
                draw_flame(sprites, body_frame(motion) * vec4{exhaust, 1}, -motion.kart.forward, time_);
            }
        }
    }
    return sprites;
}

}  // namespace kartstep::play::scene
