#include "tools/serve/serve_rooms.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <string_view>
#include <utility>

#include "codec/error.hpp"

namespace kartstep {
namespace {

std::uint32_t whole_up_to(std::string_view option, std::string_view text, std::uint32_t most) {
    std::uint32_t number = 0;
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc{} || stop != text.data() + text.size() || number > most) {
        throw InputError{option, fmt::format("must be a whole number from 0 to {}, not '{}'", most, text)};
    }
    return number;
}

std::vector<std::uint16_t> points_in(const std::vector<std::string>& lists) {
    std::vector<std::uint16_t> points;
    for (const std::string_view list : lists) {
        for (std::size_t start = 0; start <= list.size();) {
            const std::string_view item = list.substr(start, list.find(',', start) - start);
            points.push_back(static_cast<std::uint16_t>(whole_up_to("--points", item, place_points_max)));
            start += item.size() + 1;
        }
    }
    return points;
}

void check_room(const RoomSpec& spec, const ServeOptions& options) {
    if (const std::optional<Problem> problem = validate(spec, room_limits(options))) {
        throw InputError{"the rooms' options", problem->message};
    }
}

void declare_cup_options(const Options& command, ServeOptions& target) {
    command.texts("--cup", target.cup,
                  "A track of the cup that each room runs: built in, or of the config's [tracks]; repeat it");
    command.flag("--vote", target.vote, "Players vote for each of a cup's tracks");
    command.texts("--points", target.points, "A cup's points by place, such as 10,6,3,1");
    command.text("--grid", target.grid, "In a cup's later races: standing, reverse or given");
}

void declare_private_options(const Options& command, ServeOptions& target) {
    PrivateRoomRules& rules = target.private_rules;
    command.flag("--private-rooms", target.private_rooms,
                 "Let clients open rooms, which others enter by a code");
    command.texts("--private-track", rules.tracks, "One that they may choose; without any, all");
    command.texts("--private-game", rules.games, "Likewise");
    command.texts("--private-vehicle", rules.vehicles, "Likewise");
    command.integer("--max-private-laps", rules.laps_max, 1, laps_max, "The most that they may choose");
}

}  // namespace

void declare_room_options(const Options& command, ServeOptions& target) {
    command.integer("--players", target.players, 1, static_cast<int>(karts_max),
                    "A race starts when this many have joined, and bots fill the grid");
    declare_race_options(command, target.race);
    command.flag("--fixed-seed", target.fixed_seed, "Every race has the same seed, as a time trial does");
    command.flag("--no-quick-match", target.no_quick_match, "Open only the rooms that are asked for");
    command.flag("--strict", target.strict, "Step as soon as every input is in, for remote bots");
    command.integer("--strict-timeout", target.strict_timeout_ms, 1, 60'000,
                    "Milliseconds that a strict room waits for an input");
    const auto take_races = [&target](const std::vector<std::string>& typed) {
        target.room_races = whole_up_to("--room-races", typed.front(), 1'000'000);
    };
    command.values(
        {"--room-races", Options::Kind::number}, take_races,
        "Races in one room (default 1, or one for each track of a cup); 0 goes on while anyone stays", "");
    command.integer("--spectators", target.spectators, 0, 65'536, "Spectators in one room");
    command.integer("--spectator-delay", target.spectator_delay_s, 0, 3600,
                    "Seconds that spectators are behind");
    command.integer("--gather-time", target.gather_time_s, 0, day_seconds,
                    "Seconds from the first player until a race starts with seats free; 0 waits");
    command.integer("--ready-time", target.ready_time_s, 0, day_seconds,
                    "Seconds that a full lobby waits for everyone to be ready");
    command.integer("--results-time", target.results_time_s, 0, 3600,
                    "Seconds from a race's end to the next lobby");
    command.integer("--idle-time", target.idle_time_s, 1, day_seconds,
                    "Seconds that a room stays open with nobody in it");
    command.integer("--player-window", target.player_window_s, 0, 7200,
                    "Seconds that the others have once the first player is home, or a quarter of its time if "
                    "that is longer; 0 waits");
    command.flag("--takeover", target.takeover,
                 "A newcomer may take a free seat's kart from its bot, during a race");
    command.text("--room-data", target.room_data,
                 "The game's own, for clients: up to 1024 bytes in hexadecimal");
    declare_cup_options(command, target);
    declare_private_options(command, target);
}

RoomSpec usual_room(const ServeOptions& options) {
    using std::chrono::seconds;
    const Limits limits = room_limits(options);
    // Only the default gives way to a lower limit.
    const auto spectators = static_cast<std::size_t>(options.spectators);
    const bool usual_spectators = options.spectators == ServeOptions{}.spectators;
    RacePlan plan = plan_race(options.race);
    check_players_fit("--players", options.players, plan.race);
    RoomSpec spec{
        .id = "usual",
        .race = std::move(plan.race),
        .skills = std::move(plan.bots),
        .seats = static_cast<std::size_t>(options.players),
        .races = options.room_races.value_or(1),
        .seed_is_fixed = options.fixed_seed,
        .strict = options.strict,
        .strict_timeout = std::chrono::milliseconds{options.strict_timeout_ms},
        .spectators_max = usual_spectators ? std::min(spectators, limits.spectators_max) : spectators,
        .spectator_delay = seconds{options.spectator_delay_s},
        .ready_time = seconds{options.ready_time_s},
        .results_time = seconds{options.results_time_s},
        .idle_time = seconds{options.idle_time_s},
        .grid = read_grid_order(options.grid),
        .data = read_room_data(options.room_data),
        .takeover = options.takeover,
        .player_window = seconds{options.player_window_s}};
    if (!options.points.empty()) {
        spec.points = points_in(options.points);
    }
    if (options.gather_time_s != 0) {
        spec.gather_time = seconds{options.gather_time_s};
    }
    check_room(spec, options);
    return spec;
}

void add_usual_cup(const ServeOptions& options, Catalog& catalog) {
    catalog.set_usual_cup(options.cup, options.vote, options.room_races);
    check_room(catalog.usual(), options);
}

}  // namespace kartstep
