#include "import/circuit_repairs.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace kartstep {
namespace {

/// Metres. A corner with a smaller radius is cut.
constexpr Fixed kink_radius = 2.5_fx;
/// Metres. A V with longer sides is left to the spline, which rounds it.
constexpr Fixed spike_length_max = 25_fx;
/// Enough to take 10 m from each side of a kink, however close the points are.
constexpr int cutting_rounds_max = 200;
constexpr std::size_t points_left_min = 4;

bool is_in_world(const ControlPoint& point) {
    return std::max(abs(point.position.x), abs(point.position.z)) <= world_extent - road_width_max;
}

/// False if there is no need.
bool move_to_origin(std::vector<ControlPoint>& points) {
    if (std::ranges::all_of(points, is_in_world)) {
        return false;
    }
    const Vec3 start = at_height(flat(points.front().position), {});
    for (ControlPoint& point : points) {
        point.position = point.position - start;
    }
    return true;
}

void drop_repeats(std::vector<ControlPoint>& points, bool open) {
    const auto repeats = [](const ControlPoint& a, const ControlPoint& b) {
        return length(flat(a.position - b.position)) < node_spacing_min;
    };
    std::vector<ControlPoint> kept;
    for (const ControlPoint& point : points) {
        if (kept.empty() || !repeats(kept.back(), point)) {
            kept.push_back(point);
        }
    }
    // The lap closes by itself.
    while (!open && kept.size() > 1 && repeats(kept.back(), kept.front())) {
        kept.pop_back();
    }
    points = std::move(kept);
}

bool is_kink(const std::vector<ControlPoint>& points, std::size_t i, bool open) {
    if (open && (i == 0 || i + 1 == points.size())) {
        return false;
    }
    const auto leg = [&](std::size_t from) {
        return flat(points[(from + 1) % points.size()].position - points[from % points.size()].position);
    };
    const Vec2 in = leg(i + points.size() - 1);
    const Vec2 out = leg(i);
    const auto turns_back = [&](Vec2 later) { return dot(normalized(in), normalized(later)) < -0.5_fx; };
    const auto [shorter, longer] = std::minmax({length(in), length(out)});
    const Fixed diameter = kink_radius * 2;
    const bool tight_bend = shorter + longer < length(normalized(out) - normalized(in)) * diameter;
    const bool narrow_u =
        (!open || i + 2 != points.size()) && turns_back(leg(i + 1)) && length(out) < diameter;
    const bool narrow_v = turns_back(out) && longer < spike_length_max &&
                          abs(cross(normalized(in), normalized(out))) * shorter < diameter;
    return tight_bend || narrow_u || narrow_v;
}

/// Drops kinks, but never two neighbours at once, so that a corner is cut evenly. Returns their lines.
std::vector<std::uint32_t> cut_kinks(std::vector<ControlPoint>& points, bool open) {
    std::vector<std::uint32_t> lines;
    for (int round = 0; round < cutting_rounds_max; ++round) {
        const std::size_t count = points.size();
        std::vector<ControlPoint> kept;
        bool dropped_last = false;
        for (std::size_t i = 0; i < count; ++i) {
            dropped_last =
                !dropped_last && kept.size() + count - i > points_left_min && is_kink(points, i, open);
            if (dropped_last) {
                lines.push_back(points[i].line);
            } else {
                kept.push_back(points[i]);
            }
        }
        if (kept.size() == count) {
            break;
        }
        points = std::move(kept);
        drop_repeats(points, open);
    }
    return lines;
}

}  // namespace

void repair_circuit(Survey& survey) {
    std::vector<ControlPoint>& points = survey.points;
    if (move_to_origin(points)) {
        survey.warnings.push_back(
            survey.file + ": the circuit reaches beyond 16 km, so its first point is moved to the origin");
    }
    // What is still out of range is for the baker to refuse.
    if (points.size() > control_points_max + 1 || !std::ranges::all_of(points, is_in_world)) {
        return;
    }
    drop_repeats(points, survey.sprint);
    if (const std::vector<std::uint32_t> lines = cut_kinks(points, survey.sprint); !lines.empty()) {
        survey.warnings.push_back(
            fmt::format("{}: a corner too sharp to drive is rounded off (points left out in all: {})",
                        survey.place_of({.line = lines.front()}), lines.size()));
    }
}

}  // namespace kartstep
