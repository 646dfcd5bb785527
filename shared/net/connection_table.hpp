#pragma once

#include <algorithm>
#include <cstddef>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "codec/secret_random.hpp"
#include "net/connection.hpp"
#include "net/id_map.hpp"

namespace kartstep {

/// A server's connections, found by id, with their timers. `Entry` is `Connection`, or derives from it to add
/// what the layer above keeps for each, so that one lookup finds both. The caller drains `poll_datagram`
/// after using any of them.
template <class Entry>
class ConnectionTable {
public:
    /// How long a connection that was closed here stays, to tell a client that missed it.
    static constexpr Duration linger_time = std::chrono::seconds{5};

    /// The two limits are each connection's, as in `ConnectionSettings`.
    ConnectionTable(std::size_t incoming_bytes_max, Rate packets, SecretRandom random)
        : incoming_bytes_max_{incoming_bytes_max}, packets_{packets}, endpoint_{std::move(random)} {}
    /// Connections point at the endpoint.
    ConnectionTable(const ConnectionTable&) = delete;
    ConnectionTable& operator=(const ConnectionTable&) = delete;

    /// The connection can be used at once; to refuse the client, close it. It stays at its address until
    /// `handle_timeout` has returned it and is called again.
    Entry& add(Instant now, const Admission& admission) {
        const ConnectionSettings settings{incoming_bytes_max_,
                                          packets_,
                                          {admission.applicant.peer, admission.applicant.local},
                                          admission.lease};
        const ConnectionId id = admission.terms.id;
        if (slots_.find(id) == nullptr) {
            auto slot = std::make_unique<Slot>(now, admission.terms, settings, endpoint_);
            timers_.push_back({now + idle_flush_period, slot.get()});
            slots_.set(id, std::move(slot));
        }
        return (*slots_.find(id))->connection;
    }

    /// The connection that a datagram names. If there is none, the datagram is counted as a stray.
    [[nodiscard]] Entry* find(ByteView datagram) {
        const auto* const slot = slots_.find(connection_of(datagram).value_or(0));
        if (slot == nullptr) {
            ++endpoint_.statistics.stray;
            return nullptr;
        }
        return &(*slot)->connection;
    }

    /// Flushes the connections that are due. Returns those that have closed, each once.
    std::vector<Entry*> handle_timeout(Instant now) {
        std::vector<Entry*> closed;
        if (now < next_flush_) {
            return closed;
        }
        next_flush_ = now + Connection::flush_period;
        while (!timers_.empty() && timers_.front().due <= now) {
            Slot* const slot = take_front(timers_)->slot;
            if (now >= slot->forget_at) {
                slots_.erase(slot->connection.id());
            } else {
                slot->connection.flush(now);
                timers_.push_back({now + idle_flush_period, slot});
            }
        }
        // A connection that closes is listed as busy one last time, so none is erased while it is listed.
        std::erase_if(endpoint_.busy, [&](ConnectionId id) {
            auto& [connection, forget_at] = **slots_.find(id);
            const bool still_busy = connection.flush_busy(now);
            if (connection.closed()) {
                forget_at = connection.repeats_close() ? now + linger_time : now;
                closed.push_back(&connection);
            }
            return !still_busy;
        });
        return closed;
    }

    [[nodiscard]] Instant next_deadline() const {
        if (timers_.empty()) {
            return never;
        }
        return endpoint_.busy.empty() ? std::max(next_flush_, timers_.front().due) : next_flush_;
    }

    [[nodiscard]] std::optional<Datagram> poll_datagram() { return endpoint_.outbox.take(); }
    /// All at once, without allocating. They last until a connection is used.
    [[nodiscard]] std::span<const Datagram> poll_datagrams() { return endpoint_.outbox.take_all(); }
    /// Counts closed ones until they are forgotten.
    [[nodiscard]] std::size_t size() const { return slots_.size(); }
    [[nodiscard]] const PacketStatistics& statistics() const { return endpoint_.statistics; }

private:
    /// For a connection with no chunks in flight: often enough to send keep-alives and notice silence.
    static constexpr Duration idle_flush_period = Connection::keep_alive_period / 2;

    struct Slot {
        Slot(Instant now, const ConnectionTerms& terms, const ConnectionSettings& settings,
             Endpoint& endpoint)
            : connection{now, terms, settings, endpoint} {}

        Entry connection;
        Instant forget_at = never;
    };
    struct Timer {
        Instant due;
        Slot* slot = nullptr;
    };

    std::size_t incoming_bytes_max_;
    Rate packets_;
    Endpoint endpoint_;
    IdMap<std::unique_ptr<Slot>> slots_;
    std::deque<Timer> timers_;  ///< One for each slot, soonest first, so that no flush scans them all.
    Instant next_flush_;
};

}  // namespace kartstep
