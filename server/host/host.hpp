#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "net/gate.hpp"
#include "net/udp/socket.hpp"
#include "server/host/log.hpp"
#include "server/host/operation_error.hpp"
#include "server/host/results.hpp"
#include "server/rooms/shard.hpp"

namespace kartstep {

struct HostLimits {
    std::size_t stride_max = kartstep::stride_max;  ///< For a busy thread's `Pacer`; 1 never thins datagrams.
    std::size_t receive_buffer_bytes = std::size_t{4} << 20;  ///< Asked for, for each socket.
    std::size_t shard_queue_max = 4096;   ///< Admissions, or calls, that wait for a shard.
    std::size_t disk_queue_max = 65'536;  ///< Chunks of replays, of about a kilobyte.
    std::size_t results_max = 1000;       ///< The latest are kept in memory.
};

struct HostSettings {
    GateSettings gate;
    ShardSettings shard{};  ///< For each. The host sets its `name`, `index`, `count` and `date_ms`.
    std::string listen = "127.0.0.1:7777";
    std::size_t threads = 1;          ///< Shards, up to `shards_max`.
    std::filesystem::path replays{};  ///< A folder; if empty, none are kept.
    HostLimits limits{};
    /// Makes a game's own observer for each shard, to be called on that shard's thread.
    std::function<std::unique_ptr<RoomObserver>(std::size_t shard)> make_observer{};
    /// Told of each race once its replay is on the disk or has failed. It may be called from several of the
    /// host's threads at once, and must neither block nor throw.
    std::function<void(const RaceRecord&, const PublishedResult&)> on_result{};
    bool embed_tracks = false;  ///< Each replay holds its track. All are signed with the gate's key.
    /// `on_result` takes each `RACE_ID.ksr` out of the folder, so results name no file.
    bool replays_are_drafts = false;
};

struct ShardReport {
    ShardStatistics rooms;
    PacketStatistics packets;
    SocketStatistics socket;
    std::int64_t load_percent = 0;  ///< Of the thread's time, once all its rooms race.
};

struct HostStatistics {
    std::vector<ShardReport> shards;
    GateStatistics gate;
    SocketStatistics gate_socket;
    std::size_t receive_buffer_bytes = 0;  ///< The least that a socket was granted.
};

/// What can be told without asking a shard.
struct Occupancy {
    std::uint64_t rooms = 0;
    std::uint64_t rooms_max = 0;
    std::uint64_t connections = 0;
    bool is_overloaded = false;  ///< No thread could keep time with another room.
};

/// A whole server on one UDP port, in real time: a thread for handshakes, one for each shard, and two for the
/// disk. Any thread but those may call it. An operation that is refused throws `OperationError`; if that says
/// `busy`, the operation may yet take place.
class Host {
public:
    /// Starts serving. `log` must outlive it. Throws `InputError`.
    Host(HostSettings settings, Log& log);
    Host(const Host&) = delete;
    Host& operator=(const Host&) = delete;
    /// As `stop`.
    ~Host();

    /// With the real port, if 0 was asked for.
    [[nodiscard]] const Address& address() const;
    [[nodiscard]] const PublicKey& public_key() const;
    [[nodiscard]] bool needs_tokens() const;
    /// New with each host, whose results' `sequence` starts again.
    [[nodiscard]] const std::string& run_id() const;

    /// A spec without an id gets one that cannot be guessed, on a thread that can take the room.
    RoomStatus create_room(RoomSpec spec);
    /// In the order of their ids.
    [[nodiscard]] std::vector<RoomStatus> rooms() const;
    [[nodiscard]] RoomStatus room(const std::string& id) const;
    void close_room(const std::string& id);
    /// As the `Shard`'s. They return the room as it then is.
    RoomStatus start_race(const std::string& room);
    RoomStatus end_race(const std::string& room);
    void kick(const std::string& room, MemberId member);
    /// Fills in the server's key. A room that it names must exist.
    [[nodiscard]] std::string issue_token(Token token) const;
    [[nodiscard]] const ResultShelf& results() const;
    [[nodiscard]] HostStatistics statistics() const;
    /// Replays that are missing or stop short.
    [[nodiscard]] std::uint64_t disk_errors() const;

    [[nodiscard]] Occupancy occupancy() const;
    /// Its limits allow another room, race and client, some thread can keep time with another room, and it is
    /// healthy and not draining. Waits for no shard.
    [[nodiscard]] bool has_space() const;

    /// Lets running races finish, and starts no others.
    void drain();
    [[nodiscard]] bool is_draining() const;
    /// No thread has failed, and every shard has taken a turn in the last five seconds.
    [[nodiscard]] bool is_healthy() const;
    [[nodiscard]] bool has_failed() const;
    /// It has drained, or hosted all its races, or failed.
    [[nodiscard]] bool done() const;
    /// Stops every race, tells the clients why, and waits for the disk. No other call may be under way.
    void stop();

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace kartstep
