#include "server/room.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <limits>

#include "codec/row_codec.hpp"
#include "codec/snapshot_codec.hpp"

namespace kartstep {

std::size_t Room::free_seats() const {
    std::size_t seats = plan_.seat_count;
    for (const Member& member : members_) {
        seats -= member.karts.size();
    }
    return phase_ == Phase::gathering ? seats : 0;
}

Room::Member& Room::member(ConnectionId id) {
    const auto found = std::ranges::find(members_, id, &Member::id);
    assert(found != members_.end());
    return *found;
}

void Room::broadcast(Instant now, const Message& message) {
    const auto bytes = std::make_shared<const Bytes>(encode(message));
    for (const Member& member : members_) {
        member.connection->send_message(now, bytes);
    }
}

void Room::join(Instant now, Connection& connection, const message::Join& join) {
    assert(join.seats <= free_seats());
    members_.push_back({connection.id(), &connection, join.name, Bytes(join.seats)});
    observer_->on_join(*this, join.name);
    if (free_seats() == 0) {
        offer_race(now);
    } else {
        announce_seats(now);
    }
}

void Room::leave(Instant now, ConnectionId id, const Close& close) {
    const std::string name = std::move(member(id).name);
    std::erase_if(members_, [id](const Member& member) { return member.id == id; });
    observer_->on_leave(*this, name, close);
    if (phase_ == Phase::gathering) {
        announce_seats(now);
    } else if (phase_ == Phase::loading) {
        start_if_ready(now);
    } else if (phase_ == Phase::finished && members_.empty()) {
        phase_ = Phase::closed;
    }
}

void Room::announce_seats(Instant now) {
    broadcast(now, message::Waiting{static_cast<std::uint8_t>(plan_.seat_count - free_seats()),
                                    static_cast<std::uint8_t>(plan_.seat_count)});
}

void Room::offer_race(Instant now) {
    info_.race_id = plan_.race_id;
    for (Member& member : members_) {
        for (std::uint8_t& kart : member.karts) {
            kart = static_cast<std::uint8_t>(info_.players.size());
            info_.players.push_back({.name = member.name});
        }
    }
    for (std::size_t kart = plan_.seat_count; kart < plan_.race.kart_count(); ++kart) {
        const std::string_view skill = bot_skill_names[static_cast<std::size_t>(plan_.skills[kart])];
        info_.players.push_back({.name = fmt::format("{} bot", skill)});
    }
    const Bytes setup = encode_setup(plan_.race.setup(), info_);
    for (const Member& member : members_) {
        member.connection->send_message(now, encode(Message{message::Offer{setup, member.karts}}));
    }
    phase_ = Phase::loading;
    phase_ends_ = now + loading_time_max;
}

void Room::handle_message(Instant now, ConnectionId id, const Message& message) {
    Member& sender = member(id);
    if (phase_ == Phase::gathering) {
        return;
    }
    if (std::holds_alternative<message::TrackRequest>(message) && !std::exchange(sender.track_sent, true)) {
        sender.connection->send_message(now, plan_.track_message);
    } else if (std::holds_alternative<message::SnapshotRequest>(message)) {
        sender.wants_snapshot = true;
    } else if (std::holds_alternative<message::Ready>(message)) {
        sender.ready = true;
        start_if_ready(now);
    }
}

void Room::start_if_ready(Instant now) {
    if (phase_ != Phase::loading || (now < phase_ends_ && !std::ranges::all_of(members_, &Member::ready))) {
        return;
    }
    const Duration into_period = (now.time_since_epoch() + tick_period - plan_.tick_phase) % tick_period;
    origin_ = now + (tick_period - into_period) + duration_of_ticks(lead_in_ticks);
    match_.emplace(plan_.race, plan_.line, plan_.skills, plan_.seat_count);
    phase_ = Phase::racing;
    phase_ends_ = never;
    observer_->on_start(*this);
}

void Room::handle_up(Instant now, ConnectionId id, const Up& up) {
    if (!match_) {
        return;
    }
    Member& sender = member(id);
    const std::uint32_t committed = match_->rows().end();
    // An honest client runs only so far ahead of rows that exist.
    if (up.rows_received > committed || up.tick_count > prediction_ticks_max ||
        up.first_tick > committed + prediction_ticks_max - up.tick_count) {
        return;
    }
    sender.next_row = std::max(sender.next_row, up.rows_received);
    const std::uint32_t end = up.first_tick + up.tick_count;
    if (up.tick_count == 0 || end <= sender.inputs_received) {
        return;
    }
    const Result<std::vector<Row>> rows = decode_rows(up.inputs, up.tick_count, sender.karts.size());
    if (!rows) {
        return;
    }
    // What has arrived once stands, so a client cannot revise an input.
    for (std::uint32_t tick = std::max(up.first_tick, sender.inputs_received); tick < end; ++tick) {
        for (std::size_t seat = 0; seat < sender.karts.size(); ++seat) {
            match_->offer(sender.karts[seat], tick, (*rows)[tick - up.first_tick].inputs[seat]);
        }
    }
    sender.inputs_received = end;
    sender.lead = time_of(end - 1) - now;
}

Instant Room::next_deadline() const {
    if (phase_ == Phase::closed) {
        return never;
    }
    return match_ ? time_of(next_tick_) : phase_ends_;
}

void Room::handle_timeout(Instant now) {
    if (now < next_deadline()) {
        return;
    }
    if (phase_ == Phase::loading) {
        start_if_ready(now);
        return;
    }
    run_ticks(now);
    for (Member& member : members_) {
        if (member.ready) {
            send_snapshot(now, member);
            send_rows(now, member);
        }
    }
    if (phase_ == Phase::finished && (members_.empty() || now >= phase_ends_)) {
        close(now, {CloseReason::done, "the race is over"});
    }
}

void Room::run_ticks(Instant now) {
    for (; time_of(next_tick_) <= now; ++next_tick_) {
        if (next_tick_ < 0 || phase_ != Phase::racing) {
            continue;
        }
        match_->commit();
        observer_->on_row(*this);
        if (const RaceState& state = match_->state(); state.over()) {
            phase_ = Phase::finished;
            phase_ends_ = now + linger_time_max;
            broadcast(now, message::Outcome{state.tick, match_->hash_at(state.tick)});
            observer_->on_finish(*this);
        }
    }
}

void Room::send_snapshot(Instant now, Member& member) {
    const RowHistory& rows = match_->rows();
    const bool too_far_behind = member.next_row < rows.begin();
    // Waiting for the channel to empty keeps it to one snapshot at a time, however a client behaves.
    if (!(member.wants_snapshot || too_far_behind) || !member.connection->all_delivered()) {
        return;
    }
    const Bytes state = encode_snapshot(plan_.race, match_->state());
    const Bytes last_row = encode_rows({&rows.last(), 1}, plan_.race.kart_count());
    member.connection->send_message(now, encode(Message{message::Snapshot{state, last_row}}));
    member.wants_snapshot = false;
    if (too_far_behind) {
        member.next_row = rows.end();
    }
}

void Room::send_rows(Instant now, const Member& member) {
    const RowHistory& rows = match_->rows();
    if (member.next_row < rows.begin()) {
        return;
    }
    std::array<std::uint8_t, coded_rows_bytes_max> buffer;
    RowPacker packer{buffer, plan_.race.kart_count(), rows.before(member.next_row)};
    std::uint32_t end = member.next_row;
    while (end < rows.end() && packer.add(rows.at(end))) {
        ++end;
    }
    constexpr std::int64_t lead_ms_max = std::numeric_limits<std::int16_t>::max();
    const std::int64_t lead_ms = member.lead / std::chrono::milliseconds{1};
    const Down down{.first_tick = member.next_row,
                    .hash = static_cast<std::uint32_t>(match_->hash_at(end)),
                    .inputs_received = member.inputs_received,
                    .lead_ms = static_cast<std::int16_t>(std::clamp(lead_ms, -lead_ms_max, lead_ms_max)),
                    .row_count = static_cast<std::uint8_t>(packer.row_count()),
                    .loss = static_cast<std::uint8_t>(member.connection->quality().loss >> 8),
                    .clock_ahead = next_tick_ - static_cast<std::int32_t>(end),
                    .rows = packer.bytes()};
    member.connection->send_live(now, encode(down));
}

void Room::close(Instant now, const Close& close) {
    if (phase_ == Phase::racing) {
        observer_->on_finish(*this);
    }
    for (const Member& member : members_) {
        member.connection->close(now, close);
    }
    members_.clear();
    phase_ = Phase::closed;
}

}  // namespace kartstep
