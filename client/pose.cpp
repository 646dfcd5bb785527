#include "client/pose.hpp"

#include <algorithm>
#include <numbers>

#include "race/progress.hpp"
#include "race/rules.hpp"

namespace kartstep {
namespace {

using Quaternion = std::array<double, 4>;

double wrapped(double angle) {
    return std::remainder(angle, 2 * std::numbers::pi);
}

double angle_of_sine(double sine) {
    return std::asin(std::clamp(sine, -1.0, 1.0));
}

/// `rotation`, after a turn about one of the body's own axes.
Quaternion turned(const Quaternion& rotation, Real3 axis, double angle) {
    const Real3 first{rotation[0], rotation[1], rotation[2]};
    const Real3 second = axis * std::sin(angle / 2);
    const double cosine = std::cos(angle / 2);
    const Real3 product = second * rotation[3] + first * cosine + cross(first, second);
    return {product.x, product.y, product.z, rotation[3] * cosine - dot(first, second)};
}

/// The exact car's pitch and roll are those of its swung body, but a pose swings last.
void move_swing_after_tilt(Pose& pose) {
    const auto swung = [sine = std::sin(pose.swing), cosine = std::cos(pose.swing)](Real3 v) {
        return Real3{v.x * cosine + v.z * sine, v.y, v.z * cosine - v.x * sine};
    };
    const Real3 nose = swung({0, std::sin(pose.pitch), std::cos(pose.pitch)});
    const Real3 up = swung({std::sin(pose.roll), std::cos(pose.roll) * std::cos(pose.pitch),
                            -std::cos(pose.roll) * std::sin(pose.pitch)});
    pose.pitch = std::atan2(-up.z, up.y);
    pose.roll = angle_of_sine(up.x);
    const Real3 ahead{0, std::sin(pose.pitch), std::cos(pose.pitch)};
    pose.swing = std::atan2(dot(nose, cross(up, ahead)), dot(nose, ahead));
}

/// Whether a recovering kart has not been set down again since the tick before. That winds its count up,
/// except for a `place` just as the count passes the value that it sets, which only the jump gives away.
bool follows(const PoseTrail::Sample& before, const PoseTrail::Sample& after) {
    constexpr double slack_metres = 2;
    return after.recovery_ticks < before.recovery_ticks &&
           length(after.pose.position - before.pose.position) <
               length(after.pose.velocity) / ticks_per_second + slack_metres;
}

}  // namespace

std::array<double, 4> Pose::rotation() const {
    constexpr Real3 up{0, 1, 0};
    constexpr Real3 right{-1, 0, 0};
    constexpr Real3 back{0, 0, -1};
    return turned(turned(turned(turned({0, 0, 0, 1}, up, heading), right, pitch), back, roll), up, swing);
}

Pose operator+(const Pose& a, const Pose& b) {
    return {a.position + b.position,    a.velocity + b.velocity,  wrapped(a.heading + b.heading),
            wrapped(a.pitch + b.pitch), wrapped(a.roll + b.roll), wrapped(a.swing + b.swing)};
}

Pose operator-(const Pose& a, const Pose& b) {
    return a + b * -1;
}

Pose operator*(const Pose& pose, double factor) {
    return {pose.position * factor, pose.velocity * factor, pose.heading * factor,
            pose.pitch * factor,    pose.roll * factor,     pose.swing * factor};
}

Pose pose_of(const Race& race, const RaceState& state, std::size_t kart) {
    const Body& body = state.karts[kart].body;
    const Readout model = readout(race.vehicle(kart).tuning, state.karts[kart].model);
    Pose pose{.position = to_double(body.position),
              .velocity = to_double(at_height(body.travel, body.rise)) * ticks_per_second,
              .heading = to_double(body.heading.radians()),
              .swing = to_double(model.body_yaw.radians())};
    if (model.attitude) {
        pose.pitch = to_double(model.attitude->pitch.radians());
        pose.roll = to_double(model.attitude->roll.radians());
    } else {
        pose.pitch = angle_of_sine(to_double(body.pitch));
        // The body's roll is measured from the horizon, and this one about the pitched nose.
        pose.roll = angle_of_sine(to_double(body.roll) / std::cos(pose.pitch));
        if (Models::is_exact[state.karts[kart].model.index()]) {
            move_swing_after_tilt(pose);
        }
    }
    return pose;
}

PoseTrail::PoseTrail(const Race& race, const RaceState& first)
    : kart_count_{race.kart_count()},
      samples_(ticks_kept * kart_count_),
      oldest_{first.tick},
      newest_{first.tick} {
    for (std::vector<GameObject>& objects : objects_) {
        objects.reserve(GameObject::count_max);
    }
    record(race, first);
}

void PoseTrail::record_objects(const Race& race, const RaceState& state) {
    std::vector<GameObject>& objects = objects_[state.tick % ticks_kept];
    objects.clear();
    race.rules().list_objects(race, state, {}, objects);
    // A studio's rules fill these in, and those who draw use them as indices.
    const std::size_t kinds = race.rules().kinds().size();
    std::erase_if(objects, [&](const GameObject& object) { return object.kind >= kinds; });
    for (GameObject& object : objects) {
        object.owner = object.owner < kart_count_ ? object.owner : std::nullopt;
        object.target = object.target < kart_count_ ? object.target : std::nullopt;
    }
    std::ranges::sort(objects, {}, &GameObject::id);
}

void PoseTrail::record(const Race& race, const RaceState& state) {
    if (state.tick < oldest_) {
        return;
    }
    if (state.tick > newest_ + 1) {
        oldest_ = state.tick;
    }
    // A rollback may end the race sooner than was foreseen.
    newest_ = state.over() ? state.tick : std::max(newest_, state.tick);
    oldest_ = std::max(oldest_, newest_ - std::min(newest_, ticks_kept - 1));
    for (std::size_t kart = 0; kart < kart_count_; ++kart) {
        Sample sample{.pose = pose_of(race, state, kart),
                      .recovery_ticks = state.karts[kart].progress.recovery_ticks};
        if (sample.recovery_ticks > 0) {
            const bool goes_on =
                state.tick > oldest_ && follows(samples_[slot(state.tick - 1, kart)], sample);
            sample.set_down = goes_on ? samples_[slot(state.tick - 1, kart)].set_down : state.tick;
        }
        samples_[slot(state.tick, kart)] = sample;
    }
    record_objects(race, state);
}

PoseTrail::Sample PoseTrail::at(double tick, std::size_t kart) const {
    tick = std::clamp<double>(tick, oldest_, newest_);
    const auto next = static_cast<std::uint32_t>(std::ceil(tick));
    const Sample& after = samples_[slot(next, kart)];
    if (tick == next || after.set_down == next) {
        return after;
    }
    Pose back = samples_[slot(next - 1, kart)].pose - after.pose;
    // A pivot ends by moving half a turn from the swing to the heading, and the body must not go round.
    back.swing = wrapped(back.heading + back.swing) - back.heading;
    return {after.pose + back * (next - tick), after.set_down, after.recovery_ticks};
}

}  // namespace kartstep
