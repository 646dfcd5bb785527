#pragma once

#include <array>
#include <unordered_map>

#include "server/rooms/feed.hpp"
#include "server/rooms/shard.hpp"

namespace kartstep {

class HostedRoom;
struct Member;

struct Membership {
    HostedRoom* room;
    Member* member;
};

/// What the rooms of one shard share.
struct RoomContext {
    ShardSettings settings;
    Budgets& budgets;
    RoomObserver& observer;
    SecretRandom random;
    bool draining = false;
    bool overloaded = false;
    Workload workload{};
    ShardStatistics statistics{};
    /// Every connection that is a member's, and no other.
    std::unordered_map<ConnectionId, Membership> memberships{};

    // Scratch space, which stays in the cache because every room uses it.
    CodedRows coded_rows{};
    std::array<Row, prediction_ticks_max + late_tap_ticks_max> inputs{};
};

}  // namespace kartstep
