#pragma once

#include <string>

#include "net/simulated_link.hpp"
#include "tools/cli/options.hpp"

namespace kartstep {

/// A bad network, as typed. Change a default before declaring them.
struct LinkOptions {
    int rtt_ms = 0;
    int jitter_ms = 0;
    double loss_percent = 0;
    double duplicate_percent = 0;
    double reorder_percent = 0;

    [[nodiscard]] LinkProfile profile() const;
    /// Such as `100 ms round trip, ±20 ms jitter, 5% loss`.
    [[nodiscard]] std::string text() const;
};

void declare_link_options(const Options& command, LinkOptions& target);

}  // namespace kartstep
