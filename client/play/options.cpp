#include "client/play/options.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>

namespace kartstep::play {
namespace {

using Skills = std::map<std::string, std::int32_t>;

/// Options that can be interpreted only once the whole command line is parsed.
struct Loose {
    std::vector<std::string> bots;
    std::string autopilot;
    std::string token_file;
};

void add_grid_options(CLI::App& app, Plan& plan, Loose& loose, const Skills& skills) {
    const auto group = "Against bots";
    app.add_option("--track", plan.track, "A built-in track (default meadow) or a .kstrack file")
        ->group(group);
    app.add_option("--game", plan.game, "A built-in game (default classic) or a .ksgame file")->group(group);
    app.add_option("--teams", plan.teams,
                   "Teams to deal the karts into; 0 for none (default: as the game says)")
        ->group(group);
    app.add_option("--karts", plan.karts, "Karts on the grid (default 8)")
        ->check(CLI::Range(1, int{KARTSTEP_KARTS_MAX}))
        ->group(group);
    app.add_option("--laps", plan.laps, "Laps to race (default 3)")->check(CLI::Range(1, 99))->group(group);
    app.add_option("--seed", plan.seed, "Varies the race, and how bots drive")
        ->check(CLI::Range(std::int64_t{0}, INT64_MAX).description(""))
        ->group(group);
    app.add_option("--bot", loose.bots, "The others' skill (default skilled); several are dealt round")
        ->check(CLI::IsMember(skills))
        ->allow_extra_args(false)
        ->group(group);
    app.add_flag("--no-contacts", plan.no_contacts, "Karts pass through each other")->group(group);
}

void add_join_options(CLI::App& join, Plan& plan, Loose& loose) {
    join.add_option("server", plan.server, "HOST:PORT, such as localhost:7777")->required();
    CLI::Option* token =
        join.add_option("--token", plan.token, "For a server that needs one; or KARTSTEP_TOKEN");
    join.add_option("--token-file", loose.token_file, "Read the token from this file")->excludes(token);
    join.add_option("--server-key", plan.server_key, "Refuse a server that has any other public key");
    CLI::Option* room =
        join.add_option("--room", plan.room, "A room's id or code; without it, a quick match");
    CLI::Option* open = join.add_flag("--open", plan.opens_room, "Open a private room, and show its code");
    open->excludes(room);
    join.add_option("--room-option", plan.room_options, "KEY=VALUE for that room, such as game=party")
        ->allow_extra_args(false)
        ->needs(open);
    join.add_option("--team", plan.team, "The team to wish for, from 1");
    join.add_flag("--ready", plan.ready, "Be ready in every lobby without being asked");
    join.add_option("--rtt", plan.impairment.round_trip_ms, "Added round trip, in milliseconds")
        ->check(CLI::Range(0, Impairment::round_trip_ms_max));
    join.add_option("--jitter", plan.impairment.jitter_ms,
                    "Each way, delay varies by up to this many milliseconds")
        ->check(CLI::Range(0, Impairment::jitter_ms_max));
    join.add_option("--loss", plan.impairment.loss_percent, "Percentage of datagrams lost, each way")
        ->check(CLI::Range(0.0, 100.0).description("0 to 100"));
}

void add_window_options(CLI::App& app, Options& options) {
    const auto group = "Window";
    WindowSettings& window = options.window;
    app.add_option("--width", window.width, "Default 1280")->check(CLI::Range(160, 8192))->group(group);
    app.add_option("--height", window.height, "Default 720")->check(CLI::Range(90, 8192))->group(group);
    app.add_flag("--fullscreen", window.fullscreen, "Fill the screen")->group(group);
    app.add_flag("--no-antialiasing", window.no_antialiasing, "Faster without a graphics card")->group(group);
    app.add_option("--fps", window.frame_rate_max, "Frames a second, in place of vsync")
        ->check(CLI::Range(int{KARTSTEP_TICKS_PER_SECOND}, 1000))
        ->group(group);
    app.add_flag("--menu", options.toggles.menu, "Open the menu")->group(group);
    app.add_flag("--network", options.toggles.network, "Open the network panel")->group(group);
    app.add_flag("--confirmed", options.toggles.confirmed, "Draw the confirmed karts too")->group(group);
    app.add_flag("--mouse", options.toggles.mouse, "Drive with the mouse")->group(group);
    CLI::Option* screenshot =
        app.add_option("--screenshot", options.screenshot, "Let a bot drive, save this PNG file, and quit");
    screenshot->group(group);
    app.add_option("--after", options.screenshot_after, "Seconds until then, with the countdown (default 10)")
        ->check(CLI::Range(0.0, 3600.0).description("0 to 3600"))
        ->needs(screenshot)
        ->group(group);
    app.add_flag("--trace", options.trace, "Print a line of JSON whenever one of its values changes")
        ->group(group);
}

std::string read_token(const std::string& path) {
    std::string token;
    if (!(std::ifstream{path} >> std::setw(4096) >> token)) {
        throw CLI::ValidationError{"--token-file", "cannot read a token from " + path};
    }
    return token;
}

/// Options that would be ignored are refused.
void refuse_strays(const CLI::App& app, const std::string& command,
                   std::initializer_list<const char*> names) {
    for (const char* name : names) {
        if (app.count(name) > 0) {
            throw CLI::ValidationError{name, "does not apply to " + command};
        }
    }
}

/// Checked before the race, so that the player does not lose it to a file that cannot be written.
void require_folder(const char* option, const std::filesystem::path& file) {
    std::error_code ignored;
    if (file.has_parent_path() && !std::filesystem::is_directory(file.parent_path(), ignored)) {
        throw CLI::ValidationError{option, "there is no folder " + file.parent_path().string()};
    }
    if (std::filesystem::is_directory(file, ignored)) {
        throw CLI::ValidationError{option, file.string() + " is a folder"};
    }
}

void settle(const CLI::App& app, Options& options, const Loose& loose, const Skills& skills) {
    Plan& plan = options.plan;
    const std::string command = app.get_subcommands().empty() ? "race" : app.get_subcommands()[0]->get_name();
    if (command != "race") {
        refuse_strays(
            app, command,
            {"--track", "--game", "--teams", "--karts", "--laps", "--seed", "--bot", "--no-contacts"});
    }
    if (command == "join") {
        plan.mode = Mode::join;
        refuse_strays(app, command, {"--out"});
    } else if (command == "ghost") {
        plan.mode = Mode::ghost;
        refuse_strays(app, command, {"--spectate"});
    } else if (command == "watch") {
        plan.mode = Mode::watch;
        refuse_strays(app, command, {"--spectate", "--vehicle", "--name", "--autopilot", "--out"});
    }
    if (plan.spectate) {
        refuse_strays(app, "a spectator", {"--autopilot"});
    } else if (command == "race" || command == "join") {
        refuse_strays(app, "a driver; add --spectate", {"--kart"});
    }
    require_folder("--out", options.out);
    require_folder("--screenshot", options.screenshot);

    if (!loose.bots.empty()) {
        plan.bots.clear();
        for (const std::string& bot : loose.bots) {
            plan.bots.push_back(skills.at(bot));
        }
    }
    if (!loose.autopilot.empty()) {
        plan.autopilot = skills.at(loose.autopilot);
    } else if (!options.screenshot.empty()) {
        plan.autopilot = KARTSTEP_BOT_EXPERT;
    }
    options.window.may_be_unseen = !options.screenshot.empty();
    // CLI11's ranges let these through.
    if (std::isnan(plan.impairment.loss_percent)) {
        throw CLI::ValidationError{"--loss", "is not a number"};
    }
    if (std::isnan(options.screenshot_after)) {
        throw CLI::ValidationError{"--after", "is not a number"};
    }
    const char* const ambient_token = std::getenv("KARTSTEP_TOKEN");
    if (!loose.token_file.empty()) {
        plan.token = read_token(loose.token_file);
    } else if (plan.token.empty() && ambient_token != nullptr) {
        plan.token = ambient_token;
    }
}

}  // namespace

std::variant<Options, int> parse_options(int count, const char* const* arguments, std::ostream& out,
                                         std::ostream& errors) {
    const Skills skills{{"novice", KARTSTEP_BOT_NOVICE},
                        {"skilled", KARTSTEP_BOT_SKILLED},
                        {"expert", KARTSTEP_BOT_EXPERT},
                        {"master", KARTSTEP_BOT_MASTER}};
    Options options;
    Plan& plan = options.plan;
    Loose loose;

    CLI::App app{"Race bots, people and ghosts, or watch them. Escape opens the menu.", "kartstep-play"};
    app.set_version_flag("--version", kartstep_version());
    app.require_subcommand(0, 1)->fallthrough();
    app.add_option("--name", plan.name, "Shown to the others, and in the results");
    app.add_option("--vehicle", plan.vehicles,
                   "A built-in vehicle or a .ksvehicle file; several are dealt round, yours first")
        ->allow_extra_args(false);
    app.add_flag("--spectate", plan.spectate, "Watch, without a seat");
    app.add_option("--kart", plan.kart, "The kart to watch or to race as a ghost, from 0")
        ->check(CLI::Range(0, KARTSTEP_KARTS_MAX - 1));
    app.add_option("--autopilot", loose.autopilot, "A bot drives your kart")->check(CLI::IsMember(skills));
    app.add_option("--out", options.out,
                   "Save the first offline race that ends, or the one you quit, to this .ksr file");
    add_grid_options(app, plan, loose, skills);
    add_window_options(app, options);

    app.add_subcommand("race", "Race bots on this machine (the default)");
    add_join_options(*app.add_subcommand("join", "Race on a server, or watch"), plan, loose);
    app.add_subcommand("ghost", "Race a replay's winner")
        ->add_option("replay", plan.replay, "A .ksr file")
        ->required();
    app.add_subcommand("watch", "Watch a replay")
        ->add_option("replay", plan.replay, "A .ksr file")
        ->required();

    try {
        app.parse(count, arguments);
        settle(app, options, loose, skills);
    } catch (const CLI::ParseError& error) {
        return app.exit(error, out, errors) == 0 ? 0 : 2;
    }
    return options;
}

}  // namespace kartstep::play
