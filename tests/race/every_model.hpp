#pragma once

#include <boost/test/unit_test.hpp>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "handling/tuning_fields.hpp"
#include "race/exact_chassis.hpp"
#include "tests/support/simulation.hpp"

namespace kartstep::test {

/// Calls `check(tuning)` with each model's default tuning, and names the model in any failure.
void for_every_model(auto&& check) {
    for (std::size_t model = 0; model < Models::names.size(); ++model) {
        BOOST_TEST_CONTEXT(Models::names[model]) {
            check(default_tuning(model));
        }
    }
}

/// A kart for each tuning, with no countdown.
inline Setup setup_with(const std::vector<Tuning>& tunings, int laps = laps_max) {
    Setup setup = setup_for(tunings.size(), laps);
    setup.countdown_ticks = 0;
    setup.vehicles.clear();
    for (std::size_t kart = 0; kart < tunings.size(); ++kart) {
        setup.vehicles.push_back({.tuning = tunings[kart]});
        setup.karts[kart].vehicle = static_cast<std::uint8_t>(kart);
    }
    return setup;
}

/// As `Simulation::place`, for an exact model too.
inline void put(Simulation& simulation, std::size_t kart, Vec2 ground, Fixed heading_degrees = {}) {
    simulation.place(kart, at_height(ground, {}), heading_degrees);
    set_down_exact(simulation.race, kart, simulation.kart(kart));
}

/// A straight sprint along +Z, 16 m wide with a node every 10 m. It starts at the origin, and has 100 m
/// of road before the start and after the finish.
inline TrackData straight_data(int metres, Fixed run_off = 4_fx) {
    TrackData data{.name = "straight", .materials = {default_material(Surface::road)}};
    const Fixed end = Fixed::whole(metres + 200);
    add_quad(data, {{{-500_fx, {}, -500_fx}, {-500_fx, {}, end}, {500_fx, {}, end}, {500_fx, {}, -500_fx}}});
    for (int z = -100; z <= metres + 100; z += 10) {
        data.loop.push_back({Point::nearest({{}, {}, Fixed::whole(z)}), 8_fx, 8_fx, run_off});
    }
    for (int slot = 0; slot < static_cast<int>(karts_max); ++slot) {
        data.grid.push_back({Point::nearest({{}, {}, Fixed::whole(-3 - 3 * slot)}), {}});
    }
    data.layout = Layout::sprint;
    data.start_node = 10;
    data.finish_node = static_cast<std::uint32_t>(10 + metres / 10);
    return data;
}

/// On a straight of 4 km, where no kart is ever off the course. The first stands 3 m before the origin.
inline Simulation on_runway(const std::vector<Tuning>& tunings, int physics = physics_version_latest) {
    static const auto track =
        std::make_shared<const Track>(must(Track::build(straight_data(4000, node_width_max))));
    Setup setup = setup_with(tunings, 1);
    setup.physics_version = physics;
    return Simulation{must(Race::create(std::move(setup), track))};
}

/// A floor 80 m square with nothing round it, and a spawn point 30 m out along each axis.
inline TrackData arena_data() {
    TrackData data{.name = "arena", .materials = {default_material(Surface::road)}};
    add_quad(data, {{{-40_fx, {}, -40_fx}, {-40_fx, {}, 40_fx}, {40_fx, {}, 40_fx}, {40_fx, {}, -40_fx}}});
    for (const Vec2 spawn : {Vec2{{}, 30_fx}, Vec2{30_fx, {}}, Vec2{{}, -30_fx}, Vec2{-30_fx, {}}}) {
        data.grid.push_back({Point::nearest(at_height(spawn, {})), heading_of(normalized(spawn))});
    }
    data.layout = Layout::arena;
    return data;
}

/// Over the ground in the last tick, in m/s.
[[nodiscard]] inline double speed_of(const Simulation& simulation, std::size_t kart = 0) {
    return real(length(simulation.state.karts[kart].body.travel)) * ticks_per_second;
}

}  // namespace kartstep::test
