#include "tools/fleet/fleet_status.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/unicode.hpp"
#include "report/text_table.hpp"
#include "server/fleet/job_store.hpp"
#include "server/fleet/server_status.hpp"

namespace kartstep {
namespace {

using StatusJson = nlohmann::ordered_json;

constexpr std::size_t members_max = 10'000;
constexpr std::size_t member_bytes_max = 4096;
constexpr std::size_t set_aside_shown_max = 100;

std::string status_text(const StatusJson& value) {
    return displayable_json(value.dump(-1, ' ', false, StatusJson::error_handler_t::replace));
}

/// Anything may answer, so what is not of a known kind is passed over.
void add_members(StatusJson& status, std::vector<Bytes> answers) {
    std::ranges::sort(answers);
    for (const Bytes& answer : answers) {
        if (answer.size() > member_bytes_max) {
            continue;
        }
        StatusJson member = StatusJson::parse(text_of(answer), nullptr, false);
        if (member.is_object() && (member["kind"] == "server" || member["kind"] == "worker")) {
            status[member["kind"] == "server" ? "servers" : "workers"].push_back(member);
        }
    }
}

void add_queues(StatusJson& status, std::map<std::string, std::uint64_t> jobs) {
    std::map<std::string, std::uint64_t> workers;
    for (const StatusJson& worker : status["workers"]) {
        for (const StatusJson& queue : worker.value("queues", StatusJson::array())) {
            if (queue.is_string()) {
                ++workers[queue.get<std::string>()];
                jobs.emplace(queue.get<std::string>(), 0);
            }
        }
    }
    for (const auto& [queue, count] : jobs) {
        status["queues"].push_back({{"queue", queue}, {"backlog", count}, {"workers", workers[queue]}});
    }
}

StatusJson survey(Broker& broker, Milliseconds wait) {
    StatusJson status;
    for (const char* const list : {"servers", "workers", "queues", "streams", "set_aside"}) {
        status[list] = StatusJson::array();
    }
    add_members(status, broker.gather(status_subject, {}, wait, members_max));
    const JobStore store{broker};
    Backlog backlog = store.backlog();
    add_queues(status, backlog.jobs);
    for (const auto& [name, state] : backlog.streams) {
        status["streams"].push_back({{"stream", name},
                                     {"messages", state.messages},
                                     {"bytes", state.bytes},
                                     {"bytes_max", state.bytes_max}});
    }
    status["set_aside_count"] = backlog.set_aside.size();
    backlog.set_aside.resize(std::min(backlog.set_aside.size(), set_aside_shown_max));
    for (const std::string& id : backlog.set_aside) {
        if (const std::optional<SetAside> entry = store.aside(id)) {
            status["set_aside"].push_back({{"job", id},
                                           {"queue", entry->job.queue},
                                           {"about", entry->about},
                                           {"reason", entry->reason},
                                           {"worker", entry->worker},
                                           {"time_ms", entry->time_ms}});
        }
    }
    return status;
}

struct StatusColumn {
    std::string heading;
    std::string_view key;
};

std::string status_table(const StatusJson& list, const std::string& if_empty, std::size_t text_columns,
                         const std::vector<StatusColumn>& columns) {
    if (list.empty()) {
        return if_empty + '\n';
    }
    std::vector<TableRow> rows(1);
    std::ranges::transform(columns, std::back_inserter(rows.front()), &StatusColumn::heading);
    for (const StatusJson& entry : list) {
        TableRow& row = rows.emplace_back();
        for (const StatusColumn& column : columns) {
            const StatusJson cell = entry.value(std::string{column.key}, StatusJson("-"));
            row.push_back(cell.is_string() ? cell.get<std::string>() : status_text(cell));
        }
    }
    return text_table(std::move(rows), std::string(text_columns, '<') + '>');
}

std::string status_tables(const StatusJson& status) {
    namespace server = server_status;
    const std::size_t unshown = status["set_aside_count"].get<std::size_t>() - status["set_aside"].size();
    return status_table(status["servers"], "No server answered.", 4,
                        {{"Server", server::address},
                         {"Pool", server::pool},
                         {"Version", server::version},
                         {"State", server::state},
                         {"Rooms", server::rooms},
                         {"Of", server::rooms_max},
                         {"Connections", server::connections},
                         {"Unsent results", server::outbox_results}}) +
           '\n' +
           status_table(status["workers"], "No worker answered.", 3,
                        {{"Worker", "name"},
                         {"Version", "version"},
                         {"State", "state"},
                         {"Jobs", "jobs"},
                         {"Of", "jobs_max"},
                         {"Done", "jobs_done"},
                         {"Failed", "jobs_failed"}}) +
           '\n' +
           status_table(status["queues"], "No job is queued.", 1,
                        {{"Queue", "queue"}, {"Backlog", "backlog"}, {"Workers", "workers"}}) +
           '\n' +
           status_table(
               status["streams"], "There are no streams of jobs yet.", 1,
               {{"Stream", "stream"}, {"Messages", "messages"}, {"Bytes", "bytes"}, {"Of", "bytes_max"}}) +
           '\n' +
           status_table(status["set_aside"], "No job is set aside.", 3,
                        {{"Set aside", "job"}, {"About", "about"}, {"Reason", "reason"}}) +
           (unshown > 0 ? "and " + std::to_string(unshown) + " more\n" : "");
}

}  // namespace

std::string fleet_status(Broker& broker, Milliseconds wait, bool as_json) {
    const StatusJson status = survey(broker, wait);
    return as_json ? status_text(status) + '\n' : status_tables(status);
}

}  // namespace kartstep
