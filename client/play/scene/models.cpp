#include "client/play/scene/models.hpp"

#include <cmath>

namespace kartstep::play::scene {
namespace {

constexpr std::array sides{-1.F, 1.F};

/// Of radius 1, with spokes that show it turning.
std::vector<Face> wheel_faces() {
    Shape shape;
    shape.tube({{{-0.55F, 0, 0}, 0.8F}, {{-0.38F, 0, 0}, 1}, {{0.38F, 0, 0}, 1}, {{0.55F, 0, 0}, 0.8F}}, 12,
               rubber);
    shape.rod({-0.57F, 0, 0}, {0.57F, 0, 0}, 0.55F, steel, 8);
    shape.box({}, {0.6F, 0.5F, 0.12F}, livery);
    shape.box({}, {0.3F, 0.99F, 0.1F}, rgb(0x4a4c54));
    return shape.faces;
}

std::vector<Limb> four_wheels(vec3 front, vec3 rear) {
    return {{front, front.y, true},
            {front * vec3{-1, 1, 1}, front.y, true},
            {rear, rear.y},
            {rear * vec3{-1, 1, 1}, rear.y}};
}

void add_helmet(Shape& shape, vec3 centre) {
    shape.ball(centre, 0.21F, ivory);
    shape.ball(centre + vec3{0, 0, 0.08F}, 0.155F, visor, 8);
    shape.hull({{centre.z - 0.215F, 0.045F, centre.y - 0.08F, centre.y + 0.08F},
                {centre.z - 0.11F, 0.05F, centre.y, centre.y + 0.2F},
                {centre.z + 0.08F, 0.05F, centre.y + 0.1F, centre.y + 0.22F}},
               livery);
}

void add_driver(Shape& shape, vec3 seat) {
    shape.tube({{seat, 0.2F}, {seat + vec3{0, 0.34F, 0}, 0.25F}, {seat + vec3{0, 0.44F, 0}, 0.1F}}, 6,
               dark_livery);
    add_helmet(shape, seat + vec3{0, 0.6F, 0.02F});
    for (const float side : sides) {
        shape.rod(seat + vec3{0.24F * side, 0.32F, 0}, seat + vec3{0.15F * side, 0.24F, 0.45F}, 0.065F,
                  dark_livery, 4);
    }
    shape.rod(seat + vec3{0, 0.26F, 0.44F}, seat + vec3{0, 0.24F, 0.48F}, 0.17F, rubber, 8);
}

KartModel car_model() {
    Shape shape;
    shape.hull({{-0.85F, 0.3F, 0.24F, 0.52F},
                {-0.55F, 0.42F, 0.14F, 0.62F},
                {0.3F, 0.4F, 0.14F, 0.6F},
                {0.8F, 0.27F, 0.14F, 0.44F},
                {1.05F, 0.16F, 0.17F, 0.28F}},
               livery);
    shape.hull({{0.32F, 0.09F, 0.5F, 0.61F}, {0.8F, 0.07F, 0.3F, 0.45F}, {1.06F, 0.05F, 0.2F, 0.29F}}, ivory);
    shape.box({0, 0.16F, 0.98F}, {0.6F, 0.025F, 0.11F}, dark_livery);
    shape.box({0, 0.4F, -0.8F}, {0.2F, 0.12F, 0.12F}, carbon);
    shape.hull({{-1.05F, 0.56F, 0.86F, 0.9F}, {-0.76F, 0.56F, 0.8F, 0.85F}}, livery);
    shape.rod({-0.6F, 0.32F, -0.55F}, {0.6F, 0.32F, -0.55F}, 0.04F, steel);
    shape.rod({-0.55F, 0.25F, 0.6F}, {0.55F, 0.25F, 0.6F}, 0.035F, steel);
    for (const float side : sides) {
        shape.hull({{-0.2F, 0.13F, 0.15F, 0.44F}, {0.3F, 0.1F, 0.15F, 0.34F}}, ivory, 0.48F * side);
        shape.box({0.57F * side, 0.86F, -0.9F}, {0.015F, 0.1F, 0.18F}, ivory);
        shape.rod({0.22F * side, 0.5F, -0.75F}, {0.26F * side, 0.84F, -0.9F}, 0.03F, carbon, 4);
        shape.rod({0.15F * side, 0.38F, -0.8F}, {0.19F * side, 0.42F, -1.06F}, 0.075F, steel, 8);
        shape.rod({0.18F * side, 0.41F, -1}, {0.191F * side, 0.421F, -1.07F}, 0.052F, rubber, 8);
    }
    add_driver(shape, {0, 0.48F, -0.2F});
    return {.body = shape.faces,
            .limb = wheel_faces(),
            .limbs = four_wheels({0.58F, 0.25F, 0.6F}, {0.62F, 0.32F, -0.55F}),
            .exhausts = {{-0.19F, 0.42F, -1.1F}, {0.19F, 0.42F, -1.1F}},
            .lean = -0.05F};
}

/// A bare frame with its engine at the side, and a pennant.
KartModel light_kart_model() {
    Shape shape;
    shape.box({0, 0.13F, 0.05F}, {0.3F, 0.02F, 0.72F}, carbon);
    shape.hull({{0.55F, 0.3F, 0.12F, 0.3F}, {0.85F, 0.42F, 0.1F, 0.26F}, {1, 0.3F, 0.1F, 0.17F}}, livery);
    shape.hull({{0.3F, 0.12F, 0.2F, 0.6F}, {0.62F, 0.15F, 0.2F, 0.32F}}, ivory);
    shape.hull({{-0.6F, 0.22F, 0.16F, 0.66F}, {-0.42F, 0.27F, 0.14F, 0.56F}}, livery);
    shape.rod({-0.62F, 0.24F, -0.55F}, {0.62F, 0.24F, -0.55F}, 0.035F, steel);
    shape.rod({-0.5F, 0.19F, 0.55F}, {0.5F, 0.19F, 0.55F}, 0.03F, steel);
    shape.rod({-0.58F, 0.22F, -0.88F}, {0.58F, 0.22F, -0.88F}, 0.05F, livery);
    shape.box({-0.36F, 0.36F, -0.4F}, {0.1F, 0.14F, 0.14F}, steel);
    shape.rod({-0.36F, 0.42F, -0.5F}, {-0.3F, 0.46F, -0.95F}, 0.06F, steel, 8);
    shape.rod({0.34F, 0.2F, -0.85F}, {0.34F, 1.45F, -0.95F}, 0.012F, carbon, 4);
    shape.triangle({0.34F, 1.45F, -0.95F}, {0.34F, 1.2F, -0.93F}, {0.56F, 1.33F, -1.25F}, livery);
    for (const float side : sides) {
        shape.rod({0.28F * side, 0.15F, -0.88F}, {0.3F * side, 0.15F, 0.6F}, 0.03F, steel);
        shape.hull({{-0.25F, 0.09F, 0.11F, 0.26F}, {0.3F, 0.07F, 0.11F, 0.22F}}, livery, 0.47F * side);
    }
    add_driver(shape, {0, 0.3F, -0.2F});
    return {.body = shape.faces,
            .limb = wheel_faces(),
            .limbs = four_wheels({0.52F, 0.19F, 0.55F}, {0.6F, 0.24F, -0.55F}),
            .exhausts = {{-0.3F, 0.46F, -1}},
            .lean = 0.1F};
}

/// A round roadster with a roll hoop and two upswept pipes.
KartModel medium_kart_model() {
    Shape shape;
    shape.tube({{{0, 0.4F, -0.85F}, 0.16F},
                {{0, 0.42F, -0.55F}, 0.33F},
                {{0, 0.4F, 0.3F}, 0.31F},
                {{0, 0.34F, 0.85F}, 0.22F},
                {{0, 0.3F, 1.05F}, 0.08F}},
               10, livery);
    shape.rod({-0.52F, 0.2F, 0.98F}, {0.52F, 0.2F, 0.98F}, 0.07F, ivory, 8);
    shape.hull({{0.3F, 0.2F, 0.66F, 0.88F}, {0.5F, 0.17F, 0.62F, 0.7F}}, visor);
    shape.rod({-0.62F, 0.3F, -0.55F}, {0.62F, 0.3F, -0.55F}, 0.04F, steel);
    shape.rod({-0.55F, 0.23F, 0.6F}, {0.55F, 0.23F, 0.6F}, 0.035F, steel);
    shape.rod({-0.2F, 0.98F, -0.52F}, {0.2F, 0.98F, -0.52F}, 0.035F, steel);
    for (const float side : sides) {
        shape.tube({{{0.42F * side, 0.28F, -0.22F}, 0.15F},
                    {{0.42F * side, 0.28F, 0.15F}, 0.14F},
                    {{0.38F * side, 0.26F, 0.36F}, 0.05F}},
                   8, ivory);
        shape.hull(
            {{-0.92F, 0.18F, 0.5F, 0.55F}, {-0.62F, 0.19F, 0.63F, 0.69F}, {-0.3F, 0.17F, 0.57F, 0.62F}},
            livery, 0.62F * side);
        shape.rod({0.27F * side, 0.55F, -0.55F}, {0.2F * side, 0.98F, -0.52F}, 0.035F, steel);
        shape.tube({{{0.2F * side, 0.4F, -0.7F}, 0.06F}, {{0.27F * side, 0.6F, -1.05F}, 0.11F}}, 8, steel);
        shape.rod({0.26F * side, 0.58F, -1.01F}, {0.273F * side, 0.606F, -1.06F}, 0.08F, rubber, 8);
    }
    add_driver(shape, {0, 0.48F, -0.18F});
    return {.body = shape.faces,
            .limb = wheel_faces(),
            .limbs = four_wheels({0.56F, 0.23F, 0.6F}, {0.62F, 0.3F, -0.55F}),
            .exhausts = {{-0.28F, 0.62F, -1.1F}, {0.28F, 0.62F, -1.1F}},
            .lean = 0.06F};
}

/// A square truck on fat wheels, with a bull bar and two stacks.
KartModel heavy_kart_model() {
    Shape shape;
    shape.hull({{-0.95F, 0.46F, 0.32F, 0.74F}, {0.2F, 0.48F, 0.26F, 0.76F}, {0.92F, 0.44F, 0.28F, 0.7F}},
               livery);
    shape.box({0, 0.8F, 0.55F}, {0.18F, 0.08F, 0.2F}, steel);
    shape.box({0, 0.5F, 0.93F}, {0.3F, 0.14F, 0.02F}, carbon);
    shape.box({0, 0.84F, -0.7F}, {0.24F, 0.11F, 0.17F}, carbon);
    for (const float z : {-1.02F, 1.02F}) {
        shape.box({0, 0.32F, z}, {0.62F, 0.08F, 0.07F}, steel);
    }
    for (const float side : sides) {
        shape.rod({0.25F * side, 0.32F, 1.05F}, {0.25F * side, 0.76F, 1}, 0.04F, steel);
        shape.rod({0.4F * side, 0.7F, -0.7F}, {0.42F * side, 1.25F, -0.85F}, 0.075F, steel, 8);
        shape.box({0.68F * side, 0.86F, -0.52F}, {0.22F, 0.025F, 0.4F}, dark_livery);
        shape.box({0.32F * side, 0.58F, -0.96F}, {0.08F, 0.05F, 0.02F}, rgb(0xff3020));
    }
    add_driver(shape, {0, 0.66F, -0.15F});
    return {.body = shape.faces,
            .limb = wheel_faces(),
            .limbs = four_wheels({0.64F, 0.33F, 0.58F}, {0.68F, 0.4F, -0.52F}),
            .exhausts = {{-0.42F, 1.27F, -0.9F}, {0.42F, 1.27F, -0.9F}},
            .lean = -0.07F};
}

KartModel grip_model() {
    Shape shape;
    shape.hull({{-0.75F, 0.42F, 0.34F, 0.6F},
                {-0.5F, 0.46F, 0.26F, 0.66F},
                {0.45F, 0.42F, 0.26F, 0.66F},
                {0.9F, 0.32F, 0.34F, 0.52F}},
               livery);
    shape.rod({-0.5F, 0.38F, 0.98F}, {0.5F, 0.38F, 0.98F}, 0.06F, steel);
    shape.rod({0, 0.68F, -0.68F}, {0, 0.66F, -0.88F}, 0.27F, rubber, 10);
    shape.rod({0, 0.68F, -0.68F}, {0, 0.658F, -0.9F}, 0.14F, ivory, 8);
    shape.hull({{-0.42F, 0.36F, 1.36F, 1.42F}, {0.22F, 0.34F, 1.35F, 1.41F}}, livery);
    for (const float side : sides) {
        shape.rod({0.4F * side, 0.6F, -0.62F}, {0.32F * side, 1.38F, -0.36F}, 0.04F, carbon);
        shape.rod({0.38F * side, 0.6F, 0.5F}, {0.3F * side, 1.37F, 0.18F}, 0.04F, carbon);
        shape.ball({0.22F * side, 0.62F, 0.78F}, 0.1F, rgb(0xfff2b0), 6);
        shape.box({0.35F * side, 0.5F, -0.76F}, {0.05F, 0.04F, 0.02F}, rgb(0xff3020));
    }
    add_driver(shape, {0, 0.5F, -0.12F});
    return {.body = shape.faces,
            .limb = wheel_faces(),
            .limbs = four_wheels({0.62F, 0.35F, 0.58F}, {0.62F, 0.35F, -0.52F}),
            .exhausts = {{0, 0.36F, -0.85F}},
            .lean = -0.09F};
}

KartModel pod_model() {
    Shape shape;
    shape.hull({{-1.15F, 0.12F, 0.52F, 0.68F},
                {-0.85F, 0.32F, 0.36F, 0.78F},
                {-0.35F, 0.3F, 0.36F, 0.74F},
                {0.05F, 0.08F, 0.46F, 0.56F}},
               livery);
    shape.hull({{-1.2F, 0.02F, 0.7F, 1.1F}, {-0.85F, 0.03F, 0.7F, 0.8F}}, ivory);
    add_helmet(shape, {0, 0.9F, -0.55F});
    shape.rod({-0.5F, 0.66F, 1.05F}, {0.5F, 0.66F, 1.05F}, 0.03F, rgb(0xff70ff));
    for (const float side : sides) {
        const auto at = [&](float z) { return vec3{0.6F * side, 0.64F, z}; };
        shape.tube({{at(0.1F), 0.2F}, {at(0.35F), 0.27F}, {at(1.3F), 0.29F}, {at(1.65F), 0.08F}}, 8, steel);
        shape.tube({{at(0.5F), 0.3F}, {at(1.15F), 0.32F}}, 8, livery);
        shape.rod(at(0.08F), at(0.2F), 0.15F, rgb(0x7fe4ff), 8);
        shape.hull({{0.3F, 0.02F, 0.85F, 1.16F}, {0.95F, 0.02F, 0.85F, 0.96F}}, dark_livery, 0.6F * side);
        shape.rod({0.2F * side, 0.6F, -0.4F}, {0.42F * side, 0.66F, 0.45F}, 0.02F, rubber, 4);
    }
    return {.body = shape.faces, .exhausts = {{-0.6F, 0.64F, 0.05F}, {0.6F, 0.64F, 0.05F}}, .lean = 0.3F};
}

KartModel runner_model() {
    Shape shape;
    shape.tube({{{0, 0.72F, -0.04F}, 0.2F},
                {{0, 0.9F, 0}, 0.19F},
                {{0, 1.24F, 0.1F}, 0.29F},
                {{0, 1.36F, 0.14F}, 0.1F}},
               8, livery);
    shape.rod({0, 0.8F, -0.03F}, {0, 0.88F, -0.01F}, 0.215F, carbon, 8);
    add_helmet(shape, {0, 1.53F, 0.2F});
    for (const float side : sides) {
        shape.tube({{{0.1F * side, 0.9F, -0.3F}, 0.06F},
                    {{0.1F * side, 0.98F, -0.27F}, 0.095F},
                    {{0.1F * side, 1.3F, -0.18F}, 0.09F}},
                   6, steel);
    }
    Shape limb;
    limb.rod({0, 0.05F, 0}, {0, -0.38F, 0.1F}, 0.105F, dark_livery, 6);
    limb.rod({0, -0.34F, 0.1F}, {0, -0.68F, -0.06F}, 0.08F, carbon, 6);
    limb.hull({{-0.15F, 0.08F, -0.76F, -0.6F}, {0.17F, 0.08F, -0.76F, -0.68F}}, ivory);
    return {.body = shape.faces,
            .limb = limb.faces,
            .limbs = {{.pivot = {0.13F, 0.76F, -0.03F}, .swing = 0.95F},
                      {.pivot = {-0.13F, 0.76F, -0.03F}, .swing = -0.95F},
                      {.pivot = {0.33F, 1.22F, 0.1F}, .scale = 0.68F, .swing = -1.1F},
                      {.pivot = {-0.33F, 1.22F, 0.1F}, .scale = 0.68F, .swing = 1.1F}},
            .exhausts = {{-0.1F, 0.9F, -0.34F}, {0.1F, 0.9F, -0.34F}},
            .lean = 0.22F};
}

KartModel plane_model() {
    Shape shape;
    shape.hull({{-1.45F, 0.05F, 0.74F, 0.88F},
                {-0.55F, 0.3F, 0.48F, 0.98F},
                {0.55F, 0.35F, 0.42F, 1.02F},
                {0.95F, 0.28F, 0.48F, 0.98F}},
               livery);
    shape.rod({0, 0.73F, 0.9F}, {0, 0.73F, 1.1F}, 0.3F, steel, 10);
    shape.hull({{-0.2F, 1.3F, 0.6F, 0.63F}, {0.3F, 1.35F, 0.56F, 0.69F}, {0.55F, 1.25F, 0.6F, 0.65F}}, ivory);
    shape.hull({{-1.5F, 0.62F, 0.82F, 0.85F}, {-1.25F, 0.58F, 0.81F, 0.87F}, {-1, 0.1F, 0.82F, 0.86F}},
               ivory);
    shape.hull(
        {{-1.55F, 0.025F, 0.85F, 1.42F}, {-1.35F, 0.035F, 0.85F, 1.38F}, {-0.95F, 0.03F, 0.85F, 0.95F}},
        dark_livery);
    shape.hull({{0.25F, 0.2F, 1, 1.22F}, {0.5F, 0.16F, 1, 1.04F}}, visor);
    for (const float side : sides) {
        shape.hull({{-0.22F, 0.17F, 0.59F, 0.64F}, {0.3F, 0.24F, 0.55F, 0.7F}, {0.56F, 0.14F, 0.59F, 0.66F}},
                   livery, 1.38F * side);
        // Dark below, so that a plane on its back looks it.
        shape.box({0.8F * side, 0.56F, 0.18F}, {0.4F, 0.015F, 0.26F}, carbon);
        shape.rod({0.2F * side, 0.5F, 0.45F}, {0.5F * side, 0.18F, 0.5F}, 0.035F, carbon, 4);
        shape.rod({0.47F * side, 0.18F, 0.5F}, {0.6F * side, 0.18F, 0.5F}, 0.18F, rubber, 10);
    }
    add_driver(shape, {0, 0.72F, -0.2F});

    Shape propeller;
    propeller.tube({{{0, 0, -0.05F}, 0.13F}, {{0, 0, 0.08F}, 0.11F}, {{0, 0, 0.22F}, 0}}, 8, livery);
    propeller.box({}, {0.055F, 0.56F, 0.015F}, carbon);
    for (const float side : sides) {
        propeller.box({0, 0.62F * side, 0}, {0.055F, 0.06F, 0.015F}, rgb(0xffdc28));
    }
    return {.body = shape.faces,
            .propeller = propeller.faces,
            .hub = {0, 0.73F, 1.16F},
            .exhausts = {{-0.3F, 0.6F, -0.6F}, {0.3F, 0.6F, -0.6F}}};
}

}  // namespace

KartModel kart_model(KartShape shape) {
    switch (shape) {
        case KartShape::pod:
            return pod_model();
        case KartShape::grip:
            return grip_model();
        case KartShape::runner:
            return runner_model();
        case KartShape::plane:
            return plane_model();
        case KartShape::light_kart:
            return light_kart_model();
        case KartShape::medium_kart:
            return medium_kart_model();
        case KartShape::heavy_kart:
            return heavy_kart_model();
        case KartShape::car:
            break;
    }
    return car_model();
}

std::vector<Face> outline_model() {
    constexpr float thickness = 0.022F;
    constexpr std::array<vec3, 5> plan{
        {{-0.8F, 0, -1}, {0.8F, 0, -1}, {0.8F, 0, 0.7F}, {0, 0, 1.3F}, {-0.8F, 0, 0.7F}}};
    constexpr vec3 low{0, 0.05F, 0};
    constexpr vec3 high{0, 0.9F, 0};
    Shape shape;
    for (std::size_t i = 0; i < plan.size(); ++i) {
        const vec3 next = plan[(i + 1) % plan.size()];
        shape.rod(plan[i] + low, next + low, thickness, livery, 4);
        shape.rod(plan[i] + high, next + high, thickness, livery, 4);
        shape.rod(plan[i] + low, plan[i] + high, thickness, livery, 4);
    }
    return shape.faces;
}

}  // namespace kartstep::play::scene
