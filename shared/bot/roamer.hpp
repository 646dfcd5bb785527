#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "bot/arena_map.hpp"
#include "bot/navigator.hpp"
#include "bot/sight.hpp"
#include "math/random.hpp"
#include "race/race.hpp"
#include "race/state.hpp"

namespace kartstep {

/// Decides where a bot goes in an arena.
class Roamer {
public:
    void glance(const Sight& sight, const ArenaMap& map, Random& random);

    /// The kart has come to a stop against something.
    void note_blockage(const Track& track, const Body& body, std::uint32_t tick);

    [[nodiscard]] const Navigator& navigator() const { return navigator_; }
    /// It is after a rival, or the goal that the rules give.
    [[nodiscard]] bool is_chasing() const { return chasing_; }
    /// It has tried several ways, and got nowhere.
    [[nodiscard]] bool is_trapped() const;

private:
    /// A place to drive to.
    struct Errand {
        Vec3 ground;
        std::optional<std::uint32_t> object;  ///< The id of what it fetches there.
        std::uint32_t start_tick = 0;
        bool gets_away = false;  ///< From where it has lingered.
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
    [[nodiscard]] Vec3 choose_goal(const Sight& sight, const ArenaMap& map, Random& random);
    /// Where to drive at the rival that it hunts, if it has a weapon and there is one.
    [[nodiscard]] std::optional<Vec3> hunt(const Sight& sight);
    [[nodiscard]] bool is_over(const Errand& errand, const Sight& sight) const;
    [[nodiscard]] static Errand draw_errand(const Sight& sight, const ArenaMap& map, bool gets_away,
                                            Random& random);

    Navigator navigator_;
    std::optional<Errand> errand_;
    std::optional<std::size_t> quarry_;
    std::uint32_t blockage_tick_ = 0;  ///< When it last gave up a way that was blocked; 0 for never.
    bool chasing_ = false;
    bool wanted_box_ = false;
    Stay lingering_;
    Stay stalled_;
    Stay cornered_;
    Stay pinned_;
};

}  // namespace kartstep
