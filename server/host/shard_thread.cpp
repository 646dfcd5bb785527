#include "server/host/shard_thread.hpp"

#include <algorithm>
#include <chrono>
#include <ctime>
#include <span>
#include <thread>

namespace kartstep {
namespace {

// A turn does a bounded amount of each kind of work, so that no kind can starve another.
constexpr int calls_per_turn_max = 16;
constexpr int admissions_per_turn_max = 32;
constexpr int datagrams_per_turn_max = 512;
constexpr std::size_t rooms_per_turn_max = 32;

/// A busy shard takes a turn this often, and no oftener: waking costs as much as a room's tick.
constexpr Duration busy_turn_period = std::chrono::milliseconds{2};
constexpr Duration idle_turn_period = std::chrono::milliseconds{250};

/// Handles what `next` yields, up to `count_max`. Returns whether there may be more.
template <class Next, class Handle>
bool handle_some(int count_max, const Next& next, const Handle& handle) {
    for (int count = 0; count < count_max; ++count) {
        auto item = next();
        if (!item) {
            return false;
        }
        handle(*item);
    }
    return true;
}

Duration thread_processor_time() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return std::chrono::duration_cast<Duration>(std::chrono::seconds{time.tv_sec} +
                                                std::chrono::nanoseconds{time.tv_nsec});
}

}  // namespace

ShardThread::ShardThread(ShardSettings settings, UdpSocket socket, std::size_t queued_max,
                         std::uint8_t stride_limit, Budgets& budgets, RoomObserver& observer, Log& log)
    : shard_{std::move(settings), budgets, observer, SecretRandom::system()},
      socket_{std::move(socket)},
      queued_max_{queued_max},
      pacer_{real_time(), stride_limit},
      capacity_{real_time(), stride_limit},
      calls_{queued_max},
      admissions_{queued_max},
      forwarded_{queued_max},
      thread_{{"shard", &log, [this] { socket_.wake(); }},
              [this](const std::stop_token& stop) { run(stop); }} {}

bool ShardThread::post(Call call) {
    const bool queued = calls_.offer(std::move(call));
    socket_.wake();
    return queued;
}

void ShardThread::admit(Admission admission) {
    ++admissions_waiting_;
    if (!admissions_.offer(std::move(admission))) {
        --admissions_waiting_;
    }
    socket_.wake();
}

void ShardThread::forward(Datagram datagram) {
    if (forwarded_.offer(std::move(datagram))) {
        socket_.wake();
    }
}

void ShardThread::drain() {
    drain_wanted_ = true;
    socket_.wake();
}

void ShardThread::run(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
        const Instant start = real_time();
        const bool more_calls = run_calls(start);
        // Inputs come before the ticks that need them.
        const bool more_datagrams = receive(start);
        // Read again, or a tick's lateness would leave out the time spent above.
        const Instant now = real_time();
        shard_.handle_timeout(now, rooms_per_turn_max);
        send();
        const Instant end = real_time();
        pacer_.note_work(start, end);
        shard_.set_stride(pacer_.stride());
        capacity_.note_work(start, end,
                            {thread_processor_time(), shard_.statistics().kart_ticks, datagrams_sent_});

        update_capacity();
        drained_ = shard_.is_draining() && shard_.done();
        last_turn_.store(now, std::memory_order_relaxed);
        if (!more_calls && !more_datagrams) {
            wait(start, now);
        }
    }
    shard_.shut_down(real_time());
    send();
}

bool ShardThread::run_calls(Instant now) {
    if (drain_wanted_ && !shard_.is_draining()) {
        shard_.drain(now);
    }
    const bool more_admissions = handle_some(
        admissions_per_turn_max, [&] { return admissions_.poll(); },
        [&](const Admission& admission) {
            shard_.admit(now, admission);
            update_capacity();
            --admissions_waiting_;
        });
    const bool more_calls = handle_some(
        calls_per_turn_max, [&] { return calls_.poll(); },
        [&](const Call& call) {
            call(now, shard_, socket_);
            update_capacity();
        });
    return more_admissions || more_calls;
}

bool ShardThread::receive(Instant now) {
    const bool more_forwarded = handle_some(
        datagrams_per_turn_max, [&] { return forwarded_.poll(); },
        [&](const Datagram& datagram) { shard_.handle_datagram(now, datagram); });
    for (std::size_t count = 0; count < datagrams_per_turn_max;) {
        const std::span<const Datagram> batch = socket_.receive_batch();
        if (batch.empty()) {
            return more_forwarded;
        }
        shard_.handle_datagrams(now, batch);
        count += batch.size();
    }
    return true;
}

void ShardThread::send() {
    const std::span<const Datagram> datagrams = shard_.poll_datagrams();
    datagrams_sent_ += datagrams.size();
    socket_.send(datagrams);
}

void ShardThread::update_capacity() {
    capacity_.plan_for(shard_.workload());
    shard_.set_overloaded(capacity_.is_full());
    gathering_ = shard_.is_gathering();
    full_ = capacity_.is_full();
    load_percent_ = capacity_.load_percent();
}

void ShardThread::wait(Instant turn_start, Instant now) {
    const Instant deadline = shard_.next_deadline();
    if (deadline <= now) {
        return;
    }
    // With a tick that near, datagrams can wait for it.
    if (const Instant next_turn = turn_start + busy_turn_period; deadline <= next_turn) {
        std::this_thread::sleep_until(next_turn);
    } else {
        socket_.wait_until(std::min(deadline, now + idle_turn_period));
    }
}

}  // namespace kartstep
