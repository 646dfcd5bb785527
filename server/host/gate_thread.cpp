#include "server/host/gate_thread.hpp"

#include <algorithm>

#include "server/application.hpp"

namespace kartstep {
namespace {

constexpr int handshakes_per_turn_max = 64;

}  // namespace

GateThread::GateThread(const GateSettings& settings, UdpSocket socket,
                       std::span<const std::unique_ptr<ShardThread>> shards, std::size_t quick_seats,
                       Log& log)
    : gate_{settings, [this](const Applicant& applicant) { return place(applicant); },
            SecretRandom::system()},
      socket_{std::move(socket)},
      shards_{shards},
      quick_seats_{quick_seats},
      quick_shard_{shards.size() - 1},
      thread_{"gate", socket_, log, [this](const std::stop_token& stop) { run(stop); }} {}

GateThread::Statistics GateThread::statistics() const {
    const std::scoped_lock lock{statistics_mutex_};
    return statistics_;
}

void GateThread::run(const std::stop_token& stop) {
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
    const std::size_t shard = application.room.empty() ? place_quick_match(application.seats)
                                                       : shard_of_room(application.room, shards_.size());
    if (!shards_[shard]->can_admit()) {
        return Close{CloseReason::overloaded, "the server is too busy; try again shortly"};
    }
    return shard;
}

/// Fills one shard's room before moving to the next, so that players who come together race together.
std::size_t GateThread::place_quick_match(std::size_t seats) {
    if (seats == 0) {
        return quick_shard_;
    }
    // A shard that has caught up knows better than the count, which misses leavers and refusals.
    if (const ShardThread& current = *shards_[quick_shard_]; !current.is_admitting()) {
        quick_seats_left_ = current.is_gathering() ? std::max<std::size_t>(quick_seats_left_, 1) : 0;
    }
    if (quick_seats_left_ == 0) {
        const auto waiting = std::ranges::find_if(
            shards_, [](const auto& shard) { return !shard->is_admitting() && shard->is_gathering(); });
        const bool someone_waits = waiting != shards_.end();
        quick_shard_ = someone_waits ? static_cast<std::size_t>(waiting - shards_.begin())
                                     : (quick_shard_ + 1) % shards_.size();
        quick_seats_left_ = someone_waits ? 1 : quick_seats_;
    }
    quick_seats_left_ -= std::min(seats, quick_seats_left_);
    return quick_shard_;
}

}  // namespace kartstep
