#include "client/presenter.hpp"

#include <chrono>
#include <stdexcept>
#include <utility>

namespace kartstep {

void Presenter::update(const ClientSession& session, Instant now) {
    const std::chrono::duration<double> passed = now - std::exchange(updated_at_, now).value_or(now);
    if (std::exchange(race_, session.race_number()) != session.race_number()) {
        clock_ = {};
        smoother_.reset();
    }
    if (const Predictor* const predictor = session.predictor()) {
        const std::optional<PoseTrail>& trail = predictor->trail();
        if (!trail) {
            throw std::logic_error{"a Presenter needs a session with ClientSettings::keep_trail"};
        }
        show(*trail, clock_.advance(session, now, passed.count()), passed.count());
    }
}

void Presenter::show(const PoseTrail& trail, PlayoutClock::Moment moment, double seconds) {
    Smoother& smoother = smoother_ ? *smoother_ : smoother_.emplace(trail);
    if (moment.jumped) {
        smoother.cut_to(trail, moment.tick);
    } else {
        smoother.show(trail, moment.tick, seconds);
    }
}

}  // namespace kartstep
