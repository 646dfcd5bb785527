#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>

#include "batch/batch_plan.hpp"

// Where batches that were given no journal keep theirs. Nobody asked for these, so they must not fill a disk.

namespace kartstep {

/// For one journal, and for all the idle ones together.
inline constexpr std::uintmax_t journal_cache_bytes_max = std::uintmax_t{1} << 30;
inline constexpr std::chrono::days cached_journal_age_max{7};

/// In the user's cache, under a name that follows from the plan. Makes the folder. Throws `InputError`.
[[nodiscard]] std::filesystem::path cached_journal_path(const BatchPlan& plan);

/// Deletes the journals beside `own` that are too old, and the oldest of those that are too many. One that a
/// batch is using stays.
void prune_journal_cache(const std::filesystem::path& own);

}  // namespace kartstep
