#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "bot/driver.hpp"
#include "codec/error.hpp"
#include "codec/files.hpp"
#include "content/game_designs.hpp"
#include "content/tracks.hpp"
#include "content/vehicles.hpp"
#include "race/step.hpp"
#include "replay/writer.hpp"
#include "tests/determinism/corpus.hpp"
#include "tests/determinism/coverage.hpp"
#include "track/centre_line.hpp"

namespace kartstep::determinism {
namespace {

/// Gives a new material to the triangles of a plain surface that start between two values of X.
void repaint(TrackData& data, Surface surface, std::array<Fixed, 2> range, const Material& material) {
    for (Triangle& triangle : data.triangles) {
        const Fixed x = data.vertices[triangle.corners[0]].position().x;
        if (data.materials[triangle.material] == default_material(surface) && x >= range[0] &&
            x <= range[1]) {
            triangle.material = static_cast<std::uint16_t>(data.materials.size());
        }
    }
    data.materials.push_back(material);
}

/// A short oval with what the built-in tracks lack, and with everything laid across the whole road.
LoadedTrack yard(std::optional<Fixed> gravity, std::vector<Marker> markers = {}) {
    CentreLine line{.name = "yard", .gravity = gravity};
    for (const auto& [x, z] : std::initializer_list<std::array<int, 2>>{{0, 0},
                                                                        {50, 0},
                                                                        {78, -12},
                                                                        {90, -40},
                                                                        {78, -68},
                                                                        {50, -80},
                                                                        {0, -80},
                                                                        {-50, -80},
                                                                        {-78, -68},
                                                                        {-90, -40},
                                                                        {-78, -12},
                                                                        {-50, 0}}) {
        const RoadSide side{.verge = 2_fx};
        line.points.push_back(
            {.position = {Fixed::whole(x), {}, Fixed::whole(z)}, .left = side, .right = side});
    }
    line.patches = {{.start = {0, 30_fx}, .length = 8_fx, .surface = Surface::grass},
                    {.start = {1}, .length = 8_fx, .surface = Surface::sand},
                    {.start = {2}, .length = 12_fx, .surface = Surface::ice},
                    {.start = {5, 10_fx}, .length = 6_fx, .zipper = true}};
    line.ramps = {{.start = {5, 30_fx}, .gap = 3_fx}};
    const auto row = [](Anchor start, PickupKind kind) {
        return PickupRow{.start = start, .kind = kind, .count = 8, .across = {-0.9_fx, 0.9_fx}};
    };
    line.pickups = {row({0, 10_fx}, PickupKind::oil), row({1, 15_fx}, PickupKind::banana),
                    row({4}, PickupKind::boost), row({10}, PickupKind::boost)};
    TrackData data = value_or_throw(bake(line), line.name);
    data.markers = std::move(markers);
    repaint(data, Surface::road, {-70_fx, -60_fx},
            {.name = "mud", .friction = {25, -2}, .speed_factor = 0.6_fx});
    repaint(data, Surface::grass, {-100_fx, -50_fx}, {.name = "pit", .rescue = true});
    // A second way along the right of the first straight.
    Branch& branch = data.branches.emplace_back(Branch{.from = 1, .to = 2});
    for (; data.loop[branch.to].centre.position().x < 45_fx; ++branch.to) {
        branch.nodes.push_back(data.loop[branch.to]);
        branch.nodes.back().centre.z += Point::steps(3_fx);
    }
    return value_or_throw(load_track(std::move(data)), line.name);
}

/// A battle with each part that an item can have. All reach far, so that they hit without luck.
GameFile every_item_game() {
    using enum EffectKind;
    const HitSpec slowed{{{slow, 0.2_fx, 0.5_fx}}};
    const HitSpec spun{{{spin, 0.1_fx}}};
    const HitSpec thrown{{{stun, 0.1_fx, 0.2_fx}, {.effect = impulse, .forward = 3_fx, .up = 4_fx}}};
    GameFile game{.mode = Mode::battle, .clock = 30_fx, .friendly_fire = true, .roulette = 0.2_fx};
    game.items = {
        {.user = {{boost, 2_fx, 1_fx}, {shield, 1_fx, 3_fx}}},
        {.hit = slowed,
         .flight = Flight::straight,
         .speed = 40_fx,
         .radius = 2_fx,
         .bounces = 9,
         .backwards = true},
        {.hit = spun, .flight = Flight::drop, .radius = 3_fx},
        {.hit = thrown,
         .flight = Flight::drop,
         .speed = 15_fx,
         .up = 10_fx,
         .lifetime = 1_fx,
         .blast = 12_fx},
        {.hit = slowed, .flight = Flight::home, .speed = 30_fx},
        {.hit = {{{place, -5_fx}}}, .aim = Aim::leader, .flight = Flight::course, .speed = 60_fx},
        {.hit = {slowed.effects, DkrHit::oil, 1}, .aim = Aim::all_ahead, .strikes = true},
        {.hit = slowed, .pull = Pull::user, .hits_on_touch = true, .active_seconds = 6_fx},
        {.pull = Pull::target, .active_seconds = 1_fx},
    };
    BoxSpec& box = game.boxes.emplace_back(BoxSpec{.appearance = {"box"}, .return_seconds = {}});
    for (ItemSpec& item : game.items) {
        item.appearance.name = std::to_string(box.gives.size());
        box.gives.push_back({item.appearance.name, 2, 3, 2});
    }
    game.hazards = {{{"rock"}, "rock", {{.right = -4_fx}, {.right = 4_fx, .up = 1_fx}}, 3_fx, 4_fx, slowed}};
    return game;
}

struct Recipe {
    std::string name;
    LoadedTrack track;
    std::size_t karts = Models::names.size();
    Setup setup;
    bool wild = false;  ///< Random inputs interrupt the bots, and the server sends random commands.
    std::uint32_t stop_tick = ticks_max;
    bool seed_is_fixed = false;
};

Race race_of(const Recipe& recipe) {
    // Any seven in a row have one of each model.
    constexpr std::array names{"dkr/diddy",       "pod/anakin-skywalker",
                               "grip/tux",        "momentum/runner",
                               "dkr/exact",       "dkr/plane",
                               "kart/light",      "dkr/velocity-101",
                               "pod/sebulba",     "grip/tux",
                               "momentum/runner", "dkr/exact",
                               "dkr/plane",       "kart/heavy"};
    Setup setup = recipe.setup;
    setup.track_hash = recipe.track.hash;
    for (std::size_t kart = 0; kart < recipe.karts; ++kart) {
        const std::optional<Vehicle> vehicle = builtin_vehicle(names[kart % names.size()]);
        if (!vehicle) {
            throw InputError{recipe.name, "a vehicle is no longer built in"};
        }
        setup.vehicles.push_back(*vehicle);
        setup.karts.push_back({static_cast<std::uint8_t>(kart),
                               static_cast<std::uint8_t>(recipe.karts - 1 - kart),
                               static_cast<std::uint8_t>(setup.teams != 0 ? 1 + kart % setup.teams : 0),
                               setup.player_window_ticks != 0 && kart == 0});
    }
    return value_or_throw(Race::create(setup, recipe.track.track), recipe.name);
}

/// What no bot would do: it finds the walls, the verges and the ends of every range.
class Mischief {
public:
    explicit Mischief(const Race& race) : random_{race.setup().seed}, spells_(race.kart_count()) {}

    void spoil(Row& row) {
        for (std::size_t kart = 0; kart < spells_.size(); ++kart) {
            auto& [input, ticks, taps] = spells_[kart];
            if (ticks == 0 && random_.chance(1, 70)) {
                ticks = draw<int>(5, 30);
                input = {draw<std::int8_t>(-128, 127), draw<std::int8_t>(-128, 127),
                         draw<std::uint16_t>(0, 0xffff)};
                input.set(button::a, random_.chance(4, 5));
                input.set(button::b, random_.chance(1, 5));
                input.set(button::recover, random_.chance(1, 10));
                // A plane's tricks start with two presses of R, and a spin-turn from reversing.
                taps = random_.chance(1, 6);
                if (random_.chance(1, 16)) {
                    ticks = 70;
                    input = {static_cast<std::int8_t>(input.x < 0 ? -128 : 127), -128, button::b | button::r};
                }
            }
            if (ticks > 0) {
                --ticks;
                if (taps) {
                    input.set(button::r, ticks % 4 < 2);
                }
                row.inputs[kart] = input;
                row.sources[kart] = InputSource::player;
            }
        }
        while (row.command_count < Row::commands_max && random_.chance(1, 10)) {
            row.commands[row.command_count++] = command();
        }
    }

private:
    struct Spell {
        Input input;
        int ticks = 0;
        bool taps = false;
    };

    template <class Value>
    Value draw(std::int64_t low, std::int64_t high) {
        return static_cast<Value>(random_.between(low, high));
    }

    /// Each kind goes to every kart in turn.
    Command command() {
        const std::size_t turn = commands_++;
        Command order{
            static_cast<CommandKind>(turn / spells_.size() % static_cast<std::size_t>(CommandKind::reveal)),
            static_cast<std::uint8_t>(turn % spells_.size())};
        order.ticks = random_.chance(1, 3)
                          ? draw<std::uint16_t>(1, order.kind == CommandKind::impulse ? 2 : 20)
                          : std::uint16_t{0};
        if (order.kind == CommandKind::impulse) {
            order.values = {draw<std::int16_t>(-6000, 6000), draw<std::int16_t>(-500, 1500),
                            draw<std::int16_t>(-6000, 6000)};
        } else {
            order.values[0] =
                order.kind == CommandKind::boost ? draw<std::int16_t>(1, 3) : draw<std::int16_t>(-5, 25);
        }
        return order;
    }

    Random random_;
    std::vector<Spell> spells_;
    std::size_t commands_ = 0;
};

/// Uses what karts hold without waiting for a bot's good moment, and reveals secrets late, as a server does.
void play_items(const Race& race, const RaceState& state, Row& row) {
    for (std::size_t kart = 0; kart < race.kart_count(); ++kart) {
        const std::size_t phase = (state.tick + kart * 7) % 50;
        row.inputs[kart].set(button::item, phase % 25 == 0);
        row.inputs[kart].y = phase == 0 ? std::int8_t{-128} : row.inputs[kart].y;
    }
    if (state.wants_secret && state.tick % 4 == 0) {
        row.commands[row.command_count++] = reveal_command(Random{state.tick}.next());
    }
}

struct Recording {
    std::string name;
    Bytes replay;
    Happenings seen;
};

Recording record(const Recipe& recipe) {
    const Race race = race_of(recipe);
    const RacingLine line{race.track()};
    std::vector<Driver> drivers;
    drivers.reserve(race.kart_count());
    for (std::size_t kart = 0; kart < race.kart_count(); ++kart) {
        drivers.emplace_back(race, kart, BotSkill::expert);
    }
    Mischief mischief{race};
    ReplayWriter writer{race,
                        {.info = {.race_id = recipe.name}, .seed_is_fixed = recipe.seed_is_fixed},
                        builtin_track(recipe.track.hash) ? TrackStorage::by_hash : TrackStorage::embedded};
    RaceState state = initial_state(race);
    Events events;
    std::vector<Row> rows;
    while (!state.over() && state.tick < recipe.stop_tick) {
        Row& row = rows.emplace_back();
        for (std::size_t kart = 0; kart < drivers.size(); ++kart) {
            row.inputs[kart] = drivers[kart].drive(race, line, state);
            row.sources[kart] = InputSource::bot;
        }
        if (!race.setup().game.is_classic()) {
            play_items(race, state, row);
        } else if (recipe.wild) {
            mischief.spoil(row);
        }
        step(race, state, row, events);
        writer.add(row, state);
    }
    writer.finish(state, "stopped on purpose");
    return {recipe.name, writer.take(), happenings_in(race, rows)};
}

std::vector<Recipe> recipes() {
    const auto builtin = [](std::string_view name) { return builtin_track(name).value_or(LoadedTrack{}); };
    const auto game = [](const GameFile& file) { return value_or_throw(compile("corpus", file), "a game"); };
    GameFile red_balloons = balloons_game();
    red_balloons.boxes.resize(1);
    GameFile elimination = elimination_game();
    elimination.interval = 2_fx;
    elimination.catch_up = CatchUp::bots;
    return {
        {.name = "yard-every-item",
         .track = yard({}, {{"rock", Point::nearest({40_fx, {}, {}}), Angle::from_degrees(90_fx)}}),
         .karts = 14,
         .setup = {.seed = 7,
                   .countdown_ticks = 0,
                   .game = game(every_item_game()),
                   .teams = 2,
                   .secret_draws = true}},
        {.name = "yard-balloons",
         .track = yard({}),
         .karts = 14,
         .setup = {.seed = 8, .countdown_ticks = 0, .time_limit_ticks = 450, .game = game(red_balloons)}},
        {.name = "summit-elimination",
         .track = builtin("summit"),
         .setup = {.seed = 9, .laps = 1, .game = game(elimination), .player_window_ticks = 30}},
        {.name = "bowl-battle",
         .track = builtin("bowl"),
         .setup = {.seed = 10, .laps = 1, .time_limit_ticks = 450, .game = game(battle_game())}},
        {.name = "meadow-all-finish",
         .track = builtin("meadow"),
         .setup = {.seed = 1, .laps = 1, .time_limit_ticks = 3000},
         .seed_is_fixed = true},
        {.name = "flyover-finish-window",
         .track = builtin("flyover"),
         .setup = {.seed = 2, .laps = 1, .finish_window_ticks = 30}},
        {.name = "dunes-full-grid",
         .track = builtin("dunes"),
         .karts = karts_max,
         .setup = {.seed = 3, .time_limit_ticks = 240},
         .wild = true},
        {.name = "glacier-ghosts-stopped",
         .track = builtin("glacier"),
         .setup = {.seed = 4, .countdown_ticks = 0, .kart_contacts = false, .pickups = {}},
         .wild = true,
         .stop_tick = 500},
        {.name = "yard-vitamin-b",
         .track = yard({}),
         .karts = 14,
         .setup = {.seed = 5, .laps = 2, .time_limit_ticks = 1200, .cheats = {.vitamin_b = true}},
         .wild = true},
        {.name = "yard-bogus-low-gravity",
         .track = yard(12_fx),
         .karts = 14,
         .setup = {.seed = 6, .laps = 2, .time_limit_ticks = 900, .cheats = {.bogus_bananas = true}},
         .wild = true},
    };
}

/// Every recipe once, and then again with other seeds for as long as something has not happened.
std::vector<Recording> record_everything() {
    constexpr int rounds_max = 6;
    constexpr std::size_t seeds_a_round = 4;
    std::vector<Recipe> all = recipes();
    std::vector<Recording> kept;
    Happenings lacking = all_that_can_happen(physics_latest);
    for (const Recipe& recipe : all) {
        lacking = without(lacking, kept.emplace_back(record(recipe)).seen);
    }
    for (int round = 0; round < rounds_max && !lacking.empty(); ++round) {
        // Only a round's most useful race is kept, so that the corpus stays small.
        Recording best;
        Happenings left = lacking;
        for (std::size_t i = 0; i < seeds_a_round * all.size() && !left.empty(); ++i) {
            Recipe& next = all[all.size() - 1 - i % all.size()];
            next.setup.seed += all.size();
            Recipe recipe = next;
            recipe.name += "-seed-" + std::to_string(recipe.setup.seed);
            Recording tried = record(recipe);
            if (Happenings rest = without(lacking, tried.seen); rest.size() < left.size()) {
                left = std::move(rest);
                best = std::move(tried);
            }
        }
        if (left.size() < lacking.size()) {
            lacking = std::move(left);
            kept.push_back(std::move(best));
        }
    }
    if (!lacking.empty()) {
        throw InputError{"no recipe shows", listed(lacking)};
    }
    return kept;
}

}  // namespace

void generate(const std::filesystem::path& folder) {
    const std::vector<Recording> recordings = record_everything();
    std::filesystem::remove_all(folder);
    std::filesystem::create_directories(folder);
    for (const Recording& recording : recordings) {
        write_file(folder / (recording.name + ".ksr"), recording.replay);
    }
    std::string results;
    for (const KeptRace& race : verify_folder(folder)) {
        results += race.result;
    }
    write_file(folder / results_file, bytes_of(results));
}

}  // namespace kartstep::determinism
