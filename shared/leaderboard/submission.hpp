#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "replay/verifier.hpp"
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

    // Release 1's ledgers have none of these.
    std::int64_t signed_at = 0;  ///< Milliseconds since 1970 at which a witnessed race began; else 0.
    std::int64_t track = 0;      ///< The first bytes of its hash, as is the next.
    std::int64_t rules = 0;
    Microseconds time = 0;
    SteeringTrace steering{};
    bool by_bot = false;  ///< It can be copied, but is not worth suspecting.

    /// By their ids, if they have any: a player may change their name.
    [[nodiscard]] bool has_player_of(const Submission& other) const {
        return player_id.empty() ? driver == other.driver : player_id == other.player_id;
    }
};

/// `checked` has been simulated. The run is `player`'s, whoever the replay says drove.
[[nodiscard]] Submission submission_of(const Verification& checked, std::size_t kart, const Player& player,
                                       std::string file);

/// What results say of another run.
[[nodiscard]] Json submission_json(const Submission& submission);

[[nodiscard]] Json input_statistics_json(const InputStatistics& statistics);

}  // namespace kartstep
