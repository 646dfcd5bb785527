#pragma once

#include "replay/verifier.hpp"
#include "server/fleet/job_tracks.hpp"
#include "server/fleet/submitter.hpp"

// Replays to verify as jobs, a few in each. A worker sends back the verdict and the last state, and the
// submitter, which knows the file's name and the ledger, makes the report.

namespace kartstep {

[[nodiscard]] std::string verify_queue(int physics_version);

/// `verify_replay` on a fleet, with results in the order of the calls. Calls throw as `Submitter`'s do.
class FleetVerifier {
public:
    using Deliver = std::function<void(const Verification&)>;

    FleetVerifier(Submitter& submitter, Expectations expected)
        : submitter_{&submitter}, expected_{std::move(expected)} {}

    /// `name` is for people. The finders are called now, if at all.
    void add(const std::string& name, Bytes file, const TrackFinder& find_track, const BesideFinder& beside,
             Deliver deliver);
    /// A verdict that needs no worker.
    void add(Verification settled, Deliver deliver);
    void finish();

    /// What a worker is told of a replay.
    struct Order {
        std::string name;
        Bytes file;
        std::shared_ptr<const SharedBlob> track;
    };

private:
    struct Item {
        Verification checked;  ///< So far.
        Deliver deliver;
        std::optional<Order> order{};
        std::shared_ptr<const Track> track{};  ///< Null if it is embedded.
    };
    struct KnownTrack {
        LoadedTrack loaded;
        std::shared_ptr<const SharedBlob> blob{};  ///< Made on first need.
    };

    [[nodiscard]] bool find_track_for(Item& item, const TrackFinder& find_track, const BesideFinder& beside);
    void push(Item item);
    void flush();
    void complete(std::vector<Item>& items, const Bytes& outcome);
    [[nodiscard]] KnownTrack& remember(const LoadedTrack& track);
    [[nodiscard]] Race race_of(const Item& item);

    Submitter* submitter_;
    Expectations expected_;
    std::vector<Item> slice_;
    std::size_t slice_bytes_ = 0;
    std::string slice_queue_;
    std::deque<KnownTrack> tracks_;  ///< The last few.
};

/// A worker's part: see `JobHandler`.
[[nodiscard]] Bytes run_verify_job(const Bytes& content, JobTracks& tracks);

}  // namespace kartstep
