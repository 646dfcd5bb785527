#include "client/play/scene/objects.hpp"

#include <algorithm>
#include <cmath>

#include <glm/ext/matrix_transform.hpp>

#include "client/play/scene/object_models.hpp"

namespace kartstep::play::scene {
namespace {

/// Metres from the camera within which an object has a mark on the ground and a trail.
constexpr float object_detail_reach = 160;

bool is_to_take(const SceneKind& kind) {
    return kind.role == KARTSTEP_ROLE_ITEM_BOX || kind.role == KARTSTEP_ROLE_COLLECTIBLE;
}

/// The colour as a light, so that a black bomb still glows.
vec4 glow_of(vec3 colour, float opacity) {
    const float brightest = std::max({colour.r, colour.g, colour.b});
    return {brightest < 0.35F ? vec3{rgb(0xffb070)} : colour / brightest, opacity};
}

/// How far a model that rests on the ground reaches below its centre, as a share of its kind's radius.
float underside_of(std::int32_t look) {
    switch (look) {
        case KARTSTEP_LOOK_MISSILE:
            return 0.5F;
        case KARTSTEP_LOOK_DISC:
        case KARTSTEP_LOOK_MINE:
            return 0.25F;
        case KARTSTEP_LOOK_BOMB:
            return 0.72F;
        case KARTSTEP_LOOK_PILLAR:
        case KARTSTEP_LOOK_RING:
            return 0;
        default:
            return 1;
    }
}

vec3 scattered_way(std::uint32_t seed) {
    return unit({scatter(seed) - 0.5F, 0.7F * scatter(seed + 100) - 0.1F, scatter(seed + 200) - 0.5F},
                upward);
}

void draw_rays(Sprites& sprites, vec3 centre, float radius, float spent, vec4 colour, std::uint32_t count) {
    for (std::uint32_t ray = 0; ray < count; ++ray) {
        const vec3 way = scattered_way(ray) * radius * (0.6F + 0.4F * scatter(ray + 300));
        const float out = std::sqrt(spent);
        sprites.streak(centre + way * out * out, centre + way * out, 0.003F * radius + 0.012F, colour);
    }
}

void draw_blast(Sprites& sprites, const SceneFlash& flash, float spent) {
    const float out = 1 - (1 - spent) * (1 - spent) * (1 - spent);
    for (std::uint32_t puff = 0; puff < 26; ++puff) {
        const vec3 at =
            flash.position + scattered_way(puff) * flash.radius * out * (0.2F + 0.5F * scatter(puff + 400));
        const float cooled = std::min(spent * (1.2F + scatter(puff + 500)), 1.F);
        const vec4 fire = mix(rgb(0xffd040), rgb(0xf04010), scatter(puff + 600));
        sprites.spot(at + upward * spent * 1.5F, flash.radius * (0.12F + 0.16F * out),
                     {mix(vec3{fire}, vec3{0.25F}, cooled * cooled), 0.85F * (1 - spent * spent)},
                     0.35F * (1 - cooled));
    }
    sprites.spot(flash.position, flash.radius * 0.6F, rgb(0xfff4c0, std::max(1 - 3 * spent, 0.F)), 0.7F);
    sprites.hoop(flash.position, {flash.radius * out, 0, 0}, {0, 0, flash.radius * out}, 0.06F,
                 glow_of(flash.colour, 1 - spent));
    draw_rays(sprites, flash.position, flash.radius * 1.2F, spent, rgb(0xffe080, 1 - spent), 18);
}

void draw_flash(Sprites& sprites, const SceneFlash& flash) {
    const float spent = flash.age / (flash.kind == FlashKind::blast ? flash_seconds_max : 0.45F);
    if (spent >= 1) {
        return;
    }
    const float left = 1 - spent;
    switch (flash.kind) {
        case FlashKind::blast:
            draw_blast(sprites, flash, spent);
            break;
        case FlashKind::strike:
            for (std::uint32_t leg = 0; leg < 8; ++leg) {
                const auto at = [&](std::uint32_t joint) {
                    const vec3 aside = level(scattered_way(joint)) * (joint == 0 ? 0 : 0.7F);
                    return flash.position + aside + upward * 1.6F * static_cast<float>(joint);
                };
                sprites.streak(at(leg), at(leg + 1), 0.22F, glow_of(flash.colour, left));
                sprites.streak(at(leg), at(leg + 1), 0.07F, rgb(0xffffff, left));
            }
            [[fallthrough]];
        case FlashKind::hit:
            sprites.spot(flash.position, 0.7F + spent, rgb(0xffe8a0, 0.8F * left * left), 0.6F);
            draw_rays(sprites, flash.position, 2.6F, spent, rgb(0xff9020, left), 20);
            break;
        case FlashKind::block:
            sprites.spot(flash.position, 1.5F, rgb(0xa0f0ff, 0.6F * left), 0.7F);
            sprites.ring(flash.position, 1.05F + 1.1F * spent, 0.09F, rgb(0xe0fcff, left));
            break;
        case FlashKind::collect:
            draw_rays(sprites, flash.position, 1.6F, spent, rgb(0xfff6c0, left), 12);
            break;
    }
}

void draw_trail(Sprites& sprites, const SceneObject& object, vec3 centre, float time) {
    constexpr int puffs = 14;
    const float speed = length(object.velocity);
    if (speed < 8 || object.kind.role != KARTSTEP_ROLE_DANGER) {
        return;
    }
    const vec3 back = -object.velocity / speed;
    const float radius = object.kind.radius;
    for (int puff = puffs; puff > 0; --puff) {
        const float share = static_cast<float>(puff) / puffs;
        sprites.spot(centre + back * (radius * 0.7F + std::min(0.09F * speed, 5.F) * share),
                     radius * (0.36F - 0.2F * share), glow_of(object.kind.colour, 0.4F * (1.05F - share)),
                     0.4F);
    }
    if (object.kind.look == KARTSTEP_LOOK_MISSILE) {
        draw_flame(sprites, centre + back * radius, back, time);
    }
}

void draw_aura(Sprites& sprites, const SceneKart& kart, vec3 colour, float time) {
    const vec3 across = cross(kart.up, kart.forward);
    for (int hoop = 0; hoop < 3; ++hoop) {
        const float risen = glm::fract(1.5F * time + static_cast<float>(hoop) / 3);
        const float radius = 1.35F - 0.5F * risen;
        sprites.hoop(kart.position + kart.up * (1.1F * risen - 0.65F), across * radius, kart.forward * radius,
                     0.045F, glow_of(colour, std::sin(risen * turn / 2)));
    }
}

}  // namespace

Objects::Objects(const World& world, const Camera& camera) : world_{world}, camera_{camera} {
    for (std::size_t look = 0; look < object_look_count; ++look) {
        meshes_.emplace_back(object_model(look));
    }
}

bool Objects::is_near(const SceneObject& object) const {
    return distance(object.position, camera_.eye()) < object_detail_reach;
}

bool Objects::is_spilt(const SceneObject& object) const {
    return object.kind.look == KARTSTEP_LOOK_SLICK && !is_to_take(object.kind) &&
           world_.ground_below(object.position + upward * 0.5F, 1.5F).has_value();
}

Figure Objects::figure(const SceneObject& object, float time) const {
    const SceneKind& kind = object.kind;
    vec3 centre = object.position;
    float size = 2 * kind.radius;
    mat4 turned{1};
    if (is_to_take(kind)) {
        const float phase = turn * 0.4F * time + 0.3F * (centre.x + centre.z);
        centre.y += 0.25F + 0.1F * std::sin(2 * phase);
        turned = rotate(rotate(turned, phase, upward), 0.3F, {0, 0, 1});
    } else {
        if (const auto ground = world_.ground_below(centre + upward * 0.2F, kind.radius + 0.2F)) {
            centre.y = std::max(centre.y, ground->point.y + underside_of(kind.look) * kind.radius);
        }
        const vec3 ahead{std::sin(object.heading), 0, std::cos(object.heading)};
        const bool points = kind.look == KARTSTEP_LOOK_MISSILE;
        turned = placement({}, points ? unit(object.velocity, ahead) : ahead);
        if (kind.look == KARTSTEP_LOOK_DISC) {
            turned = rotate(turned, turn * 2 * time, upward);
        } else if (kind.look == KARTSTEP_LOOK_BALL && length(object.velocity) > 0.5F) {
            turned = rotate(turned, turn * time, {1, 0, 0});
        } else if (kind.look == KARTSTEP_LOOK_SLICK) {
            size = std::min(size, 1.2F);
        }
    }
    const float opacity = glm::smoothstep(1.5F, 3.5F, distance(centre, camera_.eye()) - kind.radius) *
                          (kind.look == KARTSTEP_LOOK_BUBBLE ? 0.55F : 1);
    return {
        .pieces = {{&meshes_[known_look(kind.look)], scale(translate(mat4{1}, centre) * turned, vec3{size})}},
        .centre = centre,
        .tint = {kind.colour, opacity}};
}

void Objects::add_figures(std::vector<Figure>& figures, const SceneFrame& frame, float time) const {
    for (const SceneObject& object : frame.objects) {
        if (!is_spilt(object)) {
            figures.push_back(figure(object, time));
        }
    }
    for (const SceneKart& kart : frame.karts) {
        if (kart.aura && kart.style == KartStyle::solid) {
            SceneKind badge = *kart.aura;
            badge.radius = 0.22F;
            badge.role = KARTSTEP_ROLE_COLLECTIBLE;
            figures.push_back(figure({.kind = badge, .position = kart.position + kart.up * 0.5F}, time));
        }
    }
}

Sprites Objects::slick_sprites(const SceneFrame& frame) const {
    Sprites sprites{camera_};
    for (const SceneObject& object : frame.objects) {
        if (is_spilt(object)) {
            lay_patch(sprites, world_, object.position + upward * 0.5F, {0, 0, 1},
                      vec2{object.kind.radius * 1.15F}, {object.kind.colour, 1});
        }
    }
    return sprites;
}

void Objects::add_sprites(Sprites& sprites, const SceneFrame& frame, float time) const {
    for (const SceneObject& object : frame.objects) {
        if (!is_near(object) || is_spilt(object)) {
            continue;
        }
        const SceneKind& kind = object.kind;
        const vec3 above = object.position + upward * 0.3F;
        if (is_to_take(kind)) {
            lay_patch(sprites, world_, above, {0, 0, 1}, vec2{1.8F * kind.radius},
                      glow_of(kind.colour, 0.45F), 0.5F);
            continue;
        }
        if (kind.role == KARTSTEP_ROLE_DANGER) {
            lay_patch(sprites, world_, above, {0, 0, 1}, vec2{1.5F * kind.radius},
                      rgb(0xff2010, 0.3F + 0.1F * std::sin(turn * 3 * time)), 0.3F);
        }
        lay_patch(sprites, world_, above, {0, 0, 1}, vec2{0.8F * kind.radius}, rgb(0x080810, 0.4F));
        draw_trail(sprites, object, figure(object, time).centre, time);
    }
    for (const SceneKart& kart : frame.karts) {
        if (kart.aura && kart.style == KartStyle::solid) {
            draw_aura(sprites, kart, kart.aura->colour, time);
        }
    }
    for (const SceneFlash& flash : frame.flashes) {
        draw_flash(sprites, flash);
    }
}

}  // namespace kartstep::play::scene
