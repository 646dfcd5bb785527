#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "base/bytes.hpp"
#include "server/host/log.hpp"
#include "server/host/metrics.hpp"

namespace kartstep {

/// Results that wait on the disk for the broker, oldest first. Each is a file `NUMBER.result`: a line of
/// JSON, then the replay's bytes. One thread may add while another takes.
class ResultOutbox {
public:
    struct Entry {
        std::uint64_t number = 0;
        std::string race_id;
        std::string track_hash;
        std::string json;
        Bytes replay;  ///< Empty if there is none.
    };

    /// Makes the folder, locks it, and takes over what an earlier run left there. Throws `InputError`.
    ResultOutbox(std::filesystem::path folder, std::uint64_t bytes_max, Log& log);
    ResultOutbox(const ResultOutbox&) = delete;
    ResultOutbox& operator=(const ResultOutbox&) = delete;
    ~ResultOutbox();

    /// Where a server that keeps no replays records them. Those of a killed run are kept at the start.
    [[nodiscard]] std::filesystem::path drafts() const { return folder_ / "recording"; }
    [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

    /// Waits for the disk. `replay` is a file to copy, or empty. What the disk refuses waits in memory. False
    /// unless all of it is on the disk.
    bool add(std::string_view race_id, std::string_view json, const std::filesystem::path& replay);
    /// Moves a draft that no result carries, if it exists, to the folder itself, where its track is.
    void keep_draft(const std::filesystem::path& draft);
    /// At the end: results that wait in memory get a last try at the disk, and are otherwise lost.
    void save_or_lose_unsaved();
    void count_as_lost(std::string_view race_id, std::string_view cause);

    /// Empty if none waits. A damaged file is renamed to `NUMBER.bad` and skipped. Throws `InputError` if a
    /// file cannot be read for now.
    [[nodiscard]] std::optional<Entry> oldest();
    void remove_published(const Entry& entry);

    /// Four fifths are used. The rest is for the races that are running.
    [[nodiscard]] bool is_nearly_full() const;
    /// A result has gone beyond the limit, or the disk has refused one. It was kept, but races must stop.
    [[nodiscard]] bool has_overflowed() const { return overflowed_; }
    [[nodiscard]] OutboxStatistics statistics() const;

private:
    void take_over_files();
    [[nodiscard]] std::filesystem::path path_of(std::uint64_t number) const;
    void forget(std::uint64_t number);

    std::filesystem::path folder_;
    std::uint64_t bytes_max_;
    Log* log_;
    int folder_descriptor_ = -1;  ///< Holds the lock.
    std::uint64_t last_number_ = 0;
    std::atomic<bool> overflowed_ = false;

    mutable std::mutex mutex_;                      ///< For what follows; never held across the disk.
    std::map<std::uint64_t, std::uint64_t> sizes_;  ///< In bytes, by number.
    std::map<std::uint64_t, Bytes> unsaved_;        ///< Those that the disk refused.
    OutboxStatistics statistics_;
};

}  // namespace kartstep
