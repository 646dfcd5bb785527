#include "server/linked_observer.hpp"

namespace kartstep {

// A studio's own takes the place of this whole file, so it must define nothing else.
std::unique_ptr<RoomObserver> linked_observer(std::size_t /*shard*/) {
    return nullptr;
}

}  // namespace kartstep
