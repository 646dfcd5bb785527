#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "client/session.hpp"
#include "report/json.hpp"
#include "server/rooms/status.hpp"

namespace kartstep {

/// 0 of nothing is 0.
[[nodiscard]] double share(std::uint64_t part, std::uint64_t whole);

/// The counts of desyncs, snapshots and rollbacks.
void set_prediction_keys(Json& json, const ClientStatistics& statistics);
[[nodiscard]] std::string prediction_text(const ClientStatistics& statistics);

/// How the network treated one race, summed over its players.
struct NetworkReport {
    std::uint64_t inputs_due = 0;
    std::uint64_t inputs_late = 0;
    std::uint64_t takeovers = 0;
    std::size_t clients = 0;
    std::size_t clients_agreeing = 0;  ///< Those that reached the server's final hash.
    ClientStatistics prediction;       ///< Only its counts of rollbacks, desyncs and snapshots.

    explicit NetworkReport(const RaceRecord& record);
    void add_client(const ClientSession& session);

    [[nodiscard]] double late_input_ratio() const { return share(inputs_late, inputs_due); }
    [[nodiscard]] bool in_step() const { return clients_agreeing == clients && prediction.desyncs == 0; }
    /// Leaves out the clients' part if none was added.
    void set_keys(Json& json) const;
    [[nodiscard]] std::string text() const;
};

}  // namespace kartstep
