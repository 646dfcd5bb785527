#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "learning/episode_maker.hpp"
#include "learning/workers.hpp"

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

/// The races of a vector environment. All are of one kind, and differ in their seeds and in what those draw.
/// A copy goes on as the original would.
class RaceSet {
public:
    /// All are at least 1.
    struct Options {
        std::size_t races = 1;
        int ticks_per_step = 1;
        std::size_t threads = 1;
    };

    /// All that it keeps of one race.
    struct Slot {
        std::optional<Episode> current;
        std::optional<Episode> previous;  ///< The one that the last start replaced.
        /// Apart from the episode, so that races restored from one state part ways when they next start.
        std::uint64_t next_seed = 0;
    };

    struct Start {
        std::size_t race = 0;
        /// Without one, it takes the next of a sequence that its last one decides.
        std::optional<std::uint64_t> seed;
    };

    /// A race has no episode until it is started or restored. Its functions throw `InputError`.
    RaceSet(std::shared_ptr<const EpisodeMaker> maker, Options options);

    [[nodiscard]] const EpisodeMaker& maker() const { return *maker_; }
    [[nodiscard]] std::size_t race_count() const { return slots_.size(); }
    [[nodiscard]] std::size_t learner_count() const { return slots_.size() * learners_; }

    /// Starts those races afresh, or if it throws, none.
    void start(std::span<const Start> starts, const Choices& asked);
    /// Likewise, it changes nothing if it throws.
    void restore(std::span<const std::size_t> races, const SavedRace& saved);

    /// A row for each of `opponents`, which count from 0, in the first race, then in the second, and so on.
    void observe_opponents(std::span<const std::size_t> opponents, std::span<float> values) const;
    /// An input for each of those rows, for the next step.
    void decide(std::span<const std::size_t> opponents, std::span<const Input> inputs);

    /// Holds each learner's input for the ticks of a step. A race whose learners were done is started
    /// instead.
    void step(std::span<const Input> inputs, const Frame& frame);

    /// The races as they stand, as after a step in which no time has passed.
    void report(const Frame& frame) const;

    /// For each learner: see `Episode::advise`.
    [[nodiscard]] std::vector<Input> advise(BotSkill skill);

    [[nodiscard]] const Episode& episode(std::size_t race) const;
    [[nodiscard]] const Episode& previous_episode(std::size_t race) const;
    /// To carry it to another set with the same maker's options.
    [[nodiscard]] Slot& slot(std::size_t race) { return slots_.at(race); }

private:
    using Measures = std::array<double, quantity_count>;

    [[nodiscard]] std::size_t kart_of(std::size_t opponent) const;
    void step_race(std::size_t race, std::span<const Input> inputs, Events& events, const Frame& frame);
    /// `measured` hold what each learner did in the step.
    void report_race(std::size_t race, std::span<Measures> measured, const Frame& frame) const;

    std::shared_ptr<const EpisodeMaker> maker_;
    std::size_t learners_;  ///< In each race.
    int ticks_per_step_;
    std::vector<Slot> slots_;
    std::vector<std::array<Input, karts_max>> inputs_;  ///< Of each race's learners, and then its opponents.
    Workers workers_;
    std::vector<Events> events_;  ///< Room for each thread's.
};

}  // namespace kartstep::learning
