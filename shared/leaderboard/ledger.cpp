#include "leaderboard/ledger.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <nlohmann/json.hpp>
#include <system_error>
#include <utility>

#include "base/output_file.hpp"
#include "base/paths.hpp"
#include "codec/error.hpp"
#include "codec/files.hpp"
#include "codec/text.hpp"

namespace kartstep {
namespace {

constexpr std::string_view ledger_heading = R"({"kartstep_ledger":1})";
constexpr std::size_t ledger_bytes_max = std::size_t{1} << 30;

std::optional<Submission> parse_submission(std::string_view line) {
    try {
        const nlohmann::json json = nlohmann::json::parse(line);
        const auto text = [&](const char* key) { return json.at(key).get<std::string>(); };
        const bool witnessed = json.at("witnessed").get<bool>();
        // A line that does not say keeps its claim, unless it shows an objection itself.
        const bool rankable = json.value("rankable", witnessed && !text("player_id").empty());
        return Submission{.fingerprint = text("fingerprint"),
                          .driver = text("driver"),
                          .witnessed = witnessed,
                          .rankable = rankable,
                          .name = text("name"),
                          .player_id = text("player_id"),
                          .race_id = text("race_id"),
                          .file = text("file")};
    } catch (const nlohmann::json::exception&) {
        return std::nullopt;
    }
}

/// Whether it takes a path from a run that came earlier.
bool outranks(const Submission& later, const Submission& earlier) {
    return std::pair{later.rankable, later.witnessed} > std::pair{earlier.rankable, earlier.witnessed};
}

}  // namespace

Json submission_json(const Submission& submission) {
    Json json;
    json.set("name", submission.name)
        .set("player_id", submission.player_id)
        .set("race_id", submission.race_id)
        .set("file", submission.file)
        .set("witnessed", submission.witnessed);
    return json;
}

Ledger::Ledger(const std::optional<std::filesystem::path>& path) : path_{path.value_or("")} {
    if (!path) {
        return;
    }
    if (std::error_code ignored; path_.empty() || std::filesystem::is_other(path_, ignored)) {
        throw OptionError{"ledger", "needs the name of an ordinary file"};
    }
    file_ = open_file(path_, FileMode::append);
    check(file_ && lock_file(file_.get(), IfLocked::wait));
    load();
}

void Ledger::load() {
    const Bytes content = read_file(path_, ledger_bytes_max);
    std::string_view rest = text_of(content);
    if (rest.empty()) {
        append(std::string{ledger_heading});
        sync_folder(path_.parent_path());
        return;
    }
    if (!rest.starts_with(ledger_heading)) {
        throw InputError{path_text(path_), "is not a ledger of version 1, and was left as it is"};
    }
    for (std::size_t number = 1; !rest.empty(); ++number) {
        const std::size_t end = rest.find('\n');
        const bool unended = end == std::string_view::npos;
        const std::string_view line = trimmed(rest.substr(0, end));
        if (const std::optional<Submission> submission = parse_submission(line)) {
            keep(*submission);
        } else if (!line.empty() && line != ledger_heading) {
            if (!unended || number == 1) {
                throw InputError{fmt::format("{}:{}", path_text(path_), number), "is not a line of a ledger"};
            }
            // A write was cut short, so that run's verdict was never printed.
            check(truncate_file(file_.get(), static_cast<std::int64_t>(content.size() - rest.size())));
            return;
        }
        if (unended) {
            append({});
            return;
        }
        rest.remove_prefix(end + 1);
    }
}

std::optional<Submission> Ledger::original_of(const Submission& submission) const {
    const auto found = first_.find(submission.fingerprint);
    if (found == first_.end() || found->second.driver == submission.driver ||
        outranks(submission, found->second)) {
        return std::nullopt;
    }
    return found->second;
}

void Ledger::add(const Submission& submission) {
    if (keep(submission) && file_) {
        append(submission_json(submission)
                   .set("rankable", submission.rankable)
                   .set("fingerprint", submission.fingerprint)
                   .set("driver", submission.driver)
                   .text());
    }
}

void Ledger::sync() {
    check(!file_ || flush_to_disk(file_.get()));
}

bool Ledger::keep(const Submission& submission) {
    const auto [entry, is_new] = first_.try_emplace(submission.fingerprint, submission);
    const bool replaces = outranks(submission, entry->second);
    if (replaces) {
        entry->second = submission;
    }
    return is_new || replaces;
}

void Ledger::append(const std::string& line) {
    check(std::fputs((line + '\n').c_str(), file_.get()) >= 0 && std::fflush(file_.get()) == 0);
}

void Ledger::check(bool succeeded) const {
    if (!succeeded) {
        const std::error_code cause{errno, std::generic_category()};
        throw InputError{path_text(path_), "cannot be written: " + cause.message()};
    }
}

}  // namespace kartstep
