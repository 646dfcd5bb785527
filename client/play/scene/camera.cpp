#include "client/play/scene/camera.hpp"

#include <algorithm>
#include <cmath>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

namespace kartstep::play::scene {
namespace {

constexpr float chase_distance = 4.5F;
constexpr float chase_height = 1.4F;  ///< Over the kart's centre.
constexpr float retreat_max = 30;
constexpr float plane_retreat = 1;      ///< Leaves room for its wings.
constexpr float field_of_view = 0.98F;  ///< Radians, from top to bottom.
constexpr float near_distance = 0.25F;
constexpr float far_distance = 3000;
constexpr float wall_clearance = 0.45F;  ///< Keeps the corners of the near plane out of walls.

/// Between where a kart points and where it goes, so that a drift shows its flank. A spin shows neither.
/// A plane's nose points backward at the top of a loop, so only its heading counts.
float wanted_yaw(const SceneKart& kart, float yaw) {
    if (kart.shape == KartShape::plane) {
        return yaw + std::remainder(kart.heading - yaw, turn);
    }
    const vec3 nose = unit(level(kart.forward), {0, 0, 1});
    const vec3 travel = level(kart.velocity);
    const float pace = glm::smoothstep(1.F, 8.F, length(travel));
    const vec3 course = unit(travel, nose);
    const vec3 held{std::sin(yaw), 0, std::cos(yaw)};
    const vec3 from = kart.spinning ? held : nose;
    const vec3 way = mix(from, course, 0.65F * pace * glm::smoothstep(0.F, 0.4F, dot(from, course)));
    return yaw + std::remainder(std::atan2(way.x, way.z) - yaw, turn);
}

/// Of the ground, along the camera's own heading, so that a spin on a hill does not rock it.
/// For a plane, a share of its climb, which a barrel roll leaves alone.
float wanted_slope(const SceneKart& kart, float yaw) {
    if (kart.shape == KartShape::plane) {
        return 0.5F * kart.forward.y;
    }
    const float slope = -dot(flat(kart.up), vec2{std::sin(yaw), std::cos(yaw)}) / std::max(kart.up.y, 0.5F);
    return std::clamp(slope, -0.7F, 0.7F) * (kart.grounded ? 0.8F : 0.3F);
}

/// The share of the way from `from` to `to` that leaves room for the camera.
float clear_share(const World& world, vec3 from, vec3 to) {
    const vec3 side = unit(cross(to - from, upward), {1, 0, 0}) * wall_clearance;
    const vec3 beyond = to + unit(to - from, upward) * wall_clearance;
    const float whole = distance(from, to);
    float share = 1;
    for (const vec3 offset : {side, -side, upward * wall_clearance, -upward * wall_clearance}) {
        if (const std::optional<Hit> hit = world.cast(from, beyond + offset)) {
            share = std::min(share, (hit->share * (whole + wall_clearance) - wall_clearance) / whole);
        }
    }
    return std::max(share, 0.F);
}

}  // namespace

void Spring::follow(float target, float lag, float elapsed) {
    const float stiffness = 2 / lag;
    const float offset = value - target;
    const float push = (rate + stiffness * offset) * elapsed;
    const float decay = std::exp(-stiffness * elapsed);
    value = target + (offset + push) * decay;
    rate = (rate - stiffness * push) * decay;
}

bool jumped(const SceneKart& before, const SceneKart& now, float elapsed) {
    return distance(before.position, now.position) >
           5 + 2 * std::max(length(before.velocity), length(now.velocity)) * elapsed;
}

void Camera::chase(const World& world, const SceneKart& kart, float elapsed, float trail) {
    const float retreat =
        std::clamp(1.3F * trail, kart.shape == KartShape::plane ? plane_retreat : 0.F, retreat_max);
    const float headroom = clear_share(world, kart.position, kart.position + upward * chase_height);
    if (!chased_ || chased_->index != kart.index || chased_->cuts != kart.cuts ||
        jumped(*chased_, kart, elapsed)) {
        const vec3 way = kart.spinning ? unit(level(kart.velocity), kart.forward) : kart.forward;
        yaw_ = {wanted_yaw(kart, std::atan2(way.x, way.z))};
        slope_ = {wanted_slope(kart, yaw_.value)};
        height_ = {kart.position.y};
        zoom_ = {};
        reach_ = {1};
        lift_ = {headroom};
        retreat_ = {retreat};
    }
    chased_ = kart;
    yaw_.follow(wanted_yaw(kart, yaw_.value), 0.17F, elapsed);
    yaw_.value = std::remainder(yaw_.value, turn);
    slope_.follow(wanted_slope(kart, yaw_.value), 0.3F, elapsed);
    height_.follow(kart.position.y, 0.09F, elapsed);
    // A diving plane would sink to the foot of the screen.
    const float drop_max = kart.shape == KartShape::plane ? 0.6F : 1.5F;
    height_.value = std::clamp(height_.value, kart.position.y - 0.6F, kart.position.y + drop_max);
    zoom_.follow(0.14F * glm::smoothstep(10.F, 70.F, length(kart.velocity)) + (kart.boosting ? 0.1F : 0),
                 0.35F, elapsed);

    const vec3 ahead{std::sin(yaw_.value), slope_.value, std::cos(yaw_.value)};
    const vec3 anchor{kart.position.x, height_.value, kart.position.z};
    lift_.follow(headroom, 0.25F, elapsed);
    // Slowly, since the trail grows and shrinks with every datagram.
    retreat_.follow(retreat, 0.6F, elapsed);
    const vec3 place = anchor - ahead * (chase_distance + retreat_.value) +
                       upward * (chase_height + 0.2F * retreat_.value) * lift_.value;
    // A blocked camera slides toward a point over the driver's head, as high as the roof allows.
    const vec3 perch =
        kart.position + upward * 1.4F * clear_share(world, kart.position, kart.position + upward * 1.4F);
    const float clear = clear_share(world, perch, place);
    reach_.follow(clear, 0.4F, elapsed);
    if (reach_.value > clear) {
        reach_ = {clear};
    }
    eye_ = mix(perch, place, reach_.value);
    forward_ = unit(anchor + ahead * 5.F + upward * 0.1F - eye_, ahead);
}

void Camera::circle_finish(const World& world, float time) {
    constexpr float seconds_a_turn = 50;
    const float angle = turn * time / seconds_a_turn;
    const vec3 centre = world.start() * vec4{0, 2.5F, -8, 1};
    const vec3 place = world.start() * vec4{5 * std::sin(angle), 4, -8 - 22 * std::cos(angle), 1};
    eye_ = mix(centre, place, clear_share(world, centre, place));
    forward_ = normalize(centre - place);
    cut();
}

mat4 Camera::view() const {
    return lookAt(eye_, eye_ + forward_ * 100.F, upward);
}

mat4 Camera::projection(float aspect) const {
    return glm::perspective(field_of_view + zoom_.value, aspect, near_distance, far_distance);
}

}  // namespace kartstep::play::scene
