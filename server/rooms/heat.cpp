#include "server/rooms/heat.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

#include "codec/error.hpp"
#include "codec/row_codec.hpp"
#include "net/prefetch.hpp"

namespace kartstep {
namespace {

/// A client that has been silent this long is probably gone, and gets rows only now and then.
constexpr Duration quiet_min = std::chrono::seconds{1};
constexpr std::int64_t quiet_beats = 8;

/// Also tells each player its karts.
Match deal_karts(const RoomSpec& spec, Roster& roster, std::uint64_t seed) {
    Setup setup = spec.race.setup();
    setup.seed = seed;
    std::uint8_t kart = 0;
    for (Member& member : roster) {
        for (const std::uint8_t vehicle : member.vehicles) {
            setup.karts[kart].vehicle = vehicle;
            member.info.karts.push_back(kart++);
        }
    }
    return {value_or_throw(Race::create(std::move(setup), spec.race.shared_track()), "a room's race"),
            {spec.arena, &spec.arena->line},
            spec.skills,
            kart};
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

std::uint32_t spectator_delay_ticks(const RoomSpec& spec) {
    using Ticks = std::chrono::duration<std::int64_t, std::ratio<1, ticks_per_second>>;
    return spec.spectators_max == 0
               ? 0
               : static_cast<std::uint32_t>(std::chrono::ceil<Ticks>(spec.spectator_delay).count());
}

Heat::Heat(RoomContext& context, const RoomSpec& spec, Roster& roster, RaceNumber number, std::uint64_t seed)
    : context_{&context},
      spec_{&spec},
      roster_{&roster},
      number_{number},
      occasion_{occasion_of(spec, roster,
                            fmt::format("{}-{}", context.settings.name, ++context.budgets.races_offered))},
      match_{deal_karts(spec, roster, seed)},
      encoded_setup_{encode_setup(match_.race().setup(), occasion_.info)},
      next_beat_{spec.strict ? 0 : -lead_in_ticks},
      clock_{static_cast<std::int32_t>(next_beat_)} {
    if (const std::uint32_t delay = spectator_delay_ticks(spec); delay > 0) {
        delayed_ = std::make_unique<DelayLine>(match_.race(), delay, clock_);
    }
}

void Heat::send_offer(Instant now, Member& member) const {
    member.presence->feed = {};
    member.presence->connection->send_message(
        now,
        shared_message(message::Offer{number_, encoded_setup_, member.info.karts, spec_->seed_is_fixed}));
}

void Heat::note_loaded(Member& member) {
    if (std::exchange(member.presence->feed.loaded, true)) {
        return;
    }
    // One who joins a running race needs time to catch up, unless the race will wait for it.
    if (spec_->strict || origin_ == never) {
        for (const std::uint8_t kart : member.info.karts) {
            match_.seat(kart).expect_player();
        }
    }
}

void Heat::vacate(const Member& member) {
    for (const std::uint8_t kart : member.info.karts) {
        match_.seat(kart).vacate();
    }
}

bool Heat::have_all_loaded() const {
    return std::ranges::all_of(*roster_, [](const Member& member) {
        return member.is_spectator() || !member.presence || member.presence->feed.loaded;
    });
}

void Heat::start(Instant now, Duration phase) {
    const Duration into_period = (now.time_since_epoch() + tick_period - phase) % tick_period;
    origin_ = now + (tick_period - into_period) + duration_of_ticks(-next_beat_);
    origin_at_signal_ = origin_;
    if (spec_->strict) {
        strict_deadline_ = origin_ + spec_->strict_timeout;
    }
    if (context_->settings.date_ms) {
        occasion_.started_at = context_->settings.date_ms();
    }
}

RaceView Heat::view_for(const Member& member) const {
    if (is_delayed(member)) {
        return {number_, match_.race(), delayed_->timeline(), delayed_->clock()};
    }
    return {number_, match_.race(), match_.timeline(), clock_};
}

void Heat::warm_up(const Member& member) const {
    prefetch(origin_);
    for (const std::uint8_t kart : member.info.karts) {
        prefetch(match_.seats()[kart]);
    }
}

void Heat::handle_up(Instant now, Member& member, const Up& up) {
    Feed& feed = member.presence->feed;
    if (origin_ == never || up.race != race_tag(number_) || !feed.loaded) {
        return;
    }
    allow_for_stall(now);
    if (up.rows_received > view_for(member).timeline.rows().end() || !take_inputs(now, member, up)) {
        ++context_->statistics.bad_payloads;
        return;
    }
    feed.rows_acknowledged = std::max(feed.rows_acknowledged, up.rows_received);
    feed.next_row = std::max(feed.next_row, up.rows_received);
    feed.rollback_depth = up.rollback_depth;
}

bool Heat::take_inputs(Instant now, Member& member, const Up& up) {
    if (up.tick_count == 0) {
        return true;
    }
    // An honest client runs only so far ahead of rows that exist.
    const Bytes& karts = member.info.karts;
    const std::uint32_t committed = match_.rows().end();
    if (karts.empty() || up.tick_count > context_->inputs.size() ||
        std::uint64_t{up.first_tick} + up.tick_count > committed + prediction_ticks_max) {
        return false;
    }
    Feed& feed = member.presence->feed;
    // In a strict room a datagram buys at most one step of the race.
    const std::uint32_t end =
        std::min(up.first_tick + up.tick_count, spec_->strict ? committed + 1 : UINT32_MAX);
    if (end <= std::max(feed.inputs_received, up.first_tick)) {
        return true;
    }
    const std::span rows = std::span{context_->inputs}.first(up.tick_count);
    if (decode_rows_into(rows, up.inputs, karts.size())) {
        return false;
    }
    // What has arrived once stands, so a client cannot revise an input.
    for (std::uint32_t tick = std::max(up.first_tick, feed.inputs_received); tick < end; ++tick) {
        for (std::size_t seat = 0; seat < karts.size(); ++seat) {
            match_.seat(karts[seat]).offer(tick, rows[tick - up.first_tick].inputs[seat]);
        }
    }
    feed.inputs_received = end;
    feed.lead = spec_->strict ? Duration{} : time_of(end - 1) - now;
    return true;
}

void Heat::allow_for_stall(Instant now) {
    const Duration lateness = now - time_of(next_beat_);
    if (lateness < stall_min) {
        return;
    }
    // Whole periods keep the rooms spread out. Going past the present lets the inputs that waited be read
    // first.
    const Duration shift = duration_of_ticks(lateness / tick_period + 1);
    origin_ += shift;
    if (clock_ < 0) {
        origin_at_signal_ = origin_;
    }
    if (strict_deadline_ != never) {
        strict_deadline_ += shift;
    } else if (clock_ >= 0 && !outcome_) {
        stalled_ += shift;
    }
    ++context_->statistics.clock_shifts;
}

bool Heat::is_strict_row_due(Instant now, bool on_beat) const {
    const auto is_awaited = [](const Seat& seat) { return seat.is_awaited(strict_patience_ticks); };
    // With nobody to set the pace, the race keeps time.
    return now >= strict_deadline_ || (std::ranges::none_of(match_.seats(), is_awaited) &&
                                       (on_beat || std::ranges::any_of(match_.seats(), &Seat::has_input)));
}

bool Heat::advance(Instant now) {
    allow_for_stall(now);
    for (;;) {
        const Instant beat = time_of(next_beat_);
        const bool on_beat = beat <= now;
        if (on_beat) {
            ++next_beat_;
            has_news_ = true;
        }
        const bool running = clock_ >= 0 && !outcome_;
        if (running && (spec_->strict ? is_strict_row_due(now, on_beat) : on_beat)) {
            if (!spec_->strict) {
                context_->statistics.tick_lateness.add(now - beat + std::exchange(stalled_, {}));
            }
            commit(now);
            return true;
        }
        if (!on_beat) {
            return false;
        }
        clock_ += running ? 0 : 1;
    }
}

void Heat::commit(Instant now) {
    prefetch(match_.state().karts.data(), match_.race().kart_count() * sizeof(KartState));
    count_time_lost(now);
    match_.commit();
    ++clock_;
    has_news_ = true;
    if (spec_->strict) {
        strict_deadline_ = now + spec_->strict_timeout;
    }
    if (delayed_) {
        delayed_->add(match_.rows().last());
    }
    ++context_->statistics.ticks;
    context_->statistics.kart_ticks += match_.race().kart_count();
    count_inputs();
}

/// For the row that is about to be committed.
void Heat::count_time_lost(Instant now) {
    // A row that is late by less than a stall is made up for by the next, and lateness that adds up moves the
    // origin. A strict room's rows keep to no origin, so this takes the one that would put the row on time.
    const Instant origin = spec_->strict ? now - duration_of_ticks(clock_) : origin_;
    if (std::cmp_less(clock_, match_.race().setup().countdown_ticks)) {
        origin_at_signal_ = origin;
        return;
    }
    for (std::size_t kart = 0; kart < match_.race().kart_count(); ++kart) {
        if (!match_.state().karts[kart].progress.finished) {
            time_lost_[kart] = std::max(origin - origin_at_signal_, Duration{});
        }
    }
}

void Heat::count_inputs() {
    SeatStatistics total;
    for (const Seat& seat : match_.seats()) {
        total += seat.statistics();
    }
    ShardStatistics& statistics = context_->statistics;
    statistics.inputs_due += total.due_ticks - counted_.due_ticks;
    statistics.inputs_late += total.late_ticks - counted_.late_ticks;
    statistics.takeovers += total.takeovers - counted_.takeovers;
    counted_ = total;
}

Instant Heat::next_deadline() const {
    return std::min(time_of(next_beat_), strict_deadline_);
}

/// A strict room would only run slower, and a race's end should be seen at once.
std::uint8_t Heat::stride() const {
    return spec_->strict || outcome_ ? 1 : context_->statistics.stride;
}

void Heat::send(Instant now) {
    if (!std::exchange(has_news_, false)) {
        return;
    }
    if (delayed_) {
        delayed_->follow(clock_);
        deliver_letters(now);
    }
    // No member is due rows on this beat, so none is looked at.
    if (next_beat_ % stride() != 0 && next_beat_ % quiet_beats != 0) {
        return;
    }
    context_->coded_rows.forget();
    for (Member& member : *roster_) {
        if (member.presence && member.presence->feed.loaded) {
            send_to(now, member);
        }
    }
}

void Heat::send_to(Instant now, Member& member) {
    Feed& feed = member.presence->feed;
    Connection& connection = *member.presence->connection;
    const RaceView view = view_for(member);
    if (outcome_ && view.timeline.state().over() && !std::exchange(feed.outcome_sent, true)) {
        connection.send_message(now, outcome_);
    }
    const bool is_quiet = now - connection.last_heard() >= quiet_min;
    // A snapshot for one who is not listening would be stale by the time it is read.
    if (!is_quiet && feed.send_snapshot(now, connection, view)) {
        ++context_->statistics.snapshots;
    }
    if (next_beat_ % (is_quiet ? quiet_beats : stride()) == 0) {
        feed.send_rows(now, connection, view, context_->coded_rows, stride());
    }
}

bool Heat::hold_back(std::optional<MemberId> to, const SharedBytes& message) {
    return delayed_->add({clock_, to, message});
}

void Heat::release_letters(Instant now) {
    if (delayed_) {
        delayed_->release_letters();
        deliver_letters(now);
    }
}

void Heat::deliver_letters(Instant now) {
    while (const std::optional<DelayLine::Letter> letter = delayed_->poll_letter()) {
        for (Member& member : *roster_) {
            if (member.is_spectator() && letter->to.value_or(member.info.id) == member.info.id) {
                member.send_game_message(now, *letter->message);
            }
        }
    }
}

std::shared_ptr<const RaceRecord> Heat::finish(Instant now, const std::string& stop_reason,
                                               bool another_race) {
    const RaceState& state = match_.state();
    strict_deadline_ = never;
    outcome_ = shared_message(
        message::Outcome{number_, state.tick, match_.hash_at(state.tick), stop_reason, another_race});
    if (!state.over()) {
        // The room is closing, so this is the only chance, and those who are behind must not have it.
        for (const Member& member : *roster_) {
            if (member.presence && !is_delayed(member)) {
                member.presence->connection->send_message(now, outcome_);
            }
        }
    }
    std::vector<SeatStatistics> seats;
    for (std::size_t kart = 0; kart < match_.seats().size(); ++kart) {
        match_.seat(kart).count_silence();
        seats.push_back(match_.seat(kart).statistics());
    }
    count_inputs();
    return std::make_shared<const RaceRecord>(RaceRecord{spec_->id, number_, match_.race(), state, occasion_,
                                                         std::move(seats), stop_reason, time_lost_});
}

bool Heat::have_all_seen_the_end() const {
    return std::ranges::all_of(*roster_, [&](const Member& member) {
        return !member.presence ||
               (member.presence->feed.outcome_sent && !member.presence->feed.wants_snapshot &&
                member.presence->feed.rows_acknowledged == match_.rows().end());
    });
}

}  // namespace kartstep
