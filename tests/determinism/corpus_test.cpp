#include "tests/determinism/corpus.hpp"

#include <boost/test/unit_test.hpp>
#include <fstream>
#include <set>

#include "content/tracks.hpp"
#include "race/step.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/paths.hpp"

namespace kartstep::determinism {
namespace {

std::filesystem::path kept_folder(int version) {
    return version_folder(test::source_path("tests/data/corpus"), version);
}

std::string label(std::string_view group, std::string_view name) {
    return std::string{group} + ' ' + std::string{name};
}

constexpr std::array<std::string_view, 4> command_names{"boost", "spin", "impulse", "bananas"};

/// What was seen to happen, in words. Nothing counts for merely being in a setup or a row.
struct Coverage {
    std::set<std::string> seen;

    void watch(const KeptRace& kept) {
        const Race& race = kept.race;
        RaceState state = initial_state(race);
        Events events;
        for (const Row& row : kept.rows) {
            const RaceState before = state;
            step(race, state, row, events);
            for (std::size_t kart = 0; kart < race.kart_count(); ++kart) {
                watch_kart(race, kart, before.karts[kart], state.karts[kart]);
            }
            for (const Event& event : events) {
                watch_event(race, event);
            }
            if (row.command_count == 1) {
                watch_command(race, before, row, state);
            }
        }
        seen.insert(label("end", race_end_names[static_cast<std::size_t>(state.end)]));
        seen.insert(label("track", race.track().data().name));
    }

private:
    void note(const Race& race, std::size_t kart, std::string_view what, bool happened = true) {
        if (happened) {
            seen.insert(label(Models::names[race.vehicle(kart).tuning.index()], what));
        }
    }

    void watch_kart(const Race& race, std::size_t kart, const KartState& before, const KartState& after) {
        const std::uint16_t wheel = after.body.wheels[0];
        if (wheel != Body::in_air && wheel != before.body.wheels[0]) {
            const Material& material = race.track().data().materials[wheel];
            note(race, kart, label("on", surface_names[static_cast<std::size_t>(material.surface)]));
            note(race, kart, "on a zipper", material.zipper);
            note(race, kart, "on slow ground", material.speed_factor < 1_fx);
        }
        const Cheats cheats = race.setup().cheats;
        note(race, kart, "lands a jump",
             before.progress.air_ticks >= 10 && after.body.grounded() && after.progress.recovery_ticks == 0);
        note(race, kart, "on oil", after.on_oil);
        note(race, kart, "with vitamin B", cheats.vitamin_b && after.bananas > 10);
        note(race, kart, "with bogus bananas", cheats.bogus_bananas && after.bananas > 0);
        if (after.progress.respawns > before.progress.respawns) {
            seen.insert(after.previous_input.held(button::recover) ? "respawn on request"
                                                                   : "respawn unasked");
        }
    }

    void watch_event(const Race& race, const Event& event) {
        note(race, event.kart, event_names[static_cast<std::size_t>(event.kind)]);
        if (event.kind == EventKind::pickup) {
            const PickupKind kind = race.track().data().pickups[event.value].kind;
            note(race, event.kart, label("takes", pickup_names[static_cast<std::size_t>(kind)]));
        } else if (event.kind == EventKind::item_used) {
            note(race, event.kart, label("uses", pickup_names[event.value]));
        }
    }

    /// A command counts if the tick would have gone otherwise without it.
    void watch_command(const Race& race, RaceState without, Row row, const RaceState& with) {
        const Command command = row.commands[0];
        row.command_count = 0;
        Events events;
        step(race, without, row, events);
        note(race, command.kart, label("obeys", command_names.at(static_cast<std::size_t>(command.kind))),
             without != with);
    }
};

std::vector<std::string> all_that_can_happen() {
    std::vector<std::string> wanted{"respawn on request", "respawn unasked"};
    const auto want = [&](std::string_view group, const auto& names) {
        for (const std::string_view name : names) {
            wanted.push_back(label(group, name));
        }
    };
    want("end", race_end_names);
    want("track", builtin_track_names());
    for (const std::string_view model : Models::names) {
        want(model, event_names);
        want(label(model, "on"), surface_names);
        want(label(model, "takes"), pickup_names);
        want(label(model, "uses"), std::span{item_names}.subspan(1));
        want(label(model, "obeys"), command_names);
        want(model, std::array{"on a zipper", "on slow ground", "on oil", "lands a jump", "with vitamin B",
                               "with bogus bananas"});
    }
    return wanted;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(corpus)

BOOST_AUTO_TEST_CASE(the_replays_of_every_physics_version_give_their_recorded_results) {
    for (int version = 1; version <= physics_version_latest; ++version) {
        for (const KeptRace& kept : check_folder(kept_folder(version))) {
            BOOST_TEST(kept.race.setup().physics_version == version);
        }
    }
}

BOOST_AUTO_TEST_CASE(everything_happens_to_every_model) {
    Coverage coverage;
    for (const KeptRace& kept : verify_folder(kept_folder(physics_version_latest))) {
        coverage.watch(kept);
    }
    for (const std::string& wanted : all_that_can_happen()) {
        BOOST_TEST(coverage.seen.contains(wanted), "the corpus lacks: " << wanted);
    }
}

BOOST_AUTO_TEST_CASE(another_result_or_a_lost_replay_is_noticed) {
    const test::TemporaryFolder folder;
    std::filesystem::copy(files_in(kept_folder(1), ".ksr").front(), folder.path());
    const std::string result = verify_folder(folder.path()).front().result;
    const auto refused = [&](const std::string& recorded, const std::string& message) {
        std::ofstream{folder / results_file} << recorded;
        return test::refuses([&] { return check_folder(folder.path()); }, message);
    };
    std::string edited = result;
    edited[edited.find("rules ") + 6] ^= 1;
    BOOST_TEST(refused(edited, "gives another result"));
    BOOST_TEST(refused(result + "lost: running\n", "there is no replay for"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::determinism
