#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>

#include "net/time.hpp"
#include "server/rooms/workload.hpp"

namespace kartstep {

/// Decides whether a shard's thread can take another room. A room costs little until it races, so this goes
/// by the load that the thread will have when all its rooms do, at what their work has lately cost it.
class Capacity {
public:
    /// Of the thread's time. The rest is for waking, for catching up after a stall, and for error.
    static constexpr std::int64_t full_percent = 80;
    /// A full thread stays so until its load is under this.
    static constexpr std::int64_t free_percent = 72;

    /// Since the thread started.
    struct Totals {
        Duration processor_time{};
        std::uint64_t kart_ticks = 0;
        std::uint64_t datagrams_sent = 0;
    };

    /// `stride_limit` is the `Pacer`'s, which a thread reaches before it is full.
    Capacity(Instant now, std::uint8_t stride_limit);

    /// The thread worked from `start` to `end`.
    void note_work(Instant start, Instant end, const Totals& totals);
    /// Call it after anything that may have opened or closed a room.
    void plan_for(const Workload& workload);

    /// The share of the thread's time that the workload will take.
    [[nodiscard]] std::int64_t load_percent() const { return load_percent_; }
    [[nodiscard]] bool is_full() const { return is_full_; }

private:
    void measure(Duration elapsed, const Totals& done);

    std::int64_t stride_limit_;
    Instant window_start_;
    Duration worked_{};
    Totals totals_;  ///< At the window's start.
    /// What work costs here, in percent of its reference cost: in the latest windows, and their median, which
    /// the one or two windows of a stall cannot move.
    std::array<std::int64_t, 5> costs_{100, 100, 100, 100, 100};
    std::size_t oldest_cost_ = 0;
    std::int64_t cost_percent_ = 100;
    std::int64_t load_percent_ = 0;
    bool is_full_ = false;
};

}  // namespace kartstep
