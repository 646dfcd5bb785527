#include "server/rooms/feed.hpp"

#include <algorithm>
#include <limits>
#include <span>

#include "codec/row_codec.hpp"
#include "codec/snapshot_codec.hpp"

namespace kartstep {

const CodedRows::Run& CodedRows::from(const RaceView& view, std::uint32_t first) {
    for (const Run& run : std::span{runs_}.first(count_)) {
        if (run.first == first && run.timeline == &view.timeline) {
            return run;
        }
    }
    count_ = std::min(count_ + 1, runs_.size());
    Run& run = runs_[count_ - 1];
    const RowHistory& rows = view.timeline.rows();
    RowPacker packer{run.bytes, view.race.kart_count(), rows.before(first)};
    run.timeline = &view.timeline;
    run.first = run.end = first;
    while (run.end < rows.end() && packer.add(rows.at(run.end))) {
        ++run.end;
    }
    run.size = packer.bytes().size();
    return run;
}

bool Feed::send_snapshot(Instant now, Connection& connection, const RaceView& view) {
    const RowHistory& rows = view.timeline.rows();
    const bool too_far_behind = next_row < rows.begin();
    // The channel lets go of a message once it is delivered, so this keeps it to one snapshot at a time.
    if (!(wants_snapshot || too_far_behind) || now < next_snapshot || !last_snapshot.expired()) {
        return false;
    }
    const Bytes state = encode_snapshot(view.race, view.timeline.state());
    const Bytes last_row = encode_rows({&rows.last(), 1}, view.race.kart_count());
    SharedBytes snapshot = shared_message(message::Snapshot{view.number, state, last_row});
    last_snapshot = snapshot;
    connection.send_message(now, std::move(snapshot));
    wants_snapshot = false;
    next_snapshot = now + snapshot_period_min;
    if (too_far_behind) {
        next_row = rows.end();
    }
    return true;
}

void Feed::send_rows(Instant now, Connection& connection, const RaceView& view, CodedRows& coded,
                     std::uint8_t stride) const {
    if (next_row < view.timeline.rows().begin()) {
        return;
    }
    const CodedRows::Run& run = coded.from(view, next_row);
    constexpr std::int64_t lead_ms_max = std::numeric_limits<std::int16_t>::max();
    const std::int64_t lead_ms = lead / std::chrono::milliseconds{1};
    const Down down{.first_tick = run.first,
                    .hash = static_cast<std::uint32_t>(view.timeline.hash_at(run.end)),
                    .inputs_received = inputs_received,
                    .lead_ms = static_cast<std::int16_t>(std::clamp(lead_ms, -lead_ms_max, lead_ms_max)),
                    .row_count = static_cast<std::uint8_t>(run.end - run.first),
                    .loss = static_cast<std::uint8_t>(connection.quality().loss >> 8),
                    .clock_ahead = view.clock - static_cast<std::int32_t>(run.end),
                    .rows = ByteView{run.bytes}.first(run.size),
                    .race = race_tag(view.number),
                    .stride = stride};
    LiveBuffer buffer;
    connection.send_live(now, encode(down, buffer));
}

}  // namespace kartstep
