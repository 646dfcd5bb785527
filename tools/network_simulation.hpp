#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "client/autopilot.hpp"
#include "client/session.hpp"
#include "net/simulated_link.hpp"
#include "server/server.hpp"

namespace kartstep {

/// An open server's settings: quick matches by `rules`, `races` in all or with 0 no end of them.
[[nodiscard]] ServerSettings quick_match_server(RoomSpec rules, std::uint64_t races, SecretRandom random);

/// A client with its own link to the server. Its faults may be changed at any time.
struct SimulatedClient {
    SimulatedClient(Instant now, ClientSettings settings, Autopilot autopilot, const LinkProfile& link,
                    Random random);

    /// It stops for good, without a word. A new client can come back with its ticket.
    void crash() { paused_until = never; }
    [[nodiscard]] bool has_crashed() const { return paused_until == never; }

    ClientSession session;
    Autopilot pilot;
    LinkProfile profile;  ///< That of the links that it gets at a new address.
    SimulatedLink up;
    SimulatedLink down;
    Address address;
    Instant paused_until;     ///< It does nothing before this, while datagrams pile up.
    Instant up_cut_until;     ///< All that it sends before this is lost.
    Instant down_cut_until;   ///< And all that is sent to it.
    Instant started_at;       ///< When its clock was right.
    Duration time_slept{};    ///< What its clock has missed.
    int clock_error_ppm = 0;  ///< How fast its clock runs. Set it before the client first runs.
    /// Submits inputs in the pilot's place. It is given the client's own time.
    std::function<void(Instant, ClientSession&)> drive;
    std::function<void(const Notice&)> on_notice;
};

/// Bytes sent, lost or not, with IPv4 and UDP headers.
struct Traffic {
    std::uint64_t up = 0;
    std::uint64_t down = 0;
};

/// The real server and clients, joined by simulated links in virtual time. One seed decides everything.
/// A run throws `std::logic_error` if either end keeps naming a deadline and does nothing about it.
class NetworkSimulation {
public:
    /// The date when it starts, for tokens.
    static constexpr WallTime first_date{std::chrono::seconds{1'800'000'000}};

    /// `observer` must outlive it.
    NetworkSimulation(ServerSettings settings, RoomObserver& observer, std::uint64_t seed);

    [[nodiscard]] std::optional<RoomRefusal> create_room(RoomSpec spec);
    /// Bots drive it. It has the rooms' tracks unless `settings.find_track` says otherwise.
    SimulatedClient& add_client(const LinkProfile& link, ClientSettings settings = {},
                                BotSkill skill = BotSkill::expert);

    /// What it has sent still arrives from the old address, and what is sent there is lost.
    void change_address(SimulatedClient& client, bool port_only = false);
    /// A pause in which its clock stands still and nothing reaches it, as when a laptop's lid is shut.
    void sleep(SimulatedClient& client, Duration duration);
    /// Datagrams pile up meanwhile.
    void pause_server(Duration duration);
    /// Calls `action` during a run, once `delay` has passed.
    void after(Duration delay, std::function<void()> action);
    /// Gives the server a datagram at once, from a peer that is no `SimulatedClient`.
    void inject(const Datagram& datagram);

    void run_for(Duration duration);
    /// Runs until neither the server nor any client has anything left to do.
    void run() { run_until(never); }

    [[nodiscard]] Instant now() const { return now_; }
    /// What the client's own clock says, for calls to its session.
    [[nodiscard]] Instant time_of(const SimulatedClient& client) const;
    [[nodiscard]] Server& server() { return server_; }
    [[nodiscard]] std::deque<SimulatedClient>& clients() { return clients_; }
    [[nodiscard]] const std::deque<SimulatedClient>& clients() const { return clients_; }
    [[nodiscard]] const Traffic& traffic() const { return traffic_; }
    [[nodiscard]] std::size_t largest_datagram() const { return largest_datagram_; }

    /// Gets what the server sends to an address that no client has.
    std::function<void(const Datagram&)> on_stray;

private:
    struct AbandonedLink {
        Address address;
        SimulatedLink up;
    };

    /// Makes the arenas that the rules lack, and keeps them all for the clients' bots.
    [[nodiscard]] ServerSettings share_arena(ServerSettings settings);
    void share_arena(RoomSpec& spec);
    [[nodiscard]] std::shared_ptr<const Arena> find_arena(const Digest& track_hash) const;
    [[nodiscard]] Address new_address();
    void run_until(Instant end);
    [[nodiscard]] Instant next_server_wake() const;
    void serve();
    void play(SimulatedClient& client);
    void carry(SimulatedLink& link, Instant cut_until, const Bytes& datagram, std::uint64_t& bytes_sent);

    Random random_;
    std::map<Digest, std::shared_ptr<const Arena>> arenas_;
    Server server_;
    Instant server_paused_until_;
    std::deque<SimulatedClient> clients_;
    std::vector<AbandonedLink> abandoned_;
    std::multimap<Instant, std::function<void()>> actions_;
    std::uint16_t addresses_ = 0;
    Traffic traffic_;
    std::size_t largest_datagram_ = 0;
    Instant now_;
};

}  // namespace kartstep
