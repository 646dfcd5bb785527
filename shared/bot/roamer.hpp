#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "bot/arena_map.hpp"
#include "bot/navigator.hpp"
#include "math/random.hpp"
#include "race/race.hpp"
#include "race/state.hpp"

namespace kartstep {

/// Decides where a bot goes in an arena.
class Roamer {
public:
    void glance(const Race& race, const ArenaMap& map, const RaceState& state, std::size_t kart,
                Random& random);

    /// The kart has come to a stop against something.
    void note_blockage(const Track& track, const Body& body, std::uint32_t tick);

    [[nodiscard]] const Navigator& navigator() const { return navigator_; }
    /// It has tried several ways, and got nowhere.
    [[nodiscard]] bool is_trapped() const;

private:
    /// A place to drive to.
    struct Errand {
        Vec3 ground;
        std::optional<std::size_t> pickup;  ///< The one that is there.
        std::uint32_t start_tick = 0;
    };

    /// What has happened since the kart came near one place.
    struct Stay {
        Vec3 place;
        int glances = 0;
        int glances_off_map = 0;
        int blockages = 0;

        void count(Vec3 position, Fixed radius, bool off_map);
    };

    /// The point to drive at. It is asked for at every glance, so it may move.
    [[nodiscard]] Vec3 choose_goal(const Race& race, const ArenaMap& map, const RaceState& state,
                                   const KartState& kart, Random& random);
    [[nodiscard]] bool is_over(const Errand& errand, const Race& race, const RaceState& state,
                               const Body& body) const;
    [[nodiscard]] static Errand draw_errand(const Race& race, const ArenaMap& map, const RaceState& state,
                                            const KartState& kart, Random& random);

    Navigator navigator_;
    std::optional<Errand> errand_;
    Stay stalled_;
    Stay cornered_;
    Stay pinned_;
};

}  // namespace kartstep
