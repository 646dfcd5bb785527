#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "server/rooms/hosted_room.hpp"

// The half of `HostedRoom` that deals with members: who comes, who goes, and what they say.

namespace kartstep {

std::optional<Close> HostedRoom::refusal_of_newcomer(const Application& application) const {
    if (context_->draining) {
        return Close{CloseReason::draining, "the server is closing, and takes nobody new"};
    }
    if (application.seats == 0) {
        if (roster_.spectator_count() >= spec_.spectators_max) {
            return Close{CloseReason::room_full,
                         fmt::format("the room takes {} spectators at most", spec_.spectators_max)};
        }
        if (context_->overloaded) {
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

std::optional<Close> HostedRoom::admit(Instant now, Connection& connection, const Application& application) {
    now_ = now;
    const std::variant<Member*, Close> recognized = roster_.recognize(application);
    if (const auto* const refusal = std::get_if<Close>(&recognized)) {
        return *refusal;
    }
    Member* member = std::get<Member*>(recognized);
    const bool returning = member != nullptr;
    if (!returning) {
        if (std::optional<Close> refusal = refusal_of_newcomer(application)) {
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
            : context_->budgets.connections.take();
    if (!share) {
        return Close{CloseReason::server_full, "the server has all the connections that it takes"};
    }
    if (!returning) {
        QuickSeats::Hold hold;
        if (application.is_quick_player()) {
            hold = context_->budgets.quick_seats.hold(*application.bearer, spec_.id);
            if (!hold) {
                return already_seated();
            }
        }
        Bytes secret(application.seats > 0 ? seat_secret_bytes : 0);
        context_->random.fill(secret);
        member = &roster_.add(application, std::move(secret));
        member->hold = std::move(hold);
        update_workload();
    }
    connect(*member, connection, std::move(share), returning);
    proceed();
    return std::nullopt;
}

void HostedRoom::connect(Member& member, Connection& connection, Budget::Share share, bool returning) {
    const std::uint32_t rate = context_->settings.limits.messages_per_second_max;
    member.presence = Presence{&connection, std::move(share), RateLimit{now_, {rate, 2 * rate}}};
    context_->memberships.emplace(connection.id(), Membership{this, &member});
    ShardStatistics& statistics = context_->statistics;
    ++(member.is_spectator() ? statistics.spectators : statistics.players);
    ++(returning ? statistics.rejoins : statistics.joins);

    connection.send_message(
        now_, shared_message(message::Welcome{spec_.id, member.info.id, member.seat_secret, spec_.strict,
                                              spectator_delay_ticks(spec_)}));
    if (lobby_) {
        lobby_->greet(now_, member);
    } else {
        heat_->send_offer(now_, member);
    }
    watch_for_desertion();
    context_->observer.on_join(*this, member.info, returning);
}

Budget::Share HostedRoom::disconnect(Member& member, const Close& close) {
    if (!member.presence) {
        return Budget::Share{};
    }
    Presence presence = *std::exchange(member.presence, std::nullopt);
    context_->memberships.erase(presence.connection->id());
    presence.connection->close(now_, close);
    --(member.is_spectator() ? context_->statistics.spectators : context_->statistics.players);
    if (heat_) {
        heat_->vacate(member);
    }
    context_->observer.on_leave(*this, member.info, close);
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
    watch_for_desertion();
    proceed();
}

bool HostedRoom::kick(Instant now, MemberId id, const Close& close) {
    now_ = now;
    Member* const member = roster_.find(id);
    if (member == nullptr) {
        return false;
    }
    ++context_->statistics.kicks;
    roster_.ban(*member);
    disconnect(*member, close);
    remove(*member);
    watch_for_desertion();
    proceed();
    return true;
}

bool HostedRoom::handle_live(Instant now, Member& member, ByteView payload) {
    const std::optional<Up> up = decode_up(payload);
    if (!up) {
        ++context_->statistics.bad_payloads;
    } else if (heat_) {
        heat_->handle_up(now, member, *up);
        if (spec_.strict) {
            handle_timeout(now);
            return true;
        }
    }
    return false;
}

void HostedRoom::handle_message(Instant now, Member& member, const Bytes& bytes) {
    now_ = now;
    if (!member.presence->messages.allow(now)) {
        leave(now, member,
              {CloseReason::rate_limited, fmt::format("the client sent more than {} messages a second",
                                                      context_->settings.limits.messages_per_second_max)});
        return;
    }
    const std::optional<Message> message = decode_message(bytes);
    const auto* const game = message ? std::get_if<message::Game>(&*message) : nullptr;
    if (!message || (game != nullptr && game->data.size() > game_message_bytes_max)) {
        ++context_->statistics.bad_payloads;
        leave(now, member, {CloseReason::bad_message, "the client sent a malformed message"});
        return;
    }
    act_on(member, *message);
    proceed();
}

void HostedRoom::act_on(Member& member, const Message& message) {
    Presence& presence = *member.presence;
    // A message about another race, or for another phase, may honestly have crossed one of ours.
    if (const auto* const choice = std::get_if<message::Choose>(&message)) {
        if (lobby_ && choice->race == race_ && !lobby_->choose(member, *choice)) {
            ++context_->statistics.bad_payloads;
        }
    } else if (const auto* const loaded = std::get_if<message::Loaded>(&message)) {
        if (heat_ && loaded->race == race_) {
            heat_->note_loaded(member);
        }
    } else if (const auto* const request = std::get_if<message::SnapshotRequest>(&message)) {
        presence.feed.wants_snapshot |= request->race == race_;
    } else if (std::holds_alternative<message::TrackRequest>(message)) {
        if (!std::exchange(presence.track_sent, true)) {
            presence.connection->send_message(now_, spec_.arena->track_message);
        }
    } else if (const auto* const game = std::get_if<message::Game>(&message)) {
        context_->observer.on_message(*this, member.info, game->data);
    }
}

bool HostedRoom::post(std::optional<MemberId> to, ByteView data) {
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
        if (heat_ && heat_->is_delayed(member)) {
            is_for_delayed = true;
        } else {
            sent |= member.send_game_message(now_, *message);
        }
    }
    return (is_for_delayed && heat_->hold_back(to, message)) || sent || !to;
}

bool HostedRoom::send(MemberId member, ByteView data) {
    return post(member, data);
}

bool HostedRoom::broadcast(ByteView data) {
    return post(std::nullopt, data);
}

}  // namespace kartstep
