#include "race/effects.hpp"

#include <array>
#include <boost/test/unit_test.hpp>
#include <cmath>
#include <set>

#include "codec/row_codec.hpp"
#include "math/random.hpp"
#include "race/progress.hpp"
#include "race/state_fields.hpp"
#include "replay/replay.hpp"
#include "tests/race/every_model.hpp"

namespace kartstep::test {
namespace {

Simulation cruising(const Tuning& tuning) {
    Simulation simulation = on_runway({tuning});
    simulation.run(150, accelerate);
    return simulation;
}

/// The kart's speed over its twin's, `ticks` ticks after each has had its command.
double speed_ratio(Simulation simulation, Command command, Command twins, int ticks) {
    Simulation twin = simulation;
    simulation.command(command, accelerate);
    twin.command(twins, accelerate);
    simulation.run(ticks - 1, accelerate);
    twin.run(ticks - 1, accelerate);
    return speed_of(simulation) / speed_of(twin);
}

constexpr Command nothing{CommandKind::bananas};

bool is_stunned_by(Simulation& simulation, std::uint16_t ticks) {
    simulation.command({CommandKind::stun, 0, {}, ticks});
    return simulation.kart().effects.stun_ticks > 0;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(effects)

BOOST_AUTO_TEST_CASE(effects_are_idle_only_if_every_field_is) {
    BOOST_TEST(Effects{}.is_idle());
    // A field that is added changes the size, and needs a line here and in `is_idle`.
    static_assert(sizeof(Effects) == 72);
    for (const Effects& effects : std::initializer_list<Effects>{{.boost_ticks = 1},
                                                                 {.slow_ticks = 1},
                                                                 {.spin_ticks = 1},
                                                                 {.stun_ticks = 1},
                                                                 {.push_ticks = 1},
                                                                 {.shield_ticks = 1},
                                                                 {.grace_ticks = 1},
                                                                 {.boost_level = 1},
                                                                 {.shield_hits = 1},
                                                                 {.just_hit = true},
                                                                 {.slowing = 1_fx},
                                                                 {.handicap = -1_fx},
                                                                 {.pace = {}},
                                                                 {.push = {1_fx, {}, {}}},
                                                                 {.push = {{}, 1_fx, {}}},
                                                                 {.push = {{}, {}, 1_fx}}}) {
        BOOST_TEST(!effects.is_idle());
    }
}

BOOST_AUTO_TEST_CASE(a_held_boost_lasts_for_its_ticks) {
    for_every_model([](const Tuning& tuning) {
        for (const std::uint16_t ticks : std::array<std::uint16_t, 3>{1, 7, 100}) {
            Simulation simulation = cruising(tuning);
            const double before = speed_of(simulation);
            simulation.command({CommandKind::boost, 0, {1}, ticks}, accelerate);
            BOOST_TEST(speed_of(simulation) > before);
            int boosting = 0;
            for (; simulation.readout().boosting && boosting < 200; ++boosting) {
                simulation.run(1, accelerate);
            }
            // Momentum has no timer, and shows a burst for half a second.
            const int shown = std::holds_alternative<momentum::Tuning>(tuning) ? ticks + 14 : ticks;
            BOOST_TEST(std::abs(boosting - shown) <= (shown == ticks ? 0 : 1), boosting << " for " << ticks);
        }
    });
}

BOOST_AUTO_TEST_CASE(each_level_of_a_held_boost_adds_a_tenth_and_a_weaker_one_changes_nothing) {
    for_every_model([](const Tuning& tuning) {
        const auto boost = [](std::int16_t level) { return Command{CommandKind::boost, 0, {level}, 60}; };
        Simulation simulation = cruising(tuning);
        BOOST_TEST(std::abs(speed_ratio(simulation, boost(2), boost(1), 30) - 1.1) < 0.005);
        BOOST_TEST(std::abs(speed_ratio(simulation, boost(3), boost(1), 30) - 1.2) < 0.005);
        simulation.command(boost(3), accelerate);
        BOOST_TEST(speed_ratio(simulation, {CommandKind::boost, 0, {1}, 2}, nothing, 30) == 1);
    });
}

BOOST_AUTO_TEST_CASE(a_slow_takes_its_share_for_its_ticks) {
    for_every_model([](const Tuning& tuning) {
        const Simulation simulation = cruising(tuning);
        const Command slow{CommandKind::slow, 0, {40}, 20};
        // The pace moves by a tenth in a tick.
        for (const auto& [ticks, share] : {std::pair{1, 0.9}, {4, 0.6}, {20, 0.6}, {21, 0.7}, {24, 1.0}}) {
            BOOST_TEST(std::abs(speed_ratio(simulation, slow, nothing, ticks) - share) < 0.005, ticks);
        }
        BOOST_TEST(std::abs(speed_ratio(simulation, {CommandKind::slow, 0, {500}}, nothing, 30) - 0.1) <
                   0.005);
    });
}

BOOST_AUTO_TEST_CASE(a_weaker_slow_counts_as_soon_as_the_stronger_has_ended) {
    Simulation simulation = on_runway({Tuning{}});
    const Command weak{CommandKind::slow, 0, {20}, 50};
    simulation.command({CommandKind::slow, 0, {50}, 2});
    simulation.command(weak);
    BOOST_TEST(simulation.kart().effects.slow_ticks == 0);
    simulation.command(weak);
    BOOST_TEST(simulation.kart().effects.slow_ticks == 49);
}

BOOST_AUTO_TEST_CASE(a_spin_or_a_stun_takes_its_share_of_the_speed_at_once) {
    for_every_model([](const Tuning& tuning) {
        for (const bool boosted : {false, true}) {
            for (const EffectKind kind : {EffectKind::spin, EffectKind::stun}) {
                Simulation simulation = cruising(tuning);
                simulation.command(boosted ? Command{CommandKind::boost, 0, {3}} : nothing, accelerate);
                simulation.run(15, accelerate);
                const Fixed before = simulation.readout().speed;
                BOOST_REQUIRE(apply_effects(simulation.race, simulation.state,
                                            std::array{Effect{kind, 0.75_fx}}, {simulation.latest, 0, 0}));
                BOOST_TEST(std::abs(real(simulation.readout().speed / before) - 0.25) < 0.001);
            }
        }
    });
}

BOOST_AUTO_TEST_CASE(a_spin_goes_on_in_whole_turns_until_its_time_is_over) {
    for_every_model([](const Tuning& tuning) {
        const auto last_spinning_tick = [&](std::uint16_t ticks) {
            Simulation simulation = cruising(tuning);
            simulation.command({CommandKind::spin, 0, {}, ticks}, accelerate);
            int last = 0;
            for (int tick = 1; tick < 200; ++tick) {
                last = simulation.readout().spinning ? tick : last;
                simulation.run(1, accelerate);
            }
            BOOST_TEST(simulation.count(EventKind::spin_out) >= 1);
            return last;
        };
        const int turn = last_spinning_tick(0);
        BOOST_TEST(turn > 10);
        const int timed = last_spinning_tick(100);
        BOOST_TEST((timed >= 99 && timed <= 100 + turn), timed);
    });
}

BOOST_AUTO_TEST_CASE(a_stun_is_the_same_as_letting_go_for_its_ticks) {
    for_every_model([](const Tuning& tuning) {
        Simulation stunned = cruising(tuning);
        Simulation twin = stunned;
        const Input turn{100, 0, button::a};
        stunned.command({CommandKind::stun, 0, {}, 17}, {100, 0, button::recover});
        stunned.run(26, turn);
        twin.run(17, {});
        twin.run(10, turn);
        BOOST_TEST(stunned.body().position == twin.body().position);
    });
}

BOOST_AUTO_TEST_CASE(an_impulse_is_given_once_or_in_each_of_its_ticks) {
    for_every_model([](const Tuning& tuning) {
        Simulation once = cruising(tuning);
        once.command({CommandKind::impulse, 0, {600, 0, 0}}, accelerate);
        BOOST_TEST(std::abs(real(once.body().travel.x) - 0.2) < 0.005);

        Simulation held = cruising(tuning);
        Simulation repeated = held;
        held.command({CommandKind::impulse, 0, {300, 600, 0}, 5}, accelerate);
        held.run(9, accelerate);
        for (int tick = 0; tick < 10; ++tick) {
            repeated.command(tick < 5 ? Command{CommandKind::impulse, 0, {300, 600, 0}} : nothing,
                             accelerate);
        }
        BOOST_TEST(held.body().position == repeated.body().position);
    });
}

BOOST_AUTO_TEST_CASE(a_shield_stops_its_count_of_hits_for_its_ticks) {
    for_every_model([](const Tuning& tuning) {
        Simulation counted = on_runway({tuning});
        counted.command({CommandKind::shield, 0, {3}, 100});
        counted.command({CommandKind::spin});
        counted.command({CommandKind::slow, 0, {50}});
        counted.command({CommandKind::boost});
        BOOST_TEST(counted.count(EventKind::spin_out) == 0);
        BOOST_TEST(counted.kart().effects.pace == 1_fx);
        BOOST_TEST(!is_stunned_by(counted, 9));
        BOOST_TEST(is_stunned_by(counted, 9));

        Simulation timed = on_runway({tuning});
        timed.command({CommandKind::shield, 0, {0}, 10});
        // A weaker shield neither weakens it nor lengthens it.
        timed.command({CommandKind::shield, 0, {1}, 500});
        for (int tick = 2; tick < 10; ++tick) {
            BOOST_TEST(!is_stunned_by(timed, 9));
        }
        BOOST_TEST(is_stunned_by(timed, 9));
    });
}

BOOST_AUTO_TEST_CASE(a_place_moves_a_kart_along_the_course_and_over_the_line_but_never_home) {
    for_every_model([](const Tuning& tuning) {
        for (const bool sprint : {false, true}) {
            Simulation simulation{sprint ? straight_data(300) : ring_data(),
                                  setup_with({tuning}, sprint ? 1 : 2)};
            const Progress& progress = simulation.kart().progress;
            const double lap = real(simulation.race.track().driveline().lap_length());
            const auto moves_to = [&](std::int16_t metres, double expected) {
                simulation.command({CommandKind::place, 0, {metres}});
                BOOST_TEST(std::abs(real(progress.distance) - expected) < 0.1, metres << " m");
                BOOST_TEST(progress.lost_ticks == 0);
            };
            moves_to(100, real(progress.distance) + 100);
            moves_to(-120, real(progress.distance) - 120);
            BOOST_TEST(simulation.count(EventKind::lap) == 0);
            if (sprint) {
                moves_to(-32768, -100);
            } else {
                moves_to(400, real(progress.distance) + 400);
                moves_to(-100, real(progress.distance) - 100);
                moves_to(100, real(progress.distance) + 100);
                BOOST_TEST(simulation.count(EventKind::lap) == 1);
            }
            moves_to(32767, lap * simulation.race.setup().laps - 1);
            BOOST_TEST(!progress.finished);
            simulation.run(45, accelerate);
            BOOST_TEST(progress.finished);
            BOOST_TEST(progress.respawns == 0U);
        }
    });
}

BOOST_AUTO_TEST_CASE(a_place_in_an_arena_names_a_spawn_point) {
    for_every_model([](const Tuning& tuning) {
        Simulation simulation{arena_data(), setup_with({tuning}, 1)};
        simulation.command({CommandKind::place, 0, {5}, 20});
        BOOST_TEST(length(flat(simulation.body().position) - Vec2{30_fx, {}}) < 0.1_fx);
        BOOST_TEST(simulation.kart().effects.stun_ticks == 19);
    });
}

BOOST_AUTO_TEST_CASE(any_commands_leave_a_state_that_can_be_restored) {
    constexpr std::array<std::int16_t, 8> values{-32768, -1, 0, 1, 3, 90, 2000, 32767};
    constexpr std::array<std::uint16_t, 6> durations{0, 0, 1, 5, 40, 65535};
    std::vector<Tuning> tunings;
    for_every_model([&](const Tuning& tuning) { tunings.push_back(tuning); });
    TrackData arena = arena_data();
    arena.grid.resize(karts_max, arena.grid[0]);
    Random random{11};
    const auto any_of = [&](const auto& list) {
        return list[static_cast<std::size_t>(random.between(0, static_cast<int>(list.size()) - 1))];
    };
    for (const TrackData& data : {ring_data(), straight_data(300), arena}) {
        Simulation simulation{data, setup_with(tunings, data.layout == Layout::circuit ? laps_max : 1)};
        for (int tick = 0; tick < 500 && !simulation.state.over(); ++tick) {
            Row row{.command_count = static_cast<std::uint8_t>(random.between(0, 4))};
            row.inputs.fill({static_cast<std::int8_t>(random.between(-127, 127)), 0, button::a});
            for (Command& command : row.commands) {
                command = {static_cast<CommandKind>(random.between(0, random.chance(1, 8) ? 7 : 5)),
                           static_cast<std::uint8_t>(random.between(0, static_cast<int>(tunings.size()))),
                           {any_of(values), any_of(values), any_of(values)},
                           any_of(durations)};
            }
            RaceState restored =
                must(restore_state(simulation.race, flatten_state(simulation.race, simulation.state)));
            simulation.step(row);
            step(simulation.race, restored, row, simulation.latest);
            BOOST_REQUIRE(hash_state(simulation.race, restored) ==
                          hash_state(simulation.race, simulation.state));
        }
    }
}

BOOST_AUTO_TEST_CASE(each_command_is_an_event_with_an_id_of_its_own) {
    Simulation simulation = on_runway({Tuning{}});
    const Command slow{CommandKind::slow, 0, {10}};
    for (int tick = 0; tick < 2; ++tick) {
        simulation.step({.commands = {slow, slow, nothing, slow}, .command_count = 4});
    }
    std::set<std::uint64_t> ids;
    for (const Event& event : simulation.history) {
        ids.insert(event.id());
    }
    BOOST_TEST(simulation.count(EventKind::command) == 8);
    BOOST_TEST(ids.size() == simulation.history.size());
    BOOST_TEST(command_names[simulation.history[0].value] == "slow");
}

BOOST_AUTO_TEST_CASE(physics_1_ignores_the_later_kinds_durations_and_strengths) {
    Setup setup = setup_for(1);
    setup.physics_version = 1;
    Simulation simulation{ring_data(), setup};
    simulation.run(20, accelerate);
    Simulation twin = simulation;
    for (const Command command :
         {Command{CommandKind::slow, 0, {50}}, Command{CommandKind::stun}, Command{CommandKind::shield},
          Command{CommandKind::place, 0, {50}}, Command{CommandKind::boost, 0, {1}, 9}}) {
        simulation.command(command, accelerate);
        twin.run(1, accelerate);
    }
    BOOST_TEST(simulation.count(EventKind::command) == 0);
    simulation.command({CommandKind::spin, 0, {100}});
    twin.command({CommandKind::spin});
    BOOST_TEST((simulation.state == twin.state));
}

BOOST_AUTO_TEST_CASE(a_duration_survives_the_row_codec_and_is_in_a_replays_digest) {
    std::vector<Row> rows;
    std::set<Digest> digests;
    for (std::size_t kind = 0; kind < command_names.size(); ++kind) {
        for (const std::uint16_t ticks : std::array<std::uint16_t, 4>{0, 1, 256, 65535}) {
            Row& row = rows.emplace_back(Row{.command_count = Row::commands_max});
            row.commands.fill({static_cast<CommandKind>(kind), 255, {-1, -1, -1}, ticks});
            BOOST_TEST(encode_rows({&row, 1}, 1).size() <= row_bytes_max(1));
            RunningDigest digest{{.setup = setup_for(1)}};
            digest.add_row(row);
            digests.insert(digest.finish({}));
        }
    }
    BOOST_TEST((must(decode_rows(encode_rows(rows, 1), rows.size(), 1)) == rows));
    BOOST_TEST(digests.size() == rows.size());
}

BOOST_AUTO_TEST_CASE(the_slowest_ground_stops_a_kart_but_never_throws_it_back) {
    TrackData data = straight_data(300);
    data.materials.push_back({.name = "glue", .speed_factor = 0.05_fx});
    const Fixed y = 0.01_fx;
    add_quad(data, {{{-50_fx, y, 40_fx}, {-50_fx, y, 300_fx}, {50_fx, y, 300_fx}, {50_fx, y, 40_fx}}}, 1);
    for_every_model([&](const Tuning& tuning) {
        Simulation simulation{data, setup_with({tuning}, 1)};
        for (int tick = 0; tick < 200; ++tick) {
            simulation.run(1, tick < 170 ? accelerate : Input{});
            BOOST_REQUIRE_GT(real(simulation.body().travel.z), -0.01);
        }
        BOOST_TEST(simulation.body().position.z > 39_fx);
    });
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
