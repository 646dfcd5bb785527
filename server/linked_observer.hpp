#pragma once

#include <cstddef>
#include <memory>

#include "server/room.hpp"

namespace kartstep {

/// A studio's own observer of `serve`'s rooms, or null. The sources that `KARTSTEP_STUDIO` names define it.
/// It is called once for each shard as the server starts, and only that shard's thread calls what it makes.
[[nodiscard]] std::unique_ptr<RoomObserver> linked_observer(std::size_t shard);

}  // namespace kartstep
