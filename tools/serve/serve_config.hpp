#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "tools/cli/options.hpp"

namespace kartstep {

/// What a config file has that no flag does: files by the names under which requests may use them.
struct ServeContent {
    std::map<std::string, std::string> tracks;
    std::map<std::string, std::string> vehicles;
    std::map<std::string, std::string> games;
};

/// Gives each option of `command` that was not typed the value that the TOML file has for it: the key of
/// `--token-key` is `token_key`. Paths are relative to the file. Throws `InputError`, with the line.
[[nodiscard]] ServeContent apply_serve_config(const std::filesystem::path& file, const Options& command);

}  // namespace kartstep
