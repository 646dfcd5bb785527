#include <boost/test/unit_test.hpp>
#include <memory>
#include <string>
#include <utility>

#include "handling/bench.hpp"
#include "math/random.hpp"
#include "race/exact_chassis.hpp"
#include "tests/support/simulation.hpp"
#include "track/dkr/derivation.hpp"

// DKR's exact car and plane in races.

namespace kartstep::test {
namespace {

const std::array<Tuning, 2> both{dkr::CarTuning{}, dkr::PlaneTuning{}};

Setup setup_of(const Tuning& tuning, std::size_t karts = 1) {
    Setup setup = setup_for(karts, laps_max);
    setup.vehicles[0].tuning = tuning;
    return setup;
}

void place(Simulation& simulation, std::size_t index, Vec3 ground, Fixed heading_degrees) {
    simulation.place(index, ground, heading_degrees);
    set_down_exact(simulation.race, index, simulation.kart(index));
}

/// One kart that has driven for a second from the origin along +Z.
Simulation under_way(const Tuning& tuning, TrackData data = plain_data()) {
    Simulation simulation{std::move(data), setup_of(tuning)};
    place(simulation, 0, {}, 0_fx);
    simulation.run(30, accelerate);
    return simulation;
}

/// Hills of several grounds in a walled square 96 m across, with the first grid slot in the middle.
TrackData arena_data(Random& random) {
    constexpr int cells = 12;
    constexpr Fixed edge = 48_fx;
    TrackData data = plain_data();
    data.materials.push_back(default_material(Surface::grass));
    data.materials.push_back(default_material(Surface::sand));
    data.materials.push_back({.name = "zipper", .zipper = true});
    const auto first = static_cast<std::uint32_t>(data.vertices.size());
    for (int x = 0; x <= cells; ++x) {
        for (int z = 0; z <= cells; ++z) {
            const bool level = x % (cells / 2) == 0 || z % (cells / 2) == 0;
            data.vertices.push_back(Point::nearest(
                {8_fx * x - edge, level ? 0.1_fx : random.between(0.1_fx, 2.5_fx), 8_fx * z - edge}));
        }
    }
    for (std::uint32_t cell = 0; cell < cells * cells; ++cell) {
        const std::uint32_t corner = first + cell + cell / cells;
        const auto material = static_cast<std::uint16_t>(random.chance(2, 3) ? 0 : random.between(1, 3));
        data.triangles.push_back({{corner, corner + 1, corner + cells + 2}, material});
        data.triangles.push_back({{corner, corner + cells + 2, corner + cells + 1}, material});
    }
    for (Vec2 corner{edge, edge}; data.triangles.size() < 2 * cells * cells + 10;) {
        const Vec2 next{-corner.z, corner.x};
        add_wall(data, std::exchange(corner, next), next);
    }
    data.grid[0].ground = Point::nearest({{}, 0.1_fx, {}});
    return data;
}

/// Steers round the ring, 50 m from its middle.
Input round_the_ring(const Body& body) {
    const Vec2 here = flat(body.position);
    const Vec2 ahead = direction(heading_of(here) + Angle::from_degrees(25_fx)) * 50_fx;
    const Fixed left = dot(normalized(ahead - here), direction(body.heading + Angle::from_degrees(90_fx)));
    return {static_cast<std::int8_t>(clamp(left * -400, -127_fx, 127_fx).round()), 0, button::a};
}

}  // namespace

BOOST_AUTO_TEST_SUITE(exact_models)

BOOST_AUTO_TEST_CASE(a_race_and_the_bench_agree_among_hills_and_walls) {
    std::ptrdiff_t walls = 0;
    int flights = 0;
    for (std::uint64_t seed = 0; seed < 8; ++seed) {
        BOOST_TEST_INFO_SCOPE("seed " << seed);
        Random random{seed};
        Simulation simulation{race_on(arena_data(random), setup_of(dkr::CarTuning{}))};
        const auto& raced = std::get<dkr::CarState>(simulation.kart().model);
        BenchWorld world{.start = raced.chassis.position, .heading = raced.chassis.heading};
        Work work;
        for (const auto& [facet, ground] : dkr::derive_triangles(simulation.race.track(), work)) {
            world.triangles.push_back({facet.corners, ground});
        }
        Bench bench{dkr::CarTuning{}, {}, world};

        Input input;
        for (int tick = 0; tick < 900; ++tick) {
            if (random.chance(1, 15)) {
                input = {static_cast<std::int8_t>(random.between(-127, 127)),
                         static_cast<std::int8_t>(random.between(-127, 127))};
                input.set(button::a, random.chance(7, 8));
                input.set(button::b, random.chance(1, 8));
                input.set(button::r, random.chance(1, 4));
            }
            const int left = std::max(static_cast<int>(simulation.race.setup().countdown_ticks) - tick, 0);
            bench.step({.input = input, .countdown = dkr::countdown_at(left)});
            simulation.run(1, input);
            BOOST_REQUIRE_MESSAGE(
                simulation.kart().model == bench.state(),
                "tick " << tick << ", after " << simulation.count(EventKind::respawn) << " recoveries");
            flights += raced.chassis.contacts == 0 ? 1 : 0;
        }
        walls += simulation.count(EventKind::wall_touch);
    }
    BOOST_TEST(walls >= 8);
    BOOST_TEST(flights >= 8);
}

BOOST_AUTO_TEST_CASE(a_car_that_gets_through_a_wall_is_recovered_and_gains_nothing) {
    // The wheels pass under a rail that the body does not.
    dkr::CarTuning tuning;
    tuning.radii.fill(2_f32);
    TrackData data = plain_data();
    add_quad(data,
             {{{20_fx, 0.4_fx, 30_fx}, {20_fx, 0.4_fx, 70_fx}, {20_fx, 9_fx, 70_fx}, {20_fx, 9_fx, 30_fx}}});
    Simulation simulation{data, setup_of(tuning)};
    Fixed furthest;
    while (simulation.count(EventKind::respawn) == 0 && simulation.state.tick < 200) {
        furthest = simulation.kart().progress.distance;
        simulation.run(1, accelerate);
        BOOST_REQUIRE(simulation.body().position.x < 20_fx);
    }
    BOOST_TEST(simulation.count(EventKind::respawn) == 1);
    BOOST_TEST(furthest > 15_fx);
    BOOST_TEST(simulation.kart().progress.distance <= furthest);
}

BOOST_AUTO_TEST_CASE(both_lap_a_ring_and_a_plane_does_so_high_above_it) {
    for (const Tuning& tuning : both) {
        Setup setup = setup_of(tuning);
        setup.laps = 3;
        Simulation simulation{ring_data(50_fx, false), setup};
        std::uint32_t high_ticks = 0;
        while (!simulation.state.over()) {
            Input input = round_the_ring(simulation.body());
            input.y = simulation.body().position.y < 30_fx ? -80 : 0;
            simulation.run(1, input);
            high_ticks += simulation.body().position.y > 20_fx ? 1U : 0U;
        }
        BOOST_TEST(simulation.kart().progress.finished);
        BOOST_TEST(simulation.count(EventKind::lap) == 3);
        BOOST_TEST(simulation.count(EventKind::respawn) == 0);
        BOOST_TEST((high_ticks > 2U * simulation.race.physics().air_ticks_max) == flies(tuning));
    }
}

BOOST_AUTO_TEST_CASE(a_plane_gains_nothing_by_cutting_across_the_ring) {
    for (const Fixed degrees : {120_fx, 140_fx, 160_fx}) {
        BOOST_TEST_INFO_SCOPE("heading " << degrees);
        Simulation simulation{ring_data(50_fx, false), setup_of(dkr::PlaneTuning{})};
        place(simulation, 0, {{}, {}, 50_fx}, degrees);
        // Along the inner edge of the run-off, 38 m from the middle, a metre flown is worth 50 / 38.
        Fixed flown;
        while (simulation.count(EventKind::respawn) == 0 && simulation.state.tick < 600) {
            simulation.run(1, {0, -40, button::a});
            flown += length(simulation.body().travel);
            BOOST_REQUIRE(simulation.kart().progress.distance < flown * 50 / 38 + 3_fx);
        }
        BOOST_TEST(simulation.count(EventKind::respawn) == 1);
    }
}

BOOST_AUTO_TEST_CASE(karts_that_meet_head_on_do_not_pass_through_each_other) {
    for (const Tuning& tuning : both) {
        for (const Tuning& other : {tuning, Tuning{}}) {
            Setup setup = setup_of(tuning, 2);
            setup.vehicles.push_back({.name = "other", .tuning = other});
            setup.karts[1].vehicle = 1;
            Simulation simulation{plain_data(), setup};
            place(simulation, 0, {}, 0_fx);
            place(simulation, 1, {{}, {}, 12_fx}, 180_fx);
            for (int tick = 0; tick < 60; ++tick) {
                simulation.run(1, accelerate);
                BOOST_REQUIRE(length(simulation.body(0).position - simulation.body(1).position) > 0.9_fx);
            }
            BOOST_TEST(simulation.count(EventKind::kart_touch) >= 2);
        }
    }
}

BOOST_AUTO_TEST_CASE(commands_boost_spin_and_push_both) {
    for (const Tuning& tuning : both) {
        BOOST_TEST_INFO_SCOPE(Models::names[tuning.index()]);
        const auto after = [&](Command command) {
            Simulation simulation = under_way(tuning);
            simulation.command(command, accelerate);
            simulation.run(6, accelerate);
            return simulation;
        };
        Simulation plain = after({CommandKind::bananas});
        const Simulation boosted = after({CommandKind::boost, 0, {1}});
        BOOST_TEST(boosted.readout().boosting);
        BOOST_TEST(boosted.readout().speed > plain.readout().speed + 5_fx);

        Simulation spun = after({CommandKind::spin});
        BOOST_TEST(spun.readout().spinning);
        BOOST_TEST(spun.count(EventKind::spin_out) == 1);
        spun.run(60, accelerate);
        BOOST_TEST(!spun.readout().spinning);

        // 15 m/s is half a metre in the first tick alone.
        BOOST_TEST(after({CommandKind::impulse, 0, {1500, 0, 0}}).body().position.x > 0.5_fx);
        BOOST_TEST(after({CommandKind::impulse, 0, {0, 1500, 0}}).body().position.y >
                   plain.body().position.y + 0.5_fx);
    }
}

BOOST_AUTO_TEST_CASE(oil_spins_both_on_the_ground) {
    for (const Tuning& tuning : both) {
        BOOST_TEST_INFO_SCOPE(Models::names[tuning.index()]);
        Simulation simulation{plain_data(), setup_of(tuning, 2)};
        place(simulation, 0, {}, 0_fx);
        place(simulation, 1, {{}, {}, 8_fx}, 0_fx);
        simulation.kart(1).item = Item::oil;
        simulation.run(1, {0, 0, button::item});
        simulation.run(45, accelerate);
        BOOST_TEST(std::ranges::count_if(simulation.history, [](const Event& event) {
                       return event.kind == EventKind::spin_out && event.kart == 0;
                   }) == 1);
    }
}

BOOST_AUTO_TEST_CASE(physics_1_refuses_both_by_name) {
    const auto track = std::make_shared<const Track>(must(Track::build(ring_data())));
    for (const Tuning& tuning : both) {
        Setup setup = setup_of(tuning);
        setup.physics_version = 1;
        const Result<Race> race = Race::create(setup, track);
        BOOST_REQUIRE(!race);
        const std::string expected = std::string{Models::names[tuning.index()]} + " needs physics version 2";
        BOOST_TEST(race.problem().message.find(expected) != std::string::npos, race.problem().message);
    }
}

BOOST_AUTO_TEST_CASE(the_terrain_costs_the_same_work_whether_or_not_it_was_made_before) {
    const auto fresh = [] { return std::make_shared<const Track>(must(Track::build(ring_data()))); };
    const auto cost = [](const Tuning& tuning, const std::shared_ptr<const Track>& track) {
        Work work;
        must(Race::create(setup_of(tuning), track, &work));
        return work.units();
    };
    const std::shared_ptr<const Track> used = fresh();
    const std::uint64_t first = cost(dkr::CarTuning{}, used);
    BOOST_TEST(first > cost(Tuning{}, fresh()));
    BOOST_TEST(cost(dkr::PlaneTuning{}, used) == first);
    for (const std::uint64_t limit : {first / 3, first - 1, first}) {
        for (const std::shared_ptr<const Track>& track : {used, fresh()}) {
            Work work{limit};
            BOOST_TEST(!!Race::create(setup_of(dkr::CarTuning{}), track, &work) == (limit == first));
            BOOST_TEST(work.is_over_limit() == (limit < first));
        }
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
