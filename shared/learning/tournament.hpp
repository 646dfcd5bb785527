#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "batch/batch_plan.hpp"
#include "batch/summary.hpp"
#include "learning/episode.hpp"
#include "race/timing.hpp"

namespace kartstep::learning {

struct TournamentRules {
    std::vector<std::string> policies;  ///< Their names. They are the first drivers, and bots the rest.
    std::uint64_t races = 1;
    std::size_t races_at_once = 1;
    std::uint32_t ticks_per_step = 1;
    bool countdown = false;                        ///< Policies drive through it.
    std::optional<std::filesystem::path> replays;  ///< A folder, which is made if need be.
    std::optional<int> observation_version;        ///< As for `observation_version_for`.
};

/// A batch whose drivers may be policies. Several races run side by side, so that a policy decides for all
/// its karts at once; how many has no effect on the results.
class Tournament {
public:
    /// With neither bots nor policies, experts drive. Throws `InputError`.
    Tournament(const RaceRules& options, TournamentRules rules);

    [[nodiscard]] const std::vector<std::string>& warnings() const { return plan_.warnings(); }

    /// How many karts wait for this policy's decision: those that are not yet out, in all running races.
    [[nodiscard]] std::size_t kart_count(std::size_t policy) const { return waiting_.at(policy).size(); }
    [[nodiscard]] int observation_version() const { return observation_version_; }
    /// An observation for each of them.
    void observe(std::size_t policy, std::span<float> values) const;
    /// An input for each of them, or else it throws `InputError`.
    void decide(std::size_t policy, std::span<const Input> inputs);

    /// Advances every running race, and starts another for each that has ended.
    void step();

    /// The next race in order, if it has ended, as a line of JSON. Its replay is saved and it is counted in
    /// `summary`, unless that throws `InputError`, after which it can be taken again.
    [[nodiscard]] std::optional<std::string> take_result();

    /// Every race has been taken.
    [[nodiscard]] bool done() const { return taken_ == rules_.races; }
    [[nodiscard]] Summary summary() const { return tally_.summary(); }

private:
    struct Contender {
        std::string name;
        std::optional<BotSkill> bot;
    };

    struct TournamentRace {
        std::uint64_t number = 0;
        std::vector<std::size_t> drivers;  ///< The contender in each kart.
        Episode episode;
        Timing timing;
        std::vector<Input> inputs;  ///< Of each learner.
    };

    struct PolicyKart {
        std::size_t race = 0;  ///< Its index in `running_`.
        std::size_t learner = 0;
    };

    [[nodiscard]] TournamentRace start_race(std::uint64_t number) const;
    void refill();

    BatchPlan plan_;
    TournamentRules rules_;
    int observation_version_;
    std::vector<Contender> contenders_;
    std::shared_ptr<const TrackAnalysis> analysis_;
    std::vector<TournamentRace> running_;
    std::vector<std::vector<PolicyKart>> waiting_;   ///< For each policy.
    std::map<std::uint64_t, TournamentRace> ended_;  ///< By number, until those before them have ended too.
    std::uint64_t started_ = 0;
    std::uint64_t taken_ = 0;
    BatchTally tally_;
};

}  // namespace kartstep::learning
