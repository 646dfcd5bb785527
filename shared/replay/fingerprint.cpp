#include "replay/fingerprint.hpp"

#include "codec/text.hpp"

namespace kartstep {
namespace {

/// Positions are exact to 2^-32 m, so paths that part do not meet again between samples.
constexpr std::uint32_t path_sample_ticks = 10;

}  // namespace

PathFingerprints::PathFingerprints(const Race& race)
    : start_tick_{race.setup().countdown_ticks}, paths_(race.kart_count()) {}

void PathFingerprints::add(const RaceState& after) {
    if (after.tick <= start_tick_) {
        return;
    }
    const bool due = (after.tick - start_tick_) % path_sample_ticks == 0;
    for (std::size_t kart = 0; kart < paths_.size(); ++kart) {
        Path& path = paths_[kart];
        const KartState& state = after.karts[kart];
        if (!path.ended && (due || state.progress.finished)) {
            path.hasher.add_integer(state.body.position.x.raw());
            path.hasher.add_integer(state.body.position.y.raw());
            path.hasher.add_integer(state.body.position.z.raw());
            path.ended = state.progress.finished;
        }
    }
}

std::string fingerprint_text(const Digest& digest) {
    return to_hex(ByteView{digest}.first(16));
}

}  // namespace kartstep
