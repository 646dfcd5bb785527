#include "server/rooms/match.hpp"

#include <cassert>
#include <utility>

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

Match::Match(Race race, std::shared_ptr<const RacingLine> line, std::vector<BotSkill> skills,
             std::size_t seat_count, SecretRandom secrets)
    : seats_(seat_count),
      skills_{std::move(skills)},
      line_{std::move(line)},
      secrets_{std::move(secrets)},
      race_{std::move(race)} {
    assert(seat_count <= race_.kart_count() && skills_.size() == race_.kart_count());
}

bool Match::issue(const Command& command) {
    if (!has_command(race_.physics(), command) || command.kind == CommandKind::reveal ||
        command.kart >= race_.kart_count() || commands_.size() >= waiting_commands_max) {
        return false;
    }
    commands_.push_back(command);
    return true;
}

void Match::hand_over(std::uint8_t kart, const Player& player) {
    if (kart >= seats_.size()) {
        seats_.resize(kart + 1U, Seat::opening_at(state().tick));
    }
    takeovers_.push_back({state().tick, kart, player});
}

void Match::count_silence() {
    for (Seat& seat : seats_) {
        seat.count_silence();
    }
}

void Match::commit() {
    Row row = filler_.fill(race_, state(), [&](std::size_t kart) {
        const auto [input, source] =
            kart < seats_.size() ? seats_[kart].commit() : Seat::Decision{{}, InputSource::bot};
        return Control{source, input, skills_[kart]};
    });
    if (state().wants_secret) {
        row.commands[row.command_count++] = reveal_command(secrets_.next());
    }
    while (!commands_.empty() && row.command_count < Row::commands_max) {
        row.commands[row.command_count++] = *take_front(commands_);
    }
    timeline_.advance(race_, row, events_);
    timing_.record(race_, state());
}

}  // namespace kartstep
