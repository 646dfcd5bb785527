#include "client/race_client.hpp"

#include <algorithm>
#include <utility>

#include "codec/row_codec.hpp"
#include "codec/snapshot_codec.hpp"
#include "net/fresh_rows.hpp"

namespace kartstep {
namespace {

/// This many rows are acknowledged at once, or a strict room could outrun a spectator.
constexpr std::uint32_t rows_unreported_max = 8;

static_assert(prediction_ticks_max + late_tap_ticks_max <= history_ticks);

/// The oldest input in which the server would still look for a tap.
std::uint32_t oldest_of_use(std::uint32_t confirmed) {
    return confirmed - std::min(confirmed, late_tap_ticks_max);
}

}  // namespace

RaceClient::RaceClient(RaceNumber number, Race race, std::vector<std::uint8_t> karts, bool strict,
                       Connection& connection, NoticeQueue& notices, ClientStatistics& statistics)
    : number_{number},
      strict_{strict},
      connection_{&connection},
      statistics_{&statistics},
      predictor_{std::move(race), std::move(karts), notices, statistics} {}

void RaceClient::handle_down(Instant now, const Down& down) {
    if (down.race != race_tag(number_)) {
        return;
    }
    last_down_ = now;
    statistics_->stride = down.stride;
    follow_server_clock(now, down);
    take_acknowledgement(down);
    take_rows(down);
    if (predictor_.desynced() && !std::exchange(snapshot_requested_, true)) {
        connection_->send_message(now, encode(Message{message::SnapshotRequest{number_}}));
    }
    if (next_up_ == never || predictor_.rows().end() >= rows_reported_ + rows_unreported_max) {
        next_up_ = now;
    }
}

void RaceClient::follow_server_clock(Instant now, const Down& down) {
    const std::int64_t tick =
        std::clamp<std::int64_t>(std::int64_t{down.first_tick} + down.row_count + down.clock_ahead,
                                 -std::int64_t{ticks_max}, ticks_max);
    server_tick_ = std::max(server_tick_.value_or(tick), tick);
    if (strict_ || predictor_.karts().empty()) {
        return;
    }
    // A pause of this end inflates the smoothed figure for a while.
    shortest_round_trip_ = std::min(shortest_round_trip_, connection_->quality().round_trip);
    // A clock that has yet to reach the server's own tick has stood still, as a sleeping laptop's does. Rows
    // would overtake every input before it was wanted, so no report of lateness would come to put it right.
    if (!clock_ || clock_->time_of(tick) > now) {
        // It left at the server's last tick, and an input that leaves now arrives a round trip after that.
        clock_.emplace(now - shortest_round_trip_ - duration_of_ticks(tick - 1));
        departures_ = {};
    }
}

void RaceClient::take_acknowledgement(const Down& down) {
    statistics_->loss_up = down.loss / 256.0;
    if (down.inputs_received <= inputs_acknowledged_ || down.inputs_received > inputs_sent_) {
        return;
    }
    inputs_acknowledged_ = down.inputs_received;
    statistics_->input_margin = std::chrono::milliseconds{down.lead_ms};
    const std::uint32_t tick = down.inputs_received - 1;
    if (const Departure& departure = departures_[tick % departures_.size()];
        clock_ && departure.tick == tick && departure.time) {
        clock_->observe(*departure.time + statistics_->input_margin - duration_of_ticks(tick), down.loss,
                        down.stride);
        statistics_->input_margin_target = clock_->margin();
    }
}

void RaceClient::take_rows(const Down& down) {
    if (const auto rows = fresh_rows(down, predictor_.rows(), predictor_.race().kart_count())) {
        predictor_.confirm(*rows, down.hash);
    }
}

std::optional<Problem> RaceClient::handle_snapshot(const message::Snapshot& snapshot) {
    const Race& race = predictor_.race();
    const Result<RaceState> state = decode_snapshot(race, snapshot.state);
    const Result<std::vector<Row>> last_row = decode_rows(snapshot.last_row, 1, race.kart_count());
    if (!state || !last_row) {
        return state ? last_row.problem() : state.problem();
    }
    predictor_.restore(*state, last_row->front());
    snapshot_requested_ = false;
    return std::nullopt;
}

Instant RaceClient::next_input_time() const {
    const std::uint32_t confirmed = predictor_.rows().end();
    if (!server_tick_ || predictor_.karts().empty() || predictor_.next_tick() >= end_ ||
        (predictor_.confirmed().over() && !predictor_.desynced())) {
        return never;
    }
    if (strict_) {
        return predictor_.next_tick() == confirmed && *server_tick_ <= confirmed ? last_down_ : never;
    }
    // From further behind than this, no tick that it can reach is still to come.
    const bool within_reach = *server_tick_ < confirmed + prediction_ticks_max;
    return within_reach && predictor_.can_predict() ? clock_->time_of(predictor_.next_tick()) : never;
}

std::optional<double> RaceClient::input_clock(Instant now) const {
    if (!clock_) {
        return std::nullopt;
    }
    const std::uint32_t tick = predictor_.next_tick();
    const Instant due = clock_->time_of(tick);
    if (tick == 0 || due <= std::max(now, last_input_due_)) {
        return tick;
    }
    // The tick's own length, since the clock is trimmed.
    return tick - std::min(1.0, std::chrono::duration<double>{due - now} / (due - last_input_due_));
}

void RaceClient::submit(Instant now, std::span<const Input> inputs) {
    last_input_due_ = next_input_time();
    remember(inputs);
    predictor_.predict(inputs);
    if (clock_) {
        clock_->trim();
    }
    // Ticks that fall due together share a datagram.
    if (next_input_time() > now && inputs_submitted_ >= inputs_sent_ + statistics_->stride) {
        send_up(now);
    }
}

void RaceClient::remember(std::span<const Input> inputs) {
    const std::uint32_t tick = predictor_.next_tick();
    // Where rows overtook the client, the controls count as having stayed as they were.
    const OwnInputs held = inputs_submitted_ > 0 ? own_inputs(inputs_submitted_ - 1) : OwnInputs{};
    for (std::uint32_t skipped = std::max(inputs_submitted_, oldest_of_use(tick)); skipped < tick;
         ++skipped) {
        own_inputs(skipped) = held;
    }
    std::ranges::copy(inputs, own_inputs(tick).begin());
    inputs_submitted_ = tick + 1;
}

/// With no new input to send, rows are still acknowledged and old inputs repeated this often.
Duration RaceClient::idle_up_period() const {
    return duration_of_ticks(statistics_->stride) + tick_period / 2;
}

void RaceClient::send_up(Instant now) {
    rows_reported_ = predictor_.rows().end();
    const std::uint32_t first = std::max(inputs_acknowledged_, oldest_of_use(rows_reported_));
    std::array<std::uint8_t, coded_rows_bytes_max> coded;
    RowPacker packer{coded, predictor_.karts().size()};
    std::uint32_t end = first;
    for (Row row; end < inputs_submitted_; ++end) {
        std::copy_n(own_inputs(end).begin(), predictor_.karts().size(), row.inputs.begin());
        if (!packer.add(row)) {
            break;
        }
    }
    if (end > first) {
        const std::uint32_t newest = end - 1;
        departures_[newest % departures_.size()] = {newest,
                                                    end > inputs_sent_ ? std::optional{now} : std::nullopt};
        inputs_sent_ = std::max(inputs_sent_, end);
    }
    // The server moves on once everyone has the last row, and would then send no snapshot.
    const std::uint32_t withheld =
        predictor_.desynced() && rows_reported_ > predictor_.rows().begin() ? 1 : 0;
    LiveBuffer buffer;
    connection_->send_live(
        now, encode(Up{.rows_received = rows_reported_ - withheld,
                       .first_tick = first,
                       .tick_count = static_cast<std::uint8_t>(packer.row_count()),
                       .inputs = packer.bytes(),
                       .race = race_tag(number_),
                       .rollback_depth = static_cast<std::uint8_t>(statistics_->rollback_depth)},
                    buffer));
    next_up_ = now + idle_up_period();
}

void RaceClient::handle_timeout(Instant now) {
    // An input that is wanted will bring an `Up` of its own, unless the game is slow to give it.
    const bool input_is_coming = next_input_time() <= now && now - idle_up_period() < next_up_;
    if (now >= next_up_ && !input_is_coming) {
        send_up(now);
    }
}

}  // namespace kartstep
