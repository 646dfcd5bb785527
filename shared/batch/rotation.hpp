#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace kartstep {

/// Who is in one kart: indices into the caller's lists of drivers and vehicles.
struct Pairing {
    std::size_t driver = 0;
    std::size_t vehicle = 0;

    friend bool operator==(Pairing, Pairing) = default;
};

/// Deals drivers and vehicles to the karts of race `number`, counted from 0. Kart `k` starts from grid slot
/// `k`, so that whatever either is worth rotates with the other. Every count is at least 1.
///
/// Races come in rounds of `drivers * vehicles`. In a round, each driver has each vehicle in each kart
/// exactly once, and in a race the drivers' numbers of karts differ by at most one. Who meets whom, and who
/// starts beside whom, is drawn anew for each round.
[[nodiscard]] std::vector<Pairing> deal_grid(std::uint64_t number, std::size_t karts, std::size_t drivers,
                                             std::size_t vehicles);

}  // namespace kartstep
