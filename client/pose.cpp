#include "client/pose.hpp"

#include <algorithm>
#include <numbers>

#include "race/progress.hpp"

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

}  // namespace

std::array<double, 4> Pose::rotation() const {
    constexpr Real3 up{0, 1, 0};
    constexpr Real3 right{-1, 0, 0};
    constexpr Real3 back{0, 0, -1};
    return turned(turned(turned(turned({0, 0, 0, 1}, up, heading), right, pitch), back, roll), up, swing);
}

Pose operator+(const Pose& a, const Pose& b) {
    return {a.position + b.position, a.velocity + b.velocity, wrapped(a.heading + b.heading),
            a.pitch + b.pitch,       a.roll + b.roll,         wrapped(a.swing + b.swing)};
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
    const double pitch = angle_of_sine(to_double(body.pitch));
    return {
        .position = to_double(body.position),
        .velocity = to_double(at_height(body.travel, body.rise)) * ticks_per_second,
        .heading = to_double(body.heading.radians()),
        .pitch = pitch,
        // The body's roll is measured from the horizon, and this one about the pitched nose.
        .roll = angle_of_sine(to_double(body.roll) / std::cos(pitch)),
        .swing = to_double(readout(race.vehicle(kart).tuning, state.karts[kart].model).body_yaw.radians())};
}

PoseTrail::PoseTrail(const Race& race, const RaceState& first)
    : kart_count_{race.kart_count()},
      samples_(ticks_kept * kart_count_),
      oldest_{first.tick},
      newest_{first.tick} {
    record(race, first);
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
        const std::uint32_t left = state.karts[kart].progress.recovery_ticks;
        samples_[slot(state.tick, kart)] = {pose_of(race, state, kart),
                                            left > 0 ? state.tick + left - race.physics().recovery_ticks : 0};
    }
}

PoseTrail::Sample PoseTrail::at(double tick, std::size_t kart) const {
    tick = std::clamp<double>(tick, oldest_, newest_);
    const auto next = static_cast<std::uint32_t>(std::ceil(tick));
    const Sample& after = samples_[slot(next, kart)];
    if (tick == next || after.set_down == next) {
        return after;
    }
    const Pose& before = samples_[slot(next - 1, kart)].pose;
    return {after.pose + (before - after.pose) * (next - tick), after.set_down};
}

}  // namespace kartstep
