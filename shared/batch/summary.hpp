#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "batch/statistics.hpp"
#include "race/race.hpp"
#include "race/state.hpp"
#include "report/json.hpp"

// What many races say about their drivers and vehicles. docs/batches.md explains each figure.

namespace kartstep {

/// How one kart did in one race. Karts of the same driver or vehicle are told by its name.
struct KartResult {
    std::string driver;
    std::string vehicle;
    int grid_slot = 0;  ///< From 0, which is pole position.
    int place = 0;      ///< From 1; no two karts share one.
    bool finished = false;
    int laps_done = 0;
    Microseconds time = 0;      ///< Of the laps done, whether or not it finished.
    Microseconds best_lap = 0;  ///< 0 until a lap is done.
    std::uint32_t respawns = 0;
    std::optional<Tally> tally{};  ///< If its physics keeps one.
    bool has_game = false;         ///< One other than the classic game.
    bool decided = false;          ///< The game's rules or scores settled the places, whoever finished.

    [[nodiscard]] bool won() const { return place == 1 && (finished || decided); }

    friend bool operator==(const KartResult&, const KartResult&) = default;
};

/// The results by kart. `drivers` has a name for each.
[[nodiscard]] std::vector<KartResult> kart_results(const Race& race, const RaceState& last,
                                                   std::span<const std::string> drivers);

/// What the karts of a race are grouped by. Each group is an entrant.
enum class Grouping : std::uint8_t { driver, vehicle, grid_slot };
inline constexpr std::array groupings{Grouping::driver, Grouping::vehicle, Grouping::grid_slot};

/// Sums over one entrant's karts in one race.
struct Showing {
    int karts = 0;
    int wins = 0;  ///< 0 or 1. See `KartResult::won`.
    int places = 0;
    int finishes = 0;
    int laps = 0;
    Microseconds time = 0;
    std::uint64_t respawns = 0;
    Microseconds best_lap = 0;
    int tallies = 0;  ///< Its karts that kept the next four.
    std::int64_t score = 0;
    int items_used = 0;
    int hits_taken = 0;
    int eliminations = 0;
};

/// By the entrants' names.
[[nodiscard]] std::map<std::string, Showing> showings(std::span<const KartResult> race, Grouping grouping);

struct EntrantSummary {
    std::string name;
    std::uint64_t races = 0;   ///< In which it had a kart.
    std::uint64_t starts = 0;  ///< Its karts, over all races.
    std::uint64_t wins = 0;
    std::uint64_t finishes = 0;
    std::uint64_t respawns = 0;
    Estimate win_rate;  ///< Wins per start, so that having more karts does not raise it.
    Estimate mean_place;
    Estimate rating;
    Estimate mean_lap_s;
    double best_lap_s = no_figure;
    std::uint64_t eliminations = 0;
    double mean_score = no_figure;  ///< This and the next two are per start.
    double mean_items_used = no_figure;
    double mean_hits_taken = no_figure;
};

struct Summary {
    std::uint64_t races = 0;
    std::uint64_t races_without_winner = 0;
    std::vector<EntrantSummary> drivers;     ///< Highest rating first.
    std::vector<EntrantSummary> vehicles;    ///< Likewise.
    std::vector<EntrantSummary> grid_slots;  ///< Pole position first; named from "0".
    bool has_game = false;
    double explained_by_grid = no_figure;      ///< A share of the variance in places.
    double explained_by_entrants = no_figure;  ///< Likewise, by who drove which vehicle.
    bool grid_dominates = false;               ///< It explains more than they do, and more than chance would.

    [[nodiscard]] const std::vector<EntrantSummary>& by(Grouping grouping) const;
};

/// Its memory grows with the entrants and not with the races. Their order matters only to the intervals of
/// ratings, for which they are dealt into parts.
class BatchTally {
public:
    /// Throws `InputError`, and counts nothing, unless there are 1 to 16 karts with places from 1 to their
    /// number, each once.
    void add(std::span<const KartResult> race);

    [[nodiscard]] Summary summary() const;

private:
    static constexpr std::size_t parts_max = 32;

    struct Account {
        EntrantSummary counts;
        int karts_least = karts_max;  ///< In one race.
        ClusteredMean places;
        ClusteredMean laps;
        std::uint64_t tallies = 0;
        std::int64_t score = 0;
        std::int64_t items_used = 0;
        std::int64_t hits_taken = 0;
        /// Rivals' karts that one of its own came before, in each part of the races.
        std::map<std::string, std::array<std::uint64_t, parts_max>> beaten;
    };

    [[nodiscard]] std::vector<EntrantSummary> summarise(Grouping grouping) const;

    std::uint64_t races_ = 0;
    std::uint64_t races_without_winner_ = 0;
    std::size_t karts_most_ = 0;
    bool has_game_ = false;
    std::array<std::map<std::string, Account>, groupings.size()> accounts_;
    PlaceVariance by_slot_;
    PlaceVariance by_pairing_;
};

/// For people: the drivers and the vehicles, and a note on the columns.
[[nodiscard]] std::string summary_table(const Summary& summary);
/// A heading and a row for each entrant.
[[nodiscard]] std::string summary_csv(const Summary& summary);
/// What `batch` prints under `summary`. The drivers are under `bots`.
[[nodiscard]] Json summary_json(const Summary& summary);

}  // namespace kartstep
