#pragma once

#include <atomic>
#include <cstdint>
#include <utility>
#include <vector>

namespace kartstep {

/// While it lives, SIGINT and SIGTERM ask the command to stop instead of ending the process. One at a time.
class StopSignals {
public:
    enum class Ending : std::uint8_t {
        /// Stopping is how the command ends. A reader of its output that goes away does not end it.
        normal,
        /// Stopping leaves work undone. SIGHUP counts too, a signal that was ignored stays so, and `release`
        /// passes the signal on, so that a shell's loop stops as well.
        by_signal,
    };

    explicit StopSignals(Ending ending = Ending::normal);
    StopSignals(const StopSignals&) = delete;
    StopSignals& operator=(const StopSignals&) = delete;
    ~StopSignals() { release(); }

    /// Set by the first signal.
    [[nodiscard]] const std::atomic<bool>& requested() const;
    /// Takes the signal that came, or comes within a moment; 0 if none does. Not on Windows.
    [[nodiscard]] int wait() const;
    /// From now on a signal does what it did before.
    void release();

private:
    std::vector<std::pair<int, void (*)(int)>> handlers_before_;
};

}  // namespace kartstep
