#pragma once

#include <array>
#include <optional>
#include <vector>

#include "handling/body.hpp"
#include "handling/model.hpp"
#include "handling/tuning_fields.hpp"

namespace kartstep {

/// One tick on the bench: what the driver does, and what a track would have supplied.
struct BenchTick {
    Input input;
    std::array<const Material*, 4> wheels{};  ///< As in `Situation`.
    Fixed pitch;                              ///< -1 to 1, in steps of 2^-16.
    int bananas = 0;                          ///< 0 to `bananas_max`.
    int boost = 0;  ///< Sixtieths of a second of boost to grant, up to 75; 0 grants none.
    bool on_oil = false;
    bool boost_start = false;           ///< The countdown's A was pressed at the best moment.
    std::optional<Fixed> start_speed;   ///< Replaces the speed before the tick, in the model's unit.
    std::optional<Fixed> wall_degrees;  ///< The tick's move ends on a wall at this angle; 90 is head-on.

    // For exact models, which have no use for `pitch` and `wall_degrees`.
    std::optional<dkr::Ground> ground;  ///< Of the world's changing triangles. Without it, the first wheel's.
    dkr::Hit hit = dkr::Hit::none;
    int countdown = 0;  ///< Sixtieths left before the start, up to 100.
};

/// What an exact model moves in, in the game's units.
struct BenchWorld {
    struct Triangle {
        Corners corners;  ///< They must be within `dkr::Terrain::extent`, and pass its `has_plane`.
        std::optional<dkr::Ground> ground;  ///< Without one, each tick's.
    };

    /// Without any, a car has a level floor at height 0, and a plane open air.
    std::vector<Triangle> triangles;
    /// Without one, a car rests at the origin, and a plane is 1,000 above it.
    std::optional<Float3> start;
    int heading = 0;
    std::uint32_t seed = dkr::first_seed;
    Float32 ceiling = dkr::Tick{}.ceiling;
};

/// Runs a handling model's own step, the one that races use, with no track and no other kart.
class Bench {
public:
    /// `tuning` must be valid, also for `physics`, which must outlive the bench.
    explicit Bench(const Tuning& tuning, Cheats cheats = {}, const BenchWorld& world = {},
                   const Physics& physics = physics_latest);

    void step(const BenchTick& tick);

    [[nodiscard]] const ModelState& state() const { return state_; }
    [[nodiscard]] Readout readout() const { return kartstep::readout(tuning_, state_); }
    /// The last tick's heading and travel.
    [[nodiscard]] const Motion& motion() const { return motion_; }
    /// The model's state, field by field.
    [[nodiscard]] std::vector<FieldValue> fields() const;

private:
    void grant_boost(int sixtieths);
    template <SphereModel M>
    void step_model(const M::Tuning& tuning, M::State& state, const BenchTick& tick);
    template <ExactModel M>
    void step_model(const M::Tuning& tuning, M::State& state, const BenchTick& tick);

    Tuning tuning_;
    ModelState state_;
    Situation situation_;
    Motion motion_;
    dkr::Terrain terrain_;
    std::vector<std::size_t> changing_;  ///< Triangles of the terrain whose ground is each tick's.
    Float32 ceiling_;
};

}  // namespace kartstep
