#include <boost/test/unit_test.hpp>

#include "codec/game_codec.hpp"
#include "codec/vehicle_codec.hpp"
#include "content/games.hpp"
#include "content/vehicles.hpp"
#include "import/game_source.hpp"
#include "import/game_writer.hpp"
#include "race/step.hpp"
#include "replay/writer.hpp"
#include "tests/fuzz/game_ring.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/network.hpp"
#include "tests/tools/command_line.hpp"

namespace kartstep::test {
namespace {

struct GameFolder : TemporaryFolder {
    [[nodiscard]] std::string file(const std::string& name, std::string_view text) const {
        write_file(path() / name, bytes_of(text));
        return path() / name;
    }
};

Game game_in(std::string_view text) {
    return game_from_toml(parse_toml(text, "g"), "g");
}

GameFile file_in(std::string_view text) {
    return must(file_of(game_in(text)));
}

const ItemSpec& item_named(const GameFile& file, std::string_view name) {
    return file.items.at(file.find_item(name).value_or(GameFile::items_max));
}

std::vector<std::string> manual_games() {
    constexpr std::string_view fence = "```toml\n";
    const std::string page = file_text(source_path("docs/games.md"));
    std::vector<std::string> games;
    for (std::size_t at = page.find(fence); at != std::string::npos; at = page.find(fence, at)) {
        at += fence.size();
        games.push_back(page.substr(at, page.find("```", at) - at));
    }
    return games;
}

/// The manual's first game, whose only item is its snowball.
Setup snowball_setup() {
    Setup setup = setup_for(3);
    setup.track_hash = fuzz::game_ring().hash;
    setup.game = game_in(manual_games().at(0));
    return setup;
}

/// Counts the hits, each of which must slow its victim for the manual's two seconds.
int snowball_hits(const Race& race, const RaceState& state, const auto& events) {
    int hits = 0;
    for (const Event& event : events) {
        if (event.kind == EventKind::hit) {
            ++hits;
            BOOST_TEST(race.rules().kinds()[event.value].name == "snowball");
            BOOST_TEST(state.karts[event.kart].effects.slow_ticks >= 2 * ticks_per_second - 1);
        }
    }
    return hits;
}

Input tapping_item(Input input, std::uint32_t tick) {
    input.set(button::item, tick % 8 == 0);
    return input;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(game_files, GameFolder)

BOOST_AUTO_TEST_CASE(an_item_invented_in_toml_acts_offline) {
    const Race race = must(Race::create(snowball_setup(), fuzz::game_ring().track));
    RaceState state = initial_state(race);
    ReplayWriter writer{race};
    RowFiller filler;
    Events events;
    int hits = 0;
    while (!state.over()) {
        Row row = filler.fill(race, state, [](std::size_t) { return Control::bot(BotSkill::expert); });
        for (std::size_t kart = 0; kart < race.kart_count(); ++kart) {
            row.inputs[kart] = tapping_item(row.inputs[kart], state.tick);
        }
        step(race, state, row, events);
        writer.add(row, state);
        hits += snowball_hits(race, state, events);
    }
    writer.finish(state);
    BOOST_TEST(hits > 0);
    const Verification verification =
        verify_replay(writer.take(), [](const Digest&) { return Result{fuzz::game_ring()}; });
    BOOST_CHECK_MESSAGE(verification.verdict == Verdict::reproduced, verification.reason);
}

BOOST_AUTO_TEST_CASE(an_item_invented_in_toml_acts_online) {
    NetworkedRace online{room_rules(snowball_setup(), 3, fuzz::game_ring())};
    int hits = 0;
    online.after_row = [&](Room& room) {
        hits += snowball_hits(room.match().race(), room.match().state(), room.match().events());
    };
    for (int seat = 0; seat < 3; ++seat) {
        SimulatedClient& client = online.join(bad_link);
        client.drive = [&client](Instant now, ClientSession& session) {
            while (session.wants_input(now)) {
                const Input input =
                    tapping_item(client.pilot.decide(session)[0], session.predictor()->next_tick());
                session.submit(now, {&input, 1});
            }
        };
    }
    online.finish();
    BOOST_TEST(hits > 0);
    for (const SimulatedClient& client : online.network.clients()) {
        BOOST_TEST(online.agrees(client));
    }
}

BOOST_AUTO_TEST_CASE(every_game_that_is_shown_reads_back) {
    std::vector<Game> games{game_in(R"(name = "a\"b\\c\n\u202e é")"),
                            game_in("base = 'party'\n[[boxes]]\nname = 'box'\nlevels = true")};
    for (const std::string& text : manual_games()) {
        games.push_back(game_in(text));
    }
    for (const std::string name : {"balloons", "party", "elimination", "battle"}) {
        games.push_back(open_game(name));
        BOOST_CHECK_MESSAGE(game_in("base = '" + name + "'").values == games.back().values, name);
    }
    for (const Game& game : games) {
        for (const bool all : {false, true}) {
            BOOST_CHECK_MESSAGE(game_in(game_toml(game.name, must(file_of(game)), all)) == game, game.name);
        }
    }
    BOOST_TEST(contains(run({"game", "show", "classic"}).err, "not a game file; start from one that is"));
}

BOOST_AUTO_TEST_CASE(a_file_changes_its_base_by_name) {
    const GameFile party = must(file_of(open_game("party")));
    const GameFile more = file_in(manual_games().at(1));
    BOOST_TEST(more.items.size() == party.items.size() + 1);
    BOOST_TEST(item_named(more, "turbo").count == 2);
    BOOST_CHECK(item_named(more, "turbo").user == item_named(party, "turbo").user);
    const DrawSpec& draw = more.boxes.at(0).gives.back();
    BOOST_TEST(draw.item == "snowball");
    BOOST_TEST(std::min({draw.first, draw.middle, draw.last}) > 0);

    BOOST_TEST(file_in(manual_games().at(2)).items.size() == 2U);
    BOOST_TEST(file_in("base = 'battle'\nmode = 'race'").lives == 0);
    BOOST_TEST(file_in("base = 'party'\nboxes = []").items.empty());
    const GameFile balloons = file_in("base = 'balloons'\n[items]\nname = 'zip'\nuser = 'boost'");
    BOOST_TEST(balloons.boxes.back().gives.at(0).item == "zip");
}

BOOST_AUTO_TEST_CASE(numbers_and_colours_are_read_exactly) {
    const GameFile file = file_in(manual_games().at(0));
    BOOST_TEST(file.items.at(0).appearance.colour == 0xddeeffU);
    // 0.6 × 2³² is 2,576,980,377.6.
    BOOST_TEST(file.items.at(0).hit.effects.at(0).strength.raw() == 2'576'980'378);
}

BOOST_AUTO_TEST_CASE(a_mistake_has_its_line_and_cause) {
    const std::string item = "base = 'party'\n[[items]]\nname = 'x'\nuser = 'boost'\n";
    const std::vector<std::pair<std::string, std::string_view>> cases{
        {item + "color = 1", "g:5: unknown key 'color' in items; the nearest is 'colour'"},
        {item + "colour = 'red'", "g:5: colour must have the form"},
        {item + "count = '3'", "g:5: count must be a whole number"},
        {item + "count = 100", "g:5: count must be"},
        {item + "bounces = 2", "g:5: bounces has no effect without a flight"},
        {item + "mode = 'battle'", "g:5: mode belongs to the whole game"},
        {item + "hit = 'spin'", "g:5: hit can never happen"},
        {item + "flight = 'home'", "g:2: speed must be over 0"},
        {item + "strikes = true\nhit = [\n'spin',\n{effect = 'slow', strength = 2}]",
         "g:8: strength of slow"},
        {item + "hit = [{strength = 1}]", "g:5: effect is missing"},
        {item + "hit = [3]", "g:5: each entry of hit must be a table"},
        {item + "[[items]]\nname = 'x'", "g:5: two items are named 'x'"},
        {item + "[[boxes]]\nname = 'box'\ngives = ['oil']", "g:2: no box gives 'x'"},
        {item + "[[boxes]]\nname = 'box'\ngives = ['y']", "g:7: item names 'y'"},
        {"\nlives = 3", "g:2: lives has no effect without mode"},
        {"\nmode = 'battle'", "g:2: mode is a battle, but"},
        {"# Nothing.", "g:1: the file has no keys"},
        {"base = 'prty'", "g:1: base 'prty' is unknown; the nearest is 'party'"},
        {"base = 'classic'", "g:1: 'classic' is the engine's own"},
    };
    for (const auto& mistake : cases) {
        BOOST_TEST(refuses([&] { return game_in(mistake.first); }, mistake.second));
    }
}

BOOST_AUTO_TEST_CASE(baked_files_read_back_and_notice_any_damage) {
    const Game game = game_in(manual_games().at(0));
    const Vehicle vehicle = builtin_vehicle(default_vehicle_name).value_or(Vehicle{});
    BOOST_CHECK(must(decode_game(encode_game(game))) == game);
    BOOST_CHECK(must(decode_game(encode_game(Game{}))) == Game{});
    BOOST_CHECK(must(decode_vehicle(encode_vehicle(vehicle))) == vehicle);
    BOOST_CHECK(must(decode_vehicle(encode_vehicle(vehicle, 1))) == vehicle);
    BOOST_TEST(decode_vehicle(encode_game(game)).problem().message == "this is not a baked vehicle");
    BOOST_TEST(contains(decode_game(encode_game({"ball", "acme.ball", 3})).problem().message, "acme.ball"));
    const Bytes whole = encode_game(game);
    for (std::size_t i = 0; i < whole.size(); ++i) {
        Bytes flipped = whole;
        flipped[i] ^= 1U;
        BOOST_CHECK(!decode_game(flipped) && !decode_game(ByteView{whole}.first(i)));
    }
}

BOOST_AUTO_TEST_CASE(commands_bake_race_and_name_a_game) {
    const std::string toml = file("party.toml", "base = 'party'\nroulette = 2\nteams = 2");
    const std::string game = path() / "a.ksgame";
    const std::string vehicle = path() / "a.ksvehicle";
    BOOST_TEST(run({"game", "import", toml, "--out", game}).status == 0);
    BOOST_TEST(run({"vehicle", "import", "dkr/diddy", "--out", vehicle}).status == 0);
    BOOST_TEST(run({"game", "import", toml, "--out", file("notes.ksgame", "notes")}).status == 2);
    const auto race = [&](const std::string& name, const std::string& rules, const std::string& kart) {
        std::string out = path() / name;
        BOOST_TEST(run({"race", "--game", rules, "--vehicle", kart, "--karts", "2", "--time-limit", "1",
                        "--out", out})
                       .status == 0);
        return out;
    };
    const std::string written = race("written.ksr", toml, "dkr/diddy");
    BOOST_TEST(run({"replay", "diff", written, race("baked.ksr", game, vehicle)}).status == 0);
    BOOST_TEST(run({"game", "show", written}).out == run({"game", "show", toml}).out);

    const nlohmann::json info = run({"replay", "info", written, "--json"}).json();
    BOOST_CHECK(info.at("game") == "party" && info.at("game_changed") == true && info.at("teams") == 2);
    const std::string slower = file("party.toml", "base = 'party'\nroulette = 3\nteams = 2");
    BOOST_TEST(
        contains(run({"replay", "diff", written, race("slower.ksr", slower, vehicle)}).out, "game.roulette"));
    BOOST_TEST(run({"game", "list", "--json"}).text("name", 2) == "party");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
