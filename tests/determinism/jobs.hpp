#pragma once

#include <algorithm>
#include <memory>

#include "bot/driver.hpp"
#include "content/random_circuit.hpp"
#include "content/track_designs.hpp"
#include "race/standings.hpp"
#include "race/state_fields.hpp"
#include "race/step.hpp"
#include "tests/determinism/script.hpp"

// What every platform does with a job: one hash a tick, and none if the core refuses the job.

namespace kartstep::determinism {

/// Each step is one to one, so a single different value always gives a different hash.
template <class... Values>
void mix(std::uint64_t& hash, Values... values) {
    ((hash = Random{hash ^ static_cast<std::uint64_t>(to_raw(values))}.next()), ...);
}

/// One hash, of all that the baker made.
inline Hashes run(const BakeJob& job) {
    const auto seed = random_circuit_seed(job.name);
    Result<TrackData> baked = seed ? bake_random_circuit(*seed)
                                   : std::ranges::find(track_designs, job.name, &TrackDesign::name)->bake();
    if (!baked) {
        return {};
    }
    TrackData data = *std::move(baked);
    Archive archive;
    archive(data);
    std::uint64_t hash = 0;
    for (const std::int64_t word : archive.words()) {
        mix(hash, word);
    }
    return {hash};
}

/// Of the model's state and its motion.
inline Hashes run(const TraceJob& job) {
    Bench bench{job.tuning, job.cheats, job.world};
    Hashes hashes;
    for (const TraceJob::Step& step : job.steps) {
        BenchTick tick = step.tick;
        std::ranges::transform(step.wheels, tick.wheels.begin(), [](const std::optional<Material>& wheel) {
            return wheel ? &*wheel : nullptr;
        });
        bench.step(tick);
        std::uint64_t& hash = hashes.emplace_back();
        for (const FieldValue& value : bench.fields()) {
            mix(hash, value.raw);
        }
        mix(hash, bench.motion().heading, bench.motion().travel.x, bench.motion().travel.z);
    }
    return hashes;
}

/// Of the state, the events, the objects, the standings, and what a bot would do next in each kart.
inline Hashes run(const RaceJob& job) {
    Result<Track> track = Track::build(job.track);
    if (!track) {
        return {};
    }
    const Result<Race> race = Race::create(job.setup, std::make_shared<const Track>(*std::move(track)));
    if (!race) {
        return {};
    }
    const RacingLine line{race->track()};
    std::vector<Driver> drivers;
    drivers.reserve(race->kart_count());
    for (std::size_t kart = 0; kart < race->kart_count(); ++kart) {
        drivers.emplace_back(*race, kart, static_cast<BotSkill>(kart % bot_skill_names.size()));
    }
    RaceState state = initial_state(*race);
    Events events;
    std::vector<GameObject> objects;
    Hashes hashes;
    for (const Row& row : job.rows) {
        step(*race, state, row, events);
        std::uint64_t& hash = hashes.emplace_back(hash_state(*race, state));
        for (const Event& event : events) {
            mix(hash, event.id(), event.other.value_or(nobody));
        }
        objects.clear();
        race->rules().list_objects(*race, state, {}, objects);
        for (const GameObject& object : objects) {
            mix(hash, object.id, object.position.x, object.position.y, object.position.z, object.heading);
        }
        for (const Standing& standing : standings(*race, state)) {
            const Input input = drivers[standing.kart].drive(*race, line, state);
            mix(hash, standing.kart, standing.time, standing.distance, input.x, input.y, input.buttons);
        }
    }
    return hashes;
}

}  // namespace kartstep::determinism
