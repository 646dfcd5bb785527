#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "base/paths.hpp"
#include "client/c/kartstep.h"
#include "replay/verifier.hpp"

namespace kartstep::capi {

/// A `kartstep_replay_source`, read.
class ReplaySource {
public:
    explicit ReplaySource(const kartstep_replay_source& source);

    [[nodiscard]] ByteView bytes() const { return path_ ? contents_ : bytes_; }
    [[nodiscard]] std::string name() const { return path_ ? path_text(*path_) : "the replay"; }
    [[nodiscard]] const Expectations& expected() const { return expected_; }
    [[nodiscard]] TrackFinder track_finder() const;
    [[nodiscard]] BesideFinder beside_finder() const;

private:
    [[nodiscard]] std::optional<LoadedTrack> own_track(const Digest& hash) const;

    const kartstep_track* track_;
    Expectations expected_;
    std::optional<std::filesystem::path> path_;
    Bytes contents_;
    ByteView bytes_;
};

/// Adds servers' keys, given as text, to those that are trusted.
void trust_keys(Expectations& expected, const char* const* keys, std::size_t count);

}  // namespace kartstep::capi
