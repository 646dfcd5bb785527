#pragma once

#include <cstddef>
#include <map>
#include <string>

#include "import/toml_document.hpp"
#include "rules/game_file.hpp"

namespace kartstep {

/// The lines on which a document says what.
struct GamePlaces {
    std::map<std::string, std::size_t> keys;   ///< By their paths in the `GameFile`.
    std::map<std::string, std::size_t> items;  ///< By name.

    /// Throws an `InputError` with the nearest line to the problem.
    [[noreturn]] void fail(const TomlValue& document, const GameFileProblem& problem) const;
};

/// Puts the document's keys, but for `name` and `base`, over those of `file`, which it does not `check`. An
/// item, box or hazard changes the one of its name, or else is added. Any other list, and an empty one,
/// replaces what was there. Throws `InputError`.
[[nodiscard]] GamePlaces read_game_keys(const TomlValue& document, GameFile& file);

}  // namespace kartstep
