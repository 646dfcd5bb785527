#include "handling/pod/tuning.hpp"

#include <algorithm>

namespace kartstep::pod {

Fixed upgraded(const Tuning& tuning, Part part) {
    constexpr std::array turning_bonus{0_fx, 116_fx, 232_fx, 348_fx, 464_fx, 578_fx};
    constexpr std::array airbrake_cut{0_fx, 0.08_fx, 0.17_fx, 0.26_fx, 0.35_fx, 0.44_fx};
    constexpr std::array repair_bonus{0_fx, 0.1_fx, 0.2_fx, 0.3_fx, 0.4_fx, 0.45_fx};
    const std::size_t level = tuning.upgrades[static_cast<std::size_t>(part)];
    const Fixed health = tuning.health[static_cast<std::size_t>(part)];
    const Fixed levels = health * static_cast<int>(level);
    switch (part) {
        case Part::speed:
            return std::min(tuning.speed + levels * 40, tuning.speed_cap);
        case Part::accel:
            return std::max(tuning.accel * (1_fx - levels * 0.14_fx), 0.1_fx);
        case Part::traction:
            return std::min(tuning.traction + levels * 0.05_fx, 1_fx);
        case Part::turning:
            return std::min(tuning.turning + turning_bonus[level] * health, 1000_fx);
        case Part::airbrake:
            return std::max(tuning.airbrake * (1_fx - airbrake_cut[level] * health), 1_fx);
        case Part::cooling:
            return std::min(tuning.cooling + levels * 1.6_fx, 20_fx);
        case Part::repair:
            break;
    }
    return std::min(tuning.repair + repair_bonus[level] * health, 1_fx);
}

}  // namespace kartstep::pod
