#include <condition_variable>
#include <mutex>
#include <thread>

#include "client/c/network_thread.hpp"

namespace kartstep::capi {
namespace {

class SystemThread final : public NetworkThread {
public:
    explicit SystemThread(const Work& work) : thread_{[this, work] { run(work); }} {}

    ~SystemThread() override {
        {
            const std::scoped_lock lock{mutex_};
            is_stopping_ = true;
        }
        stopping_.notify_one();
        thread_.join();
    }

private:
    void run(const Work& work) {
        while (const std::optional<Duration> sleep = work()) {
            std::unique_lock lock{mutex_};
            if (stopping_.wait_for(lock, *sleep, [&] { return is_stopping_; })) {
                return;
            }
        }
    }

    std::mutex mutex_;
    std::condition_variable stopping_;
    bool is_stopping_ = false;
    std::thread thread_;  ///< Last, since it uses the others.
};

}  // namespace

std::unique_ptr<NetworkThread> start_network_thread(const NetworkThread::Work& work) {
    return std::make_unique<SystemThread>(work);
}

}  // namespace kartstep::capi
