#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>

#include "base/paths.hpp"
#include "codec/error.hpp"
#include "codec/files.hpp"
#include "codec/text.hpp"
#include "import/input_script.hpp"
#include "inspect/differences.hpp"
#include "inspect/race_plot.hpp"
#include "inspect/svg.hpp"
#include "inspect/telemetry.hpp"
#include "replay/chunks.hpp"
#include "report/json.hpp"
#include "tools/commands.hpp"
#include "tools/replay/opened_replay.hpp"
#include "tools/replay/replay_info.hpp"
#include "tools/replay/verify_inputs.hpp"

namespace kartstep {
namespace {

struct ReplayRequest {
    std::string path;
    std::string other_path;
    OpeningOptions opening;
    std::vector<std::string> karts;
    std::optional<std::string> out;
    int every = 1;
    bool objects = false;
    bool events = false;
    bool json = false;
};

/// To `--out`, or else to stdout.
void deliver_pieces(const ReplayRequest& request, const FileKind& kind, const PieceSource& next_piece) {
    if (request.out) {
        write_output(to_path(*request.out), kind, next_piece);
        return;
    }
    for (ByteView piece = next_piece(); !piece.empty(); piece = next_piece()) {
        if (std::fwrite(piece.data(), piece.size(), 1, stdout) != 1 || std::fflush(stdout) != 0) {
            throw InputError{"stdout", "cannot be written: " + std::generic_category().message(errno)};
        }
    }
}

ExitStatus plot_replay(const ReplayRequest& request) {
    const OpenedReplay opened = open_replay(request.path, request.opening);
    ReplayPlayer player = opened.play();
    const std::string picture = plot_race(player, chosen_karts(request.karts, player.race().kart_count()));
    opened.require_within_budget(player);
    ByteView rest = bytes_of(picture);
    deliver_pieces(request, svg_file, [&] { return std::exchange(rest, {}); });
    return opened.status_after(player);
}

TelemetryTable chosen_table(const ReplayRequest& request) {
    if (request.objects && (request.events || !request.karts.empty())) {
        throw InputError{"--objects", "lists every object, so it goes with neither --events nor --kart"};
    }
    if (request.events && request.every != 1) {
        throw InputError{"--events", "lists every event, so it does not go with --every"};
    }
    return request.objects  ? TelemetryTable::objects
           : request.events ? TelemetryTable::events
                            : TelemetryTable::karts;
}

ExitStatus export_replay(const ReplayRequest& request) {
    const TelemetryTable table = chosen_table(request);
    const OpenedReplay opened = open_replay(request.path, request.opening);
    ReplayPlayer player = opened.play();
    const std::string out = request.out.value_or("");
    const bool json = request.json || out.ends_with(".json") || out.ends_with(".jsonl");
    Telemetry telemetry{player, json ? TelemetryFormat::json : TelemetryFormat::csv,
                        chosen_karts(request.karts, player.race().kart_count()),
                        static_cast<std::uint32_t>(request.every), table};
    deliver_pieces(request, json ? telemetry_json_file : telemetry_csv_file, [&] {
        const ByteView piece = bytes_of(telemetry.next_piece());
        opened.require_within_budget(player);
        return piece;
    });
    return opened.status_after(player);
}

ExitStatus script_replay(const ReplayRequest& request) {
    const OpenedReplay opened = open_replay(request.path, request.opening);
    const Replay& replay = *opened.replay;
    const Setup& setup = replay.header.setup;
    if (request.karts.size() > 1) {
        throw InputError{"--kart", "a script drives one kart"};
    }
    const std::size_t kart = chosen_karts(request.karts, setup.karts.size()).front();
    std::vector<Input> inputs;
    inputs.reserve(replay.rows.size());
    for (const Row& row : replay.rows) {
        inputs.push_back(row.inputs[kart]);
    }
    const std::string script = input_script_text(inputs, setup.countdown_ticks);
    ByteView rest = bytes_of(script);
    deliver_pieces(request, input_script_file, [&] { return std::exchange(rest, {}); });
    if (setup.karts.size() > 1) {
        warn({fmt::format("this is kart {} of {}; without the others, the same inputs may drive differently",
                          kart, setup.karts.size())});
    }
    if (std::ranges::any_of(replay.rows, [](const Row& row) { return row.command_count != 0; })) {
        warn({"the server gave commands or drew items in this race, which a script does not hold"});
    }
    return ExitStatus::success;
}

void set_difference_keys(Json& json, const Difference& difference) {
    json.set("kind", difference_kind_names[static_cast<std::size_t>(difference.kind)])
        .set("tick", difference.tick ? Json{*difference.tick} : Json{})
        .set("kart", difference.kart ? Json{std::uint64_t{*difference.kart}} : Json{})
        .set("field", difference.field)
        .set("first", difference.first)
        .set("second", difference.second);
}

void print_differences_json(std::span<const Difference> differences) {
    Json json;
    json.set("same", differences.empty());
    if (!differences.empty()) {
        set_difference_keys(json, differences.front());
    }
    Json list = Json::array();
    for (const Difference& difference : differences) {
        Json entry;
        set_difference_keys(entry, difference);
        list.push(std::move(entry));
    }
    json.set("differences", std::move(list)).print();
}

void print_differences(const ReplayRequest& request, std::span<const Difference> differences) {
    if (differences.empty()) {
        fmt::print("No difference\n");
    }
    for (const Difference& difference : differences) {
        fmt::print("{}: {}{}{} {}\n", &difference == differences.data() ? "First difference" : "Also",
                   difference.tick ? fmt::format("tick {}, ", *difference.tick) : "",
                   difference.kart ? fmt::format("kart {}, ", *difference.kart) : "",
                   difference_kind_names[static_cast<std::size_t>(difference.kind)], difference.field);
        fmt::print("  {}: {}\n  {}: {}\n", printable(request.path), printable(difference.first),
                   printable(request.other_path), printable(difference.second));
    }
}

/// `diff` exits as the comparison says, but a replay that strays is still worth a warning.
void warn_if_strayed(const OpenedReplay& opened, const ReplayPlayer& player) {
    static_cast<void>(opened.status_after(player));
}

std::vector<Difference> differences_between(const ReplayRequest& request) {
    const std::array paths{request.path, request.other_path};
    const std::array files{read_file(to_path(paths[0]), replay_bytes_max),
                           read_file(to_path(paths[1]), replay_bytes_max)};
    const std::size_t replay = is_desync_dump(files[0]) ? 1 : 0;
    const std::size_t other = 1 - replay;
    const OpenedReplay opened = open_replay(paths[replay], files[replay], request.opening);
    ReplayPlayer player = opened.play();
    std::vector<Difference> differences;
    if (is_desync_dump(files[other])) {
        const SavedDesync saved = value_or_throw(decode_desync_dump(files[other]), paths[other]);
        const Result<std::vector<Difference>> found = compare_with_dump(player, saved);
        opened.require_within_budget(player);
        differences = value_or_throw(found, paths[other]);
    } else {
        const OpenedReplay second = open_replay(paths[other], files[other], request.opening);
        ReplayPlayer second_player = second.play();
        differences = compare_replays(player, second_player);
        warn_if_strayed(second, second_player);
    }
    warn_if_strayed(opened, player);
    if (replay == 1) {
        for (Difference& difference : differences) {
            std::swap(difference.first, difference.second);
        }
    }
    return differences;
}

ExitStatus diff_replays(const ReplayRequest& request) {
    const std::vector<Difference> differences = differences_between(request);
    if (request.json) {
        print_differences_json(differences);
    } else {
        print_differences(request, differences);
    }
    return differences.empty() ? ExitStatus::success : ExitStatus::check_failed;
}

ExitStatus describe_replay(const ReplayRequest& request) {
    return print_replay_info(open_replay(request.path, request.opening), request.json);
}

}  // namespace

void add_replay_command(const Options& program) {
    const auto request = std::make_shared<ReplayRequest>();
    const Options replay =
        program.subcommand("replay", "Describe, plot, export or compare replays, or take their inputs");
    const auto add = [&](const std::string& name, const std::string& help,
                         ExitStatus (*action)(const ReplayRequest&)) {
        const Options options = replay.subcommand(name, help);
        options.text("replay", request->path, "A .ksr file, whole or not");
        options.texts("--tracks", request->opening.track_folders, "A folder of .kstrack files");
        options.texts("--trust", request->opening.trust,
                      "As for verify: build the tracks only of what this server signed, and at any cost");
        declare_budget_option(options, request->opening.budget);
        options.on_run([request, action] { return action(*request); });
        return options;
    };
    const std::string kart_help = "Only this kart, from 0; repeat it for several";

    const Options info = add("info", "Show what was raced, by whom, and the standings", describe_replay);
    info.flag("--json", request->json, "Print one line of JSON");

    const Options plot = add("plot", "Draw racing lines, speeds and gaps as SVG", plot_replay);
    plot.text("--out", request->out, "The file to write; without it, stdout");
    plot.texts("--kart", request->karts, kart_help);

    const Options telemetry = add("export", "Write each kart's telemetry by tick", export_replay);
    telemetry.text("--out", request->out, "The file to write; without it, stdout");
    telemetry.texts("--kart", request->karts, kart_help);
    telemetry.integer("--every", request->every, 1, static_cast<int>(ticks_max), "Ticks from line to line");
    telemetry.flag("--objects", request->objects, "List the game's objects by tick, and not the karts");
    telemetry.flag("--events", request->events, "List what happened, such as items used and hits");
    telemetry.flag("--json", request->json,
                   "A JSON object a line, not CSV; --out F.json or F.jsonl implies it");

    const Options script =
        add("script", "Write a kart's inputs as a script for 'race --inputs'", script_replay);
    script.text("--out", request->out, "The file to write; without it, stdout");
    script.texts("--kart", request->karts, "This kart, from 0; without it, the first");

    const Options diff = add("diff", "Name the first tick, kart and field that differ", diff_replays);
    diff.text("other", request->other_path, "Another replay, or a client's .ksd dump of a desync");
    diff.flag("--json", request->json, "Print one line of JSON");
}

}  // namespace kartstep
