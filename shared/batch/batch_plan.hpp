#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "batch/batch_job.hpp"
#include "local/race_plan.hpp"

namespace kartstep {

inline constexpr std::size_t sweep_values_max = 64;
inline constexpr std::size_t sweep_keys_max = 2;
inline constexpr std::size_t sweep_variants_max = 256;
inline constexpr std::size_t batch_tracks_max = 64;

/// A value for each key of the sweep. Without a sweep, both texts are empty.
struct BatchVariant {
    std::string settings;  ///< `KEY=A`, or `KEY=A,OTHER=B`.
    std::string values;    ///< `A`, or `A,B`.
    std::vector<Vehicle> vehicles;
};

struct BatchTrack {
    std::string name;  ///< Its own, or as it was asked for if an earlier track has that.
    RacePlan plan;     ///< What `race` would run there with these options.
};

/// One of the things that make a batch what it is.
struct BatchTrait {
    std::string_view key;
    std::string_view meaning;  ///< Fits "it differs in ...".
    std::string value;         ///< One word.
};

/// An endless list of jobs: for each seed from the first, a race with each variant. The tracks take turns,
/// for a round of grids each. A job follows from the options and its seed, whichever seed the batch began
/// with.
class BatchPlan {
public:
    /// Each of `sweeps` is `KEY=A,B,...`, with any key of `--set`. Any `tracks` replace that of the rules.
    /// Throws `InputError`.
    explicit BatchPlan(const RaceRules& rules, const std::vector<std::string>& sweeps = {},
                       const std::vector<std::string>& tracks = {});

    /// That of the first track.
    [[nodiscard]] const RacePlan& base() const { return tracks_.front().plan; }
    /// Neither is empty.
    [[nodiscard]] const std::vector<BatchTrack>& tracks() const { return tracks_; }
    [[nodiscard]] const std::vector<BatchVariant>& variants() const { return variants_; }
    [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

    /// The seeds in which every track has its turn.
    [[nodiscard]] std::uint64_t seeds_in_a_tour() const { return seeds_in_a_round() * tracks_.size(); }
    /// Which of `tracks` a job is on.
    [[nodiscard]] std::size_t track_of(std::uint64_t index) const;
    [[nodiscard]] BatchJob job(std::uint64_t index) const;

    /// Equal for two batches only if their jobs are.
    [[nodiscard]] std::vector<BatchTrait> traits() const;

private:
    void add_track(const RaceRules& rules);
    [[nodiscard]] std::uint64_t seeds_in_a_round() const {
        return bots_.size() * base().vehicle_order.size();
    }
    /// Counted so that the default seed, 1, begins a round.
    [[nodiscard]] std::uint64_t grid_number(std::uint64_t index) const;

    std::vector<BotSkill> bots_;  ///< As they were named.
    std::vector<BatchTrack> tracks_;
    std::vector<BatchVariant> variants_;
    std::vector<std::string> warnings_;
    std::size_t karts_ = karts_max;  ///< The same on every track.
};

}  // namespace kartstep
