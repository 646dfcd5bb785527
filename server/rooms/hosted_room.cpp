#include "server/rooms/hosted_room.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "codec/error.hpp"
#include "net/prefetch.hpp"

namespace kartstep {
namespace {

/// Steps of the golden ratio spread any run of rooms evenly over the period.
Duration tick_phase_of(std::uint64_t serial) {
    return tick_period * static_cast<std::int64_t>(serial * 40'503 % 65'536) / 65'536;
}

/// Gives each player its karts, in the order in which they came, with the vehicles that it chose.
Match make_match(const RoomSpec& spec, Roster& roster, std::uint64_t seed) {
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

RoomRace::RoomRace(const RoomSpec& spec, Roster& roster, RaceNumber number, std::uint64_t seed,
                   std::string id, ShardStatistics& statistics)
    : occasion{occasion_of(spec, roster, std::move(id))},
      match{make_match(spec, roster, seed)},
      clock{spec, statistics},
      sender{spec, number, match, clock, roster, statistics},
      encoded_setup{encode_setup(match.race().setup(), occasion.info)} {}

HostedRoom::HostedRoom(Instant now, RoomSpec spec, RoomGrant grant, const ShardSettings& settings,
                       Budgets& budgets, RoomObserver& observer, ShardStatistics& statistics)
    : settings_{&settings},
      budgets_{&budgets},
      observer_{&observer},
      statistics_{&statistics},
      spec_{std::move(spec)},
      grant_{std::move(grant)},
      now_{now},
      phase_began_{now},
      idle_ends_{now + spec_.idle_time},
      roster_{settings.limits.bans_max},
      lobby_{std::in_place, now, spec_, roster_, race_number_} {
    update_workload();
}

std::size_t HostedRoom::free_seats() const {
    return phase_ == RoomPhase::lobby ? spec_.seats - roster_.seats_taken() : 0;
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

void HostedRoom::prefetch_seats(const Member& member) const {
    if (race_) {
        prefetch(race_->clock);
        for (const Seat& seat : race_->match.seats_of(member.info.karts)) {
            prefetch(seat);
        }
    }
}

bool HostedRoom::handle_live(Instant now, Member& member, ByteView payload) {
    const std::optional<Up> up = decode_up(payload);
    if (!up) {
        ++statistics_->bad_payloads;
        return false;
    }
    if (!race_) {
        return false;
    }
    SyncState& sync = member.presence->sync;
    if (race_->clock.has_started() && up->race == race_tag(race_number_) && sync.loaded) {
        race_->clock.allow_for_stall(now);
        const std::uint32_t received_before = sync.inputs_received;
        if (up->rows_received <= race_->sender.timeline_for(member).rows().end() &&
            take_inputs(*up, race_->match.seats_of(member.info.karts), spec_.strict, sync.inputs_received)) {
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
        return !member.is_spectator() && member.presence && !member.presence->sync.loaded;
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
    const bool wanted = phase_ == RoomPhase::lobby ? roster_.seats_taken() > 0 : roster_.is_anyone_present();
    // A named room waits for the players that it was made for. An empty quick-match lobby has none.
    const Duration wait = phase_ == RoomPhase::lobby && grant_.quick_match ? Duration{} : spec_.idle_time;
    idle_ends_ = wanted ? never : std::min(idle_ends_, now_ + wait);
}

void HostedRoom::update_workload() {
    workload_ = {};
    if (phase_ != RoomPhase::closed) {
        // Free seats count for as long as someone may yet take them.
        const std::size_t seats =
            phase_ == RoomPhase::lobby || !is_last_race() ? spec_.seats : roster_.seats_taken();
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
    race_ = std::make_unique<RoomRace>(
        spec_, roster_, race_number_, grant_.seed + (spec_.seed_is_fixed ? 0 : race_number_ - 1),
        fmt::format("{}-{}", settings_->name, ++budgets_->races_offered), *statistics_);
    for (Member& member : roster_) {
        send_offer(member);
    }
}

void HostedRoom::send_offer(Member& member) const {
    member.presence->sync = {};
    member.presence->connection->send_message(
        now_, shared_message(message::Offer{race_number_, race_->encoded_setup, member.info.karts,
                                            spec_.seed_is_fixed}));
}

void HostedRoom::note_loaded(Member& member) {
    // One who joins a running race needs time to catch up, unless the race will wait for it.
    if (!std::exchange(member.presence->sync.loaded, true) && (spec_.strict || !race_->clock.has_started())) {
        std::ranges::for_each(race_->match.seats_of(member.info.karts), &Seat::expect_player);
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
        const std::size_t karts = match().race().kart_count();
        prefetch(match().state().karts.data(), karts * sizeof(KartState));
        race_->match.commit();
        race_->sender.note_row();
        ++statistics_->ticks;
        statistics_->kart_ticks += karts;
        count_inputs();
        observer_->on_row(*this);
        if (match().state().over()) {
            if (!draining_ && !is_last_race()) {
                grant_.race = budgets_->races.take();
            }
            finish_race({});
        }
    }
    if (race_->clock.take_due_send()) {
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

void HostedRoom::finish_race(const std::string& stop_reason) {
    phase_ = RoomPhase::results;
    phase_began_ = now_;
    race_->clock.stop();
    race_->sender.finish(now_, stop_reason, static_cast<bool>(grant_.race));
    race_->match.count_silence();
    count_inputs();
    std::vector<SeatStatistics> seats(match().seats().size());
    std::ranges::transform(match().seats(), seats.begin(), &Seat::statistics);
    last_race_ = std::make_shared<const RaceRecord>(
        RaceRecord{spec_.id, race_number_, match().race(), match().state(), occasion(), std::move(seats),
                   stop_reason, race_->clock.time_lost(), match().times()});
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
        phase_ = RoomPhase::lobby;
        race_->sender.send_held_messages(now_, race_->clock.ticks());
        race_.reset();
        roster_.remove_absent();
        lobby_.emplace(now_, spec_, roster_, ++race_number_);
        update_idle_deadline();
    }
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
        finish_race(close.text.empty() ? "the room was closed" : close.text);
    }
    phase_ = RoomPhase::closed;
    update_workload();
    for (Member& member : roster_) {
        disconnect(member, close);
    }
    observer_->on_close(*this, close);
}

}  // namespace kartstep
