#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "client/input_clock.hpp"
#include "client/predictor.hpp"
#include "net/connection.hpp"

namespace kartstep {

/// A session's part in one race: it takes each `Down`, says when an input is wanted, and sends each `Up`.
class RaceClient {
public:
    /// The references must outlive it.
    RaceClient(RaceNumber number, Race race, std::vector<std::uint8_t> karts, bool strict,
               Connection& connection, NoticeQueue& notices, ClientStatistics& statistics);

    void handle_down(Instant now, const Down& down);
    [[nodiscard]] std::optional<Problem> handle_snapshot(const message::Snapshot& snapshot);
    void handle_timeout(Instant now);
    void submit(Instant now, std::span<const Input> inputs);
    /// No input is wanted for this tick or any later.
    void end_at(std::uint32_t tick) { end_ = tick; }

    [[nodiscard]] Instant next_input_time() const;
    /// See `ClientSession::input_clock`.
    [[nodiscard]] std::optional<double> input_clock(Instant now) const;
    [[nodiscard]] Instant next_deadline() const { return std::min(next_input_time(), next_up_); }

    [[nodiscard]] RaceNumber number() const { return number_; }
    [[nodiscard]] Predictor& predictor() { return predictor_; }
    [[nodiscard]] const Predictor& predictor() const { return predictor_; }

private:
    using OwnInputs = std::array<Input, seats_max>;

    /// When the input for a tick left as the newest of its datagram.
    struct Departure {
        std::uint32_t tick = 0;
        std::optional<Instant> time;  ///< Empty if it did so twice, since either may be the one that arrives.
    };

    void follow_server_clock(Instant now, const Down& down);
    void take_acknowledgement(const Down& down);
    void take_rows(const Down& down);
    void remember(std::span<const Input> inputs);
    void send_up(Instant now);
    [[nodiscard]] Duration idle_up_period() const;
    [[nodiscard]] OwnInputs& own_inputs(std::uint32_t tick) { return inputs_[tick % inputs_.size()]; }

    RaceNumber number_;
    bool strict_;
    Connection* connection_;
    ClientStatistics* statistics_;
    Predictor predictor_;
    std::uint32_t end_ = ticks_max;
    bool snapshot_requested_ = false;

    std::optional<std::int64_t> server_tick_;  ///< The furthest that its clock is known to have got.
    std::optional<InputClock> clock_;          ///< Only for a player in a room that runs in real time.
    Duration shortest_round_trip_ = Duration::max();

    std::array<OwnInputs, history_ticks> inputs_{};
    std::array<Departure, history_ticks> departures_{};
    // Each of these four is one past the newest tick.
    std::uint32_t inputs_submitted_ = 0;
    std::uint32_t inputs_sent_ = 0;
    std::uint32_t inputs_acknowledged_ = 0;
    std::uint32_t rows_reported_ = 0;
    Instant last_input_due_;
    Instant last_down_;
    Instant next_up_ = never;
};

}  // namespace kartstep
