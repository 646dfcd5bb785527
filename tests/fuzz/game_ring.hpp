#pragma once

#include "codec/track_codec.hpp"
#include "tests/support/ring.hpp"

namespace kartstep::fuzz {

/// A ring with a box on each of its first four grid slots, so that items come at once, and a marker `gate`.
inline const LoadedTrack& game_ring() {
    static const LoadedTrack track = [] {
        TrackData data = test::ring_data();
        for (std::size_t slot = 0; slot < 4; ++slot) {
            data.markers.push_back({.name = "itembox", .position = data.grid[slot].ground});
        }
        data.markers.push_back({.name = "gate", .position = data.loop.front().centre});
        return test::must(load_track(std::move(data)));
    }();
    return track;
}

}  // namespace kartstep::fuzz
