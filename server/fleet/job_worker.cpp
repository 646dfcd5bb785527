#include "server/fleet/job_worker.hpp"

#include <algorithm>

#include "codec/error.hpp"
#include "report/json.hpp"

namespace kartstep {
namespace {

constexpr std::uint32_t retries_max = 2;
constexpr Milliseconds pull_time{500};
constexpr Milliseconds progress_period{500};
constexpr Milliseconds trouble_pause{250};
/// A pull from a consumer that has been deleted only times out.
constexpr int idle_pulls_between_checks = 10;

}  // namespace

JobWorker::JobWorker(Broker& broker, WorkerSettings settings, Log& log)
    : broker_{&broker},
      store_{broker},
      settings_{std::move(settings)},
      log_{&log},
      status_responder_{broker, status_subject, [this](const BrokerMessage&) { return status(); }},
      reporter_{{}, [this](const std::stop_token& stop) { report_progress(stop); }} {
    for (const auto& queue : settings_.queues) {
        roll_calls_.emplace_back(
            broker, JobStore::roll_call(queue.first), [](const BrokerMessage&) { return ""; }, "workers");
    }
    for (const auto& queue : settings_.queues) {
        threads_.emplace_back(ThreadSettings{},
                              [this, name = queue.first](const std::stop_token&) { fetch(name); });
    }
    for (std::size_t job = 0; job < settings_.jobs; ++job) {
        threads_.emplace_back(ThreadSettings{}, [this](const std::stop_token&) { work(); });
    }
}

JobWorker::~JobWorker() {
    {
        const std::scoped_lock lock{mutex_};
        stopping_ = true;
    }
    changed_.notify_all();
    threads_.clear();
    std::unique_lock lock{mutex_};
    const std::list<Held> unstarted = std::exchange(held_, {});
    lock.unlock();
    for (const Held& job : unstarted) {
        acknowledge(job, Acknowledgement::deliver_again);
    }
}

/// Each queue asks while a thread is free, so two may bring a job for one thread. The later one waits.
void JobWorker::fetch(const std::string& queue) {
    std::unique_ptr<Subscription> jobs;
    for (int idle_pulls = 0; !stopping_;) {
        {
            std::unique_lock lock{mutex_};
            changed_.wait(lock, [&] { return stopping_ || held_.size() < settings_.jobs; });
        }
        try {
            if (!jobs) {
                store_.ensure_streams();
                jobs = store_.consume(queue);
            }
            std::optional<BrokerMessage> message = stopping_ ? std::nullopt : jobs->next(pull_time);
            if (message) {
                idle_pulls = 0;
                const std::scoped_lock lock{mutex_};
                held_.push_back({{queue, JobStore::id_of(*message)}, *std::move(message)});
                changed_.notify_all();
            } else if (!stopping_ && idle_pulls++ % idle_pulls_between_checks == 0) {
                (void)store_.consume(queue);
                store_.sweep(queue);
            }
            if (broker_->connected() && troubled_.exchange(false)) {
                log_->info("broker_back");
            }
        } catch (const BrokerError& error) {
            jobs.reset();
            suffer(error);
        }
    }
}

void JobWorker::work() {
    std::unique_lock lock{mutex_};
    while (true) {
        const auto waiting = [&] { return std::ranges::find(held_, false, &Held::begun); };
        changed_.wait(lock, [&] { return stopping_ || waiting() != held_.end(); });
        if (stopping_) {
            return;
        }
        const auto job = waiting();
        job->begun = true;
        lock.unlock();
        Acknowledgement word = Acknowledgement::deliver_again;
        try {
            word = settle(*job);
        } catch (const BrokerError& error) {
            suffer(error);
        }
        lock.lock();
        const Held settled = std::move(*job);
        held_.erase(job);
        changed_.notify_all();
        // Without the lock, because it waits for the broker.
        lock.unlock();
        acknowledge(settled, word);
        lock.lock();
    }
}

void JobWorker::report_progress(const std::stop_token& stop) {
    std::unique_lock lock{mutex_};
    while (!changed_.wait_for(lock, stop, progress_period, [&] { return stop.stop_requested(); })) {
        for (const Held& job : held_) {
            acknowledge(job, Acknowledgement::in_progress);
        }
    }
}

/// Retries are counted as they begin, because a job that kills its worker cannot be counted afterwards, and
/// because deliveries also count outages and workers that stop.
Acknowledgement JobWorker::settle(const Held& job) {
    if (!is_job_id(job.name.id)) {
        log_->warning("job_dropped", {{"subject", job.message.subject}, {"reason", "it has no id"}});
        return Acknowledgement::give_up;
    }
    const bool again = job.message.deliveries > 1;
    std::uint32_t retries = 0;
    if (again) {
        bool has_outcome = false;
        try {
            persist([&] { has_outcome = store_.outcome(job.name.id).has_value(); });
        } catch (const InputError& error) {
            log_->warning("outcome_replaced", {{"job", job.name.id}, {"reason", error.what()}});
        }
        if (has_outcome) {
            return Acknowledgement::done;
        }
        persist([&] { retries = store_.retries(job.name.id, job.message.sequence); });
    }
    if (retries >= retries_max) {
        return set_aside(
            job, "it was tried three times, and the last worker died or was cut off while running it");
    }
    // The last attempt runs alone, so that a job is not blamed for its neighbour's crash.
    const bool last = again && retries + 1 == retries_max;
    std::unique_lock turn{turnstile_};
    std::unique_lock alone{floor_, std::defer_lock};
    std::shared_lock among_others{floor_, std::defer_lock};
    if (last) {
        alone.lock();
    } else {
        among_others.lock();
    }
    turn.unlock();
    if (again) {
        persist([&] { store_.put_retries(job.name.id, job.message.sequence, retries + 1); });
        log_->info("job_retried", {{"job", job.name.id}, {"attempt", retries + 2}});
    }
    return attempt(job, last);
}

Acknowledgement JobWorker::attempt(const Held& job, bool last) {
    try {
        Bytes outcome;
        // It needs the broker only for blobs.
        persist(
            [&] { outcome = settings_.queues.at(job.name.queue)(store_.content_of(job.name, job.message)); });
        if (outcome.size() > job_bytes_max) {
            throw InputError{"its outcome is too large"};
        }
        persist([&] { store_.put_outcome(job.name.id, outcome); });
        ++done_;
        return Acknowledgement::done;
    } catch (const BrokerError&) {
        throw;
    } catch (const BlobGone& error) {
        // Its submitter, if it still waits, sees that the job has gone and sends all of it again.
        log_->warning("job_dropped", {{"job", job.name.id}, {"reason", error.what()}});
        return Acknowledgement::give_up;
    } catch (const std::exception& error) {
        ++failed_;
        log_->warning("job_failed", {{"job", job.name.id}, {"reason", error.what()}});
        return last ? set_aside(job, error.what()) : Acknowledgement::deliver_again;
    }
}

Acknowledgement JobWorker::set_aside(const Held& job, const std::string& reason) {
    const SetAside entry{job.name, JobStore::about(job.message), reason, settings_.name, unix_time_ms()};
    persist([&] { store_.put_aside(entry); });
    log_->error("job_set_aside", {{"job", job.name.id}, {"about", entry.about}, {"reason", reason}});
    return Acknowledgement::give_up;
}

/// Until the step succeeds, the broker refuses it or the worker stops.
void JobWorker::persist(const std::function<void()>& step) {
    for (bool streams_missing = false;;) {
        try {
            if (streams_missing) {
                store_.ensure_streams();
            }
            step();
            return;
        } catch (const BrokerError& error) {
            if (stopping_ || error.kind == BrokerError::Kind::refused) {
                throw;
            }
            streams_missing = error.kind == BrokerError::Kind::missing;
            suffer(error);
        }
    }
}

void JobWorker::suffer(const BrokerError& error) {
    if (error.kind == BrokerError::Kind::refused) {
        if (!refused_.exchange(true)) {
            log_->error("broker_refused", {{"reason", error.what()}});
        }
    } else if (!troubled_.exchange(true)) {
        log_->warning("broker_away", {{"reason", error.what()}});
    }
    std::this_thread::sleep_for(trouble_pause);
}

void JobWorker::acknowledge(const Held& job, Acknowledgement word) {
    try {
        broker_->acknowledge(job.message, word);
    } catch (const BrokerError& error) {
        // The job is delivered again. A worker that may not acknowledge would get it for ever.
        if (word != Acknowledgement::in_progress) {
            suffer(error);
        }
    }
}

std::string JobWorker::status() {
    Json queues = Json::array();
    for (const auto& queue : settings_.queues) {
        queues.push(queue.first);
    }
    const std::scoped_lock lock{mutex_};
    return Json{}
        .set("kind", "worker")
        .set("name", settings_.name)
        .set("version", KARTSTEP_VERSION)
        .set("state", stopping_ ? "stopping" : "running")
        .set("jobs", std::int64_t{std::ranges::count(held_, true, &Held::begun)})
        .set("jobs_max", std::uint64_t{settings_.jobs})
        .set("jobs_done", done_.load())
        .set("jobs_failed", failed_.load())
        .set("queues", std::move(queues))
        .text();
}

}  // namespace kartstep
