#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "server/rooms/hosted_room.hpp"

// The half of `HostedRoom` that deals with members: who comes, who goes, and what they say.

namespace kartstep {
namespace {

MemberStatus status_of(const Member& member, const RoomRace* race) {
    MemberStatus status{.info = member.info, .connected = member.presence.has_value(), .ready = member.ready};
    if (member.presence) {
        const Connection& connection = *member.presence->connection;
        status.address = connection.peer();
        status.round_trip = connection.quality().round_trip;
        status.loss = connection.quality().loss;
        status.input_margin = member.presence->sync.lead;
        status.rollback_depth = member.presence->sync.rollback_depth;
    }
    if (race != nullptr) {
        for (const std::uint8_t kart : member.info.karts) {
            status.inputs += race->match.seats()[kart].statistics();
        }
    }
    return status;
}

}  // namespace

RoomStatus HostedRoom::status() const {
    RoomStatus status{.id = spec_.id,
                      .phase = phase_,
                      .quick_match = grant_.quick_match,
                      .strict = spec_.strict,
                      .track_name = spec_.race.track().data().name,
                      .laps = spec_.race.setup().laps,
                      .karts = spec_.race.kart_count(),
                      .seats = spec_.seats,
                      .free_seats = free_seats(),
                      .race = race_number_,
                      .races = spec_.races,
                      .race_id = race_ ? occasion().info.race_id : "",
                      .tick = race_ ? match().state().tick : 0,
                      .last_race = last_race_};
    for (const Member& member : roster_) {
        status.members.push_back(status_of(member, race_.get()));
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
    } else if (phase_ != RoomPhase::lobby) {
        return Close{CloseReason::room_full, "the room's race is under way"};
    } else if (application.seats > free_seats()) {
        return Close{CloseReason::room_full,
                     fmt::format("the room has {} of its {} seats free, and you need {}", free_seats(),
                                 spec_.seats, application.seats)};
    }
    return std::nullopt;
}

std::optional<Close> HostedRoom::admit(Instant now, MemberConnection& connection,
                                       const Application& application, bool overloaded,
                                       SecretRandom& random) {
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
    if (!returning) {
        QuickSeats::Hold hold;
        if (application.is_quick_player()) {
            hold = budgets_->quick_seats.hold(*application.bearer, spec_.id);
            if (!hold) {
                return already_seated();
            }
        }
        Bytes secret(application.seats > 0 ? seat_secret_bytes : 0);
        random.fill(secret);
        member = &roster_.add(application, std::move(secret));
        member->hold = std::move(hold);
        update_workload();
    }
    connect(*member, connection, std::move(share), returning);
    proceed();
    return std::nullopt;
}

void HostedRoom::connect(Member& member, MemberConnection& connection, Budget::Share share, bool returning) {
    const std::uint32_t rate = settings_->limits.messages_per_second_max;
    member.presence = Presence{&connection, std::move(share), RateLimit{now_, {rate, 2 * rate}}};
    connection.room = this;
    connection.member = &member;
    ++(member.is_spectator() ? statistics_->spectators : statistics_->players);
    ++(returning ? statistics_->rejoins : statistics_->joins);

    connection.send_message(
        now_, shared_message(message::Welcome{spec_.id, member.info.id, member.seat_secret, spec_.strict,
                                              spectator_delay_ticks(spec_)}));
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
    Presence presence = *std::exchange(member.presence, std::nullopt);
    presence.connection->room = nullptr;
    presence.connection->member = nullptr;
    presence.connection->close(now_, close);
    --(member.is_spectator() ? statistics_->spectators : statistics_->players);
    if (race_) {
        std::ranges::for_each(race_->match.seats_of(member.info.karts), &Seat::vacate);
    }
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
    const auto has_finished = [&](std::uint8_t kart) {
        return match().state().karts[kart].progress.finished;
    };
    if (phase_ == RoomPhase::results
            ? !grant_.race
            : is_last_race() && std::ranges::all_of(member.info.karts, has_finished)) {
        member.hold.reset();
    }
}

void HostedRoom::leave(Instant now, Member& member, const Close& close) {
    now_ = now;
    disconnect(member, close);
    if (lobby_ || member.is_spectator()) {
        remove(member);
    } else {
        release_if_done(member);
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

void HostedRoom::handle_message(Instant now, Member& member, const Bytes& bytes) {
    now_ = now;
    if (!member.presence->messages.allow(now)) {
        leave(now, member,
              {CloseReason::rate_limited, fmt::format("the client sent more than {} messages a second",
                                                      settings_->limits.messages_per_second_max)});
        return;
    }
    const std::optional<Message> message = decode_message(bytes);
    const auto* const game = message ? std::get_if<message::Game>(&*message) : nullptr;
    if (!message || (game != nullptr && game->data.size() > game_message_bytes_max)) {
        ++statistics_->bad_payloads;
        leave(now, member, {CloseReason::bad_message, "the client sent a malformed message"});
        return;
    }
    act_on(member, *message);
    proceed();
}

void HostedRoom::act_on(Member& member, const Message& message) {
    Presence& presence = *member.presence;
    // A message about another race, or for another phase, may have been sent before the client heard of the
    // change.
    if (const auto* const choice = std::get_if<message::Choose>(&message)) {
        if (lobby_ && choice->race == race_number_ && !lobby_->choose(member, *choice)) {
            ++statistics_->bad_payloads;
        }
    } else if (const auto* const loaded = std::get_if<message::Loaded>(&message)) {
        if (race_ && loaded->race == race_number_) {
            note_loaded(member);
        }
    } else if (const auto* const request = std::get_if<message::SnapshotRequest>(&message)) {
        presence.sync.wants_snapshot |= request->race == race_number_;
    } else if (std::holds_alternative<message::TrackRequest>(message)) {
        if (!std::exchange(presence.track_sent, true)) {
            presence.connection->send_message(now_, spec_.arena->track_message);
        }
    } else if (const auto* const game = std::get_if<message::Game>(&message)) {
        observer_->on_message(*this, member.info, game->data);
    }
}

bool HostedRoom::send_game_message(std::optional<MemberId> to, ByteView data) {
    if (data.size() > game_message_bytes_max) {
        return false;
    }
    const SharedBytes message = shared_message(message::Game{data});
    bool sent = false;
    bool is_for_delayed = false;
    for (Member& member : roster_) {
        if (to && to != member.info.id) {
            continue;
        }
        if (race_ && race_->sender.is_delayed(member)) {
            is_for_delayed = true;
        } else {
            sent |= member.send_game_message(now_, *message);
        }
    }
    return (is_for_delayed && race_->sender.hold_message(to, message)) || sent || !to;
}

}  // namespace kartstep
