#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "base/bytes.hpp"
#include "server/host/log.hpp"
#include "server/host/workers.hpp"

namespace kartstep {

/// What became of a race's replay.
struct SavedReplay {
    std::filesystem::path path;  ///< Empty if no replays are kept.
    std::string error;           ///< Why the file is missing or stops short; empty if it is whole.
};

/// Appends to the replays of running races, from threads of its own. No call waits for the disk, and no file
/// stays open between writes.
class ReplayStore {
public:
    /// One race's file, for one thread to append to.
    struct File;
    using Handle = std::shared_ptr<File>;
    using OnSaved = std::function<void(const SavedReplay&)>;

    /// Makes the folder; if that is empty, nothing is kept. Throws `InputError`.
    ReplayStore(std::filesystem::path folder, std::size_t queued_max, Log& log);

    [[nodiscard]] Handle begin(std::string_view race_id) const;
    /// After one failure the file gets nothing more, so what it holds is the start of a true replay.
    void append(const Handle& file, Bytes chunks);
    /// Calls `on_saved` once the file is on the disk or has failed: from another thread, or at once if the
    /// queue is full.
    void end(const Handle& file, const OnSaved& on_saved);
    /// Waits for everything that is queued.
    void finish();

    /// Replays that are missing or stop short.
    [[nodiscard]] std::uint64_t errors() const { return errors_; }

private:
    void fail(File& file, std::string cause);

    std::filesystem::path folder_;
    Log* log_;
    std::atomic<std::uint64_t> errors_ = 0;
    /// Syncing can take long, and must not delay the other races' chunks.
    Workers syncer_;
    Workers appender_;
};

}  // namespace kartstep
