#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "net/listener.hpp"
#include "server/room.hpp"
#include "server/rooms/budgets.hpp"
#include "server/rooms/workload.hpp"

namespace kartstep {

struct ShardSettings {
    /// The rules of the rooms that open for those who name none, each with one more than the last as its
    /// seed. Its id is not used. Without it there are no quick matches.
    std::optional<RoomSpec> quick_match{};
    Limits limits{};
    Rate packets = ListenerSettings{}.packets;  ///< Of one connection.
    std::string name = "race";                  ///< A race's id is this, of up to 64 bytes, and a number.
    std::size_t index = 0;
    std::size_t count = 1;
    /// Milliseconds since 1970, for `Occasion::started_at`.
    std::function<std::int64_t()> date_ms{};
};

/// Goes with `overloaded`, to a client or to whoever asked for a room.
inline constexpr const char* overloaded_text = "the server has all the races that it can keep on time";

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
    ~Shard();

    /// Seats the client, or tells it why not.
    void admit(Instant now, const Admission& admission);
    void handle_datagram(Instant now, const Datagram& datagram);
    /// The same for each, but quicker on a busy server: it waits for memory once for every few dozen.
    void handle_datagrams(Instant now, std::span<const Datagram> datagrams);
    /// Has rows and inputs travel only every so many ticks, from 1 to `stride_max`, which saves most of their
    /// cost and adds that much delay. Rows are committed as before.
    void set_stride(std::uint8_t ticks);
    /// While it is set, no room opens and no spectator enters. Open rooms still fill, and players come back.
    void set_overloaded(bool overloaded);
    /// Runs at most `rooms_max` of the rooms that are due, so that a caller with many can send and receive
    /// between them. `next_deadline` says whether more are.
    void handle_timeout(Instant now, std::size_t rooms_max = SIZE_MAX);

    [[nodiscard]] std::optional<Datagram> poll_datagram();
    [[nodiscard]] Instant next_deadline() const;

    /// Empty on success. The id must belong to this shard: see `shard_of_room`.
    [[nodiscard]] std::optional<RoomRefusal> create_room(Instant now, RoomSpec spec);
    /// Stops its race. `text` is for the players. False if there is no such room.
    bool close_room(Instant now, std::string_view id, std::string_view text = "the room was closed");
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
    [[nodiscard]] const ShardStatistics& statistics() const;
    [[nodiscard]] const PacketStatistics& packet_statistics() const;
    [[nodiscard]] const Workload& workload() const;
    /// A quick-match room has a seat free.
    [[nodiscard]] bool is_gathering() const;
    [[nodiscard]] bool is_draining() const;
    /// It has no room and will open none: it is draining, or the server has hosted all its races.
    [[nodiscard]] bool done() const;

private:
    class Rooms;
    std::unique_ptr<Rooms> rooms_;
};

}  // namespace kartstep
