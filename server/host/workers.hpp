#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <stop_token>
#include <utility>
#include <vector>

#include "server/host/mailbox.hpp"
#include "server/host/thread.hpp"

namespace kartstep {

/// Threads that run tasks from a bounded queue. One thread runs them in order. A task must not throw.
class Workers {
public:
    using Task = std::function<void()>;

    Workers(std::size_t threads, std::size_t queued_max) : tasks_{queued_max} {
        for (std::size_t count = 0; count < threads; ++count) {
            threads_.emplace_back(ThreadSettings{.wake = [this] { tasks_.close(); }},
                                  [this](const std::stop_token&) {
                                      while (const std::optional<Task> task = tasks_.wait()) {
                                          (*task)();
                                      }
                                  });
        }
    }

    /// False if the queue is full, or after `finish`.
    [[nodiscard]] bool offer(Task task) { return tasks_.offer(std::move(task)); }

    /// Waits for the tasks that were accepted, as destroying it does.
    void finish() { threads_.clear(); }

private:
    Mailbox<Task> tasks_;
    std::vector<Thread> threads_;
};

}  // namespace kartstep
