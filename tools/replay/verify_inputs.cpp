#include "tools/replay/verify_inputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <new>

#include "base/paths.hpp"
#include "base/unicode.hpp"
#include "codec/error.hpp"
#include "codec/files.hpp"
#include "codec/text.hpp"
#include "codec/text_input.hpp"
#include "import/text_file.hpp"
#include "replay/chunks.hpp"
#include "tools/cli/options.hpp"

namespace kartstep {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t trust_file_bytes_max = std::size_t{1} << 20;
/// How every file of a secret key begins.
constexpr std::string_view secret_key_start = "kartstep-";

bool has_replay_extension(const fs::path& path) {
    return lower_case(path_text(path.extension())) == ".ksr";
}

std::vector<FoundReplay> replays_in(const fs::path& root) {
    std::vector<FoundReplay> found;
    for (std::vector<fs::path> folders{root}; !folders.empty();) {
        const fs::path folder = std::move(folders.back());
        folders.pop_back();
        std::error_code error;
        for (fs::directory_iterator entry{folder, error}; !error && entry != fs::directory_iterator{};
             entry.increment(error)) {
            // A link to a folder could make a loop, and reading a pipe could block for ever. A broken link is
            // kept, so that it gets a verdict.
            if (std::error_code ignored; entry->is_directory(ignored)) {
                if (!entry->is_symlink(ignored)) {
                    folders.push_back(entry->path());
                }
            } else if (has_replay_extension(entry->path()) && !entry->is_other(ignored)) {
                found.push_back({entry->path()});
            }
        }
        if (error) {
            found.push_back({folder, "this folder cannot be searched: " + error.message()});
        }
    }
    std::ranges::sort(found, {}, &FoundReplay::path);
    return found;
}

std::vector<PublicKey> keys_in_file(const std::string& path) {
    const Bytes content = read_file(to_path(path), trust_file_bytes_max);
    std::string_view rest = saved_text(content);
    if (trimmed(rest).starts_with(secret_key_start)) {
        return {read_server_key(to_path(path)).public_key()};
    }
    std::vector<PublicKey> keys;
    for (std::size_t number = 1; !rest.empty(); ++number) {
        const std::string_view line = rest.substr(0, rest.find('\n'));
        rest.remove_prefix(std::min(line.size() + 1, rest.size()));
        if (const std::string_view key = trimmed(line.substr(0, line.find('#'))); !key.empty()) {
            keys.push_back(value_or_throw(parse_public_key(key), fmt::format("{}:{}", path, number)));
        }
    }
    // With no key, unsigned files would pass.
    if (keys.empty()) {
        throw InputError{path, "holds no key to trust"};
    }
    return keys;
}

std::vector<PublicKey> keys_named_by(const std::string& argument) {
    const Result<PublicKey> key = parse_public_key(argument);
    if (key) {
        return {*key};
    }
    if (std::error_code ignored; fs::exists(to_path(argument), ignored)) {
        return keys_in_file(argument);
    }
    const bool may_be_secret = argument.find("-key:") != std::string::npos;
    throw InputError{"--trust",
                     fmt::format("'{}' is neither a file nor a key: {}",
                                 may_be_secret ? "..." : printable(argument), key.problem().message)};
}

Digest parse_rules_hash(std::string_view argument) {
    Digest hash{};
    if (!read_hex(trimmed(argument), hash)) {
        throw InputError{
            "--expect-rules",
            fmt::format("'{}' is not a rules hash, which is 64 hexadecimal digits", printable(argument))};
    }
    return hash;
}

}  // namespace

std::optional<Verification> verdict_on_file(const FoundReplay& file,
                                            const std::function<std::optional<Verification>(Bytes)>& check) {
    if (!file.obstacle.empty()) {
        return Verification{.verdict = Verdict::corrupt, .reason = file.obstacle};
    }
    try {
        return check(read_file(file.path, replay_bytes_max));
    } catch (const InputError& error) {
        return Verification{.verdict = Verdict::corrupt, .reason = error.what()};
    } catch (const std::bad_alloc&) {
        return Verification{.verdict = Verdict::corrupt, .reason = "it needs more memory than is free"};
    }
}

std::vector<FoundReplay> list_replays(const std::vector<std::string>& paths) {
    std::vector<FoundReplay> files;
    for (const std::string& path : paths) {
        std::error_code error;
        const fs::file_status status = fs::status(to_path(path), error);
        if (error) {
            throw InputError{path, "cannot be read: " + error.message()};
        }
        const std::vector<FoundReplay> found =
            fs::is_directory(status) ? replays_in(to_path(path)) : std::vector{FoundReplay{to_path(path)}};
        files.insert(files.end(), found.begin(), found.end());
    }
    if (files.empty()) {
        throw InputError{paths.front(), "holds no .ksr files"};
    }
    return files;
}

std::vector<fs::path> read_track_folders(const std::vector<std::string>& folders) {
    std::vector<fs::path> paths;
    for (const std::string& folder : folders) {
        paths.push_back(to_path(folder));
        if (std::error_code ignored; !fs::is_directory(paths.back(), ignored)) {
            throw InputError{"--tracks", fmt::format("'{}' is not a folder", folder)};
        }
    }
    return paths;
}

void declare_budget_option(const Options& options, int& budget) {
    options.integer("--budget", budget, 1, static_cast<int>(budget_max),
                    "Let a replay take this many times the default work");
}

Expectations read_expectations(const std::vector<std::string>& trust, const std::vector<std::string>& rules,
                               int budget) {
    Expectations expected{.budget = static_cast<std::uint32_t>(budget)};
    for (const std::string& argument : trust) {
        const std::vector<PublicKey> keys = keys_named_by(argument);
        expected.trusted.insert(expected.trusted.end(), keys.begin(), keys.end());
    }
    for (const std::string& argument : rules) {
        expected.rules.push_back(parse_rules_hash(argument));
    }
    return expected;
}

std::string reason_with_hint(Verdict verdict, const std::string& reason) {
    return with_flags(reason) + (verdict == Verdict::over_budget ? "; --budget raises it" : "");
}

}  // namespace kartstep
