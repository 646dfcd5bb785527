#pragma once

#include <memory>
#include <stdexcept>

#include "race/race.hpp"
#include "track/track.hpp"

// Small tracks made by hand, for tests that should not depend on the baker or the built-in tracks.

namespace kartstep::test {

inline void add_quad(TrackData& data, const std::array<Vec3, 4>& corners, std::uint16_t material = 0) {
    const auto first = static_cast<std::uint32_t>(data.vertices.size());
    for (const Vec3 corner : corners) {
        data.vertices.push_back(Point::nearest(corner));
    }
    data.triangles.push_back({{first, first + 1, first + 2}, material});
    data.triangles.push_back({{first, first + 2, first + 3}, material});
}

/// An upright wall between two points of the ground plan.
inline void add_wall(TrackData& data, Vec2 from, Vec2 to, Fixed top = 30_fx) {
    add_quad(data, {at_height(from, -1_fx), at_height(to, -1_fx), at_height(to, top), at_height(from, top)});
}

/// A flat circular road, 16 m wide, driven anticlockwise from (0, 0, radius), on an endless plain of road.
inline TrackData ring_data(Fixed radius = 50_fx, bool walls = true) {
    constexpr int nodes = 64;
    const auto outward = [](int node) { return direction(Angle::from_turns(Fixed::ratio(node, nodes))); };
    TrackData data{.name = "ring", .materials = {default_material(Surface::road)}};
    const Fixed edge = radius + 500_fx;
    add_quad(data, {{{-edge, {}, -edge}, {-edge, {}, edge}, {edge, {}, edge}, {edge, {}, -edge}}});
    for (int node = 0; node < nodes; ++node) {
        data.loop.push_back({Point::nearest(at_height(outward(node) * radius, {})), 8_fx, 8_fx, 4_fx});
        if (walls) {
            add_wall(data, outward(node) * (radius - 8_fx), outward(node + 1) * (radius - 8_fx));
            add_wall(data, outward(node) * (radius + 8_fx), outward(node + 1) * (radius + 8_fx));
        }
    }
    for (int slot = 0; slot < static_cast<int>(karts_max); ++slot) {
        const Angle behind = Angle::from_radians(Fixed::whole(-3 - 2 * slot) / radius);
        const Vec2 ground = direction(behind) * (slot % 2 == 0 ? radius - 2_fx : radius + 2_fx);
        data.grid.push_back({Point::nearest(at_height(ground, {})), behind + Angle::from_degrees(90_fx)});
    }
    return data;
}

/// Karts with the default tuning, in grid order.
inline Setup setup_for(std::size_t karts, int laps = 1, std::uint64_t seed = 1) {
    Setup setup{.seed = seed,
                .laps = laps,
                .time_limit_ticks = 300 * ticks_per_second,
                .vehicles = {{.name = "test"}}};
    for (std::size_t kart = 0; kart < karts; ++kart) {
        setup.karts.push_back({0, static_cast<std::uint8_t>(kart)});
    }
    return setup;
}

template <class Value>
Value must(Result<Value> result) {
    if (!result) {
        throw std::runtime_error{result.problem().message};
    }
    return *std::move(result);
}

inline Race race_on(TrackData data, Setup setup) {
    return must(
        Race::create(std::move(setup), std::make_shared<const Track>(must(Track::build(std::move(data))))));
}

}  // namespace kartstep::test
