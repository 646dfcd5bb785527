#include "tools/race/batch_progress.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <string>

namespace kartstep {

BatchProgress::BatchProgress(std::uint64_t done, std::uint64_t total, bool with_bar)
    : done_before_{done}, done_{done}, total_{total}, with_bar_{with_bar} {}

BatchProgress::~BatchProgress() {
    if (drawn_ > 0) {
        std::fprintf(stderr, "\r%*s\r", static_cast<int>(drawn_), "");
    }
}

void BatchProgress::advance() {
    constexpr std::uint64_t bar_columns = 24;
    ++done_;
    const Clock::time_point now = Clock::now();
    if (now - shown_ < std::chrono::milliseconds{with_bar_ ? 100 : 10'000}) {
        return;
    }
    shown_ = now;
    const double rate =
        static_cast<double>(done_ - done_before_) / std::chrono::duration<double>{now - began_}.count();
    const auto seconds = static_cast<std::uint64_t>(static_cast<double>(total_ - done_) / rate);
    std::string line = fmt::format("{} of {} races, {:.1f} a second, {}:{:02}:{:02} left", done_, total_,
                                   rate, seconds / 3600, seconds / 60 % 60, seconds % 60);
    if (with_bar_) {
        line = fmt::format("[{:<{}}] {}", std::string(done_ * bar_columns / total_, '#'), bar_columns, line);
        drawn_ = std::max(drawn_, line.size());
        line.resize(drawn_, ' ');
    }
    // Not `fmt::print`, which throws: a batch should outlive its log.
    std::fputs((with_bar_ ? '\r' + line : line + '\n').c_str(), stderr);
}

}  // namespace kartstep
