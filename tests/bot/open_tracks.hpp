#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "tests/support/bot_race.hpp"

namespace kartstep::test {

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

}  // namespace kartstep::test
