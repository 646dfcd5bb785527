#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "net/time.hpp"

namespace kartstep::capi {

/// A thread that works and sleeps by turns. Destroying it wakes the thread and joins it.
class NetworkThread {
public:
    /// Returns how long to sleep before the next call, or nothing to end the thread. It must not throw.
    using Work = std::function<std::optional<Duration>()>;

    NetworkThread() = default;
    NetworkThread(const NetworkThread&) = delete;
    NetworkThread& operator=(const NetworkThread&) = delete;
    virtual ~NetworkThread() = default;
};

/// A build without sockets has no threads either, and throws `InputError`.
[[nodiscard]] std::unique_ptr<NetworkThread> start_network_thread(const NetworkThread::Work& work);

}  // namespace kartstep::capi
