#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>

#include "net/reliable_channel.hpp"
#include "server/rooms/timeline.hpp"

namespace kartstep {

/// The race as it was some ticks ago, simulated a second time. Delayed spectators are served from this alone,
/// so nothing newer can reach them.
class DelayLine {
public:
    static constexpr std::size_t letters_max = 512;

    /// A game's message that waits with the rows.
    struct Letter {
        std::int32_t clock = 0;      ///< The live race's, when it was sent.
        std::optional<MemberId> to;  ///< Empty for every spectator.
        SharedBytes message;
    };

    /// `race` must outlive it.
    DelayLine(const Race& race, std::uint32_t delay_ticks, std::int32_t live_clock)
        : race_{&race},
          delay_{static_cast<std::int32_t>(delay_ticks)},
          clock_{live_clock - delay_},
          timeline_{race} {}

    void add(const Row& row) { rows_.push_back(row); }
    /// False if too many are waiting.
    [[nodiscard]] bool add(Letter letter);
    /// Applies the rows that are old enough.
    void follow(std::int32_t live_clock);
    /// Makes every letter due.
    void release_letters();
    [[nodiscard]] std::optional<Letter> poll_letter();

    [[nodiscard]] const Timeline& timeline() const { return timeline_; }
    [[nodiscard]] std::int32_t clock() const { return clock_; }

private:
    const Race* race_;
    std::int32_t delay_;
    std::int32_t clock_;
    Timeline timeline_;
    std::deque<Row> rows_;
    std::deque<Letter> letters_;
};

}  // namespace kartstep
