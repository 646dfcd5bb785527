#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "client/input_latch.hpp"
#include "client/session.hpp"
#include "local/row_filler.hpp"

namespace kartstep {

/// Who drives a session's own karts, by seat: a person, or a bot in the person's place. It serves one
/// session.
class LocalPlayers {
public:
    /// It holds until the next call. `seat` is under `seats_max`.
    void set_input(std::size_t seat, Input input) { latches_.at(seat).set(input); }
    /// Without a skill, the person drives again.
    void set_bot(std::size_t seat, std::optional<BotSkill> skill) { bots_.at(seat) = skill; }

    /// Submits every input that an online session wants.
    void drive(Instant now, ClientSession& session);
    /// The seat's control for one tick. An `OfflineSession` calls it.
    [[nodiscard]] Control read(std::size_t seat);

private:
    std::array<InputLatch, seats_max> latches_;
    std::array<std::optional<BotSkill>, seats_max> bots_;
    RaceNumber race_ = 0;
    RowFiller filler_;  ///< Of that race.
};

}  // namespace kartstep
