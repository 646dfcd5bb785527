#include "local/row_filler.hpp"

namespace kartstep {

Input RowFiller::input(const Race& race, const RaceState& state, std::size_t kart, const Control& control) {
    bots_.resize(race.kart_count());
    std::optional<Bot>& bot = bots_[kart];
    if (control.source != InputSource::bot) {
        bot.reset();  // What it remembers would be stale by the next takeover.
        return control.input;
    }
    if (line_ == nullptr) {
        own_line_ = std::make_shared<const RacingLine>(race.track());
        line_ = own_line_.get();
    }
    if (!bot || bot->skill != control.skill) {
        bot = {control.skill, Driver{race, kart, control.skill}};
    }
    return bot->driver.drive(race, *line_, state);
}

}  // namespace kartstep
