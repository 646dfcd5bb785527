#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "net/rate_limit.hpp"
#include "server/room_spec.hpp"

namespace kartstep {

struct ShardSettings {
    /// The rules of the rooms that open for those who name none, each with one more than the last as its
    /// seed. Its id is not used. Without it there are no quick matches.
    std::optional<RoomSpec> quick_match{};
    Limits limits{};
    /// From one connection. Each live payload or chunk sent to the client allows it two more.
    Rate packets{.per_second = 200, .burst = 400};
    std::string name = "race";  ///< A race's id is this, of up to 64 bytes, and a number.
    std::size_t index = 0;
    std::size_t count = 1;
    /// Milliseconds since 1970, for `Occasion::started_at`.
    std::function<std::int64_t()> date_ms{};
    /// The rules of the private room that a client's options ask for, each as KEY=VALUE; or what to tell the
    /// client. It runs on each shard's thread, so it must be quick, and return a spec with its arenas. The id
    /// is not used. Without it, clients open no rooms.
    std::function<Result<RoomSpec>(std::span<const std::string> options)> private_room{};
};

/// Goes with `overloaded`, to a client or to whoever asked for a room.
inline constexpr const char* overloaded_text = "the server has all the races that it can keep on time";

}  // namespace kartstep
