#pragma once

#include <cstddef>
#include <filesystem>

#include "base/bytes.hpp"
#include "base/output_file.hpp"

namespace kartstep {

/// The whole of a file or pipe. Throws `InputError` if it cannot be read or exceeds `bytes_max`.
[[nodiscard]] Bytes read_file(const std::filesystem::path& path, std::size_t bytes_max);

/// Replaces the file, whatever it holds, in one step, so that a failure leaves what was there. It keeps the
/// file's mode, and waits for the disk. Throws `InputError`.
void write_file(const std::filesystem::path& path, ByteView bytes);

/// As `write_file`, but only its owner can read the new file; on Windows it takes its folder's rights.
void write_private_file(const std::filesystem::path& path, ByteView bytes);

}  // namespace kartstep
