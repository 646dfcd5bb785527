#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "client/playout_clock.hpp"
#include "client/smoother.hpp"

namespace kartstep {

/// What to draw of one session's races: a moment between two ticks, and the karts and objects at that moment
/// with the corrections of rollbacks faded in. A `LocalSession` has its own, which it keeps up to date.
class Presenter {
public:
    /// Once a frame, after the inputs are submitted. Throws `std::logic_error` if the session has a race, and
    /// was opened without `ClientSettings::keep_trail`.
    void update(const ClientSession& session, Instant now);
    /// In place of `update`, for a race that has its own clock and no rollbacks.
    void show(const PoseTrail& trail, PlayoutClock::Moment moment) { show(trail, moment, 0); }

    /// The members below throw without one.
    [[nodiscard]] bool has_race() const { return smoother_.has_value(); }
    /// The moment shown, in ticks from the start of the countdown.
    [[nodiscard]] double tick() const { return smoother_.value().tick(); }
    [[nodiscard]] Pose pose(std::size_t kart) const { return smoother_.value().pose(kart); }
    /// Grows whenever the kart jumps, as at a respawn or a seek, so that a camera can jump with it.
    [[nodiscard]] std::uint32_t cuts(std::size_t kart) const { return smoother_.value().cuts(kart); }
    /// What the game's rules have on the track, by id. It lasts until the next update.
    [[nodiscard]] std::span<const ShownObject> objects() const { return smoother_.value().objects(); }

private:
    void show(const PoseTrail& trail, PlayoutClock::Moment moment, double seconds);

    std::optional<Instant> updated_at_;
    RaceNumber race_ = 0;
    PlayoutClock clock_;
    std::optional<Smoother> smoother_;
};

}  // namespace kartstep
