#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "server/fleet/blobs.hpp"

namespace kartstep {

/// Of a job or an outcome: room for the largest replay, and those packed before it.
inline constexpr std::size_t job_bytes_max = std::size_t{192} << 20;

struct JobName {
    std::string queue;
    std::string id;  ///< By `job_id`.
};

/// Bots, file formats and the verifier's checks can change while the physics stay the same, so the name also
/// has a hash of the sources that decide an outcome. No build then gets one that it would not have made
/// itself.
[[nodiscard]] std::string job_queue(std::string_view kind, int physics_version);

/// 32 hexadecimal digits that follow from what the job is, so that it has one outcome whoever submits it.
[[nodiscard]] std::string job_id(const std::string& queue, ByteView content);
[[nodiscard]] bool is_job_id(std::string_view text);

/// A job that no worker will try again. All of it is other people's text.
struct SetAside {
    JobName job;
    std::string about;
    std::string reason;
    std::string worker;
    std::int64_t time_ms = 0;  ///< Since 1970.
};

/// Part of a job has expired, or been damaged. Only its submitter can send it again.
struct BlobGone : std::runtime_error {
    BlobGone() : std::runtime_error{"a blob of the job is gone"} {}
};

struct Backlog {
    std::map<std::string, std::uint64_t> jobs;  ///< Waiting or running, in each queue.
    std::map<std::string, StreamState> streams;
    std::vector<std::string> set_aside;  ///< Ids.
};

/// Where jobs, their blobs and their outcomes are on the broker. Any thread may call it. Calls throw
/// `BrokerError`, and `InputError` if what they read is malformed.
class JobStore {
public:
    explicit JobStore(Broker& broker) : broker_{&broker} {}

    void ensure_streams() const;

    void enqueue(const JobName& job, const std::string& about, ByteView content) const;
    [[nodiscard]] bool is_queued(const JobName& job) const;
    [[nodiscard]] std::unique_ptr<Subscription> consume(const std::string& queue) const;
    /// A broker that is killed can bring back jobs that were acknowledged. It never delivers them, so they
    /// would count as queued for a day. This removes them, if the queue has nothing else.
    void sweep(const std::string& queue) const;
    /// These three read a message from `consume`. The last also throws `BlobGone`.
    [[nodiscard]] static std::string id_of(const BrokerMessage& message);
    [[nodiscard]] static std::string about(const BrokerMessage& message);
    [[nodiscard]] Bytes content_of(const JobName& job, const BrokerMessage& message) const;

    void put_blob(ByteView content) const;
    /// Also throws `BlobGone`.
    [[nodiscard]] Bytes blob(const BlobId& id) const;

    void put_outcome(const std::string& id, ByteView outcome) const;
    /// Empty if there is none, or only part of one.
    [[nodiscard]] std::optional<Bytes> outcome(const std::string& id) const;
    /// Gets a message when an outcome is on its way to the stream.
    [[nodiscard]] std::unique_ptr<Subscription> watch_outcome(const std::string& id) const;

    /// A job that is queued afresh has another `sequence`, and starts from 0.
    [[nodiscard]] std::uint32_t retries(const std::string& id, std::uint64_t sequence) const;
    void put_retries(const std::string& id, std::uint64_t sequence, std::uint32_t count) const;

    void put_aside(const SetAside& entry) const;
    [[nodiscard]] std::optional<SetAside> aside(const std::string& id) const;
    /// Removes the job's outcome, and that it was set aside. False if it had neither.
    [[nodiscard]] bool forget(const std::string& id) const;

    /// It makes no stream.
    [[nodiscard]] Backlog backlog() const;

    /// The subject on which a queue's workers answer, so that a submitter can tell whether there are any.
    [[nodiscard]] static std::string roll_call(const std::string& queue) { return "workers." + queue; }

private:
    Broker* broker_;
};

}  // namespace kartstep
