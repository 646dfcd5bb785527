#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "learning/courses.hpp"
#include "learning/saved_race.hpp"

namespace kartstep::learning {

/// Makes the episodes of one environment, and tells which saved ones are of its kind. Threads may share it.
/// Its functions throw `InputError`.
class EpisodeMaker {
public:
    struct Options {
        std::size_t learners = 1;   ///< In the first karts.
        std::size_t opponents = 0;  ///< In the next. To an `Episode` they are learners too.
        bool shuffle_grid = true;
        bool countdown = false;                  ///< Learners drive through it.
        std::optional<int> observation_version;  ///< As for `observation_version_for`.
    };

    /// The track of `rules` does not count. Without any in `choices`, it is the default one.
    EpisodeMaker(RaceRules rules, Choices choices, Options options);

    [[nodiscard]] const Options& options() const { return options_; }
    [[nodiscard]] int observation_version() const { return observation_version_; }
    [[nodiscard]] const RacePlan& first_plan() const { return courses_.opened().front()->plan; }
    /// About the tracks that it has opened.
    [[nodiscard]] std::vector<std::string> warnings() const;

    /// Up to the learners' first decision. What is `asked` overrides its own choices.
    [[nodiscard]] Episode make(std::uint64_t seed, const Choices& asked) const;

    [[nodiscard]] SavedRace save(const Episode& episode) const { return {settings_, episode}; }
    /// Throws unless it is of this kind.
    void check(const SavedRace& saved) const;
    /// `trusted` is as for `Courses::find`.
    [[nodiscard]] SavedRace revive(const RaceRecord& record, bool trusted) const;

private:
    void check_choices(const Choices& choices) const;
    [[nodiscard]] Draw draw(std::uint64_t seed, const Choices& asked) const;
    void check_kind(const Course* course, const Setup& setup, const Lineup& lineup,
                    const Digest& settings) const;

    Choices choices_;
    Options options_;
    Digest settings_;
    Courses courses_;
    int observation_version_ = 1;
    Lineup lineup_;
};

}  // namespace kartstep::learning
