#pragma once

#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "content/vehicles.hpp"
#include "tests/support/bot_race.hpp"
#include "tests/support/effort.hpp"

namespace kartstep::test {

/// A level square with no walls round it, and a spawn point near one corner.
inline TrackData square_arena(Fixed half_width = 40_fx) {
    TrackData data{.name = "square", .materials = {default_material(Surface::road)}, .layout = Layout::arena};
    const Fixed edge = half_width;
    add_quad(data, {{{-edge, {}, -edge}, {-edge, {}, edge}, {edge, {}, edge}, {edge, {}, -edge}}});
    data.grid.push_back({Point::nearest({-21_fx, {}, -21_fx}), {}});
    return data;
}

/// The first built-in vehicle of each.
inline std::vector<Vehicle> one_of_each_model() {
    std::vector<Vehicle> vehicles;
    std::set<std::size_t> models;
    for (const std::string& name : builtin_vehicle_names()) {
        if (Vehicle vehicle = builtin_vehicle(name).value(); models.insert(vehicle.tuning.index()).second) {
            vehicles.push_back(std::move(vehicle));
        }
    }
    return vehicles;
}

/// Sprints have one lap, and arenas no end but the time limit.
inline Race open_race(const LoadedTrack& track, std::size_t karts, const Vehicle& vehicle, std::uint64_t seed,
                      std::uint32_t seconds) {
    Setup setup = setup_for(karts, 1, seed);
    setup.track_hash = track.hash;
    setup.time_limit_ticks = seconds * ticks_per_second;
    setup.vehicles = {vehicle};
    return must(Race::create(setup, track.track));
}

/// How the worst of some bots got round an arena.
struct Roaming {
    /// The most ticks that any stayed within 15 m of one place. Being recovered is not getting away.
    std::uint32_t longest_stay = 0;
    std::size_t fewest_squares = 0;  ///< Of 20 m, that any was in.
    int recoveries_asked = 0;
    std::ptrdiff_t respawns = 0;  ///< Those asked for, and falls.
    std::ptrdiff_t pickups = 0;
};

/// Bots of each skill in turn drive until the time limit.
inline Roaming roam(Simulation& simulation, const RacingLine& line) {
    struct Watched {
        Driver driver;
        Vec3 place;
        std::uint32_t stay = 0;
        std::set<std::pair<std::int64_t, std::int64_t>> squares;
    };
    std::vector<Watched> karts;
    karts.reserve(simulation.race.kart_count());
    for (std::size_t kart = 0; kart < simulation.race.kart_count(); ++kart) {
        karts.push_back({Driver{simulation.race, kart, static_cast<BotSkill>(2 - kart % 3)},
                         simulation.body(kart).position,
                         0,
                         {}});
    }
    Roaming roaming;
    while (!simulation.state.over()) {
        Row row;
        for (std::size_t kart = 0; kart < karts.size(); ++kart) {
            row.inputs[kart] = karts[kart].driver.drive(simulation.race, line, simulation.state);
            const bool was_asking = simulation.kart(kart).previous_input.held(button::recover);
            roaming.recoveries_asked += row.inputs[kart].held(button::recover) && !was_asking ? 1 : 0;
        }
        simulation.step(row);
        for (const Event& event : simulation.latest) {
            if (event.kind == EventKind::respawn) {
                karts[event.kart].place = simulation.body(event.kart).position;
            }
        }
        for (std::size_t kart = 0; kart < karts.size(); ++kart) {
            Watched& watched = karts[kart];
            const Vec3 position = simulation.body(kart).position;
            watched.squares.emplace((position.x / 20).floor(), (position.z / 20).floor());
            if (length(flat(position - watched.place)) > 15_fx) {
                watched.place = position;
                watched.stay = 0;
            } else if (simulation.state.tick > simulation.race.setup().countdown_ticks) {
                roaming.longest_stay = std::max(roaming.longest_stay, ++watched.stay);
            }
        }
    }
    roaming.fewest_squares = karts[0].squares.size();
    for (const Watched& watched : karts) {
        roaming.fewest_squares = std::min(roaming.fewest_squares, watched.squares.size());
    }
    roaming.respawns = simulation.count(EventKind::respawn);
    roaming.pickups = simulation.count(EventKind::pickup);
    return roaming;
}

/// Calls `check` with a race of eight karts for each model, on one seed or with more effort up to ten.
inline void for_every_model(const LoadedTrack& track, std::uint32_t seconds, const auto& check) {
    const RacingLine line{*track.track};
    const auto seeds = static_cast<std::uint64_t>(std::min<std::int64_t>(cases(1), 10));
    for (const Vehicle& vehicle : one_of_each_model()) {
        for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
            BOOST_TEST_INFO_SCOPE(track.track->data().name << ", " << vehicle.name << ", seed " << seed);
            Simulation simulation{open_race(track, 8, vehicle, seed, seconds)};
            check(simulation, line, seed);
        }
    }
}

inline void check_every_model_finishes(const LoadedTrack& sprint) {
    for_every_model(sprint, 150, [](Simulation& simulation, const RacingLine& line, std::uint64_t seed) {
        drive_to_end(simulation, line, static_cast<BotSkill>((seed + 1) % bot_skill_names.size()));
        BOOST_TEST((simulation.state.end == RaceEnd::all_finished));
        for (const Standing& result : standings(simulation.race, simulation.state)) {
            BOOST_TEST(result.respawns <= 1U);
        }
    });
}

/// For two minutes. None is stuck: none stays within 15 m of a place for 15 s, and each is in 12 squares.
inline void check_every_model_roams(const LoadedTrack& arena) {
    for_every_model(arena, 120, [](Simulation& simulation, const RacingLine& line, std::uint64_t) {
        const Roaming roaming = roam(simulation, line);
        BOOST_TEST(roaming.longest_stay < 15U * ticks_per_second);
        BOOST_TEST(roaming.fewest_squares >= 12U);
        BOOST_TEST(roaming.recoveries_asked < 8);
        BOOST_TEST(roaming.respawns < 16);
        BOOST_TEST(roaming.pickups >= 8);
    });
}

}  // namespace kartstep::test
