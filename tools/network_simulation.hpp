#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>

#include "client/autopilot.hpp"
#include "client/session.hpp"
#include "net/simulated_link.hpp"
#include "server/server.hpp"

namespace kartstep {

/// A client driven by bots, with its own link to the server. Its faults may be changed between runs.
struct SimulatedClient {
    SimulatedClient(Instant now, ClientSettings settings, Autopilot autopilot, const LinkProfile& link,
                    Random random)
        : session{now, std::move(settings)},
          pilot{std::move(autopilot)},
          up{link, Random{random.next()}},
          down{link, Random{random.next()}} {}

    ClientSession session;
    Autopilot pilot;
    SimulatedLink up;
    SimulatedLink down;
    Instant paused_until;     ///< It does nothing before this, while datagrams pile up.
    int clock_error_ppm = 0;  ///< How fast its clock runs. Set it before the first run.
    std::function<void(const Notice&)> on_notice;
};

/// The real server and clients, joined by simulated links in virtual time. One seed decides everything.
class NetworkSimulation {
public:
    /// `observer` must outlive it.
    NetworkSimulation(ServerSettings settings, RoomObserver& observer, std::uint64_t seed);

    /// The client has the server's track unless `settings.find_track` says otherwise.
    SimulatedClient& add_client(const LinkProfile& link, ClientSettings settings = {},
                                BotSkill skill = BotSkill::expert);

    void run_for(Duration duration);
    /// Runs until every client has closed and the server has nothing left to do.
    void run() { run_until(never); }

    [[nodiscard]] Instant now() const { return now_; }
    [[nodiscard]] Server& server() { return server_; }
    [[nodiscard]] const std::deque<SimulatedClient>& clients() const { return clients_; }

private:
    void run_until(Instant end);
    void serve();
    void play(SimulatedClient& client);

    Random random_;
    std::shared_ptr<const Track> track_;
    std::shared_ptr<const RacingLine> line_;
    Server server_;
    std::deque<SimulatedClient> clients_;
    Instant now_;
};

}  // namespace kartstep
