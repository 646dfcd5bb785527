#include "server/rooms/hosted_room.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

namespace kartstep {
namespace {

/// Steps of the golden ratio spread any run of rooms evenly over the period.
Duration tick_phase_of(std::uint64_t serial) {
    return tick_period * static_cast<std::int64_t>(serial * 40'503 % 65'536) / 65'536;
}

}  // namespace

HostedRoom::HostedRoom(Instant now, RoomSpec spec, RoomGrant grant, const ShardSettings& settings,
                       Budgets& budgets, RoomObserver& observer, ShardStatistics& statistics,
                       SecretRandom random)
    : settings_{&settings},
      budgets_{&budgets},
      observer_{&observer},
      statistics_{&statistics},
      now_{now},
      phase_began_{now},
      idle_ends_{now + spec.idle_time},
      grant_{std::move(grant)},
      roster_{settings.limits.bans_max},
      spec_{std::move(spec)},
      random_{std::move(random)},
      lobby_{std::in_place, now, spec_, roster_, cup_, host_, race_number_} {
    update_workload();
}

bool HostedRoom::issue(const Command& command) {
    return phase_ == RoomPhase::racing && !match().state().over() && race_->match.issue(command);
}

Instant HostedRoom::next_deadline() const {
    switch (phase_) {
        case RoomPhase::lobby:
            return std::min(idle_ends_, lobby_->next_deadline());
        case RoomPhase::loading:
            return phase_began_ + settings_->limits.loading_time_max;
        case RoomPhase::racing:
        case RoomPhase::results:
            return race_->clock.next_deadline();
        case RoomPhase::closed:
            break;
    }
    return never;
}

bool HostedRoom::handle_live(Instant now, MemberConnection& connection, ByteView payload) {
    const std::optional<Up> up = decode_up(payload);
    if (!up) {
        ++statistics_->bad_payloads;
        return false;
    }
    if (!race_) {
        return false;
    }
    SyncState& sync = connection.sync;
    if (race_->clock.has_started() && up->race == race_tag(race_number_) && sync.loaded) {
        race_->clock.allow_for_stall(now);
        const std::uint32_t received_before = sync.inputs_received;
        if (up->rows_received <= race_->sender.timeline_for(*connection.member).rows().end() &&
            take_inputs(*up, race_->match.seats_of(sync.karts), spec_.strict, sync.inputs_received)) {
            sync.rows_acknowledged = std::max(sync.rows_acknowledged, up->rows_received);
            sync.next_row = std::max(sync.next_row, up->rows_received);
            sync.rollback_depth = up->rollback_depth;
        } else {
            ++statistics_->bad_payloads;
        }
        if (sync.inputs_received != received_before && !spec_.strict) {
            sync.lead = race_->clock.time_of(sync.inputs_received - 1) - now;
        }
    }
    if (spec_.strict) {
        handle_timeout(now);
    }
    return spec_.strict;
}

void HostedRoom::handle_timeout(Instant now) {
    now_ = now;
    proceed();
}

void HostedRoom::proceed() {
    if (phase_ == RoomPhase::lobby) {
        proceed_from_lobby();
    }
    const auto is_loading = [](const Member& member) {
        return !member.is_spectator() && member.presence && !member.presence->connection->sync.loaded;
    };
    if (phase_ == RoomPhase::loading &&
        (std::ranges::none_of(roster_, is_loading) || now_ >= next_deadline())) {
        start_race();
    }
    if (phase_ == RoomPhase::racing || phase_ == RoomPhase::results) {
        run_race();
    }
    if (phase_ == RoomPhase::racing && now_ >= idle_ends_) {
        close(now_, {CloseReason::room_closed, "everybody left"});
    }
    if (phase_ == RoomPhase::results) {
        proceed_from_results();
    }
}

void HostedRoom::update_idle_deadline() {
    // Spectators are reason enough to finish a race, but not to keep a lobby.
    const bool wanted =
        phase_ == RoomPhase::lobby ? roster_.is_any_player_present() : roster_.is_anyone_present();
    // A named room waits for the players that it was made for, and a cup for those who are away.
    const bool awaits_nobody =
        phase_ == RoomPhase::lobby && (grant_.quick_match || is_private()) && roster_.seats_held() == 0;
    const Duration wait = awaits_nobody ? Duration{} : spec_.idle_time;
    idle_ends_ = wanted ? never : std::min(idle_ends_, now_ + wait);
}

void HostedRoom::update_workload() {
    workload_ = {};
    if (phase_ != RoomPhase::closed) {
        // Free seats count for as long as someone may yet take them.
        const std::size_t seats = phase_ == RoomPhase::lobby || !is_last_race() || spec_.takeover
                                      ? spec_.seats
                                      : roster_.seats_taken();
        workload_.karts = static_cast<std::int64_t>(spec_.race.kart_count());
        (spec_.strict ? workload_.strict_clients : workload_.clients) =
            static_cast<std::int64_t>(seats + roster_.spectator_count());
    }
}

void HostedRoom::proceed_from_lobby() {
    if (now_ >= idle_ends_) {
        close(now_, {CloseReason::room_closed, "the room has no players"});
    } else if (lobby_->should_start(now_)) {
        offer_race();
    } else {
        lobby_->announce(now_);
    }
}

void HostedRoom::offer_race() {
    phase_ = RoomPhase::loading;
    phase_began_ = now_;
    lobby_.reset();
    update_workload();
    const Digest last_track = spec_.race.setup().track_hash;
    if (cup_.table()) {
        const CupTrack& next = cup_.take_next_track(roster_);
        spec_.race = next.race;
        spec_.arena = next.arena;
    }
    RaceGrant grant{.number = race_number_,
                    .id = fmt::format("{}-{}", settings_->name, ++budgets_->races_offered),
                    .seed = grant_.seed + (spec_.seed_is_fixed ? 0 : race_number_ - 1),
                    .secrets = random_.fork()};
    race_ = std::make_unique<RoomRace>(spec_, roster_, cup_, std::move(grant), *statistics_);
    for (Member& member : roster_) {
        if (member.presence) {
            member.presence->track_sent &= spec_.race.setup().track_hash == last_track;
            send_offer(member);
        }
    }
}

bool HostedRoom::start_now(Instant now) {
    now_ = now;
    if (phase_ != RoomPhase::lobby || !roster_.is_any_player_present()) {
        return false;
    }
    offer_race();
    return true;
}

bool HostedRoom::end_now(Instant now, std::string_view reason) {
    now_ = now;
    if (phase_ != RoomPhase::racing) {
        return false;
    }
    finish_race(std::string{reason}, true);
    return true;
}

void HostedRoom::send_offer(Member& member) const {
    member.presence->connection->sync = {};
    member.presence->connection->send_message(
        now_, shared_message(message::Offer{race_number_, race_->encoded_setup, member.info.karts,
                                            spec_.seed_is_fixed, race_->cup_before}));
}

void HostedRoom::note_loaded(const Member& member) {
    SyncState& sync = member.presence->connection->sync;
    sync.karts = KartRange::of(member.info.karts);
    // One who joins a running race needs time to catch up, unless the race will wait for it.
    if (!std::exchange(sync.loaded, true) && (spec_.strict || !race_->clock.has_started())) {
        std::ranges::for_each(race_->match.seats_of(sync.karts), &Seat::expect_player);
    }
}

void HostedRoom::start_race() {
    phase_ = RoomPhase::racing;
    grant_.race.spend();
    race_->clock.start(now_, tick_phase_of(grant_.serial));
    if (settings_->date_ms) {
        race_->occasion.started_at = settings_->date_ms();
    }
    ++statistics_->races_started;
    ++statistics_->races_running;
    observer_->on_start(*this);
}

void HostedRoom::run_race() {
    while (race_->clock.take_due_row(now_, match())) {
        // They arrive while the race steps, in time for sending.
        std::ranges::for_each(roster_.connections(), &MemberConnection::prefetch_state);
        race_->match.commit();
        race_->sender.note_row();
        ++statistics_->ticks;
        statistics_->kart_ticks += match().race().kart_count();
        count_inputs();
        observer_->on_row(*this);
        if (match().state().over()) {
            finish_race({}, true);
        }
    }
    if (race_->clock.take_due_send()) {
        send_seating();
        race_->sender.send(now_);
    }
}

void HostedRoom::count_inputs() {
    SeatStatistics total;
    for (const Seat& seat : match().seats()) {
        total += seat.statistics();
    }
    const SeatStatistics counted = std::exchange(race_->counted, total);
    statistics_->inputs_due += total.due_ticks - counted.due_ticks;
    statistics_->inputs_late += total.late_ticks - counted.late_ticks;
    statistics_->takeovers += total.takeovers - counted.takeovers;
}

void HostedRoom::finish_race(const std::string& stop_reason, bool goes_on) {
    phase_ = RoomPhase::results;
    phase_began_ = now_;
    race_->clock.stop();
    const RaceState& state = match().state();
    if (goes_on && !draining_ && !is_last_race()) {
        grant_.race = budgets_->races.take();
    }
    // Until the start signal, places are only those of the grid.
    if (goes_on && state.tick > spec_.race.setup().countdown_ticks) {
        cup_.score(match(), roster_);
    }
    race_->sender.finish(now_, {race_number_, state.tick, match().hash_at(state.tick), stop_reason,
                                static_cast<bool>(grant_.race), goes_on && !state.over(), cup_.table()});
    race_->match.count_silence();
    count_inputs();
    std::vector<SeatStatistics> seats(match().seats().size());
    std::ranges::transform(match().seats(), seats.begin(), &Seat::statistics);
    last_race_ = std::make_shared<const RaceRecord>(RaceRecord{
        spec_.id, race_number_, match().race(), match().state(), occasion(), std::move(seats), stop_reason,
        race_->clock.time_lost(), match().times(), match().takeovers(), cup_.table()});
    ++(last_race_->state.over() ? statistics_->races_finished : statistics_->races_stopped);
    --statistics_->races_running;
    for (Member& member : roster_) {
        release_if_done(member);
    }
    observer_->on_finish(*this, last_race_);
}

void HostedRoom::proceed_from_results() {
    const Duration delay = roster_.spectator_count() > 0 ? spec_.spectator_delay : Duration{};
    const bool waited_enough = now_ >= phase_began_ + delay + settings_->limits.linger_time_max;
    if (!grant_.race) {
        // Told that no race follows, clients leave by themselves once they have checked the outcome.
        if (waited_enough || !roster_.is_anyone_present()) {
            close(now_, {CloseReason::done, "the race is over"});
        }
    } else if (now_ >= phase_began_ + spec_.results_time &&
               (waited_enough || race_->sender.have_all_seen_the_end())) {
        if (draining_) {
            close(now_, {CloseReason::draining, "the server is closing, and starts no more races"});
            return;
        }
        open_next_lobby();
    }
}

void HostedRoom::open_next_lobby() {
    phase_ = RoomPhase::lobby;
    race_->sender.send_held_messages(now_, race_->clock.ticks());
    race_.reset();
    if (!cup_.table()) {
        roster_.remove_absent();
    }
    for (Member& member : roster_) {
        // A cup without an end would otherwise fill with those who never come back.
        member.yields |= spec_.races == 0 && member.is_away_since_lobby;
        member.is_away_since_lobby = !member.presence;
        release_if_done(member);
    }
    lobby_.emplace(now_, spec_, roster_, cup_, host_, ++race_number_);
    update_idle_deadline();
}

void HostedRoom::drain(Instant now) {
    draining_ = true;
    if (phase_ == RoomPhase::lobby || phase_ == RoomPhase::loading) {
        close(now, {CloseReason::draining, "the server is closing, and starts no more races"});
    }
}

void HostedRoom::close(Instant now, const Close& close) {
    now_ = now;
    if (phase_ == RoomPhase::racing) {
        finish_race(close.text.empty() ? "the room was closed" : close.text, false);
    }
    phase_ = RoomPhase::closed;
    update_workload();
    for (Member& member : roster_) {
        disconnect(member, close);
    }
    observer_->on_close(*this, close);
}

}  // namespace kartstep
