#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <memory>
#include <utility>

#include "codec/text.hpp"
#include "content/tracks.hpp"
#include "import/file_content.hpp"
#include "import/track_source.hpp"
#include "import/vehicle_file.hpp"
#include "replay/track_shelf.hpp"
#include "report/race_report.hpp"
#include "report/takeover_report.hpp"
#include "server/host/cup_report.hpp"
#include "server/host/metrics.hpp"
#include "server/linked_observer.hpp"
#include "tools/cli/stop_signals.hpp"
#include "tools/commands.hpp"
#include "tools/serve/serve_admin.hpp"
#include "tools/serve/serve_config.hpp"
#include "tools/serve/serve_fleet.hpp"
#include "tools/serve/serve_options.hpp"
#include "tools/serve/serve_rooms.hpp"

namespace kartstep {
namespace {

void stock_catalog(Catalog& catalog, const ServeContent& content) {
    for (const auto& [name, path] : content.tracks) {
        std::vector<std::string> warnings;
        catalog.add_track(name, open_track(path, {}, &warnings));
        warn(warnings);
    }
    for (const auto& [name, path] : content.vehicles) {
        catalog.add_vehicle(name, open_vehicle(path));
    }
    for (const auto& [name, path] : content.games) {
        catalog.add_game(name, FileContent{}.game(path));
    }
}

/// Clients may choose these, so they are made once and kept. No client can have another seed made.
void stock_generated_tracks(Catalog& catalog, const std::vector<std::string>& names) {
    for (const std::string& name : names) {
        if (is_generated_track(name)) {
            catalog.add_track(name, catalog.track_named(name));
        }
    }
}

void save_served_tracks(const std::filesystem::path& folder, const Catalog& catalog,
                        const ServeContent& content) {
    save_track_for_replays(folder, catalog.usual().race);
    for (const auto& [name, path] : content.tracks) {
        save_track_for_replays(folder, make_race({.track = name, .game = Game{}.name}, catalog).race);
    }
}

std::string served_race_text(const RaceRecord& record, const PublishedResult& result) {
    std::string text = fmt::format("Room {}: {}Inputs:  {:.2f}% late\n", record.room,
                                   race_text(record.race, record.state, record.occasion.info),
                                   100 * late_input_ratio(record));
    text += takeovers_text(record.takeovers) + cup_text(record.cup);
    if (!result.replay.error.empty()) {
        text += fmt::format("Replay:  not saved in full: {}\n", result.replay.error);
    } else if (!result.replay.path.empty()) {
        text += fmt::format("Replay:  {}\n", printable(result.replay.path.string()));
    }
    return text;
}

std::string listening_text(const Host& host, const std::optional<ServeAdmin>& admin, bool as_json) {
    const std::string address = to_text(host.address());
    const std::string key = to_text(host.public_key());
    const std::string token_file = admin ? admin->token_file().string() : "";
    if (!as_json) {
        return fmt::format("listening on {}\nserver key {}{}{}", address, key,
                           admin ? "\nadmin API at " + admin->url() : "",
                           token_file.empty() ? "" : "\nadmin token in " + printable(token_file));
    }
    Json json;
    json.set("listening", address).set("port", host.address().port).set("server_key", key);
    if (admin) {
        const std::string url = admin->url();
        json.set("admin", url.substr(url.rfind('/') + 1)).set("admin_url", url);
    }
    if (!token_file.empty()) {
        json.set("admin_token_file", token_file);
    }
    return json.text();
}

/// Returns why the host should now stop. `offer` and `publisher` are null without a fleet.
std::string_view supervise(Host& host, RoomOffer* offer, const ResultPublisher* publisher,
                           const StopSignals& signals, const ServeOptions& options, Log& log) {
    const std::chrono::seconds drain_time{options.drain_time_s};
    Instant deadline = never;
    Instant lobby_deadline = never;
    bool terminated = false;
    while (!host.done()) {
        const int received = signals.wait();
        if (received == SIGINT || (received == SIGTERM && std::exchange(terminated, true))) {
            return "signal";
        }
        // A server that is shut out is of no use until its supervisor starts it again.
        if (deadline == never && (terminated || (publisher != nullptr && publisher->must_stop()))) {
            log.info("draining", {{"seconds_max", drain_time.count()}});
            deadline = real_time() + drain_time;
            // A drain closes lobbies, whose players a matchmaker has already sent here.
            lobby_deadline = real_time() + std::chrono::seconds{options.drain_lobby_time_s};
            if (offer != nullptr) {
                offer->withdraw();
            }
        } else if (real_time() >= deadline) {
            return "drain_time";
        }
        if (deadline != never && !host.is_draining() &&
            (offer == nullptr || offer->is_settled() || real_time() >= lobby_deadline)) {
            host.drain();
        }
    }
    if (host.has_failed()) {
        return "failure";
    }
    const std::string_view reason = host.is_draining() ? "drained" : "races_done";
    host.drain();
    deadline = real_time() + std::chrono::seconds{options.exit_delay_s};
    while (real_time() < deadline && signals.wait() == 0) {
    }
    return reason;
}

/// Results are kept only in memory. A signal ends the wait. False if the time ran out on an unread result.
bool wait_for_pollers(const ServeAdmin& admin, std::chrono::seconds time_max, Log& log) {
    if (!admin.has_waiting_poller()) {
        return true;
    }
    const StopSignals signals;
    log.info("waiting_for_poller", {{"seconds_max", time_max.count()}});
    const Instant deadline = real_time() + time_max;
    while (admin.has_waiting_poller() && real_time() < deadline && signals.wait() == 0) {
    }
    if (real_time() >= deadline && admin.has_unread_results()) {
        log.error("results_unread", {{"cause", "a poller did not fetch them within --poller-time"}});
        return false;
    }
    return true;
}

ExitStatus run_serve(const ServeOptions& options, const ServeContent& content) {
    check_fleet_options(options);
    const LogSettings logging = log_settings(options);
    const std::optional<HttpSettings> http = admin_settings(options);
    Catalog catalog{usual_room(options), options.race.time_limit_ticks == 0, options.race.laps};
    stock_catalog(catalog, content);
    stock_generated_tracks(catalog, options.cup);
    stock_generated_tracks(catalog, options.private_rules.tracks);
    add_usual_cup(options, catalog);
    HostSettings settings = host_settings(options, catalog);

    StopSignals signals;
    // A log rotator that expects a reload must not end running races. A terminal that closes still does.
    if (isatty(STDIN_FILENO) == 0 && isatty(STDOUT_FILENO) == 0 && isatty(STDERR_FILENO) == 0) {
        std::signal(SIGHUP, SIG_IGN);
    }
    Log log{logging};
    LineWriter output{STDOUT_FILENO, logging.queued_max};
    std::optional<ServeFleet> fleet;
    if (options.broker.url) {
        fleet.emplace(options, log);
        save_served_tracks(fleet->outbox.folder(), catalog, content);
        if (!options.replays) {
            settings.replays = fleet->outbox.drafts();
            settings.replays_are_drafts = true;
        }
    }
    settings.on_result = [&](const RaceRecord& record, const PublishedResult& result) {
        output.write(options.json ? result.json : served_race_text(record, result));
        if (fleet) {
            fleet->publisher.add(result);
        }
    };
    settings.make_observer = linked_observer;
    Host host{std::move(settings), log};
    if (options.replays) {
        save_served_tracks(*options.replays, catalog, content);
    }
    std::optional<RoomOffer> offer;
    if (fleet) {
        offer.emplace(RoomOffer::Settings{options.pool, advertised_address(options, host.address())},
                      *fleet->broker, host, catalog, fleet->publisher, log);
    }
    std::optional<ServeAdmin> admin;
    if (http) {
        const auto refusals = std::make_shared<std::atomic<std::uint64_t>>();
        const auto metrics = [&, refusals] {
            return metrics_text(host, {log.lines_lost(), output.lines_lost(), *refusals,
                                       offer ? std::optional{offer->statistics()} : std::nullopt});
        };
        admin.emplace(*http, AdminApi{host, catalog, metrics}, [refusals] { ++*refusals; });
        if (!admin->token_file().empty()) {
            log.info("admin_token_made", {{"file", admin->token_file().native()}});
        }
    }
    output.write(listening_text(host, admin, options.json));
    log.info("listening", {{"address", to_text(host.address())},
                           {"threads", options.threads},
                           {"access", host.needs_tokens() ? "tokens" : "open"}});

    const std::string_view reason = supervise(host, offer ? &*offer : nullptr,
                                              fleet ? &fleet->publisher : nullptr, signals, options, log);
    log.info("stopping", {{"reason", reason}});
    bool failed = host.has_failed();
    signals.release();  // Another signal ends the process, in case the disk hangs.
    const auto stop = [&] {
        offer.reset();
        host.stop();
        host.drain();  // So that /readyz says why it takes no room.
    };
    if (admin) {
        admin->between_requests(stop);
        failed |= !wait_for_pollers(*admin, std::chrono::seconds{options.poller_time_s}, log);
        admin.reset();
    } else {
        stop();
    }
    const bool fleet_failed = fleet && !fleet->finish(std::chrono::seconds{options.flush_time_s});
    output.finish();
    if (output.lines_lost() != 0) {
        log.error("results_lost", {{"lines", output.lines_lost()}, {"cause", "stdout did not take them"}});
    }
    return failed || fleet_failed || host.disk_errors() != 0 || output.lines_lost() != 0
               ? ExitStatus::check_failed
               : ExitStatus::success;
}

}  // namespace

void add_serve_command(const Options& program) {
    const auto request = std::make_shared<ServeOptions>();
    const Options command = program.subcommand("serve", "Host races over UDP");
    declare_serve_options(command, *request);
    command.on_run([request, command] {
        const ServeContent content =
            request->config ? apply_serve_config(*request->config, command) : ServeContent{};
        return run_serve(*request, content);
    });
}

}  // namespace kartstep
