#include <algorithm>
#include <functional>

#include "bot/arena_map.hpp"
#include "race/state.hpp"

namespace kartstep {
namespace {

/// Cells each way in which the nearest node is looked for.
constexpr std::int64_t nearest_cells_max = 4;
/// Bounds a search to a few milliseconds.
constexpr int search_visits_max = 20'000;
constexpr Fixed snag_radius = 2.5_fx;

// A way's cost is in sixteenths of a metre of open road.
std::uint32_t way_cost(Fixed metres) {
    return static_cast<std::uint32_t>((metres * 16).floor());
}

/// Within 9% of the distance seen from above, and never under it.
Fixed rough_distance(Vec3 from, Vec3 to) {
    const Fixed x = abs(to.x - from.x);
    const Fixed z = abs(to.z - from.z);
    return max(x, z) + min(x, z) * 0.4143_fx;
}

/// It may miss a wall that is not near `from`.
bool is_walled_off(const Track& track, Vec3 from, Vec3 to) {
    const Vec3 lift{{}, ride_height, {}};
    Work uncounted;
    return track.walls().blocks(track.walls().near(from), from + lift, to + lift, uncounted);
}

std::uint32_t link_cost(const Track& track, const ArenaMap::Node& from, const ArenaMap::Node& to, bool drop) {
    const Material& material = track.data().materials[to.material];
    const bool slow = material.surface != Surface::road || material.speed_factor < 0.95_fx;
    const Fixed crowding = max(4.5_fx - to.clearance, Fixed{});
    const Fixed metres = rough_distance(from.ground, to.ground);
    const Fixed steepness = max(abs(to.ground.y - from.ground.y) - metres / 4, Fixed{});
    return way_cost(metres * ((slow ? 1.25_fx : 1_fx) + crowding * crowding / 3) +
                    (drop ? 20_fx : steepness * 12));
}

}  // namespace

ArenaMap::Index ArenaMap::nearest(const Track& track, Vec3 position) const {
    const Column column = track.floors().probe(position + Vec3{{}, ride_height / 2, {}});
    const Vec3 ground = at_height(flat(position), column.has_floor() ? column.floor : position.y);
    const std::int64_t centre_x = cell_of(ground.x);
    const std::int64_t centre_z = cell_of(ground.z);
    Index best = none;
    Fixed best_gap = spacing * (2 * nearest_cells_max);
    for (std::int64_t ring = 0; ring <= nearest_cells_max && best_gap > spacing * ring - spacing / 4;
         ++ring) {
        for (std::int64_t x = -ring; x <= ring; ++x) {
            for (std::int64_t z = -ring; z <= ring; z += x == -ring || x == ring ? 1 : 2 * ring) {
                for (Index index = buckets_[bucket_of(centre_x + x, centre_z + z)]; index != none;
                     index = nodes_[index].next_in_bucket) {
                    const Vec3 there = nodes_[index].ground;
                    Fixed gap = rough_distance(ground, there) + abs(there.y - ground.y) * 2;
                    if (gap < best_gap && is_walled_off(track, ground, there)) {
                        gap += spacing * nearest_cells_max;
                    }
                    if (gap < best_gap) {
                        best = index;
                        best_gap = gap;
                    }
                }
            }
        }
    }
    return best;
}

bool ArenaMap::is_in_play(const Track& track, Vec3 position, Index node) const {
    if (node == none || !nodes_[node].in_play) {
        return false;
    }
    const Vec3 ground = nodes_[node].ground;
    return rough_distance(position, ground) < spacing * 2 &&
           !is_walled_off(track, at_height(flat(position), ground.y), ground);
}

Fixed ArenaMap::free_run(Index from, Vec2 onward, Fixed reach) const {
    Step cell{0, 0};
    Fixed run;
    for (std::int64_t count = 1; run < reach; ++count, run += spacing) {
        const Step next{static_cast<std::int32_t>((onward.x * count).round()),
                        static_cast<std::int32_t>((onward.z * count).round())};
        const auto step = static_cast<std::size_t>(
            std::ranges::find(steps, Step{next.x - cell.x, next.z - cell.z}) - steps.begin());
        cell = next;
        const Index to = step < steps.size() ? nodes_[from].level_link(step) : from;
        if (to == none) {
            return nodes_[from].by_fall ? run / 2 : run;
        }
        from = to;
    }
    return run;
}

// A*, with an estimate that is a little high: that visits far fewer nodes, for a way that is hardly longer.
std::span<const ArenaMap::Index> ArenaMap::way(const Track& track, Index from, Vec2 onward, Vec3 goal,
                                               std::span<const Vec3> snags, Search& search) const {
    auto& [visits, queue, found] = search;
    const Index target = nearest(track, goal);
    const auto estimate = [&](Index index) {
        const Vec3 ground = nodes_[index].ground;
        return way_cost(rough_distance(ground, goal) * 1.4_fx + abs(ground.y - goal.y) * 2);
    };
    visits.assign(nodes_.size(), {});
    // Each entry is a cost and then a node, so none tie, and every library gives the same order.
    queue.assign(1, from);
    visits[from].cost = 0;
    Index end = from;
    for (int visited = 0; !queue.empty() && visited < search_visits_max;) {
        std::ranges::pop_heap(queue, std::greater{});
        const auto index = static_cast<Index>(queue.back());
        queue.pop_back();
        if (index == target) {
            end = index;
            break;
        }
        if (visits[index].done) {
            continue;
        }
        visits[index].done = true;
        ++visited;
        const Node& node = nodes_[index];
        if (node.in_play && (!nodes_[end].in_play || estimate(index) < estimate(end))) {
            end = index;
        }
        const bool setting_off = rough_distance(nodes_[from].ground, node.ground) < 9_fx;
        for (std::size_t step = 0; step < steps.size(); ++step) {
            const Index next = node.links[step];
            if (next == none || visits[next].done) {
                continue;
            }
            const bool snagged = std::ranges::any_of(snags, [&](Vec3 snag) {
                return rough_distance(snag, nodes_[next].ground) < snag_radius &&
                       abs(snag.y - nodes_[next].ground.y) < snag_radius;
            });
            const Vec2 move = flat(nodes_[next].ground - node.ground);
            const Fixed turning = setting_off ? (length(move) - dot(move, onward)) * 2 : Fixed{};
            const std::uint32_t cost = visits[index].cost + way_cost(abs(turning)) +
                                       (snagged ? way_cost(30_fx) : 0) +
                                       link_cost(track, node, nodes_[next], node.level_link(step) == none);
            if (cost < visits[next].cost) {
                visits[next] = {cost, index};
                queue.push_back(std::uint64_t{cost + estimate(next)} << 32 | next);
                std::ranges::push_heap(queue, std::greater{});
            }
        }
    }
    found.clear();
    for (Index index = end; index != none; index = visits[index].previous) {
        found.push_back(index);
    }
    std::ranges::reverse(found);
    return found;
}

}  // namespace kartstep
