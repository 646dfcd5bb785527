#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "handling/body.hpp"
#include "handling/dkr_exact/game_math.hpp"
#include "handling/fields.hpp"
#include "track/dkr/terrain.hpp"

// The game's own chassis, which its car and its plane share: four spheres, from which the position and the
// attitude are measured back after each move. Lengths are in the game's units, velocities in units per
// sixtieth of a second, and timers in sixtieths. At heading 0 the nose points along -Z.

namespace kartstep::dkr {

enum class Hit : std::uint8_t { none, oil, blast, squash, bubble };
inline constexpr std::array<std::string_view, 5> hit_names{"none", "oil", "blast", "squash", "bubble"};

/// A plain spin is none of the game's hits.
[[nodiscard]] constexpr Hit hit_of(Mishap mishap) {
    constexpr std::array hits{Hit::oil, Hit::none, Hit::blast, Hit::squash, Hit::bubble};
    return hits[static_cast<std::size_t>(mishap)];
}

/// The controller, with the stick from -70 to 70.
struct Pad {
    bool a = false;
    bool b = false;
    bool r = false;
    int x = 0;
    int y = 0;
};

/// All that goes into one tick. Boosts and hits are put into the state before it.
struct Tick {
    /// The countdown's value while the cars settle.
    static constexpr int settling = 100;

    Pad pad;
    int bananas = 0;
    int countdown = 0;  ///< Sixtieths left before the start.
    Cheats cheats;
    Float32 ceiling = f32(Terrain::extent);  ///< The height that a plane cannot pass.

    // Rules of our own, for what the game's tracks lack. At 1 they change nothing.
    /// For each wheel, from its material's speed factor, unless all are 1.
    std::optional<std::array<Float32, 4>> drag_factors;
    Float32 air_gravity_factor = 1_f32;  ///< From a track's own gravity.
    Float32 pace = 1_f32;  ///< From effects. It scales the move over the ground, unknown to the vehicle.

    constexpr void scale_drag(std::size_t wheel, Fixed factor) {
        if (factor != 1_fx && Float32::from_fixed(factor) != 1_f32) {
            drag_factors = drag_factors.value_or(std::array{1_f32, 1_f32, 1_f32, 1_f32});
            (*drag_factors)[wheel] = Float32::from_fixed(factor);
        }
    }

    [[nodiscard]] constexpr Float3 paced(const Float3& velocity) const {
        return pace == 1_f32 ? velocity : Float3{velocity.x * pace, velocity.y, velocity.z * pace};
    }
    [[nodiscard]] constexpr Float3 unpaced(const Float3& velocity) const {
        return pace == 1_f32 ? velocity : Float3{velocity.x / pace, velocity.y, velocity.z / pace};
    }
};

[[nodiscard]] Pad pad_of(Input input);

/// The game counts the last 78 sixtieths, and settles its cars before that.
[[nodiscard]] constexpr int countdown_at(int ticks_left) {
    return ticks_left < 40 ? 2 * ticks_left : Tick::settling;
}

/// What the car and the plane both take from the cartridge. Only `accel` is known to be the game's.
struct ChassisTuning {
    std::array<Float32, 14> accel{0.10_f32, 0.12_f32, 0.15_f32, 0.17_f32, 0.19_f32, 0.21_f32, 0.25_f32,
                                  0.28_f32, 0.29_f32, 0.30_f32, 0.32_f32, 0.34_f32, 0.34_f32, 0.34_f32};
    Float32 weight = 1_f32;
    Float32 handling = 1_f32;
    /// Front left, front right, rear left and rear right.
    std::array<Float3, 4> wheels{
        {{-10_f32, {}, -12_f32}, {10_f32, {}, -12_f32}, {-10_f32, {}, 12_f32}, {10_f32, {}, 12_f32}}};
    std::array<Float32, 4> radii{10_f32, 10_f32, 10_f32, 10_f32};

    /// Units per sixtieth that falling gains in each sixtieth.
    [[nodiscard]] constexpr Float32 gravity() const { return f32(f64(weight) * 0.45_f64); }

    /// The table at a speed, before the factors of the car or the plane.
    [[nodiscard]] Float32 engine(Float32 speed) const;

    friend constexpr bool operator==(const ChassisTuning&, const ChassisTuning&) = default;

    static constexpr void describe(auto& self, auto&& visit) {
        const auto each = [&](const Field& field, auto& values, auto part) {
            for (std::size_t i = 0; i < values.size(); ++i) {
                visit(field.at(i), part(values[i]));
            }
        };
        const auto whole = [](auto& value) -> auto& { return value; };
        const auto offset = [](std::string_view name, std::string_view help) {
            return field::float32(name, -100_f32, 100_f32, help);
        };
        each(field::float32("accel", {}, 2_f32, "engine force at speeds 0 to 13"), self.accel, whole);
        visit(field::float32("weight", 0.05_f32, 20_f32,
                             "ours: scales gravity, and the heavier of two karts gives way less"),
              self.weight);
        visit(field::float32("handling", 0.05_f32, 10_f32, "ours: scales the turn rate"), self.handling);
        each(offset("wheel.x",
                    "ours: units to the right, for the front left, front right, rear left and rear right "
                    "sphere; offsets that do not sum to 0 make it creep"),
             self.wheels, [](auto& wheel) -> auto& { return wheel.x; });
        each(offset("wheel.y", "ours: units up; offsets that are not level make it tip"), self.wheels,
             [](auto& wheel) -> auto& { return wheel.y; });
        each(offset("wheel.z", "ours: units to the rear"), self.wheels,
             [](auto& wheel) -> auto& { return wheel.z; });
        each(field::float32("wheel.radius", 1_f32, 100_f32, "ours: units, of which a metre has 24"),
             self.radii, whole);
    }
};

/// In m/s².
[[nodiscard]] constexpr Fixed gravity_of(const ChassisTuning& tuning) {
    return tuning.gravity().to_fixed() * (60 * 60) / units_per_metre;
}

/// A state's velocity stays far below this, in a race.
[[nodiscard]] constexpr Field velocity_field(std::string_view name) {
    return field::float32(name, -4096_f32, 4096_f32);
}
[[nodiscard]] constexpr Field angle_field(std::string_view name) {
    return field::integer(name, -half_turn, half_turn - 1);
}

struct Chassis {
    Float3 position;  ///< The middle of the wheels.
    std::int16_t heading = 0;
    std::int16_t pitch = 0;           ///< Positive is nose up.
    std::int16_t roll = 0;            ///< Positive is right side up.
    std::uint8_t contacts = 0b1111;   ///< Bit i: wheel i is down.
    std::array<Ground, 4> grounds{};  ///< Under each wheel that is down.
    std::array<Float3, 4> centres{};  ///< Where each wheel ended the last tick.

    /// As the game starts a race: the wheels' first sweep comes down from above.
    [[nodiscard]] static Chassis at(const Float3& position, int heading);

    [[nodiscard]] constexpr bool is_down(std::size_t wheel) const { return (contacts >> wheel & 1) != 0; }
    /// Whether the ground of highest rank under the wheels is a zipper.
    [[nodiscard]] bool is_on_zipper() const;

    /// Places the wheels round the position, with the nose toward `face`, and collides them.
    [[nodiscard]] Collision collide(const ChassisTuning& tuning, int face, const Terrain& terrain,
                                    Work& work);

    /// Takes the position from the wheels and, if `tilts`, the pitch and the roll. Returns the angle by which
    /// they have been twisted from `face`.
    [[nodiscard]] int measure(int face, bool tilts);

    friend constexpr bool operator==(const Chassis&, const Chassis&) = default;

    static constexpr void describe(auto& self, auto&& visit) {
        const auto coordinate = [](std::string_view name) {
            return field::float32(name, -f32(2 * Terrain::extent), f32(2 * Terrain::extent));
        };
        visit(coordinate("x"), self.position.x);
        visit(coordinate("y"), self.position.y);
        visit(coordinate("z"), self.position.z);
        visit(angle_field("heading"), self.heading);
        visit(angle_field("pitch"), self.pitch);
        visit(angle_field("roll"), self.roll);
        visit(field::integer("contacts", 0, 0b1111), self.contacts);
        for (std::size_t wheel = 0; wheel < self.centres.size(); ++wheel) {
            visit(field::choice("ground", ground_names).at(wheel), self.grounds[wheel]);
            visit(coordinate("centre.x").at(wheel), self.centres[wheel].x);
            visit(coordinate("centre.y").at(wheel), self.centres[wheel].y);
            visit(coordinate("centre.z").at(wheel), self.centres[wheel].z);
        }
    }
};

/// What a move met.
struct Touch {
    Collision collision;
    bool crashed = false;
};

// What the car and the plane do alike.

inline constexpr Float32 speed_limit = 50_f32;
inline constexpr int zipper_sixtieths = 45;
inline constexpr int bubble_sixtieths = 120;
/// No timer is set to more: a minute.
inline constexpr int sixtieths_max = 3600;

[[nodiscard]] constexpr Float32 within_speed_limit(Float32 velocity) {
    return std::clamp(velocity, -speed_limit, speed_limit);
}

/// `value` a `divisor`th of the way to `target`, and at least one step.
[[nodiscard]] constexpr std::int8_t eased(int value, int target, int divisor) {
    const int step = (target - value) / divisor;
    return static_cast<std::int8_t>(value + (step != 0 ? step : std::clamp(target - value, -1, 1)));
}

/// What bananas add to the engine's factor of 1.
[[nodiscard]] Float32 banana_bonus(int bananas, Cheats cheats);

/// Whether a nose toward `face` meets a wall within 45° of head-on.
[[nodiscard]] bool is_head_on(const Float3& wall_normal, int face);

/// Sixtieths of a boost of level 1 to 3.
[[nodiscard]] constexpr std::int16_t boost_sixtieths(int level) {
    return static_cast<std::int16_t>(15 + 20 * level);
}

[[nodiscard]] constexpr Angle to_angle(int game_angle) {
    return Angle::from_raw(std::int64_t{game_angle} * 65536);
}

}  // namespace kartstep::dkr
