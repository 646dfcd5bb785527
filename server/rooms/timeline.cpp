#include "server/rooms/timeline.hpp"

#include <cassert>

#include "race/state_fields.hpp"
#include "race/step.hpp"

namespace kartstep {

Timeline::Timeline(const Race& race) : state_{initial_state(race)} {
    hashes_[0] = hash_state(race, state_);
}

void Timeline::advance(const Race& race, const Row& row, Events& events) {
    assert(!state_.over());
    step(race, state_, row, events);
    rows_.push(row);
    hashes_[rows_.end() % hashes_.size()] = hash_state(race, state_);
}

}  // namespace kartstep
