#include "tools/cli/link_options.hpp"

#include <fmt/format.h>

#include <cmath>

namespace kartstep {
namespace {

int ppm_of(double percent) {
    return static_cast<int>(std::lround(percent * 10'000));
}

}  // namespace

LinkProfile LinkOptions::profile() const {
    return {.delay = Duration{std::chrono::milliseconds{rtt_ms}} / 2,
            .jitter = std::chrono::milliseconds{jitter_ms},
            .loss_ppm = ppm_of(loss_percent),
            .duplication_ppm = ppm_of(duplicate_percent),
            .straggler_ppm = ppm_of(reorder_percent)};
}

std::string LinkOptions::text() const {
    return fmt::format("{} ms round trip, ±{} ms jitter, {:g}% loss", rtt_ms, jitter_ms, loss_percent);
}

void declare_link_options(const Options& command, LinkOptions& target) {
    command.integer("--rtt", target.rtt_ms, 0, 1500, "Simulated round trip, in milliseconds");
    command.integer("--jitter", target.jitter_ms, 0, 500,
                    "Each way, delay varies by up to this many milliseconds");
    command.number("--loss", target.loss_percent, 0, 100, "Percentage of datagrams lost, each way");
    command.number("--duplicate", target.duplicate_percent, 0, 100, "Percentage that arrive twice");
    command.number("--reorder", target.reorder_percent, 0, 100, "Percentage held back by another 100 ms");
}

}  // namespace kartstep
