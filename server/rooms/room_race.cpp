#include "server/rooms/room_race.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "codec/error.hpp"
#include "server/rooms/lineup.hpp"

namespace kartstep {
namespace {

Match make_match(const RoomSpec& spec, Roster& roster, const Cup& cup, RaceGrant& grant) {
    Setup setup = line_up(spec, roster, cup);
    setup.seed = grant.seed;
    return {value_or_throw(Race::create(std::move(setup), spec.race.shared_track()), "a room's race"),
            {spec.arena, &spec.arena->line},
            spec.skills,
            roster.seats_taken(),
            std::move(grant.secrets)};
}

Occasion occasion_of(const RoomSpec& spec, const Roster& roster, std::string race_id) {
    Occasion occasion{.info = {.race_id = std::move(race_id)},
                      .room = RoomKind::token,
                      .strict = spec.strict,
                      .seed_is_fixed = spec.seed_is_fixed};
    std::vector<Player>& players = occasion.info.players;
    for (const Member& member : roster) {
        players.insert(players.end(), member.info.seats, member.info.player);
        if (!member.info.has_token) {
            occasion.room = RoomKind::open;
        }
    }
    while (players.size() < spec.skills.size()) {
        players.push_back({.name = bot_name(spec.skills[players.size()])});
    }
    return occasion;
}

}  // namespace

RoomRace::RoomRace(const RoomSpec& spec, Roster& roster, const Cup& cup, RaceGrant grant,
                   ShardStatistics& statistics)
    : occasion{occasion_of(spec, roster, grant.id)},
      clock{spec, statistics},
      match{make_match(spec, roster, cup, grant)},
      sender{spec, grant.number, match, clock, roster, statistics},
      encoded_setup{encode_setup(match.race().setup(), occasion.info)},
      cup_before{cup.table()} {}

std::optional<std::uint8_t> RoomRace::find_free_karts(const RoomSpec& spec, const Roster& roster,
                                                      std::size_t count) const {
    const std::span karts = std::span{match.state().karts}.first(match.race().kart_count());
    if (match.takeovers().size() + count > takeovers_max ||
        std::ranges::any_of(karts, [](const KartState& kart) { return kart.progress.finished; })) {
        return std::nullopt;
    }
    for (const bool may_displace : {false, true}) {
        std::size_t run = 0;
        for (std::size_t kart = 0; kart < spec.seats; ++kart) {
            const Member* const driver = roster.driver_of(kart);
            const bool is_free =
                !karts[kart].is_out() && (driver == nullptr || (may_displace && driver->yields));
            run = is_free ? run + 1 : 0;
            if (run == count) {
                return static_cast<std::uint8_t>(kart + 1 - count);
            }
        }
    }
    return std::nullopt;
}

void RoomRace::hand_over(std::uint8_t first, Member& newcomer) {
    for (std::size_t seat = 0; seat < newcomer.info.seats; ++seat) {
        const auto kart = static_cast<std::uint8_t>(first + seat);
        const Entrant& entrant = match.race().setup().karts[kart];
        match.hand_over(kart, newcomer.info.player);
        newcomer.info.karts.push_back(kart);
        newcomer.vehicles.push_back(entrant.vehicle);
        // The lineup's team, if there is one, holds from the next race.
        if (cup_before && newcomer.teams[seat] == 0) {
            newcomer.teams[seat] = entrant.team;
        }
    }
    newcomer.teams_are_fixed |= cup_before.has_value();
}

std::vector<Takeover> RoomRace::latest_takeovers() const {
    std::vector<Takeover> latest;
    for (const Takeover& takeover : match.takeovers()) {
        std::erase_if(latest, [&](const Takeover& earlier) { return earlier.kart == takeover.kart; });
        latest.push_back(takeover);
    }
    return latest;
}

}  // namespace kartstep
