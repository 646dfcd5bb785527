#include "batch/journal_cache.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "base/output_file.hpp"
#include "batch/batch_journal.hpp"
#include "codec/digest.hpp"
#include "codec/error.hpp"
#include "codec/text.hpp"

namespace kartstep {
namespace {

namespace fs = std::filesystem;

/// Empty unless the environment gives an absolute path.
fs::path folder_in_variable(const char* name) {
    const char* const value = std::getenv(name);
    return value != nullptr && *value == '/' ? value : "";
}

void remove_unless_in_use(const fs::path& journal) {
    const int descriptor = open(journal.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return;
    }
    if (flock(descriptor, LOCK_EX | LOCK_NB) == 0) {
        unlink(journal.c_str());
    }
    close(descriptor);
}

}  // namespace

fs::path cached_journal_path(const BatchPlan& plan) {
    fs::path folder = folder_in_variable("XDG_CACHE_HOME");
    if (folder.empty()) {
        folder = folder_in_variable("HOME") / ".cache";
    }
    if (folder.is_relative()) {
        throw InputError{"neither XDG_CACHE_HOME nor HOME names a folder for the journal"};
    }
    folder /= "kartstep";
    make_folder(folder);
    Hasher hasher{"kartstep batch journal name"};
    hasher.add_bytes(bytes_of(journal_heading(plan)));
    const Digest digest = hasher.digest();
    return folder / fmt::format("batch-{}.journal", to_hex(ByteView{digest}.first(8)));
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
        const std::string name = entry.path().filename().string();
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
