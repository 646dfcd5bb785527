#include "learning/race_set.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "codec/digest.hpp"
#include "codec/error.hpp"
#include "codec/to_double.hpp"
#include "learning/game_observation.hpp"
#include "learning/plan_view.hpp"
#include "math/inlining.hpp"
#include "math/random.hpp"
#include "race/state_fields.hpp"
#include "report/race_report.hpp"

namespace kartstep::learning {
namespace {

/// Streams of a race's seed. Its bots take those numbered after their karts.
constexpr std::uint64_t grid_stream = 1000;
constexpr std::uint64_t next_seed_stream = 1001;

/// What each kind of event counts toward, by `EventKind`.
constexpr std::array<std::optional<Quantity>, event_names.size()> event_quantities{
    Quantity::laps,    Quantity::finishes,     Quantity::pickups,   std::nullopt,      Quantity::wall_touches,
    Quantity::crashes, Quantity::kart_touches, Quantity::spin_outs, Quantity::respawns};

double& at(std::array<double, quantity_count>& measures, Quantity quantity) {
    return measures[static_cast<std::size_t>(quantity)];
}

}  // namespace

RaceSet::RaceSet(RacePlan plan, Options options)
    : plan_{std::move(plan)},
      options_{std::move(options)},
      observation_version_{observation_version_for(plan_.race, options_.observation_version)},
      workers_{options_.threads, options_.races},
      events_(workers_.threads()) {
    const std::size_t karts = plan_.race.kart_count();
    if (options_.races == 0 || options_.threads == 0 || options_.ticks_per_step < 1) {
        throw InputError{"the races", "each needs a thread, and a step needs a tick"};
    }
    if (options_.learners == 0 || options_.learners > karts) {
        throw InputError{"learners", fmt::format("must be from 1 to the race's {} karts, not {}", karts,
                                                 options_.learners)};
    }
    analysis_ = std::make_shared<const TrackAnalysis>(plan_.race.track());
    for (std::size_t race = 0; race < options_.races; ++race) {
        slots_.push_back({.next_seed = race});
    }
    lineup_.resize(karts);
    std::ranges::copy(std::span{plan_.bots}.first(karts - options_.learners),
                      std::span{lineup_}.subspan(options_.learners).begin());

    Hasher hasher{"kartstep vehicle settings 1"};
    std::ranges::sort(options_.settings);
    for (const std::string& setting : options_.settings) {
        hasher.add_bytes(bytes_of(setting));
    }
    settings_ = hasher.digest();
}

Episode RaceSet::new_episode(std::uint64_t seed) const {
    Setup setup = plan_.race.setup();
    setup.seed = seed;
    mark_players(setup, lineup_);
    Random random{seed, grid_stream};
    for (std::size_t kart = 1; options_.shuffle_grid && kart < setup.karts.size(); ++kart) {
        const auto other = static_cast<std::size_t>(random.between(0, static_cast<std::int64_t>(kart)));
        std::swap(setup.karts[kart].grid_slot, setup.karts[other].grid_slot);
    }
    return {analysis_, value_or_throw(Race::create(std::move(setup), plan_.track.track), "the race"),
            lineup_};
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

KARTSTEP_NOINLINE void RaceSet::start(std::size_t race, std::optional<std::uint64_t> seed) {
    Slot& slot = slots_.at(race);
    Episode fresh = new_episode(seed.value_or(slot.next_seed));
    slot.next_seed = Random{fresh.race().setup().seed, next_seed_stream}.next();
    if (!options_.countdown) {
        fresh.skip_countdown();
    }
    slot.previous = std::exchange(slot.current, std::move(fresh));
}

void RaceSet::step(std::span<const Input> inputs, const Frame& frame) {
    if (inputs.size() != learner_count()) {
        throw InputError{"actions", fmt::format("there must be {}, not {}", learner_count(), inputs.size())};
    }
    workers_.run([&](std::size_t race, std::size_t thread) {
        step_race(race, inputs.subspan(race * options_.learners, options_.learners), events_[thread], frame);
    });
}

KARTSTEP_FLATTEN void RaceSet::step_race(std::size_t race, std::span<const Input> inputs, Events& events,
                                         const Frame& frame) {
    std::array<Measures, karts_max> all_measured;  // NOLINT(*-member-init): only those in use are cleared.
    const std::span<Measures> measured = std::span{all_measured}.first(options_.learners);
    std::ranges::fill(measured, Measures{});
    if (std::optional<Episode>& current = slots_[race].current; !current || current->learners_done()) {
        start(race, std::nullopt);
    } else {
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
        for (int tick = 0; tick < options_.ticks_per_step && !current->learners_done(); ++tick) {
            std::array<bool, karts_max> racing{};
            for (std::size_t kart = 0; kart < measured.size(); ++kart) {
                racing[kart] = !karts[kart].is_out();
                at(measured[kart], Quantity::seconds) += racing[kart] ? 1.0 / ticks_per_second : 0;
            }
            current->advance(inputs, events);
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
    std::vector<Measures> measured(options_.learners);
    for (std::size_t race = 0; race < slots_.size(); ++race) {
        report_race(race, measured, frame);
    }
}

void RaceSet::report_race(std::size_t race, std::span<Measures> measured, const Frame& frame) const {
    const Episode& current = episode(race);
    const RaceState& state = current.state();
    const std::size_t first = race * measured.size();
    const bool done = current.learners_done();
    const double clock =
        (static_cast<double>(state.tick) - current.race().setup().countdown_ticks) / ticks_per_second;
    const std::size_t size = observation_size(observation_version_);
    current.observe(frame.observations.subspan(first * size, measured.size() * size));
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
            at(measures, Quantity::time_s) = static_cast<double>(ended) / 1e6;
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

void RaceSet::check_kind(const Setup& setup, const Lineup& lineup, const Digest& settings) const {
    // A state brings its own seed and grid, and the physics and tuning of the Kartstep that saved it.
    Setup expected = plan_.race.setup();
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
    if (setup != expected || lineup != lineup_) {
        throw InputError{"the saved state",
                         "it is of another race: the track, vehicles, game, rules, learners or bots differ"};
    }
}

void RaceSet::restore(std::span<const std::size_t> races, const SavedRace& saved) {
    check_kind(saved.episode.race().setup(), saved.episode.lineup(), saved.settings);
    for (const std::size_t race : races) {
        slots_.at(race).current = saved.episode;
    }
}

SavedRace RaceSet::revive(const RaceRecord& record) const {
    check_kind(record.setup, record.lineup, record.settings);
    Episode revived{
        analysis_, value_or_throw(Race::create(record.setup, plan_.track.track), "the saved state"), lineup_};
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
