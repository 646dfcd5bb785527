#include <fmt/chrono.h>
#include <fmt/core.h>

#include <chrono>
#include <cstdio>
#include <filesystem>
#include <memory>

#include "codec/error.hpp"
#include "codec/files.hpp"
#include "codec/text.hpp"
#include "server/recorder.hpp"
#include "server/udp_host.hpp"
#include "tools/commands.hpp"
#include "tools/net_support.hpp"
#include "tools/race_options.hpp"
#include "tools/race_report.hpp"
#include "tools/replay_files.hpp"

namespace kartstep {
namespace {

struct ServeRequest {
    RaceOptions race;
    std::string listen = "127.0.0.1:7777";
    int players = 1;
    std::uint64_t races = 0;
    std::optional<std::string> replays;
    bool json = false;
};

/// Logs comings and goings, saves replays and prints results.
class ServeReporter final : public Recorder {
public:
    explicit ServeReporter(const ServeRequest& request) : request_{&request} {}

    void on_join(const Room& room, const std::string& name) override {
        fmt::print(stderr, "room {}: '{}' joined; {} more to start\n", room.number(), printable(name),
                   room.free_seats());
    }

    void on_leave(const Room& room, const std::string& name, const Close& close) override {
        fmt::print(stderr, "room {}: '{}' left: {}\n", room.number(), printable(name), printable(close.text));
    }

    void on_start(const Room& room) override {
        Recorder::on_start(room);
        fmt::print(stderr, "room {}: race {} is starting\n", room.number(), room.info().race_id);
    }

    [[nodiscard]] bool lost_a_replay() const { return lost_a_replay_; }

private:
    [[nodiscard]] std::int64_t wall_time_ms() const override {
        return std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds{1};
    }

    void on_recorded(const Room& room, Bytes replay) override {
        const std::optional<std::string> file = save(room, replay);
        const Match& match = room.match();
        const NetworkReport report{match};
        if (request_->json) {
            Json json = race_json(match.race(), match.state(), room.info());
            report.set_keys(json);
            json.set("replay", file ? Json{*file} : Json{}).print();
        } else {
            fmt::print("{}{}{}\n", race_text(match.race(), match.state(), room.info()), report.text(),
                       file ? fmt::format("Replay:  {}\n", printable(*file)) : "");
            std::fflush(stdout);
        }
    }

    /// A replay that cannot be saved is no reason to stop the other races.
    std::optional<std::string> save(const Room& room, ByteView replay) {
        if (!request_->replays) {
            return std::nullopt;
        }
        const auto path = std::filesystem::path{*request_->replays} / (room.info().race_id + ".ksr");
        try {
            write_file(path, replay);
            return path.string();
        } catch (const InputError& error) {
            fmt::print(stderr, "room {}: {}\n", room.number(), printable(error.what()));
            lost_a_replay_ = true;
            return std::nullopt;
        }
    }

    const ServeRequest* request_;
    bool lost_a_replay_ = false;
};

void prepare_replay_folder(const std::filesystem::path& folder, const Race& race) {
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (error) {
        throw InputError{"--replays " + folder.string(), "cannot make the folder: " + error.message()};
    }
    check_writable(folder);
    save_track_for_replays(folder, race);
}

/// Sorts by time, and differs between servers that share a folder of replays.
std::string unique_server_name() {
    return fmt::format("{:%Y%m%dT%H%M%SZ}-{:06x}", fmt::gmtime(std::time(nullptr)),
                       unguessable_number() >> 40);
}

ExitStatus run_serve(const ServeRequest& request) {
    check_players_fit("--players", request.players, request.race.karts);
    UdpHost host{request.listen};
    const RacePlan plan = plan_race(request.race);
    if (request.replays) {
        prepare_replay_folder(*request.replays, plan.race);
    }
    ServeReporter reporter{request};
    Server server{{.race = plan.race,
                   .skills = plan.bots,
                   .players = static_cast<std::size_t>(request.players),
                   .races = request.races,
                   .name = unique_server_name(),
                   .secret = unguessable_number()},
                  reporter};
    const std::atomic<bool>& stop = stop_requested();
    const std::string address = to_text(host.address());
    if (request.json) {
        Json{}.set("listening", address).set("port", host.address().port).print();
    } else {
        fmt::print("listening on {}\n", address);
        std::fflush(stdout);
    }
    host.run(server, stop);
    return reporter.lost_a_replay() ? ExitStatus::check_failed : ExitStatus::success;
}

}  // namespace

void add_serve_command(const Options& program) {
    const auto request = std::make_shared<ServeRequest>();
    const Options options = program.subcommand("serve", "Host races over UDP");
    options.text("--listen", request->listen, "HOST:PORT; port 0 takes any that is free");
    options.integer("--players", request->players, 1, static_cast<int>(karts_max),
                    "A race starts when this many have joined, and bots fill the grid");
    options.integer("--races", request->races, "Stop after this many races; 0 never stops");
    options.text("--replays", request->replays, "Save each race's replay in this folder");
    declare_race_options(options, request->race);
    options.flag("--json", request->json, "Print the address, then each race's results, as lines of JSON");
    options.on_run([request] { return run_serve(*request); });
}

}  // namespace kartstep
