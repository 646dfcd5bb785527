#include "leaderboard/ledger_file.hpp"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <nlohmann/json.hpp>
#include <system_error>

#include "base/output_file.hpp"
#include "base/paths.hpp"
#include "base/stdio_file.hpp"
#include "codec/text.hpp"
#include "leaderboard/ledger.hpp"

namespace kartstep {
namespace {

namespace fs = std::filesystem;

/// Release 1's ledger is this line, and then a line of JSON for each run.
constexpr std::string_view lines_heading = R"({"kartstep_ledger":1})";

DatabaseKind ledger_kind() {
    return {.name = "a ledger", .application_id = 0x4b53'4c47, .schema = std::string{ledger_schema}};
}

File open_locked(const fs::path& path, FileMode mode) {
    File file = open_file(path, mode);
    if (!file || !lock_file(file.get(), IfLocked::wait)) {
        throw InputError{path_text(path), "cannot be opened: " + std::generic_category().message(errno)};
    }
    return file;
}

/// A file of its own, since the ledger's lock would go with the file that is replaced.
class MigrationLock {
public:
    explicit MigrationLock(fs::path path)
        : path_{std::move(path)}, file_{open_locked(path_, FileMode::append)} {}
    MigrationLock(const MigrationLock&) = delete;
    MigrationLock& operator=(const MigrationLock&) = delete;
    ~MigrationLock() {
        file_.reset();
        std::error_code in_use;
        fs::remove(path_, in_use);
    }

private:
    fs::path path_;
    File file_;
};

bool is_of_lines(const fs::path& path) {
    const File file = open_file(path, FileMode::read);
    std::string start(lines_heading.size(), '\0');
    return file && std::fread(start.data(), start.size(), 1, file.get()) == 1 && start == lines_heading;
}

std::optional<Submission> parse_submission(std::string_view line) {
    try {
        const nlohmann::json json = nlohmann::json::parse(line);
        const auto text = [&](const char* key) { return json.at(key).get<std::string>(); };
        const bool witnessed = json.at("witnessed").get<bool>();
        // A line does not say whether it was rankable, so it keeps its claim unless it shows an objection.
        return Submission{.fingerprint = text("fingerprint"),
                          .driver = text("driver"),
                          .witnessed = witnessed,
                          .rankable = witnessed && !text("player_id").empty(),
                          .name = text("name"),
                          .player_id = text("player_id"),
                          .race_id = text("race_id"),
                          .file = text("file")};
    } catch (const nlohmann::json::exception&) {
        return std::nullopt;
    }
}

/// Empty at the end of the file.
ByteView read_piece(std::FILE* file, const fs::path& path, Bytes& buffer) {
    buffer.resize(std::size_t{1} << 16);
    buffer.resize(std::fread(buffer.data(), 1, buffer.size(), file));
    if (std::ferror(file) != 0) {
        throw InputError{path_text(path), "cannot be read: " + std::generic_category().message(errno)};
    }
    return buffer;
}

void enter_lines(std::FILE* file, const fs::path& path, Ledger ledger) {
    std::size_t number = 0;
    const auto enter = [&](std::string_view line) {
        ++number;
        const std::optional<Submission> submission = parse_submission(line);
        if (submission) {
            ledger.enter(*submission);
        }
        return submission || trimmed(line).empty() || trimmed(line) == lines_heading;
    };
    std::string line;
    for (Bytes buffer; !read_piece(file, path, buffer).empty();) {
        for (const char letter : text_of(buffer)) {
            if (letter != '\n') {
                line += letter;
            } else if (!enter(std::exchange(line, {}))) {
                throw InputError{fmt::format("{}:{}", path_text(path), number), "is not a line of a ledger"};
            }
        }
    }
    // If the last write was cut short, that run's verdict was never printed.
    enter(line);
}

fs::path with_suffix(fs::path path, const std::string& suffix) {
    return path += to_path(suffix);
}

fs::path keep_original(std::FILE* file, const fs::path& path) {
    fs::path kept = with_suffix(path, ".v1");
    for (int number = 2; exists(kept); ++number) {
        kept = with_suffix(path, fmt::format(".v1.{}", number));
    }
    Bytes buffer;
    if (std::fseek(file, 0, SEEK_SET) != 0) {
        throw InputError{path_text(path), "cannot be read again"};
    }
    write_output(kept, {.name = "a ledger", .mark = lines_heading},
                 [&] { return read_piece(file, path, buffer); });
    return kept;
}

/// The name holds the old ledger until the new one is whole. Returns where the old one is then.
fs::path migrate(const fs::path& path) {
    const fs::path draft = with_suffix(path, ".migrating");
    fs::path kept;
    try {
        // What an attempt that was killed has left.
        fs::remove(draft);
        fs::remove(with_suffix(draft, "-journal"));
        const File lines = open_locked(path, FileMode::read);
        Database database{draft, ledger_kind()};
        database.write([&] { enter_lines(lines.get(), path, Ledger{database}); });
        kept = keep_original(lines.get(), path);
    } catch (const InputError&) {
        fs::remove(draft);
        throw;
    }
    for (const fs::path& copy : {kept, draft}) {
        fs::permissions(copy, fs::status(path).permissions());
    }
    fs::rename(draft, path);
    sync_folder(path.parent_path());
    return kept;
}

}  // namespace

Database open_ledger_file(const std::optional<fs::path>& path, std::vector<std::string>& notes) {
    if (std::error_code ignored; path && (path->empty() || fs::is_other(*path, ignored))) {
        throw OptionError{"ledger", "needs the name of an ordinary file"};
    }
    if (path && is_of_lines(*path)) {
        const fs::path file = fs::canonical(*path);
        const MigrationLock lock{with_suffix(file, ".lock")};
        if (is_of_lines(file)) {
            notes.push_back(fmt::format("{} is now a database; release 1's ledger is kept as {}",
                                        printable(path_text(*path)), printable(path_text(migrate(file)))));
        }
    }
    return {path.value_or(fs::path{}), ledger_kind()};
}

}  // namespace kartstep
