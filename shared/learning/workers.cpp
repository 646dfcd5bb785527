#include "learning/workers.hpp"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <mutex>
#include <thread>
#include <tuple>
#include <utility>
#include <vector>

namespace kartstep::learning {

class Workers::Pool {
public:
    Pool(std::size_t threads, std::size_t tasks) : tasks_{tasks}, shares_(threads) {}
    Pool(const Pool&) = delete;
    Pool& operator=(const Pool&) = delete;

    ~Pool() {
        stopping_ = true;
        announce_run();
        for (std::thread& helper : helpers_) {
            helper.join();
        }
    }

    [[nodiscard]] bool is_inherited() const { return getpid() != process_; }

    void run(const Task& task) {
        while (helpers_.size() + 1 < shares_.size()) {
            helpers_.emplace_back(&Pool::help, this, helpers_.size() + 1);
        }
        task_ = &task;
        unfinished_ = tasks_;
        for (std::size_t share = 0; share < shares_.size(); ++share) {
            shares_[share].unclaimed = static_cast<std::int64_t>(first_of(share + 1) - first_of(share));
        }
        announce_run();
        work(0);
        await(run_ended_, [&] { return unfinished_ == 0; });
        if (failure_) {
            std::rethrow_exception(std::exchange(failure_, nullptr));
        }
    }

private:
    /// Waking a thread takes about as long as a small step, so one stays awake for this long before it
    /// sleeps.
    static constexpr std::chrono::microseconds wakeful_time{200};

    /// A thread's own tasks, whose memory stays in its cache. Others take what it has not come to.
    struct alignas(64) Share {
        std::atomic<std::int64_t> unclaimed;
    };

    [[nodiscard]] std::size_t first_of(std::size_t share) const { return tasks_ * share / shares_.size(); }

    void announce_run() {
        ++runs_;
        wake(run_began_);
    }

    void help(std::size_t thread) {
        for (std::uint64_t seen = 0;;) {
            await(run_began_, [&] { return runs_ != seen; });
            seen = runs_;
            if (stopping_) {
                return;
            }
            work(thread);
        }
    }

    /// A run waits for its tasks and not for its threads, so one that comes late finds nothing to claim.
    void work(std::size_t thread) {
        std::size_t done = 0;
        for (std::size_t turn = 0; turn < shares_.size(); ++turn) {
            const std::size_t share = (thread + turn) % shares_.size();
            for (std::int64_t left = 0; (left = shares_[share].unclaimed--) > 0; ++done) {
                try {
                    (*task_)(first_of(share + 1) - static_cast<std::size_t>(left), thread);
                } catch (...) {
                    const std::scoped_lock lock{mutex_};
                    failure_ = std::current_exception();
                }
            }
        }
        if (done > 0 && unfinished_.fetch_sub(done) == done) {
            wake(run_ended_);
        }
    }

    void await(std::condition_variable& news, const auto& holds) {
        const auto limit = std::chrono::steady_clock::now() + wakeful_time;
        while (!holds()) {
            if (std::chrono::steady_clock::now() < limit) {
                std::this_thread::yield();
            } else {
                std::unique_lock lock{mutex_};
                news.wait(lock, holds);
            }
        }
    }

    void wake(std::condition_variable& news) {
        const std::scoped_lock lock{mutex_};
        news.notify_all();
    }

    pid_t process_ = getpid();
    std::size_t tasks_;
    std::vector<Share> shares_;
    const Task* task_ = nullptr;
    std::exception_ptr failure_;
    std::atomic<std::uint64_t> runs_ = 0;
    std::atomic<std::size_t> unfinished_ = 0;
    std::atomic<bool> stopping_ = false;
    std::mutex mutex_;
    std::condition_variable run_began_;
    std::condition_variable run_ended_;
    std::vector<std::thread> helpers_;
};

Workers::Workers(std::size_t threads, std::size_t tasks)
    : threads_{std::min(threads, tasks)}, tasks_{tasks} {}

Workers::Workers(const Workers& other) : Workers{other.threads_, other.tasks_} {}

Workers::~Workers() {
    abandon_if_forked();
}

void Workers::abandon_if_forked() {
    // Its threads stayed in the parent, so it can be neither used nor destroyed.
    if (pool_ && pool_->is_inherited()) {
        std::ignore = pool_.release();
    }
}

void Workers::run(const Task& task) {
    if (threads_ == 1) {
        for (std::size_t index = 0; index < tasks_; ++index) {
            task(index, 0);
        }
        return;
    }
    abandon_if_forked();
    if (!pool_) {
        pool_ = std::make_unique<Pool>(threads_, tasks_);
    }
    pool_->run(task);
}

}  // namespace kartstep::learning
