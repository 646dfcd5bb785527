#include "client/offline_session.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "codec/error.hpp"
#include "content/tracks.hpp"
#include "race/step.hpp"
#include "replay/writer.hpp"

namespace kartstep {
namespace {

/// Rules that keep bots near the players must know who they are.
OfflineRace with_players_marked(OfflineRace plan) {
    if (plan.race.physics().games) {
        Setup setup = plan.race.setup();
        for (std::size_t kart = 0; kart < setup.karts.size(); ++kart) {
            setup.karts[kart].is_player = kart < plan.seats;
        }
        plan.race = value_or_throw(Race::create(std::move(setup), plan.race.shared_track()), "the race");
    }
    return plan;
}

}  // namespace

OfflineSession::OfflineSession(OfflineRace plan, LocalPlayers& players)
    : LocalSession{plan.race, initial_state(plan.race)},
      plan_{with_players_marked(std::move(plan))},
      players_{&players},
      state_{initial_state(plan_.race)} {
    if (const std::size_t most = std::min(seats_max, plan_.race.kart_count()); plan_.seats > most) {
        throw InputError{"seats", fmt::format("this race can have at most {}", most)};
    }
    plan_.bots.resize(plan_.race.kart_count(), BotSkill::expert);
    karts_.resize(plan_.seats);
    std::iota(karts_.begin(), karts_.end(), std::uint8_t{0});
    start();
}

CurrentRace OfflineSession::current_race() const {
    const Setup& setup = plan_.race.setup();
    return {.number = 1,
            .race = plan_.race,
            .info = plan_.occasion.info,
            .karts = karts_,
            .latest = state_,
            .confirmed = state_,
            .last_tick = setup.countdown_ticks + setup.time_limit_ticks,
            .stopped = state_.over(),
            .seed_is_fixed = plan_.occasion.seed_is_fixed,
            .times = timing_.karts()};
}

const Events& OfflineSession::advance() {
    rows_.push_back(filler_.fill(plan_.race, state_, [&](std::size_t kart) {
        return kart < plan_.seats ? players_->read(kart) : Control::bot(plan_.bots[kart]);
    }));
    step(plan_.race, state_, rows_.back(), events_);
    timing_.record(plan_.race, state_);
    return events_;
}

Bytes OfflineSession::encode_replay() const {
    const Race& race = plan_.race;
    const bool known = builtin_track(race.setup().track_hash).has_value();
    ReplayWriter writer{race, plan_.occasion, known ? TrackStorage::by_hash : TrackStorage::embedded};
    RaceState state = initial_state(race);
    for (Events events; const Row& row : rows_) {
        step(race, state, row, events);
        writer.add(row, state);
    }
    writer.finish(state, "it was saved before its end");
    return writer.take();
}

}  // namespace kartstep
