#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "net/connection.hpp"
#include "net/messages.hpp"
#include "server/rooms/timeline.hpp"

namespace kartstep {

[[nodiscard]] inline SharedBytes shared_message(const Message& message) {
    return std::make_shared<const Bytes>(encode(message));
}

/// A race as some members may see it: live, or after the spectators' delay.
struct RaceView {
    RaceNumber number;
    const Race& race;
    const Timeline& timeline;
    std::int32_t
        clock;  ///< Ticks that have passed: negative before the first row, and it runs on after the last.
};

/// Codes each run of rows once, however many members need it.
class CodedRows {
public:
    struct Run {
        const Timeline* timeline = nullptr;
        std::uint32_t first = 0;
        std::uint32_t end = 0;
        std::size_t size = 0;
        std::array<std::uint8_t, coded_rows_bytes_max> bytes;
    };

    /// Needed whenever a timeline may have changed.
    void forget() { count_ = 0; }
    /// As many rows as fit, from one that the timeline holds. It lasts until the next call.
    [[nodiscard]] const Run& from(const RaceView& view, std::uint32_t first);

private:
    std::array<Run, karts_max> runs_;
    std::size_t count_ = 0;
};

/// One race on its way to one connection.
struct Feed {
    /// However often a client asks.
    static constexpr Duration snapshot_period_min = std::chrono::milliseconds{250};

    /// Sends one if the client has asked or is too far behind, and says whether it did.
    bool send_snapshot(Instant now, Connection& connection, const RaceView& view);
    void send_rows(Instant now, Connection& connection, const RaceView& view, CodedRows& coded,
                   std::uint8_t stride) const;

    bool loaded = false;  ///< Nothing is sent before.
    bool wants_snapshot = false;
    bool outcome_sent = false;
    std::uint8_t rollback_depth = 0;
    std::uint32_t rows_acknowledged = 0;
    std::uint32_t next_row = 0;  ///< It has the rows before this, or a snapshot is on its way.
    std::uint32_t inputs_received = 0;
    Duration lead{};
    Instant next_snapshot = Instant::min();
    std::weak_ptr<const Bytes> last_snapshot;
};

}  // namespace kartstep
