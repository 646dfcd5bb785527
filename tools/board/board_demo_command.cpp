#include <fmt/format.h>

#include <array>
#include <memory>

#include "codec/error.hpp"
#include "codec/text.hpp"
#include "import/text_file.hpp"
#include "local/local_race.hpp"
#include "local/race_plan.hpp"
#include "replay/writer.hpp"
#include "tools/board/board_commands.hpp"
#include "tools/cli/stop_signals.hpp"

namespace kartstep {
namespace {

constexpr std::array<std::string_view, 12> sample_colours{
    "Red", "Blue", "Green", "Amber", "Violet", "Teal", "Coral", "Lime", "Slate", "Indigo", "Copper", "Ivory"};
constexpr std::size_t sample_runs = 36;
constexpr std::int64_t day_ms = std::int64_t{24} * 3600 * 1000;

/// Goes with all that is in it.
struct ScratchFolder {
    ScratchFolder() {
        make_folder(path);
        std::filesystem::permissions(path, std::filesystem::perms::owner_all);
    }
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path, ignored);
    }

    std::filesystem::path path =
        std::filesystem::temp_directory_path() / ("kartstep-board-" + to_hex(SecretRandom::system().next()));
};

Race sample_race(std::uint64_t seed) {
    return make_race({.track = "meadow", .karts = 1, .laps = 3, .seed = seed}, LoadedContent{}).race;
}

/// Races, and records it as a server would for a player with a token.
class SampleServer {
public:
    [[nodiscard]] const ServerKey& key() const { return key_; }
    /// Those of the last race, the countdown's included.
    [[nodiscard]] const std::vector<Input>& inputs() const { return inputs_; }

    [[nodiscard]] Bytes race(std::uint64_t seed, const LocalDrivers& drivers, const std::string& name,
                             std::int64_t days_ago) {
        const Race race = sample_race(seed);
        const Player player{lower_case(name), name + " bot", {}};
        ReplayWriter writer{race,
                            {{fmt::format("sample-{}", days_ago), {player}},
                             unix_time_ms() - days_ago * day_ms,
                             RoomKind::token}};
        inputs_.clear();
        const auto record = [&](Row row, const RaceState& after, const Events&) {
            row.sources = {};
            writer.add(row, after);
            inputs_.push_back(row.inputs[0]);
        };
        writer.finish(run_local_race(race, line_, drivers, record), "", key_);
        return writer.take();
    }

private:
    ServerKey key_{SecretRandom::system().bytes<32>()};
    RacingLine line_{sample_race(1).track()};
    std::vector<Input> inputs_;
};

/// Bots that get better from day to day, and a copy of the last run with one input changed.
void add_sample_runs(SampleServer& server, ReplayIntake& intake) {
    const auto take = [&](const Bytes& replay) { static_cast<void>(intake.take(replay, "the demo")); };
    Random random{1};
    for (std::size_t run = 1; run <= sample_runs; ++run) {
        const std::int64_t percent =
            random.between(0, 30) + static_cast<std::int64_t>(run * 60 / sample_runs);
        take(server.race(run, {{bot_skill(Fixed::ratio(percent, 100))}},
                         std::string{sample_colours[run % sample_colours.size()]},
                         static_cast<std::int64_t>(sample_runs + 1 - run)));
    }
    std::vector<Input> copy = server.inputs();
    std::int8_t& stick = copy[copy.size() - 20].x;
    stick = static_cast<std::int8_t>(stick > 0 ? stick - 40 : stick + 40);
    take(server.race(sample_runs, {{BotSkill::expert}, copy, Setup{}.countdown_ticks}, "Copycat", 0));
}

ExitStatus run_board_demo(const BoardFront& front) {
    const StopSignals signals;
    const ScratchFolder folder;
    const Race race = sample_race(1);
    const Category category = category_for({"meadow", "Meadow time trial", true}, race, false);
    BoardStore{folder.path, BoardStore::IfAbsent::create}.write(
        [&](Database& database) { add_category(database, category, race.track()); });

    SampleServer server;
    BoardSettings settings = front.settings(folder.path);
    settings.intake.trusted = {server.key().public_key()};
    Log log{{.format = front.json ? LogFormat::json : LogFormat::text, .level = LogLevel::warning}};
    Board board{std::move(settings), log};
    add_sample_runs(server, board.intake());

    const std::string token =
        value_or_throw(mint_board_token({{"demo", "Demo", {}}, true}, real_wall_time() + std::chrono::days{1},
                                        board_token_key(folder.path)),
                       "token");
    if (front.json) {
        Json{}.set("url", board.url()).set("token", token).print();
    } else {
        fmt::print(
            "A board of bots' runs is at {}\nA moderator's token, which can upload too: {}\nCtrl-C deletes "
            "it.\n",
            board.url(), token);
        std::fflush(stdout);
    }
    while (signals.wait() == 0) {
    }
    return ExitStatus::success;
}

}  // namespace

void add_board_demo_command(const Options& board) {
    const auto front = std::make_shared<BoardFront>();
    const Options options =
        board.subcommand("demo", "Serve a temporary board with a sample category and runs");
    front->declare(options);
    options.on_run([front] { return run_board_demo(*front); });
}

}  // namespace kartstep
