#include <boost/test/unit_test.hpp>
#include <functional>
#include <set>

#include "codec/row_codec.hpp"
#include "codec/setup_codec.hpp"
#include "codec/snapshot_codec.hpp"
#include "handling/tuning_fields.hpp"
#include "math/random.hpp"
#include "tests/support/effort.hpp"
#include "tests/support/simulation.hpp"

namespace kartstep::test {
namespace {

template <class Integer>
Integer any(Random& random) {
    return static_cast<Integer>(random.next());
}

/// Changes of every size, from none to all.
Row next_row(Row row, std::size_t karts, Random& random) {
    for (std::size_t kart = 0; kart < karts; ++kart) {
        Input& input = row.inputs[kart];
        for (std::int8_t* const axis : {&input.x, &input.y}) {
            const std::int64_t reach = (1 << random.between(0, 8)) - 1;
            *axis = static_cast<std::int8_t>(*axis + random.between(-reach, reach));
        }
        const std::uint64_t toggled = (1U << random.between(0, 16)) - 1;
        input.buttons = static_cast<std::uint16_t>(input.buttons ^ (random.next() & toggled));
        if (random.chance(1, 4)) {
            row.sources[kart] = static_cast<InputSource>(random.between(0, 2));
        }
    }
    row.commands = {};
    row.command_count = static_cast<std::uint8_t>(random.chance(1, 4) ? random.between(1, 4) : 0);
    for (Command& command : std::span{row.commands}.first(row.command_count)) {
        command = {static_cast<CommandKind>(random.between(0, std::ssize(command_names) - 1)),
                   any<std::uint8_t>(random),
                   {any<std::int16_t>(random), static_cast<std::int16_t>(random.between(-1, 1)), 0},
                   random.chance(1, 2) ? any<std::uint16_t>(random) : std::uint16_t{0}};
    }
    return row;
}

std::vector<Row> random_rows(std::size_t count, std::size_t karts, Random& random) {
    std::vector<Row> rows;
    while (rows.size() < count) {
        rows.push_back(next_row(rows.empty() ? Row{} : rows.back(), karts, random));
    }
    return rows;
}

void tune(Vehicle& vehicle, std::string_view key, std::string_view value) {
    BOOST_REQUIRE(!set_tuning(vehicle.tuning, key, value));
}

/// No field has its default.
SetupAndInfo unusual_race() {
    Setup setup{.track_hash = {1, 2, 3},
                .seed = ~std::uint64_t{0},
                .laps = laps_max,
                .countdown_ticks = 7,
                .time_limit_ticks = 1234,
                .finish_window_ticks = 56,
                .vehicles = {{.name = "plain"}, {.name = "tuned"}},
                .karts = {{1, 15, 2, true}, {0, 3, 1}},
                .cheats = {.bogus_bananas = true},
                .kart_contacts = false,
                .pickups = {false, true, false},
                .game = {"ball", "studio.ball", 3, {-1, std::int64_t{1} << 62}},
                .teams = 2,
                .player_window_ticks = 78,
                .secret_draws = true};
    tune(setup.vehicles[1], "accel[3]", "0.123");
    return {setup, {"race-1", {{"id-1", "Zoë", {0, 255}}, {}}}};
}

}  // namespace

BOOST_AUTO_TEST_SUITE(rows)

BOOST_AUTO_TEST_CASE(a_setup_keeps_any_number_of_karts) {
    for (std::size_t karts = 1; karts <= karts_max; ++karts) {
        BOOST_TEST((must(decode_setup(encode_setup(setup_for(karts), {}))).setup == setup_for(karts)));
    }
}

BOOST_AUTO_TEST_CASE(the_bits_are_as_documented) {
    const Row row{.inputs = {Input{3, 0, button::a}}};
    // Lowest bit first. Changed 1; x 1 0 01 0; y 0; A 1; nothing rare 0; no command 0. Then unchanged 0 0.
    BOOST_TEST(encode_rows(std::array{row, row}, 1) == (Bytes{0b1001'0011, 0}));
}

BOOST_AUTO_TEST_CASE(any_rows_come_back_the_same) {
    Random random{1};
    for (std::int64_t trial = 0; trial < cases(200); ++trial) {
        const auto karts = static_cast<std::size_t>(random.between(1, karts_max));
        const std::vector<Row> all = random_rows(21, karts, random);
        const std::span rows = std::span{all}.subspan(1);
        const std::vector<Row> decoded =
            must(decode_rows(encode_rows(rows, karts, all[0]), 20, karts, all[0]));
        BOOST_REQUIRE_MESSAGE(std::ranges::equal(decoded, rows), "trial " << trial);
    }
}

BOOST_AUTO_TEST_CASE(the_costliest_row_takes_the_stated_maximum) {
    Row row{.command_count = Row::commands_max};
    row.inputs.fill({-128, 127, 0xffff});
    row.sources.fill(InputSource::bot);
    row.commands.fill({CommandKind::impulse, 255, {-32768, 1, 32767}, 0xffff});
    Bytes buffer(1000);
    RowPacker packer{buffer, karts_max};
    BOOST_REQUIRE(packer.add(row));
    BOOST_TEST(packer.bytes().size() == row_bytes_max(karts_max));
    BOOST_TEST((must(decode_rows(packer.bytes(), 1, karts_max)).front() == row));
}

BOOST_AUTO_TEST_CASE(a_packer_takes_as_many_rows_as_fit_and_no_part_of_the_next) {
    Random random{2};
    const std::vector<Row> rows = random_rows(30, 3, random);
    for (std::size_t room = 0; room < 200; ++room) {
        Bytes buffer(room, 0xff);
        RowPacker packer{buffer, 3};
        while (packer.add(rows.at(packer.row_count()))) {
        }
        BOOST_REQUIRE(
            std::ranges::equal(packer.bytes(), encode_rows(std::span{rows}.first(packer.row_count()), 3)));
        BOOST_REQUIRE(encode_rows(std::span{rows}.first(packer.row_count() + 1), 3).size() > room);
    }
}

BOOST_AUTO_TEST_CASE(bytes_and_counts_that_disagree_are_refused) {
    Random random{3};
    Bytes bytes = encode_rows(random_rows(10, 4, random), 4);
    for (std::size_t size = 0; size < bytes.size(); ++size) {
        BOOST_REQUIRE(!decode_rows(ByteView{bytes}.first(size), 10, 4));
    }
    BOOST_TEST(!decode_rows(bytes, ~std::size_t{0}, 4));
    BOOST_TEST(!decode_rows(bytes, 1, karts_max + 1));
    BOOST_TEST(!decode_rows(bytes, 9, 4));
    bytes.push_back(0);
    BOOST_TEST(!decode_rows(bytes, 10, 4));
    BOOST_TEST(!decode_rows(Bytes{0b100}, 1, 1));
    // An unchanged kart 0, a command 1, and its kind: the first that there is not, or a duration of nothing.
    const auto unknown = static_cast<std::uint8_t>(command_names.size() << 2 | 0b10);
    BOOST_TEST(decode_rows(Bytes{unknown, 0, 0}, 1, 1).problem().message == "a row has an unknown command");
    BOOST_TEST(decode_rows(Bytes{0b11'1110, 0, 0, 0, 0}, 1, 1).problem().message ==
               "a row has an unknown command");
    BOOST_TEST(decode_rows(Bytes{2, 0, 2, 0, 2, 0, 2, 0, 2, 0, 0}, 1, 1).problem().message ==
               "a row has too many commands");
}

BOOST_AUTO_TEST_CASE(whatever_junk_decodes_is_a_proper_row) {
    Random random{4};
    int accepted = 0;
    for (std::int64_t trial = 0; trial < cases(5000); ++trial) {
        Bytes junk(static_cast<std::size_t>(random.between(0, 8)));
        std::ranges::generate(junk, [&] { return any<std::uint8_t>(random); });
        if (const Result<std::vector<Row>> rows = decode_rows(junk, 2, 2)) {
            ++accepted;
            BOOST_REQUIRE(must(decode_rows(encode_rows(*rows, 2), 2, 2)) == *rows);
        }
    }
    BOOST_TEST(accepted > 0);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(setups)

BOOST_AUTO_TEST_CASE(a_setup_comes_back_the_same_at_any_alignment) {
    const auto [setup, info] = unusual_race();
    Bytes bytes = encode_setup(setup, info);
    bytes.insert(bytes.begin(), 0);
    const SetupAndInfo decoded = must(decode_setup(ByteView{bytes}.subspan(1)));
    BOOST_TEST((decoded.setup == setup));
    BOOST_TEST((decoded.info == info));
    BOOST_TEST((must(decode_setup(encode_setup(setup_for(1)))).setup == setup_for(1)));
}

BOOST_AUTO_TEST_CASE(a_game_whose_code_is_missing_is_read_and_then_refused_by_name) {
    const Setup setup = must(decode_setup(encode_setup(unusual_race().setup))).setup;
    BOOST_TEST(Race::create(setup, nullptr).problem().message ==
               "this build lacks the rules 'studio.ball' version 3 of the game 'ball'");
}

BOOST_AUTO_TEST_CASE(the_largest_setup_fits_the_limit) {
    const std::string name(name_bytes_max, 'n');
    Setup setup = setup_for(karts_max);
    setup.vehicles.assign(vehicles_max, {.name = name});
    setup.game = {name, name, 1, std::vector<std::int64_t>(Game::values_max, 255)};
    RaceInfo info{name, {karts_max, {name, name, Bytes(name_bytes_max)}}};
    BOOST_TEST((must(decode_setup(encode_setup(setup, info))).info == info));
}

BOOST_AUTO_TEST_CASE(a_setup_out_of_range_is_refused_with_the_cause) {
    const auto refusal = [](const std::function<void(Setup&, RaceInfo&)>& spoil) {
        auto [setup, info] = unusual_race();
        spoil(setup, info);
        const Result<SetupAndInfo> decoded = decode_setup(encode_setup(setup, info));
        return decoded ? "accepted" : decoded.problem().message;
    };
    BOOST_TEST(refusal([](Setup& s, RaceInfo&) { s.laps = 0; }).starts_with("the number of laps must be"));
    BOOST_TEST(refusal([](Setup& s, RaceInfo&) { s.karts[1].vehicle = 2; }).starts_with("kart 1 drives"));
    BOOST_TEST(refusal([](Setup& s, RaceInfo&) {
                   std::get<dkr::Tuning>(s.vehicles[1].tuning).weight = {};
               }).starts_with("vehicle 1: weight must be"));
    BOOST_TEST(refusal([](Setup& s, RaceInfo&) { s.vehicles.resize(65); }).starts_with("the setup has more"));
    BOOST_TEST(refusal([](Setup&, RaceInfo& i) { i.players.resize(3); }) ==
               "there are 3 players for 2 karts");
    BOOST_TEST(
        refusal([](Setup&, RaceInfo& i) { i.players[1].data.resize(129); }).starts_with("player 1 has"));
    BOOST_TEST(refusal([](Setup&, RaceInfo& i) { i.race_id.resize(129); }).starts_with("the race id has"));
}

BOOST_AUTO_TEST_CASE(later_physics_is_told_from_damage) {
    Setup setup = setup_for(1);
    BOOST_TEST(!needs_later_physics(encode_setup(setup)));
    ++setup.physics_version;
    BOOST_TEST(needs_later_physics(encode_setup(setup)));
    BOOST_TEST(!decode_setup(encode_setup(setup)));
    BOOST_TEST(!needs_later_physics(Bytes(64, 0xff)));
}

BOOST_AUTO_TEST_CASE(a_damaged_setup_is_refused_or_valid) {
    const auto [setup, info] = unusual_race();
    const Bytes bytes = encode_setup(setup, info);
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        for (const int flipped : {0x01, 0x04, 0x80, 0xff}) {
            Bytes damaged = bytes;
            damaged[at] = static_cast<std::uint8_t>(damaged[at] ^ flipped);
            const Result<SetupAndInfo> decoded = decode_setup(damaged);
            BOOST_REQUIRE(!decoded || !validate(decoded->setup));
        }
        // The last few bytes may be padding.
        const Result<SetupAndInfo> cut = decode_setup(ByteView{bytes}.first(at));
        BOOST_REQUIRE(!cut || cut->setup == setup);
    }
}

BOOST_AUTO_TEST_CASE(the_digest_covers_everything_and_the_rules_hash_only_the_rules) {
    struct Change {
        std::string_view name;
        bool is_rule;
        std::function<void(Setup&, RaceInfo&)> apply;
    };
    const std::vector<Change> changes{
        {"physics", true, [](Setup& s, RaceInfo&) { ++s.physics_version; }},
        {"track", true, [](Setup& s, RaceInfo&) { s.track_hash[31] = 1; }},
        {"laps", true, [](Setup& s, RaceInfo&) { --s.laps; }},
        {"countdown", true, [](Setup& s, RaceInfo&) { ++s.countdown_ticks; }},
        {"contacts", true, [](Setup& s, RaceInfo&) { s.kart_contacts = true; }},
        {"oil", true, [](Setup& s, RaceInfo&) { s.pickups[2] = true; }},
        {"vitamin b", true, [](Setup& s, RaceInfo&) { s.cheats.vitamin_b = true; }},
        {"bogus bananas", true, [](Setup& s, RaceInfo&) { s.cheats.bogus_bananas = false; }},
        {"tuning", true, [](Setup& s, RaceInfo&) { tune(s.vehicles[0], "drag.road", "0.0039"); }},
        {"fewer vehicles", true, [](Setup& s, RaceInfo&) { s.vehicles.pop_back(); }},
        {"teams", true, [](Setup& s, RaceInfo&) { ++s.teams; }},
        {"game id", true, [](Setup& s, RaceInfo&) { s.game.id = "other"; }},
        {"game version", true, [](Setup& s, RaceInfo&) { ++s.game.version; }},
        {"game values", true, [](Setup& s, RaceInfo&) { ++s.game.values[1]; }},
        {"game name", false, [](Setup& s, RaceInfo&) { s.game.name = "other"; }},
        {"team chosen", false, [](Setup& s, RaceInfo&) { s.karts[0].team = 1; }},
        {"player's mark", false, [](Setup& s, RaceInfo&) { s.karts[1].is_player = true; }},
        {"players' window", false, [](Setup& s, RaceInfo&) { ++s.player_window_ticks; }},
        {"secret draws", false, [](Setup& s, RaceInfo&) { s.secret_draws = false; }},
        {"seed", false, [](Setup& s, RaceInfo&) { --s.seed; }},
        {"time limit", false, [](Setup& s, RaceInfo&) { ++s.time_limit_ticks; }},
        {"finish window", false, [](Setup& s, RaceInfo&) { ++s.finish_window_ticks; }},
        {"vehicle name", false, [](Setup& s, RaceInfo&) { s.vehicles[0].name = "other"; }},
        {"vehicle order", false, [](Setup& s, RaceInfo&) { std::swap(s.vehicles[0], s.vehicles[1]); }},
        {"vehicle twice", false, [](Setup& s, RaceInfo&) { s.vehicles.push_back(s.vehicles[0]); }},
        {"vehicle chosen", false, [](Setup& s, RaceInfo&) { s.karts[0].vehicle = 0; }},
        {"grid slot", false, [](Setup& s, RaceInfo&) { s.karts[0].grid_slot = 0; }},
        {"race id", false, [](Setup&, RaceInfo& i) { i.race_id = "race-2"; }},
        {"player id", false, [](Setup&, RaceInfo& i) { i.players[1].id = "x"; }},
        {"player name", false, [](Setup&, RaceInfo& i) { i.players[1].name = "x"; }},
        {"player data", false, [](Setup&, RaceInfo& i) { i.players[1].data = {'x'}; }},
    };
    const SetupAndInfo base = unusual_race();
    std::set digests{setup_digest(base.setup, base.info)};
    for (const Change& change : changes) {
        BOOST_TEST_CONTEXT(change.name) {
            auto [setup, info] = base;
            change.apply(setup, info);
            BOOST_TEST(digests.insert(setup_digest(setup, info)).second);
            BOOST_TEST((rules_hash(setup) != rules_hash(base.setup)) == change.is_rule);
        }
    }
    BOOST_TEST((rules_hash(setup_for(1, 1, 0), true) != rules_hash(setup_for(1, 1, 0))));
    BOOST_TEST((rules_hash(setup_for(1, 1, 0), true) != rules_hash(setup_for(1, 1, 1), true)));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(snapshots)

BOOST_AUTO_TEST_CASE(a_state_comes_back_the_same_throughout_a_race) {
    Simulation simulation{race_on(ring_data(), setup_for(karts_max))};
    Random random{5};
    for (int tick = 0; tick < 300; ++tick) {
        if (tick % 20 == 0) {
            const Bytes snapshot = encode_snapshot(simulation.race, simulation.state);
            BOOST_REQUIRE(must(decode_snapshot(simulation.race, snapshot)) == simulation.state);
        }
        simulation.step(next_row({}, karts_max, random));
    }
}

BOOST_AUTO_TEST_CASE(a_damaged_snapshot_or_one_of_another_race_is_refused) {
    Simulation simulation{ring_data(), setup_for(1)};
    simulation.run(40, accelerate);
    const Bytes snapshot = encode_snapshot(simulation.race, simulation.state);
    for (std::size_t at = 0; at < snapshot.size(); ++at) {
        for (const int flipped : {0x02, 0x80}) {
            Bytes damaged = snapshot;
            damaged[at] = static_cast<std::uint8_t>(damaged[at] ^ flipped);
            BOOST_REQUIRE(!decode_snapshot(simulation.race, damaged));
        }
        BOOST_REQUIRE(!decode_snapshot(simulation.race, ByteView{snapshot}.first(at)));
    }
    BOOST_TEST(!decode_snapshot(race_on(ring_data(), setup_for(2)), snapshot));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
