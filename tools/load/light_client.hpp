#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "client/input_clock.hpp"
#include "math/random.hpp"
#include "net/dialer.hpp"
#include "net/messages.hpp"
#include "net/row_history.hpp"

namespace kartstep {

/// What light clients have seen, summed over all of them.
struct LoadTally {
    std::uint64_t ticks_received = 0;
    std::uint64_t inputs_late = 0;  ///< Rows that the server made without the client's input, late or lost.
};

/// The rows of each race that is under way, by its id. Its clients share them, so only the first to hear of a
/// row decodes it.
using SharedRows = std::map<std::string, std::weak_ptr<RowHistory>>;

/// A player who speaks the whole protocol and weaves about, but simulates nothing: thousands fit on a core.
/// It has no socket or clock. Call `take_turn` at `next_turn`, which comes once a stride.
class LightClient {
public:
    /// `tally` and `races` must outlive it. `seed` picks its steering.
    LightClient(Instant now, SecretRandom secrets, std::uint64_t seed, LoadTally& tally, SharedRows& races);

    void handle_datagram(Instant now, ByteView datagram);
    void take_turn(Instant now);
    void leave(Instant now);

    [[nodiscard]] std::optional<Bytes> poll_datagram() { return dialer_.poll_datagram(); }
    [[nodiscard]] Instant next_turn() const { return next_turn_; }
    [[nodiscard]] const std::optional<Close>& closed() const { return dialer_.closed(); }
    [[nodiscard]] std::optional<ConnectionId> id() const {
        return dialer_.connection() ? std::optional{dialer_.connection()->id()} : std::nullopt;
    }
    /// How many players its room holds; 0 until the server has said.
    [[nodiscard]] std::size_t room_seats() const { return room_seats_; }
    [[nodiscard]] bool has_raced() const { return has_raced_; }

private:
    struct Sent {
        Input input;
        Instant at = never;  ///< When it left as the newest of its datagram, if it did.
    };
    struct Race {
        RaceNumber number = 1;
        std::size_t kart_count = 0;
        std::size_t kart = 0;
        std::shared_ptr<RowHistory> rows;
        /// Rows count from here. In a race that was under way, it is empty until the server has an input.
        std::optional<std::uint32_t> first_own_tick{};
        std::optional<Row> row_before_snapshot{};
        std::uint32_t rows_received = 0;
        std::uint32_t next_input = 0;
        std::uint32_t inputs_acknowledged = 0;
        std::optional<InputClock> clock{};
        std::optional<message::Outcome> outcome{};
        std::array<Sent, history_ticks> sent{};
    };

    [[nodiscard]] std::shared_ptr<RowHistory> rows_of(const std::string& race_id);
    void handle_message(Instant now, const Message& message);
    void handle_offer(Instant now, const message::Offer& offer);
    void handle_snapshot(Instant now, const message::Snapshot& snapshot);
    void handle_down(Instant now, const Down& down);
    void take_rows(const Down& down);
    void make_inputs(Instant now);
    void send_inputs(Instant now);
    void send(Instant now, const Message& message);
    [[nodiscard]] Input steer();

    Dialer dialer_;
    Random random_;
    LoadTally* tally_;
    SharedRows* races_;
    Instant next_turn_;
    std::size_t room_seats_ = 0;
    RaceNumber ready_for_ = 0;
    std::uint8_t stride_ = 1;
    bool strict_ = false;
    bool has_raced_ = false;
    int stick_ = 0;
    std::optional<Race> race_;
};

}  // namespace kartstep
