#include "client/object_smoother.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace kartstep {
namespace {

/// Metres in a tick, beyond its own travel, by which an object has jumped and not moved.
constexpr double object_jump_min = 8;

std::uint32_t unfolding(const PoseTrail& trail, double tick) {
    return static_cast<std::uint32_t>(std::ceil(std::clamp<double>(tick, trail.oldest(), trail.newest())));
}

template <class Object>
const Object* find_object(std::span<const Object> by_id, const auto& wanted) {
    const auto found = std::ranges::lower_bound(by_id, wanted.id, {}, &Object::id);
    return found != by_id.end() && found->id == wanted.id && found->kind == wanted.kind ? &*found : nullptr;
}

/// `object` is one of the tick that is unfolding.
ShownObject between_ticks(const PoseTrail& trail, double tick, const GameObject& object) {
    ShownObject shown{.id = object.id,
                      .kind = object.kind,
                      .owner = object.owner,
                      .target = object.target,
                      .position = to_double(object.position),
                      .velocity = to_double(object.travel) * ticks_per_second,
                      .heading = to_double(object.heading.radians())};
    const std::uint32_t next = unfolding(trail, tick);
    if (next == trail.oldest() || tick >= next) {
        return shown;
    }
    const GameObject* const before = find_object(trail.objects(next - 1), object);
    const Real3 from = before != nullptr ? to_double(before->position)
                       : object.owner    ? trail.at(next - 1, *object.owner).pose.position
                                         : shown.position;
    if (length(from - shown.position) < length(to_double(object.travel)) + object_jump_min) {
        shown.position = shown.position + (from - shown.position) * (next - tick);
        const double turn = before != nullptr ? to_double((before->heading - object.heading).radians()) : 0;
        shown.heading = std::remainder(shown.heading + turn * (next - tick), 2 * std::numbers::pi);
    }
    return shown;
}

}  // namespace

ObjectSmoother::ObjectSmoother() {
    shown_.reserve(GameObject::count_max);
    next_.reserve(GameObject::count_max);
}

void ObjectSmoother::cut_to(const PoseTrail& trail, double tick) {
    tick_ = tick;
    shown_.clear();
    for (const GameObject& object : trail.objects(unfolding(trail, tick))) {
        shown_.push_back(between_ticks(trail, tick, object));
    }
}

void ObjectSmoother::show(const PoseTrail& trail, double tick, double seconds,
                          std::span<const Real3> kart_errors) {
    next_.clear();
    for (const GameObject& object : trail.objects(unfolding(trail, tick))) {
        ShownObject& shown = next_.emplace_back(between_ticks(trail, tick, object));
        const ShownObject* const drawn = find_object(objects(), object);
        const GameObject* const earlier = find_object(trail.objects(unfolding(trail, tick_)), object);
        const Real3 owner_error = object.owner ? kart_errors[*object.owner] : Real3{};
        Correction<Real3> correction =
            drawn != nullptr ? drawn->correction : Correction<Real3>{owner_error, {}};
        if (earlier != nullptr) {
            const ShownObject revised = between_ticks(trail, tick_, *earlier);
            correction.error = (drawn != nullptr ? drawn->position : origin_of(trail, revised, owner_error)) -
                               revised.position;
        }
        if (length(correction.error) <= correction_metres_max) {
            correction.fade(seconds);
            shown.correction = correction;
            shown.position = shown.position + correction.error;
        }
    }
    shown_.swap(next_);
    tick_ = tick;
}

Real3 ObjectSmoother::origin_of(const PoseTrail& trail, const ShownObject& revised, Real3 owner_error) const {
    if (!revised.owner) {
        return revised.position;
    }
    // A launch that a rollback moves to another tick gets another id.
    for (const ShownObject& drawn : shown_) {
        if (drawn.owner == revised.owner && drawn.kind == revised.kind &&
            find_object(trail.objects(unfolding(trail, tick_)), drawn) == nullptr) {
            return drawn.position;
        }
    }
    // A trap shows where it lies at once, since someone may be about to meet it.
    return revised.velocity == Real3{} ? revised.position
                                       : trail.at(tick_, *revised.owner).pose.position + owner_error;
}

}  // namespace kartstep
