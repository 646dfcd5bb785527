#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "leaderboard/database.hpp"
#include "race/race.hpp"
#include "replay/driving.hpp"
#include "replay/replay.hpp"

namespace kartstep {

inline constexpr std::size_t categories_max = 1000;

/// The races whose times are ranked together.
struct Category {
    std::int64_t id = 0;
    std::string name;  ///< In URLs.
    std::string title;
    std::string rules;  ///< Its hash, in hexadecimal, as is the track's.
    std::size_t karts = 1;
    bool takes_offline = false;
    InputStatistics input_limits;  ///< 0 is no limit.
    std::string track;
    std::string track_name;
    int laps = 0;
    std::string rules_text;

    [[nodiscard]] bool takes(bool witnessed) const { return witnessed || takes_offline; }
    [[nodiscard]] bool allows(const InputStatistics& inputs) const;
};

/// What a person chooses of one.
struct CategoryChoice {
    std::string name;
    std::string title{};  ///< Without one, the name.
    bool takes_offline = false;
    InputStatistics input_limits{};
};

/// The category of races like this one. Throws `InputError` if there can be none.
[[nodiscard]] Category category_for(const CategoryChoice& choice, const Race& race, bool seed_is_fixed);

/// Stores it with its track, and ranks the runs that fit. Throws `InputError`, as does the next.
void add_category(Database& database, const Category& category, const Track& track);
/// Its runs stay.
void remove_category(Database& database, const std::string& name);

/// In the order in which they were added.
[[nodiscard]] std::vector<Category> all_categories(Database& database);
[[nodiscard]] std::vector<Category> categories_with(Database& database, const std::string& rules);
[[nodiscard]] std::optional<Category> find_category(Database& database, const std::string& name);

/// The baked track of a category that there is or was.
[[nodiscard]] std::optional<Bytes> stored_track(Database& database, const std::string& hash);

}  // namespace kartstep
