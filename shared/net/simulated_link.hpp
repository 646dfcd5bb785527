#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>

#include "base/bytes.hpp"
#include "math/random.hpp"
#include "net/time.hpp"

namespace kartstep {

inline constexpr std::size_t ipv4_and_udp_header_bytes = 28;

/// What a link does to datagrams in one direction. Each meets its fate independently.
struct LinkProfile {
    Duration delay{};
    Duration jitter{};  ///< Each delay is off by up to this either way, uniformly, which also reorders.
    int loss_ppm = 0;   ///< In a million.
    int duplication_ppm = 0;
    int straggler_ppm = 0;  ///< Held back by another 100 ms, behind several later ones.
};

/// One direction of a bad network. The same seed and traffic give the same arrivals.
class SimulatedLink {
public:
    /// Like a router, it drops what it has no room for.
    static constexpr std::size_t datagrams_max = 4096;

    SimulatedLink(const LinkProfile& profile, Random random) : profile_{profile}, random_{random} {}

    /// Datagrams already on their way are not affected.
    void set_profile(const LinkProfile& profile) { profile_ = profile; }

    void send(Instant now, const Bytes& datagram);
    /// The next datagram that has arrived by `now`.
    [[nodiscard]] std::optional<Bytes> receive(Instant now);
    [[nodiscard]] Instant next_arrival() const {
        return in_flight_.empty() ? never : in_flight_.begin()->first;
    }

    /// All that was sent, lost or not, with IPv4 and UDP headers.
    [[nodiscard]] std::uint64_t bytes_sent() const { return bytes_sent_; }

private:
    [[nodiscard]] bool happens(int ppm) { return random_.chance(ppm, 1'000'000); }

    LinkProfile profile_;
    Random random_;
    std::multimap<Instant, Bytes> in_flight_;
    std::uint64_t bytes_sent_ = 0;
};

}  // namespace kartstep
