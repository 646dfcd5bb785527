#pragma once

#include <algorithm>
#include <condition_variable>
#include <cstddef>
#include <future>
#include <mutex>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

namespace kartstep {

/// Calls `work(i)` for each `i` below `count` on up to `jobs` threads, and hands each result to `deliver`
/// in the order of `i`, one at a time, so that the output is the same for any number of jobs. Workers run
/// only a little ahead, which bounds the memory. An exception from either stops the rest and is rethrown.
template <class Work, class Deliver>
void run_in_order(std::size_t count, std::size_t jobs, const Work& work, const Deliver& deliver) {
    constexpr std::size_t lead_per_job = 16;
    using Value = std::invoke_result_t<Work, std::size_t>;

    jobs = std::min(std::max<std::size_t>(jobs, 1), count);
    std::vector<std::optional<Value>> done(jobs * lead_per_job);
    std::size_t started = 0;
    std::size_t delivered = 0;
    bool failed = false;
    std::mutex mutex;
    std::condition_variable advanced;

    const auto take_turns = [&] {
        std::unique_lock lock{mutex};
        while (true) {
            advanced.wait(lock,
                          [&] { return failed || started == count || started - delivered < done.size(); });
            if (failed || started == count) {
                return;
            }
            const std::size_t index = started++;
            lock.unlock();
            Value value = work(index);
            lock.lock();
            done[index % done.size()] = std::move(value);
            for (; !failed && done[delivered % done.size()]; ++delivered) {
                deliver(*std::exchange(done[delivered % done.size()], std::nullopt));
            }
            advanced.notify_all();
        }
    };
    const auto worker = [&] {
        try {
            take_turns();
        } catch (...) {
            const std::scoped_lock lock{mutex};
            failed = true;
            advanced.notify_all();
            throw;
        }
    };
    std::vector<std::future<void>> workers;
    workers.reserve(jobs);
    for (std::size_t job = 0; job < jobs; ++job) {
        workers.push_back(std::async(std::launch::async, worker));
    }
    for (std::future<void>& finished : workers) {
        finished.get();
    }
}

}  // namespace kartstep
