#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

namespace kartstep {

/// Says on stderr how far a batch has got: with a bar, which is gone afterwards, or a line now and then.
class BatchProgress {
public:
    /// A bar needs a terminal that nothing else writes to.
    BatchProgress(std::uint64_t done, std::uint64_t total, bool with_bar);
    BatchProgress(const BatchProgress&) = delete;
    BatchProgress& operator=(const BatchProgress&) = delete;
    ~BatchProgress();

    /// One more race is done.
    void advance();

private:
    using Clock = std::chrono::steady_clock;

    std::uint64_t done_before_;
    std::uint64_t done_;
    std::uint64_t total_;
    bool with_bar_;
    std::size_t drawn_ = 0;  ///< Columns of the bar's line.
    Clock::time_point began_ = Clock::now();
    Clock::time_point shown_ = began_;
};

}  // namespace kartstep
