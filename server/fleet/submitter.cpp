#include "server/fleet/submitter.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "codec/error.hpp"

namespace kartstep {
namespace {

constexpr std::size_t window_jobs_min = 64;
constexpr std::size_t window_jobs_max = 8192;
constexpr std::size_t window_bytes_max = std::size_t{128} << 20;
/// Tracks are held until their jobs are delivered, and the blobs' stream must have room for them too.
constexpr std::size_t window_blob_bytes_max = std::size_t{256} << 20;
/// Longer than the broker takes to notice a dead worker, so that the others have work meanwhile.
constexpr std::chrono::seconds window_time{15};
constexpr int sendings_max = 5;
constexpr Milliseconds look_period{500};

[[noreturn]] void throw_unusable(const JobName& job, const std::string& about, const std::string& problem) {
    throw InputError{
        fmt::format("job {} ({}) {}; to try it afresh, run 'kartstep fleet retry {} --nats URL', "
                    "and then this command again",
                    job.id, about, problem, job.id)};
}

}  // namespace

Submitter::Submitter(Broker& broker, Hooks hooks)
    : broker_{&broker}, store_{broker}, hooks_{std::move(hooks)} {
    store_.ensure_streams();
}

void Submitter::submit(FleetJob job) {
    JobName name{job.queue, job_id(job.queue, job.content)};
    pending_bytes_ += job.content.size();
    for (const std::shared_ptr<const SharedBlob>& blob : job.blobs) {
        blob_bytes_ += blob_users_[blob.get()]++ == 0 ? blob->content.size() : 0;
    }
    Pending& pending = pending_.emplace_back(Pending{std::move(job), std::move(name)});
    if (pending.name.queue.empty()) {
        pending.outcome.emplace();
    } else {
        persist([&] {
            if (is_lost(pending)) {
                send(pending);
            }
        });
    }
    while (!pending_.empty() && (pending_.front().outcome || is_crowded())) {
        deliver_first();
    }
}

void Submitter::finish() {
    while (!pending_.empty()) {
        deliver_first();
    }
}

/// The window follows the fleet's pace, so that a large fleet is kept busy, and a small one is not left with
/// hours of work by a submitter that has gone.
bool Submitter::is_crowded() {
    while (!recent_.empty() &&
           (recent_.size() > window_jobs_max || Clock::now() - recent_.front() > window_time)) {
        recent_.pop_front();
    }
    return pending_.size() >= std::max(window_jobs_min, recent_.size()) ||
           pending_bytes_ >= window_bytes_max || blob_bytes_ >= window_blob_bytes_max;
}

void Submitter::deliver_first() {
    Pending& first = pending_.front();
    persist([&] { await(first); });
    explained_.clear();
    if (first.sendings > 0) {
        recent_.push_back(Clock::now());
    }
    try {
        first.job.deliver(*first.outcome);
    } catch (const MalformedOutcome& error) {
        throw_unusable(first.name, first.job.about, std::string{"has a bad outcome: "} + error.what());
    }
    pending_bytes_ -= first.job.content.size();
    for (const std::shared_ptr<const SharedBlob>& blob : first.job.blobs) {
        if (--blob_users_.at(blob.get()) == 0) {
            blob_users_.erase(blob.get());
            blob_bytes_ -= blob->content.size();
        }
    }
    pending_.pop_front();
}

void Submitter::await(Pending& pending) {
    if (pending.outcome) {
        return;
    }
    const std::unique_ptr<Subscription> news = store_.watch_outcome(pending.name.id);
    for (int looks = 1; !find_outcome(pending); ++looks) {
        hooks_.check();
        if (news->next(look_period)) {
            // The news can outrun the stream, though not by much.
            for (Milliseconds pause{1}; pause < look_period && !find_outcome(pending); pause *= 2) {
                std::this_thread::sleep_for(pause);
            }
        } else if (is_lost(pending)) {
            send_again_what_is_lost();
        } else if (!pending.outcome && looks % 4 == 0 &&
                   !broker_->request(JobStore::roll_call(pending.name.queue), {}, 4 * look_period)) {
            explain(fmt::format("a worker that takes {}; 'kartstep fleet worker' of this build does",
                                pending.name.queue));
        }
    }
}

bool Submitter::find_outcome(Pending& pending) const {
    try {
        if (!pending.outcome) {
            pending.outcome = store_.outcome(pending.name.id);
        }
    } catch (const InputError& error) {
        throw_unusable(pending.name, pending.job.about, std::string{"has a bad outcome: "} + error.what());
    }
    return pending.outcome.has_value();
}

/// In this order, because a job leaves the queue only after its fate is stored. One that is set aside is an
/// error only in its turn, so that all before it are delivered.
bool Submitter::is_lost(Pending& pending) const {
    if (pending.outcome || store_.is_queued(pending.name) || find_outcome(pending)) {
        return false;
    }
    const std::optional<SetAside> aside = store_.aside(pending.name.id);
    if (aside && &pending == &pending_.front()) {
        throw_unusable(pending.name, pending.job.about, "is set aside: " + aside->reason);
    }
    return !aside;
}

void Submitter::send(Pending& pending) {
    if (pending.sendings == sendings_max) {
        throw InputError{
            broker_->address(),
            fmt::format("job {} ({}) was sent {} times, and each time it, its track or its outcome "
                        "was dropped: raise the limits of the streams that 'kartstep fleet status' shows",
                        pending.name.id, pending.job.about, sendings_max)};
    }
    for (const std::shared_ptr<const SharedBlob>& blob : pending.job.blobs) {
        if (!uploaded_.contains(blob->id)) {
            store_.put_blob(blob->content);
            uploaded_.insert(blob->id);
        }
    }
    store_.enqueue(pending.name, pending.job.about, pending.job.content);
    ++pending.sendings;
}

/// What took one job has probably taken others, and the blobs.
void Submitter::send_again_what_is_lost() {
    uploaded_.clear();
    for (Pending& pending : pending_) {
        hooks_.check();
        if (is_lost(pending)) {
            send(pending);
        }
    }
}

void Submitter::persist(const std::function<void()>& step) {
    for (bool streams_missing = false;;) {
        hooks_.check();
        try {
            if (streams_missing) {
                store_.ensure_streams();
            }
            step();
            return;
        } catch (const BrokerError& error) {
            if (error.kind == BrokerError::Kind::refused) {
                throw;
            }
            streams_missing = error.kind == BrokerError::Kind::missing;
            explain((error.kind == BrokerError::Kind::full ? "room on " : "the broker ") +
                    broker_->address());
        }
        std::this_thread::sleep_for(look_period / 2);
    }
}

void Submitter::explain(const std::string& wait) {
    if (std::exchange(explained_, wait) != wait) {
        hooks_.tell("kartstep: waiting for " + wait);
    }
}

}  // namespace kartstep
