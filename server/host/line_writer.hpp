#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <thread>

namespace kartstep {

/// Writes lines to a descriptor from a thread of its own, so that a reader who stops reading holds up
/// nobody. Any thread may call it.
class LineWriter {
public:
    /// The descriptor must stay open. Lines beyond `queued_max` are lost.
    LineWriter(int descriptor, std::size_t queued_max);
    LineWriter(const LineWriter&) = delete;
    LineWriter& operator=(const LineWriter&) = delete;
    ~LineWriter() { finish(); }

    /// Adds the line feed.
    void write(std::string line);
    /// Waits for the queue, unless the reader takes nothing for two seconds. Later lines are lost.
    void finish();
    /// Those that the queue had no room for, or the descriptor refused.
    [[nodiscard]] std::uint64_t lines_lost() const;

private:
    struct Shared;

    std::shared_ptr<Shared> shared_;  ///< A thread that is stuck outlives this object.
    std::thread thread_;
};

}  // namespace kartstep
