#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <queue>
#include <string>
#include <utility>
#include <vector>

#include "net/handshake.hpp"
#include "net/id_map.hpp"
#include "net/udp/socket.hpp"
#include "tools/load/light_client.hpp"

namespace kartstep {

struct CrowdReport {
    LoadTally seen;
    std::uint64_t connections = 0;                 ///< Made in all, as players come and go.
    std::map<std::string, std::uint64_t> dropped;  ///< Connections that ended badly, by the reason given.
    /// Those of them that the server never let into a room, by the name of its `CloseReason`.
    std::map<std::string, std::uint64_t> refused;
    std::uint64_t turns = 0;
    std::uint64_t turns_late = 0;  ///< Over a tick behind: the crowd itself was short of CPU.

    [[nodiscard]] std::uint64_t dropped_count() const;
};

/// Light clients on one thread, which share a socket among a few hundred, so that they cost less than the
/// server that they test. One whose connection ends makes another.
class Crowd {
public:
    /// A client leaves after `stay`, if that is not zero.
    Crowd(const Address& server, Duration stay) : server_{server}, stay_{stay} {}

    /// Throws `InputError` if the system has no socket for it.
    void add_client(Instant first_turn);
    void run_until(Instant end);
    /// Every client leaves.
    void disperse();

    [[nodiscard]] std::size_t size() const { return players_.size(); }
    /// Clients that have been in a race.
    [[nodiscard]] std::size_t racers() const;
    /// The players in a room of this server; 0 until it has said.
    [[nodiscard]] std::size_t room_seats() const { return room_seats_; }
    [[nodiscard]] const CrowdReport& report() const { return report_; }

private:
    struct Player {
        std::unique_ptr<LightClient> client{};
        std::optional<handshake::Nonce> nonce{};
        std::optional<ConnectionId> id{};
        Instant leaves_at = never;
        bool has_raced = false;
    };
    struct Port {
        UdpSocket socket;
        std::vector<Datagram> outgoing{};
    };
    using Turn = std::pair<Instant, std::size_t>;

    /// Returns the time of the next.
    [[nodiscard]] Instant take_turn(Instant now, std::size_t index);
    void receive_all(Instant now);
    void deliver(Instant now, ByteView datagram);
    void collect_datagrams(std::size_t index);
    void send_all();
    void forget_client(Player& player);

    Address server_;
    Duration stay_;
    std::vector<Port> ports_;
    std::vector<Player> players_;
    /// Whose a datagram is, during the handshake and after it.
    std::map<handshake::Nonce, std::size_t> by_nonce_;
    IdMap<LightClient*> by_id_;
    std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns_;
    std::size_t room_seats_ = 0;
    SharedRows races_;
    CrowdReport report_;
};

}  // namespace kartstep
