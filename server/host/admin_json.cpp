#include "server/host/admin_json.hpp"

#include <fmt/format.h>
#include <sodium.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/hints.hpp"
#include "codec/error.hpp"
#include "server/host/operation_error.hpp"

namespace kartstep {
namespace {

constexpr std::uint32_t request_wait_seconds_max = 24 * 60 * 60;
constexpr std::uint32_t token_seconds_usual = 300;
constexpr std::size_t match_players_max = 128;
constexpr std::size_t match_request_bytes_max = std::size_t{64} << 10;

[[noreturn]] void refuse_request(const std::string& message) {
    throw OperationError{OperationError::Code::bad_request, message};
}

nlohmann::json parse_request(std::string_view text) {
    nlohmann::json object;
    try {
        object = nlohmann::json::parse(text.empty() ? "{}" : text);
    } catch (const nlohmann::json::parse_error& error) {
        refuse_request(fmt::format("the body is not JSON, at byte {}", error.byte));
    } catch (const nlohmann::json::exception&) {
        refuse_request("the body holds a number that is too large");
    }
    if (!object.is_object()) {
        refuse_request("the body must be a JSON object");
    }
    return object;
}

OptionValue option_value(const nlohmann::json& value) {
    if (value.is_boolean()) {
        return value.get<bool>();
    }
    if (value.is_number()) {
        return value.is_number_unsigned() ? OptionValue{value.get<std::uint64_t>()} : value.get<double>();
    }
    if (value.is_string()) {
        return value.get<std::string>();
    }
    const auto is_text = [](const nlohmann::json& item) { return item.is_string(); };
    if (value.is_array() && std::all_of(value.begin(), value.end(), is_text)) {
        return value.get<std::vector<std::string>>();
    }
    return {};
}

/// A request's keys. One that is absent or null reads as empty.
class RequestFields {
public:
    RequestFields(nlohmann::json object, const std::vector<std::string>& known) : object_(std::move(object)) {
        for (const auto& entry : object_.items()) {
            if (std::ranges::find(known, entry.key()) == known.end()) {
                const std::string shown = entry.key().substr(0, name_bytes_max);
                refuse_request(fmt::format("unknown key '{}'{}", shown, hint_for(shown, known)));
            }
        }
    }

    template <class Number>
    [[nodiscard]] std::optional<Number> number(const char* key, Number min, Number max) const {
        const auto fits = [&](const nlohmann::json& value) {
            return value.is_number_unsigned() && std::cmp_greater_equal(value.get<std::uint64_t>(), min) &&
                   std::cmp_less_equal(value.get<std::uint64_t>(), max);
        };
        return read<Number>(key, fits, fmt::format("a whole number from {} to {}", min, max));
    }

    [[nodiscard]] std::optional<Duration> seconds(const char* key, std::uint32_t min = 0) const {
        const auto count = number(key, min, request_wait_seconds_max);
        return count ? std::optional<Duration>{std::chrono::seconds{*count}} : std::nullopt;
    }

    [[nodiscard]] bool has(const std::string& key) const {
        return object_.contains(key) && !object_.at(key).is_null();
    }

    /// Sets each race option that the request has. Throws `OptionError`.
    void apply_to(RaceRules& rules) const {
        for (const RaceOption& option : race_options()) {
            if (has(option.key)) {
                option.set(rules, option_value(object_.at(option.key)));
            }
        }
    }

    [[nodiscard]] std::optional<bool> boolean(const char* key) const {
        return read<bool>(key, &nlohmann::json::is_boolean, "true or false");
    }

    [[nodiscard]] std::optional<std::string> text(const char* key) const {
        return read<std::string>(key, &nlohmann::json::is_string, "a string");
    }

    [[nodiscard]] std::optional<std::vector<std::string>> texts(const char* key) const {
        const auto fits = [](const nlohmann::json& list) {
            return list.is_array() &&
                   std::all_of(list.begin(), list.end(), [](const auto& item) { return item.is_string(); });
        };
        return read<std::vector<std::string>>(key, fits, "a list of strings");
    }

    [[nodiscard]] std::optional<std::vector<std::uint16_t>> numbers(const char* key,
                                                                    std::uint16_t max) const {
        const auto is_in_range = [&](const nlohmann::json& item) {
            return item.is_number_unsigned() && item.get<std::uint64_t>() <= max;
        };
        const auto fits = [&](const nlohmann::json& list) {
            return list.is_array() && std::all_of(list.begin(), list.end(), is_in_range);
        };
        return read<std::vector<std::uint16_t>>(key, fits,
                                                fmt::format("a list of whole numbers from 0 to {}", max));
    }

    /// Moves them out, since copying recurses as deep as they nest.
    [[nodiscard]] std::vector<nlohmann::json> take_objects(const char* key, std::size_t count_max) {
        nlohmann::json& list = object_[key];
        if (list.is_null()) {
            return {};
        }
        if (!list.is_array() || list.size() > count_max ||
            !std::all_of(list.begin(), list.end(), [](const auto& item) { return item.is_object(); })) {
            refuse_request(fmt::format("'{}' must be a list of up to {} objects", key, count_max));
        }
        return std::move(list.get_ref<nlohmann::json::array_t&>());
    }

private:
    template <class Value, class Fits>
    [[nodiscard]] std::optional<Value> read(const char* key, const Fits& fits,
                                            std::string_view wanted) const {
        const auto found = object_.find(key);
        if (found == object_.end() || found->is_null()) {
            return std::nullopt;
        }
        if (!std::invoke(fits, *found)) {
            refuse_request(fmt::format("'{}' must be {}", key, wanted));
        }
        return found->template get<Value>();
    }

    nlohmann::json object_;
};

Bytes read_game_data(const std::string& hex) {
    Bytes data(hex.size() / 2);
    if (!hex.empty() && (hex.size() % 2 != 0 || sodium_hex2bin(data.data(), data.size(), hex.data(),
                                                               hex.size(), nullptr, nullptr, nullptr) != 0)) {
        refuse_request("'data' must be pairs of hexadecimal digits");
    }
    return data;
}

std::vector<std::string> room_request_keys() {
    std::vector<std::string> keys{"id",
                                  "seats",
                                  "seed_is_fixed",
                                  "races",
                                  "strict",
                                  "strict_timeout_ms",
                                  "spectators_max",
                                  "spectator_delay_s",
                                  "gather_time_s",
                                  "ready_time_s",
                                  "results_time_s",
                                  "idle_time_s",
                                  "cup",
                                  "vote",
                                  "points",
                                  "grid",
                                  "lineup",
                                  "host",
                                  "room_data",
                                  "takeover",
                                  "player_window_s"};
    std::ranges::transform(race_options(), std::back_inserter(keys), &RaceOption::key);
    return keys;
}

/// The usual room, with the request's race and karts enough for `seats`.
RoomSpec room_with_race(const RequestFields& fields, const Catalog& catalog, std::size_t seats,
                        bool seed_is_fixed) {
    RaceRules rules = catalog.usual_rules();
    rules.karts = std::max(seats, catalog.usual().race.kart_count());
    // A server's fixed seed is one of its rules. Any other is drawn: 32 bits, which JSON keeps exactly.
    if (!seed_is_fixed || !catalog.usual().seed_is_fixed) {
        rules.seed = SecretRandom::system().next() >> 32;
    }
    try {
        fields.apply_to(rules);
        const std::optional<std::vector<std::string>> cup = fields.texts("cup");
        if (rules.track && cup && !cup->empty()) {
            refuse_request("give 'track' or 'cup', not both");
        }
        RoomSpec spec =
            rules.track ? catalog.room(rules) : catalog.room(rules, cup.value_or(catalog.usual_cup()));
        if (const std::optional<std::string> grid = fields.text("grid")) {
            spec.grid = read_grid_order(*grid);
        }
        if (const std::optional<std::string> data = fields.text("room_data")) {
            spec.data = read_room_data(*data);
        }
        return spec;
    } catch (const InputError& error) {
        refuse_request(error.what());
    }
}

std::vector<LineupEntry> read_lineup(RequestFields& request) {
    std::vector<LineupEntry> lineup;
    for (nlohmann::json& player : request.take_objects("lineup", lineup_entries_max)) {
        try {
            const RequestFields fields{std::move(player), {"player_id", "team", "grid_slot"}};
            const std::optional<int> slot = fields.number("grid_slot", 0, static_cast<int>(karts_max) - 1);
            lineup.push_back(
                {fields.text("player_id").value_or(""),
                 static_cast<std::uint8_t>(fields.number("team", 1, static_cast<int>(teams_max)).value_or(0)),
                 slot ? std::optional{static_cast<std::uint8_t>(*slot)} : std::nullopt});
        } catch (const OperationError& error) {
            refuse_request(fmt::format("lineup[{}]: {}", lineup.size(), error.what()));
        }
    }
    return lineup;
}

RoomSpec read_room(RequestFields& fields, const Catalog& catalog, std::optional<std::size_t> seats_needed) {
    const bool seed_is_fixed = fields.boolean("seed_is_fixed").value_or(catalog.usual().seed_is_fixed);
    const std::optional<std::size_t> asked = fields.number<std::size_t>("seats", 1, karts_max);
    const std::optional<std::size_t> seats = asked ? asked : seats_needed;
    RoomSpec spec = room_with_race(fields, catalog, seats.value_or(0), seed_is_fixed);
    if (const std::optional<std::string> id = fields.text("id")) {
        if (!is_room_id(*id)) {
            refuse_request(fmt::format("'id' must be 1 to {} of A-Z a-z 0-9 _ -", room_id_bytes_max));
        }
        spec.id = *id;
    }
    spec.seats = seats.value_or(spec.seats);
    spec.races = fields.number<std::uint32_t>("races", 0, 1'000'000).value_or(spec.races);
    spec.seed_is_fixed = seed_is_fixed;
    spec.strict = fields.boolean("strict").value_or(spec.strict);
    if (const std::optional<int> timeout = fields.number("strict_timeout_ms", 1, 60'000)) {
        spec.strict_timeout = std::chrono::milliseconds{*timeout};
    }
    spec.spectators_max =
        fields.number<std::size_t>("spectators_max", 0, 65'536).value_or(spec.spectators_max);
    spec.spectator_delay = fields.seconds("spectator_delay_s").value_or(spec.spectator_delay);
    if (const std::optional<Duration> time = fields.seconds("gather_time_s")) {
        spec.gather_time = *time == Duration{} ? std::nullopt : time;
    }
    spec.ready_time = fields.seconds("ready_time_s").value_or(spec.ready_time);
    spec.results_time = fields.seconds("results_time_s").value_or(spec.results_time);
    spec.idle_time = fields.seconds("idle_time_s", 1).value_or(spec.idle_time);
    spec.vote = fields.boolean("vote").value_or(spec.vote);
    spec.points = fields.numbers("points", place_points_max).value_or(spec.points);
    spec.lineup = read_lineup(fields);
    spec.host = fields.text("host").value_or("");
    spec.takeover = fields.boolean("takeover").value_or(spec.takeover);
    spec.player_window = fields.seconds("player_window_s").value_or(spec.player_window);
    return spec;
}

Token read_token(const RequestFields& fields, WallTime now) {
    const std::uint32_t lifetime = fields.number<std::uint32_t>("expires_in_s", 1, request_wait_seconds_max)
                                       .value_or(token_seconds_usual);
    return {.room = fields.text("room").value_or(""),
            .seats = fields.number("seats", 0, Token::seats_max).value_or(1),
            .player = fields.text("player_id").value_or(""),
            .name = fields.text("name").value_or(""),
            .game_data = read_game_data(fields.text("data").value_or("")),
            .expires = now + std::chrono::seconds{lifetime}};
}

std::vector<Token> read_players(RequestFields& request, WallTime now) {
    std::vector<Token> tokens;
    for (nlohmann::json& player : request.take_objects("players", match_players_max)) {
        try {
            Token token =
                read_token({std::move(player), {"seats", "player_id", "name", "data", "expires_in_s"}}, now);
            // The reply pairs each token with its id.
            if (token.player.empty() || std::ranges::count(tokens, token.player, &Token::player) != 0) {
                refuse_request("each player needs a 'player_id' of its own");
            }
            if (const Result<std::string> trial = mint_token(token, TokenKey{KeyBytes{}}); !trial) {
                refuse_request(trial.problem().message);
            }
            tokens.push_back(std::move(token));
        } catch (const OperationError& error) {
            refuse_request(fmt::format("players[{}]: {}", tokens.size(), error.what()));
        }
    }
    return tokens;
}

}  // namespace

RoomSpec read_room_request(std::string_view json, const Catalog& catalog) {
    RequestFields fields{parse_request(json), room_request_keys()};
    return read_room(fields, catalog, std::nullopt);
}

Token read_token_request(std::string_view json, WallTime now) {
    return read_token({parse_request(json), {"room", "seats", "player_id", "name", "data", "expires_in_s"}},
                      now);
}

MatchRequest read_match_request(std::string_view json, const Catalog& catalog, WallTime now) {
    if (json.size() > match_request_bytes_max) {
        refuse_request(fmt::format("the body is larger than the limit of {} bytes", match_request_bytes_max));
    }
    std::vector<std::string> keys = room_request_keys();
    keys.emplace_back("players");
    RequestFields fields{parse_request(json), keys};
    std::vector<Token> tokens = read_players(fields, now);
    std::size_t seats = 0;
    for (const Token& token : tokens) {
        seats += static_cast<std::size_t>(token.seats);
    }
    RoomSpec room = read_room(
        fields, catalog, seats != 0 ? std::optional{std::min<std::size_t>(seats, karts_max)} : std::nullopt);
    if (seats > room.seats) {
        refuse_request(fmt::format("the players need {} seats, and the room has {}", seats, room.seats));
    }
    return {std::move(room), std::move(tokens)};
}

RaceControl read_race_control(std::string_view json) {
    const RequestFields fields{parse_request(json), {"room", "action"}};
    const std::string room = fields.text("room").value_or("");
    const std::string action = fields.text("action").value_or("");
    if (!is_room_id(room) || (action != "start" && action != "end")) {
        refuse_request("'room' must be a room's id, and 'action' start or end");
    }
    return {room, action == "start"};
}

}  // namespace kartstep
