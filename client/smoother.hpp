#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "client/correction.hpp"
#include "client/object_smoother.hpp"
#include "client/pose.hpp"

namespace kartstep {

/// The poses to draw: a trail's, between its ticks, with whatever a rollback changed faded in.
///
/// Only the change to what was last shown is faded. New ticks, and so the player's inputs, show undelayed.
class Smoother {
public:
    /// It shows the trail's newest tick.
    explicit Smoother(const PoseTrail& trail);

    /// Once a frame: the moment to show, and the seconds since the last call.
    void show(const PoseTrail& trail, double tick, double seconds);
    /// Goes there without a transition.
    void cut_to(const PoseTrail& trail, double tick);

    [[nodiscard]] double tick() const { return tick_; }
    [[nodiscard]] Pose pose(std::size_t kart) const {
        return karts_.at(kart).sample.pose + karts_[kart].correction.error;
    }
    /// Counts the kart's jumps: respawns, cuts, and corrections too large to fade.
    [[nodiscard]] std::uint32_t cuts(std::size_t kart) const { return karts_.at(kart).cuts; }
    [[nodiscard]] std::span<const ShownObject> objects() const { return objects_.objects(); }

private:
    struct Kart {
        PoseTrail::Sample sample;
        Correction<Pose> correction;
        std::uint32_t cuts = 0;

        void cut_to(const PoseTrail::Sample& next) { *this = {.sample = next, .cuts = cuts + 1}; }
    };

    double tick_;
    std::vector<Kart> karts_;
    ObjectSmoother objects_;
};

}  // namespace kartstep
