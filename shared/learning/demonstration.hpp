#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "replay/player.hpp"

namespace kartstep::learning {

/// A replay as a learner would have met it. Its functions throw `InputError`.
class Demonstration {
public:
    struct Options {
        std::uint32_t ticks_per_step = 1;
        bool countdown = false;                  ///< The steps begin before it, and not at the signal.
        std::optional<int> observation_version;  ///< As for `observation_version_for`.
    };

    /// Its track must be built in, inside it or beside it.
    Demonstration(const std::filesystem::path& path, Options options);

    [[nodiscard]] const Replay& replay() const { return player_.replay(); }
    [[nodiscard]] int observation_version() const { return observation_version_; }
    [[nodiscard]] std::size_t step_count() const;

    /// Plays it through. For each step and each of `karts`, it writes what the driver saw, the raw action
    /// that followed, and whether the kart was not yet out.
    void play(std::span<const std::size_t> karts, std::span<float> observations,
              std::span<std::int32_t> actions, std::span<bool> active);

private:
    [[nodiscard]] std::uint32_t first_tick() const;

    std::string name_;
    Options options_;
    ReplayPlayer player_;
    int observation_version_;
};

}  // namespace kartstep::learning
