// windows.cpp has the same for Windows.
#ifndef _WIN32

#include "tools/cli/stop_signals.hpp"

#include <poll.h>
#include <unistd.h>

#include <bit>
#include <chrono>
#include <csignal>
#include <thread>

namespace kartstep {
namespace {

std::atomic<bool> stop_was_requested;
std::atomic<bool> ends_by_signal;
std::atomic<unsigned> signals_waiting;  ///< A bit for each signal's number.
static_assert(std::atomic<bool>::is_always_lock_free && std::atomic<unsigned>::is_always_lock_free,
              "a signal handler sets them");

void receive_stop_signal(int number) {
    // In case a pipe or a disk hangs, the alarm ends the process anyway.
    constexpr unsigned patience_s = 5;
    signals_waiting |= 1U << number;
    if (!stop_was_requested.exchange(true) && ends_by_signal) {
        alarm(patience_s);
    }
}

int take_stop_signal() {
    const unsigned waiting = signals_waiting;
    if (waiting == 0) {
        return 0;
    }
    // Wrappers such as `timeout` signal both the process and its group, which is one request and not two.
    std::this_thread::sleep_for(std::chrono::milliseconds{100});
    const int number = std::countr_zero(waiting);
    signals_waiting &= ~(1U << number);
    return number;
}

}  // namespace

StopSignals::StopSignals(Ending ending) {
    stop_was_requested = false;
    signals_waiting = 0;
    ends_by_signal = ending == Ending::by_signal;
    // A file at its size limit is then an error like a full disk.
    std::signal(SIGXFSZ, SIG_IGN);
    if (!ends_by_signal) {
        std::signal(SIGPIPE, SIG_IGN);
    }
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction before{};
        sigaction(number, nullptr, &before);
        if (ends_by_signal ? before.sa_handler != SIG_IGN : number != SIGHUP) {
            handlers_before_.emplace_back(number, std::signal(number, receive_stop_signal));
        }
    }
}

const std::atomic<bool>& StopSignals::requested() const {
    return stop_was_requested;
}

int StopSignals::wait() const {
    constexpr int moment_ms = 50;
    poll(nullptr, 0, signals_waiting == 0 ? moment_ms : 0);  // Unlike a sleep, a signal ends it.
    return take_stop_signal();
}

void StopSignals::release() {
    const int received = take_stop_signal();
    for (const auto& [number, handler] : std::exchange(handlers_before_, {})) {
        std::signal(number, handler);
    }
    if (ends_by_signal && stop_was_requested) {
        alarm(0);
        std::raise(received != 0 ? received : take_stop_signal());
    }
}

}  // namespace kartstep

#endif
