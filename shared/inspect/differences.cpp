#include "inspect/differences.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <concepts>
#include <span>
#include <tuple>
#include <utility>

#include "codec/text.hpp"
#include "content/changed_game.hpp"
#include "handling/tuning_fields.hpp"
#include "race/state_fields.hpp"
#include "rules/game_file.hpp"

namespace kartstep {
namespace {

/// Keeps the first difference of each kind.
class Findings {
public:
    /// Where the values that are compared belong.
    struct Spot {
        DifferenceKind kind = DifferenceKind::setup;
        std::optional<std::uint32_t> tick;
        std::optional<std::size_t> kart;

        [[nodiscard]] Spot of(std::size_t index) const { return {kind, tick, index}; }
    };

    [[nodiscard]] bool has(DifferenceKind kind) const {
        return std::ranges::count(found_, kind, &Difference::kind) != 0;
    }

    void add(const Spot& spot, std::string_view field, std::string first, std::string second) {
        if (!has(spot.kind)) {
            found_.push_back(
                {spot.kind, spot.tick, spot.kart, std::string{field}, std::move(first), std::move(second)});
        }
    }

    template <class Value>
    void compare(const Spot& spot, std::string_view field, const Value& first, const Value& second) {
        if (first != second) {
            add(spot, field, fmt::to_string(first), fmt::to_string(second));
        }
    }

    [[nodiscard]] const std::vector<Difference>& all() const { return found_; }

private:
    std::vector<Difference> found_;
};

void compare_tunings(Findings& findings, const Findings::Spot& spot, const std::string& prefix,
                     const Tuning& first, const Tuning& second) {
    if (first.index() != second.index()) {
        findings.compare(spot, prefix + "model", Models::names[first.index()], Models::names[second.index()]);
        return;
    }
    const std::vector<FieldValue> ours = tuning_fields(first, physics_version_latest);
    const std::vector<FieldValue> theirs = tuning_fields(second, physics_version_latest);
    for (std::size_t i = 0; i < ours.size(); ++i) {
        if (const auto& [field, raw] = ours[i]; raw != theirs[i].raw) {
            findings.add(spot, prefix + field_key(field), field_text(field, raw),
                         field_text(field, theirs[i].raw));
        }
    }
}

/// A key's path and its value.
using GameKey = std::pair<std::string, std::string>;

/// A list's length comes before its entries, so two games have the same paths up to their first difference.
template <class Entry>
void list_game_keys(const Entry& entry, const std::string& prefix, std::vector<GameKey>& keys) {
    Entry::describe(entry, [&]<class Key>(const Key& key, const auto& value) {
        const std::string path = prefix + std::string{key.name};
        if constexpr (std::same_as<Key, ListKey>) {
            keys.emplace_back(path, fmt::format("a list of {}", value.size()));
            for (std::size_t i = 0; i < value.size(); ++i) {
                list_game_keys(value[i], fmt::format("{}[{}].", path, i), keys);
            }
        } else if constexpr (std::same_as<Key, TextKey>) {
            keys.emplace_back(path, value);
        } else {
            keys.emplace_back(path, field_text(key, to_raw(value)));
        }
    });
}

/// None unless it is a game file.
std::vector<GameKey> keys_of(const Game& game) {
    std::vector<GameKey> keys;
    if (const Result<GameFile> file = decompile(game.values); file && game.id == GameFile::rules_id) {
        list_game_keys(*file, "game.", keys);
    }
    return keys;
}

bool have_same_rules(const Game& first, const Game& second) {
    return first.id == second.id && first.version == second.version && first.values == second.values;
}

void compare_games(Findings& findings, const Findings::Spot& spot, const Game& first, const Game& second) {
    if (have_same_rules(first, second)) {
        return;
    }
    if (first.name != second.name) {
        findings.add(spot, "game", game_label(first), game_label(second));
    }
    findings.compare(spot, "game.rules", first.id, second.id);
    findings.compare(spot, "game.version", first.version, second.version);
    const std::vector<GameKey> ours = keys_of(first);
    const std::vector<GameKey> theirs = keys_of(second);
    for (std::size_t i = 0; i < std::min(ours.size(), theirs.size()); ++i) {
        findings.compare(spot, ours[i].first, ours[i].second, theirs[i].second);
    }
    findings.compare(spot, "game.values", first.values.size(), second.values.size());
    for (std::size_t i = 0; i < std::min(first.values.size(), second.values.size()); ++i) {
        findings.compare(spot, fmt::format("game.values[{}]", i), first.values[i], second.values[i]);
    }
}

void compare_setups(Findings& findings, const Setup& first, const Setup& second) {
    const Findings::Spot spot{DifferenceKind::setup};
    findings.compare(spot, "physics_version", first.physics_version, second.physics_version);
    findings.compare(spot, "track_hash", to_hex(first.track_hash), to_hex(second.track_hash));
    compare_games(findings, spot, first.game, second.game);
    findings.compare(spot, "teams", first.teams, second.teams);
    findings.compare(spot, "karts", first.karts.size(), second.karts.size());
    findings.compare(spot, "laps", first.laps, second.laps);
    findings.compare(spot, "seed", first.seed, second.seed);
    findings.compare(spot, "countdown_ticks", first.countdown_ticks, second.countdown_ticks);
    findings.compare(spot, "time_limit_ticks", first.time_limit_ticks, second.time_limit_ticks);
    findings.compare(spot, "finish_window_ticks", first.finish_window_ticks, second.finish_window_ticks);
    findings.compare(spot, "player_window_ticks", first.player_window_ticks, second.player_window_ticks);
    findings.compare(spot, "secret_draws", first.secret_draws, second.secret_draws);
    findings.compare(spot, "cheats.vitaminb", first.cheats.vitamin_b, second.cheats.vitamin_b);
    findings.compare(spot, "cheats.bogusbananas", first.cheats.bogus_bananas, second.cheats.bogus_bananas);
    findings.compare(spot, "contacts", first.kart_contacts, second.kart_contacts);
    for (std::size_t kind = 0; kind < pickup_names.size(); ++kind) {
        findings.compare(spot, fmt::format("pickups.{}", pickup_names[kind]), first.pickups[kind],
                         second.pickups[kind]);
    }
    for (std::size_t kart = 0; kart < std::min(first.karts.size(), second.karts.size()); ++kart) {
        const Entrant ours = first.karts[kart];
        const Entrant theirs = second.karts[kart];
        findings.compare(spot.of(kart), "grid_slot", ours.grid_slot, theirs.grid_slot);
        findings.compare(spot.of(kart), "team", ours.team, theirs.team);
        findings.compare(spot.of(kart), "is_player", ours.is_player, theirs.is_player);
        compare_tunings(findings, spot.of(kart), "tuning.", first.vehicles[ours.vehicle].tuning,
                        second.vehicles[theirs.vehicle].tuning);
    }
    // Those that nobody drives are part of the rules too.
    findings.compare(spot, "vehicles", first.vehicles.size(), second.vehicles.size());
    for (std::size_t i = 0; i < std::min(first.vehicles.size(), second.vehicles.size()); ++i) {
        compare_tunings(findings, spot, fmt::format("vehicle[{}].", i), first.vehicles[i].tuning,
                        second.vehicles[i].tuning);
    }
}

/// Whether the two races' states have the same fields.
bool states_comparable(const Setup& first, const Setup& second) {
    return first.physics_version == second.physics_version && first.track_hash == second.track_hash &&
           have_same_rules(first.game, second.game) &&
           std::ranges::equal(first.karts, second.karts, [&](Entrant ours, Entrant theirs) {
               return first.vehicles[ours.vehicle].tuning.index() ==
                      second.vehicles[theirs.vehicle].tuning.index();
           });
}

std::string command_text(const Row& row, std::size_t index) {
    if (index >= row.command_count) {
        return "none";
    }
    const Command& command = row.commands[index];
    return fmt::format("{} {} for kart {}{}", command_names.at(static_cast<std::size_t>(command.kind)),
                       fmt::join(command.values, " "), command.kart,
                       command.ticks != 0 ? fmt::format(", lasting {} ticks", command.ticks) : "");
}

void compare_rows(Findings& findings, std::uint32_t tick, std::size_t karts, const Row& first,
                  const Row& second) {
    if (first == second) {
        return;
    }
    const Findings::Spot spot{DifferenceKind::input, tick};
    for (std::size_t kart = 0; kart < karts; ++kart) {
        const Input ours = first.inputs[kart];
        const Input theirs = second.inputs[kart];
        findings.compare<int>(spot.of(kart), "x", ours.x, theirs.x);
        findings.compare<int>(spot.of(kart), "y", ours.y, theirs.y);
        findings.compare(spot.of(kart), "buttons", ours.buttons, theirs.buttons);
        findings.compare(spot.of(kart), "source", source_name(first.sources[kart]),
                         source_name(second.sources[kart]));
    }
    for (std::size_t i = 0; i < std::max(first.command_count, second.command_count); ++i) {
        const std::size_t kart = (i < first.command_count ? first : second).commands[i].kart;
        findings.compare(spot.of(kart), fmt::format("command[{}]", i), command_text(first, i),
                         command_text(second, i));
    }
}

/// Such as `kart[2].position.x`. A dump's own value may be one that no state can hold, so this asks about a
/// stand-in.
std::string key_of_value(const Race& race, const RaceState& state, std::size_t index, const Field& field) {
    std::vector<std::int64_t> values = flatten_state(race, state);
    values[index] = values[index] == field.min ? field.max : field.min;
    const Result<RaceState> other = restore_state(race, values);
    const std::optional<StateDifference> found = other ? first_difference(race, state, *other) : std::nullopt;
    return found ? found->field : field_key(field);
}

/// `theirs` has a value for each of the state's fields.
void compare_states(Findings& findings, const ReplayPlayer& player, std::span<const std::int64_t> theirs) {
    const std::vector<std::int64_t> ours = flatten_state(player.race(), player.state());
    const auto index = static_cast<std::size_t>(std::ranges::mismatch(ours, theirs).in1 - ours.begin());
    if (index == ours.size()) {
        return;
    }
    const Field field = state_fields(player.race())[index];
    std::string key = key_of_value(player.race(), player.state(), index, field);
    Findings::Spot spot{DifferenceKind::state, player.state().tick};
    if (constexpr std::string_view owner = "kart["; key.starts_with(owner)) {
        spot.kart = std::stoul(key.substr(owner.size()));
        key.erase(0, key.find('.') + 1);
    }
    const auto text = [&](std::int64_t raw) {
        return field.allows(raw) ? field_text(field, raw) : fmt::format("out of range (raw {})", raw);
    };
    findings.add(spot, key, text(ours[index]), text(theirs[index]));
}

void compare_claims(Findings& findings, const Replay& first, const Replay& second) {
    const Findings::Spot spot{DifferenceKind::result};
    findings.compare(spot, "complete", first.claim.has_value(), second.claim.has_value());
    if (!first.claim || !second.claim) {
        return;
    }
    findings.compare(spot, "end", race_end_names[static_cast<std::size_t>(first.claim->end)],
                     race_end_names[static_cast<std::size_t>(second.claim->end)]);
    findings.compare(spot, "stop_reason", first.claim->stop_reason, second.claim->stop_reason);
    for (const Standing& ours : first.claim->standings) {
        const auto theirs = std::ranges::find(second.claim->standings, ours.kart, &Standing::kart);
        if (theirs == second.claim->standings.end()) {
            continue;
        }
        const Findings::Spot own = spot.of(ours.kart);
        findings.compare(own, "finished", ours.finished, theirs->finished);
        findings.compare(own, "time_us", ours.time, theirs->time);
        findings.compare(own, "place", ours.place, theirs->place);
        findings.compare(own, "best_lap_us", ours.best_lap, theirs->best_lap);
        findings.compare(own, "laps_done", ours.laps_done, theirs->laps_done);
        findings.compare(own, "respawns", ours.respawns, theirs->respawns);
        findings.compare(own, "distance_raw", ours.distance.raw(), theirs->distance.raw());
    }
    findings.compare(spot, "time_lost_us", fmt::to_string(fmt::join(first.claim->time_lost, ", ")),
                     fmt::to_string(fmt::join(second.claim->time_lost, ", ")));
}

void compare_labels(Findings& findings, const ReplayPlayer& first, const ReplayPlayer& second) {
    const Findings::Spot spot{DifferenceKind::label};
    const Occasion& ours = first.replay().header.occasion;
    const Occasion& theirs = second.replay().header.occasion;
    for (std::size_t kart = 0; kart < std::min(first.race().kart_count(), second.race().kart_count());
         ++kart) {
        const Player& one = ours.info.player(kart);
        const Player& other = theirs.info.player(kart);
        findings.compare(spot.of(kart), "name", one.name, other.name);
        findings.compare(spot.of(kart), "player_id", one.id, other.id);
        findings.compare(spot.of(kart), "data", to_hex(one.data), to_hex(other.data));
        findings.compare(spot.of(kart), "vehicle", first.race().vehicle(kart).name,
                         second.race().vehicle(kart).name);
    }
    findings.compare(spot, "game", first.race().setup().game.name, second.race().setup().game.name);
    findings.compare(spot, "race_id", ours.info.race_id, theirs.info.race_id);
    findings.compare(spot, "started_at_ms", ours.started_at, theirs.started_at);
    findings.compare(spot, "room_kind", room_kind_names[static_cast<std::size_t>(ours.room)],
                     room_kind_names[static_cast<std::size_t>(theirs.room)]);
    findings.compare(spot, "strict", ours.strict, theirs.strict);
    findings.compare(spot, "seed_is_fixed", ours.seed_is_fixed, theirs.seed_is_fixed);
}

}  // namespace

std::string_view source_name(InputSource source) {
    constexpr std::array<std::string_view, 3> names{"player", "repeat", "bot"};
    return names[static_cast<std::size_t>(source)];
}

std::vector<Difference> compare_replays(ReplayPlayer& first, ReplayPlayer& second) {
    Findings findings;
    compare_setups(findings, first.race().setup(), second.race().setup());
    const bool comparable = states_comparable(first.race().setup(), second.race().setup());
    const std::size_t karts = std::min(first.race().kart_count(), second.race().kart_count());
    for (;; first.advance(), second.advance()) {
        const std::uint32_t tick = first.state().tick;
        if (comparable && !findings.has(DifferenceKind::state) && first.state() != second.state()) {
            compare_states(findings, first, flatten_state(second.race(), second.state()));
        }
        // Hashes are news only while nothing else explains them.
        const std::optional<std::uint64_t> ours = stored_hash(first.replay(), tick);
        const std::optional<std::uint64_t> theirs = stored_hash(second.replay(), tick);
        if (ours && theirs && comparable && !findings.has(DifferenceKind::state)) {
            findings.compare({DifferenceKind::hash, tick}, "stored_hash", to_hex(*ours), to_hex(*theirs));
        }
        if (first.next_row() == nullptr || second.next_row() == nullptr) {
            break;
        }
        compare_rows(findings, tick, karts, *first.next_row(), *second.next_row());
    }
    findings.compare({DifferenceKind::length, first.state().tick}, "ticks", first.replay().rows.size(),
                     second.replay().rows.size());
    compare_claims(findings, first.replay(), second.replay());
    compare_labels(findings, first, second);
    return findings.all();
}

Result<std::vector<Difference>> compare_with_dump(ReplayPlayer& player, const SavedDesync& saved) {
    const DesyncDump& dump = saved.dump;
    const Race& race = player.race();
    Findings findings;
    // First, because the wrong replay explains all else.
    findings.compare({DifferenceKind::label}, "race_id", player.replay().header.occasion.info.race_id,
                     saved.race_id);
    compare_setups(findings, race.setup(), dump.setup);
    if (findings.has(DifferenceKind::setup)) {
        return findings.all();
    }
    player.seek(dump.first_tick);
    if (player.state().tick < dump.first_tick) {
        return Problem{fmt::format("the dump starts at tick {}, and the replay stops at {}", dump.first_tick,
                                   player.state().tick)};
    }
    const std::size_t field_count = state_fields(race).size();
    for (std::size_t i = 0; i < dump.states.size(); ++i) {
        const std::uint32_t tick = player.state().tick;
        if (dump.states[i].size() != field_count) {
            return Problem{fmt::format("the state at tick {} has {} values instead of {}", tick,
                                       dump.states[i].size(), field_count)};
        }
        compare_states(findings, player, dump.states[i]);
        if (i == dump.rows.size()) {
            const auto here = static_cast<std::uint32_t>(hash_state(race, player.state()));
            findings.compare({DifferenceKind::hash, tick}, "server_hash", fmt::format("{:08x}", here),
                             fmt::format("{:08x}", dump.server_hash));
        } else if (player.next_row() == nullptr) {
            findings.compare<std::size_t>({DifferenceKind::length, tick}, "ticks", tick,
                                          dump.first_tick + dump.rows.size());
            break;
        } else {
            compare_rows(findings, tick, race.kart_count(), *player.next_row(), dump.rows[i]);
            player.advance();
        }
    }
    return findings.all();
}

}  // namespace kartstep
