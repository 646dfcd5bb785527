#pragma once

#include <atomic>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <thread>

#include "net/time.hpp"
#include "server/fleet/blobs.hpp"
#include "server/fleet/server_outbox.hpp"
#include "server/host/results.hpp"
#include "server/host/workers.hpp"

namespace kartstep {

/// Takes a server's results through its outbox to the broker, at least once and in order. One thread waits
/// for the disk and another for the broker. A track goes along if the outbox's folder has its `HASH.kstrack`.
class ResultPublisher {
public:
    /// The references must outlive it.
    ResultPublisher(Broker& broker, ResultOutbox& outbox, std::string pool, Log& log);

    /// Never waits. A result that names no replay has its own among the outbox's drafts, which is then
    /// deleted.
    void add(const PublishedResult& result);
    /// Waits until every result is on the disk, and up to `time` for the broker to have them all. A call to a
    /// silent broker may add 5 s.
    void finish(Duration time);
    /// The broker has refused the server's credentials, and the connection will never come back.
    [[nodiscard]] bool is_shut_out() const { return shut_out_; }

private:
    struct StoredTrack {
        BlobId blob;
        Instant stored_at;
    };

    void save(const PublishedResult& result);
    void run(const std::stop_token& stop);
    void publish(const ResultOutbox::Entry& entry);
    [[nodiscard]] std::optional<BlobId> store_track(const std::string& hash);

    Broker* broker_;
    ResultOutbox* outbox_;
    std::string pool_;
    Log* log_;
    std::map<std::string, StoredTrack> tracks_;  ///< The sender's own; by hash.
    std::atomic<bool> shut_out_ = false;
    Workers saver_;
    std::jthread sender_;
};

}  // namespace kartstep
