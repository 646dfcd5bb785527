#include "base/output_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <random>
#include <system_error>
#include <utility>

#ifndef _WIN32
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

#include "base/descriptors.hpp"
#include "base/input_error.hpp"
#include "base/paths.hpp"
#include "base/stdio_file.hpp"

namespace kartstep {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() {
    return {errno, std::generic_category()};
}

void throw_if_unwritten(const fs::path& path, std::error_code error) {
    if (error) {
        throw InputError{path_text(path), "cannot be written: " + error.message()};
    }
}

fs::path folder_of(const fs::path& path) {
    return path.has_parent_path() ? path.parent_path() : ".";
}

#ifdef _WIN32

std::error_code flush_names(const fs::path& /*folder*/) {
    return {};  // Windows has no call for it.
}

File open_draft(const fs::path& draft, const fs::path& /*replaced*/, bool /*is_private*/) {
    return open_file(draft, FileMode::create);
}

/// MinGW's `weakly_canonical` follows no link, and would spoil the name of a network share.
fs::path target_of(const fs::path& path) {
    return path;
}

#else

std::error_code flush_names(const fs::path& folder) {
    reserve_standard_descriptors();
    const int descriptor = open(folder.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        // A drop box may be written to but not opened.
        return errno == EACCES ? std::error_code{} : last_error();
    }
    // Some network folders have no disk to wait for.
    const std::error_code error =
        fsync(descriptor) == 0 || errno == EINVAL ? std::error_code{} : last_error();
    close(descriptor);
    return error;
}

/// With the owner and the mode of the file that it will replace, if there is one.
File open_draft(const fs::path& draft, const fs::path& replaced, bool is_private) {
    reserve_standard_descriptors();
    struct stat old{};
    const bool replaces = stat(replaced.c_str(), &old) == 0;
    // Private from the start: whoever opened it before a later chmod could go on reading.
    const int descriptor =
        open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, is_private || replaces ? 0600 : 0666);
    if (descriptor >= 0 && replaces) {
        const bool same_group = fchown(descriptor, old.st_uid, old.st_gid) == 0 ||
                                fchown(descriptor, static_cast<uid_t>(-1), old.st_gid) == 0;
        // What the old group was allowed must not pass to another.
        fchmod(descriptor, old.st_mode & (is_private ? 0700U : same_group ? 0777U : 0707U));
    }
    return File{descriptor < 0 ? nullptr : fdopen(descriptor, "wb")};
}

/// Through any symbolic link, so that the link survives.
fs::path target_of(const fs::path& path) {
    std::error_code error;
    fs::path target = fs::weakly_canonical(path, error);
    throw_if_unwritten(path, error);
    return target;
}

#endif

PieceSource in_one_piece(ByteView bytes) {
    return [bytes]() mutable { return std::exchange(bytes, {}); };
}

std::error_code write_pieces(const File& file, const PieceSource& next_piece) {
    if (!file) {
        return last_error();
    }
    for (ByteView piece = next_piece(); !piece.empty(); piece = next_piece()) {
        if (std::fwrite(piece.data(), piece.size(), 1, file.get()) != 1) {
            return last_error();
        }
    }
    return flush_to_disk(file.get()) ? std::error_code{} : last_error();
}

/// A new file under a name of its own, which is removed unless it has been renamed.
class Draft {
public:
    explicit Draft(const fs::path& folder)
        : path_{folder / to_path(fmt::format(".kartstep-{:08x}.tmp", std::random_device{}()))} {}
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ~Draft() {
        std::error_code ignored;
        fs::remove(path_, ignored);
    }

    [[nodiscard]] const fs::path& path() const { return path_; }

private:
    fs::path path_;
};

Bytes read_start(const fs::path& path, std::size_t bytes_max) {
    const File file = open_file(path, FileMode::read);
    if (!file) {
        const std::string cause = last_error().message();
        throw InputError{path_text(path), "was left as it is, because it cannot be read: " + cause};
    }
    Bytes start(bytes_max);
    start.resize(std::fread(start.data(), 1, start.size(), file.get()));
    return start;
}

bool already_holds(const fs::path& path, ByteView bytes) {
    std::error_code unknown;
    return fs::file_size(path, unknown) == bytes.size() &&
           std::ranges::equal(read_start(path, bytes.size()), bytes);
}

void check_replaceable(const fs::path& path, const FileKind& kind) {
    std::error_code ignored;
    if (!path.has_filename() || fs::is_directory(path, ignored)) {
        throw InputError{path.empty() ? "''" : path_text(path),
                         "cannot be written: it is not the name of a file"};
    }
    if (kind.mark.empty() || !fs::is_regular_file(path, ignored) || fs::file_size(path, ignored) == 0) {
        return;
    }
    const Bytes start = read_start(path, kind.mark_offset + kind.mark.size());
    const bool same_kind =
        start.size() > kind.mark_offset && text_of(start).substr(kind.mark_offset) == kind.mark;
    const std::string reason = !same_kind                       ? fmt::format("is not {}", kind.name)
                               : kind.reason_to_keep != nullptr ? std::string{kind.reason_to_keep(path)}
                                                                : "";
    if (!reason.empty()) {
        throw InputError{path_text(path),
                         fmt::format("exists and {}, so it was left as it is; give another name", reason)};
    }
}

bool is_device_or_pipe(const fs::path& path) {
    std::error_code ignored;
    return fs::is_other(path, ignored);
}

void replace(const fs::path& path, bool is_private, const PieceSource& next_piece) {
    if (is_device_or_pipe(path)) {
        throw_if_unwritten(path, write_pieces(open_file(path, FileMode::overwrite), next_piece));
        return;
    }
    const fs::path target = target_of(path);
    const Draft draft{folder_of(target)};
    std::error_code error = write_pieces(open_draft(draft.path(), target, is_private), next_piece);
    if (!error) {
        fs::rename(draft.path(), target, error);
    }
    throw_if_unwritten(path, error ? error : flush_names(folder_of(target)));
}

std::error_code try_writing_in(const fs::path& folder) {
    const Draft draft{folder};
    return open_file(draft.path(), FileMode::create) ? std::error_code{} : last_error();
}

}  // namespace

void check_output(const fs::path& path, const FileKind& kind) {
    check_replaceable(path, kind);
    if (!is_device_or_pipe(path)) {
        const std::error_code error = try_writing_in(folder_of(target_of(path)));
        if (error == std::errc::no_such_file_or_directory) {
            throw InputError{path_text(path), "cannot be written: its folder does not exist"};
        }
        throw_if_unwritten(path, error);
    }
}

void write_output(const fs::path& path, const FileKind& kind, ByteView bytes) {
    if (kind.reason_to_keep == nullptr || !already_holds(path, bytes)) {
        check_replaceable(path, kind);
    }
    replace(path, kind.is_private, in_one_piece(bytes));
}

void write_output(const fs::path& path, const FileKind& kind, const PieceSource& next_piece) {
    check_replaceable(path, kind);
    replace(path, kind.is_private, next_piece);
}

void create_private_file(const fs::path& path, ByteView bytes) {
    std::error_code error;
    {
        const Draft draft{folder_of(path)};
        throw_if_unwritten(path, write_pieces(open_draft(draft.path(), {}, true), in_one_piece(bytes)));
        // Unlike renaming, linking fails if the name is taken.
        fs::create_hard_link(draft.path(), path, error);
        if (std::error_code ignored; error && fs::exists(fs::symlink_status(path, ignored))) {
            throw InputError{path_text(path), "exists already, and was left as it is"};
        }
        if (error) {
            fs::rename(draft.path(), path, error);  // FAT and some network folders have no links.
        }
    }
    throw_if_unwritten(path, error ? error : flush_names(folder_of(path)));
}

void make_folder(const fs::path& folder) {
    std::error_code error;
    fs::path existing = fs::absolute(folder, error).lexically_normal();
    std::vector<fs::path> changed;
    for (std::error_code ignored; existing.has_relative_path() && !fs::exists(existing, ignored);) {
        existing = existing.parent_path();
        changed.push_back(existing);
    }
    if (fs::create_directories(folder, error); error) {
        throw InputError{path_text(folder), "cannot be made a folder: " + error.message()};
    }
    std::ranges::for_each(changed, sync_folder);
}

void sync_folder(const fs::path& folder) {
    throw_if_unwritten(folder, flush_names(folder.empty() ? "." : folder));
}

void check_writable(const fs::path& folder) {
    if (const std::error_code error = try_writing_in(folder)) {
        throw InputError{path_text(folder), "no file can be written in this folder: " + error.message()};
    }
}

}  // namespace kartstep
