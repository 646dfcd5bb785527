#include "server/room_spec.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <utility>

#include "codec/error.hpp"
#include "codec/text_input.hpp"
#include "codec/track_codec.hpp"
#include "net/messages.hpp"
#include "net/token.hpp"

namespace kartstep {
namespace {

std::optional<Problem> check_time(std::string_view what, Duration time, Duration least, Duration most) {
    if (least <= time && time <= most) {
        return std::nullopt;
    }
    constexpr std::chrono::milliseconds ms{1};
    return Problem{
        fmt::format("{} must be from {} to {} ms, not {}", what, least / ms, most / ms, time / ms)};
}

std::optional<Problem> check_cup(const RoomSpec& spec) {
    if (spec.cup.size() > cup_tracks_max) {
        return Problem{
            fmt::format("a `cup` may have at most {} tracks, not {}", cup_tracks_max, spec.cup.size())};
    }
    if (spec.vote && spec.cup.empty()) {
        return Problem{"`vote` needs a `cup` of tracks to choose among"};
    }
    if (spec.points.empty() || spec.points.size() > karts_max ||
        std::ranges::max(spec.points) > place_points_max) {
        return Problem{
            fmt::format("`points` must be 1 to {} numbers from 0 to {}", karts_max, place_points_max)};
    }
    const Setup& first = spec.race.setup();
    for (const auto& [race, arena] : spec.cup) {
        const Setup& setup = race.setup();
        if (setup.karts.size() != first.karts.size() || setup.vehicles != first.vehicles ||
            setup.teams != first.teams || setup.physics_version != first.physics_version) {
            return Problem{"a cup's races must have the same karts, vehicles, teams and physics"};
        }
        if (arena && arena->track != race.shared_track()) {
            return Problem{"the arena was made from another track than the race's"};
        }
    }
    return std::nullopt;
}

std::optional<Problem> check_lineup(const RoomSpec& spec) {
    if (spec.lineup.size() > lineup_entries_max) {
        return Problem{fmt::format("a lineup may have at most {} players", lineup_entries_max)};
    }
    std::set<std::string_view> ids;
    std::set<std::uint8_t> slots;
    for (const auto& [id, team, slot] : spec.lineup) {
        if (id.empty() || id.size() > Token::player_bytes_max || !ids.insert(id).second) {
            return Problem{fmt::format("each player of a lineup needs an id of its own, of up to {} bytes",
                                       Token::player_bytes_max)};
        }
        if (team > spec.race.setup().teams) {
            return Problem{fmt::format("the lineup has team {}, and the race has {} `teams`", team,
                                       spec.race.setup().teams)};
        }
        if (slot && (*slot >= spec.race.kart_count() || !slots.insert(*slot).second)) {
            return Problem{fmt::format("each grid slot of the lineup must be a different one from 0 to {}",
                                       spec.race.kart_count() - 1)};
        }
    }
    if (spec.host.size() > Token::player_bytes_max) {
        return Problem{fmt::format("the host's id may have at most {} bytes", Token::player_bytes_max)};
    }
    return std::nullopt;
}

}  // namespace

Arena::Arena(std::shared_ptr<const Track> arena_track) : track{std::move(arena_track)}, line{*track} {
    const Bytes baked = encode_track(track->data());
    track_message = std::make_shared<const Bytes>(encode(Message{message::TrackFile{baked}}));
}

GridOrder read_grid_order(std::string_view name) {
    const auto found = std::ranges::find(grid_order_names, name);
    if (found == grid_order_names.end()) {
        throw OptionError{"grid", fmt::format("must be one of {}", fmt::join(grid_order_names, ", "))};
    }
    return static_cast<GridOrder>(found - grid_order_names.begin());
}

Bytes read_room_data(std::string_view hexadecimal) {
    Bytes data(hexadecimal.size() / 2);
    if (data.size() > room_data_bytes_max || (!hexadecimal.empty() && !read_hex(hexadecimal, data))) {
        throw OptionError{"room_data",
                          fmt::format("must be up to {} pairs of hexadecimal digits", room_data_bytes_max)};
    }
    return data;
}

void supply_arenas(RoomSpec& spec) {
    if (!spec.arena) {
        spec.arena = std::make_shared<const Arena>(spec.race.shared_track());
    }
    for (auto& [race, arena] : spec.cup) {
        if (!arena) {
            arena = race.shared_track() == spec.arena->track
                        ? spec.arena
                        : std::make_shared<const Arena>(race.shared_track());
        }
    }
}

std::optional<Problem> validate(const RoomSpec& spec, const Limits& limits) {
    using namespace std::chrono_literals;
    const std::size_t karts = spec.race.kart_count();
    if (!is_room_id(spec.id)) {
        return Problem{
            fmt::format("a room's id must be 1 to {} of A-Z, a-z, 0-9, _ and -", room_id_bytes_max)};
    }
    if (spec.seats < 1 || spec.seats > karts) {
        return Problem{
            fmt::format("a room of {0} karts must have 1 to {0} seats, not {1}", karts, spec.seats)};
    }
    if (spec.skills.size() != karts) {
        return Problem{
            fmt::format("a room of {0} karts needs {0} bot skills, not {1}", karts, spec.skills.size())};
    }
    if (spec.arena && spec.arena->track != spec.race.shared_track()) {
        return Problem{"the arena was made from another track than the race's"};
    }
    if (spec.spectators_max > limits.spectators_max) {
        return Problem{fmt::format("a room may have at most {} spectators, not {}", limits.spectators_max,
                                   spec.spectators_max)};
    }
    if (spec.data.size() > room_data_bytes_max) {
        return Problem{fmt::format("a room's data may have at most {} bytes", room_data_bytes_max)};
    }
    for (const std::optional<Problem>& problem : {
             check_cup(spec),
             check_lineup(spec),
             check_time("the players' window", spec.player_window, 0ms, 2h),
             check_time("the spectators' delay", spec.spectator_delay, 0ms, limits.spectator_delay_max),
             check_time("a strict room's timeout", spec.strict_timeout, 1ms, 60s),
             check_time("the time to gather", spec.gather_time.value_or(0ms), 0ms, 24h),
             check_time("the time to get ready", spec.ready_time, 0ms, 24h),
             check_time("the time for results", spec.results_time, 0ms, 1h),
             check_time("the idle time", spec.idle_time, 1ms, 24h),
         }) {
        if (problem) {
            return problem;
        }
    }
    return std::nullopt;
}

std::size_t shard_of_room(std::string_view id, std::size_t shard_count) {
    // FNV-1a, of which the high bits are the better mixed.
    std::uint32_t hash = 2'166'136'261;
    for (const std::uint8_t byte : bytes_of(id)) {
        hash = (hash ^ byte) * 16'777'619;
    }
    return (hash ^ hash >> 16) % shard_count;
}

}  // namespace kartstep
