#include "server/host/metrics.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <limits>

#include "server/host/scrape.hpp"

namespace kartstep {
namespace {

double seconds_in(Duration time) {
    return std::chrono::duration<double>{time}.count();
}

template <class Part>
std::uint64_t sum_over_shards(const HostStatistics& host, Part ShardReport::* part,
                              std::uint64_t Part::* field) {
    std::uint64_t sum = 0;
    for (const ShardReport& shard : host.shards) {
        sum += shard.*part.*field;
    }
    return sum;
}

void add_room_metrics(Scrape& scrape, const HostStatistics& host) {
    using S = ShardStatistics;
    const auto sum = [&](std::uint64_t S::* field) {
        return sum_over_shards(host, &ShardReport::rooms, field);
    };
    scrape.family("kartstep_rooms", "Open rooms.").value(sum(&S::rooms));
    scrape.family("kartstep_shard_rooms", "Open rooms on each thread.");
    for (std::size_t shard = 0; shard < host.shards.size(); ++shard) {
        scrape.value(host.shards[shard].rooms.rooms, "shard", std::to_string(shard));
    }
    scrape.family("kartstep_shard_stride", "Ticks between a player's datagrams; over 1 on a busy thread.");
    for (std::size_t shard = 0; shard < host.shards.size(); ++shard) {
        scrape.value(host.shards[shard].rooms.stride, "shard", std::to_string(shard));
    }
    scrape.family("kartstep_shard_load_ratio",
                  "The share of each thread's time that its rooms need to race.");
    for (std::size_t shard = 0; shard < host.shards.size(); ++shard) {
        scrape.value(static_cast<double>(host.shards[shard].load_percent) / 100, "shard",
                     std::to_string(shard));
    }
    scrape.family("kartstep_races_running", "Races under way.").value(sum(&S::races_running));
    scrape.family("kartstep_connections", "Connected clients.")
        .value(sum(&S::players), "role", "player")
        .value(sum(&S::spectators), "role", "spectator");
    scrape.family("kartstep_rooms_opened_total", "Rooms opened.").value(sum(&S::rooms_opened));
    scrape.family("kartstep_races_started_total", "Races started.").value(sum(&S::races_started));
    scrape.family("kartstep_races_finished_total", "Races that ran to their end.")
        .value(sum(&S::races_finished));
    scrape.family("kartstep_races_stopped_total", "Races that were stopped early.")
        .value(sum(&S::races_stopped));
    scrape.family("kartstep_joins_total", "Clients that entered a room.").value(sum(&S::joins));
    scrape.family("kartstep_rejoins_total", "Players that took back their seats.").value(sum(&S::rejoins));
    scrape.family("kartstep_kicks_total", "Members removed from a room.").value(sum(&S::kicks));
    scrape.family("kartstep_ticks_total", "Rows committed.").value(sum(&S::ticks));
    scrape.family("kartstep_clock_shifts_total", "Times that a race was held up because the server was.")
        .value(sum(&S::clock_shifts));
    scrape.family("kartstep_inputs_due_total", "Players' inputs that rows called for.")
        .value(sum(&S::inputs_due));
    scrape.family("kartstep_inputs_late_total", "Inputs that were due and had not come.")
        .value(sum(&S::inputs_late));
    scrape.family("kartstep_bot_takeovers_total", "Times that a bot took a silent player's kart.")
        .value(sum(&S::takeovers));
    scrape.family("kartstep_snapshots_total", "Snapshots sent.").value(sum(&S::snapshots));
    scrape.family("kartstep_bad_payloads_total", "Messages that no honest client sends.")
        .value(sum(&S::bad_payloads));
    scrape.family("kartstep_clients_refused_total", "Clients that were told why they could not join.")
        .value(host.gate.version_mismatch, "reason", "version")
        .value(host.gate.bad_token, "reason", "token")
        .value(host.gate.not_placed + sum(&S::refusals), "reason", "room");
}

void add_lateness(Scrape& scrape, const HostStatistics& host) {
    constexpr auto& edges = LatenessHistogram::edges;
    prometheus::ClientMetric::Histogram histogram;
    for (std::size_t bucket = 0; bucket <= edges.size(); ++bucket) {
        for (const ShardReport& shard : host.shards) {
            histogram.sample_count += shard.rooms.tick_lateness.counts[bucket];
        }
        histogram.bucket.push_back({histogram.sample_count, bucket < edges.size()
                                                                ? seconds_in(edges[bucket])
                                                                : std::numeric_limits<double>::infinity()});
    }
    for (const ShardReport& shard : host.shards) {
        histogram.sample_sum += seconds_in(shard.rooms.tick_lateness.sum);
    }
    scrape.family("kartstep_tick_lateness_seconds", "How long after its time each row was committed.")
        .histogram(std::move(histogram));
}

void add_network_metrics(Scrape& scrape, const HostStatistics& host) {
    using P = PacketStatistics;
    using S = SocketStatistics;
    const auto packets = [&](std::uint64_t P::* field) {
        return sum_over_shards(host, &ShardReport::packets, field);
    };
    const auto sockets = [&](std::uint64_t S::* field) {
        return host.gate_socket.*field + sum_over_shards(host, &ShardReport::socket, field);
    };
    scrape.family("kartstep_datagrams_received_total", "Datagrams received.")
        .value(sockets(&S::datagrams_received));
    scrape.family("kartstep_datagrams_sent_total", "Datagrams sent.").value(sockets(&S::datagrams_sent));
    scrape.family("kartstep_received_bytes_total", "UDP payload received.")
        .value(sockets(&S::bytes_received));
    scrape.family("kartstep_sent_bytes_total", "UDP payload sent.").value(sockets(&S::bytes_sent));
    scrape.family("kartstep_socket_errors_total", "System calls that failed.")
        .value(sockets(&S::receive_errors), "call", "receive")
        .value(sockets(&S::send_errors), "call", "send");
    scrape.family("kartstep_datagrams_rejected_total", "Datagrams dropped.")
        .value(host.gate.malformed + packets(&P::malformed), "reason", "malformed")
        .value(host.gate.bad_cookie, "reason", "bad_cookie")
        .value(host.gate.forged + packets(&P::forged), "reason", "forged")
        .value(packets(&P::replayed), "reason", "replayed")
        .value(packets(&P::stray), "reason", "stray")
        .value(host.gate.rate_limited + packets(&P::rate_limited), "reason", "rate_limited");
    scrape.family("kartstep_handshakes_total", "Handshakes completed.").value(host.gate.admitted);
    scrape.family("kartstep_address_changes_total", "Times that a client moved to a new address.")
        .value(packets(&P::migrations));
    scrape.family("kartstep_receive_buffer_bytes", "The receive buffer that the system granted.")
        .value(host.receive_buffer_bytes);
}

/// A series for each player would grow without bound, so these give the spread over those now racing.
void add_player_metrics(Scrape& scrape, const std::vector<RoomStatus>& rooms) {
    const auto add = [&](const std::string& name, const std::string& help,
                         double (*measure)(const MemberStatus&)) {
        std::vector<double> values;
        for (const RoomStatus& room : rooms) {
            for (const MemberStatus& member : room.members) {
                if (room.phase == RoomPhase::racing && member.connected && member.info.seats != 0) {
                    values.push_back(measure(member));
                }
            }
        }
        std::ranges::sort(values);
        scrape.family(name, help);
        for (const std::size_t percent : {0U, 1U, 50U, 99U, 100U}) {
            scrape.value(values.empty() ? std::numeric_limits<double>::quiet_NaN()
                                        : values[((values.size() - 1) * percent + 50) / 100],
                         "percentile", std::to_string(percent));
        }
    };
    add("kartstep_player_round_trip_seconds", "Smoothed round trip.",
        [](const MemberStatus& member) { return seconds_in(member.round_trip); });
    add("kartstep_player_loss_ratio", "Recent share of a player's datagrams that never came.",
        [](const MemberStatus& member) { return member.loss / 65'536.0; });
    add("kartstep_player_input_margin_seconds", "How long before its row the newest input came.",
        [](const MemberStatus& member) { return seconds_in(member.input_margin); });
    add("kartstep_player_rollback_depth_ticks", "Rollback depth, as the client reports it.",
        [](const MemberStatus& member) { return static_cast<double>(member.rollback_depth); });
}

void add_fleet_metrics(Scrape& scrape, const FleetStatistics& fleet) {
    scrape.family("kartstep_nats_connected", "1 while the broker is connected.").value(fleet.connected);
    scrape.family("kartstep_offering", "1 while the server takes requests for rooms.").value(fleet.offering);
    scrape.family("kartstep_room_requests_total", "Requests for rooms that came through the broker.")
        .value(fleet.rooms_granted, "outcome", "granted")
        .value(fleet.requests_passed_on, "outcome", "passed_on")
        .value(fleet.requests_refused, "outcome", "refused");
    scrape.family("kartstep_outbox_results", "Results that wait for the broker.").value(fleet.outbox.results);
    scrape.family("kartstep_outbox_bytes", "Their size, with their replays.").value(fleet.outbox.bytes);
    scrape.family("kartstep_outbox_published_total", "Results that the broker has stored.")
        .value(fleet.outbox.results_published);
    scrape.family("kartstep_outbox_lost_total", "What the outbox could not keep.")
        .value(fleet.outbox.results_lost, "part", "result")
        .value(fleet.outbox.replays_lost, "part", "replay");
}

void add_process_metrics(Scrape& scrape) {
    if (rusage usage{}; getrusage(RUSAGE_SELF, &usage) == 0) {
        const auto seconds = [](timeval time) {
            return seconds_in(std::chrono::seconds{time.tv_sec} + Duration{time.tv_usec});
        };
        scrape.family("process_cpu_seconds_total", "User and system processor time.")
            .value(seconds(usage.ru_utime) + seconds(usage.ru_stime));
    }
    long virtual_pages = 0;
    long resident_pages = 0;
    if (std::ifstream{"/proc/self/statm"} >> virtual_pages >> resident_pages) {
        scrape.family("process_resident_memory_bytes", "Resident memory.")
            .value(resident_pages * sysconf(_SC_PAGESIZE));
    }
}

}  // namespace

std::string metrics_text(const Host& host, const OutputStatistics& output) {
    const HostStatistics statistics = host.statistics();
    Scrape scrape;
    add_room_metrics(scrape, statistics);
    add_lateness(scrape, statistics);
    add_network_metrics(scrape, statistics);
    add_player_metrics(scrape, host.rooms());
    scrape.family("kartstep_draining", "1 while the server drains.").value(host.is_draining());
    scrape.family("kartstep_disk_errors_total", "Replays that are missing or stop short.")
        .value(host.disk_errors());
    scrape.family("kartstep_lines_lost_total", "Lines that a blocked or broken output did not take.")
        .value(output.log_lines_lost, "output", "log")
        .value(output.result_lines_lost, "output", "results");
    scrape.family("kartstep_admin_refusals_total", "Admin requests that a guard turned away.")
        .value(output.admin_refusals);
    if (output.fleet) {
        add_fleet_metrics(scrape, *output.fleet);
    }
    add_process_metrics(scrape);
    return scrape.text();
}

}  // namespace kartstep
