#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <unordered_map>

#include "base/stdio_file.hpp"
#include "report/json.hpp"

namespace kartstep {

/// One kart's finished run, as someone submitted it.
struct Submission {
    std::string fingerprint;
    std::string driver;  ///< A hash of the id and the name, whose exact bytes JSON may not keep.
    bool witnessed = false;
    bool rankable = false;  ///< Its own replay gives no objection.
    std::string name;
    std::string player_id;
    std::string race_id;
    std::string file;
};

[[nodiscard]] Json submission_json(const Submission& submission);

/// Remembers who first submitted each driven path.
class Ledger {
public:
    /// With a path, it goes on from that file, or begins it, and adds to it. It waits until no other process
    /// has the file open as a ledger. Throws `InputError`, as do `add` and `sync`.
    explicit Ledger(const std::optional<std::filesystem::path>& path);

    /// The same run under another name, if that has the better claim: it came first, and it is witnessed if
    /// this one is, and rankable if this one is.
    [[nodiscard]] std::optional<Submission> original_of(const Submission& submission) const;

    /// Keeps it if it now has the best claim to its path.
    void add(const Submission& submission);

    /// Waits for the disk.
    void sync();

private:
    void load();
    bool keep(const Submission& submission);
    void append(const std::string& line);
    void check(bool succeeded) const;

    std::filesystem::path path_;
    File file_;
    std::unordered_map<std::string, Submission> first_;  ///< By fingerprint.
};

}  // namespace kartstep
