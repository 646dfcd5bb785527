#pragma once

#include <cstdint>
#include <cstdlib>

#include "tests/handling/exact/reference_vehicle.hpp"

namespace kartstep::test::game {

struct Car : Vehicle {
    double u = 0;
    double push_x = 0;
    double push_z = 0;
    int d = 0;
    int yaw = 0;
    int swing = 0;
    int air_steer = 0;
    int air_aim = 0;
    int strain = 0;
    int pivot = 0;
    int crash = 0;
    int crash_turn = 0;
    int squash = 0;
    int shake = 0;
    int clock = 0;
    std::uint32_t seed = 0;
    Hit hit = Hit::none;
    bool pressed_before = false;
    bool a_before = false;
    int wheels_down = 3;
    Contacts contacts{{Surface::road, Surface::road, Surface::road, Surface::road}};

    void step(Inputs inputs, const Track& track) {
        in_ = inputs;
        prepare();
        steer_and_pedal();
        take_hit();
        const int aim = spin != 0 ? spinning() : wheels_down > 0 ? driving() : flying();
        move(aim, track);
    }

private:
    void draw() {
        const std::uint32_t n =
            static_cast<std::uint32_t>(static_cast<std::int32_t>(seed) >> 1) ^ ((seed & 0xfffff) << 12);
        seed = n ^ (n >> 20);
    }

    void prepare() {
        z = in_.boost != 0 ? in_.boost : z;
        hit = in_.hit != Hit::none ? in_.hit : hit;
        v = limited(v);
        l = limited(l);
        u = limited(u);
        if (in_.countdown != 0) {
            draw();
        }
        g_ = gravity();
        if (u < 4 && wheels_down > 2) {
            tumble = false;
        }
        ++clock;
        fresh_ = in_.a && !a_before;
        a_before = in_.a;
        if (in_.countdown == 100 || tumble || bubble > 0) {
            in_.release();
            fresh_ = false;
            s = 0;
        }
        if (bubble > 0) {
            bubble -= 2;
            v = fl(v * 0.9F);
            u = std::min(u, 2.0);
        }
        if (in_.countdown != 0) {
            in_.release();
        }
        in_.a = in_.a && crash == 0;
        if (clock % 32 < 2) {
            draw();
        }
    }

    void steer_and_pedal() {
        int& x = in_.x;
        if (d == 0) {
            strain = 0;
        } else {
            strain = d < 0 && x >= 26    ? std::max(strain + 2, 0)
                     : d > 0 && x <= -26 ? std::min(strain - 2, 0)
                                         : 0;
            if (std::abs(strain) > 80) {
                spin = -d;
                d = 0;
            }
            x = std::clamp(x, -50, 50);
            x = (x * d > 0 ? x >> 2 : x) + 60 * d;
        }
        s = towards(s, x, 4);
        t = in_.a ? 1 : t > 0 ? fl(t - 0.1) : t;
        if (in_.b && b < 1) {
            b = fl(b + 0.2);
        } else if (!in_.b && b > 0.05) {
            b = fl(b - 0.1);
        }
    }

    void take_hit() {
        if (squash > 0) {
            squash -= 2;
            t = 0;
        }
        if (hit == Hit::oil) {
            spin = 2;
            yaw = 4098;
        } else if (hit == Hit::squash) {
            if (squash != 0) {
                return;
            }
            squash = 60;
        } else if (hit == Hit::blast) {
            tumble = true;
            v = in_.bananas == 0 ? 0 : fl(v / 4);
            u = fl(u + (in_.bananas == 0 ? 10.5 : 8.5));
        } else if (hit == Hit::bubble) {
            bubble = 120;
            v = fl(v / 2);
        }
        if (hit == Hit::blast || hit == Hit::bubble) {
            in_.bananas = std::max(in_.bananas - 2, 0);
        }
        hit = Hit::none;
    }

    int spinning() {
        v = fl(v * 0.97);
        l = 0;
        s = 0;
        u = fl(u - 2 * g_);
        const int was = yaw;
        yaw = wrap(yaw + 2560 * sign(spin));
        if (spin > 0 && was < 0 && yaw > 0) {
            --spin;
            spin = spin == 1 && in_.x > 50 ? 0 : spin;
        } else if (spin < 0 && was > 0 && yaw < 0) {
            spin = 0;
        }
        return yaw;
    }

    void spin_turn() {
        if (pivot == 0 && v > 2 && in_.r && std::abs(in_.x) > 50) {
            pivot = sign(in_.x);
        }
        if (pivot == 0) {
            return;
        }
        in_.a = false;
        in_.b = true;
        in_.y = -70;
        const int was = yaw;
        yaw = wrap(yaw + 3072 * pivot);
        if (pivot > 0 ? was >= 0 && yaw < 0 : was <= 0 && yaw > 0) {
            heading = wrap(heading + (pivot > 0 ? 32767 : 32768));
            pivot = 0;
            yaw = 0;
            v = -v;
        }
    }

    /// Steps 7 to 10. Returns the aim.
    int turn() {
        swing -= (swing - 8192 * d) >> 3;
        const int rate = !in_.b ? 6 : d == 0 ? 12 : 18;
        const int n = v < -0.3 ? s * rate : v > 0.3 ? -s * rate : 0;
        heading = wrap(heading - whole(fl(n * p.handling)));
        const double a = std::max(fl((std::abs(v) > 1.8 ? 1.8F : std::abs(v)) - 0.2), 0.0);
        int aim = (v > 0 ? s : -s) * whole(fl(a * (d != 0 ? 68 : 58)));
        if (v < -4 && (std::abs(aim) > 5120 || d != 0)) {
            aim += sign(aim) * 400 * (clock % 8 >= 4 ? 7 - clock % 8 : clock % 8);
        }
        return aim;
    }

    int driving() {
        const double q = fl(v * std::abs(v));
        if (b > 0.4) {
            if (clock % 8 < 2) {
                draw();
                shake = static_cast<int>((seed + 25U) % 51U) - 25;
            }
            in_.x += shake;
        }
        spin_turn();
        if (d == 0 && in_.r && v < -3 && std::abs(in_.x) > 15) {
            d = sign(in_.x);
        }
        d = v > -2 || !in_.r ? 0 : d;
        if (fresh_ && in_.countdown > 0 && in_.countdown < 30 && !pressed_before) {
            z = in_.countdown <= 14 ? 20 : (38 - in_.countdown) >> 1;
        }
        pressed_before = pressed_before || (fresh_ && in_.countdown < 80);
        double m = multiplier(in_.countdown != 0 ? 0 : 1, in_.bananas);
        m = d != 0 ? fl(m * 1.1) : m;
        int aim = turn();

        constexpr std::array drags{0.004F, 0.007F, 0.01F, 0.004F, 0.01F, 0.004F};
        constexpr std::array retentions{0.8F, 0.85F, 0.85F, 0.5F, 0.5F, 0.84F};
        double k = 0;
        double r = 0;
        int counted = 0;
        for (const std::optional<Surface>& surface : contacts.surfaces) {
            if (surface) {
                k = fl(k + drags[static_cast<std::size_t>(*surface)]);
                r = fl(r + retentions[static_cast<std::size_t>(*surface)]);
                ++counted;
            }
        }
        k = fl(k / counted);
        r = fl(r / counted);
        z = z == 0 && std::ranges::max(contacts.surfaces) == Surface::zipper ? 45 : z;

        if (v <= -2 && d == 0) {
            l = fl(l + fl(fl(v * in_.x) / p.slip));
        }
        if (v > -3) {
            const double f = std::max(fl(-v - 2), 0.0);
            aim = whole(fl(aim * f));
            r = fl((1 - f) * 0.7 + fl(r * f));
        }
        l = fl(fl(l * r) * std::abs(cos(roll)));
        if (const auto on_stone = std::ranges::count(contacts.surfaces, std::optional{Surface::stone});
            on_stone > 0) {
            l = 0;
            m = fl(m * p.stone[static_cast<std::size_t>(on_stone - 1)]);
        }
        v = !in_.a && q < 1 ? fl(v - 8 * fl(v * k)) : fl(v - fl(q * k));
        engine(m);
        u = fl(u - 2 * g_);
        slope();
        air_steer = s;
        air_aim = aim;
        return aim;
    }

    void engine(double m) {
        double e = fl(fl(table() * 1.7) * m);
        if (z <= 0) {
            z = 0;
        } else if (in_.countdown == 0) {
            t = 1;
            e = e == 0 ? 0 : 2;
            z -= 2;
        }
        if (v > -2 && v < 3 && in_.b && !in_.a && in_.y < -25) {
            v = fl(v + fl((3 - v) * 0.15));
            b = 0;
        }
        v = fl(v - fl(e * t));
        v = std::abs(v) < 0.04 ? 0 : v;
        const double w = fl(fl(b * e) * 0.32);
        v = v < 0 ? std::min(fl(v + w), 0.0) : std::max(fl(v - w), 0.0);
    }

    void slope() {
        if (in_.countdown == 0 && b < 0.9) {
            const double rise = -sin(-pitch);
            double c = rise >= 0 ? 0 : std::max(fl(-rise - 0.3), 0.0);
            c = c > 0.1 ? 0.1F : c;
            v = fl(v + 2 * fl(g_ * fl(rise / fl(4 - fl(35 * c)))));
        }
    }

    int flying() {
        z = z > 0 ? z - 2 : 0;
        heading = wrap(v > 0.3 ? heading + 6 * s : heading - 6 * air_steer);
        if (z != 0 && v > -20) {
            v = fl(v - 1.6);
        }
        const int y = std::abs(in_.y) < 50 ? 0 : in_.y;
        pitch = wrap(pitch + (gap(mod(-64 * y, 65536), pitch) >> 3));
        u = fl(u - 2 * (u * 0.025));
        double w = tumble ? 0.45F : g_;
        w = y > 50 ? fl(w * 1.33) : y < -50 ? fl(w * 0.53) : w;
        u = fl(u - (z != 0 ? w : 2 * w));
        return air_aim;
    }

    void move(int aim, const Track& track) {
        yaw = wrap(yaw + 2 * std::clamp(gap(aim, yaw) >> 2, -750, 750));
        const int face = wrap(heading + yaw);
        const int a = heading + swing;
        Vector velocity{fl(fl(cos(a) * l) + fl(sin(a) * v)), u, fl(fl(cos(a) * v) - fl(sin(a) * l))};
        if (crash != 0) {
            velocity = along(velocity, {push_x, 0, push_z}, 1);
        }
        const Vector old = position;
        const int old_roll = roll;
        position = along(position, velocity, 2);

        std::array<Vector, 4> moved = targets(face);
        contacts = track.collide(centres, moved, p.radii, in_.surface);
        centres = moved;
        wheels_down = static_cast<int>(std::ranges::count_if(
            contacts.surfaces, [](const auto& surface) { return surface.has_value(); }));
        if (contacts.wall) {
            const Vector n = *contacts.wall;
            const double c = std::abs(fl(v * 1.075));
            if (c > 4 && std::abs(wrap(atan(fl(n[0] * 255), fl(n[2] * 255)) - face)) < 8192) {
                crash = 7;
                push_x = fl(n[0] * c);
                push_z = fl(n[2] * c);
                v = fl(v * 0.15);
                l = 0;
            }
        }
        int twist = look_back(face, !contacts.wall);
        crash_turn = crash == 7 && twist != 0 ? 2048 * sign(twist) : crash_turn;
        twist = crash != 0 ? crash_turn : twist;
        if (std::abs(twist) > 500) {
            d = 0;
            swing = (7 * swing) >> 3;
            yaw = (7 * yaw) >> 3;
        }
        heading = wrap(face + (twist >> 2) - yaw);
        pitch = std::clamp(pitch, -13312, 13312);
        roll = std::clamp(roll, -13312, 13312);
        feed_back(measured_since(old), old_roll);
    }

    void feed_back(Vector measured, int old_roll) {
        u = measured[1];
        measured[1] = 0;
        const auto pulled = [](double from, double to) {
            const double e = fl(from - to);
            return e > 0.5 ? fl(from - (e - 0.5)) : e < -0.5 ? fl(from - (e + 0.5)) : from;
        };
        if (crash != 0) {
            crash = std::max(crash - 2, 0);
        } else {
            const Rows rows = in(heading + swing, pitch, old_roll);
            v = pulled(v, dot(rows[2], measured));
            l = pulled(l, dot(rows[0], measured));
        }
        if (v > -3 && v < 0.5) {
            draw();
        }
    }

    // These last for one tick.
    Inputs in_;
    double g_ = 0;
    bool fresh_ = false;
};

}  // namespace kartstep::test::game
