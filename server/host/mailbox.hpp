#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <mutex>
#include <optional>
#include <utility>

#include "net/datagram.hpp"

namespace kartstep {

/// A bounded queue between threads. A sender never waits for the receiver: when it is full, the item is
/// refused.
template <class Item>
class Mailbox {
public:
    explicit Mailbox(std::size_t capacity) : capacity_{capacity} {}

    /// False if it is full or closed.
    [[nodiscard]] bool offer(Item item) {
        {
            const std::scoped_lock lock{mutex_};
            if (closed_ || items_.size() >= capacity_) {
                return false;
            }
            items_.push_back(std::move(item));
        }
        changed_.notify_one();
        return true;
    }

    /// Waits for the oldest item. Empty once it is closed and has none left.
    [[nodiscard]] std::optional<Item> wait() {
        std::unique_lock lock{mutex_};
        changed_.wait(lock, [&] { return closed_ || !items_.empty(); });
        return take_front(items_);
    }

    /// The oldest item, if there is one.
    [[nodiscard]] std::optional<Item> poll() {
        const std::scoped_lock lock{mutex_};
        return take_front(items_);
    }

    /// What it holds can still be taken.
    void close() {
        {
            const std::scoped_lock lock{mutex_};
            closed_ = true;
        }
        changed_.notify_all();
    }

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<Item> items_;
    std::size_t capacity_;
    bool closed_ = false;
};

}  // namespace kartstep
