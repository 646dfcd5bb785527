#include "server/fleet/race_jobs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "server/fleet/job_codec.hpp"

namespace kartstep {
namespace {

constexpr std::int64_t slice_races_max = 128;

/// About a fifth of a second's work. It depends on no machine, so that a submitter that starts again cuts the
/// same slices.
std::uint64_t races_in_a_slice(const Race& race) {
    constexpr std::int64_t kart_metres = 400'000;
    // In an arena a kart drives about a metre a tick.
    const std::int64_t metres = race.track().data().layout == Layout::arena
                                    ? std::int64_t{race.setup().time_limit_ticks}
                                    : race.track().driveline().lap_length().floor() * race.setup().laps;
    const std::int64_t each = metres * std::ssize(race.setup().karts);
    return static_cast<std::uint64_t>(
        std::clamp<std::int64_t>(kart_metres / std::max<std::int64_t>(each, 1), 1, slice_races_max));
}

Bytes encode_races(const std::vector<BatchJob>& jobs, const BlobId& track, bool with_replays) {
    flatbuffers::FlatBufferBuilder builder;
    std::vector<flatbuffers::Offset<fleet::RaceOrder>> races;
    for (const BatchJob& job : jobs) {
        Bytes bots(job.bots.size());
        std::ranges::transform(job.bots, bots.begin(),
                               [](BotSkill skill) { return static_cast<std::uint8_t>(skill); });
        const Bytes setup = encode_setup(job.setup);
        races.push_back(fleet::CreateRaceOrderDirect(builder, &setup, &bots, job.sweep.c_str()));
    }
    return finish_table(
        builder, fleet::CreateRaceJobDirect(builder, add_blob_id(builder, track), &races, with_replays));
}

BatchJob decode_race(const fleet::RaceOrder& order, const Digest& track_hash) {
    BatchJob job{.setup = value_or_throw(decode_setup(field_bytes(order.setup())), "a setup").setup,
                 .sweep = field_string(order.sweep())};
    for (const std::uint8_t value : field_bytes(order.bots())) {
        const std::optional<BotSkill> skill = bot_skill_from_value(value);
        if (!skill) {
            throw InputError{"a race has a bot that this build does not know"};
        }
        job.bots.push_back(*skill);
    }
    if (job.bots.size() != job.setup.karts.size() || job.setup.track_hash != track_hash) {
        throw InputError{"a race does not suit its bots or its track"};
    }
    return job;
}

std::vector<JobOutcome> decode_races_done(const Bytes& outcome, const std::vector<BatchJob>& jobs,
                                          bool with_replays) {
    const auto* const table = verified_table<fleet::RaceOutcome>(outcome);
    if (table == nullptr || table->races()->size() != jobs.size()) {
        throw MalformedOutcome{"it does not hold these races"};
    }
    std::vector<JobOutcome> races;
    for (const fleet::RaceDone* const done : *table->races()) {
        std::optional<JobRecord> record = decode_record(field_string(done->record()), jobs[races.size()]);
        const ByteView replay = field_bytes(done->replay());
        // Its JSON is printed, and becomes one line of a journal.
        if (!record || replay.empty() == with_replays ||
            std::ranges::any_of(record->json, [](unsigned char letter) { return letter < ' '; })) {
            throw MalformedOutcome{"a race's record is malformed"};
        }
        races.push_back({*std::move(record), {replay.begin(), replay.end()}});
    }
    return races;
}

}  // namespace

std::string race_queue(int physics_version) {
    return job_queue("race", physics_version);
}

void race_on_fleet(Submitter& submitter, const BatchPlan& plan, const RaceRange& range,
                   const std::function<void(std::uint64_t index, const JobOutcome&)>& deliver) {
    if (range.first >= range.end) {
        return;
    }
    std::vector<std::shared_ptr<const SharedBlob>> blobs;
    std::uint64_t size = slice_races_max;
    for (const BatchTrack& track : plan.tracks()) {
        blobs.push_back(std::make_shared<const SharedBlob>(encode_track(track.plan.race.track().data())));
        size = std::min(size, races_in_a_slice(track.plan.race));
    }
    // A slice is on one track, so slices interleave, and a race waits here for those before it.
    std::map<std::uint64_t, JobOutcome> waiting;
    std::uint64_t next = range.first;
    const auto submit = [&](std::size_t track, std::span<const std::uint64_t> slice_indices) {
        std::vector<std::uint64_t> indices{slice_indices.begin(), slice_indices.end()};
        std::vector<BatchJob> jobs(indices.size());
        std::ranges::transform(indices, jobs.begin(), [&](std::uint64_t index) { return plan.job(index); });
        FleetJob slice{.queue = race_queue(jobs.front().setup.physics_version),
                       .about = fmt::format("seeds {} to {} on {}", jobs.front().setup.seed,
                                            jobs.back().setup.seed, plan.tracks()[track].name),
                       .content = encode_races(jobs, blobs[track]->id, range.with_replays),
                       .blobs = {blobs[track]}};
        slice.deliver = [&, indices = std::move(indices), jobs = std::move(jobs)](const Bytes& outcome) {
            std::vector<JobOutcome> races = decode_races_done(outcome, jobs, range.with_replays);
            for (std::size_t i = 0; i < races.size(); ++i) {
                if (indices[i] >= next) {
                    waiting.emplace(indices[i], std::move(races[i]));
                }
            }
            for (; waiting.contains(next); ++next) {
                deliver(next, waiting.extract(next).mapped());
            }
        };
        submitter.submit(std::move(slice));
    };
    const std::uint64_t stretch = size * blobs.size();
    for (std::uint64_t start = range.first - range.first % stretch; start < range.end; start += stretch) {
        std::map<std::size_t, std::vector<std::uint64_t>> by_track;
        for (std::uint64_t index = start; index < std::min(start + stretch, range.end); ++index) {
            by_track[plan.track_of(index)].push_back(index);
        }
        for (const auto& [track, indices] : by_track) {
            for (std::size_t first = 0; first < indices.size(); first += size) {
                submit(track, std::span{indices}.subspan(
                                  first, std::min<std::size_t>(size, indices.size() - first)));
            }
        }
    }
    submitter.finish();
}

Bytes run_race_job(const Bytes& content, JobTracks& tracks) {
    const auto& slice = fleet_table<fleet::RaceJob>(content, "the job");
    if (slice.races()->size() > slice_races_max) {
        throw InputError{fmt::format("the job has more than {} races", slice_races_max)};
    }
    const std::shared_ptr<JobTracks::Entry> track =
        tracks.find(read_blob_id(*slice.track(), baked_track_bytes_max));
    flatbuffers::FlatBufferBuilder builder;
    std::vector<flatbuffers::Offset<fleet::RaceDone>> races;
    for (const fleet::RaceOrder* const order : *slice.races()) {
        const JobOutcome outcome = run_job(decode_race(*order, track->loaded().hash), track->loaded().track,
                                           track->line(), slice.with_replays());
        const std::string record = encode_record(outcome.record);
        if (builder.GetSize() + record.size() + outcome.replay.size() > job_bytes_max) {
            throw InputError{"its outcome is too large"};
        }
        races.push_back(fleet::CreateRaceDoneDirect(builder, record.c_str(), &outcome.replay));
    }
    return finish_table(builder, fleet::CreateRaceOutcomeDirect(builder, &races));
}

}  // namespace kartstep
