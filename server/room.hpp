#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "codec/setup_codec.hpp"
#include "net/connection.hpp"
#include "net/messages.hpp"
#include "server/match.hpp"

namespace kartstep {

class Room;

/// Told what happens in rooms, as it happens. It must not call back into the server.
class RoomObserver {
public:
    virtual ~RoomObserver() = default;

    /// The name and the close's text are the client's own.
    virtual void on_join(const Room& /*room*/, const std::string& /*name*/) {}
    virtual void on_leave(const Room& /*room*/, const std::string& /*name*/, const Close& /*close*/) {}
    /// From here on the room has its `match` and `info`.
    virtual void on_start(const Room& /*room*/) {}
    /// After each row, the last included.
    virtual void on_row(const Room& /*room*/) {}
    /// The race is over or, if its state says otherwise, abandoned.
    virtual void on_finish(const Room& /*room*/) {}
};

struct RoomPlan {
    std::uint64_t number = 0;
    std::string race_id;
    Race race;
    std::vector<BotSkill> skills;  ///< As for `Match`.
    std::size_t seat_count = 1;    ///< The race starts when players have taken this many karts.
    Duration tick_phase{};         ///< Its ticks fall this long after whole periods of the clock.
    std::shared_ptr<const RacingLine> line;
    SharedBytes track_message;  ///< An encoded `message::TrackFile`.
};

/// One race and the connections that take part in it.
class Room {
public:
    enum class Phase : std::uint8_t { gathering, loading, racing, finished, closed };

    /// Then the race starts without those who are not ready.
    static constexpr Duration loading_time_max = std::chrono::seconds{120};
    /// Ticks before the first row, in which clients set their clocks and send their first inputs.
    static constexpr int lead_in_ticks = ticks_per_second;
    /// How long clients have to catch up with the end of the race.
    static constexpr Duration linger_time_max = std::chrono::seconds{15};

    /// `observer` must outlive the room.
    Room(RoomPlan plan, RoomObserver& observer) : plan_{std::move(plan)}, observer_{&observer} {}

    /// The seats asked for must be free. The room uses the connection until `leave`, or until it closes it.
    void join(Instant now, Connection& connection, const message::Join& join);
    void leave(Instant now, ConnectionId id, const Close& close);
    /// These two are for members only.
    void handle_message(Instant now, ConnectionId id, const Message& message);
    void handle_up(Instant now, ConnectionId id, const Up& up);
    void handle_timeout(Instant now);
    /// Ends a race that is under way, and closes the room and its connections.
    void close(Instant now, const Close& close);

    [[nodiscard]] Instant next_deadline() const;
    [[nodiscard]] Phase phase() const { return phase_; }
    [[nodiscard]] std::uint64_t number() const { return plan_.number; }
    [[nodiscard]] std::size_t free_seats() const;
    [[nodiscard]] const Match& match() const { return *match_; }
    [[nodiscard]] const RaceInfo& info() const { return info_; }

private:
    struct Member {
        ConnectionId id = 0;
        Connection* connection = nullptr;
        std::string name;
        Bytes karts;  ///< One for each seat, dealt when the room is full.
        bool track_sent = false;
        bool ready = false;
        bool wants_snapshot = false;
        std::uint32_t next_row = 0;  ///< It has the rows before this, or a snapshot is on its way.
        std::uint32_t inputs_received = 0;
        Duration lead{};
    };

    [[nodiscard]] Member& member(ConnectionId id);
    [[nodiscard]] Instant time_of(std::int64_t tick) const { return origin_ + duration_of_ticks(tick); }
    void broadcast(Instant now, const Message& message);
    void announce_seats(Instant now);
    void offer_race(Instant now);
    void start_if_ready(Instant now);
    void run_ticks(Instant now);
    void send_snapshot(Instant now, Member& member);
    void send_rows(Instant now, const Member& member);

    RoomPlan plan_;
    RoomObserver* observer_;
    Phase phase_ = Phase::gathering;
    Instant phase_ends_ = never;
    std::vector<Member> members_;
    RaceInfo info_;
    std::optional<Match> match_;
    Instant origin_;  ///< When row 0 is committed.
    std::int32_t next_tick_ = -lead_in_ticks;
};

}  // namespace kartstep
