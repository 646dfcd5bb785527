#include "client/play/scene/effects.hpp"

#include <algorithm>
#include <cmath>

namespace kartstep::play::scene {
namespace {

constexpr std::size_t particles_max = 600;
constexpr std::size_t marks_max = 1500;
constexpr float particles_a_second = 45;  ///< From each rear wheel.
constexpr float mark_lifetime = 12;
constexpr float mark_length_min = 0.5F;

bool is_loose(Pattern pattern) {
    return pattern == Pattern::grass || pattern == Pattern::sand;
}

/// Blue, orange and purple for the charges 1 to 3.
vec4 charge_colour(std::uint32_t charge) {
    constexpr std::array colours{rgb(0x2090ff), rgb(0xff7010), rgb(0xd030ff)};
    return colours[std::clamp(charge, 1U, 3U) - 1];
}

vec4 spark_colour(const SceneKart& kart, Pattern ground, float dice) {
    if (kart.drift_charge > 0) {
        return mix(charge_colour(kart.drift_charge), vec4{1}, 0.25F * dice);
    }
    // A kart that can charge keeps its colours for that.
    const bool charges = kart.shape >= KartShape::light_kart;
    return charges || ground == Pattern::ice ? rgb(0xe0f8ff) : mix(rgb(0xff8a1c), rgb(0xffe880), dice);
}

void draw_slipstream(Sprites& sprites, const SceneKart& kart, float time) {
    constexpr std::uint32_t lines = 14;
    const vec3 ahead = unit(kart.velocity, kart.forward);
    const vec3 across = unit(cross(ahead, kart.up), {1, 0, 0});
    for (std::uint32_t line = 0; line < lines; ++line) {
        const float angle = turn * (0.6F * static_cast<float>(line) / (lines - 1) - 0.05F);
        const float passed = glm::fract(3 * time + scatter(line));
        const vec3 out = (across * std::cos(angle) + kart.up * std::sin(angle)) * (0.7F + 0.6F * passed);
        const vec3 head = kart.position - kart.up * 0.35F + out + ahead * (3 - 4.5F * passed);
        sprites.streak(head, head - ahead * 1.3F, 0.02F, rgb(0xe8f4ff, 0.8F * std::sin(passed * turn / 2)));
    }
}

}  // namespace

Sprites::Sprites(const Camera& camera)
    : eye_{camera.eye()},
      right_{unit(cross(camera.forward(), upward), {1, 0, 0})},
      up_{cross(right_, camera.forward())} {}

void Sprites::add(vec3 centre, vec3 across, vec3 along, vec4 colour, vec3 coordinates) {
    const auto corner = [&](float x, float y) {
        return Vertex{centre + across * x + along * y,
                      {0, 127, 0, 0},
                      pack_colour(colour),
                      coordinates * vec3{x, y, 1}};
    };
    faces.push_back({corner(-1, -1), corner(1, -1), corner(1, 1)});
    faces.push_back({corner(-1, -1), corner(1, 1), corner(-1, 1)});
}

void Sprites::spot(vec3 centre, float radius, vec4 colour, float glow) {
    patch(centre, right_ * radius, up_ * radius, colour, glow);
}

void Sprites::patch(vec3 centre, vec3 across, vec3 along, vec4 colour, float glow) {
    add(centre, across, along, colour, {1, 1, glow});
}

void Sprites::strip(vec3 from, vec3 to, vec3 across, vec4 colour, float glow) {
    add((from + to) / 2.F, across, (to - from) / 2.F, colour, {1, 0, glow});
}

void Sprites::streak(vec3 from, vec3 to, float radius, vec4 colour) {
    strip(from, to, unit(cross(to - from, eye_ - from), right_) * radius, colour, 0.5F);
}

void Sprites::ring(vec3 centre, float radius, float thickness, vec4 colour) {
    hoop(centre, right_ * radius, up_ * radius, thickness, colour);
}

void Sprites::hoop(vec3 centre, vec3 across, vec3 along, float thickness, vec4 colour) {
    constexpr int sides = 32;
    const auto point = [&](int side) {
        const float angle = turn * static_cast<float>(side) / sides;
        return centre + across * std::cos(angle) + along * std::sin(angle);
    };
    for (int side = 0; side < sides; ++side) {
        streak(point(side), point(side + 1), thickness, colour);
    }
}

void Effects::age(float elapsed) {
    for (Particle& particle : particles_) {
        particle.age += elapsed;
        particle.position += particle.velocity * elapsed;
        particle.velocity.y -= particle.spark ? 12 * elapsed : 0;
    }
    std::erase_if(particles_, [](const Particle& particle) { return particle.age >= particle.lifetime; });
    for (Mark& mark : marks_) {
        mark.age += elapsed;
    }
    while (!marks_.empty() && (marks_.size() > marks_max || marks_.front().age >= mark_lifetime)) {
        marks_.pop_front();
    }
}

void Effects::emit(const World& world, KartMotion& motion, float elapsed) {
    const SceneKart& kart = motion.kart;
    const bool rolling = kart.grounded && length(kart.velocity) > 3;
    const bool sliding = kart.drift != 0 || kart.spinning;
    motion.particles_due += particles_a_second * std::min(elapsed, 0.2F);
    const int count = static_cast<int>(motion.particles_due);
    motion.particles_due -= static_cast<float>(count);

    for (std::size_t side = 0; side < motion.mark_ends.size(); ++side) {
        const float track = kart.shape == KartShape::runner ? 0.15F : 0.62F;
        const vec3 wheel = motion.frame() * vec4{side == 0 ? track : -track, 0.6F, -0.6F, 1};
        const std::optional<World::Ground> ground = rolling ? world.ground_below(wheel, 1.2F) : std::nullopt;
        if (ground && sliding && kart.shape != KartShape::pod) {
            lay_mark(motion.mark_ends[side], *ground);
        } else {
            motion.mark_ends[side].reset();
        }
        for (int i = 0; ground && (sliding || is_loose(ground->pattern)) && i < count; ++i) {
            throw_up(kart, *ground, static_cast<float>(i) / particles_a_second);
        }
    }
}

void Effects::lay_mark(std::optional<vec3>& end, const World::Ground& ground) {
    const vec3 here = ground.point + ground.normal * 0.03F;
    if (end && distance(*end, here) < mark_length_min) {
        return;
    }
    if (end) {
        marks_.push_back({*end, here, unit(cross(here - *end, ground.normal), {1, 0, 0}) * 0.12F});
    }
    end = here;
}

void Effects::throw_up(const SceneKart& kart, const World::Ground& ground, float age) {
    const auto add = [&](Particle particle) {
        // As if thrown earlier in the frame, so that a slow frame leaves no clumps.
        particle.position = ground.point + upward * 0.1F + (particle.velocity - kart.velocity) * age;
        particle.age = age;
        if (particles_.size() < particles_max && age < particle.lifetime) {
            particles_.push_back(particle);
        }
    };
    const auto spray = [&] { return vec3{dice() - 0.5F, 0.2F + 0.5F * dice(), dice() - 0.5F}; };
    const bool loose = is_loose(ground.pattern);
    if (dice() < 0.4F) {
        const vec4 dust = ground.pattern == Pattern::sand ? rgb(0xf0d9a8, 0.45F) : rgb(0x9fae6c, 0.35F);
        add({.velocity = kart.velocity * 0.7F + spray() * 2.F,
             .colour = loose ? dust : rgb(0xf0f0f4, 0.2F),
             .lifetime = 0.55F});
    }
    for (int i = 0; i < 2 && (!loose || kart.drift_charge > 0) && kart.drift != 0; ++i) {
        const vec3 flight = spray() * 5.F - unit(kart.velocity, {}) * 3.F;
        add({.velocity = kart.velocity + flight,
             .colour = spark_colour(kart, ground.pattern, dice()),
             .lifetime = 0.15F + 0.2F * dice(),
             .spark = true,
             .streak = flight * 0.045F});
    }
}

void Effects::clear() {
    particles_.clear();
    marks_.clear();
}

void Effects::draw(Sprites& sprites) const {
    for (const Mark& mark : marks_) {
        sprites.strip(mark.from, mark.to, mark.across, rgb(0x101014, 0.42F * (1 - mark.age / mark_lifetime)));
    }
    for (const Particle& particle : particles_) {
        const float spent = particle.age / particle.lifetime;
        if (particle.spark) {
            sprites.streak(particle.position, particle.position + particle.streak, 0.022F,
                           particle.colour * vec4{1, 1, 1, 1 - spent * spent});
        } else {
            sprites.spot(particle.position, 0.18F + 0.5F * spent, particle.colour * vec4{1, 1, 1, 1 - spent},
                         0);
        }
    }
}

void lay_patch(Sprites& sprites, const World& world, vec3 above, vec3 forward, vec2 half_size, vec4 colour,
               float glow) {
    if (const std::optional<World::Ground> ground = world.ground_below(above, 6)) {
        const vec3 across = unit(cross(ground->normal, forward), {1, 0, 0});
        sprites.patch(ground->point + ground->normal * 0.05F, across * half_size.x,
                      cross(across, ground->normal) * half_size.y, colour, glow);
    }
}

void draw_conditions(Sprites& sprites, const KartMotion& motion, float time) {
    const SceneKart& kart = motion.kart;
    if (kart.drift_charge > 0) {
        for (const float side : {-0.66F, 0.66F}) {
            const vec3 wheel = motion.frame() * vec4{side, 0.22F, -1, 1};
            const float radius = 0.17F + 0.05F * static_cast<float>(kart.drift_charge) +
                                 0.03F * std::sin(turn * 9 * time + 3 * side);
            sprites.spot(wheel, radius, charge_colour(kart.drift_charge), 0.3F);
            sprites.spot(wheel, radius * 0.35F, vec4{1}, 0.7F);
        }
    }
    if (kart.drafting) {
        draw_slipstream(sprites, kart, time);
    }
    if (kart.shielded) {
        const float radius = 1.05F + 0.03F * std::sin(turn * 2 * time);
        sprites.spot(kart.position - kart.up * 0.15F, radius * 1.2F, rgb(0x60e0ff, 0.3F), 0.5F);
        sprites.ring(kart.position - kart.up * 0.15F, radius, 0.06F, rgb(0x60e0ff, 0.8F));
    }
    for (int star = 0; kart.stunned && star < 4; ++star) {
        const float angle = turn * (time + static_cast<float>(star) / 4);
        sprites.spot(kart.position + vec3{0.4F * std::cos(angle), 0.45F, 0.4F * std::sin(angle)}, 0.09F,
                     rgb(0xffe040), 0.4F);
    }
}

void draw_flame(Sprites& sprites, vec3 exhaust, vec3 backward, float time) {
    constexpr int puffs = 9;
    const float length = 1.15F + 0.2F * std::sin(turn * 11 * time + exhaust.x * 9);
    for (int puff = puffs - 1; puff >= 0; --puff) {
        const float share = static_cast<float>(puff) / puffs;
        sprites.spot(exhaust + backward * length * share, 0.2F * (1.1F - share),
                     mix(rgb(0xff9a20, 0.8F), rgb(0xff3c10, 0.5F), share), 0.45F);
    }
    sprites.spot(exhaust + backward * 0.15F, 0.11F, rgb(0xfff6c8), 0.7F);
}

}  // namespace kartstep::play::scene
