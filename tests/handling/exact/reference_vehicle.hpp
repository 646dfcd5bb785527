#pragma once

#include <cstdint>
#include <cstdlib>

#include "tests/handling/exact/reference_track.hpp"

// What the reference's car and plane share.

namespace kartstep::test::game {

enum class Hit : std::uint8_t { none, oil, blast, squash, bubble };

struct Parameters {
    std::array<double, 14> accel{};
    double weight = 0;
    double handling = 0;
    double slip = 0;
    std::array<double, 4> stone{};
    std::array<Vector, 4> offsets{};
    std::array<double, 4> radii{};
    double ceiling = 0;
    bool vitamin_b = false;
    bool bogus_bananas = false;
};

struct Inputs {
    bool a = false;
    bool b = false;
    bool r = false;
    int x = 0;
    int y = 0;
    Surface surface = Surface::road;
    int bananas = 0;
    int boost = 0;
    Hit hit = Hit::none;
    int countdown = 0;

    void release() {
        a = b = r = false;
        x = y = 0;
    }
};

inline double limited(double velocity) {
    return std::clamp(velocity, -50.0, 50.0);
}

inline int towards(int from, int to, int divisor) {
    return from + sign(to - from) * std::max(std::abs(to - from) / divisor, 1);
}

struct Vehicle {
    Parameters p;
    Vector position{};
    int heading = 0;
    int pitch = 0;
    int roll = 0;
    std::array<Vector, 4> centres{};
    double v = 0;
    double l = 0;
    double t = 0;
    double b = 0;
    int z = 0;
    int s = 0;
    int spin = 0;
    int bubble = 0;
    bool tumble = false;

    void start(const Parameters& parameters, const Vector& at, int angle) {
        p = parameters;
        position = at;
        heading = angle;
        centres.fill({at[0], fl(at[1] + 30), at[2]});
    }

protected:
    [[nodiscard]] double gravity() const { return bubble > 0 ? -0.02F : fl(p.weight * 0.45); }

    [[nodiscard]] double multiplier(double base, int bananas) const {
        const int n = std::min(bananas, p.vitamin_b ? 20 : 10);
        return fl(base + fl((p.bogus_bananas ? -n : n) * double{0.025F}));
    }

    [[nodiscard]] double table() const {
        const double speed = std::min(std::abs(v), 12.0);
        const auto i = static_cast<std::size_t>(speed);
        const double f = speed - std::floor(speed);
        return fl(fl(p.accel[i + 1] * f) + p.accel[i] * (1 - f));
    }

    [[nodiscard]] std::array<Vector, 4> targets(int face) const {
        const Rows rows = out(face, pitch, roll);
        std::array<Vector, 4> placed{};
        for (std::size_t i = 0; i < 4; ++i) {
            for (std::size_t k = 0; k < 3; ++k) {
                placed[i][k] = fl(dot(rows[k], p.offsets[i]) + position[k]);
            }
        }
        return placed;
    }

    /// Steps 4.4 to 4.7, without the clamp. Returns the twist.
    int look_back(int face, bool tilts) {
        for (std::size_t k = 0; k < 3; ++k) {
            position[k] = fl(fl(fl(fl(centres[0][k] + centres[1][k]) + centres[2][k]) + centres[3][k]) / 4);
        }
        const Rows rows = in(face, pitch, roll);
        const auto seen = [&](const Vector& row) {
            const double origin = dot(row, {-position[0], -position[1], -position[2]});
            return std::array{fl(dot(row, centres[0]) + origin), fl(dot(row, centres[1]) + origin),
                              fl(dot(row, centres[2]) + origin), fl(dot(row, centres[3]) + origin)};
        };
        const auto [xs, ys, zs] = std::array{seen(rows[0]), seen(rows[1]), seen(rows[2])};
        if (tilts) {
            pitch = wrap(pitch + atan(fl(zs[2] - zs[0]), fl(ys[2] - ys[0])) - 16384);
            roll = wrap(roll + 16384 - atan(fl(xs[1] - xs[0]), fl(ys[1] - ys[0])));
        }
        return wrap(
            atan(fl(fl(xs[0] + xs[1]) - fl(xs[2] + xs[3])), fl(fl(zs[0] + zs[1]) - fl(zs[2] + zs[3]))) +
            32768);
    }

    [[nodiscard]] Vector measured_since(const Vector& old) const {
        return along({}, along(position, old, -1), 0.5);
    }
};

}  // namespace kartstep::test::game
