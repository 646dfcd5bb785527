#include "client/c/local_session.hpp"

#include <algorithm>
#include <memory>

namespace kartstep::capi {
namespace {

using std::chrono::nanoseconds;

/// A tick waits this long, so that frames of 1/60 s, however they round, make exactly one in two.
constexpr nanoseconds rounding_slack = std::chrono::microseconds{100};

nanoseconds start_of(std::uint32_t tick) {
    return nanoseconds{std::chrono::seconds{tick}} / ticks_per_second;
}

bool has_ended(const RaceView& race) {
    return race.latest.over() || race.latest.tick >= race.last_tick;
}

}  // namespace

void LocalSession::start(const RaceView& race) {
    begin_race(race);
    present(race, 0, 0, false);
    event_queue.push(notice::Loaded{race.number});
    report_any_end(race);
}

void LocalSession::report_any_end(const RaceView& race) {
    if (has_ended(race)) {
        event_queue.push(notice::Finished{std::make_shared<const RaceResult>(
            RaceResult{.race = race.race, .state = race.latest, .stop_reason = stop_reason()})});
    }
}

double LocalSession::clock_tick() const {
    return std::chrono::duration<double>{time_ * ticks_per_second}.count();
}

void LocalSession::run_to(nanoseconds time, bool report) {
    const RaceState& latest = view().value().latest;
    // A replay's end comes forward if it goes over its budget, so each tick takes a new view.
    while (!has_ended(view().value()) && start_of(latest.tick) + rounding_slack < time) {
        const Events& events = advance();
        if (!report) {
            continue;
        }
        for (const Event event : events) {
            event_queue.push(notice::RaceEvent{event, Certainty::confirmed});
        }
        report_any_end(view().value());
    }
    time_ = std::min(time, start_of(latest.tick) + rounding_slack);
}

void LocalSession::update(double seconds) {
    run_to(time_ + nanoseconds_in(seconds), true);
    present(view().value(), clock_tick(), seconds, false);
}

std::int32_t LocalSession::phase() const {
    return has_ended(view().value()) ? KARTSTEP_PHASE_RESULTS : KARTSTEP_PHASE_RACING;
}

}  // namespace kartstep::capi
