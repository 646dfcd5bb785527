#include "learning/race_set.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "codec/error.hpp"
#include "codec/to_double.hpp"
#include "codec/to_seconds.hpp"
#include "learning/game_observation.hpp"
#include "learning/plan_view.hpp"
#include "math/inlining.hpp"
#include "math/random.hpp"
#include "report/race_report.hpp"

namespace kartstep::learning {
namespace {

/// A stream of a race's seed that neither its bots nor `EpisodeMaker` take.
constexpr std::uint64_t next_seed_stream = 1001;

/// What each kind of event counts toward, by `EventKind`.
constexpr std::array<std::optional<Quantity>, event_names.size()> event_quantities{
    Quantity::laps,    Quantity::finishes,     Quantity::pickups,   std::nullopt,      Quantity::wall_touches,
    Quantity::crashes, Quantity::kart_touches, Quantity::spin_outs, Quantity::respawns};

double& at(std::array<double, quantity_count>& measures, Quantity quantity) {
    return measures[static_cast<std::size_t>(quantity)];
}

void begin_episode(RaceSet::Slot& slot, const Episode& fresh) {
    slot.next_seed = Random{fresh.race().setup().seed, next_seed_stream}.next();
    slot.previous = std::exchange(slot.current, fresh);
}

/// Kept out of the step, which inlines all else.
KARTSTEP_NOINLINE void begin_next_episode(RaceSet::Slot& slot, const EpisodeMaker& maker) {
    begin_episode(slot, maker.make(slot.next_seed, {}));
}

}  // namespace

RaceSet::RaceSet(std::shared_ptr<const EpisodeMaker> maker, Options options)
    : maker_{std::move(maker)},
      learners_{maker_->options().learners},
      ticks_per_step_{options.ticks_per_step},
      inputs_(options.races),
      workers_{options.threads, options.races},
      events_(workers_.threads()) {
    if (options.races == 0 || options.threads == 0 || options.ticks_per_step < 1) {
        throw InputError{"the races", "each needs a thread, and a step needs a tick"};
    }
    for (std::size_t race = 0; race < options.races; ++race) {
        slots_.push_back({.next_seed = race});
    }
}

const Episode& RaceSet::episode(std::size_t race) const {
    const std::optional<Episode>& current = slots_.at(race).current;
    if (!current) {
        throw InputError{fmt::format("race {}", race), "it has not begun: call reset() first"};
    }
    return *current;
}

const Episode& RaceSet::previous_episode(std::size_t race) const {
    const std::optional<Episode>& previous = slots_.at(race).previous;
    if (!previous) {
        throw InputError{fmt::format("race {}", race), "it has had no earlier episode"};
    }
    return *previous;
}

void RaceSet::start(std::span<const Start> starts, const Choices& asked) {
    std::vector<Episode> fresh;
    fresh.reserve(starts.size());
    for (const auto& [race, seed] : starts) {
        fresh.push_back(maker_->make(seed.value_or(slots_.at(race).next_seed), asked));
    }
    for (std::size_t index = 0; index < starts.size(); ++index) {
        begin_episode(slots_[starts[index].race], fresh[index]);
    }
}

void RaceSet::restore(std::span<const std::size_t> races, const SavedRace& saved) {
    maker_->check(saved);
    for (const std::size_t race : races) {
        slots_.at(race).current = saved.episode;
    }
}

std::size_t RaceSet::kart_of(std::size_t opponent) const {
    if (opponent >= maker_->options().opponents) {
        throw InputError{"opponents", fmt::format("there are only {}", maker_->options().opponents)};
    }
    return learners_ + opponent;
}

void RaceSet::observe_opponents(std::span<const std::size_t> opponents, std::span<float> values) const {
    std::vector<std::size_t> karts(opponents.size());
    std::ranges::transform(opponents, karts.begin(), [&](std::size_t opponent) { return kart_of(opponent); });
    const std::size_t size = values.size() / slots_.size();
    for (std::size_t race = 0; race < slots_.size(); ++race) {
        episode(race).observe(karts, values.subspan(race * size, size));
    }
}

void RaceSet::decide(std::span<const std::size_t> opponents, std::span<const Input> inputs) {
    if (inputs.size() != slots_.size() * opponents.size()) {
        throw InputError{"actions", fmt::format("there must be {}, not {}", slots_.size() * opponents.size(),
                                                inputs.size())};
    }
    for (std::size_t row = 0; row < inputs.size(); ++row) {
        inputs_[row / opponents.size()][kart_of(opponents[row % opponents.size()])] = inputs[row];
    }
}

std::vector<Input> RaceSet::advise(BotSkill skill) {
    std::vector<Input> inputs(learner_count());
    for (std::size_t learner = 0; learner < inputs.size(); ++learner) {
        inputs[learner] = slots_[learner / learners_].current.value().advise(learner % learners_, skill);
    }
    return inputs;
}

void RaceSet::step(std::span<const Input> inputs, const Frame& frame) {
    if (inputs.size() != learner_count()) {
        throw InputError{"actions", fmt::format("there must be {}, not {}", learner_count(), inputs.size())};
    }
    workers_.run([&](std::size_t race, std::size_t thread) {
        step_race(race, inputs.subspan(race * learners_, learners_), events_[thread], frame);
    });
}

KARTSTEP_FLATTEN void RaceSet::step_race(std::size_t race, std::span<const Input> inputs, Events& events,
                                         const Frame& frame) {
    std::array<Measures, karts_max> all_measured;  // NOLINT(*-member-init): only those in use are cleared.
    const std::span<Measures> measured = std::span{all_measured}.first(learners_);
    std::ranges::fill(measured, Measures{});
    if (std::optional<Episode>& current = slots_[race].current;
        !current || current->learners_done(learners_)) {
        begin_next_episode(slots_[race], *maker_);
    } else {
        std::ranges::copy(inputs, inputs_[race].begin());
        const auto& karts = current->state().karts;
        const auto measure = [&](double sign) {
            for (std::size_t kart = 0; kart < measured.size(); ++kart) {
                at(measured[kart], Quantity::progress) += sign * to_double(current->furthest(kart));
                at(measured[kart], Quantity::advance) +=
                    sign * to_double(distance_of(current->race(), karts[kart]));
                const Tally& own = karts[kart].tally;
                at(measured[kart], Quantity::items_used) += sign * own.items_used;
                at(measured[kart], Quantity::hits_taken) += sign * own.hits_taken;
                at(measured[kart], Quantity::eliminations) += own.eliminated() ? sign : 0;
                at(measured[kart], Quantity::points) += sign * own.score;
                at(measured[kart], Quantity::team_points) +=
                    sign * static_cast<double>(side_score(current->race(), current->state(), kart));
            }
        };
        measure(-1);
        for (int tick = 0; tick < ticks_per_step_ && !current->learners_done(learners_); ++tick) {
            std::array<bool, karts_max> racing{};
            for (std::size_t kart = 0; kart < measured.size(); ++kart) {
                racing[kart] = !karts[kart].is_out();
                at(measured[kart], Quantity::seconds) += racing[kart] ? 1.0 / ticks_per_second : 0;
            }
            current->advance(std::span{inputs_[race]}.first(current->learners().size()), events);
            for (const Event& event : events) {
                const std::optional<Quantity> quantity =
                    event_quantities[static_cast<std::size_t>(event.kind)];
                if (quantity && racing[event.kart]) {
                    at(measured[event.kart], *quantity) += 1;
                }
            }
        }
        measure(1);
    }
    report_race(race, measured, frame);
}

void RaceSet::report(const Frame& frame) const {
    std::vector<Measures> measured(learners_);
    for (std::size_t race = 0; race < slots_.size(); ++race) {
        report_race(race, measured, frame);
    }
}

void RaceSet::report_race(std::size_t race, std::span<Measures> measured, const Frame& frame) const {
    const Episode& current = episode(race);
    const RaceState& state = current.state();
    const std::size_t first = race * measured.size();
    const bool done = current.learners_done(learners_);
    const double clock =
        (static_cast<double>(state.tick) - current.race().setup().countdown_ticks) / ticks_per_second;
    const std::size_t size = observation_size(maker_->observation_version());
    current.observe(current.learners().first(learners_),
                    frame.observations.subspan(first * size, measured.size() * size));
    for (std::size_t kart = 0; kart < measured.size(); ++kart) {
        const Progress& progress = state.karts[kart].progress;
        Measures& measures = measured[kart];
        at(measures, Quantity::speed) = Flat::of(state.karts[kart].body.travel).length() * ticks_per_second;
        at(measures, Quantity::distance) = to_double(distance_of(current.race(), state.karts[kart]));
        at(measures, Quantity::laps_done) = progress.laps_done;
        at(measures, Quantity::place) = place_of(current.race(), state, kart);
        at(measures, Quantity::score) = state.karts[kart].tally.score;
        at(measures, Quantity::time_s) = clock;
        if (state.karts[kart].is_out()) {
            const Microseconds ended =
                progress.finished ? progress.lap_start : *elimination_time(current.race(), state, kart);
            at(measures, Quantity::time_s) = to_seconds(ended);
        }
        const bool settled = state.karts[kart].is_out() || state.end == RaceEnd::decided;
        frame.terminated[first + kart] = done && settled;
        frame.truncated[first + kart] = done && !settled;
    }
    // A row at a time, because rows that are a power of two apart push one another out of the cache.
    for (std::size_t quantity = 0; quantity < quantity_count; ++quantity) {
        const std::span<double> row = frame.quantities.subspan(quantity * learner_count() + first);
        for (std::size_t kart = 0; kart < measured.size(); ++kart) {
            row[kart] = measured[kart][quantity];
        }
    }
}

}  // namespace kartstep::learning
