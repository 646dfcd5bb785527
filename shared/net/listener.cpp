#include "net/listener.hpp"

#include <algorithm>
#include <utility>

namespace kartstep {
namespace {

/// Between the flushes of a connection that has no chunks in flight: enough for signs of life and silence.
constexpr Duration visit_period = Connection::keep_alive_period / 2;

}  // namespace

Listener::Listener(const ListenerSettings& settings, SecretRandom random)
    : settings_{settings}, switchboard_{std::move(random)} {}

Connection& Listener::adopt(Instant now, const Admission& admission) {
    std::shared_ptr<Connection>& connection = slots_[admission.terms.id].connection;
    if (!connection) {
        connection = std::make_shared<Connection>(
            now, admission.terms,
            ConnectionSettings{settings_.incoming_bytes_max,
                               settings_.packets,
                               {admission.applicant.peer, admission.applicant.local},
                               admission.lease},
            switchboard_);
        visits_.push_back({now + visit_period, admission.terms.id});
        ++open_count_;
    }
    return *connection;
}

void Listener::warm_up(ConnectionId id) const {
    if (const auto found = slots_.find(id); found != slots_.end()) {
        found->second.connection->warm_up();
    }
}

void Listener::handle_datagram(Instant now, const Datagram& datagram) {
    const auto found = slots_.find(connection_of(datagram.bytes).value_or(0));
    if (found == slots_.end()) {
        ++switchboard_.statistics.stray;
        return;
    }
    const std::shared_ptr<Connection>& connection = found->second.connection;
    if (auto payload = connection->handle_datagram(now, datagram.bytes, {datagram.peer, datagram.local})) {
        arrivals_.push_back({connection, Arrival::Kind::live, *std::move(payload)});
    }
    while (std::optional<Bytes> message = connection->poll_message()) {
        arrivals_.push_back({connection, Arrival::Kind::message, *std::move(message)});
    }
    report_if_closed(now, found->second);
}

void Listener::report_if_closed(Instant now, Slot& slot) {
    if (slot.connection->closed() && slot.forget_at == never) {
        slot.forget_at = slot.connection->repeats_close() ? now + linger_time : now;
        arrivals_.push_back({slot.connection, Arrival::Kind::closed});
        --open_count_;
    }
}

void Listener::handle_timeout(Instant now) {
    if (now < next_flush_) {
        return;
    }
    next_flush_ = now + Connection::flush_period;
    while (!visits_.empty() && visits_.front().due <= now) {
        const auto found = slots_.find(visits_.front().id);
        visits_.pop_front();
        if (now >= found->second.forget_at) {
            slots_.erase(found);
        } else {
            found->second.connection->flush(now);
            visits_.push_back({now + visit_period, found->first});
        }
    }
    std::erase_if(switchboard_.busy, [&](ConnectionId id) {
        const auto found = slots_.find(id);
        if (found == slots_.end()) {
            return true;
        }
        const bool still_busy = found->second.connection->attend(now);
        report_if_closed(now, found->second);
        return !still_busy;
    });
}

Instant Listener::next_deadline() const {
    if (visits_.empty()) {
        return never;
    }
    return switchboard_.busy.empty() ? std::max(next_flush_, visits_.front().due) : next_flush_;
}

}  // namespace kartstep
