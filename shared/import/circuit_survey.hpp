#pragma once

#include <string>
#include <vector>

#include "import/imported_track.hpp"
#include "track/centre_line.hpp"

namespace kartstep {

/// What every reader of a circuit gives: its centre line in metres, already scaled.
struct Survey {
    std::string file;                  ///< The name for messages.
    std::vector<ControlPoint> points;  ///< Only the positions, the widths and `line` count.
    bool has_widths = false;
    bool has_lines = true;  ///< False if `line` counts the file's points, as in a format without rows.
    std::vector<std::string> warnings{};
    bool sprint = false;  ///< The line is open.

    /// `file:12` or `file: point 12`.
    [[nodiscard]] std::string place_of(const ControlPoint& point) const;
};

/// Metres. Ends that are this close meet, however dense the points are.
inline constexpr Fixed end_gap_max = 50_fx;

/// Gives the line grass verges, walls and, if it has none, a width. Repairs it as docs/tracks.md describes,
/// and bakes it: as a sprint if its ends are far apart and no road can join them. Throws `InputError`.
[[nodiscard]] ImportedTrack bake_survey(Survey survey, const TrackOptions& options);

}  // namespace kartstep
