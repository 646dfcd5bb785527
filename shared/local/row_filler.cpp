#include "local/row_filler.hpp"

namespace kartstep {

void RowFiller::seat_bot(const Race& race, std::size_t kart, BotSkill skill) {
    if (line_ == nullptr) {
        own_line_ = std::make_shared<const RacingLine>(race.track());
        line_ = own_line_.get();
    }
    bots_.resize(race.kart_count());
    bots_[kart] = {skill, Driver{race, kart, skill}};
}

}  // namespace kartstep
