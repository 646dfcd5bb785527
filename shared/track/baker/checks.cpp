#include "track/baker/checks.hpp"

#include <algorithm>
#include <initializer_list>

#include "track/counts.hpp"

namespace kartstep::baker {
namespace {

using Verdict = std::optional<Problem>;

constexpr Fixed side_max = road_width_max / 2;
constexpr Fixed bank_max = 35_fx;
constexpr Fixed wall_max = 50_fx;

struct Range {
    std::string_view what;
    Fixed value, least, most;
    std::string_view unit = " m";
};

/// To six decimal places, which hides the rounding in a sum.
std::string instead_of(Fixed value) {
    if (abs(value) > 1000000_fx) {
        return {};
    }
    const std::int64_t millionths =
        value.floor() * 1'000'000 + ((value - Fixed::whole(value.floor())) * 1'000'000).round();
    return ", not " + to_string(to_fixed({millionths, -6}).value_or(value));
}

Verdict first_outside(const Anchor& anchor, std::initializer_list<Range> ranges) {
    for (const auto& [what, value, least, most, unit] : ranges) {
        if (value < least || value > most) {
            return Problem{anchor_label(anchor) + ": " + std::string{what} + " must be " + to_string(least) +
                           " to " + to_string(most) + std::string{unit} + instead_of(value)};
        }
    }
    return std::nullopt;
}

Verdict check_counts(const CentreLine& centre_line) {
    return first_miscount(
        "the centre line",
        {
            {"points", centre_line.points.size(), centre_line.sprint ? 2U : 3U, control_points_max},
            {"patches", centre_line.patches.size(), 0, patches_max},
            {"ramps", centre_line.ramps.size(), 0, ramps_max},
            {"rows of pickups", centre_line.pickups.size(), 0, pickups_max},
            {"checkpoints", centre_line.checkpoints.size(), 0, checkpoints_max},
            {"markers", centre_line.markers.size(), 0, markers_max},
        });
}

Verdict check_point(const ControlPoint& point, const Anchor& anchor) {
    const auto& [position, bank, surface, left, right, line] = point;
    if (Verdict verdict = first_outside(anchor, {{"each coordinate", position.x, -world_extent, world_extent},
                                                 {"each coordinate", position.y, -world_extent, world_extent},
                                                 {"each coordinate", position.z, -world_extent, world_extent},
                                                 {"the bank", bank, -bank_max, bank_max, " degrees"},
                                                 {"the width to the left", left.width, 0.5_fx, side_max},
                                                 {"the width to the right", right.width, 0.5_fx, side_max},
                                                 {"the left verge", left.verge, {}, side_max},
                                                 {"the right verge", right.verge, {}, side_max},
                                                 {"the left wall", left.wall, {}, wall_max},
                                                 {"the right wall", right.wall, {}, wall_max}})) {
        return verdict;
    }
    return first_outside(anchor,
                         {{"the road's width", left.width + right.width, road_width_min, road_width_max}});
}

Verdict check_points(const CentreLine& centre_line) {
    const std::vector<ControlPoint>& points = centre_line.points;
    for (std::size_t i = 0; i < points.size(); ++i) {
        if (Verdict verdict = check_point(points[i], {.point = i, .line = points[i].line})) {
            return verdict;
        }
    }
    Fixed total;
    for (std::size_t i = 0; i < points.size() - (centre_line.sprint ? 1 : 0); ++i) {
        const std::size_t next = (i + 1) % points.size();
        const Vec3 step = points[next].position - points[i].position;
        const Fixed run = length(flat(step));
        if (run < node_spacing_min || abs(step.y) > run) {
            return Problem{point_label(centre_line, i) + ": " +
                           (run < node_spacing_min
                                ? "the point is within 5 cm of the next one"
                                : "the road is steeper than 45 degrees to the next point") +
                           " (" + point_label(centre_line, next) + ')'};
        }
        total += run;
        if (total > centre_line_length_max) {
            return Problem{point_label(centre_line, i) + ": the lap grows longer than 100 km here"};
        }
    }
    return std::nullopt;
}

Verdict check_placing(const CentreLine& centre_line, const Anchor& anchor, std::array<Fixed, 2> across) {
    if (anchor.point >= centre_line.points.size()) {
        return Problem{anchor_label(anchor) + ": there is no such point"};
    }
    return first_outside(anchor, {{"after", anchor.after, {}, centre_line_length_max},
                                  {"across", across[0], -1_fx, 1_fx, ""},
                                  {"across", across[1], -1_fx, 1_fx, ""}});
}

Verdict check_patches(const CentreLine& centre_line) {
    for (const Patch& patch : centre_line.patches) {
        if (Verdict verdict = check_placing(centre_line, patch.start, patch.across)) {
            return verdict;
        }
        if (patch.across[0] >= patch.across[1]) {
            return Problem{anchor_label(patch.start) + ": a patch's across must go from left to right"};
        }
        if (Verdict verdict = first_outside(
                patch.start, {{"a patch's length", patch.length, 1_fx, centre_line_length_max}})) {
            return verdict;
        }
    }
    return std::nullopt;
}

Verdict check_ramps(const CentreLine& centre_line) {
    for (const Ramp& ramp : centre_line.ramps) {
        if (Verdict verdict = check_placing(centre_line, ramp.start, {})) {
            return verdict;
        }
        if (Verdict verdict = first_outside(
                ramp.start, {{"a ramp's length", ramp.length, 2_fx, 100_fx},
                             {"this ramp's height", ramp.height, {}, std::min(ramp.length / 4, 4_fx)},
                             {"a ramp's gap", ramp.gap, {}, 100_fx}})) {
            return verdict;
        }
    }
    return std::nullopt;
}

Verdict check_pickups(const CentreLine& centre_line) {
    for (const PickupRow& row : centre_line.pickups) {
        if (Verdict verdict = check_placing(centre_line, row.start, row.across)) {
            return verdict;
        }
        if (Verdict verdict = first_outside(
                row.start, {{"count", Fixed::whole(row.count), 1_fx, Fixed::whole(pickups_max), ""},
                            {"a row's length", row.length, {}, centre_line_length_max}})) {
            return verdict;
        }
    }
    return std::nullopt;
}

Verdict check_landmarks(const CentreLine& centre_line) {
    for (const Anchor& checkpoint : centre_line.checkpoints) {
        if (Verdict verdict = check_placing(centre_line, checkpoint, {})) {
            return verdict;
        }
    }
    for (const RoadMarker& marker : centre_line.markers) {
        if (Verdict verdict = check_placing(centre_line, marker.place, {})) {
            return verdict;
        }
        if (marker.name.empty() || marker.name.size() > name_bytes_max) {
            return Problem{anchor_label(marker.place) + ": a marker's name must be 1 to 128 bytes long"};
        }
        if (Verdict verdict = first_outside(
                marker.place, {{"a marker's across", marker.across, -2_fx, 2_fx, ""},
                               {"a marker's height", marker.height, -100_fx, 100_fx},
                               {"a marker's turn", marker.turn, -360_fx, 360_fx, " degrees"}})) {
            return verdict;
        }
    }
    return std::nullopt;
}

}  // namespace

std::string anchor_label(const Anchor& anchor) {
    return anchor.line != 0 ? "line " + std::to_string(anchor.line)
                            : "point " + std::to_string(anchor.point + 1);
}

std::string point_label(const CentreLine& centre_line, std::size_t point) {
    return anchor_label({.point = point, .line = centre_line.points[point].line});
}

std::optional<Problem> check_ranges(const CentreLine& centre_line) {
    for (const auto part :
         {check_counts, check_points, check_patches, check_ramps, check_pickups, check_landmarks}) {
        if (Verdict verdict = part(centre_line)) {
            return verdict;
        }
    }
    return std::nullopt;
}

}  // namespace kartstep::baker
