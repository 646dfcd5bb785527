#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "import/circuit_survey.hpp"

namespace kartstep {

inline constexpr std::size_t map_points_max = 500'000;

struct MapPoint {
    double latitude = 0;  ///< Degrees on WGS 84.
    double longitude = 0;
    std::optional<double> height{};  ///< Metres.
    Fixed left{};                    ///< Metres of road, already scaled, if the line has widths.
    Fixed right{};
    std::uint32_t line = 0;  ///< As in `Survey`.
};

/// A line that was drawn on a map, or logged by a GPS receiver.
struct MapLine {
    std::string name{};  ///< For messages; may be empty.
    std::vector<MapPoint> points{};
    bool timed = false;  ///< Whether its points have times, which marks a log.
};

/// The one line in a file, with its points numbered. Lines that each start where the one before ends are
/// one. Throws `InputError` if there are none or several; `wanted` says what the format calls a line.
[[nodiscard]] MapLine only_line(std::vector<MapLine> lines, const std::string& file,
                                const std::string& wanted);

/// Gives `survey` the points of one lap of the line, in metres about the lap's middle, times `scale`.
/// Throws `InputError`.
[[nodiscard]] Survey survey_map_line(const MapLine& line, Survey survey, Decimal scale);

}  // namespace kartstep
