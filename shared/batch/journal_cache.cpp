#include "batch/journal_cache.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "base/output_file.hpp"
#include "base/paths.hpp"
#include "base/stdio_file.hpp"
#include "batch/batch_journal.hpp"
#include "codec/digest.hpp"
#include "codec/error.hpp"
#include "codec/text.hpp"

namespace kartstep {
namespace {

namespace fs = std::filesystem;

fs::path user_cache_folder() {
#ifdef _WIN32
    fs::path folder = path_in_variable("LOCALAPPDATA");
    constexpr const char* lack = "LOCALAPPDATA names no folder for the journal";
#else
    fs::path folder = path_in_variable("XDG_CACHE_HOME");
    if (folder.is_relative()) {
        folder = path_in_variable("HOME") / ".cache";
    }
    constexpr const char* lack = "neither XDG_CACHE_HOME nor HOME names a folder for the journal";
#endif
    if (folder.is_relative()) {
        throw InputError{lack};
    }
    return folder;
}

void remove_unless_in_use(const fs::path& journal) {
    const File file = open_file(journal, FileMode::read);
    if (std::error_code ignored; file && lock_file(file.get(), IfLocked::fail)) {
        fs::remove(journal, ignored);
    }
}

}  // namespace

fs::path cached_journal_path(const BatchPlan& plan) {
    const fs::path folder = user_cache_folder() / "kartstep";
    make_folder(folder);
    Hasher hasher{"kartstep batch journal name"};
    hasher.add_bytes(bytes_of(journal_heading(plan)));
    const Digest digest = hasher.digest();
    return folder / to_path(fmt::format("batch-{}.journal", to_hex(ByteView{digest}.first(8))));
}

void prune_journal_cache(const fs::path& own) {
    struct Cached {
        fs::path path;
        fs::file_time_type written;
        std::uintmax_t bytes = 0;
    };
    std::vector<Cached> others;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator{own.parent_path(), ignored}) {
        const std::string name = path_text(entry.path().filename());
        if (!name.starts_with("batch-") || !name.ends_with(".journal") || entry.path() == own) {
            continue;
        }
        std::error_code gone;
        if (const std::uintmax_t bytes = entry.file_size(gone); !gone) {
            others.push_back({entry.path(), entry.last_write_time(ignored), bytes});
        }
    }
    std::ranges::sort(others, std::greater{}, &Cached::written);
    const fs::file_time_type oldest = fs::file_time_type::clock::now() - cached_journal_age_max;
    std::uintmax_t bytes = 0;
    for (const Cached& journal : others) {
        bytes += journal.bytes;
        // The newest stays whatever its size, since one that is full has run a little over.
        if (journal.written < oldest || (bytes > journal_cache_bytes_max && &journal != others.data())) {
            remove_unless_in_use(journal.path);
        }
    }
}

}  // namespace kartstep
