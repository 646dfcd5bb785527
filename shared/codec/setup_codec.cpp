#include "codec/setup_codec.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "codec/digest.hpp"
#include "codec/flat_table.hpp"
#include "codec/integers.hpp"
#include "codec/setup_tables.hpp"
#include "handling/tuning_fields.hpp"
#include "rules/game_file.hpp"
#include "rules/linked_games.hpp"
#include "setup_generated.h"

namespace kartstep {
namespace {

// Switches are stored and hashed as bits, so that a new one that is off changes no old hash.

std::uint32_t bits_of(std::span<const bool> switches) {
    std::uint32_t bits = 0;
    for (std::size_t i = 0; i < switches.size(); ++i) {
        bits |= switches[i] ? 1U << i : 0U;
    }
    return bits;
}

std::uint32_t bits_of(Cheats cheats) {
    return bits_of(std::array{cheats.vitamin_b, cheats.bogus_bananas});
}

bool has_bit(std::uint32_t bits, std::size_t index) {
    return (bits >> index & 1U) != 0;
}

Bytes packed_tuning(const Tuning& tuning, int physics_version) {
    std::vector<std::int64_t> values;
    for (const FieldValue& value : tuning_fields(tuning, physics_version)) {
        values.push_back(value.raw);
    }
    return pack_integers(values);
}

}  // namespace

flatbuffers::Offset<stored::Vehicle> add_vehicle_table(flatbuffers::FlatBufferBuilder& builder,
                                                       const Vehicle& vehicle, int physics_version) {
    const Bytes tuning = packed_tuning(vehicle.tuning, physics_version);
    const auto name = builder.CreateString(vehicle.name);
    return stored::CreateVehicle(builder, name, static_cast<std::uint8_t>(vehicle.tuning.index()),
                                 builder.CreateVector(tuning));
}

flatbuffers::Offset<stored::Game> add_game_table(flatbuffers::FlatBufferBuilder& builder, const Game& game) {
    const auto name = builder.CreateString(game.name);
    const auto id = builder.CreateString(game.id);
    return stored::CreateGame(builder, name, id, game.version,
                              builder.CreateVector(pack_integers(game.values)));
}

Result<Vehicle> read_vehicle(const stored::Vehicle& table, int physics_version) {
    const Result<std::vector<std::int64_t>> values = unpack_integers(field_bytes(table.tuning()));
    if (!values) {
        return values.problem();
    }
    const Result<Tuning> tuning = tuning_from_raw(table.model(), *values, physics_version);
    if (!tuning) {
        return tuning.problem();
    }
    return Vehicle{field_string(table.name()), *tuning};
}

Result<Game> read_game(const stored::Game& table) {
    Result<std::vector<std::int64_t>> values = unpack_integers(field_bytes(table.values()));
    if (!values) {
        return values.problem();
    }
    Game game{field_string(table.name()), field_string(table.id()), table.version(), *std::move(values)};
    if (game.id == GameFile::rules_id && game.version == GameFile::rules_version) {
        const Result<GameFile> file = decompile(game.values);
        return file ? compile(game.name, *file) : file.problem();
    }
    for (const Game& linked : linked_games()) {
        if (linked.id == game.id && linked.version == game.version) {
            game.make_rules = linked.make_rules;
            game.clock_ticks = linked.clock_ticks;
            game.teams = linked.teams;
        }
    }
    return game;
}

namespace {

std::uint32_t player_bits(const Setup& setup) {
    std::uint32_t bits = 0;
    for (std::size_t kart = 0; kart < setup.karts.size(); ++kart) {
        bits |= setup.karts[kart].is_player ? 1U << kart : 0U;
    }
    return bits;
}

Result<Setup> read_setup(const stored::Setup& table) {
    if (!is_known_physics(table.physics_version())) {
        return Problem{fmt::format("the race uses physics version {}, and this build has 1 to {}",
                                   table.physics_version(), physics_version_latest)};
    }
    Setup setup{.physics_version = static_cast<int>(table.physics_version()),
                .seed = table.seed(),
                .laps = table.laps(),
                .countdown_ticks = table.countdown_ticks(),
                .time_limit_ticks = table.time_limit_ticks(),
                .finish_window_ticks = table.finish_window_ticks(),
                .cheats = {has_bit(table.cheats(), 0), has_bit(table.cheats(), 1)},
                .kart_contacts = table.kart_contacts(),
                .teams = table.teams(),
                .player_window_ticks = table.player_window_ticks(),
                .secret_draws = table.secret_draws()};
    if (table.game() != nullptr) {
        Result<Game> game = read_game(*table.game());
        if (!game) {
            return game.problem();
        }
        setup.game = *std::move(game);
    }
    for (std::size_t kind = 0; kind < setup.pickups.size(); ++kind) {
        setup.pickups[kind] = has_bit(table.pickups(), kind);
    }
    if (bits_of(setup.cheats) != table.cheats() || bits_of(setup.pickups) != table.pickups()) {
        return Problem{"the setup turns on an unknown cheat or pickup"};
    }
    if (table.track_hash()->size() != setup.track_hash.size()) {
        return Problem{"the track hash is not 32 bytes long"};
    }
    std::ranges::copy(field_bytes(table.track_hash()), setup.track_hash.begin());
    for (const stored::Vehicle* const entry : *table.vehicles()) {
        Result<Vehicle> vehicle = read_vehicle(*entry, setup.physics_version);
        if (!vehicle) {
            return Problem{fmt::format("vehicle {}: {}", setup.vehicles.size(), vehicle.problem().message)};
        }
        setup.vehicles.push_back(*std::move(vehicle));
    }
    const ByteView teams = field_bytes(table.kart_teams());
    for (const stored::Entrant* const entrant : *table.karts()) {
        const std::size_t kart = setup.karts.size();
        setup.karts.push_back({entrant->vehicle(), entrant->grid_slot(),
                               kart < teams.size() ? teams[kart] : std::uint8_t{0},
                               kart < karts_max && has_bit(table.player_karts(), kart)});
    }
    if (std::optional<Problem> problem = validate(setup)) {
        return *std::move(problem);
    }
    return setup;
}

RaceInfo read_info(const stored::Setup& table) {
    RaceInfo info{.race_id = field_string(table.race_id())};
    if (table.players() != nullptr) {
        for (const stored::Player* const player : *table.players()) {
            const ByteView data = field_bytes(player->data());
            info.players.push_back(
                {field_string(player->id()), field_string(player->name()), {data.begin(), data.end()}});
        }
    }
    return info;
}

Digest tuning_digest(const Tuning& tuning, int physics_version) {
    Hasher hasher{"kartstep tuning 1"};
    hasher.add_integer(static_cast<std::int64_t>(tuning.index()));
    hasher.add_bytes(packed_tuning(tuning, physics_version));
    return hasher.digest();
}

/// The fields that both hashes cover.
Hasher hash_conditions(std::string_view domain, const Setup& setup) {
    Hasher hasher{domain};
    hasher.add_integer(setup.physics_version);
    hasher.add_bytes(setup.track_hash);
    hasher.add_integer(setup.laps);
    hasher.add_integer(setup.countdown_ticks);
    hasher.add_integer(setup.kart_contacts ? 1 : 0);
    hasher.add_integer(bits_of(setup.pickups));
    hasher.add_integer(bits_of(setup.cheats));
    if (physics_of(setup.physics_version).games) {
        hasher.add_bytes(bytes_of(setup.game.id));
        hasher.add_integer(setup.game.version);
        hasher.add_bytes(pack_integers(setup.game.values));
        hasher.add_integer(setup.teams);
    }
    return hasher;
}

}  // namespace

const Player& RaceInfo::player(std::size_t kart) const {
    static const Player nobody;
    return kart < players.size() ? players[kart] : nobody;
}

std::optional<Problem> validate(const RaceInfo& info, std::size_t kart_count) {
    if (info.race_id.size() > name_bytes_max) {
        return Problem{fmt::format("the race id has more than {} bytes", name_bytes_max)};
    }
    if (!info.players.empty() && info.players.size() != kart_count) {
        return Problem{fmt::format("there are {} players for {} karts", info.players.size(), kart_count)};
    }
    for (std::size_t kart = 0; kart < info.players.size(); ++kart) {
        const Player& player = info.players[kart];
        if (std::max({player.id.size(), player.name.size(), player.data.size()}) > name_bytes_max) {
            return Problem{fmt::format("player {} has an id, a name or data of more than {} bytes", kart,
                                       name_bytes_max)};
        }
    }
    return std::nullopt;
}

Bytes encode_setup(const Setup& setup, const RaceInfo& info) {
    flatbuffers::FlatBufferBuilder builder;
    std::vector<flatbuffers::Offset<stored::Vehicle>> vehicles;
    vehicles.reserve(setup.vehicles.size());
    for (const Vehicle& vehicle : setup.vehicles) {
        vehicles.push_back(add_vehicle_table(builder, vehicle, setup.physics_version));
    }
    std::vector<flatbuffers::Offset<stored::Player>> players;
    players.reserve(info.players.size());
    for (const Player& player : info.players) {
        const auto id = builder.CreateSharedString(player.id);
        const auto name = builder.CreateSharedString(player.name);
        players.push_back(stored::CreatePlayer(builder, id, name, builder.CreateVector(player.data)));
    }
    const auto track_hash = builder.CreateVector(setup.track_hash.data(), setup.track_hash.size());
    const auto vehicle_list = builder.CreateVector(vehicles);
    // FlatBuffers 23's `CreateVectorOfStructs` misplaces an odd number of two-byte structs.
    stored::Entrant* karts = nullptr;
    const auto kart_list = builder.CreateUninitializedVectorOfStructs(setup.karts.size(), &karts);
    std::ranges::transform(setup.karts, karts,
                           [](Entrant kart) { return stored::Entrant{kart.vehicle, kart.grid_slot}; });
    const auto race_id = builder.CreateString(info.race_id);
    const auto player_list = builder.CreateVector(players);
    const auto game = setup.game.is_classic() ? 0 : add_game_table(builder, setup.game);
    Bytes teams(setup.karts.size());
    std::ranges::transform(setup.karts, teams.begin(), &Entrant::team);
    const auto team_list = setup.teams != 0 ? builder.CreateVector(teams) : 0;
    const auto root = stored::CreateSetup(
        builder, static_cast<std::uint32_t>(setup.physics_version), track_hash, setup.seed,
        static_cast<std::uint8_t>(setup.laps), setup.countdown_ticks, setup.time_limit_ticks,
        setup.finish_window_ticks, vehicle_list, kart_list, bits_of(setup.cheats), setup.kart_contacts,
        bits_of(setup.pickups), race_id, player_list, game, setup.teams, team_list, player_bits(setup),
        setup.player_window_ticks, setup.secret_draws);
    return finish_table(builder, root, stored::SetupIdentifier());
}

Result<SetupAndInfo> decode_setup(ByteView bytes) {
    if (bytes.size() > setup_bytes_max) {
        return Problem{fmt::format("the setup is larger than the limit of {} bytes", setup_bytes_max)};
    }
    const Bytes aligned{bytes.begin(), bytes.end()};
    const auto* const table = verified_table<stored::Setup>(aligned, stored::SetupIdentifier());
    if (table == nullptr) {
        return Problem{"the setup is malformed"};
    }
    // Before anything is copied, because thousands of entries could all point at one long name.
    if (table->vehicles()->size() > vehicles_max || flatbuffers::VectorLength(table->players()) > karts_max) {
        return Problem{
            fmt::format("the setup has more than {} vehicles or {} players", vehicles_max, karts_max)};
    }
    Result<Setup> setup = read_setup(*table);
    if (!setup) {
        return setup.problem();
    }
    RaceInfo info = read_info(*table);
    if (std::optional<Problem> problem = validate(info, setup->karts.size())) {
        return *std::move(problem);
    }
    return SetupAndInfo{*std::move(setup), std::move(info)};
}

bool needs_later_physics(ByteView bytes) {
    const Bytes aligned{bytes.begin(), bytes.end()};
    const auto* const table = verified_table<stored::Setup>(aligned, stored::SetupIdentifier());
    return table != nullptr && !physics_latest.has(table->physics_version());
}

Digest setup_digest(const Setup& setup, const RaceInfo& info) {
    Hasher hasher = hash_conditions("kartstep setup 1", setup);
    hasher.add_integer(static_cast<std::int64_t>(setup.seed));
    hasher.add_integer(setup.time_limit_ticks);
    hasher.add_integer(setup.finish_window_ticks);
    hasher.add_integer(std::ssize(setup.vehicles));
    for (const Vehicle& vehicle : setup.vehicles) {
        hasher.add_bytes(bytes_of(vehicle.name));
        hasher.add_bytes(tuning_digest(vehicle.tuning, setup.physics_version));
    }
    hasher.add_integer(std::ssize(setup.karts));
    for (const Entrant entrant : setup.karts) {
        hasher.add_integer(entrant.vehicle);
        hasher.add_integer(entrant.grid_slot);
    }
    if (physics_of(setup.physics_version).games) {
        hasher.add_bytes(bytes_of(setup.game.name));
        for (const Entrant entrant : setup.karts) {
            hasher.add_integer(entrant.team);
        }
        hasher.add_integer(player_bits(setup));
        hasher.add_integer(setup.player_window_ticks);
        hasher.add_integer(setup.secret_draws ? 1 : 0);
    }
    hasher.add_bytes(bytes_of(info.race_id));
    hasher.add_integer(std::ssize(info.players));
    for (const Player& player : info.players) {
        hasher.add_bytes(bytes_of(player.id));
        hasher.add_bytes(bytes_of(player.name));
        hasher.add_bytes(player.data);
    }
    return hasher.digest();
}

Digest rules_hash(const Setup& setup, bool seed_is_fixed) {
    Hasher hasher = hash_conditions("kartstep rules 1", setup);
    hasher.add_integer(seed_is_fixed ? 1 : 0);
    hasher.add_integer(seed_is_fixed ? static_cast<std::int64_t>(setup.seed) : 0);
    std::set<Digest> tunings;
    for (const Vehicle& vehicle : setup.vehicles) {
        tunings.insert(tuning_digest(vehicle.tuning, setup.physics_version));
    }
    hasher.add_integer(std::ssize(tunings));
    for (const Digest& tuning : tunings) {
        hasher.add_bytes(tuning);
    }
    return hasher.digest();
}

}  // namespace kartstep
