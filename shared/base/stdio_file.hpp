#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>

// What C's files need from each system. A call that fails leaves its cause in `errno`.

namespace kartstep {

struct FileCloser {
    void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, FileCloser>;

enum class FileMode : std::uint8_t {
    read,
    overwrite,
    create,  ///< Fails if the name is taken.
    append,  ///< Reads too, and makes the file if there is none.
};

/// Binary, and closed to child processes. Null if it fails.
[[nodiscard]] File open_file(const std::filesystem::path& path, FileMode mode);

/// Waits for the disk, if there is one behind the file.
[[nodiscard]] bool flush_to_disk(std::FILE* file);

[[nodiscard]] bool truncate_file(std::FILE* file, std::int64_t bytes);

/// As `ftell`, whose `long` has 32 bits on Windows.
[[nodiscard]] std::int64_t file_position(std::FILE* file);

enum class IfLocked : std::uint8_t { wait, fail };

/// Holds the file until it is closed, against those who also lock it. `EWOULDBLOCK` says that another does.
[[nodiscard]] bool lock_file(std::FILE* file, IfLocked if_locked);

[[nodiscard]] bool is_terminal(std::FILE* file);

}  // namespace kartstep
