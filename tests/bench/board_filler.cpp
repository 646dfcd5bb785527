// Makes the inputs of board_scale.py.
//
//   bench_board_filler runs FOLDER FIRST END   adds those runs to a board of one offline lap of meadow
//   bench_board_filler replays FOLDER COUNT    writes further laps, to upload

#include <fmt/format.h>

#include <exception>
#include <span>
#include <string>

#include "codec/files.hpp"
#include "codec/text.hpp"
#include "content/tracks.hpp"
#include "server/board/run.hpp"
#include "server/board/store.hpp"
#include "tests/leaderboard/drivers.hpp"

namespace kartstep::test {
namespace {

constexpr std::uint64_t runs_per_transaction = 20'000;
/// So that no two runs share a driver's seed.
constexpr std::uint64_t seeds_per_run = 1000;

/// Each is a lap that was really driven, by a player of its own. Only its verification and the search for its
/// original are left out, and its replay is another's.
void add_runs(const std::string& folder, std::uint64_t first, std::uint64_t end) {
    const SoloLap lap;
    std::uint64_t seed = 0;
    const Bytes replay = lap.replay(lap.next_lap(seed));
    const Verification checked =
        verify_replay(replay, [](const Digest& hash) { return *builtin_track(hash); });
    Submission submission = submission_of(checked, 0, {}, "");
    submission.by_bot = true;
    BoardRace race{.rules = to_hex(*checked.rules_hash), .track = to_hex(lap.race().setup().track_hash)};
    const auto add = [&](Database& database, std::uint64_t number) {
        seed = number * seeds_per_run;
        const Inputs inputs = lap.next_lap(seed);
        Random random{number};
        submission.steering.clear();
        for (const Input input : std::span{inputs}.subspan(lap.race().setup().countdown_ticks)) {
            submission.steering.push_back(input.x);
        }
        submission.time =
            std::ssize(submission.steering) * 1'000'000 / ticks_per_second - random.between(0, 33'000);
        submission.name = submission.player_id = submission.driver = fmt::format("p{}", number);
        race.digest = Hasher{submission.name}.digest();
        race.raced_at = static_cast<std::int64_t>(number);
        submission.fingerprint = to_hex(ByteView{race.digest}.first(16));
        add_run(
            database, add_race(database, race, replay),
            {0, submission.name, submission.name, "dkr/diddy", submission.time, checked.simulated->times[0]},
            submission);
    };
    BoardStore store{folder, BoardStore::IfAbsent::fail};
    for (std::uint64_t start = first; start < end; start += runs_per_transaction) {
        store.write([&](Database& database) {
            database.run("PRAGMA cache_size = -2000000");
            for (std::uint64_t number = start; number < std::min(end, start + runs_per_transaction);
                 ++number) {
                add(database, number);
            }
        });
    }
}

void write_replays(const std::string& folder, std::uint64_t count) {
    const SoloLap lap;
    std::uint64_t seed = std::uint64_t{1} << 60;
    for (std::uint64_t number = 0; number < count; ++number) {
        write_file(fmt::format("{}/{}.ksr", folder, number), lap.replay(lap.next_lap(seed)));
    }
}

}  // namespace
}  // namespace kartstep::test

int main(int argc, char** argv) try {
    const std::vector<std::string> words(argv + 1, argv + argc);
    if (words.at(0) == "runs") {
        kartstep::test::add_runs(words.at(1), std::stoull(words.at(2)), std::stoull(words.at(3)));
    } else {
        kartstep::test::write_replays(words.at(1), std::stoull(words.at(2)));
    }
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 2;
}
