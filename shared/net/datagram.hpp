#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <utility>

#include "base/bytes.hpp"
#include "net/address.hpp"

namespace kartstep {

/// Small enough for any path on the internet, tunnels included.
inline constexpr std::size_t datagram_bytes_max = 1200;

struct Datagram {
    Address peer;  ///< Where it goes, or where it came from.
    Bytes bytes;
    /// The address that was called, from which replies must leave. All zeros leave the choice to the system.
    Address local{};
};

/// Datagrams that wait for the socket. Its owner drains it after every call that may fill it.
using Outbox = std::deque<Datagram>;

/// The oldest item of a queue, which loses it.
template <class Item>
[[nodiscard]] std::optional<Item> take_front(std::deque<Item>& queue) {
    if (queue.empty()) {
        return std::nullopt;
    }
    std::optional<Item> item{std::move(queue.front())};
    queue.pop_front();
    return item;
}

}  // namespace kartstep
