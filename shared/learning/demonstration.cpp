#include "learning/demonstration.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <utility>
#include <variant>

#include "base/paths.hpp"
#include "codec/error.hpp"
#include "codec/files.hpp"
#include "learning/action.hpp"
#include "learning/observation.hpp"
#include "replay/chunks.hpp"
#include "replay/reader.hpp"
#include "replay/track_shelf.hpp"

namespace kartstep::learning {
namespace {

[[noreturn]] void refuse_demonstration(const std::string& name, const Fault& fault) {
    throw InputError{name, fmt::format("{} ({})", verdict_name(fault.verdict), fault.reason)};
}

ReplayPlayer open_player(const std::filesystem::path& path) {
    ReplayReading reading = read_replay(read_file(path, replay_bytes_max));
    if (reading.fault && (reading.fault->verdict != Verdict::incomplete || !reading.replay)) {
        refuse_demonstration(path_text(path), *reading.fault);
    }
    const auto replay = std::make_shared<const Replay>(*std::move(reading.replay));
    TrackShelf shelf;
    auto prepared = prepare_race(*replay, shelf.own_tracks(), {}, shelf.tracks_beside(path));
    if (const Fault* const fault = std::get_if<Fault>(&prepared)) {
        refuse_demonstration(path_text(path), *fault);
    }
    return {replay, std::get<PreparedRace>(std::move(prepared))};
}

}  // namespace

Demonstration::Demonstration(const std::filesystem::path& path, Options options)
    : name_{path_text(path)},
      options_{options},
      player_{open_player(path)},
      observation_version_{observation_version_for(player_.race(), options.observation_version)} {}

std::uint32_t Demonstration::first_tick() const {
    return options_.countdown ? 0 : player_.race().setup().countdown_ticks;
}

std::size_t Demonstration::step_count() const {
    const std::size_t ticks = std::max<std::size_t>(replay().rows.size(), first_tick()) - first_tick();
    return (ticks + options_.ticks_per_step - 1) / options_.ticks_per_step;
}

void Demonstration::play(std::span<const std::size_t> karts, std::span<float> observations,
                         std::span<std::int32_t> actions, std::span<bool> active) {
    const Observer observer{player_.race().track()};
    const std::size_t values = karts.size() * observation_size(observation_version_);
    auto action = actions.begin();
    auto flag = active.begin();
    std::size_t step = 0;
    player_.seek(0);
    for (; const Row* const row = player_.next_row(); player_.advance()) {
        const RaceState& state = player_.state();
        if (state.tick != first_tick() + step * options_.ticks_per_step) {
            continue;
        }
        observer.observe(player_.race(), state, karts, observations.subspan(step++ * values, values));
        for (const std::size_t kart : karts) {
            action = std::ranges::copy(raw_action(row->inputs[kart]), action).out;
            *flag++ = !state.karts[kart].is_out();
        }
    }
    if (const std::optional<Fault>& fault = player_.over_budget()) {
        refuse_demonstration(name_, *fault);
    }
    if (player_.first_mismatch() || step != step_count()) {
        throw InputError{name_, fmt::format("by tick {} the inputs no longer give the race that was recorded",
                                            player_.first_mismatch().value_or(player_.state().tick))};
    }
}

}  // namespace kartstep::learning
