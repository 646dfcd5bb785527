#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <span>
#include <utility>
#include <vector>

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

/// Datagrams on their way to or from a socket. Emptied with `take_all`, it uses the same memory again, so
/// that a datagram allocates nothing. Its owner empties it after every call that may fill it.
class DatagramQueue {
public:
    /// A new last one. It holds what an earlier one left, so set every field.
    [[nodiscard]] Datagram& add() {
        if (end_ == slots_.size()) {
            slots_.emplace_back();
        } else if (end_ == 0 && slots_.size() > spare_slots_max) {
            slots_.resize(spare_slots_max);
        }
        return slots_[end_++];
    }

    /// The oldest, to keep.
    [[nodiscard]] std::optional<Datagram> take() {
        if (empty()) {
            return std::nullopt;
        }
        std::optional<Datagram> oldest{std::move(slots_[begin_++])};
        if (empty()) {
            begin_ = end_ = 0;
        }
        return oldest;
    }

    /// They last until the next `add`.
    [[nodiscard]] std::span<const Datagram> take_all() {
        const std::span<const Datagram> all = std::span{slots_}.subspan(begin_, end_ - begin_);
        begin_ = end_ = 0;
        return all;
    }

    [[nodiscard]] bool empty() const { return begin_ == end_; }

private:
    /// The memory of a larger burst is given back.
    static constexpr std::size_t spare_slots_max = 1024;

    std::vector<Datagram> slots_;
    std::size_t begin_ = 0;
    std::size_t end_ = 0;
};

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
