#include "batch/summary.hpp"

#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <cmath>
#include <map>
#include <set>

#include "batch/comparison.hpp"
#include "batch/rotation.hpp"
#include "math/random.hpp"
#include "tests/support/effort.hpp"
#include "tests/support/errors.hpp"

namespace kartstep::test {
namespace {

using Results = std::vector<KartResult>;

/// A one-lap race that ends in this order, with a second between karts.
Results finish_order(const std::vector<std::string>& drivers, bool finished = true) {
    Results race;
    for (const std::string& driver : drivers) {
        const int place = static_cast<int>(race.size()) + 1;
        const Microseconds time = finished ? Microseconds{30 + place} * 1'000'000 : 0;
        race.push_back({driver, "car", place - 1, place, finished, finished ? 1 : 0, time, time});
    }
    return race;
}

Summary summary_of(const std::vector<std::pair<int, Results>>& repeated) {
    BatchTally tally;
    for (const auto& [times, race] : repeated) {
        for (int i = 0; i < times; ++i) {
            tally.add(race);
        }
    }
    return tally.summary();
}

bool near(double figure, double expected, double tolerance = 1e-3) {
    return std::abs(figure - expected) <= tolerance;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(rotation)

BOOST_AUTO_TEST_CASE(a_round_puts_each_driver_in_each_vehicle_in_each_kart_once) {
    for (const auto& [karts, drivers, vehicles] : std::vector<std::array<std::size_t, 3>>{
             {8, 1, 1}, {8, 3, 1}, {8, 2, 2}, {2, 2, 2}, {1, 3, 3}, {16, 4, 6}, {8, 3, 23}}) {
        const std::size_t round = drivers * vehicles;
        std::set<std::array<std::size_t, 3>> seen;
        for (std::size_t race = 5 * round; race < 6 * round; ++race) {
            std::vector<int> karts_of(drivers);
            const std::vector<Pairing> grid = deal_grid(race, karts, drivers, vehicles);
            for (std::size_t kart = 0; kart < karts; ++kart) {
                BOOST_REQUIRE(grid.at(kart).vehicle < vehicles);
                seen.insert({kart, grid[kart].driver, grid[kart].vehicle});
                ++karts_of.at(grid[kart].driver);
            }
            BOOST_TEST(std::ranges::max(karts_of) - std::ranges::min(karts_of) <= 1);
        }
        BOOST_TEST(seen.size() == karts * round);
    }
}

BOOST_AUTO_TEST_CASE(everyone_starts_behind_everyone_else_about_equally_often) {
    // More vehicles than karts: a plain rotation would only ever pair neighbours in the list.
    std::map<std::pair<std::size_t, std::size_t>, int> meetings;
    for (std::uint64_t race = 0; race < 6000; ++race) {
        const std::vector<Pairing> grid = deal_grid(race, 3, 1, 6);
        ++meetings[{grid[0].vehicle, grid[1].vehicle}];
    }
    BOOST_TEST(meetings.size() == 30U);
    for (const auto& [pair, count] : meetings) {
        BOOST_TEST(std::abs(count - 200) < 55);  // Four standard deviations.
    }
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE(summaries)

BOOST_AUTO_TEST_CASE(intervals_match_the_textbooks) {
    // Wilson's for 5 of 10 is 0.2366 to 0.7634, and for none it ends at z² / (n + z²).
    BOOST_TEST(near(estimate_share(5, 10).low, 0.2366));
    BOOST_TEST(near(estimate_share(5, 10).high, 0.7634));
    BOOST_TEST(near(estimate_share(0, 10).high, 3.8415 / 13.8415));

    // 1 to 11 have a standard error of 1, and t is 2.228. Four karts that always agree tell no more than one.
    for (const double karts : {1.0, 4.0}) {
        ClusteredMean mean;
        for (int value = 1; value <= 11; ++value) {
            mean.add(karts * value, karts);
        }
        BOOST_TEST(near(mean.estimate().value, 6));
        BOOST_TEST(near(mean.estimate().high, 8.228));
    }
}

BOOST_AUTO_TEST_CASE(equals_with_unequal_numbers_of_karts_are_inside_their_intervals) {
    constexpr int batches = 100;
    Random random{7};
    int wins_covered = 0;
    int places_covered = 0;
    for (int batch = 0; batch < batches; ++batch) {
        BatchTally tally;
        for (int race = 0; race < 30; ++race) {
            std::vector<std::string> order(4, "many");
            order[static_cast<std::size_t>(random.between(0, 3))] = "one";
            tally.add(finish_order(order));
        }
        for (const EntrantSummary& entrant : tally.summary().drivers) {
            wins_covered += entrant.win_rate.low <= 0.25 && entrant.win_rate.high >= 0.25 ? 1 : 0;
            places_covered += entrant.mean_place.low <= 2.5 && entrant.mean_place.high >= 2.5 ? 1 : 0;
        }
    }
    BOOST_TEST(wins_covered >= 2 * batches * 88 / 100);
    BOOST_TEST(places_covered >= 2 * batches * 88 / 100);
}

BOOST_AUTO_TEST_CASE(ratings_are_odds_on_elos_scale_in_any_order_of_races) {
    const Results first = finish_order({"a", "b"});
    const Results second = finish_order({"b", "a"});
    // With the drawn game, 104.5 wins to 9.5: eleven to one.
    const Summary summary = summary_of({{104, first}, {9, second}});
    BOOST_TEST(summary.drivers[0].name == "a");
    BOOST_TEST(near(summary.drivers[0].rating.value, 1500 + 200 * std::log10(11), 0.06));
    BOOST_TEST(near(summary.drivers[1].rating.value, 1500 - 200 * std::log10(11), 0.06));
    BOOST_TEST(summary.drivers[0].rating.value ==
               summary_of({{9, second}, {104, first}}).drivers[0].rating.value);

    // Odds of 1 : 10 : 100 fit exactly, though the first and the last never met.
    const std::vector<double> chain = fit_ratings({{0, 1e6, 0}, {1e7, 0, 1e6}, {0, 1e7, 0}});
    BOOST_TEST(near(chain[0], 1100, 0.01));
    BOOST_TEST(near(chain[2], 1900, 0.01));
    BOOST_TEST(near(fit_ratings({{0, 1e9}, {0, 0}})[0], 1500 + 200 * std::log10(2e9), 0.01));
}

BOOST_AUTO_TEST_CASE(intervals_of_ratings_hold_the_true_ones_95_times_in_100) {
    // Racing by strength plus Gumbel noise gives every pair Bradley-Terry odds. A driver's two karts share
    // their luck, so an interval that took pairs of karts for independent games would be half as wide.
    const std::map<std::string, double> truth{{"a", 1620}, {"b", 1480}, {"c", 1400}};
    Random random{11};
    for (const int races : {12, 150}) {
        const std::int64_t batches = cases(100);
        double covered = 0;
        for (std::int64_t batch = 0; batch < batches; ++batch) {
            BatchTally tally;
            for (int race = 0; race < races; ++race) {
                std::multimap<double, std::string> field;
                for (const auto& [name, rating] : truth) {
                    const double luck = static_cast<double>(random.between(1, 999'999)) / 1e6;
                    field.emplace(-std::log(luck) / std::pow(10, rating / 400), name);
                }
                std::vector<std::string> order;
                for (const auto& entry : field) {
                    order.insert(order.end(), 2, entry.second);
                }
                tally.add(finish_order(order));
            }
            for (const EntrantSummary& entrant : tally.summary().drivers) {
                const double rating = truth.at(entrant.name);
                covered += entrant.rating.low <= rating && rating <= entrant.rating.high ? 1 : 0;
            }
        }
        const double coverage = covered / static_cast<double>(3 * batches);
        BOOST_TEST_MESSAGE(races << " races: " << coverage);
        BOOST_TEST(coverage > 0.91);
        BOOST_TEST((races < 100 || coverage < 0.99));  // Nor are they needlessly wide.
    }
}

BOOST_AUTO_TEST_CASE(the_summary_says_when_the_grid_explains_more_than_the_entrants) {
    const Results a_from_pole = finish_order({"a", "b"});
    const Results b_from_pole = finish_order({"b", "a"});
    Results a_from_behind = a_from_pole;
    std::swap(a_from_behind[0].grid_slot, a_from_behind[1].grid_slot);

    const Summary procession = summary_of({{20, a_from_pole}, {20, b_from_pole}});
    BOOST_TEST((procession.explained_by_grid == 1 && procession.explained_by_entrants == 0));
    BOOST_TEST(
        summary_table(procession).find("100.0% of the variance in places, against 0.0%. Slot 0 won 40") !=
        std::string::npos);
    BOOST_TEST(summary_json(procession).text().find(R"("grid_dominates":true)") != std::string::npos);

    // Pole wins 70 of 100 and `a` wins 80: the squares of 0.4 and of 0.6, less about 1 in 200 for chance.
    const Summary merit = summary_of({{50, a_from_pole}, {20, b_from_pole}, {30, a_from_behind}});
    BOOST_TEST(near(merit.explained_by_grid, 0.156));
    BOOST_TEST(near(merit.explained_by_entrants, 0.357));
    BOOST_TEST(summary_table(merit).find("The grid") == std::string::npos);

    // Pole wins twice running in one batch of four, by luck alone.
    BOOST_TEST(!summary_of({{1, a_from_pole}, {1, b_from_pole}}).grid_dominates);
}

BOOST_AUTO_TEST_CASE(a_short_unbeaten_run_is_not_certainty) {
    const EntrantSummary best = summary_of({{10, finish_order({"a", "b"})}}).drivers[0];
    BOOST_TEST(best.win_rate.value == 1);
    BOOST_TEST(best.win_rate.low < 0.75);
    BOOST_TEST(best.mean_place.high > 1.25);
    BOOST_TEST(best.rating.low < 1500 + 200 * std::log10(3));  // Odds of three to one.
}

BOOST_AUTO_TEST_CASE(a_race_that_nobody_finishes_has_places_but_no_winner) {
    const Summary summary =
        summary_of({{3, finish_order({"a", "b", "b"}, false)}, {1, finish_order({"b", "a", "b"})}});
    BOOST_TEST(summary.races_without_winner == 3U);
    const EntrantSummary& a = summary.drivers[0];
    const EntrantSummary& b = summary.drivers[1];
    BOOST_TEST(a.wins == 0U);
    BOOST_TEST(a.mean_place.value == 1.25);
    BOOST_TEST(b.win_rate.value == 0.125);
    BOOST_TEST(b.finishes == 2U);
    BOOST_TEST(b.mean_lap_s.value == 32);
    BOOST_TEST(b.best_lap_s == 31);
    BOOST_TEST(std::isnan(b.mean_lap_s.low));
}

BOOST_AUTO_TEST_CASE(impossible_places_are_refused) {
    BatchTally tally;
    Results race = finish_order({"a", "b"});
    for (const int place : {0, 1, 3}) {
        race[1].place = place;
        BOOST_TEST(refuses([&] { tally.add(race); }, "each place once"));
    }
    BOOST_TEST(refuses([&] { tally.add({}); }, "1 to 16 karts"));
    BOOST_TEST(tally.summary().races == 0U);
}

BOOST_AUTO_TEST_CASE(names_stay_text) {
    const Summary summary = summary_of({{1, finish_order({"=1+1,\"x\"\n\x1b"}, false)}});
    BOOST_TEST(summary_csv(summary).find(R"(bot,"'=1+1,""x""\x0a\x1b",1,1,0,)") != std::string::npos);
    BOOST_TEST(summary_table(summary).find('\x1b') == std::string::npos);
    BOOST_TEST(summary_json(summary).text().find(R"("best_lap_s":null)") != std::string::npos);
}

BOOST_AUTO_TEST_CASE(a_comparison_counts_only_what_changed_between_the_races_of_a_pair) {
    const Results first = finish_order({"a", "b", "c"});
    const Results second = finish_order({"b", "a", "c"});
    Comparison comparison;
    for (int race = 0; race < 100; ++race) {
        comparison.add(race < 50 ? first : second, race < 70 ? first : second);
    }
    const Change a = comparison.change(Grouping::driver, "a");
    BOOST_TEST(near(a.win_rate.value, 0.2));
    // 1.984 × sqrt(0.2 × 0.8 / 99); as separate batches it would be 0.13.
    BOOST_TEST(near(a.win_rate.high - a.win_rate.value, 0.0798));
    BOOST_TEST(a.verdict() == "gains");
    BOOST_TEST(comparison.change(Grouping::driver, "b").verdict() == "loses");
    BOOST_TEST(comparison.change(Grouping::driver, "c").verdict() == "unclear");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace kartstep::test
