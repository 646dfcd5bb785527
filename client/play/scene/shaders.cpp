#include "client/play/scene/shaders.hpp"

#include <string_view>

namespace kartstep::play::scene {
namespace {

constexpr std::string_view common_glsl = R"(
layout(std140) uniform Frame {
    mat4 view_projection;
    mat4 sky_rays;
    mat4 to_track_shadows;
    mat4 to_kart_shadows;
    vec3 eye;
    float time;
};
uniform mat4 model;
uniform vec4 tint;
uniform sampler2D noise;
const vec3 haze = vec3(0.78, 0.87, 0.95);
const vec3 zenith = vec3(0.20, 0.46, 0.88);
)";

constexpr std::string_view surface_vertex_glsl = R"(
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 colour;
layout(location = 3) in vec3 coordinates;
flat out vec3 facing;
out vec4 base;
out vec3 place;
out vec2 metres;
out vec3 to_eye;
out vec3 in_track_shadows;
out vec3 in_kart_shadows;

void main() {
    vec3 world = (model * vec4(position, 1)).xyz;
    to_eye = eye - world;
    facing = normalize(mat3(model) * normal);
    facing = dot(facing, to_eye) < 0.0 ? -facing : facing;
    base = colour;
    place = coordinates;
    vec3 lean = abs(facing);
    metres = lean.y > 0.5 ? world.xz : lean.x > lean.z ? world.zy : world.xy;
    // Looked up a little off the surface, which would otherwise shade itself.
    in_track_shadows = (to_track_shadows * vec4(world + 0.22 * facing, 1)).xyz;
    in_kart_shadows = (to_kart_shadows * vec4(world + 0.06 * facing, 1)).xyz;
    gl_Position = view_projection * vec4(world, 1);
}
)";

constexpr std::string_view surface_fragment_glsl = R"(
uniform sampler2DShadow track_shadows;
uniform sampler2DShadow kart_shadows;
flat in vec3 facing;
in vec4 base;
in vec3 place;
in vec2 metres;
in vec3 to_eye;
in vec3 in_track_shadows;
in vec3 in_kart_shadows;
out vec4 pixel;

float ramp(float from, float to, float x) { return clamp((x - from) / (to - from), 0.0, 1.0); }
// The share of this pixel in which x is under the edge.
float under(float edge, float x) { return clamp((edge - x) / (fwidth(x) + 1e-6) + 0.5, 0.0, 1.0); }
// The share of this pixel that is within the first `width` of each unit of x.
float stripes(float x, float width) {
    float span = fwidth(x) + 1e-4;
    vec2 ends = fract(x) + vec2(-0.5, 0.5) * span;
    vec2 covered = floor(ends) * width + min(fract(ends), width);
    return (covered.y - covered.x) / span;
}
vec4 detail(float size) { return texture(noise, metres / size); }
vec3 mirrored() { return reflect(-normalize(to_eye), facing); }
float glancing() { float f = 1.0 - abs(dot(normalize(to_eye), facing)); return f * f * f; }
float glint(float tightness) { return pow(max(dot(mirrored(), sunward), 0.0), tightness); }

void main() {
    vec3 colour = base.rgb;
    vec3 glow = vec3(0);
    float shine = 0.0;
    float opacity = 1.0;
)";

/// In the order of `Pattern`. Each sets the four variables above.
constexpr std::array<std::string_view, pattern_count> pattern_glsl{
    // road
    R"(
    vec4 grain = detail(7.0);
    colour *= 0.70 + 0.36 * grain.r + 0.22 * grain.g + 0.035 * stripes(place.x / 16.0, 0.5);
    float edge = min(place.y, place.z);
    float kerb = ramp(0.35, 0.5, base.a);
    float lines = under(0.45, edge) * (1.0 - under(0.2, edge)) +
                  0.8 * under(0.2, abs(place.y - place.z)) * stripes(place.x / 8.0, 0.4);
    colour = mix(colour, vec3(0.93), lines);
    colour = mix(colour, mix(vec3(0.95), vec3(0.86, 0.16, 0.14), stripes(place.x / 3.0, 0.5)), under(1.1 * kerb - 0.1, edge) * step(0.01, kerb));
    )",
    // zipper
    R"(
    float arrows = stripes((place.x + 0.9 * abs(place.y)) / 2.5 - 2.0 * time, 0.45);
    colour = vec3(0.45, 0.08, 0.02);
    glow = mix(vec3(0.42, 0.10, 0.0), vec3(0.75, 0.82, 0.15), arrows);
    )",
    // barrier
    R"(
    vec3 panel = mix(vec3(0.96), vec3(0.13, 0.36, 0.80), stripes(place.x / 8.0, 0.5));
    colour = mix(panel, vec3(0.72, 0.72, 0.70), max(under(0.22, place.y), 1.0 - under(0.98, place.y)));
    colour *= 1.1 - 0.3 * stripes(place.x / 4.0, 0.015);
    )",
    // ice
    R"(
    vec4 grain = detail(17.0);
    colour = mix(colour * (0.72 + 0.42 * grain.g), vec3(0.95), 0.6 * (1.0 - grain.b));
    colour = mix(colour, haze, 0.3 * glancing());
    shine = 0.5 * glint(40.0);
    )",
    // grass
    R"(
    vec4 grain = detail(9.0);
    float patches = detail(110.0).g;
    colour *= (0.62 + 0.5 * grain.r + 0.2 * grain.g) * mix(vec3(0.72, 0.86, 0.9), vec3(1.28, 1.12, 1.0), patches);
    )",
    // sand
    R"(
    vec4 grain = detail(11.0);
    colour *= 0.79 + 0.14 * grain.r + 0.14 * grain.g + 0.07 * grain.a;
    )",
    // rough
    R"(
    vec4 grain = detail(8.0);
    colour *= 0.64 + 0.32 * grain.r + 0.32 * grain.g + 0.07 * grain.b;
    )",
    // water
    R"(
    vec4 waves = texture(noise, metres / 30.0 + 0.02 * time);
    colour = mix(colour * (0.75 + 0.35 * waves.g + 0.12 * waves.a), haze, 0.35 * glancing());
    shine = glint(30.0) * waves.a * 0.6;
    )",
    // hazard
    R"(
    float warning = stripes((metres.x + metres.y) / 3.0, 0.4);
    colour = mix(colour * (0.12 + 0.12 * detail(8.0).r), vec3(0.55, 0.08, 0.05), warning);
    glow = vec3(0.3, 0.04, 0.0) * warning;
    )",
    // plain
    "",
    // fence
    R"(
    float frame = max(stripes(place.x / 4.0, 0.028), under(0.08, place.z));
    float wire = max(stripes((place.x + place.y) * 2.0, 0.05), stripes((place.x - place.y) * 2.0, 0.05));
    colour = mix(vec3(0.85), vec3(0.42, 0.46, 0.52), frame);
    opacity = max(frame, 0.04 + 0.5 * wire);
    )",
    // paint
    R"(
    colour *= mix(tint.rgb, vec3(1), base.a);
    glow = 0.1 * colour + 0.12 * glancing() * haze;
    shine = 0.35 * glint(14.0);
    opacity = tint.a;
    )",
    // oil
    R"(
    float swirl = detail(6.0).g;
    float radius = length(place.xy) + 0.5 * (swirl - 0.5);
    colour = colour * (0.3 + 0.6 * max(colour.r, max(colour.g, colour.b))) * 0.7 + 0.16 * ramp(0.1, 0.9, radius) * (0.5 + 0.5 * cos(11.0 * radius + 12.0 * swirl + vec3(0, 2, 4)));
    shine = 0.4 * glint(30.0);
    opacity = 0.96 * under(0.84, radius);
    )",
    // sprite
    R"(
    opacity = base.a * ramp(1.0, 0.25, dot(place.xy, place.xy)) * ramp(0.8, 3.0, length(to_eye));
    pixel = vec4(colour, 1.0 - place.z) * opacity;
    return;
    )",
};

// The result has its opacity multiplied in.
constexpr std::string_view lighting_glsl = R"(
    float away = length(to_eye);
    float sun = max(dot(facing, sunward), 0.0);
    float lit = max(texture(track_shadows, in_track_shadows), ramp(0.75, 1.0, away / track_shadow_reach));
#ifndef FENCE
    lit *= max(texture(kart_shadows, in_kart_shadows), ramp(0.75, 1.0, away / kart_shadow_reach));
#endif
    // The sideways term tells apart walls that the sun does not reach.
    vec3 ambient = mix(vec3(0.47, 0.45, 0.44), vec3(0.56, 0.61, 0.72), 0.5 + 0.5 * facing.y) + 0.06 * facing.x;
    colour = colour * (ambient + vec3(0.66, 0.57, 0.40) * sun * lit) + glow + shine * lit;
    float fog = 1.0 - exp2(-away / 800.0 - away * away / 2.5e6);
    pixel = vec4(mix(colour, haze, fog), 1) * opacity;
}
)";

constexpr std::string_view depth_vertex_glsl = R"(
layout(location = 0) in vec3 position;
void main() { gl_Position = view_projection * (model * vec4(position, 1)); }
)";

constexpr std::string_view sky_vertex_glsl = R"(
layout(location = 0) in vec3 position;
out vec3 ray;
void main() {
    gl_Position = vec4(position.xy, 1, 1);
    ray = (sky_rays * gl_Position).xyz;
}
)";

constexpr std::string_view sky_fragment_glsl = R"(
in vec3 ray;
out vec4 pixel;
void main() {
    vec3 way = normalize(ray);
    float height = max(way.y, 0.0);
    vec3 colour = mix(zenith, haze, exp2(-5.5 * height));
    float cloud = texture(noise, 0.16 * way.xz / (height + 0.16) + 0.002 * time).g;
    vec3 billow = mix(vec3(1), vec3(0.84, 0.88, 0.95), smoothstep(0.62, 0.8, cloud));
    colour = mix(colour, billow, 0.92 * smoothstep(0.52, 0.66, cloud) * smoothstep(0.0, 0.14, height));
    float off_sun = 1.0 - dot(way, sunward);
    pixel = vec4(colour + vec3(1.0, 0.9, 0.7) * 0.002 / (off_sun + 0.001), 1);
}
)";

std::string shader_source(std::initializer_list<std::string_view> parts) {
    // In thousandths, which no locale spells differently.
    const auto number = [](float value) { return std::to_string(static_cast<int>(value * 1000)) + "e-3"; };
    std::string source = "#version 330 core\n";
    source += "const vec3 sunward = vec3(" + number(sunward.x) + ", " + number(sunward.y) + ", " +
              number(sunward.z) + ");\n";
    source += "const float track_shadow_reach = " + number(track_shadow_reach) + ";\n";
    source += "const float kart_shadow_reach = " + number(kart_shadow_reach) + ";\n";
    source += common_glsl;
    for (const std::string_view part : parts) {
        source += part;
    }
    return source;
}

}  // namespace

Program surface_program(Pattern pattern) {
    return {shader_source({surface_vertex_glsl}),
            shader_source({pattern == Pattern::fence ? "#define FENCE\n" : "", surface_fragment_glsl,
                           pattern_glsl[static_cast<std::size_t>(pattern)], lighting_glsl})};
}

Program depth_program() {
    return {shader_source({depth_vertex_glsl}), shader_source({"void main() {}"})};
}

Program sky_program() {
    return {shader_source({sky_vertex_glsl}), shader_source({sky_fragment_glsl})};
}

}  // namespace kartstep::play::scene
