#pragma once

#include "batch/batch_plan.hpp"
#include "server/fleet/job_tracks.hpp"
#include "server/fleet/submitter.hpp"

// A batch's races as jobs, a slice of them in each.

namespace kartstep {

[[nodiscard]] std::string race_queue(int physics_version);

struct RaceRange {
    std::uint64_t first = 0;  ///< Indices of `BatchPlan::job`.
    std::uint64_t end = 0;
    bool with_replays = false;
};

/// Runs those races on the fleet, and delivers them in order. Throws as `Submitter` does.
void race_on_fleet(Submitter& submitter, const BatchPlan& plan, const RaceRange& range,
                   const std::function<void(std::uint64_t index, const JobOutcome&)>& deliver);

/// A worker's part: see `JobHandler`.
[[nodiscard]] Bytes run_race_job(const Bytes& content, JobTracks& tracks);

}  // namespace kartstep
