#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "client/c/boundary.hpp"
#include "client/c/session.hpp"
#include "client/c/track.hpp"
#include "client/offline_session.hpp"
#include "codec/error.hpp"
#include "codec/files.hpp"
#include "codec/game_codec.hpp"
#include "codec/vehicle_codec.hpp"
#include "local/race_plan.hpp"
#include "net/time.hpp"
#include "replay/replay_file.hpp"

using namespace kartstep;
using namespace kartstep::capi;

namespace {

/// The track, game and vehicles of another race. All its vehicles stay allowed, so the rules are the same.
class BorrowedContent final : public Content {
public:
    explicit BorrowedContent(const Race& race) : race_{&race} {}

    [[nodiscard]] LoadedTrack track(const RaceRules& /*rules*/,
                                    std::vector<std::string>& /*warnings*/) const override {
        return {race_->shared_track(), race_->setup().track_hash};
    }

    [[nodiscard]] VehicleSet vehicles(std::span<const std::string> names) const override {
        VehicleSet set = vehicles_of(race_->setup());
        if (!names.empty()) {
            set.order.clear();
        }
        for (const std::string& name : names) {
            const auto vehicle = std::ranges::find(set.vehicles, name, &Vehicle::name);
            if (vehicle == set.vehicles.end()) {
                throw InputError{name, "the other race's rules do not allow this vehicle"};
            }
            set.order.push_back(static_cast<std::size_t>(vehicle - set.vehicles.begin()));
        }
        return set;
    }

    [[nodiscard]] Game game(const std::optional<std::string>& name) const override {
        return LoadedContent{{}, {}, race_->setup().game}.game(name);
    }

private:
    const Race* race_;
};

/// A game or a vehicle.
template <class Value>
Value read_baked(const kartstep_baked* tagged, const std::string& field, Result<Value> (*decode)(ByteView)) {
    constexpr std::size_t bytes_max = 1 << 20;
    const kartstep_baked file = read_struct(tagged, field);
    const bool has_path = !text_or_empty(file.path).empty();
    if (has_path == (file.bytes != nullptr)) {
        throw ArgumentError{field, "needs either a path or bytes"};
    }
    Value value = has_path
                      ? value_or_throw(decode(read_file(path_of(file.path, field), bytes_max)), file.path)
                      : value_or_throw(decode(bytes_at(file.bytes, file.byte_count, field)), field);
    if (!text_or_empty(file.name).empty()) {
        value.name = file.name;
    }
    return value;
}

std::optional<VehicleSet> own_vehicles_of(const kartstep_offline_options& options) {
    VehicleSet set;
    for (const kartstep_baked* const file :
         array_of(options.own_vehicles, options.own_vehicle_count, "own_vehicles")) {
        Vehicle vehicle = read_baked(file, fmt::format("own_vehicles[{}]", set.order.size()), decode_vehicle);
        const auto namesake = std::ranges::find(set.vehicles, vehicle.name, &Vehicle::name);
        set.order.push_back(static_cast<std::size_t>(namesake - set.vehicles.begin()));
        if (namesake == set.vehicles.end()) {
            set.vehicles.push_back(std::move(vehicle));
        } else if (*namesake != vehicle) {
            throw InputError{vehicle.name, "two different vehicles have this name"};
        }
    }
    return set.order.empty() ? std::nullopt : std::optional{std::move(set)};
}

LoadedContent own_content(const kartstep_offline_options& options) {
    return LoadedContent{
        options.track != nullptr ? std::optional{options.track->loaded} : std::nullopt,
        own_vehicles_of(options),
        options.own_game != nullptr ? read_baked(options.own_game, "own_game", decode_game) : Game{}};
}

/// A field that is 0 leaves its option as it is.
void set_from_field(RaceRules& rules, std::string_view key, std::uint32_t value) {
    try {
        if (value != 0) {
            race_option(key).set(rules, std::uint64_t{value});
        }
    } catch (const OptionError& error) {
        throw ArgumentError{key, error.cause()};
    }
}

/// From the fields that are ignored when `rules_of` is given.
RaceRules own_rules(const kartstep_offline_options& options) {
    const auto has = [&](std::uint32_t bit) { return (options.flags & bit) != 0; };
    RaceRules rules{.seed = options.seed,
                    .kart_contacts = !has(KARTSTEP_OFFLINE_NO_CONTACTS),
                    .pickups = {!has(KARTSTEP_OFFLINE_NO_BANANAS), !has(KARTSTEP_OFFLINE_NO_BOOSTS),
                                !has(KARTSTEP_OFFLINE_NO_OIL)},
                    .cheats = {has(KARTSTEP_OFFLINE_VITAMIN_B), has(KARTSTEP_OFFLINE_BOGUS_BANANAS)}};
    set_from_field(rules, "laps", options.laps);
    set_from_field(rules, "time_limit_s", options.time_limit_s);
    set_from_field(rules, "finish_window_s", options.finish_window_s);
    return rules;
}

/// With what the caller may choose under any rules.
RaceRules with_choices(RaceRules rules, const kartstep_offline_options& options) {
    rules.karts.reset();
    set_from_field(rules, "karts", options.karts);
    rules.vehicles = texts_of(options.vehicles, options.vehicle_count, "vehicles");
    for (const std::int32_t skill : array_of(options.bots, options.bot_count, "bots")) {
        rules.bots.push_back(skill_of(skill, "a skill in bots").value_or(BotSkill::expert));
    }
    std::map<std::string, std::vector<std::string>> typed;
    for (const std::string& text : texts_of(options.options, options.option_count, "options")) {
        const std::size_t equals = text.find('=');
        if (equals == std::string::npos) {
            throw InputError{text, "an option must have the form KEY=VALUE"};
        }
        typed[text.substr(0, equals)].push_back(text.substr(equals + 1));
    }
    for (const auto& [key, values] : typed) {
        const RaceOption& option = race_option(key);
        option.set(rules, option.parse(values));
    }
    return rules;
}

OfflineRace seat_players(RacePlan plan, const kartstep_offline_options& options, bool seed_is_fixed) {
    require_within(options.seats, 0, static_cast<double>(std::min(seats_max, plan.bots.size())), "seats");
    const std::size_t seats =
        (options.flags & KARTSTEP_OFFLINE_SPECTATE) != 0 ? 0 : std::max(options.seats, 1U);
    const std::string name{text_or_empty(options.name)};
    if (name.size() > player_name_bytes_max) {
        throw InputError{fmt::format("a name may have at most {} bytes", player_name_bytes_max)};
    }
    // In the C API, the first of `bots` goes to the first kart without a seat.
    std::ranges::rotate(plan.bots, plan.bots.end() - static_cast<std::ptrdiff_t>(seats));
    RaceInfo info = players_of(plan.bots);
    std::fill_n(info.players.begin(), seats, Player{.name = name});
    return {.race = std::move(plan.race),
            .seats = seats,
            .bots = std::move(plan.bots),
            .occasion = {.info = std::move(info),
                         .started_at = std::chrono::milliseconds{real_wall_time().time_since_epoch()}.count(),
                         .seed_is_fixed = seed_is_fixed}};
}

OfflineRace plan_from(const kartstep_offline_options& options) {
    require_within(options.flags, 0, 2 * KARTSTEP_OFFLINE_BOGUS_BANANAS - 1, "flags");
    require_unset(options.reserved, "options");
    if (options.rules_of == nullptr) {
        const RaceRules rules = with_choices(own_rules(options), options);
        return seat_players(make_race(rules, own_content(options)), options, false);
    }
    const std::optional<CurrentRace> other = options.rules_of->view();
    if (!other) {
        throw StateError{"the session in rules_of has no race yet"};
    }
    const RaceRules rules = with_choices(rules_of(other->race.setup()), options);
    return seat_players(make_race(rules, BorrowedContent{other->race}), options, other->seed_is_fixed);
}

/// It lasts until the next call.
ByteView replay_of(kartstep_session* session) {
    auto& handle = required_kind<LocalHandle<OfflineSession>>(session, "an offline race");
    handle.encoded_replay = handle.local.encode_replay();
    return handle.encoded_replay;
}

}  // namespace

kartstep_status kartstep_session_open_offline(const kartstep_offline_options* options,
                                              kartstep_session** session) {
    return guarded([&] {
        required(session, "session") = nullptr;
        *session = new LocalHandle<OfflineSession>{[&](LocalPlayers& players) {
            return OfflineSession{plan_from(read_struct(options, "options")), players};
        }};
    });
}

kartstep_status kartstep_session_encode_replay(kartstep_session* session, const void** bytes,
                                               uint32_t* byte_count) {
    return guarded([&] {
        const void*& first = required(bytes, "bytes");
        std::uint32_t& count = required(byte_count, "byte_count");
        const ByteView file = replay_of(session);
        first = file.data();
        count = count_of(file);
    });
}

kartstep_status kartstep_session_save_replay(kartstep_session* session, const char* path) {
    return guarded([&] { write_output(path_of(path, "path"), replay_file, replay_of(session)); });
}
