#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "race/events.hpp"
#include "race/race.hpp"
#include "race/row.hpp"
#include "race/state.hpp"

namespace kartstep {

/// Something in a game's rules that would put clients out of step.
struct RollbackFault {
    enum class Kind : std::uint8_t {
        out_of_range,       ///< A snapshot of the state would be refused.
        not_described,      ///< A member of the rules' state is missing from its `describe`.
        not_restored,       ///< The race goes otherwise from a snapshot, with rules that are made afresh.
        not_deterministic,  ///< It goes otherwise from a copy of the state.
    };

    Kind kind = Kind::out_of_range;
    std::uint32_t tick = 0;  ///< Of the state in which it shows.
    std::string message;     ///< Names the tick and the field, and says what to look for.
};

/// Rolls back every tick of a race, as clients do, and compares. A race takes about 20 times as long.
class RollbackCheck {
public:
    /// `race` must outlive it. Throws `InputError` if the race's rules cannot be made again.
    explicit RollbackCheck(const Race& race);

    /// Give it each row from the first, with what `step` made of it. Stop at the first fault.
    [[nodiscard]] std::optional<RollbackFault> add(const Row& row, const RaceState& after,
                                                   const Events& events);

private:
    struct Tick {
        RaceState before;
        RaceState restored;  ///< `before`, by way of a snapshot.
        Row row;
        RaceState after;
        std::vector<Event> events;
    };

    /// Makes `state` the one from which the next tick starts.
    [[nodiscard]] std::optional<RollbackFault> take_snapshot(const RaceState& state);
    [[nodiscard]] std::optional<RollbackFault> roll_back(std::size_t depth, RollbackFault::Kind kind) const;
    [[nodiscard]] std::optional<RollbackFault> run_again(const Tick& tick, RaceState& state,
                                                         RollbackFault::Kind kind) const;

    const Race* race_;
    Race newcomer_;  ///< The race as one who joins makes it.
    RaceState state_;
    RaceState restored_;
    std::deque<Tick> recent_;
    std::vector<Tick> old_;
};

}  // namespace kartstep
