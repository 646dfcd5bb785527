#include "content/tracks.hpp"

#include <array>
#include <mutex>
#include <utility>

#include "codec/error.hpp"
#include "content/random_circuit.hpp"
#include "content/track_designs.hpp"

namespace kartstep {
namespace {

const LoadedTrack& baked(std::size_t index) {
    static std::array<std::once_flag, track_design_count> once;
    static std::array<LoadedTrack, track_design_count> tracks;
    std::call_once(once[index], [index] {
        const TrackDesign& design = track_designs[index];
        TrackData data = value_or_throw(design.bake(), design.name);
        data.name = design.name;
        tracks[index] = value_or_throw(load_track(std::move(data)), design.name);
    });
    return tracks[index];
}

}  // namespace

std::vector<std::string> builtin_track_names() {
    std::vector<std::string> names;
    names.reserve(track_designs.size());
    for (const TrackDesign& design : track_designs) {
        names.emplace_back(design.name);
    }
    return names;
}

std::vector<std::string> builtin_track_names(Layout layout) {
    std::vector<std::string> names;
    for (const TrackDesign& design : track_designs) {
        if (design.layout == layout) {
            names.emplace_back(design.name);
        }
    }
    return names;
}

bool is_generated_track(std::string_view name) {
    return name.starts_with(random_circuit_prefix);
}

std::optional<LoadedTrack> builtin_track(std::string_view name) {
    if (is_generated_track(name)) {
        const std::optional<std::uint64_t> seed = random_circuit_seed(name);
        if (!seed) {
            throw InputError{
                name.substr(0, name_bytes_max),
                "the seed after 'random:' must be a whole number from 0 to 18446744073709551615, "
                "in digits alone and with no leading zero"};
        }
        return value_or_throw(load_track(value_or_throw(bake_random_circuit(*seed), name)), name);
    }
    for (std::size_t index = 0; index < track_designs.size(); ++index) {
        if (track_designs[index].name == name) {
            return baked(index);
        }
    }
    return std::nullopt;
}

std::optional<LoadedTrack> builtin_track(const Digest& hash) {
    for (std::size_t index = 0; index < track_designs.size(); ++index) {
        if (const LoadedTrack& track = baked(index); track.hash == hash) {
            return track;
        }
    }
    return std::nullopt;
}

}  // namespace kartstep
