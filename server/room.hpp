#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "server/room_spec.hpp"
#include "server/rooms/match.hpp"
#include "server/rooms/status.hpp"

namespace kartstep {

/// A room as a game's server code sees it. Use it only during a call to a `RoomObserver`.
class Room {
public:
    [[nodiscard]] virtual const RoomSpec& spec() const = 0;
    [[nodiscard]] const std::string& id() const { return spec().id; }
    [[nodiscard]] virtual RoomPhase phase() const = 0;
    [[nodiscard]] virtual RaceNumber race_number() const = 0;
    [[nodiscard]] virtual std::size_t free_seats() const = 0;
    [[nodiscard]] virtual RoomStatus status() const = 0;
    /// These two exist from `on_start` to `on_finish`.
    [[nodiscard]] virtual const Match& match() const = 0;
    [[nodiscard]] virtual const Occasion& occasion() const = 0;

    /// As `Match::issue`; false too if no race is running.
    virtual bool issue(const Command& command) = 0;
    /// Sends a `message::Game`, reliably; to a spectator, after the room's delay. False if the data is longer
    /// than `game_message_bytes_max`, or the member is away or has fallen far behind with its messages.
    virtual bool send(MemberId member, ByteView data) = 0;
    /// Likewise to everyone who is there; false only if the data is too long.
    virtual bool broadcast(ByteView data) = 0;

protected:
    ~Room() = default;
};

/// Told what happens in a shard's rooms, as it happens and on the shard's thread, so it must be quick. It
/// must not throw, nor call the shard.
class RoomObserver {
public:
    virtual ~RoomObserver() = default;

    virtual void on_open(Room& /*room*/) {}
    /// `returning` if it takes back seats that it had.
    virtual void on_join(Room& /*room*/, const MemberInfo& /*member*/, bool /*returning*/) {}
    /// Once for each `on_join`. The close's text may be the client's own.
    virtual void on_leave(Room& /*room*/, const MemberInfo& /*member*/, const Close& /*close*/) {}
    /// The data is the client's own: any bytes, up to `game_message_bytes_max`.
    virtual void on_message(Room& /*room*/, const MemberInfo& /*member*/, ByteView /*data*/) {}
    virtual void on_start(Room& /*room*/) {}
    /// After each row, the last included. `room.match()` has the row, its events and the state.
    virtual void on_row(Room& /*room*/) {}
    /// Once for each `on_start`: the race is over, or has been stopped.
    virtual void on_finish(Room& /*room*/, const std::shared_ptr<const RaceRecord>& /*record*/) {}
    /// The last call for the room.
    virtual void on_close(Room& /*room*/, const Close& /*close*/) {}
};

/// Passes every call to several observers in turn, such as a recorder and a game. They must outlive it.
class ObserverGroup final : public RoomObserver {
public:
    explicit ObserverGroup(std::vector<RoomObserver*> observers) : observers_{std::move(observers)} {}

    void on_open(Room& room) override { tell(&RoomObserver::on_open, room); }
    void on_join(Room& room, const MemberInfo& member, bool returning) override {
        tell(&RoomObserver::on_join, room, member, returning);
    }
    void on_leave(Room& room, const MemberInfo& member, const Close& close) override {
        tell(&RoomObserver::on_leave, room, member, close);
    }
    void on_message(Room& room, const MemberInfo& member, ByteView data) override {
        tell(&RoomObserver::on_message, room, member, data);
    }
    void on_start(Room& room) override { tell(&RoomObserver::on_start, room); }
    void on_row(Room& room) override { tell(&RoomObserver::on_row, room); }
    void on_finish(Room& room, const std::shared_ptr<const RaceRecord>& record) override {
        tell(&RoomObserver::on_finish, room, record);
    }
    void on_close(Room& room, const Close& close) override { tell(&RoomObserver::on_close, room, close); }

private:
    template <class Call, class... Arguments>
    void tell(Call call, Room& room, const Arguments&... arguments) {
        for (RoomObserver* const observer : observers_) {
            (observer->*call)(room, arguments...);
        }
    }

    std::vector<RoomObserver*> observers_;
};

}  // namespace kartstep
