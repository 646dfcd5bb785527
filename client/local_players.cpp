#include "client/local_players.hpp"

#include <span>
#include <utility>

namespace kartstep {

void LocalPlayers::drive(Instant now, ClientSession& session) {
    if (std::exchange(race_, session.race_number()) != session.race_number()) {
        filler_ = {};
    }
    while (session.wants_input(now)) {
        const Predictor& predictor = *session.predictor();
        const auto karts = predictor.karts();
        std::array<Input, seats_max> inputs;
        for (std::size_t seat = 0; seat < karts.size(); ++seat) {
            inputs[seat] = filler_.input(predictor.race(), predictor.predicted(), karts[seat], read(seat));
        }
        session.submit(now, std::span{inputs}.first(karts.size()));
    }
}

Control LocalPlayers::read(std::size_t seat) {
    // Read even for a bot, so that old taps do not fire when the person takes over.
    const Input input = latches_.at(seat).read();
    const std::optional<BotSkill> bot = bots_[seat];
    return bot ? Control::bot(*bot) : Control::person(input);
}

}  // namespace kartstep
