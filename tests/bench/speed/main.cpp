// Usage: bench_speed TRACK [--benchmark_OPTION...]. `./dev bench` runs it; docs/performance.md has the
// method.
//
// Each benchmark checks its own result, and reports as `units` how much work one iteration did.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdio>
#include <functional>
#include <span>
#include <stdexcept>
#include <string>

#include "codec/error.hpp"
#include "content/games.hpp"
#include "content/vehicles.hpp"
#include "handling/dkr/speed.hpp"
#include "import/file_content.hpp"
#include "local/race_plan.hpp"
#include "race/state_fields.hpp"
#include "race/step.hpp"
#include "replay/verifier.hpp"
#include "tests/bench/speed/bullet_cars.hpp"
#include "tests/bench/speed/recording.hpp"

namespace kartstep::bench {
namespace {

/// Several, so that neither one race's luck nor the branch predictor's memory of it sets the figure.
constexpr std::uint64_t seeds = 4;
constexpr std::uint32_t rollback_ticks = 15;
/// Ticks between the states from which rollbacks start and of which hashes are taken.
constexpr std::uint32_t sample_period = 60;

void require(bool holds, const char* otherwise) {
    if (!holds) {
        throw std::runtime_error{otherwise};
    }
}

LocalDrivers experts(const Race& race) {
    return {.bots = std::vector(race.kart_count(), BotSkill::expert)};
}

/// The track, and the races that are run on it.
class Subject {
public:
    explicit Subject(const std::string& track)
        : plan_{make_race({.track = track}, FileContent{})}, line_{plan_.race.track()} {}

    [[nodiscard]] const LoadedTrack& track() const { return plan_.track; }
    [[nodiscard]] const RacingLine& line() const { return line_; }

    /// The race that `kartstep race` would run with these options: 3 laps, with contacts and pickups.
    [[nodiscard]] Recording record_one(std::uint64_t seed, std::uint8_t karts = 8,
                                       std::string_view vehicle = default_vehicle_name,
                                       std::string_view game = "classic") const {
        Setup setup = plan_.race.setup();
        setup.game = builtin_game(game).value();
        setup.seed = seed;
        setup.vehicles = {builtin_vehicle(vehicle).value()};
        setup.karts.clear();
        for (std::uint8_t slot = 0; slot < karts; ++slot) {
            setup.karts.push_back({.grid_slot = slot});
        }
        const Race race = value_or_throw(Race::create(std::move(setup), track().track), "the race");
        return record(race, line_, experts(race));
    }

    /// Throws unless every kart finishes, since a stuck one is no measure of a race.
    [[nodiscard]] std::vector<Recording> record_all(std::uint8_t karts = 8,
                                                    std::string_view vehicle = default_vehicle_name,
                                                    std::string_view game = "classic") const {
        std::vector<Recording> recordings;
        for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
            recordings.push_back(record_one(seed, karts, vehicle, game));
            require(recordings.back().last.end == RaceEnd::all_finished, "not every bot finishes this track");
        }
        return recordings;
    }

private:
    RacePlan plan_;
    RacingLine line_;
};

void count(benchmark::State& timer, const char* unit, auto units) {
    timer.SetLabel(unit);
    timer.counters["units"] = static_cast<double>(units);
}

/// Times `run` on each seed's race, for the kart-ticks that were raced in it.
void time_races(benchmark::State& timer, const std::vector<Recording>& recordings, auto run) {
    for ([[maybe_unused]] const auto iteration : timer) {
        std::ranges::for_each(recordings, run);
    }
    std::int64_t kart_ticks = 0;
    for (const Recording& recording : recordings) {
        kart_ticks += recording.kart_ticks;
    }
    count(timer, "kart-tick", kart_ticks);
    timer.counters["races"] = static_cast<double>(recordings.size());
    timer.counters["race_seconds"] = static_cast<double>(kart_ticks) / ticks_per_second /
                                     static_cast<double>(recordings[0].race.kart_count());
}

void whole_race(benchmark::State& timer, const Subject& subject, std::uint8_t karts, std::string_view vehicle,
                std::string_view game) {
    time_races(timer, subject.record_all(karts, vehicle, game), [&](const Recording& recording) {
        require(run_local_race(recording.race, subject.line(), experts(recording.race)) == recording.last,
                "the race ended differently when run again");
    });
}

void verification(benchmark::State& timer, const Subject& subject) {
    const TrackFinder find_track = [&](const Digest&) { return subject.track(); };
    time_races(timer, subject.record_all(), [&](const Recording& recording) {
        require(verify_replay(recording.replay, find_track).verdict == Verdict::reproduced,
                "the replay does not verify");
    });
}

void step_alone(benchmark::State& timer, const Subject& subject) {
    time_races(timer, subject.record_all(), [&](const Recording& recording) {
        RaceState state = initial_state(recording.race);
        Events events;
        for (const Row& row : recording.rows) {
            step(recording.race, state, row, events);
        }
        require(state == recording.last, "the rows led to another state");
    });
}

void bots_alone(benchmark::State& timer, const Subject& subject) {
    // A whole race's states would come from memory, where a bot finds its own in the cache. So they are
    // made a few at a time, with the clock stopped.
    constexpr std::size_t states_at_once = 64;
    std::vector<RaceState> states;
    time_races(timer, subject.record_all(), [&](const Recording& recording) {
        const Race& race = recording.race;
        std::vector<Driver> bots;
        bots.reserve(race.kart_count());
        for (std::size_t kart = 0; kart < race.kart_count(); ++kart) {
            bots.emplace_back(race, kart, BotSkill::expert);
        }
        Events events;
        for (RaceState next = initial_state(race); !next.over();) {
            timer.PauseTiming();
            for (states.clear(); states.size() < states_at_once && !next.over();) {
                states.push_back(next);
                step(race, next, recording.rows[next.tick], events);
            }
            timer.ResumeTiming();
            for (const RaceState& state : states) {
                for (std::size_t kart = 0; kart < bots.size(); ++kart) {
                    require(bots[kart].drive(race, subject.line(), state) ==
                                recording.rows[state.tick].inputs[kart],
                            "a bot drove differently when asked again");
                }
            }
        }
    });
}

/// Times `run` on each sample, as one unit.
template <class Sample>
void time_samples(benchmark::State& timer, const char* unit, const std::vector<Sample>& samples, auto run) {
    require(!samples.empty(), "the race is too short to take samples from");
    for ([[maybe_unused]] const auto iteration : timer) {
        for (const Sample& sample : samples) {
            benchmark::DoNotOptimize(run(sample));
        }
    }
    count(timer, unit, samples.size());
}

void rollback(benchmark::State& timer, const Subject& subject) {
    const Recording recording = subject.record_one(1);
    std::vector<RaceState> confirmed = racing_states(recording, sample_period);
    std::erase_if(confirmed, [&](const RaceState& state) {
        return state.tick + rollback_ticks > recording.rows.size();
    });
    Events events;
    time_samples(timer, "rollback", confirmed, [&](const RaceState& start) {
        RaceState predicted = start;
        for (const Row& row : std::span{recording.rows}.subspan(start.tick, rollback_ticks)) {
            step(recording.race, predicted, row, events);
        }
        return predicted;
    });
}

void state_hash(benchmark::State& timer, const Subject& subject) {
    const Recording recording = subject.record_one(1);
    time_samples(timer, "hash", racing_states(recording, sample_period),
                 [&](const RaceState& state) { return hash_state(recording.race, state); });
}

void dkr_speed(benchmark::State& timer, const Subject& subject) {
    const Recording recording = subject.record_one(1);
    const auto& tuning = std::get<dkr::Tuning>(recording.race.vehicle(0).tuning);
    std::vector<ModelTick> ticks = model_ticks(recording);
    std::erase_if(ticks, [](const ModelTick& tick) { return !tick.situation.grounded(); });
    time_samples(timer, "step", ticks, [&](const ModelTick& tick) {
        dkr::SpeedState speed = std::get<dkr::State>(tick.state).speed;
        const Input input = tick.situation.input;
        dkr::update_pedals(tuning, speed, input);
        dkr::update_drift(speed, input, dkr::stick_from_axis(input.x));
        dkr::update_velocity(tuning, speed, input, tick.situation);
        return speed;
    });
}

template <SphereModel M>
void handling(benchmark::State& timer, const Subject& subject, std::string_view vehicle) {
    const Recording recording = subject.record_one(1, 8, vehicle);
    const auto& tuning = std::get<typename M::Tuning>(recording.race.vehicle(0).tuning);
    time_samples(timer, "step", model_ticks(recording), [&](const ModelTick& tick) {
        auto state = std::get<typename M::State>(tick.state);
        return M::drive(tuning, state, tick.situation);
    });
}

void bullet(benchmark::State& timer, const Subject& subject) {
    constexpr int cars = 8;
    constexpr int laps = 3;
    const BulletCircuit circuit{*subject.track().track, subject.line()};
    BulletResult result;
    for ([[maybe_unused]] const auto iteration : timer) {
        result = circuit.race(cars, laps);
    }
    require(result.finished, "Bullet's cars do not finish this track");
    require(result.recoveries <= cars * laps, "Bullet's cars get stuck more than once a lap on this track");
    count(timer, "car-tick", result.car_ticks);
    timer.counters["recoveries"] = result.recoveries;
    timer.counters["mean_speed"] = result.mean_speed;
}

void run_benchmarks(const Subject& subject) {
    const auto add = [&](const char* name, auto function, auto... arguments) {
        benchmark::RegisterBenchmark(name, function, std::cref(subject), arguments...);
    };
    add("race", whole_race, std::uint8_t{8}, default_vehicle_name, "classic");
    add("race16", whole_race, std::uint8_t{16}, default_vehicle_name, "classic");
    add("kart-race", whole_race, std::uint8_t{8}, "kart/medium", "classic");
    add("exact", whole_race, std::uint8_t{8}, "dkr/exact", "classic");
    add("party", whole_race, std::uint8_t{8}, default_vehicle_name, "party");
    add("verify", verification);
    add("bullet", bullet);
    add("step", step_alone);
    add("bots", bots_alone);
    add("rollback", rollback);
    add("hash", state_hash);
    add("dkr-speed", dkr_speed);
    add("dkr", handling<dkr::Model>, "dkr/diddy");
    add("kart", handling<kart::Model>, "kart/medium");
    add("pod", handling<pod::Model>, "pod/ebe-endocott");
    add("grip", handling<grip::Model>, "grip/tux");
    add("momentum", handling<momentum::Model>, "momentum/runner");
    require(benchmark::RunSpecifiedBenchmarks() > 0, "no benchmark has that name");
}

}  // namespace
}  // namespace kartstep::bench

int main(int argc, char** argv) {
    try {
        benchmark::Initialize(&argc, argv);
        kartstep::bench::require(argc == 2, "usage: bench_speed TRACK [--benchmark_OPTION...]");
        kartstep::bench::run_benchmarks(kartstep::bench::Subject{argv[1]});
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "bench_speed: %s\n", error.what());
        return 2;
    }
}
