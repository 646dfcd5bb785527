#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>

#include "net/udp/socket.hpp"
#include "server/host/capacity.hpp"
#include "server/host/log.hpp"
#include "server/host/mailbox.hpp"
#include "server/host/pacer.hpp"
#include "server/host/thread.hpp"
#include "server/rooms/shard.hpp"

namespace kartstep {

/// A shard with a socket, a clock and a thread. Any other thread may call it. Destroying it stops
/// every race, and tells the clients why.
class ShardThread {
public:
    using Call = std::function<void(Instant now, Shard& shard, const UdpSocket& socket)>;

    /// The references must outlive it. `queued_max` bounds calls, admissions and datagrams, each apart.
    ShardThread(ShardSettings settings, UdpSocket socket, std::size_t queued_max, std::uint8_t stride_limit,
                Budgets& budgets, RoomObserver& observer, Log& log);

    /// False if the queue is full.
    [[nodiscard]] bool post(Call call);
    /// From one thread only, which has just seen `can_admit`.
    void admit(Admission admission);
    /// A datagram that reached another socket. It is lost if the queue is full.
    void forward(Datagram datagram);
    void drain();

    [[nodiscard]] bool can_admit() const { return admissions_waiting_ < queued_max_; }
    /// Whether `is_gathering` has yet to reflect some admission.
    [[nodiscard]] bool is_admitting() const { return admissions_waiting_ != 0; }
    [[nodiscard]] bool is_gathering() const { return gathering_; }
    /// These two as in `Capacity`. Read `is_full` before `is_gathering`: the room that fills a shard sets
    /// them in the other order.
    [[nodiscard]] bool is_full() const { return full_; }
    [[nodiscard]] std::int64_t load_percent() const { return load_percent_; }
    [[nodiscard]] bool is_drained() const { return drained_; }
    /// An exception ended the thread.
    [[nodiscard]] bool has_failed() const { return thread_.has_failed(); }
    /// It takes a turn several times a second even when idle.
    [[nodiscard]] Instant last_turn() const { return last_turn_; }

private:
    void run(const std::stop_token& stop);
    [[nodiscard]] bool run_calls(Instant now);
    [[nodiscard]] bool receive(Instant now);
    void send();
    void update_capacity();
    void wait(Instant turn_start, Instant now);

    Shard shard_;
    UdpSocket socket_;
    std::size_t queued_max_;
    Pacer pacer_;
    Capacity capacity_;
    std::uint64_t datagrams_sent_ = 0;
    Mailbox<Call> calls_;
    Mailbox<Admission> admissions_;
    Mailbox<Datagram> forwarded_;
    std::atomic<std::size_t> admissions_waiting_ = 0;
    std::atomic<Instant> last_turn_ = real_time();
    std::atomic<bool> gathering_ = false;
    std::atomic<bool> full_ = false;
    std::atomic<std::int64_t> load_percent_ = 0;
    std::atomic<bool> drain_wanted_ = false;
    std::atomic<bool> drained_ = false;
    Thread thread_;
};

}  // namespace kartstep
