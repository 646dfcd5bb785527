#pragma once

#include <atomic>
#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "net/time.hpp"
#include "server/fleet/blobs.hpp"
#include "server/fleet/result_space.hpp"
#include "server/fleet/server_outbox.hpp"
#include "server/host/results.hpp"
#include "server/host/workers.hpp"

namespace kartstep {

/// Takes a server's results through its outbox to the broker, at least once and in order. One thread waits
/// for the disk and another for the broker. A track goes along if the outbox's folder has its `HASH.kstrack`.
class ResultPublisher {
public:
    /// The references must outlive it. Throws `BrokerError` if the broker is there and cannot keep results.
    ResultPublisher(Broker& broker, ResultOutbox& outbox, std::string pool, Log& log);

    /// Never waits. A result that names no replay has its own among the outbox's drafts, which is deleted
    /// once the outbox has it.
    void add(const PublishedResult& result);
    /// Waits until every result is on the disk, and up to `time` for the broker to have them all. A call to a
    /// silent broker may add 5 s.
    void finish(Duration time);
    /// The broker has refused the server's credentials for good, or the outbox has overflowed.
    [[nodiscard]] bool must_stop() const { return shut_out_ || outbox_->has_overflowed(); }
    /// The broker has the streams, and refuses nothing that they need. They may be full, or it may be away.
    [[nodiscard]] bool can_publish() const { return streams_fit_ && !refused_; }
    [[nodiscard]] const ResultOutbox& outbox() const { return *outbox_; }

private:
    struct StoredTrack {
        BlobId blob;
        Instant stored_at;
    };

    void save(const PublishedResult& result);
    void run(const std::stop_token& stop);
    void prepare_streams();
    void publish_oldest();
    void publish(const ResultOutbox::Entry& entry);
    [[nodiscard]] std::optional<BlobId> store_track(const std::string& hash);

    Broker* broker_;
    ResultOutbox* outbox_;
    std::string pool_;
    Log* log_;
    std::map<std::string, StoredTrack> tracks_;  ///< The sender's own; by hash.
    ResultSpace space_;
    std::atomic<bool> streams_fit_ = false;
    std::atomic<bool> refused_ = false;
    std::atomic<bool> shut_out_ = false;
    Workers saver_;
    Thread sender_;
};

}  // namespace kartstep
