#include "server/rooms/row_sender.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <span>
#include <utility>

#include "codec/row_codec.hpp"
#include "codec/snapshot_codec.hpp"

namespace kartstep {
namespace {

/// A client that has been silent this long is probably gone, and gets rows only now and then.
constexpr Duration quiet_min = std::chrono::seconds{1};
constexpr std::int64_t quiet_stride = 8;

}  // namespace

/// Codes each run of rows once, however many members need it. No timeline may change while it lives.
class RowSender::CodedRows {
public:
    struct Run {
        const Timeline* timeline = nullptr;
        std::uint32_t first = 0;
        std::uint32_t end = 0;
        std::size_t size = 0;
        std::array<std::uint8_t, coded_rows_bytes_max> bytes;
    };

    /// As many rows as fit, from one that the timeline holds. It lasts until the next call.
    [[nodiscard]] const Run& from(const Timeline& timeline, std::uint32_t first, std::size_t kart_count) {
        for (const Run& run : std::span{runs_}.first(count_)) {
            if (run.first == first && run.timeline == &timeline) {
                return run;
            }
        }
        count_ = std::min(count_ + 1, runs_.size());
        Run& run = runs_[count_ - 1];
        const RowHistory& rows = timeline.rows();
        RowPacker packer{run.bytes, kart_count, rows.before(first)};
        run.timeline = &timeline;
        run.first = run.end = first;
        while (run.end < rows.end() && packer.add(rows.at(run.end))) {
            ++run.end;
        }
        run.size = packer.bytes().size();
        return run;
    }

private:
    std::array<Run, karts_max> runs_;
    std::size_t count_ = 0;
};

std::uint32_t spectator_delay_ticks(const RoomSpec& spec) {
    return spec.spectators_max == 0 ? 0 : static_cast<std::uint32_t>(ticks_in(spec.spectator_delay));
}

RowSender::RowSender(const RoomSpec& spec, RaceNumber number, const Match& match, const RaceClock& clock,
                     Roster& roster, ShardStatistics& statistics)
    : number_{number},
      strict_{spec.strict},
      match_{&match},
      clock_{&clock},
      roster_{&roster},
      statistics_{&statistics},
      delay_ticks_{static_cast<std::int32_t>(spectator_delay_ticks(spec))},
      delayed_{delay_ticks_ > 0 ? std::make_unique<Timeline>(match.race()) : nullptr} {}

void RowSender::note_row() {
    if (delayed_) {
        held_rows_.push_back(match_->rows().last());
    }
}

void RowSender::send(Instant now) {
    if (delayed_) {
        const std::int32_t delayed_ticks = clock_->ticks() - delay_ticks_;
        Events events;
        while (!held_rows_.empty() && std::cmp_less(delayed_->rows().end(), delayed_ticks)) {
            delayed_->advance(match_->race(), *take_front(held_rows_), events);
        }
        send_held_messages(now, delayed_ticks);
    }
    // A stride would only slow a strict room down, and a race's end should be seen at once.
    const std::uint8_t stride = strict_ || outcome_ ? std::uint8_t{1} : statistics_->stride;
    const std::int64_t period = clock_->next_period();
    if (period % stride != 0 && period % quiet_stride != 0) {
        return;
    }
    CodedRows coded;
    for (MemberConnection* const connection : roster_->connections()) {
        if (!connection->sync.loaded) {
            continue;
        }
        if (outcome_ && timeline_for(*connection->member).rows().end() == match_->rows().end() &&
            !std::exchange(connection->sync.outcome_sent, true)) {
            connection->send_message(now, outcome_);
        }
        const bool is_quiet = now - connection->last_heard() >= quiet_min;
        // A snapshot for one who is not listening would be stale by the time it is read.
        if (!is_quiet) {
            send_snapshot(now, *connection);
        }
        if (period % (is_quiet ? quiet_stride : stride) == 0) {
            send_rows(now, *connection, coded, stride);
        }
    }
}

void RowSender::send_snapshot(Instant now, MemberConnection& connection) {
    SyncState& sync = connection.sync;
    const Timeline& timeline = timeline_for(*connection.member);
    const RowHistory& rows = timeline.rows();
    const bool too_far_behind = sync.next_row < rows.begin();
    // The channel lets go of a message once it is delivered, so this keeps it to one snapshot at a time.
    if (!(sync.wants_snapshot || too_far_behind) || now < sync.next_snapshot ||
        !sync.last_snapshot.expired()) {
        return;
    }
    const Bytes state = encode_snapshot(match_->race(), timeline.state());
    const Bytes last_row = encode_rows({&rows.last(), 1}, match_->race().kart_count());
    SharedBytes snapshot = shared_message(message::Snapshot{number_, state, last_row});
    sync.last_snapshot = snapshot;
    connection.send_message(now, std::move(snapshot));
    sync.wants_snapshot = false;
    sync.next_snapshot = now + snapshot_period_min;
    if (too_far_behind) {
        sync.next_row = rows.end();
    }
    ++statistics_->snapshots;
}

void RowSender::send_rows(Instant now, MemberConnection& connection, CodedRows& coded,
                          std::uint8_t stride) const {
    const Member& member = *connection.member;
    const SyncState& sync = connection.sync;
    const Timeline& timeline = timeline_for(member);
    if (sync.next_row < timeline.rows().begin()) {
        return;
    }
    const CodedRows::Run& run = coded.from(timeline, sync.next_row, match_->race().kart_count());
    const std::int32_t ticks = clock_->ticks() - (is_delayed(member) ? delay_ticks_ : 0);
    constexpr std::int64_t lead_ms_max = std::numeric_limits<std::int16_t>::max();
    const std::int64_t lead_ms = sync.lead / std::chrono::milliseconds{1};
    const Down down{.first_tick = run.first,
                    .hash = static_cast<std::uint32_t>(timeline.hash_at(run.end)),
                    .inputs_received = sync.inputs_received,
                    .lead_ms = static_cast<std::int16_t>(std::clamp(lead_ms, -lead_ms_max, lead_ms_max)),
                    .row_count = static_cast<std::uint8_t>(run.end - run.first),
                    .loss = static_cast<std::uint8_t>(connection.quality().loss >> 8),
                    .clock_ahead = ticks - static_cast<std::int32_t>(run.end),
                    .rows = ByteView{run.bytes}.first(run.size),
                    .race = race_tag(number_),
                    .stride = stride};
    LiveBuffer buffer;
    connection.send_live(now, encode(down, buffer));
}

bool RowSender::hold_message(std::optional<MemberId> to, const SharedBytes& message) {
    if (held_messages_.size() >= held_messages_max) {
        return false;
    }
    held_messages_.push_back({clock_->ticks(), to, message});
    return true;
}

void RowSender::send_held_messages(Instant now, std::int32_t up_to_tick) {
    for (; !held_messages_.empty() && held_messages_.front().tick <= up_to_tick; held_messages_.pop_front()) {
        const HeldMessage& held = held_messages_.front();
        for (Member& member : *roster_) {
            if (member.is_spectator() && held.to.value_or(member.info.id) == member.info.id) {
                member.send_game_message(now, *held.message);
            }
        }
    }
}

void RowSender::finish(Instant now, const message::Outcome& outcome) {
    outcome_ = shared_message(outcome);
    if (!match_->state().over() && !outcome.was_ended) {
        // The room is closing, so it is now or never. Delayed spectators must not learn what is ahead of
        // them.
        for (const Member& member : *roster_) {
            if (member.presence && !is_delayed(member)) {
                member.presence->connection->send_message(now, outcome_);
            }
        }
    }
}

bool RowSender::have_all_seen_the_end() const {
    return std::ranges::all_of(roster_->connections(), [&](const MemberConnection* connection) {
        const SyncState& sync = connection->sync;
        return sync.outcome_sent && !sync.wants_snapshot && sync.rows_acknowledged == match_->rows().end();
    });
}

}  // namespace kartstep
