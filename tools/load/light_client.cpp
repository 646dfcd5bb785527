#include "tools/load/light_client.hpp"

#include <algorithm>
#include <utility>

#include "codec/row_codec.hpp"
#include "codec/setup_codec.hpp"
#include "net/fresh_rows.hpp"

namespace kartstep {
namespace {

DialSettings quick_match_settings() {
    return {.request = encode(Message{message::Join{.name = "load"}}),
            .incoming_bytes_max = server_message_bytes_max};
}

}  // namespace

LightClient::LightClient(Instant now, SecretRandom secrets, std::uint64_t seed, LoadTally& tally,
                         SharedRows& races)
    : dialer_{now, quick_match_settings(), std::move(secrets)},
      random_{seed},
      tally_{&tally},
      races_{&races},
      next_turn_{now} {}

void LightClient::send(Instant now, const Message& message) {
    dialer_.connection()->send_message(now, encode(message));
}

void LightClient::leave(Instant now) {
    dialer_.close(now, {CloseReason::done, "the load test is done with this seat"});
}

void LightClient::handle_datagram(Instant now, ByteView datagram) {
    if (const auto live = dialer_.handle_datagram(now, datagram)) {
        if (const std::optional<Down> down = decode_down(*live)) {
            handle_down(now, *down);
        }
        return;
    }
    while (dialer_.connection() && !closed()) {
        const std::optional<Bytes> bytes = dialer_.connection()->poll_message();
        if (!bytes) {
            break;
        }
        if (const std::optional<Message> message = decode_message(*bytes)) {
            handle_message(now, *message);
        }
    }
}

void LightClient::handle_message(Instant now, const Message& message) {
    if (const auto* const welcome = std::get_if<message::Welcome>(&message)) {
        strict_ = welcome->strict;
    } else if (const auto* const lobby = std::get_if<message::Lobby>(&message)) {
        room_seats_ = lobby->seats;
        if (std::exchange(ready_for_, lobby->race) != lobby->race) {
            race_.reset();
            send(now, message::Choose{.race = lobby->race, .ready = true});
        }
    } else if (const auto* const offer = std::get_if<message::Offer>(&message)) {
        handle_offer(now, *offer);
    } else if (const auto* const snapshot = std::get_if<message::Snapshot>(&message); snapshot && race_) {
        handle_snapshot(now, *snapshot);
    } else if (const auto* const outcome = std::get_if<message::Outcome>(&message); outcome && race_) {
        race_->outcome = *outcome;
    }
}

void LightClient::handle_offer(Instant now, const message::Offer& offer) {
    const Result<SetupAndInfo> offered = decode_setup(offer.setup);
    if (!offered || offer.karts.size() != 1 || offer.karts[0] >= offered->setup.karts.size()) {
        dialer_.close(now, {CloseReason::bad_message, "the server offered a race that makes no sense"});
        return;
    }
    race_.emplace(
        Race{offer.race, offered->setup.karts.size(), offer.karts[0], rows_of(offered->info.race_id)});
    if (ready_for_ == offer.race) {
        race_->first_own_tick = 0;
    }
    send(now, message::Loaded{offer.race});
}

void LightClient::handle_snapshot(Instant now, const message::Snapshot& snapshot) {
    // Its state is of no use here, but the next rows are coded against its last.
    if (const auto last = decode_rows(snapshot.last_row, 1, race_->kart_count);
        last && !race_->first_own_tick) {
        race_->row_before_snapshot = last->front();
    } else {
        dialer_.close(now, {CloseReason::overloaded, "the client fell too far behind the server"});
    }
}

std::shared_ptr<RowHistory> LightClient::rows_of(const std::string& race_id) {
    std::shared_ptr<RowHistory> rows = (*races_)[race_id].lock();
    if (!rows) {
        rows = std::make_shared<RowHistory>();
        (*races_)[race_id] = rows;
        std::erase_if(*races_, [](const auto& race) { return race.second.expired(); });
    }
    return rows;
}

void LightClient::handle_down(Instant now, const Down& down) {
    if (!race_ || down.race != race_tag(race_->number)) {
        return;
    }
    Race& race = *race_;
    has_raced_ = true;
    stride_ = down.stride;
    if (!race.clock) {
        const std::int64_t server_tick = std::int64_t{down.first_tick} + down.row_count + down.clock_ahead;
        race.clock.emplace(now - duration_of_ticks(server_tick) - dialer_.connection()->quality().round_trip);
    }
    if (down.inputs_received > race.inputs_acknowledged && down.inputs_received <= race.next_input) {
        race.inputs_acknowledged = down.inputs_received;
        race.first_own_tick = race.first_own_tick.value_or(down.inputs_received);
        const std::uint32_t tick = down.inputs_received - 1;
        if (const Instant left = race.sent[tick % history_ticks].at; left != never) {
            race.clock->observe(left + std::chrono::milliseconds{down.lead_ms} - duration_of_ticks(tick),
                                down.loss, stride_);
        }
    }
    take_rows(down);
}

void LightClient::take_rows(const Down& down) {
    Race& race = *race_;
    RowHistory& rows = *race.rows;
    const std::uint32_t end = down.first_tick + down.row_count;
    if (down.first_tick > race.rows_received) {
        if (!race.row_before_snapshot) {
            return;
        }
        if (down.first_tick > rows.end()) {
            rows.restart(down.first_tick, *race.row_before_snapshot);
        }
        race.row_before_snapshot.reset();
        race.rows_received = down.first_tick;
    }
    if (end > rows.end()) {
        for (const Row& row : fresh_rows(down, rows, race.kart_count).value_or(std::vector<Row>{})) {
            rows.push(row);
        }
    }
    for (std::uint32_t& tick = race.rows_received; tick < std::min(end, rows.end()); ++tick) {
        // A client so far behind that the row is gone cannot have had its input in it.
        const bool on_time = tick >= rows.begin() && rows.at(tick).sources[race.kart] == InputSource::player;
        if (race.first_own_tick && tick >= *race.first_own_tick) {
            ++tally_->ticks_received;
            tally_->inputs_late += on_time ? 0 : 1;
        }
    }
}

void LightClient::take_turn(Instant now) {
    next_turn_ = now + tick_period;
    if (race_ && race_->clock && !closed()) {
        make_inputs(now);
        send_inputs(now);
        if (const auto& outcome = race_->outcome;
            outcome && !outcome->another_race && race_->rows_received >= outcome->ticks) {
            leave(now);
        }
    }
    dialer_.handle_timeout(now);
}

/// The stick wanders, so that each input differs from the last as a person's does.
Input LightClient::steer() {
    constexpr int change_max = 12;
    stick_ += static_cast<int>(random_.between(-change_max, change_max)) - stick_ / 16;
    stick_ = std::clamp(stick_, -Input::axis_max, Input::axis_max);
    return {.x = static_cast<std::int8_t>(stick_), .buttons = button::a};
}

void LightClient::make_inputs(Instant now) {
    Race& race = *race_;
    const std::uint32_t committed = race.rows_received;
    race.next_input = std::max(race.next_input, committed);
    const std::uint32_t first = race.next_input;
    const std::uint32_t end = committed + (strict_ ? 1 : prediction_ticks_max);
    while (race.next_input < end && (strict_ || race.clock->time_of(race.next_input) <= now)) {
        race.sent[race.next_input++ % history_ticks] = {steer()};
        race.clock->trim();
    }
    if (race.next_input > first) {
        race.sent[(race.next_input - 1) % history_ticks].at = now;
    }
    if (!strict_ && race.next_input < end) {
        next_turn_ = std::min(race.clock->time_of(race.next_input + stride_ - 1),
                              now + duration_of_ticks(stride_ + 1));
    }
}

void LightClient::send_inputs(Instant now) {
    const Race& race = *race_;
    const std::uint32_t first = std::max(race.inputs_acknowledged, race.rows_received);
    std::array<std::uint8_t, coded_rows_bytes_max> coded;
    RowPacker packer{coded, 1};
    Row row;
    for (std::uint32_t tick = first; tick < race.next_input; ++tick) {
        row.inputs[0] = race.sent[tick % history_ticks].input;
        if (!packer.add(row)) {
            break;
        }
    }
    const Up up{.rows_received = race.rows_received,
                .first_tick = first,
                .tick_count = static_cast<std::uint8_t>(packer.row_count()),
                .inputs = packer.bytes(),
                .race = race_tag(race.number)};
    LiveBuffer buffer;
    dialer_.connection()->send_live(now, encode(up, buffer));
}

}  // namespace kartstep
