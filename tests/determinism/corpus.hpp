#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "race/race.hpp"
#include "replay/replay.hpp"

// The replays under tests/data/corpus, a folder for each physics version. All of these throw `InputError`.

namespace kartstep::determinism {

inline constexpr std::string_view results_file = "results.txt";

struct KeptRace {
    std::string name;
    Race race;
    std::vector<Row> rows;
    std::string result;  ///< Its part of `results_file`, as this build works it out.
};

[[nodiscard]] std::filesystem::path version_folder(const std::filesystem::path& corpus, int physics_version);

/// In order of name.
[[nodiscard]] std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder,
                                                          std::string_view extension);

/// Every replay of a folder. One that is not reproduced is an error.
[[nodiscard]] std::vector<KeptRace> verify_folder(const std::filesystem::path& folder);

/// The same, and each must also give the hashes and the result that `results_file` has.
[[nodiscard]] std::vector<KeptRace> check_folder(const std::filesystem::path& folder);

/// Races the corpus afresh with the latest physics, until it shows all that can happen, and replaces the
/// folder's replays and `results_file`.
void generate(const std::filesystem::path& folder);

}  // namespace kartstep::determinism
