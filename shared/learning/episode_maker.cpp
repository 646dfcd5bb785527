#include "learning/episode_maker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "codec/digest.hpp"
#include "codec/error.hpp"
#include "codec/text.hpp"
#include "content/tracks.hpp"
#include "local/vehicle_settings.hpp"
#include "math/random.hpp"
#include "race/state_fields.hpp"

namespace kartstep::learning {
namespace {

/// Streams of a race's seed. Its bots take those numbered after their karts, and `RaceSet` takes 1001.
constexpr std::uint64_t grid_stream = 1000;
constexpr std::uint64_t draw_stream = 1002;

Choices with_defaults(Choices choices) {
    if (choices.tracks.empty()) {
        choices.tracks.emplace_back(default_track_name);
    }
    if (choices.starts.empty()) {
        choices.starts.push_back(0);
    }
    return choices;
}

/// With the first value of each setting.
RaceRules with_settings(RaceRules rules, const Choices& choices) {
    for (const std::vector<std::string>& values : choices.settings) {
        rules.settings.push_back(values.at(0));
    }
    return rules;
}

Digest digest_of_settings(const RaceRules& rules, const Choices& choices) {
    std::vector<std::string> settings = rules.settings;
    for (const std::vector<std::string>& values : choices.settings) {
        settings.insert(settings.end(), values.begin(), values.end());
    }
    std::ranges::sort(settings);
    Hasher hasher{"kartstep vehicle settings 1"};
    for (const std::string& setting : settings) {
        hasher.add_bytes(bytes_of(setting));
    }
    return hasher.digest();
}

}  // namespace

EpisodeMaker::EpisodeMaker(RaceRules rules, Choices choices, Options options)
    : choices_{with_defaults(std::move(choices))},
      options_{options},
      settings_{digest_of_settings(rules, choices_)},
      courses_{with_settings(std::move(rules), choices_), choices_.tracks} {
    for (const std::shared_ptr<const Course>& course : courses_.opened()) {
        observation_version_ = std::max(
            observation_version_, observation_version_for(course->plan.race, options.observation_version));
    }
    const std::size_t karts = first_plan().race.kart_count();
    if (options.learners == 0 || options.learners > karts) {
        throw InputError{"learners", fmt::format("must be from 1 to the race's {} karts, not {}", karts,
                                                 options.learners)};
    }
    if (options.opponents > karts - options.learners) {
        throw InputError{"opponents", fmt::format("the learners leave {} of the race's {} karts, not {}",
                                                  karts - options.learners, karts, options.opponents)};
    }
    lineup_.resize(options.learners + options.opponents);
    const std::span bots = std::span{first_plan().bots}.first(karts - lineup_.size());
    lineup_.insert(lineup_.end(), bots.begin(), bots.end());
    check_choices(choices_);
}

std::vector<std::string> EpisodeMaker::warnings() const {
    std::vector<std::string> warnings;
    for (const std::shared_ptr<const Course>& course : courses_.opened()) {
        warnings.insert(warnings.end(), course->plan.warnings.begin(), course->plan.warnings.end());
    }
    return warnings;
}

void EpisodeMaker::check_choices(const Choices& choices) const {
    const Race& race = first_plan().race;
    for (const std::vector<std::string>& values : choices.settings) {
        std::vector<Vehicle> vehicles = race.setup().vehicles;
        for (const std::string& setting : values) {
            apply_setting(vehicles, setting);
        }
    }
    if (std::ranges::all_of(choices.starts, [](std::uint16_t start) { return start == 0; })) {
        return;
    }
    if (options_.countdown) {
        throw InputError{"start", "the countdown is on the grid, so this needs countdown=False"};
    }
    if (!has_command(race.physics(), {.kind = CommandKind::place})) {
        throw InputError{"start", "physics 1 starts only from the grid"};
    }
}

Draw EpisodeMaker::draw(std::uint64_t seed, const Choices& asked) const {
    Random random{seed, draw_stream};
    const auto one_of = [&](const auto& values) {
        return values.at(static_cast<std::size_t>(random.between(0, std::ssize(values) - 1)));
    };
    Draw drawn{.track = one_of(asked.tracks.empty() ? choices_.tracks : asked.tracks),
               .track_was_asked = !asked.tracks.empty(),
               .start = one_of(asked.starts.empty() ? choices_.starts : asked.starts)};
    for (const Choices* const choices : {&choices_, &asked}) {
        for (const std::vector<std::string>& values : choices->settings) {
            drawn.settings.push_back(one_of(values));
        }
    }
    return drawn;
}

Episode EpisodeMaker::make(std::uint64_t seed, const Choices& asked) const {
    check_choices(asked);
    Draw drawn = draw(seed, asked);
    const std::shared_ptr<const Course> course = courses_.on(drawn.track);
    std::ignore = observation_version_for(course->plan.race, observation_version_);

    Setup setup = course->plan.race.setup();
    setup.seed = seed;
    for (const std::string& setting : drawn.settings) {
        apply_setting(setup.vehicles, setting);
    }
    mark_players(setup, lineup_);
    Random random{seed, grid_stream};
    for (std::size_t kart = 1; options_.shuffle_grid && kart < setup.karts.size(); ++kart) {
        const auto other = static_cast<std::size_t>(random.between(0, static_cast<std::int64_t>(kart)));
        std::swap(setup.karts[kart].grid_slot, setup.karts[other].grid_slot);
    }
    Episode episode{course->analysis,
                    value_or_throw(Race::create(std::move(setup), course->plan.track.track), "the race"),
                    lineup_, std::move(drawn)};
    if (!options_.countdown) {
        episode.skip_countdown();
    }
    return episode;
}

void EpisodeMaker::check_kind(const Course* course, const Setup& setup, const Lineup& lineup,
                              const Digest& settings) const {
    // A state brings its own seed and grid, and the physics, tuning and game of the Kartstep that saved it.
    Setup expected = (course != nullptr ? course->plan : first_plan()).race.setup();
    mark_players(expected, lineup_);
    expected.seed = setup.seed;
    expected.physics_version = setup.physics_version;
    for (std::size_t kart = 0; kart < std::min(expected.karts.size(), setup.karts.size()); ++kart) {
        expected.karts[kart].grid_slot = setup.karts[kart].grid_slot;
    }
    if (settings == settings_ && expected.vehicles.size() == setup.vehicles.size()) {
        for (std::size_t vehicle = 0; vehicle < setup.vehicles.size(); ++vehicle) {
            expected.vehicles[vehicle].tuning = setup.vehicles[vehicle].tuning;
        }
    }
    if (expected.game.name == setup.game.name && expected.game.id == setup.game.id) {
        expected.game = setup.game;
    }
    if (course == nullptr || setup != expected || lineup != lineup_) {
        throw InputError{"the saved state",
                         "it is of another race: the track, vehicles, game, rules, learners or bots differ"};
    }
    std::ignore = observation_version_for(course->plan.race, observation_version_);
}

void EpisodeMaker::check(const SavedRace& saved) const {
    const Setup& setup = saved.episode.race().setup();
    check_kind(courses_.find(setup.track_hash, saved.episode.draw(), true).get(), setup,
               saved.episode.lineup(), saved.settings);
}

SavedRace EpisodeMaker::revive(const RaceRecord& record, bool trusted) const {
    const std::shared_ptr<const Course> course = courses_.find(record.setup.track_hash, record.draw, trusted);
    if (!course && record.draw.track_was_asked) {
        throw InputError{"the saved state",
                         fmt::format("it is on '{}', and bytes do not open files: list that in `track`",
                                     printable(record.draw.track))};
    }
    check_kind(course.get(), record.setup, record.lineup, record.settings);
    Draw drawn = record.draw;
    drawn.track = course->track;
    Episode revived{course->analysis,
                    value_or_throw(Race::create(record.setup, course->plan.track.track), "the saved state"),
                    lineup_, std::move(drawn)};
    Events events;
    std::span<const Input> rest = record.history;
    for (; !rest.empty() && !revived.learners_done(); rest = rest.subspan(lineup_.size())) {
        revived.retrace(rest.first(lineup_.size()), events);
    }
    if (!rest.empty() || hash_state(revived.race(), revived.state()) != record.state_hash) {
        throw InputError{"the saved state", "its inputs do not lead to it"};
    }
    return {record.settings, std::move(revived)};
}

}  // namespace kartstep::learning
