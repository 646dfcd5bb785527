#include "import/circuit_survey.hpp"

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>

#include "codec/error.hpp"
#include "import/centre_line_file.hpp"
#include "import/circuit_repairs.hpp"
#include "import/circuit_straights.hpp"
#include "import/text_file.hpp"

namespace kartstep {
namespace {

constexpr RoadSide circuit_side{.verge = 6_fx, .verge_surface = Surface::grass, .wall = 4_fx};

void give_sides(Survey& survey, const std::optional<Decimal>& width) {
    if (survey.has_widths && width) {
        throw InputError{survey.file, "has widths of its own, so `width` does not apply"};
    }
    if (!survey.has_widths && !width) {
        survey.warnings.push_back(survey.file + ": the line has no widths, so the road is " +
                                  to_string(circuit_side.width * 2) + " m wide; `width` sets another");
    }
    // The baker refuses a width that is out of range.
    const Fixed half = width ? to_fixed(*width).value_or(Fixed{}) / 2 : circuit_side.width;
    for (ControlPoint& point : survey.points) {
        for (RoadSide* const side : {&point.left, &point.right}) {
            const Fixed own = std::exchange(*side, circuit_side).width;
            side->width = survey.has_widths ? own : half;
        }
    }
}

/// The step from the last point to the first, if it is far longer than the rest.
std::optional<Fixed> doubtful_closing_step(const std::vector<ControlPoint>& points) {
    Fixed longest;
    for (std::size_t i = 1; i < points.size(); ++i) {
        longest = std::max(longest, length(points[i].position - points[i - 1].position));
    }
    const Fixed closing = length(points.back().position - points.front().position);
    return closing / 4 > longest ? std::optional{closing} : std::nullopt;
}

/// As `bake_from_file`, where the baker's "line 12" is the file's twelfth point.
ImportedTrack bake_numbered_points(const CentreLine& line, const std::string& file) {
    const auto placed = [&](std::string message) {
        constexpr std::string_view label = "line ";
        for (std::size_t at = message.find(label); at != std::string::npos;
             at = message.find(label, at + 1)) {
            if (const char next = message[at + label.size()]; next >= '0' && next <= '9') {
                message.replace(at, label.size(), "point ");
            }
        }
        return file + ": " + message;
    };
    std::vector<std::string> notes;
    Result<TrackData> data = bake(line, &notes);
    if (!data) {
        throw InputError{placed(data.problem().message)};
    }
    std::ranges::transform(notes, notes.begin(), placed);
    return {.data = *std::move(data), .warnings = std::move(notes)};
}

ImportedTrack repair_and_bake(Survey survey) {
    repair_circuit(survey);
    CentreLine line{.points = std::move(survey.points), .bridge_crossings = true, .sprint = survey.sprint};
    hold_to_polygon(line);
    ImportedTrack imported =
        survey.has_lines ? bake_from_file(line, survey.file) : bake_numbered_points(line, survey.file);
    imported.warnings.insert(imported.warnings.begin(), survey.warnings.begin(), survey.warnings.end());
    return imported;
}

}  // namespace

std::string Survey::place_of(const ControlPoint& point) const {
    return has_lines ? place_in(file, point.line) : file + ": point " + std::to_string(point.line);
}

ImportedTrack bake_survey(Survey survey, const TrackOptions& options) {
    give_sides(survey, options.width);
    const std::optional<Fixed> closing = survey.sprint ? std::nullopt : doubtful_closing_step(survey.points);
    if (!closing) {
        return repair_and_bake(std::move(survey));
    }
    const std::string gap = survey.place_of(survey.points.back()) + ": the last point is " +
                            std::to_string(closing->round()) + " m from the first";
    try {
        Survey lap = survey;
        lap.warnings.push_back(gap + "; is the file cut short?");
        return repair_and_bake(std::move(lap));
    } catch (const InputError&) {
        if (*closing <= end_gap_max) {
            throw;
        }
    }
    // A fault that is not the closing step's is found again.
    survey.sprint = true;
    survey.warnings.push_back(gap + ", and no road can join them, so the line is a sprint");
    return repair_and_bake(std::move(survey));
}

}  // namespace kartstep
