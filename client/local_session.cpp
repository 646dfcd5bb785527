#include "client/local_session.hpp"

#include <algorithm>
#include <memory>

#include "race/state_fields.hpp"

namespace kartstep {
namespace {

using std::chrono::nanoseconds;

/// A tick runs this much late, so that exactly every second frame of 1/60 s runs one, however times round.
constexpr nanoseconds rounding_slack = std::chrono::microseconds{100};

nanoseconds start_of(std::uint32_t tick) {
    return nanoseconds{std::chrono::seconds{tick}} / ticks_per_second;
}

}  // namespace

void LocalSession::start() {
    presenter_.show(trail_, {});
    notify(notice::Loaded{});
    report_any_end();
}

void LocalSession::update(nanoseconds elapsed) {
    run_to(time_ + std::max(elapsed, nanoseconds{}), true);
    presenter_.show(trail_, {clock_tick()});
}

void LocalSession::move_to(PlayoutClock::Moment moment) {
    if (moment.jumped) {
        trail_ = {current_race().race, current_race().latest};
    }
    run_to(std::chrono::round<nanoseconds>(std::chrono::duration<double>{moment.tick / ticks_per_second}),
           false);
    presenter_.show(trail_, moment);
}

void LocalSession::run_to(nanoseconds time, bool report) {
    const CurrentRace now = current_race();
    // A replay's end comes forward if it goes over its budget, so `has_ended` is asked at each tick.
    while (!has_ended() && start_of(now.latest.tick) + rounding_slack < time) {
        const Events& events = advance();
        trail_.record(now.race, now.latest);
        if (report) {
            for (const Event event : events) {
                notify(notice::RaceEvent{event, Certainty::confirmed});
            }
            report_any_end();
        }
    }
    time_ = std::min(time, start_of(now.latest.tick) + rounding_slack);
}

void LocalSession::report_any_end() {
    if (has_ended()) {
        const CurrentRace now = current_race();
        notify(notice::Finished{
            std::make_shared<const RaceResult>(RaceResult{.race = now.race,
                                                          .info = now.info,
                                                          .karts = {now.karts.begin(), now.karts.end()},
                                                          .state = now.latest,
                                                          .final_hash = hash_state(now.race, now.latest),
                                                          .stop_reason = stop_reason(),
                                                          .seed_is_fixed = now.seed_is_fixed,
                                                          .times = {now.times.begin(), now.times.end()}})});
    }
}

bool LocalSession::has_ended() const {
    const CurrentRace now = current_race();
    return now.latest.over() || now.latest.tick >= now.last_tick;
}

double LocalSession::clock_tick() const {
    return std::chrono::duration<double>{time_ * ticks_per_second}.count();
}

}  // namespace kartstep
