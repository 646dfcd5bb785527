#include "server/fleet/server_outbox.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "base/descriptors.hpp"
#include "base/output_file.hpp"
#include "codec/error.hpp"
#include "codec/files.hpp"
#include "server/fleet/server_results.hpp"

namespace kartstep {
namespace {

constexpr std::size_t outbox_line_bytes_max = std::size_t{1} << 20;
constexpr FileKind outbox_file{.name = "a result in an outbox", .mark = "{"};

std::optional<ResultOutbox::Entry> read_outbox_entry(std::uint64_t number, const Bytes& file) {
    const auto line_end = std::ranges::find(file, '\n');
    std::string json{file.begin(), line_end};
    const std::optional<ResultKeys> keys = read_result_keys(json);
    if (line_end == file.end() || !keys) {
        return std::nullopt;
    }
    return ResultOutbox::Entry{
        number, keys->race_id, keys->track_hash, std::move(json), {line_end + 1, file.end()}};
}

}  // namespace

ResultOutbox::ResultOutbox(std::filesystem::path folder, std::uint64_t bytes_max, Log& log)
    : folder_{std::move(folder)}, bytes_max_{bytes_max}, log_{&log} {
    make_folder(folder_);
    check_writable(folder_);
    reserve_standard_descriptors();
    folder_descriptor_ = ::open(folder_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    try {
        if (::flock(folder_descriptor_, LOCK_EX | LOCK_NB) != 0) {
            throw std::system_error{errno, std::generic_category()};
        }
        take_over_files();
    } catch (const std::system_error& failure) {
        ::close(folder_descriptor_);
        throw InputError{folder_.string(), failure.code() == std::errc::operation_would_block
                                               ? "another server is using this outbox; give each its own"
                                               : "cannot be used as an outbox: " + failure.code().message()};
    }
}

ResultOutbox::~ResultOutbox() {
    ::close(folder_descriptor_);
}

void ResultOutbox::take_over_files() {
    for (const std::filesystem::directory_entry& file : std::filesystem::directory_iterator{folder_}) {
        const std::string name = file.path().filename().string();
        std::uint64_t number = 0;
        std::from_chars(name.data(), name.data() + name.size(), number);
        if (file.path() == path_of(number)) {
            statistics_.bytes += sizes_[number] = file.file_size();
        } else if (name.starts_with(".kartstep-") && name.ends_with(".tmp")) {
            // A write that was cut short.
            std::filesystem::remove(file);
        } else if (file.path().extension() != ".bad") {
            continue;
        }
        last_number_ = std::max(last_number_, number);
    }
    if (std::filesystem::is_directory(drafts())) {
        for (const std::filesystem::path& draft : std::filesystem::directory_iterator{drafts()}) {
            if (draft.extension() == ".ksr") {
                keep_draft(draft);
            }
        }
    }
    if (!sizes_.empty()) {
        log_->info("outbox_found", {{"results", sizes_.size()}, {"bytes", statistics_.bytes}});
    }
}

std::filesystem::path ResultOutbox::path_of(std::uint64_t number) const {
    return folder_ / fmt::format("{:012}.result", number);
}

bool ResultOutbox::add(std::string_view race_id, std::string_view json, const std::filesystem::path& replay) {
    bool whole = true;
    std::string content = std::string{json} + '\n';
    try {
        if (!replay.empty()) {
            content += text_of(read_file(replay, published_file_bytes_max));
        }
    } catch (const InputError& error) {
        log_->error("outbox_replay_lost", {{"race_id", race_id}, {"cause", error.what()}});
        content = with_result_keys(json, {{"replay_error", error.what()}}) + '\n';
        whole = false;
    }
    const std::uint64_t number = ++last_number_;
    std::string trouble = statistics().bytes + content.size() > bytes_max_ ? "it is beyond its limit" : "";
    bool saved = true;
    try {
        write_output(path_of(number), outbox_file, bytes_of(content));
    } catch (const InputError& error) {
        trouble = error.what();
        saved = false;
    }
    if (!trouble.empty() && !overflowed_.exchange(true)) {
        log_->error("outbox_overflowed", {{"race_id", race_id}, {"cause", trouble}});
    }
    const std::scoped_lock lock{mutex_};
    statistics_.bytes += sizes_[number] = content.size();
    statistics_.replays_lost += whole ? 0U : 1U;
    if (!saved) {
        unsaved_[number].assign(content.begin(), content.end());
    }
    return whole && saved;
}

void ResultOutbox::keep_draft(const std::filesystem::path& draft) {
    const std::filesystem::path kept = folder_ / draft.filename();
    std::error_code error;
    std::filesystem::rename(draft, kept, error);
    // If it cannot be moved, it is as safe where it is.
    if (error != std::errc::no_such_file_or_directory) {
        log_->warning("outbox_replay_kept", {{"file", (error ? draft : kept).native()}});
    }
}

void ResultOutbox::save_or_lose_unsaved() {
    std::unique_lock lock{mutex_};
    const std::map<std::uint64_t, Bytes> unsaved = std::exchange(unsaved_, {});
    lock.unlock();
    for (const auto& [number, content] : unsaved) {
        try {
            write_output(path_of(number), outbox_file, content);
        } catch (const InputError& error) {
            count_as_lost(read_outbox_entry(number, content).value_or(Entry{}).race_id, error.what());
            forget(number);
        }
    }
}

void ResultOutbox::count_as_lost(std::string_view race_id, std::string_view cause) {
    log_->error("outbox_result_lost", {{"race_id", race_id}, {"cause", cause}});
    const std::scoped_lock lock{mutex_};
    ++statistics_.results_lost;
}

std::optional<ResultOutbox::Entry> ResultOutbox::oldest() {
    constexpr std::size_t file_bytes_max = outbox_line_bytes_max + published_file_bytes_max;
    while (true) {
        std::unique_lock lock{mutex_};
        if (sizes_.empty()) {
            return std::nullopt;
        }
        const auto [number, size] = *sizes_.begin();
        if (const auto unsaved = unsaved_.find(number); unsaved != unsaved_.end()) {
            return read_outbox_entry(number, unsaved->second);
        }
        lock.unlock();

        const std::filesystem::path path = path_of(number);
        std::error_code error;
        if (size <= file_bytes_max && (std::filesystem::exists(path, error) || error)) {
            if (std::optional<Entry> entry = read_outbox_entry(number, read_file(path, file_bytes_max))) {
                return entry;
            }
        }
        std::filesystem::rename(path, std::filesystem::path{path}.replace_extension(".bad"), error);
        count_as_lost("", path.string() + " is damaged or gone");
        forget(number);
    }
}

void ResultOutbox::remove_published(const Entry& entry) {
    // If it stays, the next run publishes it again, which consumers allow for.
    std::error_code ignored;
    std::filesystem::remove(path_of(entry.number), ignored);
    forget(entry.number);
    const std::scoped_lock lock{mutex_};
    ++statistics_.results_published;
}

void ResultOutbox::forget(std::uint64_t number) {
    const std::scoped_lock lock{mutex_};
    statistics_.bytes -= sizes_.extract(number).mapped();
    unsaved_.erase(number);
}

bool ResultOutbox::is_nearly_full() const {
    return statistics().bytes >= bytes_max_ - bytes_max_ / 5;
}

OutboxStatistics ResultOutbox::statistics() const {
    const std::scoped_lock lock{mutex_};
    OutboxStatistics now = statistics_;
    now.results = sizes_.size();
    return now;
}

}  // namespace kartstep
