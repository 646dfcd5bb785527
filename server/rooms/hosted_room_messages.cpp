#include <fmt/format.h>

#include <optional>
#include <utility>
#include <variant>

#include "server/rooms/hosted_room.hpp"

// The part of `HostedRoom` that deals with what members say, and are told.

namespace kartstep {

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
        presence.connection->sync.wants_snapshot |= request->race == race_number_;
    } else if (std::holds_alternative<message::TrackRequest>(message)) {
        if (!std::exchange(presence.track_sent, true)) {
            presence.connection->send_message(now_, spec_.arena->track_message);
        }
    } else if (const auto* const game = std::get_if<message::Game>(&message)) {
        observer_->on_message(*this, member.info, game->data);
    } else if (const auto* const start = std::get_if<message::StartRace>(&message)) {
        if (member.info.id == host_ && start->race == race_number_) {
            start_now(now_);
        }
    } else if (const auto* const end = std::get_if<message::EndRace>(&message)) {
        if (member.info.id == host_ && end->race == race_number_) {
            end_now(now_, "the host ended the race");
        }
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

void HostedRoom::send_seating() {
    if (!is_private() && spec_.host.empty() && !spec_.takeover) {
        return;
    }
    for (Member& member : roster_) {
        if (member.presence && member.presence->news_is_due && member.presence->can_take_news()) {
            member.presence->send_news(
                now_, shared_message(message::Seating{race_number_, host_, race_->latest_takeovers()}));
        }
    }
}

}  // namespace kartstep
