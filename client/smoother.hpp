#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "client/pose.hpp"

namespace kartstep {

/// The poses to draw: a trail's, between its ticks, with whatever a rollback changed faded in.
///
/// Only the change to what was last shown is faded. New ticks, and so the player's inputs, show undelayed.
class Smoother {
public:
    /// Per second, of a critically damped spring: 5% of a correction is left after a quarter of a second.
    static constexpr double fade_rate = 19;
    /// Metres beyond which a kart is put in its right place at once.
    static constexpr double correction_max = 20;

    /// It shows the trail's newest tick.
    explicit Smoother(const PoseTrail& trail);

    /// Once a frame: the moment to show, and the seconds since the last call.
    void show(const PoseTrail& trail, double tick, double seconds);
    /// Goes there without a transition.
    void cut_to(const PoseTrail& trail, double tick);

    [[nodiscard]] double tick() const { return tick_; }
    [[nodiscard]] Pose pose(std::size_t kart) const {
        return karts_.at(kart).sample.pose + karts_[kart].error;
    }
    /// Counts the kart's jumps: respawns, cuts, and corrections too large to fade.
    [[nodiscard]] std::uint32_t cuts(std::size_t kart) const { return karts_.at(kart).cuts; }

private:
    struct Kart {
        PoseTrail::Sample sample;
        Pose error;       ///< What is shown, less the sample.
        Pose error_rate;  ///< Its change in 1 / `fade_rate` seconds: small enough that no angle wraps.
        std::uint32_t cuts = 0;

        void cut_to(const PoseTrail::Sample& next) { *this = {.sample = next, .cuts = cuts + 1}; }
        void fade(double seconds);
    };

    double tick_;
    std::vector<Kart> karts_;
};

}  // namespace kartstep
