#include "server/host/replay_store.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <mutex>
#include <optional>
#include <system_error>
#include <utility>

#include "base/descriptors.hpp"
#include "base/output_file.hpp"
#include "codec/error.hpp"
#include "content/tracks.hpp"
#include "replay/preparation.hpp"

namespace kartstep {
namespace {

constexpr const char* disk_too_slow = "the disk fell too far behind";

/// Opens the file for one action, which returns false and sets `errno` if it fails.
template <class Action>
std::error_code with_open_file(const std::filesystem::path& path, int flags, const Action& action) {
    reserve_standard_descriptors();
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

/// A running race's replay so far, for as long as it fits in what all such copies may take.
class ReplayCopy {
public:
    explicit ReplayCopy(std::shared_ptr<std::atomic<std::size_t>> total) : total_{std::move(total)} {}
    ReplayCopy(const ReplayCopy&) = delete;
    ReplayCopy& operator=(const ReplayCopy&) = delete;
    ~ReplayCopy() { *total_ -= size(); }

    void add(ByteView more) {
        if (!bytes_ || *total_ + more.size() > ReplayStore::copied_bytes_max) {
            *total_ -= size();
            bytes_.reset();
            return;
        }
        *total_ += more.size();
        bytes_->insert(bytes_->end(), more.begin(), more.end());
    }

    [[nodiscard]] const std::optional<Bytes>& bytes() const { return bytes_; }

private:
    [[nodiscard]] std::size_t size() const { return bytes_ ? bytes_->size() : 0; }

    std::shared_ptr<std::atomic<std::size_t>> total_;
    std::optional<Bytes> bytes_{std::in_place};
};

}  // namespace

struct ReplayStore::File {
    File(const Race& race, std::shared_ptr<std::atomic<std::size_t>> copied_bytes)
        : track{race.shared_track(), race.setup().track_hash}, copy{std::move(copied_bytes)} {}

    [[nodiscard]] SavedReplay state() {
        const std::scoped_lock lock{mutex};
        return saved;
    }

    std::mutex mutex;  ///< For `saved.error`; never held across a write.
    SavedReplay saved;
    LoadedTrack track;
    // The appender's own, and after the last chunk the syncer's.
    bool created = false;
    ReplayCopy copy;
};

ReplayStore::ReplayStore(std::filesystem::path folder, std::size_t queued_max, Log& log)
    : folder_{std::move(folder)}, log_{&log}, syncer_{1, queued_max}, appender_{1, queued_max} {
    if (folder_.empty()) {
        return;
    }
    make_folder(folder_);
    check_writable(folder_);
    folder_mode_ = std::filesystem::status(folder_).permissions();
}

ReplayStore::Handle ReplayStore::begin(std::string_view race_id, const Race& race) const {
    auto file = std::make_shared<File>(race, copied_bytes_);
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
        file->copy.add(bytes);
        try {
            if (const std::error_code error = write(*file, bytes)) {
                fail(*file, error.message());
            }
        } catch (const std::exception& error) {
            fail(*file, error.what());
        }
    });
    if (!queued) {
        fail(*file, disk_too_slow);
    }
}

std::error_code ReplayStore::write(File& file, ByteView bytes) const {
    std::error_code error = std::exchange(file.created, true)
                                ? with_open_file(file.saved.path, O_APPEND,
                                                 [&](int opened) { return write_chunks(opened, bytes); })
                                : create(file, bytes);
    // Twice, since a folder that is being emptied may go just after it was found to be there.
    for (int tries = 0; tries < 2 && error == std::errc::no_such_file_or_directory && file.copy.bytes();
         ++tries) {
        error = create(file, *file.copy.bytes());
    }
    return error;
}

std::error_code ReplayStore::create(const File& file, ByteView bytes) const {
    if (!std::filesystem::exists(folder_)) {
        make_folder(folder_);
        std::error_code no_modes;  // As on FAT.
        std::filesystem::permissions(folder_, folder_mode_, no_modes);
        log_->warning("replay_folder_remade", {{"folder", folder_.native()}});
    }
    // Already, for the sake of a race that is killed. The replay is worth having without it.
    save_track(file);
    // Another race's file is never added to.
    return with_open_file(file.saved.path, O_CREAT | O_EXCL,
                          [&](int opened) { return write_chunks(opened, bytes); });
}

void ReplayStore::save_track(const File& file) const {
    const std::filesystem::path path = folder_ / track_file_name(file.track.hash);
    try {
        if (!std::filesystem::exists(path) && !builtin_track(file.track.hash)) {
            write_output(path, baked_track_file, encode_track(file.track.track->data()));
        }
    } catch (const std::exception& error) {
        log_->error("track_not_saved", {{"file", path.native()}, {"cause", std::string_view{error.what()}}});
    }
}

void ReplayStore::sync(File& file) {
    try {
        // Writing nothing brings back a file that has gone since its last chunk.
        std::error_code error = write(file, {});
        if (!error) {
            error =
                with_open_file(file.saved.path, O_APPEND, [](int opened) { return ::fsync(opened) == 0; });
        }
        if (error) {
            fail(file, error.message());
            return;
        }
        save_track(file);
        sync_folder(folder_);
    } catch (const std::exception& error) {
        fail(file, error.what());
    }
}

void ReplayStore::end(const Handle& file, const OnSaved& on_saved) {
    const auto save = [this, file, on_saved] {
        if (!folder_.empty() && file->state().error.empty()) {
            sync(*file);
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
    const bool queued = appender_.offer([this, save, give_up] {
        if (!syncer_.offer(save)) {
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
