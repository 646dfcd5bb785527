#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <string>
#include <type_traits>

#include "codec/setup_codec.hpp"
#include "content/games.hpp"
#include "content/tracks.hpp"
#include "handling/tuning_fields.hpp"
#include "race/state_fields.hpp"
#include "tests/rules/scene.hpp"
#include "tests/support/effort.hpp"

namespace kartstep::test {
namespace {

/// Mostly an end of the range.
std::int64_t extreme_of(const Field& field, Random& random) {
    return random.chance(1, 3) || !field.choices.empty() ? random.between(field.min, field.max)
           : random.chance(1, 2)                         ? field.min
                                                         : field.max;
}

/// Fills a file from its description, and then mends what would make no sense.
struct Inventor {
    Random& random;

    template <class Value>
    void operator()(const Field& field, Value& value) {
        value = from_raw<Value>(extreme_of(field, random));
    }
    void operator()(const TextKey& /*key*/, std::string& text) const { text = "0"; }
    template <class Entry>
    void operator()(const ListKey& key, std::vector<Entry>& list) {
        list.resize(random.chance(1, 2) ? key.size_max : static_cast<std::size_t>(random.between(1, 3)));
        for (Entry& entry : list) {
            Entry::describe(entry, *this);
            if constexpr (std::is_same_v<Entry, EffectSpec>) {
                mend(entry);
            }
        }
    }

    void mend(EffectSpec& spec) {
        using enum EffectKind;
        // A game in which every kart is soon out would try little.
        spec.effect = spec.effect == eliminate && random.chance(19, 20) ? impulse : spec.effect;
        const bool high = spec.strength > Fixed{};
        const std::array<Fixed, effect_names.size()> strengths{
            high ? 3_fx : 1_fx,
            high ? Effects::slowing_max : Fixed::from_raw(1),
            high ? 1_fx : 0_fx,
            high ? 1_fx : 0_fx,
            0_fx,
            high ? 255_fx : 1_fx,
            spec.strength,
            0_fx};
        spec.strength = strengths[static_cast<std::size_t>(spec.effect)];
        if (spec.effect != impulse) {
            spec.forward = spec.up = {};
        }
    }

    GameFile invent() {
        GameFile file;
        GameFile::describe(file, *this);
        file.teams = 0;
        for (std::size_t i = 0; i < file.items.size(); ++i) {
            ItemSpec& item = file.items[i];
            item.appearance.name = std::to_string(i);
            item.strikes |= item.flight == Flight::none;
            item.user.resize(random.chance(1, 2) ? item.user.size() : 0);
            const bool seeks = item.flight == Flight::home || item.flight == Flight::course;
            item.speed = seeks ? max(item.speed, Fixed::from_raw(1)) : item.speed;
            item.aim = seeks || item.pull != Pull::none ? std::min(item.aim, Aim::leader) : item.aim;
        }
        for (BoxSpec& box : file.boxes) {
            for (DrawSpec& draw : box.gives) {
                draw.item = std::to_string(random.between(0, std::ssize(file.items) - 1));
            }
            box.gives[0] = box.levels ? box.gives[0] : DrawSpec{box.gives[0].item};
        }
        return file;
    }
};

/// Each layout, with markers for hazards.
std::vector<std::shared_ptr<const Track>> marked_tracks() {
    std::vector<std::shared_ptr<const Track>> tracks;
    for (const Layout layout : {Layout::circuit, Layout::sprint, Layout::arena}) {
        TrackData data =
            builtin_track(builtin_track_names(layout).back()).value_or(LoadedTrack{}).track->data();
        data.markers.insert(data.markers.end(), 4, {"0", data.grid[0].ground});
        tracks.push_back(std::make_shared<const Track>(must(Track::build(std::move(data)))));
    }
    return tracks;
}

/// Gives the rules' fields any values that a snapshot may hold.
void scramble(Simulation& simulation, Random& random) {
    std::vector<std::int64_t> values = flatten_state(simulation.race, simulation.state);
    const std::vector<Field> fields = simulation.race.rules().fields();
    for (std::size_t i = 0; i < fields.size(); ++i) {
        std::int64_t& value = values[values.size() - fields.size() + i];
        if (random.chance(1, 3)) {
            value = random.chance(1, 2) ? extreme_of(fields[i], random) : random.between(0, 3);
        }
    }
    simulation.state = must(restore_state(simulation.race, values));
}

}  // namespace

BOOST_AUTO_TEST_SUITE(extremes)

BOOST_AUTO_TEST_CASE(any_game_stays_in_range_restores_exactly_and_keeps_within_the_budget) {
    const auto tracks = marked_tracks();
    std::int64_t hits = 0;
    std::uint64_t most_work = 0;
    for (std::int64_t seed = 0; seed < cases(24); ++seed) {
        Random random{static_cast<std::uint64_t>(seed)};
        const GameFile file = Inventor{random}.invent();
        const auto& track = tracks[static_cast<std::size_t>(seed) % tracks.size()];
        Setup setup = setup_for(random.chance(3, 4) ? track->data().grid.size() : 1);
        setup.countdown_ticks = 0;
        setup.game = must(compile("invented", file));
        setup.teams = 2;
        setup.secret_draws = random.chance(1, 2);
        setup.vehicles.clear();
        for (Entrant& kart : setup.karts) {
            kart = {kart.grid_slot, kart.grid_slot, static_cast<std::uint8_t>(random.between(0, 2)),
                    random.chance(1, 2)};
            setup.vehicles.push_back({"any", default_tuning(kart.grid_slot % Models::names.size())});
        }
        BOOST_REQUIRE(must(decode_setup(encode_setup(setup))).setup == setup);
        Simulation simulation{must(Race::create(setup, track))};
        const Race& race = simulation.race;
        for (int tick = 0; tick < 100 && !simulation.state.over(); ++tick) {
            if (tick >= 70 && tick % 10 == 0) {
                scramble(simulation, random);
            }
            const std::array<KartTick, karts_max> idle{};
            RulesContext context{race, simulation.state, idle, simulation.latest};
            Row row{.commands = {reveal_command(random.next())}, .command_count = random.chance(1, 4)};
            for (std::size_t kart = 0; kart < race.kart_count(); ++kart) {
                row.inputs[kart] = {static_cast<std::int8_t>(random.next()),
                                    static_cast<std::int8_t>(random.next()),
                                    static_cast<std::uint16_t>(random.next() | button::a)};
                row.inputs[kart].set(button::recover, random.chance(1, 100));
                if (Hand& hand = FileRules::state_of(context).hands[kart]; hand.item == nobody) {
                    hand.item = static_cast<std::uint8_t>(random.between(0, std::ssize(file.items) - 1));
                }
            }
            simulation.step(row);
            most_work = std::max(most_work, simulation.latest.work() / race.kart_count());
            const Result<RaceState> restored = restore_state(race, flatten_state(race, simulation.state));
            if (!restored || *restored != simulation.state) {
                BOOST_FAIL("seed " << seed << ", tick " << tick << ": "
                                   << (restored ? "it differs" : restored.problem().message));
            }
            std::vector<GameObject> objects;
            race.rules().list_objects(race, simulation.state, {}, objects);
            BOOST_REQUIRE(std::ranges::all_of(objects, [&](const GameObject& object) {
                return object.kind < race.rules().kinds().size() &&
                       object.owner.value_or(0) < race.kart_count() &&
                       object.target.value_or(0) < race.kart_count();
            }));
        }
        hits += simulation.count(EventKind::hit);
    }
    BOOST_TEST(hits > 200);
    BOOST_TEST(most_work < kart_tick_work_default);
}

BOOST_AUTO_TEST_CASE(a_built_in_game_travels_whole_and_damage_to_it_is_refused_or_harmless) {
    for (const std::string& name : builtin_game_names()) {
        Setup setup = setup_for(1);
        setup.game = builtin_game(name).value_or(Game{});
        const Game decoded = must(decode_setup(encode_setup(setup))).setup.game;
        BOOST_TEST((decoded == setup.game && decoded.is_playable() &&
                    decoded.clock_ticks == setup.game.clock_ticks));
    }
    Setup setup = setup_for(1);
    setup.game = builtin_game("battle").value_or(Game{});
    for (std::size_t at = 0; at < setup.game.values.size(); ++at) {
        Setup damaged = setup;
        damaged.game.values[at] = std::int64_t{1} << 62;
        BOOST_REQUIRE(!decode_setup(encode_setup(damaged)));
        BOOST_REQUIRE(!decompile(std::span{setup.game.values}.first(at)));
        damaged.game.values[at] = setup.game.values[at] + 1;
        const Result<GameFile> file = decompile(damaged.game.values);
        BOOST_REQUIRE(!file || must(compile("battle", *file)) == damaged.game);
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
