#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <stop_token>
#include <thread>
#include <utility>

#include "net/udp/socket.hpp"
#include "server/host/log.hpp"

namespace kartstep {

/// A thread that sleeps on a socket. Make it its owner's last member, so that it starts last and stops first.
class SocketThread {
public:
    /// `run` returns once its token asks it to. If it throws, that is logged. The references must outlive it.
    SocketThread(const char* name, UdpSocket& socket, Log& log,
                 std::function<void(const std::stop_token&)> run)
        : thread_{[this, name, &socket, &log, run = std::move(run)](const std::stop_token& stop) {
              const std::stop_callback wake{stop, [&socket] { socket.wake(); }};
              try {
                  run(stop);
              } catch (const std::exception& error) {
                  log.error("thread_failed", {{"thread", name}, {"cause", error.what()}});
                  failed_ = true;
              }
          }} {}

    [[nodiscard]] bool has_failed() const { return failed_; }

private:
    std::atomic<bool> failed_ = false;
    std::jthread thread_;
};

}  // namespace kartstep
