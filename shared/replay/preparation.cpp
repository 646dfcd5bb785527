#include "replay/preparation.hpp"

#include <fmt/format.h>

#include <system_error>
#include <utility>

#include "base/paths.hpp"
#include "codec/error.hpp"
#include "codec/files.hpp"
#include "codec/text.hpp"

namespace kartstep {
namespace {

Fault refusal_to_build(std::uint64_t work_max) {
    if (work_max == 0) {
        return {Verdict::untrusted,
                "no trusted server signed it, so the track that came with it was not built"};
    }
    return {Verdict::over_budget, too_costly_to_build(Work{work_max}).message};
}

TrackOrFault load_embedded_track(const Bytes& baked, const ReplayHeader& header, std::uint64_t work_max) {
    Work work{work_max};
    Result<LoadedTrack> track = decode_track(baked, header.setup.track_hash, &work);
    if (work.is_over_limit()) {
        return refusal_to_build(work_max);
    }
    // The hash leaves the name out, and the signature covers only the header's.
    if (track && track->track->data().name != header.track_name) {
        track = Problem{"it has another name"};
    }
    if (!track) {
        return Fault{Verdict::corrupt, "the embedded track is not the race's: " + track.problem().message};
    }
    return *std::move(track);
}

}  // namespace

std::string track_file_name(const Digest& hash) {
    return track_file_name(to_hex(hash));
}

std::string track_file_name(std::string_view hash_digits) {
    return std::string{hash_digits} + ".kstrack";
}

std::optional<std::filesystem::path> track_file_beside(const std::filesystem::path& replay,
                                                       const Digest& hash) {
    const std::filesystem::path file = replay.parent_path() / to_path(track_file_name(hash));
    std::error_code ignored;
    return is_regular_file(file, ignored) ? std::optional{file} : std::nullopt;
}

TrackOrFault read_track_beside(const std::filesystem::path& file, const Digest& hash,
                               std::uint64_t work_max) {
    std::error_code unknown;
    if (const std::uintmax_t size = file_size(file, unknown);
        !unknown && size > baked_track_bytes_within(work_max)) {
        return refusal_to_build(work_max);
    }
    Work work{work_max};
    try {
        return value_or_throw(decode_track(read_file(file, baked_track_bytes_max), hash, &work),
                              path_text(file));
    } catch (const InputError& error) {
        return work.is_over_limit() ? refusal_to_build(work_max)
                                    : Fault{Verdict::track_missing, error.what()};
    }
}

TrackOrFault find_named_track(const ReplayHeader& header, const WorkBudget& budget,
                              const TrackFinder& find_track, const BesideFinder& beside) {
    const Digest& hash = header.setup.track_hash;
    const std::optional<TrackOrFault> enclosed = beside ? beside(hash, budget.track) : std::nullopt;
    if (enclosed && std::holds_alternative<LoadedTrack>(*enclosed)) {
        return *enclosed;
    }
    const Result<LoadedTrack> own = find_track(hash);
    if (own && own->hash == hash) {
        return *own;
    }
    Fault fault = enclosed ? std::get<Fault>(*enclosed)
                           : Fault{Verdict::track_missing,
                                   own ? "it has the hash " + to_hex(own->hash) : own.problem().message};
    if (fault.verdict == Verdict::track_missing) {
        fault.reason = fmt::format("the track '{}' was not found: {}", header.track_name, fault.reason);
    }
    return fault;
}

std::variant<PreparedRace, Fault> prepare_race(const Replay& replay, const TrackFinder& find_track,
                                               const Expectations& expected, const BesideFinder& beside) {
    if (const Game& game = replay.header.setup.game; !game.is_playable()) {
        return Fault{Verdict::unsupported, missing_rules(game).message};
    }
    const WorkBudget budget = budget_for(replay, expected);
    const TrackOrFault track = replay.embedded_track
                                   ? load_embedded_track(*replay.embedded_track, replay.header, budget.track)
                                   : find_named_track(replay.header, budget, find_track, beside);
    if (const Fault* const fault = std::get_if<Fault>(&track)) {
        return *fault;
    }
    // Another physics version may build the track again. Without a budget, it was one of the verifier's own.
    Work work{budget.track != 0 ? budget.track : Work::unlimited};
    Result<Race> race = Race::create(replay.header.setup, std::get<LoadedTrack>(track).track, &work);
    if (work.is_over_limit()) {
        return refusal_to_build(budget.track);
    }
    if (!race) {
        return Fault{Verdict::corrupt, race.problem().message};
    }
    return PreparedRace{*std::move(race), {budget, replay.header.setup.karts.size()}};
}

}  // namespace kartstep
