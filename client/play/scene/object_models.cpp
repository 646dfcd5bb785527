#include "client/play/scene/object_models.hpp"

#include <array>
#include <cmath>

#include <glm/ext/matrix_transform.hpp>

#include "client/play/scene/models.hpp"

namespace kartstep::play::scene {
namespace {

constexpr vec4 ember = rgb(0xffa020);

/// Calls `add` with the shape turned to each of `count` even angles about `axis`.
void all_round(Shape& shape, int count, vec3 axis, auto add) {
    for (int step = 0; step < count; ++step) {
        shape.transform = rotate(mat4{1}, turn * static_cast<float>(step) / static_cast<float>(count), axis);
        add(step);
    }
    shape.transform = mat4{1};
}

/// Rods along a circle about Z, between two angles in turns from +X.
void add_arc(Shape& shape, vec3 centre, float radius, vec2 turns, int rods, float thickness, vec4 colour) {
    const auto at = [&](float step) {
        const float angle = turn * glm::mix(turns.x, turns.y, step / static_cast<float>(rods));
        return centre + radius * vec3{std::cos(angle), std::sin(angle), 0};
    };
    for (int rod = 0; rod < rods; ++rod) {
        // They overlap, to close the gaps on the outside of the bend.
        shape.rod(at(static_cast<float>(rod) - 0.15F), at(static_cast<float>(rod) + 1.15F), thickness, colour,
                  6);
    }
}

/// Rounder than `Shape::ball`. `colour_of` is given the band, from the bottom, and the slice.
void add_globe(Shape& shape, vec3 centre, vec3 radii, auto colour_of) {
    constexpr int bands = 8;
    constexpr int slices = 12;
    const auto at = [&](int band, int slice) {
        const float rise = turn / 2 * (static_cast<float>(band) / bands - 0.5F);
        const float angle = turn * static_cast<float>(slice) / slices;
        const float ring = band % bands == 0 ? 0 : std::cos(rise);
        return centre + radii * vec3{ring * std::cos(angle), std::sin(rise), ring * std::sin(angle)};
    };
    for (int band = 0; band < bands; ++band) {
        for (int slice = 0; slice < slices; ++slice) {
            shape.quad(at(band, slice), at(band, slice + 1), at(band + 1, slice + 1), at(band + 1, slice),
                       colour_of(band, slice));
        }
    }
}

void add_plain_globe(Shape& shape, vec3 centre, vec3 radii, vec4 colour) {
    add_globe(shape, centre, radii, [&](int, int) { return colour; });
}

/// A plate that is thickest in the middle. All of its outline must be in sight of `middle`.
void add_badge(Shape& shape, const std::vector<vec2>& outline, vec2 middle, float half_depth, vec4 colour) {
    for (std::size_t corner = 0; corner < outline.size(); ++corner) {
        for (const float side : {-half_depth, half_depth}) {
            shape.triangle({middle, side}, {outline[corner], 0}, {outline[(corner + 1) % outline.size()], 0},
                           colour);
        }
    }
}

void add_box(Shape& shape) {
    constexpr float half = 0.42F;
    shape.box({}, vec3{half}, livery);
    all_round(shape, 4, upward, [&](int) {
        shape.rod({half, -half, half}, {half, half, half}, 0.04F, ivory, 4);
        for (const float y : {-half, half}) {
            shape.rod({-half, y, half}, {half, y, half}, 0.04F, ivory, 4);
        }
        add_arc(shape, {0, 0.14F, half}, 0.14F, {-0.25F, 0.5F}, 6, 0.05F, visor);
        shape.rod({0, 0.02F, half}, {0, -0.12F, half}, 0.05F, visor, 6);
        shape.box({0, -0.25F, half}, vec3{0.05F}, visor);
    });
}

void add_balloon(Shape& shape) {
    add_globe(shape, {0, 0.25F, 0}, {0.48F, 0.56F, 0.48F},
              [](int band, int slice) { return band == 4 && slice % 2 == 0 ? ivory : livery; });
    shape.tube({{{0, -0.42F, 0}, 0.09F}, {{0, -0.28F, 0}, 0.03F}}, 6, dark_livery);
    shape.rod({0, -0.4F, 0}, {0.05F, -0.75F, 0}, 0.012F, ivory, 4);
}

void add_banana(Shape& shape) {
    const auto at = [](float angle) {
        return vec3{0.42F - 0.62F * std::cos(angle), 0.62F * std::sin(angle), 0};
    };
    shape.tube({{at(-1.25F), 0.04F},
                {at(-0.85F), 0.15F},
                {at(-0.3F), 0.19F},
                {at(0.3F), 0.19F},
                {at(0.8F), 0.14F},
                {at(1.1F), 0.05F}},
               6, livery);
    shape.rod(at(1.08F), at(1.35F), 0.05F, rgb(0x6b4a1e));
}

void add_boost(Shape& shape) {
    for (const float y : {-0.3F, 0.1F}) {
        add_badge(shape,
                  {{0, y + 0.45F},
                   {0.48F, y},
                   {0.48F, y - 0.26F},
                   {0, y + 0.14F},
                   {-0.48F, y - 0.26F},
                   {-0.48F, y}},
                  {0, y + 0.29F}, 0.16F, livery);
    }
    shape.tube({{{0, -0.24F, 0}, 0.05F}, {{0, -0.36F, 0}, 0.12F}, {{0, -0.62F, 0}, 0}}, 6, ember);
}

/// A drop, for where it is not spilt on the ground.
void add_slick(Shape& shape) {
    add_plain_globe(shape, {0, -0.15F, 0}, vec3{0.36F}, livery);
    shape.tube({{{0, 0, 0}, 0.32F}, {{0, 0.3F, 0}, 0.12F}, {{0, 0.55F, 0}, 0}}, 12, livery);
    shape.ball({-0.14F, -0.04F, 0.27F}, 0.07F, ivory, 6);
}

void add_missile(Shape& shape) {
    shape.tube({{{0, 0, -0.42F}, 0.11F}, {{0, 0, -0.15F}, 0.17F}, {{0, 0, 0.22F}, 0.16F}}, 10, livery);
    shape.tube({{{0, 0, 0.22F}, 0.16F}, {{0, 0, 0.42F}, 0.1F}, {{0, 0, 0.56F}, 0}}, 10, ivory);
    shape.tube({{{0, 0, -0.52F}, 0.1F}, {{0, 0, -0.42F}, 0.07F}}, 8, carbon);
    all_round(shape, 4, {0, 0, 1}, [&](int) {
        shape.quad({0.11F, 0.11F, -0.1F}, {0.25F, 0.25F, -0.38F}, {0.25F, 0.25F, -0.54F},
                   {0.08F, 0.08F, -0.4F}, ivory);
    });
}

void add_disc(Shape& shape) {
    shape.tube({{{0, -0.11F, 0}, 0.36F}, {{0, -0.04F, 0}, 0.44F}, {{0, 0.03F, 0}, 0.44F}}, 12, ivory);
    shape.tube({{{0, 0.03F, 0}, 0.42F}, {{0, 0.15F, 0}, 0.32F}, {{0, 0.21F, 0}, 0.12F}}, 12, livery);
    all_round(shape, 6, upward, [&](int) { shape.box({0.44F, 0, 0}, {0.05F, 0.06F, 0.09F}, dark_livery); });
}

void add_bomb(Shape& shape) {
    add_globe(shape, {}, vec3{0.36F}, [](int band, int) { return band == 4 ? rgb(0xf04830) : livery; });
    shape.rod({0, 0.33F, 0}, {0, 0.44F, 0}, 0.1F, steel, 8);
    shape.rod({0, 0.42F, 0}, {0.1F, 0.58F, 0}, 0.025F, ivory);
    shape.ball({0.12F, 0.6F, 0}, 0.07F, ember, 6);
}

void add_mine(Shape& shape) {
    add_plain_globe(shape, {}, {0.28F, 0.2F, 0.28F}, livery);
    shape.rod({0, -0.04F, 0}, {0, 0.02F, 0}, 0.31F, carbon, 12);
    shape.ball({0, 0.21F, 0}, 0.06F, rgb(0xff3020), 6);
    all_round(shape, 6, upward,
              [&](int) { shape.tube({{{0.19F, 0.09F, 0}, 0.06F}, {{0.4F, 0.26F, 0}, 0}}, 5, steel); });
}

void add_bubble(Shape& shape) {
    add_globe(shape, {}, vec3{0.45F},
              [](int band, int slice) { return band == 5 && slice % 6 == 3 ? ivory : livery; });
}

void add_shield(Shape& shape) {
    const std::vector<vec2> outline{{0, 0.55F},  {0.42F, 0.4F},    {0.4F, -0.05F},  {0.25F, -0.35F},
                                    {0, -0.55F}, {-0.25F, -0.35F}, {-0.4F, -0.05F}, {-0.42F, 0.4F}};
    add_badge(shape, outline, {0, 0.05F}, 0.15F, livery);
    for (std::size_t corner = 0; corner < outline.size(); ++corner) {
        shape.rod({outline[corner], 0}, {outline[(corner + 1) % outline.size()], 0}, 0.045F, ivory);
    }
}

void add_magnet(Shape& shape) {
    add_arc(shape, {0, -0.05F, 0}, 0.3F, {0.5F, 1}, 6, 0.13F, livery);
    for (const float x : {-0.3F, 0.3F}) {
        shape.rod({x, -0.05F, 0}, {x, 0.24F, 0}, 0.13F, livery, 6);
        shape.rod({x, 0.24F, 0}, {x, 0.48F, 0}, 0.135F, ivory, 6);
    }
}

void add_bolt(Shape& shape) {
    add_badge(shape,
              {{0.24F, 0.62F},
               {0.08F, 0.12F},
               {0.38F, 0.12F},
               {-0.24F, -0.62F},
               {-0.08F, -0.12F},
               {-0.38F, -0.12F}},
              {}, 0.13F, livery);
}

void add_ball(Shape& shape) {
    add_globe(shape, {}, vec3{0.5F},
              [](int band, int slice) { return band % 7 == 0 || slice / 2 % 2 == 0 ? livery : ivory; });
}

void add_pillar(Shape& shape) {
    for (int band = 0; band < 5; ++band) {
        const float y = -0.5F + 0.3F * static_cast<float>(band);
        shape.rod({0, y, 0}, {0, y + 0.3F, 0}, 0.48F, band % 2 == 0 ? livery : ivory, 12);
    }
    shape.tube({{{0, 1, 0}, 0.52F}, {{0, 1.08F, 0}, 0.4F}}, 12, carbon);
}

void add_ring(Shape& shape) {
    for (int eighth = 0; eighth < 8; ++eighth) {
        const float from = static_cast<float>(eighth) / 8;
        add_arc(shape, {}, 0.5F, {from, from + 0.125F}, 3, eighth % 2 == 0 ? 0.055F : 0.045F,
                eighth % 2 == 0 ? livery : ivory);
    }
}

}  // namespace

std::vector<Face> object_model(std::size_t look) {
    constexpr std::array<void (*)(Shape&), object_look_count> builders{
        add_box,  add_balloon, add_banana, add_boost,  add_slick, add_missile, add_disc,   add_bomb,
        add_mine, add_bubble,  add_shield, add_magnet, add_bolt,  add_ball,    add_pillar, add_ring};
    Shape shape;
    builders.at(look)(shape);
    return shape.faces;
}

}  // namespace kartstep::play::scene
