#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <mutex>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "learning/episode.hpp"
#include "local/race_plan.hpp"

namespace kartstep::learning {

/// An environment's race on one track.
struct Course {
    std::string track;  ///< Its name or path.
    RacePlan plan;
    std::shared_ptr<const TrackAnalysis> analysis;
};

/// The courses of one set of rules. Threads may share it. Its functions throw `InputError`.
class Courses {
public:
    /// Of the courses that are built on demand, it keeps the last so many.
    static constexpr std::size_t recent_max = 256;

    /// Reads the vehicles, the game and `tracks` once and for all. Of generated tracks it builds only the
    /// first, since there may be thousands and none can fail.
    Courses(RaceRules rules, std::span<const std::string> tracks);

    /// The first of `tracks`, and those others that it has built for good.
    [[nodiscard]] std::span<const std::shared_ptr<const Course>> opened() const { return opened_; }

    /// On any track, listed or not.
    [[nodiscard]] std::shared_ptr<const Course> on(const std::string& track) const;

    /// That of a saved episode, or null if the episode cannot be one of these. Unless the draw is `trusted`,
    /// a path in it is not opened.
    [[nodiscard]] std::shared_ptr<const Course> find(const Digest& hash, const Draw& draw,
                                                     bool trusted) const;

private:
    [[nodiscard]] std::shared_ptr<const Course> build(const std::string& track) const;
    [[nodiscard]] std::shared_ptr<const Course> kept(const std::string& track) const;

    RaceRules rules_;
    VehicleSet vehicles_;
    Game game_;
    std::vector<std::shared_ptr<const Course>> opened_;
    std::set<std::string> listed_;
    mutable std::mutex mutex_;
    mutable std::deque<std::shared_ptr<const Course>> recent_;
};

}  // namespace kartstep::learning
