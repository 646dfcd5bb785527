#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string_view>

#include "base/bytes.hpp"

// The one writer of whole files. Everything here throws `InputError`, and then leaves things as they were.

namespace kartstep {

/// A kind of file that the program writes. A file replaces only an empty one, or one of its own kind.
struct FileKind {
    std::string_view name;  ///< As in "a replay".
    std::string_view
        mark;  ///< What every file of the kind has near its start. Without one, any file is of the kind.
    std::size_t mark_offset = 0;
    bool is_private = false;  ///< Only its owner may read it; on Windows it takes its folder's rights.
    /// Why a file that has the mark must stay all the same, as in "is a signed replay"; empty if it may go.
    std::string_view (*reason_to_keep)(const std::filesystem::path&) = nullptr;
};

/// Throws what `write_output` would be likely to, so that a mistake is found before the work is done.
void check_output(const std::filesystem::path& path, const FileKind& kind);

/// Makes or replaces the file in one step, keeps its mode, and waits until the file and its name are on the
/// disk. A device or a pipe is written to. A file that already has exactly these bytes is never refused.
void write_output(const std::filesystem::path& path, const FileKind& kind, ByteView bytes);

/// Gives the next piece, which lasts until the next call, or an empty one at the end.
using PieceSource = std::function<ByteView()>;

/// For more than should be held in memory.
void write_output(const std::filesystem::path& path, const FileKind& kind, const PieceSource& next_piece);

/// Makes a private file where there is none. It appears whole or not at all.
void create_private_file(const std::filesystem::path& path, ByteView bytes);

/// Makes the folder, and any above it, and waits until their names are on the disk.
void make_folder(const std::filesystem::path& folder);

/// Waits until the names in the folder are on the disk: for a file that is appended to, not written whole.
void sync_folder(const std::filesystem::path& folder);

/// Throws unless a file can be made in the folder. Leaves nothing behind.
void check_writable(const std::filesystem::path& folder);

}  // namespace kartstep
