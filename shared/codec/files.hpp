#pragma once

#include <cstddef>
#include <filesystem>

#include "codec/bytes.hpp"

namespace kartstep {

/// The whole of a file or pipe. Throws `InputError` if it cannot be read or exceeds `bytes_max`.
[[nodiscard]] Bytes read_file(const std::filesystem::path& path, std::size_t bytes_max);

/// Replaces the file in one step, so that a failure leaves whatever was there. Throws `InputError`.
void write_file(const std::filesystem::path& path, ByteView bytes);

/// Makes a file that only its owner can read; on Windows it takes its folder's rights. Throws `InputError`,
/// also if the file exists, and then leaves things as they were.
void create_private_file(const std::filesystem::path& path, ByteView bytes);

/// As `write_file`, but the new file is private in that way.
void write_private_file(const std::filesystem::path& path, ByteView bytes);

/// Throws `InputError` unless a file can be made in the folder. Leaves nothing behind.
void check_writable(const std::filesystem::path& folder);

}  // namespace kartstep
