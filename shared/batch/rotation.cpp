#include "batch/rotation.hpp"

#include <cassert>
#include <numeric>
#include <utility>

#include "math/random.hpp"

namespace kartstep {
namespace {

/// Keeps the draw apart from the bots', whose streams are their karts.
constexpr std::uint64_t grid_stream = 0x6772'6964;

/// 0 to `count - 1`. `std::shuffle` would differ from one library to the next.
std::vector<std::size_t> shuffled(std::size_t count, Random& random) {
    std::vector<std::size_t> order(count);
    for (std::size_t i = 0; i < count; ++i) {
        order[i] = i;
        std::swap(order[i], order[static_cast<std::size_t>(random.between(0, static_cast<std::int64_t>(i)))]);
    }
    return order;
}

}  // namespace

std::vector<Pairing> deal_grid(std::uint64_t number, std::size_t karts, std::size_t drivers,
                               std::size_t vehicles) {
    assert(drivers > 0 && vehicles > 0);
    const std::size_t pairings = drivers * vehicles;
    Random random{number / pairings, grid_stream};
    const std::vector<std::size_t> driver_order = shuffled(drivers, random);
    const std::vector<std::size_t> vehicle_order = shuffled(vehicles, random);

    // The pairings form a ring, and each race takes a stretch of it, one step on from the race before. Along
    // the ring drivers and vehicles both take turns, and the vehicles skip one whenever a pairing would
    // recur.
    const std::size_t recurrence = std::lcm(drivers, vehicles);
    std::vector<Pairing> grid;
    grid.reserve(karts);
    for (const std::size_t offset : shuffled(karts, random)) {
        const std::size_t at = (static_cast<std::size_t>(number % pairings) + offset) % pairings;
        grid.push_back({driver_order[at % drivers], vehicle_order[(at + at / recurrence) % vehicles]});
    }
    return grid;
}

}  // namespace kartstep
