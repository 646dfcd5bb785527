// paths.hpp and stdio_file.hpp, everywhere but on Windows.
#ifndef _WIN32

#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "base/descriptors.hpp"
#include "base/paths.hpp"
#include "base/stdio_file.hpp"

namespace kartstep {

std::filesystem::path to_path(std::string_view text) {
    return text;
}

std::string path_text(const std::filesystem::path& path) {
    return path.native();
}

std::filesystem::path path_in_variable(const char* name) {
    const char* const value = std::getenv(name);
    return value != nullptr ? value : "";
}

File open_file(const std::filesystem::path& path, FileMode mode) {
    const char* const letters = mode == FileMode::read        ? "rbe"
                                : mode == FileMode::overwrite ? "wbe"
                                : mode == FileMode::create    ? "wbxe"
                                                              : "a+be";
    reserve_standard_descriptors();
    return File{std::fopen(path.c_str(), letters)};
}

bool flush_to_disk(std::FILE* file) {
    // A pipe, a terminal and some network folders have no disk to wait for, and say so with EINVAL.
    return std::fflush(file) == 0 && (fsync(fileno(file)) == 0 || errno == EINVAL);
}

bool truncate_file(std::FILE* file, std::int64_t bytes) {
    return ftruncate(fileno(file), static_cast<off_t>(bytes)) == 0;
}

std::int64_t file_position(std::FILE* file) {
    return ftello(file);
}

bool lock_file(std::FILE* file, IfLocked if_locked) {
    return flock(fileno(file), if_locked == IfLocked::wait ? LOCK_EX : LOCK_EX | LOCK_NB) == 0;
}

bool is_terminal(std::FILE* file) {
    return isatty(fileno(file)) != 0;
}

}  // namespace kartstep

#endif
