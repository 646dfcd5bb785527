#include "server/server.hpp"

#include <algorithm>

#include "server/rooms/application.hpp"

namespace kartstep {
namespace {

std::variant<std::size_t, Close> place_on_only_shard(const Applicant& applicant) {
    const std::variant<Application, Close> application = read_application(applicant);
    if (const auto* const refusal = std::get_if<Close>(&application)) {
        return *refusal;
    }
    return std::size_t{0};
}

}  // namespace

Server::Server(const ServerSettings& settings, RoomObserver& observer, SecretRandom random)
    : budgets_{settings.shard.limits},
      gate_{settings.gate, place_on_only_shard, random.fork(), shows_seat_secret},
      shard_{settings.shard, budgets_, observer, random.fork()} {}

void Server::handle_datagram(Instant now, WallTime date, const Datagram& datagram) {
    if (shard_of(datagram.bytes)) {
        shard_.handle_datagram(now, datagram);
        return;
    }
    gate_.handle_datagram(now, date, datagram);
    while (const std::optional<Admission> admission = gate_.poll_admission()) {
        shard_.admit(now, *admission);
    }
}

void Server::handle_timeout(Instant now) {
    gate_.handle_timeout(now);
    shard_.handle_timeout(now);
}

std::optional<Datagram> Server::poll_datagram() {
    // The gate's go first: a client can read nothing before its `Accept`.
    std::optional<Datagram> datagram = gate_.poll_datagram();
    return datagram ? std::move(datagram) : shard_.poll_datagram();
}

Instant Server::next_deadline() const {
    return std::min(gate_.next_deadline(), shard_.next_deadline());
}

}  // namespace kartstep
