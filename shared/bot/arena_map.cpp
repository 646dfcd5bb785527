#include "bot/arena_map.hpp"

#include <algorithm>
#include <optional>

#include "race/state.hpp"

// Makes the map. arena_search.cpp answers questions about it.

namespace kartstep {
namespace {

constexpr std::size_t buckets_across = 256;
/// Bounds every look-up, even on a tower of many levels.
constexpr int bucket_nodes_max = 32;

/// Half a cell, and near enough to a kart's radius that no wall fits between two strides.
constexpr Fixed map_stride = ArenaMap::spacing / 2;
/// Metres that a stride may climb: 33°, since few karts get up more from rest.
constexpr Fixed stride_rise_max = 0.49_fx;
constexpr Fixed map_drop_max = 8_fx;
/// The upward part of the normal at which a kart touches a kerb that it rides over: one of 0.25 m.
constexpr Fixed kerb_normal_min = 0.8_fx;
/// The least area worth driving in: 225 m².
constexpr std::size_t play_area_nodes_min = 100;
constexpr Fixed clearance_max = 12_fx;
/// Metres by which a fall counts as nearer than it is.
constexpr Fixed fall_margin = 2.5_fx;

enum class Going : std::uint8_t { level, drop, wall, fall };

struct Footing {
    Going going;
    Vec3 ground;
    std::uint16_t material = 0;
};

/// What stops a kart whose wheels are at `ground`, if anything.
std::optional<Going> obstacle_at(const Track& track, Vec3 ground, Work& work) {
    const Vec3 centre = ground + Vec3{{}, ride_height, {}};
    const std::optional<WallTouch> touch =
        track.walls().deepest_touch(track.walls().near(centre), centre, kart_radius, work);
    if (touch && track.data().materials[touch->material].rescue) {
        return Going::fall;
    }
    return touch && touch->normal.y < kerb_normal_min ? std::optional{Going::wall} : std::nullopt;
}

/// Where a kart comes to stand that drives to `to` from the ground at `height`, a stride away.
Footing stride_to(const Track& track, Vec2 to, Fixed height, Work& work) {
    const Column column = track.floors().probe(at_height(to, height + ride_height), work);
    const Vec3 ground = at_height(to, column.floor);
    const bool drops = column.floor < height - stride_rise_max;
    if (const std::optional<Going> obstacle =
            obstacle_at(track, drops ? at_height(to, height) : ground, work)) {
        return {*obstacle, ground};
    }
    if (column.floor > height + stride_rise_max ||
        column.ceiling < (drops ? height : column.floor) + ride_height * 2) {
        return {Going::wall, ground};
    }
    if (column.floor < height - map_drop_max || track.data().materials[column.material].rescue ||
        max(abs(to.x), abs(to.z)) > world_extent) {
        return {Going::fall, ground};
    }
    return {drops ? Going::drop : Going::level, ground, column.material};
}

/// Drives to the next cell, or over a drop to the one after, so as to land clear of the face.
Footing drive_across(const Track& track, Vec3 from, ArenaMap::Step step, Work& work) {
    Footing footing{Going::level, from};
    bool dropped = false;
    for (int strides = 1; strides <= (dropped ? 4 : 2); ++strides) {
        const Vec2 to = flat(from) + Vec2{map_stride * step.x, map_stride * step.z} * Fixed::whole(strides);
        footing = stride_to(track, to, footing.ground.y, work);
        dropped |= footing.going == Going::drop;
        if (footing.going == Going::wall || footing.going == Going::fall) {
            return {dropped ? Going::fall : footing.going, from};
        }
    }
    footing.going = !dropped                                               ? Going::level
                    : obstacle_at(track, footing.ground, work).has_value() ? Going::fall
                                                                           : Going::drop;
    return footing;
}

}  // namespace

ArenaMap::ArenaMap(const Track& track) : buckets_(buckets_across * buckets_across, none) {
    Work work{work_max};
    for (const GridSlot& spawn : track.data().grid) {
        add_spawn(track, spawn.ground.position(), work);
    }
    for (Index index = 0; index < nodes_.size() && !work.is_over_limit(); ++index) {
        for (std::size_t step = 0; step < steps.size(); step += 2) {
            if (nodes_[index].links[step] == none) {
                explore(track, index, step, work);
            }
        }
    }
    nodes_.shrink_to_fit();
    link_diagonals();
    measure_clearance();
    find_play_areas(track);
}

std::size_t ArenaMap::bucket_of(std::int64_t x, std::int64_t z) {
    return static_cast<std::size_t>(x) % buckets_across * buckets_across +
           static_cast<std::size_t>(z) % buckets_across;
}

ArenaMap::Index ArenaMap::node_at(Vec3 ground, std::uint16_t material, Work& work) {
    Index& first = buckets_[bucket_of(cell_of(ground.x), cell_of(ground.z))];
    int count = 0;
    for (Index index = first; index != none; index = nodes_[index].next_in_bucket, ++count) {
        work.add(4);
        if (nodes_[index].ground == ground) {
            return index;
        }
    }
    if (count == bucket_nodes_max || nodes_.size() == nodes_max) {
        return none;
    }
    nodes_.push_back({.ground = ground, .clearance = {}, .next_in_bucket = first, .material = material});
    first = static_cast<Index>(nodes_.size() - 1);
    return first;
}

void ArenaMap::add_spawn(const Track& track, Vec3 ground, Work& work) {
    const Column column = track.floors().probe(ground + Vec3{{}, ride_height, {}}, work);
    const Vec2 cell{spacing * cell_of(ground.x), spacing * cell_of(ground.z)};
    // Of the cells round it, the first in which a kart can stand.
    for (std::size_t tried = 0; column.has_floor() && tried <= steps.size(); ++tried) {
        const Step step = tried == 0 ? Step{0, 0} : steps[tried - 1];
        const Footing footing =
            stride_to(track, cell + Vec2{spacing * step.x, spacing * step.z}, column.floor, work);
        if (footing.going == Going::level) {
            node_at(footing.ground, footing.material, work);
            return;
        }
    }
}

void ArenaMap::explore(const Track& track, Index from, std::size_t step, Work& work) {
    const Footing footing = drive_across(track, nodes_[from].ground, steps[step], work);
    nodes_[from].by_fall |= footing.going == Going::fall;
    if (footing.going == Going::wall || footing.going == Going::fall) {
        return;
    }
    const Index to = node_at(footing.ground, footing.material, work);
    if (to == none) {
        return;
    }
    nodes_[from].links[step] = to;
    const std::size_t back = (step + steps.size() / 2) % steps.size();
    if (footing.going == Going::drop) {
        nodes_[from].drops |= static_cast<std::uint8_t>(1U << step);
    } else if (nodes_[to].links[back] == none) {
        nodes_[to].links[back] = from;
    }
}

// A diagonal is open where both ways round its square are.
void ArenaMap::link_diagonals() {
    for (Node& node : nodes_) {
        for (std::size_t step = 1; step < steps.size(); step += 2) {
            const auto by = [&](std::size_t first, std::size_t second) {
                const Index corner = node.level_link(first);
                return corner == none ? none : nodes_[corner].level_link(second);
            };
            const std::size_t next = (step + 1) % steps.size();
            node.links[step] = by(step - 1, next) == by(next, step - 1) ? by(next, step - 1) : none;
        }
    }
}

void ArenaMap::measure_clearance() {
    std::vector<Index> changed;
    for (Index index = 0; index < nodes_.size(); ++index) {
        Node& node = nodes_[index];
        node.clearance = clearance_max;
        if (node.drops != 0 || std::ranges::count(node.links, none) != 0) {
            node.clearance = node.by_fall ? -fall_margin : node.drops != 0 ? Fixed{} : spacing / 2;
            changed.push_back(index);
        }
    }
    // A clearance only falls, and has few values to take, so each node comes up a few times at most.
    for (std::size_t done = 0; done < changed.size(); ++done) {
        const Node& node = nodes_[changed[done]];
        for (std::size_t step = 0; step < steps.size(); ++step) {
            const Index next = node.level_link(step);
            const Fixed clearance = node.clearance + (step % 2 == 0 ? spacing : spacing * 1.4_fx);
            if (next != none && clearance < nodes_[next].clearance) {
                nodes_[next].clearance = clearance;
                changed.push_back(next);
            }
        }
    }
}

void ArenaMap::find_play_areas(const Track& track) {
    std::vector<bool> seen(nodes_.size());
    std::vector<Index> widest;
    const auto spread_from = [&](Index first) {
        std::vector<Index> area;
        const auto add = [&](Index index) {
            if (index != none && !seen[index]) {
                seen[index] = true;
                area.push_back(index);
            }
        };
        add(first);
        // NOLINTNEXTLINE(modernize-loop-convert): the list grows as it is walked.
        for (std::size_t done = 0; done < area.size(); ++done) {
            for (std::size_t step = 0; step < steps.size(); step += 2) {
                add(nodes_[area[done]].level_link(step));
            }
        }
        if (area.size() > widest.size()) {
            widest = area;
        }
        return area;
    };
    std::vector<Index> in_play;
    const auto play_round = [&](Point ground) {
        const std::vector<Index> area = spread_from(nearest(track, ground.position()));
        if (area.size() >= play_area_nodes_min) {
            in_play.insert(in_play.end(), area.begin(), area.end());
        }
    };
    std::ranges::for_each(track.data().grid, play_round, &GridSlot::ground);
    std::ranges::for_each(track.data().pickups, play_round, &Pickup::ground);
    if (in_play.empty()) {
        // Karts start on ledges, or the whole arena is small.
        for (Index index = 0; index < nodes_.size(); ++index) {
            spread_from(index);
        }
        in_play = widest;
    }

    Fixed roomiest = -fall_margin;
    for (const Index index : in_play) {
        nodes_[index].in_play = true;
        roomiest = max(roomiest, nodes_[index].clearance);
    }
    for (const Index index : in_play) {
        if (nodes_[index].clearance >= min(roomiest - abs(roomiest) / 2, 3.5_fx)) {
            open_spots_.push_back(index);
        }
    }
}

}  // namespace kartstep
