#include "server/match.hpp"

#include <cassert>
#include <utility>

namespace kartstep {

Match::Match(Race race, std::shared_ptr<const RacingLine> line, std::vector<BotSkill> skills,
             std::size_t seat_count)
    : race_{std::move(race)},
      line_{std::move(line)},
      skills_{std::move(skills)},
      seats_(seat_count),
      drivers_(race_.kart_count()),
      timeline_{race_} {
    assert(seat_count <= race_.kart_count() && skills_.size() == race_.kart_count());
}

bool Match::issue(const Command& command) {
    if (command.kind > CommandKind::bananas || command.kart >= race_.kart_count() ||
        commands_.size() >= waiting_commands_max) {
        return false;
    }
    commands_.push_back(command);
    return true;
}

void Match::commit() {
    Row row;
    for (std::size_t kart = 0; kart < race_.kart_count(); ++kart) {
        auto [input, source] =
            kart < seats_.size() ? seats_[kart].commit() : Seat::Decision{{}, InputSource::bot};
        std::optional<Driver>& driver = drivers_[kart];
        if (source == InputSource::bot) {
            if (!driver) {
                driver.emplace(race_, kart, skills_[kart]);
            }
            input = driver->drive(race_, *line_, state());
        } else {
            driver.reset();  // What it remembers would be stale by the next takeover.
        }
        row.inputs[kart] = input;
        row.sources[kart] = source;
    }
    while (!commands_.empty() && row.command_count < Row::commands_max) {
        row.commands[row.command_count++] = *take_front(commands_);
    }
    timeline_.advance(race_, row, events_);
}

}  // namespace kartstep
