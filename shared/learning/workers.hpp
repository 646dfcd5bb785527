#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace kartstep::learning {

/// Threads that share the same numbered tasks again and again. They start with the first run, and again in a
/// process that was forked since, as by Python's multiprocessing. A copy has threads of its own.
class Workers {
public:
    using Task = std::function<void(std::size_t task, std::size_t thread)>;

    /// `threads` counts the one that calls `run`, which is number 0. Both are at least 1.
    Workers(std::size_t threads, std::size_t tasks);
    Workers(const Workers& other);
    Workers& operator=(const Workers&) = delete;
    ~Workers();

    [[nodiscard]] std::size_t threads() const { return threads_; }

    /// Does every task once. If one throws, so does this, when none is at work any more.
    void run(const Task& task);

private:
    class Pool;

    void abandon_if_forked();

    std::size_t threads_;
    std::size_t tasks_;
    std::unique_ptr<Pool> pool_;
};

}  // namespace kartstep::learning
