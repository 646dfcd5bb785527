#include "batch/summary.hpp"

#include <algorithm>
#include <bitset>
#include <cassert>
#include <cmath>

#include "codec/error.hpp"
#include "codec/to_seconds.hpp"
#include "math/random.hpp"
#include "race/rules.hpp"
#include "race/standings.hpp"

namespace kartstep {
namespace {

std::string entrant_name(const KartResult& kart, Grouping grouping) {
    return grouping == Grouping::driver    ? kart.driver
           : grouping == Grouping::vehicle ? kart.vehicle
                                           : std::to_string(kart.grid_slot);
}

void check_places(std::span<const KartResult> race) {
    if (race.empty() || race.size() > karts_max) {
        throw InputError{"a race's results", "must list 1 to 16 karts"};
    }
    std::bitset<karts_max> taken;
    for (const KartResult& kart : race) {
        const std::size_t index = static_cast<std::size_t>(kart.place) - 1;
        if (index >= race.size() || taken[index]) {
            throw InputError{"a race's results", "must have each place once, from 1 to the number of karts"};
        }
        taken.set(index);
    }
}

/// A race is won once at most, so the races are the trials; how many karts an entrant had in them is not
/// chance.
Estimate wins_per_start(const EntrantSummary& entrant) {
    const Estimate per_race = estimate_share(entrant.wins, entrant.races);
    const double karts = static_cast<double>(entrant.starts) / static_cast<double>(entrant.races);
    return {per_race.value / karts, per_race.low / karts, per_race.high / karts};
}

}  // namespace

std::vector<KartResult> kart_results(const Race& race, const RaceState& last,
                                     std::span<const std::string> drivers) {
    assert(drivers.size() == race.kart_count());
    std::vector<KartResult> results(race.kart_count());
    const bool decided = last.end == RaceEnd::decided || race.rules().view(race, last).ranks_by_score;
    for (const Standing& standing : standings(race, last)) {
        const std::size_t kart = standing.kart;
        results[kart] = {.driver = drivers[kart],
                         .vehicle = race.vehicle(kart).name,
                         .grid_slot = race.setup().karts[kart].grid_slot,
                         .place = standing.place,
                         .finished = standing.finished,
                         .laps_done = standing.laps_done,
                         .time = last.karts[kart].progress.lap_start,
                         .best_lap = standing.best_lap,
                         .respawns = standing.respawns,
                         .tally = race.physics().games ? std::optional{last.karts[kart].tally} : std::nullopt,
                         .has_game = !race.setup().game.is_classic(),
                         .decided = decided};
    }
    return results;
}

std::map<std::string, Showing> showings(std::span<const KartResult> race, Grouping grouping) {
    std::map<std::string, Showing> by_name;
    for (const KartResult& kart : race) {
        Showing& showing = by_name[entrant_name(kart, grouping)];
        ++showing.karts;
        showing.wins += kart.won() ? 1 : 0;
        showing.places += kart.place;
        showing.finishes += kart.finished ? 1 : 0;
        showing.laps += kart.laps_done;
        showing.time += kart.laps_done > 0 ? kart.time : 0;
        showing.respawns += kart.respawns;
        if (kart.tally) {
            ++showing.tallies;
            showing.score += kart.tally->score;
            showing.items_used += kart.tally->items_used;
            showing.hits_taken += kart.tally->hits_taken;
            showing.eliminations += kart.tally->eliminated() ? 1 : 0;
        }
        if (kart.best_lap > 0 && (showing.best_lap == 0 || kart.best_lap < showing.best_lap)) {
            showing.best_lap = kart.best_lap;
        }
    }
    return by_name;
}

const std::vector<EntrantSummary>& Summary::by(Grouping grouping) const {
    return grouping == Grouping::driver ? drivers : grouping == Grouping::vehicle ? vehicles : grid_slots;
}

void BatchTally::add(std::span<const KartResult> race) {
    check_places(race);
    // At random once each part has a race, so that no part follows the rotation of grids or tracks.
    const auto part =
        static_cast<std::size_t>(races_ < parts_max ? races_ : Random{races_}.next() % parts_max);
    ++races_;
    for (const KartResult& kart : race) {
        by_slot_.add(entrant_name(kart, Grouping::grid_slot), kart.place);
        by_pairing_.add(kart.driver + '\0' + kart.vehicle, kart.place);
    }
    races_without_winner_ += std::ranges::find(race, 1, &KartResult::place)->won() ? 0U : 1U;
    has_game_ |= race.front().has_game;
    karts_most_ = std::max(karts_most_, race.size());
    for (const Grouping grouping : groupings) {
        std::map<std::string, Account>& accounts = accounts_[static_cast<std::size_t>(grouping)];
        for (const auto& [name, showing] : showings(race, grouping)) {
            Account& account = accounts[name];
            EntrantSummary& counts = account.counts;
            ++counts.races;
            counts.starts += static_cast<std::uint64_t>(showing.karts);
            counts.wins += static_cast<std::uint64_t>(showing.wins);
            counts.finishes += static_cast<std::uint64_t>(showing.finishes);
            counts.respawns += showing.respawns;
            counts.eliminations += static_cast<std::uint64_t>(showing.eliminations);
            account.tallies += static_cast<std::uint64_t>(showing.tallies);
            account.score += showing.score;
            account.items_used += showing.items_used;
            account.hits_taken += showing.hits_taken;
            if (showing.best_lap > 0) {
                counts.best_lap_s = std::fmin(counts.best_lap_s, to_seconds(showing.best_lap));
            }
            account.karts_least = std::min(account.karts_least, showing.karts);
            account.places.add(showing.places, showing.karts);
            account.laps.add(to_seconds(showing.time), showing.laps);
        }
        for (const KartResult& ahead : race) {
            Account& account = accounts[entrant_name(ahead, grouping)];
            for (const KartResult& behind : race) {
                if (ahead.place < behind.place) {
                    ++account.beaten[entrant_name(behind, grouping)][part];
                }
            }
        }
    }
}

std::vector<EntrantSummary> BatchTally::summarise(Grouping grouping) const {
    const std::map<std::string, Account>& accounts = accounts_[static_cast<std::size_t>(grouping)];
    std::vector<EntrantSummary> entrants;
    std::vector<WinMatrix> parts(static_cast<std::size_t>(std::min<std::uint64_t>(races_, parts_max)));
    std::vector<std::uint64_t> races;
    for (const auto& [name, account] : accounts) {
        EntrantSummary& entrant = entrants.emplace_back(account.counts);
        entrant.name = name;
        entrant.win_rate = wins_per_start(entrant);
        // Its karts cannot all come first, or all last.
        const double spread = (account.karts_least - 1) / 2.0;
        entrant.mean_place =
            account.places.estimate_within(1 + spread, static_cast<double>(karts_most_) - spread);
        entrant.mean_lap_s = account.laps.estimate();
        if (account.tallies != 0) {
            const auto starts = static_cast<double>(account.tallies);
            entrant.mean_score = static_cast<double>(account.score) / starts;
            entrant.mean_items_used = static_cast<double>(account.items_used) / starts;
            entrant.mean_hits_taken = static_cast<double>(account.hits_taken) / starts;
        }
        races.push_back(entrant.races);
        for (std::size_t part = 0; part < parts.size(); ++part) {
            std::vector<double>& row = parts[part].emplace_back();
            for (const auto& rival : accounts) {
                const auto found = account.beaten.find(rival.first);
                row.push_back(found != account.beaten.end() ? static_cast<double>(found->second[part]) : 0);
            }
        }
    }
    const std::vector<Estimate> ratings = estimate_ratings(parts, races);
    for (std::size_t i = 0; i < entrants.size(); ++i) {
        // To a tenth, so that rounding errors do not choose between equals.
        const auto rounded = [](double rating) { return std::round(rating * 10) / 10; };
        entrants[i].rating = {rounded(ratings[i].value), rounded(ratings[i].low), rounded(ratings[i].high)};
    }
    // They are in the order of their names, which settles ties, and leaves only "10" to put after "9".
    std::ranges::stable_sort(entrants, {}, [&](const EntrantSummary& entrant) {
        return grouping == Grouping::grid_slot ? static_cast<double>(entrant.name.size())
                                               : -entrant.rating.value;
    });
    return entrants;
}

Summary BatchTally::summary() const {
    return {races_,
            races_without_winner_,
            summarise(Grouping::driver),
            summarise(Grouping::vehicle),
            summarise(Grouping::grid_slot),
            has_game_,
            by_slot_.explained(),
            by_pairing_.explained(),
            by_slot_.is_beyond_chance() && by_slot_.explained() > by_pairing_.explained()};
}

}  // namespace kartstep
