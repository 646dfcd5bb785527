#include "replay/preparation.hpp"

#include <fmt/core.h>

#include <utility>

#include "codec/text.hpp"

namespace kartstep {
namespace {

Result<LoadedTrack> load_embedded_track(const Bytes& baked, const ReplayHeader& header) {
    Result<LoadedTrack> track = decode_track(baked, header.setup.track_hash);
    // The hash leaves the name out, and the signature covers only the header's.
    if (track && track->track->data().name != header.track_name) {
        return Problem{"it has another name"};
    }
    return track;
}

}  // namespace

std::variant<Race, Fault> prepare_race(const Replay& replay, const TrackFinder& find_track) {
    const Digest& hash = replay.header.setup.track_hash;
    Result<LoadedTrack> track =
        replay.embedded_track ? load_embedded_track(*replay.embedded_track, replay.header) : find_track(hash);
    if (track && track->hash != hash) {
        track = Problem{"it has the hash " + to_hex(track->hash)};
    }
    if (!track && replay.embedded_track) {
        return Fault{Verdict::corrupt, "the embedded track is not the race's: " + track.problem().message};
    }
    if (!track) {
        return Fault{Verdict::track_missing, fmt::format("the track '{}' was not found: {}",
                                                         replay.header.track_name, track.problem().message)};
    }
    Result<Race> race = Race::create(replay.header.setup, track->track);
    if (!race) {
        return Fault{Verdict::corrupt, race.problem().message};
    }
    return *std::move(race);
}

}  // namespace kartstep
