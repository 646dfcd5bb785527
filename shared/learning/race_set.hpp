#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "learning/saved_race.hpp"
#include "learning/workers.hpp"
#include "local/race_plan.hpp"

namespace kartstep::learning {

/// What is known of a learner after a step. `kartstep.Quantities` has the same order, and the meanings.
enum class Quantity : std::uint8_t {
    seconds,
    progress,
    advance,
    laps,
    finishes,
    respawns,
    wall_touches,
    crashes,
    kart_touches,
    spin_outs,
    pickups,
    items_used,
    hits_taken,
    eliminations,
    points,
    team_points,
    speed,
    distance,
    laps_done,
    place,
    score,
    time_s,
};
inline constexpr std::size_t quantity_count = static_cast<std::size_t>(Quantity::time_s) + 1;

/// Where a step writes. Each covers all learners: those of the first race, then those of the second, and so
/// on.
struct Frame {
    std::span<float> observations;  ///< A row for each learner.
    std::span<double> quantities;   ///< A row for each `Quantity`.
    std::span<bool> terminated;
    std::span<bool> truncated;
};

/// The races of a vector environment. All are of one kind, and differ in their seeds.
class RaceSet {
public:
    /// All counts are at least 1.
    struct Options {
        std::size_t races = 1;
        std::size_t learners = 1;  ///< In each race, in its first karts.
        int ticks_per_step = 1;
        std::size_t threads = 1;
        bool shuffle_grid = true;
        bool countdown = false;                  ///< Learners drive through it.
        std::vector<std::string> settings;       ///< Those of the plan's `RaceRules`.
        std::optional<int> observation_version;  ///< As for `observation_version_for`.
    };

    /// Throws `InputError`. A race has no episode until it is started or restored.
    RaceSet(RacePlan plan, Options options);

    [[nodiscard]] std::size_t learner_count() const { return slots_.size() * options_.learners; }

    [[nodiscard]] int observation_version() const { return observation_version_; }

    /// Starts a race afresh. Without a seed, it takes the next of a sequence that its last one decides.
    void start(std::size_t race, std::optional<std::uint64_t> seed);

    /// Holds each learner's input for the ticks of a step. A race whose learners were done is started
    /// instead.
    void step(std::span<const Input> inputs, const Frame& frame);

    /// The races as they stand, as after a step in which no time has passed.
    void report(const Frame& frame) const;

    /// These throw `InputError` if there is none.
    [[nodiscard]] const Episode& episode(std::size_t race) const;
    /// The one that the race's last `start` replaced.
    [[nodiscard]] const Episode& previous_episode(std::size_t race) const;

    [[nodiscard]] const TrackAnalysis& analysis() const { return *analysis_; }

    [[nodiscard]] SavedRace save(std::size_t race) const { return {settings_, episode(race)}; }
    /// These throw `InputError` for a race of another kind, and change nothing then.
    void restore(std::span<const std::size_t> races, const SavedRace& saved);
    [[nodiscard]] SavedRace revive(const RaceRecord& record) const;

private:
    struct Slot {
        std::optional<Episode> current;
        std::optional<Episode> previous;
        /// Apart from the episode, so that races restored from one state part ways when they next start.
        std::uint64_t next_seed = 0;
    };
    using Measures = std::array<double, quantity_count>;

    [[nodiscard]] Episode new_episode(std::uint64_t seed) const;
    void check_kind(const Setup& setup, const Lineup& lineup, const Digest& settings) const;
    void step_race(std::size_t race, std::span<const Input> inputs, Events& events, const Frame& frame);
    /// `measured` hold what each learner did in the step.
    void report_race(std::size_t race, std::span<Measures> measured, const Frame& frame) const;

    RacePlan plan_;
    Options options_;
    int observation_version_;
    std::shared_ptr<const TrackAnalysis> analysis_;
    Lineup lineup_;
    Digest settings_{};
    std::vector<Slot> slots_;
    Workers workers_;
    std::vector<Events> events_;  ///< Room for each thread's.
};

}  // namespace kartstep::learning
