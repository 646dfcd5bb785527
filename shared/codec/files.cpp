#include "codec/files.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "base/paths.hpp"
#include "base/stdio_file.hpp"
#include "codec/error.hpp"

namespace kartstep {

Bytes read_file(const std::filesystem::path& path, std::size_t bytes_max) {
    const auto refuse_above_limit = [&](std::uintmax_t size) {
        if (size > bytes_max) {
            throw InputError{path_text(path), fmt::format("is larger than the limit of {} bytes", bytes_max)};
        }
    };
    const auto unreadable = [&] {
        const std::string cause = std::generic_category().message(errno);
        return InputError{path_text(path), "cannot be read: " + cause};
    };
    const File file = open_file(path, FileMode::read);
    if (!file) {
        throw unreadable();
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
        throw unreadable();
    }
    refuse_above_limit(used);
    bytes.resize(used);
    return bytes;
}

void write_file(const std::filesystem::path& path, ByteView bytes) {
    write_output(path, {.name = "the output"}, bytes);
}

void write_private_file(const std::filesystem::path& path, ByteView bytes) {
    write_output(path, {.name = "the output", .is_private = true}, bytes);
}

}  // namespace kartstep
