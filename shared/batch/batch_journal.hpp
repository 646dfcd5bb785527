#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "base/stdio_file.hpp"
#include "batch/batch_plan.hpp"

namespace kartstep {

/// The file from which a batch resumes: a line that says which batch it is, and a line for each race done.
/// A line `build EDITION` says that this build gives all the races above it, and made those that follow.
/// Everything here throws `InputError`, and a file that is refused is left as it was.
class BatchJournal {
public:
    using Visitor = std::function<void(std::uint64_t index, JobRecord record)>;

    /// Begins the file if there is none, and holds it against other processes. `plan` must outlive it.
    BatchJournal(std::filesystem::path path, const BatchPlan& plan);

    /// Visits the races in order, up to `most` of them, and returns how many that was. A last line that was
    /// cut short does not count.
    std::uint64_t read(std::uint64_t most, const Visitor& visit);

    /// Whether the races last read are known to be what this build gives.
    [[nodiscard]] bool is_of_this_build() const { return of_this_build_; }

    /// Notes that this build gives every race that was read, if the file has no more than those.
    void adopt();

    /// Adds the next race, once `read` has come to the end of races that this build gives. It survives the
    /// process from then on.
    void append(const JobRecord& record);

    /// Waits for the disk.
    void sync();

    /// Deletes the file, unless it has more races than were read.
    void remove_if_spent();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

    /// Up to the end of the last race that was read or added.
    [[nodiscard]] std::int64_t bytes() const { return sound_end_; }

private:
    struct Line {
        std::string text;
        bool ended = false;
    };

    [[nodiscard]] Line next_line();
    /// Whether no race follows those that were read or added.
    [[nodiscard]] bool is_at_end();
    void check_heading(std::string_view found) const;
    [[nodiscard]] std::string checksum(std::uint64_t index, std::string_view text) const;
    void write_line(const std::string& text);
    void expect(bool succeeded, std::string_view verb) const;

    std::filesystem::path path_;
    const BatchPlan* plan_;
    std::string heading_;
    File file_;
    long races_start_ = 0;        ///< Bytes into the file.
    std::int64_t sound_end_ = 0;  ///< Bytes up to the end of the last whole line read or written.
    std::uint64_t count_ = 0;
    bool writing_ = false;
    bool of_this_build_ = false;
};

/// The first line of the plan's journal.
[[nodiscard]] std::string journal_heading(const BatchPlan& plan);

}  // namespace kartstep
