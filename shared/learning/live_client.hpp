#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "client/session.hpp"
#include "client/udp_transport.hpp"
#include "learning/observation.hpp"

namespace kartstep::learning {

/// Seats in a server's room, driven a decision at a time. As in an `Episode`, the controls are released
/// once a kart is out, and during the countdown unless it `drives_countdown`. It belongs to one thread at a
/// time.
class LiveClient {
public:
    /// Resolves the address, which may block, and starts to connect. Throws `InputError`.
    LiveClient(std::string_view host_and_port, ClientSettings settings, std::uint32_t ticks_per_step,
               bool drives_countdown, std::optional<int> observation_version);

    /// Runs the connection until a decision is wanted, which it says by returning true, a race has ended or
    /// the session has closed, but for no longer than `patience`. Throws `InputError`, and leaves, if the
    /// room does not allow the vehicles, or its race needs a later version of observations.
    [[nodiscard]] bool run(Duration patience);

    /// The karts that it drives; none until a race is loaded.
    [[nodiscard]] std::span<const std::uint8_t> karts() const;
    /// That of the race that is loaded.
    [[nodiscard]] int observation_version() const { return observation_version_; }
    /// An observation for each of `karts`, from the predicted state.
    void observe(std::span<float> values) const;
    /// An input for each of `karts`, or else it throws `InputError`. They hold for `ticks_per_step` ticks,
    /// and for any more that fell due meanwhile, so that a slow policy's inputs still arrive in time.
    void decide(std::vector<Input> inputs);

    /// The oldest race that has ended and not been taken, or null.
    [[nodiscard]] std::shared_ptr<const RaceResult> take_result();
    /// Gives up the seats, and tells the server.
    void leave();

    [[nodiscard]] const ClientSession& session() const { return session_; }

private:
    void take_notices();
    void start_race();
    /// Submits the inputs that are due. It stops, and returns true, at one that needs a new decision.
    [[nodiscard]] bool submit_due(Instant now);

    UdpTransport transport_;
    ClientSession session_;
    std::uint32_t ticks_per_step_;
    bool drives_countdown_;
    std::optional<int> version_asked_;
    int observation_version_ = 1;
    std::optional<Observer> observer_;
    Digest observed_track_{};
    std::vector<Input> decision_;
    bool decision_is_new_ = false;
    std::uint32_t next_decision_tick_ = 0;
    std::deque<std::shared_ptr<const RaceResult>> results_;
};

}  // namespace kartstep::learning
