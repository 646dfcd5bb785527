#include "client/c/replay_source.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "client/c/boundary.hpp"
#include "client/c/track.hpp"
#include "codec/error.hpp"
#include "codec/files.hpp"
#include "codec/text.hpp"
#include "codec/text_input.hpp"
#include "content/tracks.hpp"
#include "replay/chunks.hpp"

namespace kartstep::capi {
namespace {

Expectations expectations_from(const kartstep_expectations& given) {
    require_within(given.karts, 0, karts_max, "karts");
    require_within(given.budget, 0, budget_max, "budget");
    require_unset(given.reserved, "reserved");
    Expectations expected{.karts = std::max(given.karts, 1U), .budget = std::max(given.budget, 1U)};
    trust_keys(expected, given.trusted_keys, given.key_count);
    for (const std::string& text : texts_of(given.rules_hashes, given.rules_count, "rules_hashes")) {
        if (!read_hex(trimmed(text), expected.rules.emplace_back())) {
            throw InputError{"rules_hashes", fmt::format("'{}' is not 64 hexadecimal digits", text)};
        }
    }
    return expected;
}

}  // namespace

void trust_keys(Expectations& expected, const char* const* keys, std::size_t count) {
    for (const std::string& key : texts_of(keys, count, "trusted_keys")) {
        expected.trusted.push_back(value_or_throw(parse_public_key(key), "trusted_keys"));
    }
}

ReplaySource::ReplaySource(const kartstep_replay_source& source) : track_{source.track} {
    if (source.expected != nullptr) {
        expected_ = expectations_from(read_struct(source.expected, "expected"));
    }
    if (text_or_empty(source.path).empty()) {
        bytes_ = bytes_at(&required(static_cast<const char*>(source.bytes), "the source's path or bytes"),
                          source.byte_count, "bytes");
    } else if (source.bytes == nullptr) {
        path_ = path_of(source.path, "path");
        contents_ = read_file(*path_, replay_bytes_max);
    } else {
        throw ArgumentError{"source", "has both a path and bytes"};
    }
}

std::optional<LoadedTrack> ReplaySource::own_track(const Digest& hash) const {
    return track_ != nullptr && track_->loaded.hash == hash ? track_->loaded : builtin_track(hash);
}

TrackFinder ReplaySource::track_finder() const {
    return [this](const Digest& hash) -> Result<LoadedTrack> {
        if (std::optional<LoadedTrack> own = own_track(hash)) {
            return *std::move(own);
        }
        return Problem{
            fmt::format("put {} beside the replay's path, or give it as the track", track_file_name(hash))};
    };
}

BesideFinder ReplaySource::beside_finder() const {
    return [this](const Digest& hash, std::uint64_t work_max) -> std::optional<TrackOrFault> {
        const auto file = path_ ? track_file_beside(*path_, hash) : std::nullopt;
        if (!file || own_track(hash)) {
            return std::nullopt;
        }
        return read_track_beside(*file, hash, work_max);
    };
}

}  // namespace kartstep::capi
