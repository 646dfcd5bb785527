#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "leaderboard/ledger.hpp"
#include "replay/ranking.hpp"
#include "report/json.hpp"

namespace kartstep {

/// What `verify` says of one file. It keeps neither the race nor its track, so many can wait to be printed.
class VerdictReport {
public:
    VerdictReport(const std::filesystem::path& path, const Verification& checked,
                  const Expectations& expected);

    [[nodiscard]] bool passed() const { return passed_; }

    /// Only a file that passed adds its runs, so that a forgery cannot claim one.
    void enter(Ledger& ledger);
    /// After that: flags the runs that repeat another player's, and counts them.
    std::size_t consult(const Ledger& ledger);

    /// One line.
    [[nodiscard]] std::string json() &&;
    /// A line, and one for each changed vehicle and copied run; `in_full` adds the results.
    [[nodiscard]] std::string text(bool in_full) const;

private:
    struct Kart {
        std::size_t index = 0;
        bool finished = false;
        Submission submission;
        std::vector<Objection> objections;
        Json json;
        std::string inputs_line{};
        std::optional<Ledger::Entry> entry{};
        std::optional<Copying> copying{};
        Submission original{};             ///< With `copying`.
        std::vector<Submission> copies{};  ///< Those that were entered before it, and that it has shown up.
    };

    bool passed_;
    Json json_;
    std::string verdict_line_;
    std::string details_;
    std::vector<Kart> karts_;  ///< Winner first.
};

}  // namespace kartstep
