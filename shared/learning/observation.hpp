#pragma once

#include <array>
#include <cstddef>
#include <memory>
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
    int since = 1;  ///< The first version of the layout that has it.
};

/// In order. A trained policy depends on every value, so a released part never changes. A new one goes last,
/// with the next version, and Python cuts it off for those who ask for an earlier one.
inline constexpr std::array<ObservationPart, 16> observation_parts{{{"speed", 1, -4, 4},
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
                                                                    {"race", 5, 0}}};

inline constexpr std::size_t observation_size = [] {
    std::size_t size = 0;
    for (const ObservationPart& part : observation_parts) {
        size += part.size;
    }
    return size;
}();

/// Tells what a kart's driver sees. It keeps nothing between calls, so a client's predicted state does as
/// well as a local race's, and threads and races on one track may share it.
class Observer {
public:
    /// Takes milliseconds, to index the walls.
    /// Throws `InputError` for an arena.
    explicit Observer(const Track& track);

    /// `race` must be on that track.
    void observe(const Race& race, const RaceState& state, std::size_t kart,
                 std::span<float, observation_size> values) const;

    [[nodiscard]] const WallMap& walls() const;

private:
    struct Survey;

    std::shared_ptr<const Survey> survey_;
};

/// As in `standings`, from 1.
[[nodiscard]] int place_of(const Race& race, const RaceState& state, std::size_t kart);

}  // namespace kartstep::learning
