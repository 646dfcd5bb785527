#pragma once

#include <cstdint>

namespace kartstep {

/// What rooms will ask of their thread on each tick, once they all race.
struct Workload {
    std::int64_t karts = 0;
    std::int64_t clients = 0;         ///< Whose datagrams a stride thins.
    std::int64_t strict_clients = 0;  ///< Whose datagrams it does not.

    void replace(const Workload& before, const Workload& after) {
        karts += after.karts - before.karts;
        clients += after.clients - before.clients;
        strict_clients += after.strict_clients - before.strict_clients;
    }
};

}  // namespace kartstep
