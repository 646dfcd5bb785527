#pragma once

#include <span>
#include <string>
#include <vector>

#include "server/host/catalog.hpp"

namespace kartstep {

/// What a client may choose for its private room. An empty list allows all that the catalog has.
struct PrivateRoomRules {
    std::vector<std::string> tracks{};
    std::vector<std::string> games{};
    std::vector<std::string> vehicles{};
    int laps_max = 10;
};

/// A `ShardSettings::private_room`: the catalog's usual room, with what a client's options change.
/// docs/rooms.md lists them.
class PrivateRoomMaker {
public:
    /// It prepares every track that is allowed, so that no shard has to. `catalog` must outlive it. Throws
    /// `InputError` for a name that the catalog lacks.
    PrivateRoomMaker(const Catalog& catalog, PrivateRoomRules allowed);

    [[nodiscard]] Result<RoomSpec> operator()(std::span<const std::string> options) const;

private:
    [[nodiscard]] RoomSpec make(std::span<const std::string> options) const;

    const Catalog* catalog_;
    PrivateRoomRules allowed_;
};

}  // namespace kartstep
