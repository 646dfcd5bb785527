#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "track/track.hpp"

namespace kartstep {

/// Where karts can drive in an arena: a square grid, with a node for each level that can be reached from a
/// spawn point. It spreads from those until it has `nodes_max` nodes or has done `work_max`.
class ArenaMap {
public:
    using Index = std::uint32_t;

    static constexpr Index none = 0xffff'ffff;
    static constexpr Fixed spacing = 1.5_fx;  ///< Metres.
    static constexpr std::size_t nodes_max = 65536;
    static constexpr std::uint64_t work_max = 300'000'000;

    /// A step to a neighbouring cell.
    struct Step {
        std::int32_t x;
        std::int32_t z;

        friend constexpr bool operator==(Step, Step) = default;
    };
    /// In order round the compass, so the odd ones are diagonal.
    static constexpr std::array<Step, 8> steps{
        {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};

    struct Node {
        Vec3 ground;
        Fixed clearance;  ///< Metres that a kart's centre can safely stray, about; negative by a fall.
        /// Where each of the `steps` leads.
        std::array<Index, steps.size()> links{none, none, none, none, none, none, none, none};
        Index next_in_bucket = none;
        std::uint16_t material = 0;
        std::uint8_t drops = 0;  ///< A bit for each link that cannot be driven back.
        bool by_fall = false;    ///< Beside it the ground ends, or rescues.
        /// It is in a wide area with a spawn point or a pickup, and so neither in a pit nor out of bounds.
        bool in_play = false;

        /// `none` for a drop.
        [[nodiscard]] Index level_link(std::size_t step) const {
            return ((unsigned{drops} >> step) & 1U) != 0 ? none : links[step];
        }
    };

    /// Room for `way` to work in, so that it allocates nothing once warm.
    struct Search {
        struct Visit {
            std::uint32_t cost = none;
            Index previous = none;
            bool done = false;
        };
        std::vector<Visit> visits;
        std::vector<std::uint64_t> queue;
        std::vector<Index> found;
    };

    explicit ArenaMap(const Track& track);

    [[nodiscard]] std::span<const Node> nodes() const { return nodes_; }
    /// The nodes in play that have the most room round them.
    [[nodiscard]] std::span<const Index> open_spots() const { return open_spots_; }

    /// The node nearest to the floor under `position`, or `none` if there is none within a few metres.
    [[nodiscard]] Index nearest(const Track& track, Vec3 position) const;

    /// Whether a kart at `position`, whose `nearest` is `node`, is on a part of the map that is in play.
    [[nodiscard]] bool is_in_play(const Track& track, Vec3 position, Index node) const;

    /// Metres, up to `reach`, that a kart at a node can drive straight along the unit vector `onward`. A run
    /// that ends in a fall counts half.
    [[nodiscard]] Fixed free_run(Index from, Vec2 onward, Fixed reach) const;

    /// A short way that keeps clear of walls and edges, with both its ends. If a bounded search finds none,
    /// it leads as near to `goal` as that came. It would rather set off along the unit vector `onward`, and
    /// go round `snags`. It is kept in `search`.
    [[nodiscard]] std::span<const Index> way(const Track& track, Index from, Vec2 onward, Vec3 goal,
                                             std::span<const Vec3> snags, Search& search) const;

private:
    [[nodiscard]] static std::int64_t cell_of(Fixed metres) { return (metres * (1_fx / spacing)).round(); }
    [[nodiscard]] static std::size_t bucket_of(std::int64_t x, std::int64_t z);

    /// Finds or adds it. `none` if the map is full.
    Index node_at(Vec3 ground, std::uint16_t material, Work& work);
    void add_spawn(const Track& track, Vec3 ground, Work& work);
    void explore(const Track& track, Index from, std::size_t step, Work& work);
    void link_diagonals();
    void measure_clearance();
    void find_play_areas(const Track& track);

    std::vector<Node> nodes_;
    std::vector<Index> buckets_;  ///< The first node of each. Cells far apart share one.
    std::vector<Index> open_spots_;
};

}  // namespace kartstep
