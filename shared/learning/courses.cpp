#include "learning/courses.hpp"

#include <algorithm>
#include <utility>

#include "content/random_circuit.hpp"
#include "content/tracks.hpp"
#include "import/file_content.hpp"

namespace kartstep::learning {
namespace {

/// Tracks by their names or paths, with the vehicles and the game as they were read before.
class ReadContent final : public Content {
public:
    ReadContent(const VehicleSet& vehicles, const Game& game) : vehicles_{vehicles}, game_{game} {}

    LoadedTrack track(const RaceRules& rules, std::vector<std::string>& warnings) const override {
        return FileContent{}.track(rules, warnings);
    }
    VehicleSet vehicles(std::span<const std::string> /*names*/) const override { return vehicles_; }
    Game game(const std::optional<std::string>& /*name*/) const override { return game_; }

private:
    const VehicleSet& vehicles_;
    const Game& game_;
};

}  // namespace

Courses::Courses(RaceRules rules, std::span<const std::string> tracks)
    : rules_{std::move(rules)},
      vehicles_{FileContent{}.vehicles(rules_.vehicles)},
      game_{FileContent{}.game(rules_.game)} {
    bool has_generated = false;
    for (const std::string& track : tracks) {
        const bool waits = random_circuit_seed(track) && std::exchange(has_generated, true);
        if (listed_.insert(track).second && !waits) {
            opened_.push_back(build(track));
            rules_.karts = opened_.front()->plan.race.kart_count();
        }
    }
}

std::shared_ptr<const Course> Courses::build(const std::string& track) const {
    RaceRules rules = rules_;
    rules.track = track;
    RacePlan plan = make_race(rules, ReadContent{vehicles_, game_});
    auto analysis = std::make_shared<const TrackAnalysis>(plan.track.track);
    return std::make_shared<const Course>(Course{track, std::move(plan), std::move(analysis)});
}

std::shared_ptr<const Course> Courses::kept(const std::string& track) const {
    const auto among = [&](const auto& courses) {
        const auto found = std::ranges::find(courses, track, &Course::track);
        return found == courses.end() ? nullptr : *found;
    };
    if (std::shared_ptr<const Course> course = among(opened_)) {
        return course;
    }
    const std::scoped_lock lock{mutex_};
    return among(recent_);
}

std::shared_ptr<const Course> Courses::on(const std::string& track) const {
    if (std::shared_ptr<const Course> course = kept(track)) {
        return course;
    }
    std::shared_ptr<const Course> course = build(track);  // Unlocked, so that threads build side by side.
    const std::scoped_lock lock{mutex_};
    if (recent_.size() == recent_max) {
        recent_.pop_front();
    }
    return recent_.emplace_back(std::move(course));
}

std::shared_ptr<const Course> Courses::find(const Digest& hash, const Draw& draw, bool trusted) const {
    for (const std::shared_ptr<const Course>& course : opened_) {
        if (course->plan.track.hash == hash) {
            return course;
        }
    }
    if (!draw.track_was_asked && !listed_.contains(draw.track)) {
        return nullptr;
    }
    const bool is_no_path =
        random_circuit_seed(draw.track) || std::ranges::count(builtin_track_names(), draw.track) != 0;
    return trusted || is_no_path ? on(draw.track) : kept(draw.track);
}

}  // namespace kartstep::learning
