#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "server/fleet/broker.hpp"
#include "server/fleet/server_publisher.hpp"
#include "server/host/catalog.hpp"
#include "server/host/host.hpp"
#include "server/host/metrics.hpp"
#include "server/host/workers.hpp"

namespace kartstep {

/// Where matchmakers ask that pool for a room. Throws `InputError` if the name will not do.
[[nodiscard]] std::string rooms_subject(const std::string& pool);
/// The answer that stands for the broker's "no responders".
[[nodiscard]] std::string no_space_text(const std::string& pool);

/// Answers matchmakers' requests for rooms, and the fleet's for status. It is in its pool's queue group only
/// while it has space, and passes a request that came too late on to the others.
class RoomOffer {
public:
    struct Settings {
        std::string pool;
        std::string address;  ///< The HOST:PORT that players are given.
    };

    /// The references must outlive it.
    RoomOffer(Settings settings, Broker& broker, Host& host, const Catalog& catalog,
              const ResultPublisher& publisher, Log& log);

    /// Takes no more requests, for good.
    void withdraw() { withdrawn_ = true; }
    /// After `withdraw`: no room that was handed out is still waiting for its first race.
    [[nodiscard]] bool is_settled() const { return settled_; }
    [[nodiscard]] FleetStatistics statistics() const;

private:
    static constexpr std::string_view offering = "offering";

    void run(const std::stop_token& stop);
    void take_turn();
    void log_changes();
    void renew_place();
    void leave_group();
    void end_subscription(std::unique_ptr<Subscription> subscription);
    [[nodiscard]] std::optional<BrokerMessage> next_request();
    void answer(const BrokerMessage& request);
    [[nodiscard]] std::string grant(std::string_view request);
    /// Answers a request to this server alone, to start or end a race.
    [[nodiscard]] std::string control(std::string_view request) const;
    void pass_on(const BrokerMessage& request);
    void reply(const BrokerMessage& request, const std::string& text) const;
    /// As the status gives it.
    [[nodiscard]] std::string_view state() const;
    [[nodiscard]] std::string status() const;

    Settings settings_;
    std::string subject_;
    Broker* broker_;
    Host* host_;
    const Catalog* catalog_;
    const ResultPublisher* publisher_;
    Log* log_;

    // The thread's own.
    std::unique_ptr<Subscription> requests_;  ///< Null while it is out of the group.
    int requests_taken_ = 0;                  ///< From `requests_`.
    std::deque<BrokerMessage> waiting_;       ///< From those before it.
    Instant rejoin_at_{};
    std::string_view logged_state_;
    std::optional<bool> logged_connection_;

    std::atomic<bool> in_group_ = false;
    std::atomic<bool> withdrawn_ = false;
    std::atomic<bool> settled_ = false;
    std::atomic<std::uint64_t> granted_ = 0;
    std::atomic<std::uint64_t> passed_on_ = 0;
    std::atomic<std::uint64_t> refused_ = 0;

    Workers relays_;
    Responder status_;
    Responder control_;
    Thread thread_;
};

}  // namespace kartstep
