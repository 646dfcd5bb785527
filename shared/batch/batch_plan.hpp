#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "batch/batch_job.hpp"
#include "local/race_plan.hpp"

namespace kartstep {

inline constexpr std::size_t sweep_values_max = 64;

/// One of the things that make a batch what it is.
struct BatchTrait {
    std::string_view key;
    std::string_view meaning;  ///< Fits "it differs in ...".
    std::string value;         ///< One word.
};

/// An endless list of jobs: for each seed from the first, a race with each value of the sweep. A job follows
/// from the options and its seed, whichever seed the batch began with.
class BatchPlan {
public:
    /// `sweep` is `KEY=A,B,...`, with any key of `--set`. Throws `InputError`.
    explicit BatchPlan(const RaceRules& rules, const std::optional<std::string>& sweep = {});

    /// What `race` would run with these options: the track, the warnings and the first seed.
    [[nodiscard]] const RacePlan& base() const { return base_; }

    /// `KEY=VALUE` for each value of the sweep. Without one, a single empty string.
    [[nodiscard]] const std::vector<std::string>& variants() const { return variants_; }

    [[nodiscard]] BatchJob job(std::uint64_t index) const;

    /// Equal for two batches only if their jobs are.
    [[nodiscard]] std::vector<BatchTrait> traits() const;

private:
    std::vector<std::string> variants_;
    RacePlan base_;
    std::vector<BotSkill> bots_;  ///< As they were named.
    std::vector<Setup> setups_;   ///< For each variant.
};

}  // namespace kartstep
