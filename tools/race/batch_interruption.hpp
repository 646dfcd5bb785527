#pragma once

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <exception>

namespace kartstep {

/// While it lives, a signal to stop waits for the races under way, so that no file is left half written.
class Interruption {
public:
    /// Thrown to unwind the batch.
    struct Stop : std::exception {};

    Interruption() {
        received_ = 0;
        for (std::size_t i = 0; i < signals.size(); ++i) {
            before_[i] = std::signal(signals[i], SIG_IGN);
            // A file at its size limit is then an error like a full disk. Whoever ignored a signal meant to.
            if (signals[i] != SIGXFSZ && before_[i] != SIG_IGN) {
                std::signal(signals[i], receive);
            }
        }
    }
    Interruption(const Interruption&) = delete;
    Interruption& operator=(const Interruption&) = delete;
    /// Passes the signal on, so that a shell's loop stops too.
    ~Interruption() {
        for (std::size_t i = 0; i < signals.size(); ++i) {
            std::signal(signals[i], before_[i]);
        }
        if (received_ != 0) {
            alarm(0);
            std::raise(received_);
        }
    }

    static void check() {
        if (received_ != 0) {
            throw Stop{};
        }
    }

private:
    static void receive(int number) {
        // In case a pipe or a disk hangs, the alarm ends the process anyway.
        constexpr unsigned patience_s = 5;
        if (received_.exchange(number) == 0) {
            alarm(patience_s);
        }
    }

    static constexpr std::array signals{SIGINT, SIGTERM, SIGHUP, SIGXFSZ};
    static inline std::atomic<int> received_;
    std::array<void (*)(int), signals.size()> before_{};
};

}  // namespace kartstep
