#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "client/notices.hpp"
#include "client/predictor.hpp"
#include "report/json.hpp"

namespace kartstep {

/// What prediction made of a game's items, for one client or summed over several.
struct ItemFigures {
    struct Hits {
        std::uint64_t predicted = 0;
        std::uint64_t cancelled = 0;  ///< The server had no such hit within half a second.
        std::uint64_t retimed = 0;    ///< It had, but at another tick.
    };

    /// How many of the own karts' uses took each number of ticks to show; 1 is the next predicted tick.
    std::map<std::uint32_t, std::uint64_t> delays;
    Hits own_hits;  ///< Taken by the own karts.
    Hits other_hits;

    void set_keys(Json& json) const;
    [[nodiscard]] std::string text() const;
};

/// Follows one client's items from the button to its prediction, and predicted hits to the server's word.
class ItemMeter {
public:
    /// After each predicted tick, and after each correction.
    void look(const Predictor& predictor);
    void hear(const notice::RaceEvent& notice);

    void add_to(ItemFigures& figures) const;

private:
    struct Seat {
        bool is_own = false;
        bool button_down = false;
        std::uint32_t button_tick =
            0;  ///< Of the row that last pressed or released it: a game may act on either.
        std::uint16_t items_used = 0;
    };

    std::array<Seat, karts_max> seats_{};  ///< By kart.
    std::uint32_t tick_ = 0;
    std::vector<std::uint32_t> delays_;
    std::vector<Event> predicted_;  ///< Each hit as it was first foreseen.
    std::vector<Event> confirmed_;
};

}  // namespace kartstep
