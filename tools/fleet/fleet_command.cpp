#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <thread>

#include "codec/error.hpp"
#include "server/fleet/job_worker.hpp"
#include "server/fleet/race_jobs.hpp"
#include "server/fleet/verify_jobs.hpp"
#include "tools/cli/fleet_options.hpp"
#include "tools/cli/stop_signals.hpp"
#include "tools/commands.hpp"
#include "tools/fleet/fleet_status.hpp"

namespace kartstep {
namespace {

constexpr int worker_jobs_max = 256;

struct FleetRequest {
    BrokerSettings broker;
    int jobs = std::clamp(static_cast<int>(std::thread::hardware_concurrency()), 1, worker_jobs_max);
    std::string log_format = "text";
    int wait_ms = 1000;
    bool json = false;
    std::string job;
};

std::string worker_name() {
    std::array<char, 256> host{};
    gethostname(host.data(), host.size() - 1);
    return fmt::format("{}:{}", host.data(), getpid());
}

ExitStatus run_worker(const FleetRequest& request) {
    if (request.log_format != "text" && request.log_format != "json") {
        throw InputError{"--log-format", "must be text or json"};
    }
    StopSignals signals;
    WorkerSettings settings{.name = worker_name(), .jobs = static_cast<std::size_t>(request.jobs)};
    const auto broker =
        connect_broker(request.broker, "kartstep worker " + settings.name, IfAway::keep_trying);
    JobTracks tracks{*broker};
    for (int physics = 1; is_known_physics(physics); ++physics) {
        settings.queues[race_queue(physics)] = [&](const Bytes& job) { return run_race_job(job, tracks); };
        settings.queues[verify_queue(physics)] = [&](const Bytes& job) {
            return run_verify_job(job, tracks);
        };
    }
    Log log{{.format = request.log_format == "json" ? LogFormat::json : LogFormat::text}};
    const JobWorker worker{*broker, settings, log};
    log.info("worker_started",
             {{"name", settings.name}, {"broker", broker->address()}, {"jobs", settings.jobs}});
    while (!signals.requested() && !worker.refused()) {
        std::this_thread::sleep_for(Milliseconds{100});
    }
    // Another signal does not wait for the jobs.
    signals.release();
    log.info("stopping");
    return worker.refused() ? ExitStatus::bad_input : ExitStatus::success;
}

ExitStatus show_status(const FleetRequest& request) {
    const auto broker = connect_broker(request.broker, "kartstep fleet status");
    fmt::print("{}", fleet_status(*broker, Milliseconds{request.wait_ms}, request.json));
    return ExitStatus::success;
}

ExitStatus allow_retry(const FleetRequest& request) {
    const bool all = request.job == "all";
    if (!all && !is_job_id(request.job)) {
        throw InputError{
            fmt::format("'{}' is neither 'all' nor a job's id, which is 32 hexadecimal digits", request.job)};
    }
    const auto broker = connect_broker(request.broker, "kartstep fleet retry");
    const JobStore store{*broker};
    store.ensure_streams();
    const std::vector<std::string> ids = all ? store.backlog().set_aside : std::vector{request.job};
    const auto count = std::ranges::count_if(ids, [&](const std::string& id) { return store.forget(id); });
    if (!all && count == 0) {
        throw InputError{"job " + request.job, "is neither set aside nor done"};
    }
    fmt::print("{} {} will be tried afresh when submitted again\n", count, count == 1 ? "job" : "jobs");
    return ExitStatus::success;
}

}  // namespace

void add_fleet_command(const Options& program) {
    const auto request = std::make_shared<FleetRequest>();
    const Options group = program.subcommand("fleet", "Work for, or look at, many machines joined by NATS");
    const auto add = [&](const char* name, const char* help, ExitStatus (*run)(const FleetRequest&)) {
        const Options command = group.subcommand(name, help);
        add_broker_options(command, request->broker, "The fleet's broker");
        command.require("--nats");
        command.on_run([request, run] { return run(*request); });
        return command;
    };
    const Options worker = add("worker", "Run the jobs of 'batch --nats' and 'verify --nats'", run_worker);
    worker.integer("--jobs", request->jobs, 1, worker_jobs_max, "Jobs to run at once");
    worker.text("--log-format", request->log_format, "text or json");

    const Options status =
        add("status", "Show servers, workers, backlog and jobs that are set aside", show_status);
    status.integer("--wait", request->wait_ms, 1, 60'000,
                   "Milliseconds that servers and workers get to answer");
    status.flag("--json", request->json, "Print one line of JSON");

    const Options retry =
        add("retry", "Forget what became of a job, so that it can be submitted again", allow_retry);
    retry.text("job", request->job, "Its id, or 'all' for every job that is set aside");

    add_fleet_room_command(group);
    add_fleet_results_command(group);
}

}  // namespace kartstep
