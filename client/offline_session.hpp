#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "client/local_players.hpp"
#include "client/local_session.hpp"
#include "replay/replay.hpp"

namespace kartstep {

struct OfflineRace {
    Race race;
    std::size_t seats = 1;         ///< Seat 0 drives kart 0, and so on; 0 to watch.
    std::vector<BotSkill> bots{};  ///< By kart, for those without a seat. Karts beyond its end get experts.
    Occasion occasion{};           ///< The players' names, and what else its replay says.
};

/// A race between local players and bots.
class OfflineSession final : public LocalSession {
public:
    /// It marks the seats' karts `is_player`, if the physics has that. `players` must outlive it.
    /// Throws `InputError` for more seats than karts, or than `seats_max`.
    OfflineSession(OfflineRace plan, LocalPlayers& players);

    [[nodiscard]] CurrentRace current_race() const override;
    /// A `.ksr` file of the race so far, with the track inside unless it is built in.
    [[nodiscard]] Bytes encode_replay() const;

private:
    const Events& advance() override;

    OfflineRace plan_;
    LocalPlayers* players_;
    std::vector<std::uint8_t> karts_;
    RowFiller filler_;
    RaceState state_;
    Timing timing_{plan_.race};
    Events events_;
    std::vector<Row> rows_;
};

}  // namespace kartstep
