#pragma once

#include <list>
#include <mutex>

#include "bot/racing_line.hpp"
#include "codec/track_codec.hpp"
#include "server/fleet/job_store.hpp"

namespace kartstep {

/// The tracks that a worker used last, by the hash of their blobs: up to 16, or 256 MiB as baked. Threads may
/// share it.
class JobTracks {
public:
    class Entry {
    public:
        [[nodiscard]] const LoadedTrack& loaded() const { return loaded_; }
        /// Made on first use.
        [[nodiscard]] const RacingLine& line();

    private:
        friend JobTracks;

        std::mutex mutex_;
        LoadedTrack loaded_;
        std::optional<RacingLine> line_;
    };

    explicit JobTracks(Broker& broker) : store_{broker} {}

    /// Throws as `JobStore::blob` does, and `InputError` if the blob is no track.
    [[nodiscard]] std::shared_ptr<Entry> find(const BlobId& id);

private:
    [[nodiscard]] std::shared_ptr<Entry> place_for(const BlobId& id);

    JobStore store_;
    std::mutex mutex_;
    std::list<std::pair<BlobId, std::shared_ptr<Entry>>> recent_;  ///< Latest first.
};

}  // namespace kartstep
