#pragma once

#include <atomic>
#include <condition_variable>
#include <list>
#include <mutex>
#include <shared_mutex>

#include "server/fleet/job_store.hpp"
#include "server/host/log.hpp"

namespace kartstep {

/// Makes a job's outcome from its content, which may be any bytes. Threads share it. It throws to fail.
using JobHandler = std::function<Bytes(const Bytes& content)>;

struct WorkerSettings {
    std::string name;
    std::size_t jobs = 1;                      ///< To run at once.
    std::map<std::string, JobHandler> queues;  ///< Those that it takes from.
};

/// Takes jobs, and acknowledges each once its outcome is stored. A job that has failed three times, or taken
/// its worker with it, is set aside.
class JobWorker {
public:
    /// Starts its threads, whether or not the broker is there.
    JobWorker(Broker& broker, WorkerSettings settings, Log& log);
    /// Finishes the jobs that are running, and hands back the rest.
    ~JobWorker();

    /// Whether the broker has refused something for good, which is in the log.
    [[nodiscard]] bool refused() const { return refused_; }

private:
    struct Held {
        JobName name;
        BrokerMessage message;
        bool begun = false;
    };

    void fetch(const std::string& queue);
    void work();
    void report_progress(const std::stop_token& stop);
    [[nodiscard]] Acknowledgement settle(const Held& job);
    [[nodiscard]] Acknowledgement attempt(const Held& job, bool last);
    [[nodiscard]] Acknowledgement set_aside(const Held& job, const std::string& reason);
    void persist(const std::function<void()>& step);
    void suffer(const BrokerError& error);
    void acknowledge(const Held& job, Acknowledgement word);
    [[nodiscard]] std::string status();

    Broker* broker_;
    JobStore store_;
    WorkerSettings settings_;
    Log* log_;
    std::atomic<bool> refused_ = false;
    std::atomic<bool> troubled_ = false;  ///< So that an outage is logged once.
    std::atomic<bool> stopping_ = false;  ///< Set under `mutex_`.
    std::atomic<std::uint64_t> done_ = 0;
    std::atomic<std::uint64_t> failed_ = 0;

    std::mutex mutex_;
    std::condition_variable_any changed_;
    std::list<Held> held_;
    std::mutex turnstile_;  ///< Whoever waits for the whole floor holds it, so that no other job gets past.
    std::shared_mutex floor_;  ///< Running jobs share it.

    Responder status_responder_;
    std::vector<Responder> roll_calls_;
    Thread reporter_;
    std::vector<Thread> threads_;
};

}  // namespace kartstep
