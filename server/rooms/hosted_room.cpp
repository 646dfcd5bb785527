#include "server/rooms/hosted_room.hpp"

#include <algorithm>
#include <utility>

namespace kartstep {
namespace {

/// Steps of the golden ratio spread any run of rooms evenly over the period.
Duration tick_phase_of(std::uint64_t serial) {
    return tick_period * static_cast<std::int64_t>(serial * 40'503 % 65'536) / 65'536;
}

MemberStatus status_of(const Member& member, const Heat* heat) {
    MemberStatus status{.info = member.info, .connected = member.presence.has_value(), .ready = member.ready};
    if (member.presence) {
        const Connection& connection = *member.presence->connection;
        status.address = connection.peer();
        status.round_trip = connection.quality().round_trip;
        status.loss = connection.quality().loss;
        status.input_margin = member.presence->feed.lead;
        status.rollback_depth = member.presence->feed.rollback_depth;
    }
    if (heat != nullptr) {
        for (const std::uint8_t kart : member.info.karts) {
            status.inputs += heat->match().seats()[kart].statistics();
        }
    }
    return status;
}

}  // namespace

HostedRoom::HostedRoom(Instant now, RoomContext& context, RoomSpec spec, RoomGrant grant)
    : context_{&context},
      spec_{std::move(spec)},
      grant_{std::move(grant)},
      now_{now},
      phase_began_{now},
      idle_ends_{now + spec_.idle_time},
      roster_{context.settings.limits.bans_max},
      lobby_{std::in_place, now, spec_, roster_, race_} {
    update_workload();
}

std::size_t HostedRoom::free_seats() const {
    return phase_ == RoomPhase::lobby ? spec_.seats - roster_.seats_taken() : 0;
}

RoomStatus HostedRoom::status() const {
    RoomStatus status{.id = spec_.id,
                      .phase = phase_,
                      .quick_match = grant_.quick_match,
                      .strict = spec_.strict,
                      .track_name = spec_.race.track().data().name,
                      .laps = spec_.race.setup().laps,
                      .karts = spec_.race.kart_count(),
                      .seats = spec_.seats,
                      .free_seats = free_seats(),
                      .race = race_,
                      .races = spec_.races,
                      .race_id = heat_ ? occasion().info.race_id : "",
                      .tick = heat_ ? match().state().tick : 0,
                      .last_race = last_race_};
    for (const Member& member : roster_) {
        status.members.push_back(status_of(member, heat_.get()));
    }
    return status;
}

bool HostedRoom::issue(const Command& command) {
    return phase_ == RoomPhase::racing && !match().state().over() && heat_->match().issue(command);
}

Instant HostedRoom::next_deadline() const {
    switch (phase_) {
        case RoomPhase::lobby:
            return std::min(idle_ends_, lobby_->next_deadline());
        case RoomPhase::loading:
            return phase_began_ + context_->settings.limits.loading_time_max;
        case RoomPhase::racing:
        case RoomPhase::results:
            return heat_->next_deadline();
        case RoomPhase::closed:
            break;
    }
    return never;
}

void HostedRoom::handle_timeout(Instant now) {
    now_ = now;
    proceed();
}

void HostedRoom::proceed() {
    if (phase_ == RoomPhase::lobby) {
        proceed_from_lobby();
    }
    if (phase_ == RoomPhase::loading && (heat_->have_all_loaded() || now_ >= next_deadline())) {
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

void HostedRoom::watch_for_desertion() {
    // Spectators are reason enough to finish a race, but not to keep a lobby.
    const bool wanted = phase_ == RoomPhase::lobby ? roster_.seats_taken() > 0 : roster_.is_anyone_present();
    // Nobody has been told to come to a quick-match lobby.
    const Duration wait = phase_ == RoomPhase::lobby && grant_.quick_match ? Duration{} : spec_.idle_time;
    idle_ends_ = wanted ? never : std::min(idle_ends_, now_ + wait);
}

void HostedRoom::update_workload() {
    Workload workload;
    if (phase_ != RoomPhase::closed) {
        // Free seats count for as long as someone may yet take them.
        const std::size_t seats =
            phase_ == RoomPhase::lobby || !is_last_race() ? spec_.seats : roster_.seats_taken();
        workload.karts = static_cast<std::int64_t>(spec_.race.kart_count());
        (spec_.strict ? workload.strict_clients : workload.clients) =
            static_cast<std::int64_t>(seats + roster_.spectator_count());
    }
    context_->workload.replace(std::exchange(workload_, workload), workload);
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
    heat_ = std::make_unique<Heat>(*context_, spec_, roster_, race_,
                                   grant_.seed + (spec_.seed_is_fixed ? 0 : race_ - 1));
    for (Member& member : roster_) {
        heat_->send_offer(now_, member);
    }
}

void HostedRoom::start_race() {
    phase_ = RoomPhase::racing;
    grant_.race.spend();
    heat_->start(now_, tick_phase_of(grant_.serial));
    ++context_->statistics.races_started;
    ++context_->statistics.races_running;
    context_->observer.on_start(*this);
}

void HostedRoom::run_race() {
    while (heat_->advance(now_)) {
        context_->observer.on_row(*this);
        if (match().state().over()) {
            if (!context_->draining && !is_last_race()) {
                grant_.race = context_->budgets.races.take();
            }
            finish_race({});
        }
    }
    heat_->send(now_);
}

void HostedRoom::finish_race(const std::string& stop_reason) {
    phase_ = RoomPhase::results;
    phase_began_ = now_;
    last_race_ = heat_->finish(now_, stop_reason, static_cast<bool>(grant_.race));
    ShardStatistics& statistics = context_->statistics;
    ++(last_race_->state.over() ? statistics.races_finished : statistics.races_stopped);
    --statistics.races_running;
    for (Member& member : roster_) {
        release_if_done(member);
    }
    context_->observer.on_finish(*this, last_race_);
}

void HostedRoom::proceed_from_results() {
    const Duration delay = roster_.spectator_count() > 0 ? spec_.spectator_delay : Duration{};
    const bool waited_enough = now_ >= phase_began_ + delay + context_->settings.limits.linger_time_max;
    if (!grant_.race) {
        // Told that no race follows, clients leave by themselves once they have checked the outcome.
        if (waited_enough || !roster_.is_anyone_present()) {
            close(now_, {CloseReason::done, "the race is over"});
        }
    } else if (now_ >= phase_began_ + spec_.results_time &&
               (waited_enough || heat_->have_all_seen_the_end())) {
        if (context_->draining) {
            close(now_, {CloseReason::draining, "the server is closing, and starts no more races"});
            return;
        }
        phase_ = RoomPhase::lobby;
        heat_->release_letters(now_);
        heat_.reset();
        roster_.remove_absent();
        lobby_.emplace(now_, spec_, roster_, ++race_);
        watch_for_desertion();
    }
}

void HostedRoom::drain(Instant now) {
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
    context_->observer.on_close(*this, close);
}

}  // namespace kartstep
