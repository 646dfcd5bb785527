#include "server/board/ranking.hpp"

#include <boost/test/unit_test.hpp>
#include <map>
#include <set>

#include "math/random.hpp"
#include "server/board/store.hpp"
#include "tests/support/effort.hpp"
#include "tests/support/paths.hpp"

namespace kartstep::test {
namespace {

/// Each ranked run, and whose it is.
using RankedRuns = std::map<RankedRun, std::string>;

std::vector<RankedRun> bests_among(const RankedRuns& runs) {
    std::vector<RankedRun> bests;
    std::set<std::string> seen;
    for (const auto& [run, player] : runs) {
        if (seen.insert(player).second) {
            bests.push_back(run);
        }
    }
    return bests;
}

std::vector<RankedRun> records_among(const RankedRuns& runs) {
    std::vector<RankedRun> records;
    for (const auto& [run, player] : runs) {
        if (records.empty() ||
            std::pair{run.raced_at, run.run} < std::pair{records.back().raced_at, records.back().run}) {
            records.push_back(run);
        }
    }
    return records;
}

void check_ranking(const Ranking& ranking, const RankedRuns& runs) {
    const std::vector<RankedRun> bests = bests_among(runs);
    BOOST_REQUIRE(ranking.bests_after({}, 1000) == bests);
    BOOST_REQUIRE(ranking.records_after({}, 1000) == records_among(runs));
    BOOST_REQUIRE(ranking.players() == std::ssize(bests));
    for (const RankedRun& best : bests) {
        BOOST_REQUIRE(ranking.best_of(runs.at(best)) == best);
        BOOST_REQUIRE(ranking.rank_of(best.time) == 1 + std::ranges::count_if(bests, [&](const auto& other) {
                                                        return other.time < best.time;
                                                    }));
    }
}

}  // namespace

BOOST_AUTO_TEST_CASE(a_ranking_is_what_sorting_all_its_runs_gives) {
    Random random{3};
    std::vector<std::pair<RankedRun, std::string>> pool;
    for (RunId run = 1; run <= 60; ++run) {
        // With ties, and from microseconds to two hours apart.
        const Microseconds time = 1 + (random.between(0, 6) << (5 * random.between(0, 6)));
        pool.emplace_back(RankedRun{time, random.between(1, 20), run}, std::to_string(random.between(1, 15)));
    }
    const TemporaryFolder folder;
    BoardStore{folder.path(), BoardStore::IfAbsent::create}.write([&](Database& database) {
        Ranking ranking{database, 1};
        Ranking{database, 2}.set("1", {1, 1, 1}, true);
        RankedRuns runs;
        for (std::int64_t change = 0; change < cases(400); ++change) {
            const auto& [run, player] = pool.begin()[random.between(0, 59)];
            const bool is_ranked = random.chance(1, 2);
            ranking.set(player, run, is_ranked);
            runs.erase(run);
            if (is_ranked) {
                runs.emplace(run, player);
            }
            check_ranking(ranking, runs);
        }
        ranking.clear();
        check_ranking(ranking, {});
        BOOST_TEST(Ranking(database, 2).players() == 1);
    });
}

}  // namespace kartstep::test
