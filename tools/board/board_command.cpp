#include <fmt/format.h>

#include <memory>

#include "base/paths.hpp"
#include "codec/error.hpp"
#include "codec/text.hpp"
#include "server/board/views.hpp"
#include "tools/board/board_commands.hpp"
#include "tools/cli/race_options.hpp"
#include "tools/commands.hpp"
#include "tools/replay/opened_replay.hpp"

// The commands that set a board up and look after it. They may run while it does.

namespace kartstep {
namespace {

constexpr int board_token_seconds_max = 366 * 24 * 3600;
constexpr int input_limit_max = 1'000'000;

struct CategoryRequest {
    std::string folder;
    CategoryChoice choice;
    std::array<int, input_statistics.size()> limits{};
    RaceRules race{.karts = 1};
    bool fixed_seed = false;
    std::optional<std::string> like;
    OpeningOptions opening;
    bool json = false;
};

struct BoardTokenRequest {
    std::string folder;
    Bearer bearer;
    int lifetime_seconds = 24 * 3600;
    bool json = false;
};

void print_category(Database& database, const Category& category, bool json) {
    if (json) {
        category_json(database, category).print();
        return;
    }
    fmt::print("{}: {} kart{}, from {}; {}\n", category.name, category.karts, category.karts == 1 ? "" : "s",
               category.takes_offline ? "trusted servers or offline" : "trusted servers",
               printable(category.rules_text));
}

/// The race, and whether its rules fix the seed.
std::pair<Race, bool> example_race(const CategoryRequest& request, const Options& options) {
    if (!request.like) {
        return {plan_race(request.race).race, request.fixed_seed};
    }
    for (const RaceOption& option : race_options()) {
        if (options.was_given(flag_of(option.key))) {
            throw InputError{flag_of(option.key), "does not go with --like, whose replay has the rules"};
        }
    }
    if (request.fixed_seed) {
        throw InputError{"--fixed-seed", "does not go with --like, whose replay has the rules"};
    }
    const OpenedReplay opened = open_replay(*request.like, request.opening);
    return {opened.play().race(), opened.replay->header.occasion.seed_is_fixed};
}

ExitStatus run_add(const CategoryRequest& request, const Options& options) {
    CategoryChoice choice = request.choice;
    for (std::size_t i = 0; i < input_statistics.size(); ++i) {
        choice.input_limits.*input_statistics[i].value = static_cast<std::uint32_t>(request.limits[i]);
    }
    const std::pair<Race, bool> example = example_race(request, options);
    const Category category = category_for(choice, example.first, example.second);
    BoardStore store{to_path(request.folder), BoardStore::IfAbsent::create};
    static_cast<void>(board_token_key(to_path(request.folder)));
    store.write([&](Database& database) { add_category(database, category, example.first.track()); });
    store.read([&](Database& database) {
        print_category(database, find_category(database, category.name).value(), request.json);
    });
    return ExitStatus::success;
}

ExitStatus run_board_token(const BoardTokenRequest& request) {
    const BoardStore store{to_path(request.folder), BoardStore::IfAbsent::fail};
    const WallTime expires = real_wall_time() + std::chrono::seconds{request.lifetime_seconds};
    const std::string text = value_or_throw(
        mint_board_token(request.bearer, expires, board_token_key(to_path(request.folder))), "token");
    if (request.json) {
        Json{}
            .set("token", text)
            .set("expires_at_s", std::int64_t{expires.time_since_epoch().count()})
            .print();
    } else {
        fmt::print("{}\n", text);
    }
    return ExitStatus::success;
}

void add_category_commands(const Options& board) {
    const auto request = std::make_shared<CategoryRequest>();
    const Options add = board.subcommand("add", "Add a category, and make the board if there is none");
    add.text("folder", request->folder, "The board's folder");
    add.text("name", request->choice.name, "The category's name in URLs");
    add.text("--title", request->choice.title, "Its name for people");
    add.flag("--offline", request->choice.takes_offline, "Also rank offline solo runs that players upload");
    for (std::size_t i = 0; i < input_statistics.size(); ++i) {
        add.integer(flag_of("max_" + std::string{input_statistics[i].key}), request->limits[i], 0,
                    input_limit_max, "Flag a run with more than this: see 'verify'. 0 is no limit");
    }
    add.text("--like", request->like,
             "Take the rules and the karts from this replay, and not from race options");
    add.texts("--tracks", request->opening.track_folders, "A folder that has that replay's .kstrack file");
    declare_race_options(add, request->race);
    add.flag("--fixed-seed", request->fixed_seed,
             "The seed is one of the rules, as with 'serve --fixed-seed'");
    add.flag("--json", request->json, "Print a line of JSON");
    add.on_run([request, add] { return run_add(*request, add); });

    const Options list = board.subcommand("list", "List the categories");
    list.text("folder", request->folder, "The board's folder");
    list.flag("--json", request->json, "Print a line of JSON for each");
    list.on_run([request] {
        BoardStore{to_path(request->folder), BoardStore::IfAbsent::fail}.read([&](Database& database) {
            for (const Category& category : all_categories(database)) {
                print_category(database, category, request->json);
            }
        });
        return ExitStatus::success;
    });

    const Options remove = board.subcommand("remove", "Remove a category, and keep its runs");
    remove.text("folder", request->folder, "The board's folder");
    remove.text("name", request->choice.name, "The category's name");
    remove.on_run([request] {
        BoardStore{to_path(request->folder), BoardStore::IfAbsent::fail}.write(
            [&](Database& database) { remove_category(database, request->choice.name); });
        return ExitStatus::success;
    });
}

void add_board_token_command(const Options& board) {
    const auto request = std::make_shared<BoardTokenRequest>();
    const Options options = board.subcommand("token", "Mint a token that uploads replays, or moderates");
    options.text("folder", request->folder, "The board's folder");
    options.text("--player", request->bearer.player.id, "Your id for the player or the moderator");
    options.require("--player");
    options.text("--name", request->bearer.player.name, "The name that their offline runs get");
    options.flag("--moderator", request->bearer.is_moderator, "It may also strike, restore, forgive and ban");
    options.integer("--lifetime", request->lifetime_seconds, 1, board_token_seconds_max,
                    "Seconds until it expires");
    options.flag("--json", request->json, "Print a line of JSON");
    options.on_run([request] { return run_board_token(*request); });
}

void add_backup_command(const Options& board) {
    const auto paths = std::make_shared<std::pair<std::string, std::string>>();
    const Options options = board.subcommand("backup", "Copy the database, even while the board runs");
    options.text("folder", paths->first, "The board's folder");
    options.text("file", paths->second, "A new file");
    options.on_run([paths] {
        BoardStore{to_path(paths->first), BoardStore::IfAbsent::fail}.back_up(to_path(paths->second));
        return ExitStatus::success;
    });
}

}  // namespace

void add_board_command(const Options& program) {
    const Options board = program.subcommand("board", "Run a leaderboard that verifies every time");
    add_board_demo_command(board);
    add_category_commands(board);
    add_board_serve_command(board);
    add_board_token_command(board);
    add_backup_command(board);
}

}  // namespace kartstep
