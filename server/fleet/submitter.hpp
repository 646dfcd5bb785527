#pragma once

#include <deque>
#include <set>

#include "server/fleet/job_store.hpp"

namespace kartstep {

/// Content that many jobs name.
struct SharedBlob {
    explicit SharedBlob(Bytes bytes) : content{std::move(bytes)}, id{blob_id(content)} {}

    Bytes content;
    BlobId id;
};

struct FleetJob {
    std::string queue;  ///< Empty if there is nothing for a worker to do, and only its turn matters.
    std::string about;  ///< For people.
    Bytes content;
    std::set<std::shared_ptr<const SharedBlob>> blobs{};
    /// Called in the order of submission. It throws `MalformedOutcome` if it cannot read the outcome.
    std::function<void(const Bytes& outcome)> deliver{};
};

struct MalformedOutcome : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Keeps a bounded number of jobs with the fleet, and delivers their outcomes in order. It waits out a broker
/// that is away or full, and sends again whatever gets lost. Calls throw `InputError` if a job is set aside,
/// and `BrokerError` if the broker refuses.
class Submitter {
public:
    struct Hooks {
        std::function<void(const std::string&)> tell;  ///< Gets a line that says why nothing is happening.
        std::function<void()> check = [] {};           ///< Called often. It may throw, to stop.
    };

    Submitter(Broker& broker, Hooks hooks);

    /// It may deliver earlier jobs first.
    void submit(FleetJob job);
    /// Delivers the rest.
    void finish();

private:
    using Clock = std::chrono::steady_clock;

    struct Pending {
        FleetJob job;
        JobName name;
        int sendings = 0;
        std::optional<Bytes> outcome{};
    };

    [[nodiscard]] bool is_crowded();
    void deliver_first();
    void await(Pending& pending);
    [[nodiscard]] bool find_outcome(Pending& pending) const;
    [[nodiscard]] bool is_lost(Pending& pending) const;
    void send(Pending& pending);
    void send_again_what_is_lost();
    void persist(const std::function<void()>& step);
    void explain(const std::string& wait);

    Broker* broker_;
    JobStore store_;
    Hooks hooks_;
    std::deque<Pending> pending_;
    std::size_t pending_bytes_ = 0;
    std::map<const SharedBlob*, std::size_t> blob_users_;  ///< How many pending jobs hold each.
    std::size_t blob_bytes_ = 0;                           ///< Of those blobs.
    std::deque<Clock::time_point> recent_;  ///< When jobs that this submitter sent were delivered.
    std::set<BlobId> uploaded_;
    std::string explained_;
};

}  // namespace kartstep
