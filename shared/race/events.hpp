#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "track/track_data.hpp"
#include "track/work.hpp"

namespace kartstep {

enum class EventKind : std::uint8_t {
    lap,         ///< `value` is the number of laps done.
    finish,      ///< Comes with the last lap's event.
    pickup,      ///< `value` is the index of the track's pickup; the first, if the kart took several.
    item_used,   ///< `value` is a kind of the rules'; in the classic game, a `PickupKind`.
    wall_touch,  ///< The kart began to touch a wall.
    crash,       ///< It met one hard enough for its model to call it a crash.
    kart_touch,  ///< It began to touch other karts; `value` is one of them.
    spin_out,
    respawn,
    command,     ///< The row had one for the kart; `value` is its `CommandKind`.
    item_ready,  ///< Its roulette stopped. Here and in the next three, `value` is a kind of the rules'.
    hit,         ///< `other` is the kart that did it, if one did.
    blocked,     ///< A shield or the grace stopped such a hit.
    blast,       ///< Something of the kart's blew up.
    score,       ///< `value` is the points gained, as 16 signed bits.
    eliminated,
    game,  ///< A studio's own, with a `value` that its rules define.
};
inline constexpr std::array<std::string_view, 17> event_names{
    "lap",        "finish",   "pickup",  "item_used",  "wall_touch", "crash",
    "kart_touch", "spin_out", "respawn", "command",    "item_ready", "hit",
    "blocked",    "blast",    "score",   "eliminated", "game"};

struct Event {
    std::uint32_t tick = 0;  ///< Of the row that caused it.
    std::uint8_t kart = 0;
    EventKind kind = EventKind::lap;
    std::uint16_t value = 0;
    std::uint8_t repeat = 0;            ///< How many events of the tick before it are alike in all the above.
    std::optional<std::uint8_t> other;  ///< A second kart.

    /// Unique within a race, and the same whenever the tick is simulated again with the same outcome.
    [[nodiscard]] constexpr std::uint64_t id() const {
        static_assert(ticks_max < 1U << 19 && karts_max < 1U << 5);
        const std::uint64_t second = other ? *other % karts_max + 1 : 0;
        return std::uint64_t{repeat} << 56 | second << 51 | std::uint64_t{tick} << 32 |
               std::uint64_t{kart} << 24 | std::uint64_t{static_cast<std::uint8_t>(kind)} << 16 | value;
    }

    friend constexpr bool operator==(Event, Event) = default;
};

/// One tick's events. Any beyond the first 255 are dropped; no state depends on them.
class Events {
public:
    void clear() {
        count_ = 0;
        work_ = {};
    }

    void add(Event event) {
        for (const Event& earlier : *this) {
            event.repeat = static_cast<std::uint8_t>(event.repeat + (earlier.id() == event.id() ? 1 : 0));
        }
        if (count_ < events_.size()) {
            events_[count_++] = event;
        }
    }

    [[nodiscard]] const Event* begin() const { return events_.data(); }
    [[nodiscard]] const Event* end() const { return events_.data() + count_; }
    [[nodiscard]] std::size_t size() const { return count_; }

    /// What the tick cost, for all its karts. It is the same everywhere for a race run from its start; the
    /// first ticks after `restore_state` may count a little more or less.
    [[nodiscard]] std::uint64_t work() const { return work_.units(); }
    /// Where the step counts that.
    [[nodiscard]] Work& meter() { return work_; }

private:
    std::array<Event, 255> events_{};
    std::size_t count_ = 0;
    Work work_;
};

/// Adds the events of one kart in one tick.
struct KartEvents {
    Events& events;
    std::uint32_t tick;
    std::size_t kart;

    [[nodiscard]] Work& meter() const { return events.meter(); }

    void add(EventKind kind, std::size_t value = 0, std::optional<std::uint8_t> other = {}) const {
        events.add(
            {tick, static_cast<std::uint8_t>(kart), kind, static_cast<std::uint16_t>(value), 0, other});
    }
};

}  // namespace kartstep
