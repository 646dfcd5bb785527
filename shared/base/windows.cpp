// paths.hpp and stdio_file.hpp on Windows.
#ifdef _WIN32

#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "base/paths.hpp"
#include "base/stdio_file.hpp"

namespace kartstep {
namespace {

HANDLE handle_of(std::FILE* file) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the C library gives a handle as an integer.
    return reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(file)));
}

int errno_for(DWORD error) {
    const std::error_condition known =
        std::system_category().default_error_condition(static_cast<int>(error));
    return known.category() == std::generic_category() ? known.value() : EIO;
}

}  // namespace

std::filesystem::path to_path(std::string_view text) {
    std::wstring wide(text.size(), L'\0');
    const int size = static_cast<int>(text.size());
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): its size follows it.
    const int units = MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size);
    wide.resize(static_cast<std::size_t>(units));
    return wide;
}

std::string path_text(const std::filesystem::path& path) {
    constexpr std::size_t bytes_per_unit_max = 3;
    const std::wstring& wide = path.native();
    std::string text(wide.size() * bytes_per_unit_max, '\0');
    const int size = WideCharToMultiByte(CP_UTF8, 0, wide.data(), static_cast<int>(wide.size()), text.data(),
                                         static_cast<int>(text.size()), nullptr, nullptr);
    text.resize(static_cast<std::size_t>(size));
    return text;
}

std::filesystem::path path_in_variable(const char* name) {
    const wchar_t* const value = _wgetenv(to_path(name).c_str());
    return value != nullptr ? value : L"";
}

File open_file(const std::filesystem::path& path, FileMode mode) {
    struct Opening {
        DWORD access;
        DWORD disposition;
        int flags;
        const char* letters;
    };
    const Opening opening = mode == FileMode::read ? Opening{GENERIC_READ, OPEN_EXISTING, _O_RDONLY, "rb"}
                            : mode == FileMode::overwrite ? Opening{GENERIC_WRITE, CREATE_ALWAYS, 0, "wb"}
                            : mode == FileMode::create
                                ? Opening{GENERIC_WRITE, CREATE_NEW, 0, "wb"}
                                : Opening{GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS, _O_APPEND, "a+b"};
    // Unlike `_wfopen`, this lets an open file be deleted, as other systems do.
    const HANDLE handle =
        CreateFileW(path.c_str(), opening.access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                    nullptr, opening.disposition, FILE_ATTRIBUTE_NORMAL, nullptr);
    if (handle == INVALID_HANDLE_VALUE) {
        const int cause = errno_for(GetLastError());
        std::error_code ignored;
        errno = std::filesystem::is_directory(path, ignored) ? EISDIR : cause;
        return nullptr;
    }
    const int descriptor = _open_osfhandle(reinterpret_cast<std::intptr_t>(handle), opening.flags);
    if (descriptor < 0) {
        CloseHandle(handle);
        return nullptr;
    }
    File file{_fdopen(descriptor, opening.letters)};
    if (!file) {
        _close(descriptor);
    }
    return file;
}

bool flush_to_disk(std::FILE* file) {
    return std::fflush(file) == 0 &&
           (GetFileType(handle_of(file)) != FILE_TYPE_DISK || _commit(_fileno(file)) == 0);
}

bool truncate_file(std::FILE* file, std::int64_t bytes) {
    return _chsize_s(_fileno(file), bytes) == 0;
}

std::int64_t file_position(std::FILE* file) {
    return _ftelli64(file);
}

bool lock_file(std::FILE* file, IfLocked if_locked) {
    // Nobody else can read the bytes that are locked, so it is one far beyond the end.
    OVERLAPPED place{};
    place.OffsetHigh = 1U << 30;
    const DWORD patience = if_locked == IfLocked::wait ? 0 : LOCKFILE_FAIL_IMMEDIATELY;
    if (LockFileEx(handle_of(file), LOCKFILE_EXCLUSIVE_LOCK | patience, 0, 1, 0, &place) != 0) {
        return true;
    }
    const DWORD error = GetLastError();
    errno = error == ERROR_LOCK_VIOLATION ? EWOULDBLOCK : errno_for(error);
    return false;
}

bool is_terminal(std::FILE* file) {
    // `_isatty` counts NUL too.
    DWORD mode = 0;
    return GetConsoleMode(handle_of(file), &mode) != 0;
}

}  // namespace kartstep

#endif
