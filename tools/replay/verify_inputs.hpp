#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "replay/track_shelf.hpp"
#include "replay/verifier.hpp"
#include "tools/cli/options.hpp"

// What `verify`'s arguments come to. These throw `InputError`.

namespace kartstep {

struct FoundReplay {
    std::filesystem::path path;
    std::string obstacle{};  ///< Why this folder could not be searched; empty for a file.
};

struct VerifyWork {
    Expectations expected;
    TrackShelf tracks;
    std::vector<FoundReplay> files;
};

/// The verdict that `check` gives for the file's bytes, unless they cannot be had.
[[nodiscard]] std::optional<Verification> verdict_on_file(
    const FoundReplay& file, const std::function<std::optional<Verification>(Bytes)>& check);

/// Each file that is named, and each `.ksr` file at any depth in each folder, sorted within that folder.
[[nodiscard]] std::vector<FoundReplay> list_replays(const std::vector<std::string>& paths);

/// The `--tracks` arguments, which `replay` takes too.
[[nodiscard]] std::vector<std::filesystem::path> read_track_folders(const std::vector<std::string>& folders);

/// `--budget`, which `replay` takes too.
void declare_budget_option(const Options& options, int& budget);

/// Each of `trust` is a public key, a file of them or a server's key file. Each of `rules` is a rules hash.
[[nodiscard]] Expectations read_expectations(const std::vector<std::string>& trust,
                                             const std::vector<std::string>& rules, int budget);

/// The reason for a verdict, with the option that would change it, if one would.
[[nodiscard]] std::string reason_with_hint(Verdict verdict, const std::string& reason);

}  // namespace kartstep
