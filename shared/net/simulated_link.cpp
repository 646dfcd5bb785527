#include "net/simulated_link.hpp"

#include <algorithm>
#include <utility>

namespace kartstep {
namespace {

constexpr Duration straggler_delay = std::chrono::milliseconds{100};

}  // namespace

void SimulatedLink::send(Instant now, const Bytes& datagram) {
    bytes_sent_ += datagram.size() + ipv4_and_udp_header_bytes;
    if (happens(profile_.loss_ppm)) {
        return;
    }
    for (int copies = happens(profile_.duplication_ppm) ? 2 : 1; copies > 0; --copies) {
        Duration delay =
            profile_.delay + Duration{random_.between(-profile_.jitter.count(), profile_.jitter.count())};
        if (happens(profile_.straggler_ppm)) {
            delay += straggler_delay;
        }
        if (in_flight_.size() < datagrams_max) {
            in_flight_.emplace(now + std::max(delay, Duration{}), datagram);
        }
    }
}

std::optional<Bytes> SimulatedLink::receive(Instant now) {
    if (in_flight_.empty() || next_arrival() > now) {
        return std::nullopt;
    }
    return std::move(in_flight_.extract(in_flight_.begin()).mapped());
}

}  // namespace kartstep
