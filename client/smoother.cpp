#include "client/smoother.hpp"

#include <algorithm>

namespace kartstep {

Smoother::Smoother(const PoseTrail& trail) : tick_{static_cast<double>(trail.newest())} {
    for (std::size_t kart = 0; kart < trail.kart_count(); ++kart) {
        karts_.push_back({.sample = trail.at(tick_, kart)});
    }
}

void Smoother::Kart::fade(double seconds) {
    // The spring's exact motion, so that the frame rate makes no difference.
    const double time = fade_rate * seconds;
    const double decay = std::exp(-time);
    const Pose start = error;
    error = start * ((1 + time) * decay) + error_rate * (time * decay);
    error_rate = error_rate * ((1 - time) * decay) - start * (time * decay);
}

void Smoother::show(const PoseTrail& trail, double tick, double seconds) {
    if (tick_ < trail.oldest()) {
        cut_to(trail, tick);
        return;
    }
    for (std::size_t index = 0; index < karts_.size(); ++index) {
        Kart& kart = karts_[index];
        const PoseTrail::Sample revised = trail.at(tick_, index);
        const PoseTrail::Sample next = trail.at(tick, index);
        kart.error = kart.error + (kart.sample.pose - revised.pose);
        const bool respawned = revised.set_down != kart.sample.set_down ||
                               (next.set_down != 0 && next.set_down != revised.set_down);
        if (respawned || length(kart.error.position) > correction_max) {
            kart.cut_to(next);
        } else {
            kart.sample = next;
            kart.fade(seconds);
        }
    }
    tick_ = std::clamp<double>(tick, trail.oldest(), trail.newest());
}

void Smoother::cut_to(const PoseTrail& trail, double tick) {
    tick_ = std::clamp<double>(tick, trail.oldest(), trail.newest());
    for (std::size_t kart = 0; kart < karts_.size(); ++kart) {
        karts_[kart].cut_to(trail.at(tick_, kart));
    }
}

}  // namespace kartstep
