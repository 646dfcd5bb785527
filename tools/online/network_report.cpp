#include "tools/online/network_report.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace kartstep {

double share(std::uint64_t part, std::uint64_t whole) {
    return static_cast<double>(part) / static_cast<double>(std::max<std::uint64_t>(whole, 1));
}

void set_prediction_keys(Json& json, const ClientStatistics& statistics) {
    json.set("desyncs", statistics.desyncs)
        .set("snapshots", statistics.snapshots)
        .set("rollbacks", statistics.rollbacks)
        .set("deepest_rollback", statistics.deepest_rollback);
}

std::string prediction_text(const ClientStatistics& statistics) {
    return fmt::format("{} desyncs, {} rollbacks of up to {} ticks", statistics.desyncs, statistics.rollbacks,
                       statistics.deepest_rollback);
}

NetworkReport::NetworkReport(const RaceRecord& record) {
    for (const SeatStatistics& seat : record.seats) {
        inputs_due += seat.due_ticks;
        inputs_late += seat.late_ticks;
        takeovers += seat.takeovers;
    }
}

void NetworkReport::add_client(const ClientSession& session) {
    ++clients;
    clients_agreeing += session.result() ? 1U : 0U;
    const ClientStatistics own = session.statistics();
    prediction.rollbacks += own.rollbacks;
    prediction.deepest_rollback = std::max(prediction.deepest_rollback, own.deepest_rollback);
    prediction.desyncs += own.desyncs;
    prediction.snapshots += own.snapshots;
}

void NetworkReport::set_keys(Json& json) const {
    json.set("late_input_ratio", late_input_ratio()).set("bot_takeovers", takeovers);
    if (clients != 0) {
        json.set("clients", std::uint64_t{clients}).set("clients_agreeing", std::uint64_t{clients_agreeing});
        set_prediction_keys(json, prediction);
    }
}

std::string NetworkReport::text() const {
    std::string lines =
        fmt::format("Inputs:  {:.2f}% late, {} bot takeovers\n", 100 * late_input_ratio(), takeovers);
    if (clients != 0) {
        lines += fmt::format("Clients: {} of {} reached that hash; {}\n", clients_agreeing, clients,
                             prediction_text(prediction));
    }
    return lines;
}

}  // namespace kartstep
