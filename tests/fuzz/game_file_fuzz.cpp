// Games into a race: as TOML, as the values that a setup carries, and baked, as vehicles are too. Baked files
// are read both as they are and behind a fresh checksum.

#include <array>

#include "codec/digest.hpp"
#include "codec/game_codec.hpp"
#include "codec/integers.hpp"
#include "codec/snapshot_codec.hpp"
#include "codec/vehicle_codec.hpp"
#include "import/game_source.hpp"
#include "import/game_writer.hpp"
#include "race/rules.hpp"
#include "race/state_fields.hpp"
#include "race/step.hpp"
#include "tests/fuzz/game_ring.hpp"
#include "tests/fuzz/target.hpp"

namespace kartstep::fuzz {
namespace {

/// Long enough for a roulette of the default length, and for its item to act.
constexpr int game_ticks = 75;

void race_game(const Game& game) {
    Setup setup = test::setup_for(4, 2, game.values.size());
    setup.countdown_ticks = 0;
    setup.game = game;
    setup.teams = game.teams;
    setup.vehicles.push_back({"exact", dkr::CarTuning{}});
    setup.karts.back().vehicle = 1;
    for (std::size_t kart = 0; kart < setup.karts.size() && game.teams != 0; ++kart) {
        setup.karts[kart].team = static_cast<std::uint8_t>(1 + kart % game.teams);
    }
    const Race race = test::must(Race::create(std::move(setup), game_ring().track));
    RaceState state = initial_state(race);
    Events events;
    for (int tick = 0; tick < game_ticks && !state.over(); ++tick) {
        Row row;
        for (std::size_t kart = 0; kart < race.kart_count(); ++kart) {
            row.inputs[kart] = {.y = kart == 0 ? std::int8_t{-127} : std::int8_t{0}, .buttons = button::a};
            row.inputs[kart].set(button::item, tick % 4 == static_cast<int>(kart));
        }
        if (tick % 25 == 24) {
            RaceState restored = test::must(decode_snapshot(race, encode_snapshot(race, state)));
            step(race, restored, row, events);
            step(race, state, row, events);
            require(hash_state(race, restored) == hash_state(race, state), "a snapshot changes the race");
        } else {
            step(race, state, row, events);
        }
    }
    static_cast<void>(standings(race, state));
}

void read_as_toml(std::string_view text) {
    const Game game = game_from_toml(parse_toml(text, "input"), "input");
    const std::string shown = game_toml(game.name, test::must(file_of(game)), text.size() % 2 == 0);
    bool same = false;
    attempt([&] { same = game_from_toml(parse_toml(shown, "shown"), "shown") == game; });
    require(same, "a game that is shown does not read back");
    require(test::must(decode_game(encode_game(game))) == game, "a game changed in baking");
    race_game(game);
}

void read_as_values(ByteView bytes) {
    if (const Result<std::vector<std::int64_t>> values = unpack_integers(bytes)) {
        if (const Result<GameFile> file = decompile(*values)) {
            static_cast<void>(game_toml("input", *file, true));
            race_game(test::must(compile("input", *file)));
        }
    }
}

void read_as_baked(ByteView bytes) {
    if (const Result<Game> game = decode_game(bytes)) {
        race_game(*game);
    }
    if (const Result<Vehicle> vehicle = decode_vehicle(bytes)) {
        race_briefly(game_ring().track, *vehicle);
    }
}

Bytes with_checksum(ByteView table) {
    Hasher hasher{"kartstep baked 1"};
    hasher.add_bytes(table);
    const Digest checksum = hasher.digest();
    Bytes bytes{table.begin(), table.end()};
    bytes.insert(bytes.end(), checksum.begin(), checksum.end());
    return bytes;
}

Bytes without_checksum(const Bytes& baked) {
    Bytes table{baked.begin(), baked.end() - Digest{}.size()};
    require(with_checksum(table) == baked, "this target's checksum is out of date");
    return table;
}

}  // namespace

void exercise(std::string_view input) {
    attempt([&] { read_as_toml(input); });
    read_as_values(bytes_of(input));
    read_as_baked(bytes_of(input));
    read_as_baked(with_checksum(bytes_of(input)));
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t size_max,
                                               unsigned seed) {
    static const std::array real{
        pack_integers(open_game("battle").values), pack_integers(open_game("balloons").values),
        without_checksum(encode_game(open_game("party"))), without_checksum(encode_vehicle({"fuzz"}))};
    // Now and then even in place of a long input, since the seeds are all text.
    return mutate_or_seed({data, size_max}, seed % 512 < real.size() ? 0 : size, real[seed % real.size()]);
}

}  // namespace kartstep::fuzz
