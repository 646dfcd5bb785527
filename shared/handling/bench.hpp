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
};

/// Runs a handling model's own step, the one that races use, with no track and nothing to hit.
class Bench {
public:
    /// `tuning` must be valid.
    explicit Bench(const Tuning& tuning, Cheats cheats = {});

    void step(const BenchTick& tick);

    [[nodiscard]] const ModelState& state() const { return state_; }
    [[nodiscard]] Readout readout() const { return kartstep::readout(tuning_, state_); }
    /// The last tick's.
    [[nodiscard]] const Motion& motion() const { return motion_; }
    /// The model's state, field by field.
    [[nodiscard]] std::vector<FieldValue> fields() const;

private:
    void grant_boost(int sixtieths);

    Tuning tuning_;
    ModelState state_;
    Situation situation_;
    Motion motion_;
};

}  // namespace kartstep
