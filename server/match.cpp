#include "server/match.hpp"

#include <cassert>
#include <utility>

#include "race/state_fields.hpp"
#include "race/step.hpp"

namespace kartstep {

Match::Match(Race race, std::shared_ptr<const RacingLine> line, std::vector<BotSkill> skills,
             std::size_t seat_count)
    : race_{std::move(race)},
      line_{std::move(line)},
      skills_{std::move(skills)},
      seats_(seat_count),
      drivers_(race_.kart_count()),
      state_{initial_state(race_)} {
    assert(seat_count <= race_.kart_count() && skills_.size() == race_.kart_count());
    hashes_[0] = hash_state(race_, state_);
}

void Match::commit() {
    assert(!state_.over());
    Row row;
    for (std::size_t kart = 0; kart < race_.kart_count(); ++kart) {
        auto [input, source] =
            kart < seats_.size() ? seats_[kart].commit() : Seat::Decision{{}, InputSource::bot};
        std::optional<Driver>& driver = drivers_[kart];
        if (source == InputSource::bot) {
            if (!driver) {
                driver.emplace(race_, kart, skills_[kart]);
            }
            input = driver->drive(race_, *line_, state_);
        } else {
            driver.reset();  // What it remembers would be stale by the next takeover.
        }
        row.inputs[kart] = input;
        row.sources[kart] = source;
    }
    step(race_, state_, row, events_);
    rows_.push(row);
    hashes_[rows_.end() % hashes_.size()] = hash_state(race_, state_);
}

}  // namespace kartstep
