#include "server/host/gate_thread.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <string>

#include "server/rooms/application.hpp"

namespace kartstep {
namespace {

constexpr int handshakes_per_turn_max = 64;

/// Where they share a core, a flood of handshakes must not take the time that races need.
void lower_thread_priority() {
#ifdef __linux__
    // Only on Linux is this the thread's own, and not the process's. If it fails, the thread stays as it is.
    constexpr int niceness = 10;
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + niceness);
#endif
}

}  // namespace

GateThread::GateThread(const GateSettings& settings, UdpSocket socket,
                       std::span<const std::unique_ptr<ShardThread>> shards, std::size_t quick_seats,
                       const QuickSeats& held, Log& log)
    : gate_{settings, [this](const Applicant& applicant) { return place(applicant); }, SecretRandom::system(),
            shows_seat_secret},
      socket_{std::move(socket)},
      shards_{shards},
      held_{&held},
      quick_seats_{quick_seats},
      quick_shard_{shards.size() - 1},
      thread_{{"gate", &log, [this] { socket_.wake(); }},
              [this](const std::stop_token& stop) { run(stop); }} {}

GateThread::Statistics GateThread::statistics() const {
    const std::scoped_lock lock{statistics_mutex_};
    return statistics_;
}

void GateThread::run(const std::stop_token& stop) {
    lower_thread_priority();
    while (!stop.stop_requested()) {
        int count = 0;
        for (; count < handshakes_per_turn_max; ++count) {
            std::optional<Datagram> datagram = socket_.receive();
            if (!datagram) {
                break;
            }
            handle(*std::move(datagram));
        }
        const Instant now = real_time();
        gate_.handle_timeout(now);
        {
            const std::scoped_lock lock{statistics_mutex_};
            statistics_ = {gate_.statistics(), socket_.statistics()};
        }
        if (count < handshakes_per_turn_max) {
            socket_.wait_until(std::min(gate_.next_deadline(), now + std::chrono::seconds{1}));
        }
    }
}

void GateThread::handle(Datagram datagram) {
    // Where the system does not steer datagrams, every one comes here.
    if (const std::optional<std::size_t> shard = shard_of(datagram.bytes); shard && *shard < shards_.size()) {
        shards_[*shard]->forward(std::move(datagram));
        return;
    }
    gate_.handle_datagram(real_time(), real_wall_time(), datagram);
    while (std::optional<Admission> admission = gate_.poll_admission()) {
        ShardThread& shard = *shards_[admission->shard];
        shard.admit(*std::move(admission));
    }
    while (const std::optional<Datagram> reply = gate_.poll_datagram()) {
        socket_.send(*reply);
    }
}

std::variant<std::size_t, Close> GateThread::place(const Applicant& applicant) {
    const std::variant<Application, Close> reading = read_application(applicant);
    if (const auto* const refusal = std::get_if<Close>(&reading)) {
        return *refusal;
    }
    const auto& application = std::get<Application>(reading);
    const std::string room =
        application.room.empty() ? held_room(application, *held_).value_or("") : application.room;
    const std::optional<std::size_t> shard = !room.empty()            ? shard_of_room(room, shards_.size())
                                             : application.opens_room ? place_private_room()
                                                                      : place_quick_match(application.seats);
    if (!shard) {
        return Close{CloseReason::overloaded, overloaded_text};
    }
    if (!shards_[*shard]->can_admit()) {
        return Close{CloseReason::overloaded, "the server is too busy; try again shortly"};
    }
    return *shard;
}

/// Fills one shard's room before moving to the next, so that players who come together race together.
std::optional<std::size_t> GateThread::place_quick_match(std::size_t seats) {
    if (seats == 0) {
        return quick_shard_;
    }
    // A shard that has caught up, or opens no room, knows better than the count, which misses leavers and
    // refusals.
    const ShardThread& current = *shards_[quick_shard_];
    if (current.is_full() && !current.is_gathering()) {
        quick_seats_left_ = 0;
    } else if (!current.is_admitting()) {
        quick_seats_left_ = current.is_gathering() ? std::max<std::size_t>(quick_seats_left_, 1) : 0;
    }
    if (quick_seats_left_ == 0 && !choose_quick_shard()) {
        return std::nullopt;
    }
    quick_seats_left_ -= std::min(seats, quick_seats_left_);
    return quick_shard_;
}

std::optional<std::size_t> GateThread::place_private_room() {
    for (std::size_t step = 0; step < shards_.size(); ++step) {
        private_shard_ = (private_shard_ + 1) % shards_.size();
        if (!shards_[private_shard_]->is_full()) {
            return private_shard_;
        }
    }
    return std::nullopt;
}

bool GateThread::choose_quick_shard() {
    const auto choose = [&](std::size_t seats, const auto& suits) {
        for (std::size_t step = 1; step <= shards_.size(); ++step) {
            if (const std::size_t index = (quick_shard_ + step) % shards_.size(); suits(*shards_[index])) {
                quick_shard_ = index;
                quick_seats_left_ = seats;
                return true;
            }
        }
        return false;
    };
    // Where someone waits; else where a room can open; else where a seat may be left.
    return choose(1,
                  [](const ShardThread& shard) { return !shard.is_admitting() && shard.is_gathering(); }) ||
           choose(quick_seats_, [](const ShardThread& shard) { return !shard.is_full(); }) ||
           choose(1, [](const ShardThread& shard) { return shard.is_gathering(); });
}

}  // namespace kartstep
