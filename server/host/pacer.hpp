#pragma once

#include <cstdint>

#include "net/time.hpp"

namespace kartstep {

/// Chooses a shard's stride, the ticks between datagrams, from how busy its thread is. Datagrams are most of
/// what a room costs, so a thread that thins them keeps time with more rooms than it otherwise could.
class Pacer {
public:
    static constexpr Duration window = std::chrono::milliseconds{250};
    /// Clients need this long to move their clocks after a change.
    static constexpr Duration settling_time = std::chrono::milliseconds{1500};

    Pacer(Instant now, std::uint8_t stride_limit)
        : stride_limit_{stride_limit}, window_start_{now}, changed_at_{now - settling_time} {}

    /// The thread worked from `start` to `end`.
    void note_work(Instant start, Instant end) {
        worked_ += end - start;
        const Duration elapsed = end - window_start_;
        if (elapsed < window) {
            return;
        }
        const std::int64_t percent = 100 * worked_ / elapsed;
        busy_windows_ = percent > busy_percent ? busy_windows_ + 1 : 0;
        // As if datagrams were the whole cost, which errs on the side of staying.
        const bool has_room = stride_ > 1 && percent * stride_ < busy_percent * (stride_ - 1);
        calm_windows_ = has_room ? calm_windows_ + 1 : 0;
        if (busy_windows_ >= busy_windows_min && stride_ < stride_limit_ &&
            end - changed_at_ >= settling_time) {
            change(end, stride_ + 1);
        } else if (calm_windows_ >= calm_windows_min) {
            change(end, stride_ - 1);
        }
        window_start_ = end;
        worked_ = {};
    }

    [[nodiscard]] std::uint8_t stride() const { return stride_; }

private:
    static constexpr std::int64_t busy_percent = 75;
    /// One busy window may be a stall rather than load.
    static constexpr int busy_windows_min = 2;
    static constexpr int calm_windows_min = 12;

    void change(Instant now, int stride) {
        stride_ = static_cast<std::uint8_t>(stride);
        changed_at_ = now;
        busy_windows_ = calm_windows_ = 0;
    }

    std::uint8_t stride_limit_;
    std::uint8_t stride_ = 1;
    Instant window_start_;
    Instant changed_at_;
    Duration worked_{};
    int busy_windows_ = 0;
    int calm_windows_ = 0;
};

}  // namespace kartstep
