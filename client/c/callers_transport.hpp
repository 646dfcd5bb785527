#pragma once

#include <algorithm>
#include <chrono>
#include <optional>

#include "client/c/boundary.hpp"
#include "client/c/transport.hpp"

namespace kartstep::capi {

/// The caller carries the datagrams and says how much time has passed.
class CallersTransport final : public Transport {
public:
    [[nodiscard]] Instant now() const override { return Instant{std::chrono::floor<Duration>(time_)}; }

    Instant receive(ClientSession& session, double seconds) override {
        time_ += nanoseconds_in(seconds);
        while (const std::optional<Bytes> datagram = down_.receive(now())) {
            session.handle_datagram(now(), *datagram);
        }
        session.handle_timeout(now());
        return now();
    }

    void send(ClientSession& session) override {
        while (const std::optional<Bytes> datagram = session.poll_datagram()) {
            up_.send(now(), *datagram);
        }
    }

    void impair(const LinkProfile& profile) override {
        up_.set_profile(profile);
        down_.set_profile(profile);
    }

    void put(ByteView datagram) {
        // One byte over the limit is enough for the session to reject it and count it.
        const ByteView kept = datagram.first(std::min(datagram.size(), datagram_bytes_max + 1));
        down_.send(now(), {kept.begin(), kept.end()});
    }

    [[nodiscard]] std::optional<Bytes> take() { return up_.receive(now()); }

private:
    /// Datagrams pass through these, to be impaired.
    SimulatedLink up_{{}, Random{0, 0}};
    SimulatedLink down_{{}, Random{0, 1}};
    std::chrono::nanoseconds time_{};
};

}  // namespace kartstep::capi
