#include "tools/serve/serve_config.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/hints.hpp"
#include "codec/error.hpp"
#include "content/games.hpp"
#include "content/tracks.hpp"
#include "content/vehicles.hpp"
#include "import/text_file.hpp"
#include "import/toml_document.hpp"

namespace kartstep {
namespace {

constexpr auto config_path_keys = std::to_array<std::string_view>(
    {"key", "token_key", "replays", "track", "vehicle", "game", "materials", "admin_token_file",
     "admin_tls_cert", "admin_tls_key", "outbox", "nats_creds", "nats_ca", "nats_cert", "nats_key"});

std::string config_key_of(const Options::Declared& option) {
    std::string key = option.name.substr(2);
    std::ranges::replace(key, '-', '_');
    return key;
}

/// A value for `key`, with a path made relative to `folder`.
std::string placed_in(const std::filesystem::path& folder, std::string_view key, const TomlValue& value) {
    const std::string& text = value.as_string();
    if (text.empty()) {
        value.fail(fmt::format("'{}' must not be empty", value.key));
    }
    const bool builtin = (key == "track" && (is_generated_track(text) ||
                                             std::ranges::count(builtin_track_names(), text) != 0)) ||
                         (key == "vehicle" && builtin_vehicle(text)) || (key == "game" && builtin_game(text));
    return builtin || std::ranges::count(config_path_keys, key) == 0 ? text : (folder / text).string();
}

std::vector<std::string> as_typed(const TomlValue& value, Options::Kind kind,
                                  const std::filesystem::path& folder) {
    if (kind == Options::Kind::flag) {
        return {value.as_boolean() ? "true" : "false"};
    }
    if (kind == Options::Kind::number) {
        if (value.kind != TomlValue::Kind::number) {
            value.fail(fmt::format("'{}' must be a number", value.key));
        }
        return {value.text};
    }
    if (kind == Options::Kind::text || value.kind != TomlValue::Kind::array) {
        return {placed_in(folder, value.key, value)};
    }
    std::vector<std::string> values;
    values.reserve(value.children.size());
    for (const TomlValue& item : value.children) {
        const bool is_points = value.key == "points" && item.kind == TomlValue::Kind::number;
        values.push_back(is_points ? item.text : placed_in(folder, value.key, item));
    }
    return values;
}

std::map<std::string, std::string> named_files(const TomlValue& table, std::string_view kind,
                                               const std::filesystem::path& folder) {
    std::map<std::string, std::string> files;
    for (const TomlValue& entry : table.as_table()) {
        if (entry.key.empty() || entry.key.size() > name_bytes_max) {
            entry.fail(fmt::format("a name must have 1 to {} bytes", name_bytes_max));
        }
        files[entry.key] = placed_in(folder, kind, entry);
    }
    return files;
}

}  // namespace

ServeContent apply_serve_config(const std::filesystem::path& file, const Options& command) {
    std::map<std::string, Options::Declared> options;
    std::vector<std::string> keys{"tracks", "vehicles", "games"};
    for (const Options::Declared& option : command.declared()) {
        if (option.name != "--config") {
            options.emplace(keys.emplace_back(config_key_of(option)), option);
        }
    }
    const std::filesystem::path folder = file.parent_path();
    const TomlValue document = read_toml(file);
    ServeContent content;
    for (const TomlValue& entry : document.as_table()) {
        if (entry.key == "tracks") {
            content.tracks = named_files(entry, "track", folder);
        } else if (entry.key == "vehicles") {
            content.vehicles = named_files(entry, "vehicle", folder);
        } else if (entry.key == "games") {
            content.games = named_files(entry, "game", folder);
        } else if (const auto option = options.find(entry.key); option != options.end()) {
            const std::vector<std::string> values = as_typed(entry, option->second.kind, folder);
            try {
                command.fall_back(option->second.name, values);
            } catch (const OptionError& error) {
                entry.fail(fmt::format("{}: {}", entry.key, error.cause()));
            } catch (const InputError& error) {
                entry.fail(error.what());
            }
        } else {
            entry.fail(fmt::format("unknown key {}{}", excerpt(entry.key), hint_for(entry.key, keys)));
        }
    }
    return content;
}

}  // namespace kartstep
