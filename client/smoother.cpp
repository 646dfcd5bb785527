#include "client/smoother.hpp"

#include <algorithm>
#include <array>

namespace kartstep {

Smoother::Smoother(const PoseTrail& trail) : tick_{static_cast<double>(trail.newest())} {
    for (std::size_t kart = 0; kart < trail.kart_count(); ++kart) {
        karts_.push_back({.sample = trail.at(tick_, kart)});
    }
    objects_.cut_to(trail, tick_);
}

void Smoother::show(const PoseTrail& trail, double tick, double seconds) {
    if (tick_ < trail.oldest()) {
        cut_to(trail, tick);
        return;
    }
    std::array<Real3, karts_max> errors;
    for (std::size_t index = 0; index < karts_.size(); ++index) {
        Kart& kart = karts_[index];
        const PoseTrail::Sample revised = trail.at(tick_, index);
        const PoseTrail::Sample next = trail.at(tick, index);
        kart.correction.error = kart.correction.error + (kart.sample.pose - revised.pose);
        const bool respawned = revised.set_down != kart.sample.set_down ||
                               (next.set_down != 0 && next.set_down != revised.set_down);
        if (respawned || length(kart.correction.error.position) > correction_metres_max) {
            kart.cut_to(next);
        } else {
            kart.sample = next;
        }
        errors[index] = kart.correction.error.position;
        kart.correction.fade(seconds);
    }
    tick_ = std::clamp<double>(tick, trail.oldest(), trail.newest());
    objects_.show(trail, tick_, seconds, errors);
}

void Smoother::cut_to(const PoseTrail& trail, double tick) {
    tick_ = std::clamp<double>(tick, trail.oldest(), trail.newest());
    for (std::size_t kart = 0; kart < karts_.size(); ++kart) {
        karts_[kart].cut_to(trail.at(tick_, kart));
    }
    objects_.cut_to(trail, tick_);
}

}  // namespace kartstep
