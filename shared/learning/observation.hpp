#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "race/race.hpp"
#include "race/state.hpp"

namespace kartstep::learning {

class WallMap;

/// A run of an observation's values. docs/python.md gives their meanings and units.
struct ObservationPart {
    std::string_view name;
    std::size_t size = 0;
    float low = -1;  ///< Values are clamped to this range.
    float high = 1;
    int first_version = 1;  ///< The first version of the layout that has it.
};

/// In order. A trained policy depends on every value, so a released part never changes. A new one goes last,
/// with the next version.
inline constexpr std::array<ObservationPart, 27> observation_parts{{
    {"speed", 1, -4, 4},
    {"slip", 1},
    {"climb", 1, -4, 4},
    {"tilt", 2},
    {"surface", 6, 0},
    {"contact", 2, 0},
    {"road", 4, -4, 4},
    {"road_ahead", 32, -4, 4},
    {"walls", 8, 0},
    {"karts", 20},
    {"pickup", 5},
    {"slick", 3},
    {"item", 3, 0, 2},
    {"model", 6},
    {"controls", 5},
    {"race", 5, 0},
    {"held", 12, 0, 4, 2},
    {"effects", 8, -1, 4, 2},
    {"item_boxes", 18, -4, 4, 2},
    {"collectibles", 18, -4, 4, 2},
    {"dangers", 36, -4, 4, 2},
    {"props", 27, -4, 4, 2},
    {"rivals", 40, -4, 4, 2},
    {"team_mates", 30, -4, 4, 2},
    {"game", 12, -10, 10, 2},
    {"goal", 3, -4, 4, 2},
    {"flight", 4, -4, 4, 2},
}};

inline constexpr int observation_version_latest = observation_parts.back().first_version;

[[nodiscard]] constexpr std::size_t observation_size(int version) {
    std::size_t size = 0;
    for (const ObservationPart& part : observation_parts) {
        size += part.first_version <= version ? part.size : 0;
    }
    return size;
}

/// `asked`, or without it the earliest version that shows all that matters in the race. Throws `InputError`
/// if there is no such version, or if it does not show that.
[[nodiscard]] int observation_version_for(const Race& race, std::optional<int> asked);

/// Tells what a kart's driver sees. It keeps nothing between calls, so a client's predicted state does as
/// well as a local race's, and threads and races on one track may share it.
class Observer {
public:
    /// Takes milliseconds, to index the walls.
    explicit Observer(const Track& track);

    /// A row for each of `karts`, whose size is that of a version and chooses it. `race` must be on that
    /// track.
    void observe(const Race& race, const RaceState& state, std::span<const std::size_t> karts,
                 std::span<float> rows) const;

    [[nodiscard]] const WallMap& walls() const;

private:
    struct Survey;

    std::shared_ptr<const Survey> survey_;
};

/// As in `standings`, from 1.
[[nodiscard]] int place_of(const Race& race, const RaceState& state, std::size_t kart);

}  // namespace kartstep::learning
