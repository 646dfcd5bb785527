#pragma once

#include <cstdlib>

#include "tests/handling/exact/reference_vehicle.hpp"

namespace kartstep::test::game {

/// In open air.
struct Aeroplane : Vehicle {
    Vector velocity{};
    double w = 0;
    int elevator = 0;
    int trick = 0;
    int hold = 0;
    int tap = 0;
    bool halfway = false;
    bool tapped = false;
    bool r_before = false;
    bool fresh_r = false;

    void step(Inputs inputs) {
        in_ = inputs;
        const double g = gravity();
        controls();
        sink(g);
        if (spin != 0) {
            in_.a = false;
            spin -= 2;
            z = 0;
            b = 1;
            tumble = spin > 0;
            pitch = wrap(pitch + (gap(55296, pitch) >> 3));
        } else if (std::abs(trick) == 1) {
            barrel_roll();
        } else if (trick != 0) {
            loop();
        } else {
            steer();
        }
        forces();
        move();
    }

private:
    void lose(double f, const Vector& axis) { velocity = along(velocity, axis, -f); }

    void controls() {
        z = in_.boost != 0 ? in_.boost : z;
        v = limited(v);
        l = limited(l);
        w = std::clamp(w, -400.0, 400.0);  // Our rule, without which it would overflow.
        velocity = {limited(velocity[0]), limited(velocity[1]), limited(velocity[2])};
        fresh_r = in_.r && !r_before;
        r_before = in_.r;
        if (tumble || bubble > 0) {
            in_.release();
            fresh_r = false;
            s = 0;
        }
        if (bubble > 0) {
            bubble -= 2;
            v = fl(v * 0.9F);
            velocity = {fl(velocity[0] * 0.87F), std::min(velocity[1], 2.0), fl(velocity[2] * 0.87F)};
        }
        s = towards(s, in_.x, trick != 0 ? 2 : 4);
        elevator = towards(elevator, in_.y, 8);
        if (in_.hit == Hit::bubble) {
            bubble = 120;
            velocity = {fl(velocity[0] * 0.7), velocity[1], fl(velocity[2] * 0.7)};
        } else if (in_.hit != Hit::none) {
            spin = in_.bananas == 0 ? 60 : 40;
        }
        in_.bananas = std::max(in_.bananas - (in_.hit != Hit::none ? 2 : 0), 0);
        t = in_.a ? std::min(fl(t + 0.02), 1.0) : std::max(fl(t - 0.02), 0.0);
        b = in_.b && (in_.y < -40 || v < 0) ? fl(b + 0.032) : std::max(fl(b - 0.032), 0.0);
        b = b > 1.2 ? 1.2F : b;
        thrust_ = t;
        braking_ = b;
        const Rows rows = out(heading, pitch, 0);
        right_ = {rows[0][0], rows[1][0], rows[2][0]};
        up_ = {rows[0][1], rows[1][1], rows[2][1]};
        back_ = {rows[0][2], rows[1][2], rows[2][2]};
    }

    void sink(double g) {
        const Vector order{velocity[0], velocity[2], velocity[1]};
        double k = fl(1 - std::clamp(fl(fl(std::sqrt(dot(order, order))) - 2), 0.0, 4.0) / 4);
        if (const double h = fl((p.ceiling - 50) - position[1]); h < 0 && std::abs(trick) != 2) {
            k = std::min(fl(k + -h / 25), 2.5);
        }
        velocity[1] = fl(velocity[1] - fl(k * g));
    }

    void barrel_roll() {
        thrust_ = 1.2F;
        const int was = roll * trick;
        roll = wrap(roll + 3072 * trick);
        halfway = halfway || was > 0;
        if (was < 0 && roll * trick >= 0 && halfway) {
            trick = 0;
            roll = 0;
        }
    }

    void loop() {
        const int n = sign(trick);
        const int was = pitch * n;
        pitch = hold == 0 ? wrap(pitch + 1536 * n) : pitch;
        hold = in_.r ? std::max(hold - 2, 0) : 0;
        roll -= roll >> 3;
        velocity = along({}, back_, v);
        halfway = halfway || was > 0;
        if (was < 0 && pitch * n >= 0 && halfway) {
            trick = 0;
            pitch = 0;
            z = 10;
        }
        hold = was > 16384 && pitch * n < -16384 && in_.r ? 60 : hold;
    }

    void steer() {
        int n = s * (4096 - std::clamp(std::abs(pitch) - 12288, 0, 4096)) / 4096;
        roll = wrap(roll - (in_.r ? 36 : 20) * n);
        roll -= roll >> 3;
        n = whole(fl(((-roll) >> 6) * (in_.r && in_.b ? 2 : 1) * p.handling));
        heading = wrap(heading - 2 * n);
        lose(fl(fl(v * n) * 0.00015), right_);
        n = whole(fl(elevator * fl(std::clamp(-v, 4.0, 14.0) / 7))) >> 1;
        pitch = wrap(pitch - (pitch >> 3) - (in_.r ? 30 : 19) * n);
        if (tapped && v < -6.5) {
            halfway = false;
            hold = 0;
            trick = in_.y > 40 ? -2 : in_.x > 40 ? -1 : in_.x < -40 ? 1 : 2;
        }
        tapped = false;
    }

    void forces() {
        double e = fl(fl(table() * multiplier(1, in_.bananas)) * 1.8);
        if (z > 0) {
            t = 1;
            e = 2;
        }
        z = z > 0 ? z - 2 : 0;
        lose(fl((thrust_ < 0.4 ? 0.4F : thrust_) * e), back_);
        if (v < 1) {
            lose(-fl(fl(braking_ * e) / 4), back_);
        }
        const double q = fl(v * std::abs(v));
        lose(!in_.a && q < 1 ? 8 * fl(v * 0.004F) : fl(q * 0.004F), back_);
        lose(fl(fl(fl(l * std::abs(l)) * 0.01F) + 4 * fl(l * 0.01F)), right_);
        if (std::abs(trick) == 1) {
            const double a = trick * fl(v * (1.0 / 17) * 1.5);
            lose(fl(cos(roll) * a) * (std::abs(roll) > 16384 ? 2 : 1), right_);
            lose(fl(fl(sin(roll) * a) * 1.5), up_);
        }
        lose(fl(fl(fl(w * std::abs(w)) * 0.02F) + 4 * fl(w * 0.02F)), up_);
    }

    void move() {
        const Vector old = position;
        position = along(position, velocity, 2);
        position[1] = std::min(position[1], p.ceiling);
        centres = targets(heading);
        const int twist = look_back(heading, true);
        heading = wrap(heading + (twist >> 2));
        velocity = measured_since(old);
        const Rows rows = in(heading, pitch, 0);
        l = dot(rows[0], velocity);
        w = dot(rows[1], velocity);
        v = dot(rows[2], velocity);
        if (fresh_r) {
            tapped = tapped || tap != 0;
            tap = tap != 0 ? 0 : 22;
        }
        tap = std::max(tap - 2, 0);
    }

    // These last for one tick.
    Inputs in_;
    double thrust_ = 0;
    double braking_ = 0;
    Vector right_{};
    Vector up_{};
    Vector back_{};
};

}  // namespace kartstep::test::game
