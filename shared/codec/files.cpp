#include "codec/files.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>
#include <system_error>
#include <utility>

#ifdef _WIN32
#include <io.h>
#else
#include <fcntl.h>
#include <unistd.h>
#endif

#include "codec/error.hpp"
#include "codec/streamed_file.hpp"

namespace kartstep {
namespace {

struct FileCloser {
    void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, FileCloser>;

std::error_code last_error() {
    return {errno, std::generic_category()};
}

bool flush_to_disk(std::FILE* file) {
#ifdef _WIN32
    return std::fflush(file) == 0 && _commit(_fileno(file)) == 0;
#else
    // A pipe or a terminal has no disk behind it, and says so with EINVAL.
    return std::fflush(file) == 0 && (fsync(fileno(file)) == 0 || errno == EINVAL);
#endif
}

File open_new_private(const std::filesystem::path& path) {
#ifdef _WIN32
    return File{std::fopen(path.string().c_str(), "wbx")};
#else
    // Private from the start: whoever opened it before a later chmod could go on reading.
    const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    return File{descriptor < 0 ? nullptr : fdopen(descriptor, "wb")};
#endif
}

PieceSource in_one_piece(ByteView bytes) {
    return [bytes]() mutable { return std::exchange(bytes, {}); };
}

std::error_code write_opened(const File& file, const PieceSource& pieces) {
    if (!file) {
        return last_error();
    }
    for (ByteView piece = pieces(); !piece.empty(); piece = pieces()) {
        if (std::fwrite(piece.data(), piece.size(), 1, file.get()) != 1) {
            return last_error();
        }
    }
    return flush_to_disk(file.get()) ? std::error_code{} : last_error();
}

std::error_code write_directly(const std::filesystem::path& path, const char* mode,
                               const PieceSource& pieces) {
    return write_opened(File{std::fopen(path.string().c_str(), mode)}, pieces);
}

std::filesystem::path draft_in(const std::filesystem::path& folder) {
    return folder / fmt::format(".kartstep-{:08x}.tmp", std::random_device{}());
}

enum class Readers : std::uint8_t { usual, owner };

std::error_code write_and_rename(const std::filesystem::path& path, const PieceSource& pieces,
                                 Readers readers) {
    std::error_code error;
    // Through any symbolic link, so that the link survives.
    const std::filesystem::path target = std::filesystem::weakly_canonical(path, error);
    if (error) {
        return error;
    }
    const std::filesystem::path draft = draft_in(target.parent_path());
    error = readers == Readers::owner ? write_opened(open_new_private(draft), pieces)
                                      : write_directly(draft, "wbx", pieces);
    if (!error) {
        std::filesystem::rename(draft, target, error);
    }
    if (error) {
        std::error_code ignored;
        std::filesystem::remove(draft, ignored);
    }
    return error;
}

void replace_file(const std::filesystem::path& path, const PieceSource& pieces, Readers readers) {
    std::error_code error;
    // A device or a pipe must be written to, not replaced.
    const bool special = std::filesystem::is_other(path, error);
    error = special ? write_directly(path, "wb", pieces) : write_and_rename(path, pieces, readers);
    if (error) {
        throw InputError{path.string(), "cannot be written: " + error.message()};
    }
}

}  // namespace

Bytes read_file(const std::filesystem::path& path, std::size_t bytes_max) {
    const auto refuse_above_limit = [&](std::uintmax_t size) {
        if (size > bytes_max) {
            throw InputError{path.string(), fmt::format("is larger than the limit of {} bytes", bytes_max)};
        }
    };
    const File file{std::fopen(path.string().c_str(), "rb")};
    if (!file) {
        throw InputError{path.string(), "cannot be read: " + last_error().message()};
    }
    std::error_code unknown_size;
    const std::uintmax_t size = std::filesystem::file_size(path, unknown_size);
    refuse_above_limit(unknown_size ? 0 : size);

    Bytes bytes(unknown_size ? 1U << 16 : static_cast<std::size_t>(size) + 1);
    std::size_t used = 0;
    while ((used += std::fread(bytes.data() + used, 1, bytes.size() - used, file.get())) == bytes.size()) {
        refuse_above_limit(used);
        bytes.resize(used + (1U << 16));
    }
    if (std::ferror(file.get()) != 0) {
        throw InputError{path.string(), "cannot be read: " + last_error().message()};
    }
    refuse_above_limit(used);
    bytes.resize(used);
    return bytes;
}

void write_file(const std::filesystem::path& path, ByteView bytes) {
    replace_file(path, in_one_piece(bytes), Readers::usual);
}

void write_file_in_pieces(const std::filesystem::path& path, const PieceSource& next_piece) {
    replace_file(path, next_piece, Readers::usual);
}

void write_private_file(const std::filesystem::path& path, ByteView bytes) {
    replace_file(path, in_one_piece(bytes), Readers::owner);
}

void create_private_file(const std::filesystem::path& path, ByteView bytes) {
    File file = open_new_private(path);
    const std::error_code error = write_opened(file, in_one_piece(bytes));
    if (!error) {
        return;
    }
    if (file) {
        file.reset();
        std::error_code ignored;
        std::filesystem::remove(path, ignored);
    }
    throw InputError{path.string(), error == std::errc::file_exists
                                        ? "exists already, and was left as it is"
                                        : "cannot be written: " + error.message()};
}

void check_writable(const std::filesystem::path& folder) {
    const std::filesystem::path draft = draft_in(folder);
    const std::error_code error = write_directly(draft, "wbx", in_one_piece({}));
    std::error_code ignored;
    std::filesystem::remove(draft, ignored);
    if (error) {
        throw InputError{folder.string(), "no file can be written in this folder: " + error.message()};
    }
}

}  // namespace kartstep
