#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <memory>
#include <stop_token>
#include <thread>
#include <utility>

#include "net/time.hpp"
#include "server/host/log.hpp"

namespace kartstep {

struct ThreadSettings {
    const char* name = "";
    /// Gets an exception that ends the thread, and the owner must then act on `has_failed`. Without a log,
    /// the exception ends the program.
    Log* log = nullptr;
    /// Interrupts whatever the thread waits for, when it is to stop.
    std::function<void()> wake = [] {};
};

/// Runs `run(stop_token)`. Destroying it asks that to return, and waits. Make it its owner's last member, so
/// that it starts last and stops first.
class Thread {
public:
    Thread() = default;
    template <class Run>
    Thread(ThreadSettings settings, Run run)
        : failed_{std::make_shared<std::atomic<bool>>(false)},
          thread_{[failed = failed_, settings = std::move(settings),
                   run = std::move(run)](const std::stop_token& stop) {
              const std::stop_callback wake{stop, settings.wake};
              try {
                  run(stop);
              } catch (const std::exception& error) {
                  if (settings.log == nullptr) {
                      throw;
                  }
                  settings.log->error("thread_failed", {{"thread", settings.name}, {"cause", error.what()}});
                  *failed = true;
              }
          }} {}

    /// Calls `turn` until it is stopped, and pauses after each call that throws.
    template <class Turn>
    static void repeat(const std::stop_token& stop, Duration pause, const Turn& turn) {
        while (!stop.stop_requested()) {
            try {
                turn();
            } catch (const std::exception&) {
                std::this_thread::sleep_for(pause);
            }
        }
    }

    /// Stops it before its owner goes.
    void stop() { thread_ = {}; }
    [[nodiscard]] bool has_failed() const { return failed_ && *failed_; }

private:
    std::shared_ptr<std::atomic<bool>> failed_;
    std::jthread thread_;
};

}  // namespace kartstep
