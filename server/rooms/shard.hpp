#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "codec/secret_random.hpp"
#include "net/connection.hpp"
#include "server/room.hpp"
#include "server/rooms/budgets.hpp"
#include "server/rooms/shard_settings.hpp"
#include "server/rooms/workload.hpp"

namespace kartstep {

struct Application;
struct MemberConnection;
class HostedRoom;
class RoomTable;
template <class Entry>
class ConnectionTable;

/// Why `create_room` refused.
struct RoomRefusal {
    enum class Reason : std::uint8_t { bad_spec, id_taken, server_full, draining, overloaded };

    Reason reason = Reason::bad_spec;
    std::string message;
};

/// Rooms and their connections, on one thread. The caller owns the socket and the clock, and drains
/// `poll_datagram` after each call that takes the time.
class Shard {
public:
    /// `budgets` and `observer` must outlive the shard. Throws `InputError` if the settings break a rule.
    Shard(ShardSettings settings, Budgets& budgets, RoomObserver& observer, SecretRandom random);
    /// Its rooms point at it.
    Shard(const Shard&) = delete;
    Shard& operator=(const Shard&) = delete;
    ~Shard();

    /// Seats the client, or tells it why not.
    void admit(Instant now, const Admission& admission);
    void handle_datagram(Instant now, const Datagram& datagram);
    /// The same for each, but quicker on a busy server: their cache misses overlap.
    void handle_datagrams(Instant now, std::span<const Datagram> datagrams);
    /// Has rows and inputs travel only every so many ticks, from 1 to `stride_max`, which saves most of their
    /// cost and adds that much delay. Rows are committed as before.
    void set_stride(std::uint8_t ticks);
    /// While it is set, no room opens and no spectator enters. Open rooms still fill, and players come back.
    void set_overloaded(bool overloaded) { overloaded_ = overloaded; }
    /// Runs at most `rooms_max` of the rooms that are due, so that a caller with many can send and receive
    /// between them. `next_deadline` says whether more are.
    void handle_timeout(Instant now, std::size_t rooms_max = SIZE_MAX);

    [[nodiscard]] std::optional<Datagram> poll_datagram();
    /// All at once, without allocating. They last until the next call that takes the time.
    [[nodiscard]] std::span<const Datagram> poll_datagrams();
    [[nodiscard]] Instant next_deadline() const;

    /// Empty on success. The id must belong to this shard: see `shard_of_room`.
    [[nodiscard]] std::optional<RoomRefusal> create_room(Instant now, RoomSpec spec);
    /// Stops its race. `text` is for the players. False if there is no such room.
    bool close_room(Instant now, std::string_view id, std::string_view text = "the room was closed");
    /// Ends the room's lobby, whoever is missing or not ready. False unless it has one, with a player in it.
    bool start_race(Instant now, std::string_view id);
    /// Stops the room's race, which a cup scores as it stands, and lets the room go on. False if none runs.
    bool end_race(Instant now, std::string_view id, std::string_view text = "the race was ended");
    /// The member's seat secret and token no longer work in that room. False if there is no such member.
    bool kick(Instant now, std::string_view room, MemberId member,
              std::string_view text = "you were removed from the room");
    /// Running races go on, and their players may come back to them. Every other room closes, and none opens.
    void drain(Instant now);
    /// Stops every race, and tells the clients why.
    void shut_down(Instant now);

    [[nodiscard]] std::optional<RoomStatus> room_status(std::string_view id) const;
    /// In the order of their ids.
    [[nodiscard]] std::vector<RoomStatus> room_statuses() const;
    [[nodiscard]] const ShardStatistics& statistics() const { return statistics_; }
    [[nodiscard]] const PacketStatistics& packet_statistics() const;
    [[nodiscard]] const Workload& workload() const;
    /// A quick-match room has a seat free.
    [[nodiscard]] bool is_gathering() const;
    [[nodiscard]] bool is_draining() const { return draining_; }
    /// It has no room and will open none: it is draining, or the server has hosted all its races.
    [[nodiscard]] bool done() const;

private:
    [[nodiscard]] std::optional<Close> enter_room(Instant now, MemberConnection& connection,
                                                  const Applicant& applicant);
    [[nodiscard]] std::variant<HostedRoom*, Close> room_for(Instant now, const Application& application,
                                                            VersionRange physics);
    [[nodiscard]] std::variant<HostedRoom*, Close> open_quick_room(Instant now);
    [[nodiscard]] std::variant<HostedRoom*, Close> open_private_room(Instant now,
                                                                     const Application& application,
                                                                     VersionRange physics);
    [[nodiscard]] std::variant<HostedRoom*, Close> named_room(Instant now, const Application& application);
    [[nodiscard]] std::variant<HostedRoom*, RoomRefusal> open(Instant now, RoomSpec spec, bool quick_match,
                                                              PrivateRooms::Lease private_lease = {});
    void receive(Instant now, MemberConnection& connection, const Datagram& datagram);
    void leave_if_closed(Instant now, const MemberConnection& connection);
    /// Needed after each call to a room. It destroys one that has closed.
    void refile(const HostedRoom& room);

    ShardSettings settings_;
    Budgets* budgets_;
    RoomObserver* observer_;
    ShardStatistics statistics_;
    bool draining_ = false;
    bool overloaded_ = false;
    std::uint64_t quick_names_ = 0;
    // By pointer, so that a game that includes this header sees nothing of rooms' insides.
    std::unique_ptr<ConnectionTable<MemberConnection>> connections_;
    std::unique_ptr<RoomTable> rooms_;
    SecretRandom random_;
};

}  // namespace kartstep
