#include <boost/test/unit_test.hpp>
#include <cstring>
#include <set>

#include "bot/driver.hpp"
#include "handling/tuning_fields.hpp"
#include "race/state_fields.hpp"
#include "tests/support/effort.hpp"
#include "tests/support/simulation.hpp"

namespace kartstep::test {
namespace {

/// A ring with a ramp, a zipper and every pickup.
TrackData busy_ring() {
    TrackData data = ring_data();
    data.materials.push_back({.name = "zipper", .zipper = true});
    add_quad(data, {{{42_fx, 0_fx, 4_fx}, {58_fx, 0_fx, 4_fx}, {58_fx, 1_fx, -2_fx}, {42_fx, 1_fx, -2_fx}}},
             1);
    for (std::size_t node = 2; node < data.loop.size(); node += 3) {
        data.pickups.push_back({data.loop[node].centre, static_cast<PickupKind>(node / 3 % 3)});
    }
    return data;
}

/// Deals the handling models round the grid.
Setup mixed_setup(std::size_t karts) {
    Setup setup = setup_for(karts, 2);
    setup.vehicles.clear();
    for (std::size_t model = 0; model < Models::names.size(); ++model) {
        setup.vehicles.push_back({.tuning = default_tuning(model)});
    }
    for (std::size_t kart = 0; kart < karts; ++kart) {
        setup.karts[kart].vehicle = static_cast<std::uint8_t>(kart % setup.vehicles.size());
    }
    return setup;
}

Row random_row(Random& random, std::size_t karts) {
    const auto any = [&]<class Integer>(Integer) { return static_cast<Integer>(random.next()); };
    Row row;
    for (std::size_t kart = 0; kart < karts; ++kart) {
        row.inputs[kart] = {any(std::int8_t{}), any(std::int8_t{}), any(std::uint16_t{})};
        row.inputs[kart].set(button::recover, random.chance(1, 200));
    }
    row.command_count = random.chance(1, 8) ? any(std::uint8_t{}) : 0;
    for (Command& command : row.commands) {
        command = {static_cast<CommandKind>(random.between(0, 4)),
                   static_cast<std::uint8_t>(random.between(0, 17)),
                   {any(std::int16_t{}), any(std::int16_t{}), any(std::int16_t{})}};
    }
    return row;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(state)

BOOST_AUTO_TEST_CASE(restoring_every_tick_into_poisoned_memory_changes_no_hash) {
    Simulation live{race_on(busy_ring(), mixed_setup(8))};
    const RacingLine line{live.race.track()};
    std::vector<Driver> drivers;
    drivers.reserve(8);
    for (std::size_t kart = 0; kart < 8; ++kart) {
        drivers.emplace_back(live.race, kart, static_cast<BotSkill>(kart % 3));
    }
    Random random{5};
    std::vector<std::int64_t> saved = flatten_state(live.race, live.state);
    while (live.state.tick < 600) {
        Row row = random_row(random, 1);
        for (std::size_t kart = 1; kart < 8; ++kart) {
            row.inputs[kart] = drivers[kart].drive(live.race, line, live.state);
        }
        live.step(row);

        // Only the described fields carry over. The track is built afresh too, so no cache could be warm.
        const Race cold = race_on(busy_ring(), mixed_setup(8));
        const RaceState restored = must(restore_state(cold, saved));
        RaceState poisoned;
        std::memset(static_cast<void*>(&poisoned), static_cast<int>(random.between(1, 255)), sizeof poisoned);
        poisoned.tick = restored.tick;
        poisoned.end = restored.end;
        poisoned.wants_secret = restored.wants_secret;
        poisoned.slicks = restored.slicks;
        std::copy_n(restored.karts.begin(), 8, poisoned.karts.begin());
        std::copy_n(restored.pickup_return_ticks.begin(), cold.track().data().pickups.size(),
                    poisoned.pickup_return_ticks.begin());

        Events events;
        step(cold, poisoned, row, events);
        BOOST_REQUIRE(hash_state(cold, poisoned) == hash_state(live.race, live.state));
        saved = flatten_state(cold, poisoned);
        BOOST_REQUIRE((must(restore_state(cold, saved)) == live.state));
    }
    for (const EventKind kind :
         {EventKind::pickup, EventKind::item_used, EventKind::kart_touch, EventKind::wall_touch,
          EventKind::spin_out, EventKind::respawn, EventKind::lap}) {
        BOOST_TEST(live.count(kind) > 0, event_names[static_cast<std::size_t>(kind)]);
    }
}

BOOST_AUTO_TEST_CASE(every_field_changes_the_hash_and_is_named_by_the_diff) {
    Simulation simulation{busy_ring(), mixed_setup(Models::names.size())};
    const std::vector<std::int64_t> values = flatten_state(simulation.race, simulation.state);
    std::set<std::uint64_t> hashes{hash_state(simulation.race, simulation.state)};
    std::set<std::string> names;
    for (std::size_t i = 0; i < values.size(); ++i) {
        // The last is the smallest binary32 number, since patterns under it read as zero.
        for (const std::int64_t other :
             {values[i] + 1, values[i] - 1, std::int64_t{0xffff}, std::int64_t{0x80'0000}}) {
            std::vector<std::int64_t> changed = values;
            changed[i] = other;
            const Result<RaceState> state = restore_state(simulation.race, changed);
            if (state && flatten_state(simulation.race, *state) == changed) {
                hashes.insert(hash_state(simulation.race, *state));
                names.insert(first_difference(simulation.race, simulation.state, *state).value().field);
                break;
            }
        }
    }
    BOOST_TEST(hashes.size() == values.size() + 1);
    BOOST_TEST(names.size() == values.size());
    BOOST_TEST(names.contains("kart[2].position.x"));
    BOOST_TEST(!first_difference(simulation.race, simulation.state, simulation.state));
}

// Sanitizer builds turn any overflow on the way into a failure.
BOOST_AUTO_TEST_CASE(any_accepted_tuning_and_state_steps_to_an_accepted_state) {
    const auto track = std::make_shared<const Track>(must(Track::build(busy_ring())));
    for (std::uint64_t seed = 0; seed < static_cast<std::uint64_t>(cases(60)); ++seed) {
        BOOST_TEST_INFO_SCOPE("seed " << seed);
        Random random{seed};
        Setup setup = mixed_setup(Models::names.size());
        setup.countdown_ticks = 3;
        setup.cheats = {random.chance(1, 2), random.chance(1, 2)};
        for (Vehicle& vehicle : setup.vehicles) {
            std::vector<std::int64_t> extremes;
            for (const auto& [field, raw] : tuning_fields(vehicle.tuning, physics_version_latest)) {
                extremes.push_back(random.chance(1, 4) ? raw : random.chance(1, 2) ? field.min : field.max);
            }
            vehicle.tuning = must(tuning_from_raw(vehicle.tuning.index(), extremes, physics_version_latest));
        }
        Simulation simulation{must(Race::create(setup, track))};
        std::vector<std::int64_t> values = flatten_state(simulation.race, simulation.state);
        const std::vector<Field> fields = state_fields(simulation.race);
        // The tick and the end stay, or the race would be over.
        for (std::size_t i = 2; seed % 2 == 1 && i < values.size(); ++i) {
            if (random.chance(1, 3) && fields[i].name != "wheel") {
                values[i] = random.chance(1, 2) ? fields[i].min : fields[i].max;
            }
        }
        simulation.state = must(restore_state(simulation.race, values));
        for (int tick = 0; tick < 200; ++tick) {
            simulation.step(random_row(random, setup.karts.size()));
            if (tick < 8 || tick % 16 == 0) {
                const Result<RaceState> again =
                    restore_state(simulation.race, flatten_state(simulation.race, simulation.state));
                BOOST_REQUIRE_MESSAGE(again, (again ? "" : again.problem().message));
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(a_state_out_of_range_is_refused_by_name) {
    Simulation simulation{ring_data(), setup_for(2)};
    const auto refusal = [&](const RaceState& state) {
        const Result<RaceState> restored =
            restore_state(simulation.race, flatten_state(simulation.race, state));
        return restored ? "accepted" : restored.problem().message;
    };
    RaceState state = simulation.state;
    state.karts[1].progress.place.segment = 64;
    BOOST_TEST(refusal(state) == "kart[1].segment must be a whole number from 0 to 63");
    state = simulation.state;
    state.karts[0].body.wheels[2] = 1;
    BOOST_TEST(refusal(state) == "kart[0].wheel names a material that does not exist");
    BOOST_TEST(!restore_state(simulation.race, {}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
