#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "math/result.hpp"
#include "race/setup.hpp"
#include "track/physics.hpp"
#include "track/track.hpp"

namespace kartstep {

/// A setup that has been checked against its track: all of a race that never changes.
class Race {
public:
    /// The caller vouches that `setup.track_hash` is this track's. A track that was built for other physics
    /// is built again, with `work` as for `Track::build`; pass on `shared_track()` to do that only once.
    [[nodiscard]] static Result<Race> create(Setup setup, std::shared_ptr<const Track> track,
                                             Work* work = nullptr);

    [[nodiscard]] const Setup& setup() const { return setup_; }
    [[nodiscard]] const Physics& physics() const { return physics_; }
    [[nodiscard]] const Track& track() const { return *track_; }
    [[nodiscard]] const std::shared_ptr<const Track>& shared_track() const { return track_; }

    [[nodiscard]] std::size_t kart_count() const { return kart_count_; }
    [[nodiscard]] const Vehicle& vehicle(std::size_t kart) const {
        return setup_.vehicles[setup_.karts[kart].vehicle];
    }
    [[nodiscard]] Fixed weight(std::size_t kart) const { return weights_[kart]; }
    /// Metres a tick gained in each tick of falling.
    [[nodiscard]] Fixed gravity(std::size_t kart) const { return gravities_[kart]; }
    /// Metres by which the ground may fall away in a tick, beyond that, and the wheels still follow it. It is
    /// the model's gravity less the track's, so that low gravity lengthens jumps but lifts no kart off a
    /// crest.
    [[nodiscard]] Fixed downforce(std::size_t kart) const { return downforces_[kart]; }
    /// What the kart's model made of one of the track's materials.
    [[nodiscard]] Fixed ground_rating(std::size_t kart, std::size_t material) const {
        return ground_ratings_[material * kart_count() + kart];
    }

    /// Those of its game, for this track. Include "race/rules.hpp" to ask them anything.
    [[nodiscard]] const Rules& rules() const { return *rules_; }
    /// Whether they are two karts of one team.
    [[nodiscard]] bool are_team_mates(std::size_t kart, std::size_t other) const {
        return kart != other && setup_.karts[kart].team != 0 &&
               setup_.karts[kart].team == setup_.karts[other].team;
    }

    /// Whether the kart's is an `ExactModel`.
    [[nodiscard]] bool is_exact(std::size_t kart) const { return exact_[kart]; }
    [[nodiscard]] bool flies(std::size_t kart) const { return flying_[kart]; }
    /// Only for a race that allows an exact model.
    [[nodiscard]] const dkr::Terrain& terrain() const { return *terrain_; }
    /// The height in metres that no plane passes.
    [[nodiscard]] Fixed flight_ceiling() const { return flight_ceiling_; }

private:
    Race(Setup setup, std::shared_ptr<const Track> track, const dkr::Terrain* terrain);

    Setup setup_;
    Physics physics_ = physics_of(setup_.physics_version);
    std::shared_ptr<const Track> track_;
    std::size_t kart_count_ = setup_.karts.size();
    std::array<Fixed, karts_max> weights_{};
    std::array<Fixed, karts_max> gravities_{};
    std::array<Fixed, karts_max> downforces_{};
    std::vector<Fixed> ground_ratings_;
    std::array<bool, karts_max> exact_{};
    std::array<bool, karts_max> flying_{};
    const dkr::Terrain* terrain_;  ///< The track owns it.
    std::shared_ptr<const Rules> rules_;
    Fixed flight_ceiling_ = -world_extent;
};

}  // namespace kartstep
