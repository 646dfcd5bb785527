#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "server/batch/batch_plan.hpp"

namespace kartstep {

/// The file behind `batch --resume`: a line that says which batch it is, and a line for each race done.
/// Everything here throws `InputError`, and a file that is refused is left as it was.
class BatchJournal {
public:
    using Visitor = std::function<void(std::uint64_t index, JobRecord record)>;

    /// Begins the file if there is none, and holds it against other processes. `plan` must outlive it.
    BatchJournal(std::filesystem::path path, const BatchPlan& plan);

    /// Visits the races in order, up to `most` of them, and returns how many that was. A last line that was
    /// cut short does not count.
    std::uint64_t read(std::uint64_t most, const Visitor& visit);

    /// Adds the next race, once `read` has come to the end. It survives the process from then on.
    void append(const JobRecord& record);

    /// Waits for the disk.
    void sync();

private:
    struct Line {
        std::string text;
        bool ended = false;
    };

    [[nodiscard]] Line next_line();
    void check_heading(std::string_view found) const;
    [[nodiscard]] std::string checksum(std::uint64_t index, std::string_view text) const;
    void write_line(const std::string& text);
    void expect(bool succeeded, std::string_view verb) const;

    std::filesystem::path path_;
    const BatchPlan* plan_;
    std::string heading_;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
    long races_start_ = 0;  ///< Bytes into the file.
    long sound_end_ = 0;    ///< Bytes up to the end of the last whole line read.
    std::uint64_t count_ = 0;
    bool writing_ = false;
};

}  // namespace kartstep
