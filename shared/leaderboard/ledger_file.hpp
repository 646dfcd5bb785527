#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "leaderboard/database.hpp"

namespace kartstep {

/// The database of a ledger by itself, which is made if there is none, and is temporary without a path. One
/// of release 1's is migrated in place, and `notes` says where its original is kept. Throws `InputError`.
[[nodiscard]] Database open_ledger_file(const std::optional<std::filesystem::path>& path,
                                        std::vector<std::string>& notes);

}  // namespace kartstep
