#include "server/host/replay_store.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <mutex>
#include <system_error>

#include "codec/error.hpp"
#include "codec/files.hpp"

namespace kartstep {
namespace {

constexpr const char* disk_too_slow = "the disk fell too far behind";

/// Opens the file for one action, which returns false and sets `errno` if it fails.
template <class Action>
std::error_code with_open_file(const std::filesystem::path& path, int flags, const Action& action) {
    const int descriptor = ::open(path.c_str(), O_WRONLY | O_CLOEXEC | flags, 0666);
    if (descriptor < 0) {
        return {errno, std::generic_category()};
    }
    const int cause = action(descriptor) ? 0 : errno;
    const bool closed = ::close(descriptor) == 0;
    return {cause == 0 && !closed ? errno : cause, std::generic_category()};
}

bool write_chunks(int descriptor, ByteView bytes) {
    while (!bytes.empty()) {
        const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
        if (written >= 0) {
            bytes = bytes.subspan(static_cast<std::size_t>(written));
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

}  // namespace

struct ReplayStore::File {
    [[nodiscard]] SavedReplay state() {
        const std::scoped_lock lock{mutex};
        return saved;
    }

    std::mutex mutex;  ///< For `saved.error`; never held across a write.
    SavedReplay saved;
    bool created = false;  ///< The appender's own.
};

ReplayStore::ReplayStore(std::filesystem::path folder, std::size_t queued_max, Log& log)
    : folder_{std::move(folder)}, log_{&log}, syncer_{1, queued_max}, appender_{1, queued_max} {
    if (folder_.empty()) {
        return;
    }
    std::error_code error;
    std::filesystem::create_directories(folder_, error);
    if (error) {
        throw InputError{folder_.string(), "cannot make the folder for replays: " + error.message()};
    }
    check_writable(folder_);
}

ReplayStore::Handle ReplayStore::begin(std::string_view race_id) const {
    auto file = std::make_shared<File>();
    if (!folder_.empty()) {
        file->saved.path = folder_ / (std::string{race_id} + ".ksr");
    }
    return file;
}

void ReplayStore::append(const Handle& file, Bytes chunks) {
    if (folder_.empty() || chunks.empty()) {
        return;
    }
    const bool queued = appender_.offer([this, file, bytes = std::move(chunks)] {
        if (!file->state().error.empty()) {
            return;
        }
        // Another race's file is never added to, and one that was moved away is not begun again.
        const int flags = std::exchange(file->created, true) ? O_APPEND : O_CREAT | O_EXCL;
        const auto write = [&](int descriptor) { return write_chunks(descriptor, bytes); };
        if (const std::error_code error = with_open_file(file->saved.path, flags, write)) {
            fail(*file, error.message());
        }
    });
    if (!queued) {
        fail(*file, disk_too_slow);
    }
}

void ReplayStore::end(const Handle& file, const OnSaved& on_saved) {
    const auto sync = [this, file, on_saved] {
        if (!folder_.empty() && file->state().error.empty()) {
            const auto flush = [](int descriptor) { return ::fsync(descriptor) == 0; };
            if (const std::error_code error = with_open_file(file->saved.path, O_APPEND, flush)) {
                fail(*file, error.message());
            }
        }
        on_saved(file->state());
    };
    const auto give_up = [this, file, on_saved] {
        if (!folder_.empty()) {
            fail(*file, disk_too_slow);
        }
        on_saved(file->state());
    };
    // By way of the appender, so as to follow the file's last chunk.
    const bool queued = appender_.offer([this, sync, give_up] {
        if (!syncer_.offer(sync)) {
            give_up();
        }
    });
    if (!queued) {
        give_up();
    }
}

void ReplayStore::finish() {
    appender_.finish();
    syncer_.finish();
}

void ReplayStore::fail(File& file, std::string cause) {
    const std::scoped_lock lock{file.mutex};
    if (file.saved.error.empty()) {
        ++errors_;
        log_->error("replay_failed", {{"file", file.saved.path.native()}, {"cause", cause}});
        file.saved.error = std::move(cause);
    }
}

}  // namespace kartstep
