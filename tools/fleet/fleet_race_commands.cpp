#include <fmt/format.h>

#include <cstdio>
#include <nlohmann/json.hpp>
#include <set>

#include "base/unicode.hpp"
#include "codec/files.hpp"
#include "codec/text.hpp"
#include "net/udp/socket.hpp"
#include "replay/preparation.hpp"
#include "replay/replay_file.hpp"
#include "server/fleet/result_gaps.hpp"
#include "server/fleet/server_offer.hpp"
#include "server/fleet/server_results.hpp"
#include "tools/cli/fleet_options.hpp"
#include "tools/cli/stop_signals.hpp"
#include "tools/commands.hpp"

// `fleet room` and `fleet results`: what a backend does with room servers, from the command line.

namespace kartstep {
namespace {

struct FleetRoomOptions {
    BrokerSettings broker;
    std::string pool = "default";
    std::string request = "{}";
    std::vector<std::string> players;
    int timeout_s = 5;
    bool json = false;
};

std::string room_request_text(const FleetRoomOptions& options) {
    nlohmann::json request = nlohmann::json::parse(options.request, nullptr, false);
    if (!request.is_object()) {
        throw InputError{"--request", R"(must be a JSON object, such as '{"track": "meadow", "laps": 1}')"};
    }
    if (options.players.empty()) {
        return options.request;
    }
    if (request.contains("players")) {
        throw InputError{"--player", "cannot be used with 'players' in --request"};
    }
    for (const std::string& id : options.players) {
        request["players"].push_back({{"player_id", id}});
    }
    return request.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

void print_room(const nlohmann::json& room) {
    const auto text = [](const nlohmann::json& object, const char* key) {
        return printable(object.value(key, ""));
    };
    const std::string join = "kartstep join " + text(room, "address");
    fmt::print("Room {} is at {}, whose key is {}\n", text(room, "id"), text(room, "address"),
               text(room, "server_key"));
    for (const nlohmann::json& player : room.at("players")) {
        fmt::print("{}: {} --token {}\n", text(player, "player_id"), join, text(player, "token"));
    }
    if (room.at("players").empty()) {
        fmt::print("On a server without tokens: {} --room {}\n", join, text(room, "id"));
    }
}

ExitStatus run_fleet_room(const FleetRoomOptions& options) {
    const std::string subject = rooms_subject(options.pool);
    const std::string request = room_request_text(options);
    const std::optional<Bytes> answer =
        connect_broker(options.broker, "kartstep fleet room")
            ->request(subject, bytes_of(request), std::chrono::seconds{options.timeout_s});
    const std::string text = answer ? std::string{text_of(*answer)} : no_space_text(options.pool);
    const nlohmann::json room = nlohmann::json::parse(text, nullptr, false);
    if (!room.is_object()) {
        throw InputError{subject, "the answer is not a JSON object"};
    }
    if (options.json) {
        fmt::print("{}\n", displayable_json(text));
    }
    if (const std::string error = room.value("error", ""); !error.empty()) {
        fmt::print(stderr, "kartstep: {}\n", printable(error + ": " + room.value("message", "")));
        return error == "server_full" || error == "busy" ? ExitStatus::check_failed : ExitStatus::bad_input;
    }
    if (!options.json) {
        print_room(room);
    }
    return ExitStatus::success;
}

struct FleetResultsOptions {
    BrokerSettings broker;
    std::optional<std::string> durable;
    std::optional<std::string> replays;
    bool follow = false;
    bool json = true;
};

/// Prints results, and acknowledges each only once it and its files are written.
class ResultReader {
public:
    explicit ResultReader(const FleetResultsOptions& options)
        : options_{&options},
          consumer_{.stream = races_stream,
                    .name = options.durable.value_or(std::string{temporary_reader_prefix} +
                                                     to_hex(SecretRandom::system().bytes<8>())),
                    .subjects = std::string{races_stream} + ".*",
                    .ack_wait = std::chrono::seconds{30},
                    .idle_max = std::chrono::minutes{options.durable ? 0 : 10}},
          broker_{connect_broker(options.broker, "kartstep fleet results")} {}

    /// Until it has read as many as there were at the start.
    void catch_up() {
        const StopSignals signals;
        const std::unique_ptr<Subscription> results = join();
        for (std::uint64_t left = backlog(); left != 0 && !signals.requested();) {
            // If none comes, another reader of this name may have taken them.
            left = read_one(*results) ? left - 1 : std::min(left, backlog());
        }
        report_gap();
    }

    void follow() {
        const StopSignals signals;
        while (!signals.requested()) {
            try {
                const std::unique_ptr<Subscription> results = join();
                trouble_.clear();
                while (!signals.requested()) {
                    if (!read_one(*results) || real_time() >= check_gap_at_) {
                        // Also throws if the broker has come back without the consumer.
                        report_gap();
                    }
                }
            } catch (const BrokerError& error) {
                wait_out(error);
            }
        }
    }

    [[nodiscard]] bool missed_something() const { return missed_something_; }

private:
    std::unique_ptr<Subscription> join() {
        ensure_result_streams(*broker_);
        std::unique_ptr<Subscription> results = broker_->consume(consumer_);
        report_gap();
        return results;
    }

    [[nodiscard]] std::uint64_t backlog() const { return broker_->consumer_state(consumer_).backlog; }

    void report_gap() {
        if (const std::uint64_t gap = take_result_gap(*broker_, consumer_); gap != 0) {
            miss(fmt::format("a gap: {} of the stream's results went before this reader got them", gap));
        }
        check_gap_at_ = real_time() + std::chrono::seconds{1};
    }

    void wait_out(const BrokerError& error) {
        if (error.kind == BrokerError::Kind::refused) {
            throw error;
        }
        if (std::exchange(trouble_, error.what()) != error.what()) {
            warn({trouble_ + "; trying again"});
        }
        std::this_thread::sleep_for(Milliseconds{500});
    }

    bool read_one(Subscription& results) {
        const std::optional<BrokerMessage> message = results.next(Milliseconds{1000});
        if (!message) {
            return false;
        }
        const std::string_view json = text_of(message->data);
        if (const std::optional<ResultKeys> keys = read_result_keys(json)) {
            fmt::print("{}\n", with_result_keys(json, save_files(*keys)));
            if (std::fflush(stdout) != 0) {
                throw InputError{"the output could not be written"};
            }
        } else {
            miss(fmt::format("message {} of the stream is not a result", message->sequence));
        }
        broker_->acknowledge(*message, Acknowledgement::done);
        return true;
    }

    ResultChanges save_files(const ResultKeys& keys) {
        if (!options_->replays || !keys.replay) {
            return {};
        }
        const std::filesystem::path folder = *options_->replays;
        if (keys.track && !saved_tracks_.contains(keys.track_hash) &&
            save(*keys.track, folder / track_file_name(keys.track_hash), baked_track_file)) {
            saved_tracks_.insert(keys.track_hash);
        }
        const std::filesystem::path replay = folder / (keys.race_id + ".ksr");
        if (!save(*keys.replay, replay, replay_file)) {
            return {{"replay_error", "the broker no longer has it"}};
        }
        return {{"replay", replay.string()}};
    }

    bool save(const BlobId& blob, const std::filesystem::path& file, const FileKind& kind) {
        const std::optional<Bytes> content = fetch_blob(*broker_, replays_stream, replays_stream, blob);
        if (content) {
            write_output(file, kind, *content);
        } else {
            miss("the broker no longer has " + file.filename().string());
        }
        return content.has_value();
    }

    void miss(const std::string& what) {
        warn({what});
        missed_something_ = true;
    }

    const FleetResultsOptions* options_;
    ConsumerSpec consumer_;
    std::unique_ptr<Broker> broker_;
    std::set<std::string> saved_tracks_;
    std::string trouble_;
    Instant check_gap_at_{};
    bool missed_something_ = false;
};

ExitStatus run_fleet_results(const FleetResultsOptions& options) {
    if (options.durable && !is_room_id(*options.durable)) {
        throw InputError{"--durable", fmt::format("must be 1 to {} of A-Z a-z 0-9 _ -", room_id_bytes_max)};
    }
    if (options.replays) {
        make_folder(*options.replays);
        check_writable(*options.replays);
    }
    ResultReader reader{options};
    if (options.follow) {
        reader.follow();
    } else {
        reader.catch_up();
    }
    return reader.missed_something() ? ExitStatus::check_failed : ExitStatus::success;
}

}  // namespace

void add_fleet_room_command(const Options& fleet) {
    const auto options = std::make_shared<FleetRoomOptions>();
    const Options command =
        fleet.subcommand("room", "Get a room and its tokens from a server that has space");
    add_broker_options(command, options->broker, "The broker");
    command.require("--nats");
    command.text("--pool", options->pool, "Which servers to ask");
    command.texts("--player", options->players, "The id of a player who needs a token; may be repeated");
    command.text("--request", options->request,
                 "The room's rules as a JSON object, with the admin API's keys");
    command.integer("--timeout", options->timeout_s, 1, 600, "Seconds to wait for the answer");
    command.flag("--json", options->json, "Print the answer as a line of JSON");
    command.on_run([options] { return run_fleet_room(*options); });
}

void add_fleet_results_command(const Options& fleet) {
    const auto options = std::make_shared<FleetResultsOptions>();
    const Options command =
        fleet.subcommand("results", "Print the results of the servers' races, as lines of JSON");
    add_broker_options(command, options->broker, "The broker");
    command.require("--nats");
    command.flag("--follow", options->follow, "Go on waiting for more, through outages too");
    command.text("--durable", options->durable,
                 "A name under which the broker keeps this reader's place, and its unread results");
    command.text("--replays", options->replays,
                 "Save each replay in this folder, with the track that it needs");
    command.flag("--json", options->json, "Changes nothing: the output is always JSON");
    command.on_run([options] { return run_fleet_results(*options); });
}

}  // namespace kartstep
