#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "codec/to_double.hpp"
#include "race/game_objects.hpp"
#include "race/race.hpp"
#include "race/state.hpp"

// Karts in floating point, for drawing. Nothing here finds its way back into a race.

namespace kartstep {

struct Real3 {
    double x = 0;
    double y = 0;
    double z = 0;

    friend constexpr bool operator==(Real3, Real3) = default;
    friend constexpr Real3 operator+(Real3 a, Real3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend constexpr Real3 operator-(Real3 a, Real3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend constexpr Real3 operator*(Real3 a, double b) { return {a.x * b, a.y * b, a.z * b}; }
    friend constexpr double dot(Real3 a, Real3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
    friend constexpr Real3 cross(Real3 a, Real3 b) {
        return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
    }
    friend double length(Real3 a) { return std::sqrt(dot(a, a)); }
};

[[nodiscard]] constexpr Real3 to_double(Vec3 v) {
    return {to_double(v.x), to_double(v.y), to_double(v.z)};
}

/// Angles are in radians. Poses add and scale, so that one can also be the difference between two.
struct Pose {
    Real3 position;  ///< Of the sphere's centre.
    Real3 velocity;  ///< Metres a second.
    double heading = 0;
    double pitch = 0;  ///< Positive lifts the nose.
    double roll = 0;   ///< Positive lifts the right side.
    double swing = 0;  ///< The model's `body_yaw`.

    /// The quaternion (x, y, z, w) that turns a level body that faces +Z.
    [[nodiscard]] std::array<double, 4> rotation() const;

    friend bool operator==(const Pose&, const Pose&) = default;
};

/// Angles of sums and differences are from -π to π, so a difference takes the shorter way round.
[[nodiscard]] Pose operator+(const Pose& a, const Pose& b);
[[nodiscard]] Pose operator-(const Pose& a, const Pose& b);
[[nodiscard]] Pose operator*(const Pose& pose, double factor);

[[nodiscard]] Pose pose_of(const Race& race, const RaceState& state, std::size_t kart);

/// The karts' poses and the game's objects in the latest ticks, as they now stand.
class PoseTrail {
public:
    static constexpr std::uint32_t ticks_kept = 64;

    struct Sample {
        Pose pose;
        std::uint32_t set_down = 0;  ///< The tick of the respawn or `place` that it is recovering from, or 0.
        std::uint8_t recovery_ticks = 0;
    };

    PoseTrail(const Race& race, const RaceState& first);

    /// Adds the next tick, or revises one that a rollback ran again. A tick further on starts the trail anew.
    void record(const Race& race, const RaceState& state);

    [[nodiscard]] std::size_t kart_count() const { return kart_count_; }
    [[nodiscard]] std::uint32_t oldest() const { return oldest_; }
    [[nodiscard]] std::uint32_t newest() const { return newest_; }

    /// Between two ticks, or at the nearer end. A kart that is set down does not travel to its new place.
    [[nodiscard]] Sample at(double tick, std::size_t kart) const;
    /// By id, at a tick from `oldest` to `newest`.
    [[nodiscard]] std::span<const GameObject> objects(std::uint32_t tick) const {
        return objects_[tick % ticks_kept];
    }

private:
    void record_objects(const Race& race, const RaceState& state);
    [[nodiscard]] std::size_t slot(std::uint32_t tick, std::size_t kart) const {
        return tick % ticks_kept * kart_count_ + kart;
    }

    std::size_t kart_count_;
    std::vector<Sample> samples_;
    std::array<std::vector<GameObject>, ticks_kept> objects_;
    std::uint32_t oldest_;
    std::uint32_t newest_;
};

}  // namespace kartstep
