#include "bot/falls.hpp"

#include <algorithm>
#include <span>

#include "math/inlining.hpp"

namespace kartstep {
namespace {

/// Metres that a stretch runs on after the kart's last footing, and before it.
constexpr Fixed run_out = 12_fx;
constexpr Fixed run_in = 80_fx;

/// Metres from the kart to the next time that it passes `distance`.
Fixed metres_to(const Race& race, const Progress& progress, Fixed distance) {
    const std::int64_t lap = max(race.track().driveline().lap_length(), 1_fx).raw();
    return Fixed::from_raw(((distance - progress.distance).raw() % lap + lap) % lap);
}

}  // namespace

KARTSTEP_NOINLINE void Falls::note(const Race& race, const Progress& progress) {
    respawns_ = progress.respawns;
    const Fixed end = max(footing_distance_, progress.distance) + run_out;
    const auto is_same = [&](Fixed other) {
        return abs(metres_to(race, progress, other) - metres_to(race, progress, end)) < run_out;
    };
    if (std::ranges::none_of(std::span{ends_}.first(std::min(count_, ends_.size())), is_same)) {
        ends_[count_++ % ends_.size()] = end;
    }
}

Fixed Falls::search(const Race& race, const Progress& progress) const {
    Fixed left;
    for (const Fixed end : std::span{ends_}.first(std::min(count_, ends_.size()))) {
        const Fixed metres = metres_to(race, progress, end);
        left = metres < run_in + run_out ? max(left, metres) : left;
    }
    return left;
}

}  // namespace kartstep
