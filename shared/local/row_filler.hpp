#pragma once

#include <concepts>
#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "bot/driver.hpp"
#include "race/row.hpp"

namespace kartstep {

/// Who drives a kart for one tick.
struct Control {
    InputSource source = InputSource::player;
    Input input{};                      ///< Unless a bot drives.
    BotSkill skill = BotSkill::expert;  ///< If one does.

    [[nodiscard]] static Control person(Input input) { return {.input = input}; }
    [[nodiscard]] static Control bot(BotSkill skill) { return {.source = InputSource::bot, .skill = skill}; }
};

/// Turns people and bots into the rows of one race. A copy has the bots' minds as they are.
class RowFiller {
public:
    /// It works the racing line out when a bot first needs it.
    RowFiller() = default;
    /// `line` must be that of the race's track, and outlive it.
    explicit RowFiller(const RacingLine& line) : line_{&line} {}

    /// The row that follows `state`, without commands.
    [[nodiscard]] Row fill(const Race& race, const RaceState& state,
                           std::invocable<std::size_t> auto&& control_of) {
        Row row;
        for (std::size_t kart = 0; kart < race.kart_count(); ++kart) {
            const Control control = control_of(kart);
            row.inputs[kart] = input(race, state, kart, control);
            row.sources[kart] = control.source;
        }
        return row;
    }

    /// One kart's part of it, for a client, which drives only its own.
    [[nodiscard]] Input input(const Race& race, const RaceState& state, std::size_t kart,
                              const Control& control) {
        if (control.source != InputSource::bot) {
            if (kart < bots_.size()) {
                bots_[kart].reset();  // What it remembers would be stale by the next takeover.
            }
            return control.input;
        }
        if (kart >= bots_.size() || !bots_[kart] || bots_[kart]->skill != control.skill) [[unlikely]] {
            seat_bot(race, kart, control.skill);
        }
        return bots_[kart]->driver.drive(race, *line_, state);
    }

private:
    struct Bot {
        BotSkill skill;
        Driver driver;
    };

    void seat_bot(const Race& race, std::size_t kart, BotSkill skill);

    const RacingLine* line_ = nullptr;
    std::shared_ptr<const RacingLine> own_line_;
    std::vector<std::optional<Bot>> bots_;  ///< By kart.
};

}  // namespace kartstep
