#include "server/room_spec.hpp"

#include <fmt/format.h>

#include <utility>

#include "codec/track_codec.hpp"
#include "net/messages.hpp"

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

}  // namespace

Arena::Arena(std::shared_ptr<const Track> arena_track) : track{std::move(arena_track)}, line{*track} {
    const Bytes baked = encode_track(track->data());
    track_message = std::make_shared<const Bytes>(encode(Message{message::TrackFile{baked}}));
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
    for (const std::optional<Problem>& problem : {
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
