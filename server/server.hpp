#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "net/listener.hpp"
#include "server/room.hpp"

namespace kartstep {

struct ServerSettings {
    Race race;                     ///< The first room's. Each later room adds one to the seed.
    std::vector<BotSkill> skills;  ///< One for each kart.
    std::size_t players = 1;       ///< Seats in a room: from one to all of the karts.
    std::uint64_t races = 0;       ///< How many to host; 0 for no end.
    std::size_t rooms_max = 1024;
    std::size_t connections_max = 4096;
    std::string name = "race";  ///< A race's id is this and its room's number.
    std::uint64_t secret = 0;   ///< Seeds connection ids.
};

/// An open server: it seats whoever comes, and opens another room whenever one fills.
/// The caller owns the socket and the clock, and drains `poll_datagram` after each handle call.
class Server {
public:
    /// `observer` must outlive the server.
    Server(ServerSettings settings, RoomObserver& observer);

    void handle_datagram(Instant now, const Address& from, ByteView datagram);
    void handle_timeout(Instant now);
    /// Abandons every race, and tells the clients why.
    void shut_down(Instant now);

    [[nodiscard]] std::optional<Datagram> poll_datagram() { return listener_.poll_datagram(); }
    [[nodiscard]] Instant next_deadline() const;
    /// Nobody has come yet, or a room is still waiting for players.
    [[nodiscard]] bool is_gathering() const;
    /// It has hosted all its races or been shut down, and no room is left.
    [[nodiscard]] bool done() const { return !has_races_left() && rooms_.empty(); }

private:
    using RoomNumber = std::uint64_t;

    struct HostedRoom {
        Room room;
        Instant deadline = never;  ///< As entered in the schedule.
    };

    [[nodiscard]] bool has_races_left() const;
    void route_arrivals(Instant now);
    void route_message(Instant now, Connection& connection, Room* room, const Bytes& bytes);
    void seat(Instant now, Connection& connection, const message::Join& join);
    [[nodiscard]] Room& open_room();
    [[nodiscard]] Room* room_of(ConnectionId id);
    /// Reschedules a room that has just been called, or removes it if it has closed.
    void settle(const Room& room);

    ServerSettings settings_;
    RoomObserver* observer_;
    std::shared_ptr<const RacingLine> line_;
    SharedBytes track_message_;
    Listener listener_;
    std::map<RoomNumber, HostedRoom> rooms_;
    std::map<ConnectionId, RoomNumber> memberships_;
    std::set<std::pair<Instant, RoomNumber>> schedule_;
    RoomNumber rooms_opened_ = 0;
    bool shut_down_ = false;
};

}  // namespace kartstep
