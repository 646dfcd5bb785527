#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "codec/digest.hpp"
#include "race/race.hpp"
#include "race/state.hpp"

namespace kartstep {

/// Hashes where each kart drove, from the start signal to its finish. Nothing else goes in, so no edit to a
/// replay that leaves the driving as it was gives a new fingerprint.
class PathFingerprints {
public:
    explicit PathFingerprints(const Race& race);

    /// The state after each row in turn.
    void add(const RaceState& after);

    [[nodiscard]] Digest of(std::size_t kart) const { return paths_[kart].hasher.digest(); }

private:
    struct Path {
        Hasher hasher{"kartstep path 1"};
        bool ended = false;
    };

    std::uint32_t start_tick_;
    std::vector<Path> paths_;
};

/// Half a digest is plenty to tell runs apart, and halves a ledger.
[[nodiscard]] std::string fingerprint_text(const Digest& digest);

}  // namespace kartstep
