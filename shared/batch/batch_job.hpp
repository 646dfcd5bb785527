#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"
#include "batch/summary.hpp"
#include "bot/driver.hpp"

namespace kartstep {

/// One race of a batch. With the track, it is all that whoever runs it needs.
struct BatchJob {
    Setup setup;
    std::vector<BotSkill> bots;  ///< One for each kart.
    std::string sweep;           ///< The settings that the setup has from a sweep, if any.
};

/// All that a batch keeps of a race.
struct JobRecord {
    std::uint64_t final_hash = 0;
    std::vector<KartResult> karts;
    std::string json;  ///< The race's line, without its end.

    /// False for a race of release 1's journals, whose line only racing it again can complete.
    [[nodiscard]] bool has_every_key() const;
    /// Whether `fresh`, which this build made, is the same race.
    [[nodiscard]] bool agrees_with(const JobRecord& fresh) const;

    friend bool operator==(const JobRecord&, const JobRecord&) = default;
};

struct JobOutcome {
    JobRecord record;
    Bytes replay;  ///< Empty unless it was asked for.
};

/// `track` is the one that the setup names, and `line` its racing line; threads may share them. Throws
/// `InputError` if the setup does not suit it.
[[nodiscard]] JobOutcome run_job(const BatchJob& job, std::shared_ptr<const Track> track,
                                 const RacingLine& line, bool with_replay);

/// One line of text, which leaves out what the job says.
[[nodiscard]] std::string encode_record(const JobRecord& record);
/// Safe on any text.
[[nodiscard]] std::optional<JobRecord> decode_record(std::string_view text, const BatchJob& job);

}  // namespace kartstep
