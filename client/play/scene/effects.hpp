#pragma once

#include <array>
#include <deque>
#include <vector>

#include "client/play/scene/camera.hpp"
#include "client/play/scene/models.hpp"

namespace kartstep::play::scene {

/// Metres for each unit of a kart's model. It makes a car as wide as the sphere that it collides as.
inline constexpr float kart_scale = 0.75F;

/// What the view remembers of a kart from frame to frame.
struct KartMotion {
    SceneKart kart;
    float travelled = 0;  ///< Metres, which turn the wheels.
    Spring steering;
    float particles_due = 0;
    std::array<std::optional<vec3>, 2> mark_ends;  ///< Where each rear wheel's skid mark has got to.

    /// Of the ground under it.
    [[nodiscard]] mat4 frame() const {
        return placement(kart.position - kart.up * KARTSTEP_RIDE_HEIGHT, kart.forward, kart.up, kart_scale);
    }
};

/// Faces for `Pattern::sprite`.
class Sprites {
public:
    explicit Sprites(const Camera& camera);

    /// Faces the camera. `glow` is 1 to add light and 0 to cover.
    void spot(vec3 centre, float radius, vec4 colour, float glow);
    /// An ellipse with those half axes.
    void patch(vec3 centre, vec3 across, vec3 along, vec4 colour, float glow = 0);
    /// Soft at its sides only.
    void strip(vec3 from, vec3 to, vec3 across, vec4 colour, float glow = 0);
    /// A glowing strip that faces the camera.
    void streak(vec3 from, vec3 to, float radius, vec4 colour);

    /// A glowing ellipse with those half axes.
    void hoop(vec3 centre, vec3 across, vec3 along, float thickness, vec4 colour);
    /// A glowing circle that faces the camera.
    void ring(vec3 centre, float radius, float thickness, vec4 colour);

    std::vector<Face> faces;

private:
    void add(vec3 centre, vec3 across, vec3 along, vec4 colour, vec3 coordinates);

    vec3 eye_;
    vec3 right_;
    vec3 up_;
};

/// Sparks, dust and skid marks.
class Effects {
public:
    void age(float elapsed);
    void emit(const World& world, KartMotion& motion, float elapsed);
    void clear();
    void draw(Sprites& sprites) const;

private:
    struct Particle {
        vec3 position{};
        vec3 velocity{};
        vec4 colour{};
        float lifetime = 0;
        bool spark = false;  ///< Otherwise a puff.
        vec3 streak{};       ///< A spark's length and direction.
        float age = 0;
    };
    struct Mark {
        vec3 from{};
        vec3 to{};
        vec3 across{};
        float age = 0;
    };

    void lay_mark(std::optional<vec3>& end, const World::Ground& ground);
    void throw_up(const SceneKart& kart, const World::Ground& ground, float age);
    [[nodiscard]] float dice() { return scatter(++throws_); }

    std::vector<Particle> particles_;
    std::deque<Mark> marks_;
    std::uint32_t throws_ = 0;
};

/// Lays an ellipse on whatever ground is under `above`.
void lay_patch(Sprites& sprites, const World& world, vec3 above, vec3 forward, vec2 half_size, vec4 colour,
               float glow = 0);

/// What shows of a drift's charge, a slipstream, a shield and a stun.
void draw_conditions(Sprites& sprites, const KartMotion& motion, float time);

/// The flames of a boost, from an exhaust that points along `backward`.
void draw_flame(Sprites& sprites, vec3 exhaust, vec3 backward, float time);

}  // namespace kartstep::play::scene
