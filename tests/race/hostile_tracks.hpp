#pragma once

#include <array>
#include <cstdint>
#include <utility>

#include "math/random.hpp"
#include "tests/support/simulation.hpp"

// Valid tracks that each make one loop long, in building or in the step. `count` sets how long.

namespace kartstep::test {

struct HostileTrack {
    const char* name;
    TrackData (*make)(int count);
    int count;  ///< Enough to pass the default budget.
};

/// Adds `count` triangles that share their corners, which a file compresses to nothing.
inline TrackData with_copies(TrackData data, const std::array<Vec3, 3>& corners, int count) {
    const auto first = static_cast<std::uint32_t>(data.vertices.size());
    for (const Vec3 corner : corners) {
        data.vertices.push_back(Point::nearest(corner));
    }
    data.triangles.insert(data.triangles.end(), static_cast<std::size_t>(count),
                          {{first, first + 1, first + 2}});
    return data;
}

/// Adds `count` triangles with corners up to `size` metres from a place up to `spread` from the origin.
inline TrackData with_scattered(int count, Vec3 spread, Vec3 size) {
    Random random{1};
    const auto within = [&](Vec3 extent) {
        return Vec3{random.between(-extent.x, extent.x), random.between(-extent.y, extent.y),
                    random.between(-extent.z, extent.z)};
    };
    TrackData data = plain_data();
    for (int i = 0; i < count; ++i) {
        const Vec3 centre = within(spread);
        data = with_copies(std::move(data),
                           {centre + within(size), centre + within(size), centre + within(size)}, 1);
    }
    return data;
}

/// A loop of `count` nodes that go to and fro by the origin.
inline TrackData with_zigzag_loop(TrackData data, int count) {
    data.loop.clear();
    for (int node = 0; node < count; ++node) {
        data.loop.push_back({Point::nearest({node % 2 == 0 ? 0_fx : 3_fx, {}, {}}), 1_fx, 1_fx, 1_fx});
    }
    return data;
}

inline TrackData stacked_floors(int count) {
    return with_copies(plain_data(), {{{-12_fx, {}, -7_fx}, {12_fx, {}, -7_fx}, {{}, {}, 14_fx}}}, count);
}

inline constexpr auto costly_to_build = std::to_array<HostileTrack>({
    {"floors across the world",
     [](int count) {
         return with_copies(plain_data(),
                            {{{-16000_fx, {}, -16000_fx}, {16000_fx, {}, -16000_fx}, {{}, {}, 16000_fx}}},
                            count);
     },
     60},
    {"walls across the world",
     [](int count) {
         return with_copies(plain_data(),
                            {{{-16000_fx, {}, -16000_fx}, {16000_fx, {}, 16000_fx}, {{}, 50_fx, {}}}}, count);
     },
     2000},
    {"triangles without area", [](int count) { return with_copies(plain_data(), {}, count); }, 1'900'000},
    {"crossing floors",
     [](int count) { return with_scattered(count, {300_fx, 30_fx, 300_fx}, {30_fx, 10_fx, 30_fx}); },
     100'000},
    {"floors that nearly touch",
     [](int count) { return with_scattered(count, {150_fx, 100_fx, 150_fx}, {8_fx, 3_fx, 8_fx}); }, 280'000},
    {"small walls",
     [](int count) { return with_scattered(count, {50_fx, 300_fx, 50_fx}, {0.1_fx, 2_fx, 0.1_fx}); },
     400'000},
    {"a long driveline over stacked floors",
     [](int count) { return with_zigzag_loop(stacked_floors(19'000), count); }, 60'000},
});

/// For a kart at the origin, facing +Z.
inline constexpr auto costly_to_race = std::to_array<HostileTrack>({
    {"stacked floors", stacked_floors, 15'000},
    {"stacked walls in touch",
     [](int count) {
         return with_copies(plain_data(),
                            {{{0.5_fx, -1_fx, -9_fx}, {0.5_fx, -1_fx, 9_fx}, {0.5_fx, 9_fx, {}}}}, count);
     },
     5000},
    {"stacked walls whose boxes hold the kart",
     [](int count) {
         // With one on the kart's other side, so that no slab rules them all out.
         const TrackData data = with_copies(
             plain_data(), {{{-7.5_fx, -1_fx, -9_fx}, {9_fx, -1_fx, 7.5_fx}, {9_fx, 9_fx, 7.5_fx}}}, 1);
         return with_copies(data, {{{-9_fx, -1_fx, -7.5_fx}, {7.5_fx, -1_fx, 9_fx}, {7.5_fx, 9_fx, 9_fx}}},
                            count);
     },
     15'000},
    {"branches beside the road",
     [](int count) {
         TrackData data = ring_data(50_fx, false);
         for (DrivelineNode& node : data.loop) {
             node.run_off = node_width_max;
         }
         // Each bypasses one segment, so all of its own are within a kart's search.
         Branch branch{.from = 62, .to = 63};
         for (int node = 0; node < count; ++node) {
             branch.nodes.push_back({Point::nearest({Fixed::whole(node % 2), {}, 60_fx}), {}, {}, {}});
         }
         data.branches.assign(branches_max, branch);
         return data;
     },
     1800},
});

}  // namespace kartstep::test
