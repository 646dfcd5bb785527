#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "server/rooms/hosted_room.hpp"
#include "server/rooms/lineup.hpp"

// The part of `HostedRoom` that deals with who comes and who goes.

namespace kartstep {
namespace {

MemberStatus status_of(const Member& member, const RoomRace* race) {
    MemberStatus status{.info = member.info, .connected = member.presence.has_value(), .ready = member.ready};
    if (member.presence) {
        const MemberConnection& connection = *member.presence->connection;
        status.address = connection.peer();
        status.round_trip = connection.quality().round_trip;
        status.loss = connection.quality().loss;
        status.input_margin = connection.sync.lead;
        status.rollback_depth = connection.sync.rollback_depth;
    }
    if (race != nullptr) {
        for (const std::uint8_t kart : member.info.karts) {
            status.inputs += race->match.seats()[kart].statistics();
            if (const std::uint8_t team = race->match.race().setup().karts[kart].team; team != 0) {
                status.teams.push_back(team);
            }
        }
    }
    return status;
}

}  // namespace

std::size_t HostedRoom::free_seats() const {
    if (phase_ == RoomPhase::lobby) {
        return spec_.seats - roster_.seats_held();
    }
    std::size_t free = 0;
    if (spec_.takeover && !draining_ && (phase_ == RoomPhase::loading || phase_ == RoomPhase::racing)) {
        while (race_->find_free_karts(spec_, roster_, free + 1)) {
            ++free;
        }
    }
    return free;
}

bool HostedRoom::knows(const Application& application) {
    const std::variant<Member*, Close> recognized = roster_.recognize(application);
    const auto* const member = std::get_if<Member*>(&recognized);
    return member != nullptr && *member != nullptr;
}

RoomStatus HostedRoom::status() const {
    const Race& race = lobby_ ? cup_.next_race(roster_) : spec_.race;
    RoomStatus status{.id = spec_.id,
                      .phase = phase_,
                      .quick_match = grant_.quick_match,
                      .strict = spec_.strict,
                      .track_name = race.track().data().name,
                      .laps = race.setup().laps,
                      .karts = spec_.race.kart_count(),
                      .seats = spec_.seats,
                      .free_seats = free_seats(),
                      .race = race_number_,
                      .races = spec_.races,
                      .race_id = race_ ? occasion().info.race_id : "",
                      .tick = race_ ? match().state().tick : 0,
                      .last_race = last_race_,
                      .is_private = is_private(),
                      .host = host_,
                      .data = spec_.data,
                      .cup = cup_.table()};
    for (const Member& member : roster_) {
        status.members.push_back(status_of(member, race_.get()));
        if (lobby_) {
            status.members.back().teams = teams_of(spec_, roster_, member);
        }
    }
    return status;
}

std::optional<Close> HostedRoom::refusal_of_newcomer(const Application& application, bool overloaded) const {
    if (draining_) {
        return Close{CloseReason::draining, "the server is closing, and takes nobody new"};
    }
    if (application.seats == 0) {
        if (roster_.spectator_count() >= spec_.spectators_max) {
            return Close{CloseReason::room_full,
                         fmt::format("the room takes {} spectators at most", spec_.spectators_max)};
        }
        if (overloaded) {
            return Close{CloseReason::overloaded, overloaded_text};
        }
    } else if (phase_ != RoomPhase::lobby && free_seats() == 0) {
        return Close{CloseReason::room_full, "the room's race is under way"};
    } else if (application.seats > free_seats()) {
        return Close{CloseReason::room_full,
                     fmt::format("the room has {} of its {} seats free, and you need {}", free_seats(),
                                 spec_.seats, application.seats)};
    }
    return std::nullopt;
}

std::optional<Close> HostedRoom::admit(Instant now, MemberConnection& connection,
                                       const Application& application, bool overloaded) {
    now_ = now;
    const std::variant<Member*, Close> recognized = roster_.recognize(application);
    if (const auto* const refusal = std::get_if<Close>(&recognized)) {
        return *refusal;
    }
    Member* member = std::get<Member*>(recognized);
    const bool returning = member != nullptr;
    if (!returning) {
        if (std::optional<Close> refusal = refusal_of_newcomer(application, overloaded)) {
            return refusal;
        }
    } else if (application.bearer && member->info.seats != application.seats) {
        return Close{CloseReason::bad_message, fmt::format("you hold {} seats in this room, not {}",
                                                           member->info.seats, application.seats)};
    }
    // The connection of a client that has crashed looks alive for a while yet.
    Budget::Share share =
        returning && member->presence
            ? disconnect(*member, {CloseReason::replaced, "you have joined from somewhere else"})
            : budgets_->connections.take();
    if (!share) {
        return Close{CloseReason::server_full, "the server has all the connections that it takes"};
    }
    QuickSeats::Hold hold;
    // One who left a cup was set free, and may have entered another room since.
    if (application.is_quick_player() && (!returning || (!member->hold && (lobby_ || !is_last_race())))) {
        hold = budgets_->quick_seats.hold(*application.bearer, spec_.id);
        if (!hold) {
            return already_seated();
        }
    }
    if (!returning) {
        member = &add_newcomer(application);
    }
    if (hold) {
        member->hold = std::move(hold);
    }
    connect(*member, connection, std::move(share), returning);
    proceed();
    return std::nullopt;
}

Member& HostedRoom::add_newcomer(const Application& application) {
    std::optional<std::uint8_t> first_kart;
    if (race_ && application.seats > 0) {
        first_kart = race_->find_free_karts(spec_, roster_, application.seats);
        for (std::size_t seat = 0; seat < application.seats; ++seat) {
            if (const Member* const driver = roster_.driver_of(*first_kart + seat)) {
                roster_.remove(*driver);
            }
        }
    }
    while (roster_.seats_taken() + application.seats > spec_.seats) {
        roster_.remove(*std::ranges::find_if(roster_, &Member::yields));
    }
    Bytes secret(application.seats > 0 ? seat_secret_bytes : 0);
    random_.fill(secret);
    Member& member = roster_.add(application, std::move(secret));
    apply_lineup(spec_, member);
    if (first_kart) {
        race_->hand_over(*first_kart, member);
        roster_.note_change();
    }
    update_workload();
    return member;
}

void HostedRoom::update_host() {
    // The opener of a private room is first in its roster.
    const auto host = std::ranges::find_if(roster_, [&](const Member& member) {
        return member.presence && (is_private() ? !member.is_spectator()
                                                : !spec_.host.empty() && member.info.player.id == spec_.host);
    });
    const MemberId id = host != roster_.end() ? host->info.id : 0;
    if (std::exchange(host_, id) == id) {
        return;
    }
    roster_.note_change();
    if (lobby_) {
        lobby_->recount(now_);
    }
}

void HostedRoom::connect(Member& member, MemberConnection& connection, Budget::Share share, bool returning) {
    const std::uint32_t rate = settings_->limits.messages_per_second_max;
    roster_.connect(member, {&connection, std::move(share), RateLimit{now_, {rate, 2 * rate}}});
    member.yields = member.is_away_since_lobby = false;
    update_host();
    connection.room = this;
    ++(member.is_spectator() ? statistics_->spectators : statistics_->players);
    ++(returning ? statistics_->rejoins : statistics_->joins);

    const Game& game = spec_.race.setup().game;
    connection.send_message(
        now_, shared_message(message::Welcome{spec_.id, member.info.id, member.seat_secret, spec_.strict,
                                              spectator_delay_ticks(spec_), spec_.data, is_private(),
                                              game.name, game.id, game.version}));
    if (lobby_) {
        lobby_->greet(now_, member);
    } else {
        send_offer(member);
    }
    update_idle_deadline();
    observer_->on_join(*this, member.info, returning);
}

Budget::Share HostedRoom::disconnect(Member& member, const Close& close) {
    if (!member.presence) {
        return Budget::Share{};
    }
    Presence presence = roster_.disconnect(member);
    presence.connection->room = nullptr;
    presence.connection->close(now_, close);
    --(member.is_spectator() ? statistics_->spectators : statistics_->players);
    if (race_) {
        std::ranges::for_each(race_->match.seats_of(KartRange::of(member.info.karts)), &Seat::vacate);
    }
    update_host();
    observer_->on_leave(*this, member.info, close);
    return std::move(presence.share);
}

void HostedRoom::remove(Member& member) {
    const bool had_seats = !member.is_spectator();
    roster_.remove(member);
    update_workload();
    if (lobby_ && had_seats) {
        lobby_->recount(now_);
    }
}

void HostedRoom::release_if_done(Member& member) const {
    const auto is_out = [&](std::uint8_t kart) { return match().state().karts[kart].is_out(); };
    if (phase_ == RoomPhase::lobby     ? member.yields
        : phase_ == RoomPhase::results ? !grant_.race
                                       : is_last_race() && std::ranges::all_of(member.info.karts, is_out)) {
        member.hold.reset();
    }
}

void HostedRoom::leave(Instant now, Member& member, const Close& close) {
    now_ = now;
    disconnect(member, close);
    // A cup holds seats in the lobbies between its races too.
    if ((lobby_ && (race_number_ == 1 || !cup_.table())) || member.is_spectator()) {
        remove(member);
    } else {
        member.yields = close.reason == CloseReason::done;
        member.vote.reset();
        release_if_done(member);
        if (lobby_) {
            lobby_->recount(now_);
        }
    }
    update_idle_deadline();
    proceed();
}

bool HostedRoom::kick(Instant now, MemberId id, const Close& close) {
    now_ = now;
    Member* const member = roster_.find(id);
    if (member == nullptr) {
        return false;
    }
    ++statistics_->kicks;
    roster_.ban(*member);
    disconnect(*member, close);
    remove(*member);
    update_idle_deadline();
    proceed();
    return true;
}

}  // namespace kartstep
