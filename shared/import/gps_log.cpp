#include "import/gps_log.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "codec/error.hpp"

// Lengths are metres, seen from above.

namespace kartstep {
namespace {

using LogPoints = std::vector<ControlPoint>;

constexpr Fixed log_length_max = 2000000_fx;
/// A point this near the mean of those before it is averaged with them. That leaves one about every 10 m.
constexpr Fixed gathering_radius = 5_fx;
/// A point where the log turns back is a slip, if the points either side of it are this close.
constexpr Fixed slip_base_max = 40_fx;
/// How far to either side of a point a later lap may pass it, and how far it should for a smooth join.
constexpr Fixed gate_reach = 10_fx;
constexpr Fixed gate_reach_wanted = 3_fx;
constexpr std::size_t gates_max = 1000;
/// A pass spreads a point over about 7 m. Heights get most, as a receiver knows them far less well.
constexpr Fixed plan_passes_min = 0.5_fx;
constexpr Fixed plan_passes_max = 24_fx;
constexpr Fixed height_passes = 80_fx;

Vec2 step_between(const ControlPoint& from, const ControlPoint& to) {
    return flat(to.position - from.position);
}

/// Averages away stops and high rates, and leaves out points that leap aside.
LogPoints gather_points(const LogPoints& points) {
    LogPoints gathered;
    const auto ends_in_slip = [&](const ControlPoint& next) {
        const ControlPoint& before = gathered[gathered.size() - 2];
        const Fixed cosine = dot(normalized(step_between(before, gathered.back())),
                                 normalized(step_between(gathered.back(), next)));
        return cosine < -0.3_fx && length(step_between(before, next)) < slip_base_max;
    };
    // After a slip the log goes on as before it. After a hairpin it strides back the way it came.
    const auto ends_in_hairpin = [&](Vec2 onward) {
        const std::size_t count = gathered.size();
        const Vec2 approach = count < 3 ? Vec2{} : step_between(gathered[count - 3], gathered[count - 2]);
        return std::min(length(approach), length(onward)) > gathering_radius * 2 &&
               dot(normalized(approach), normalized(onward)) < Fixed{};
    };
    for (std::size_t i = 0; i < points.size();) {
        ControlPoint mean = points[i++];
        for (std::int64_t count = 2;
             i < points.size() && length(step_between(mean, points[i])) < gathering_radius; ++i, ++count) {
            mean.position += (points[i].position - mean.position) / count;
        }
        const Vec2 onward = i < points.size() ? step_between(mean, points[i]) : Vec2{};
        while (gathered.size() >= 2 && ends_in_slip(mean) && !ends_in_hairpin(onward)) {
            gathered.pop_back();
        }
        gathered.push_back(mean);
    }
    return gathered;
}

/// From the first point to each.
std::vector<Fixed> distances_along(const LogPoints& points, const std::string& file) {
    std::vector<Fixed> distances(points.size());
    for (std::size_t i = 1; i < points.size(); ++i) {
        distances[i] = distances[i - 1] + length(step_between(points[i - 1], points[i]));
        if (distances[i] > log_length_max) {
            throw InputError{file, "the line is longer than 2,000 km; cut it down to a few laps"};
        }
    }
    return distances;
}

struct LoggedLap {
    std::size_t first = 0;
    std::size_t last = 0;
    Fixed metres;
    Fixed miss;  ///< How far to the side of its first point it ends.
};

/// Up to where the log next passes the point at `first`, going the same way.
std::optional<LoggedLap> lap_from(const LogPoints& points, const std::vector<Fixed>& distances,
                                  std::size_t first) {
    const ControlPoint& gate = points[first];
    const Vec2 forward = normalized(step_between(points[first == 0 ? 0 : first - 1], points[first + 1]));
    for (std::size_t i = first + 1;
         i + 1 < points.size() && distances[i] - distances[first] < centre_line_length_max; ++i) {
        const Fixed behind = dot(step_between(points[i], gate), forward);
        const Fixed beyond = dot(step_between(gate, points[i + 1]), forward);
        if (behind < Fixed{} || beyond <= Fixed{}) {
            continue;
        }
        const Fixed share = behind / (behind + beyond);
        const Fixed run = distances[i + 1] - distances[i];
        const Fixed metres = distances[i] + run * share - distances[first];
        const Fixed miss =
            length(flat(lerp(points[i].position, points[i + 1].position, share) - gate.position));
        if (miss < gate_reach && behind + beyond > run * 0.7_fx && metres >= centre_line_length_min) {
            return LoggedLap{first, behind < gathering_radius ? i - 1 : i, metres, miss};
        }
    }
    return std::nullopt;
}

struct LoggedLaps {
    LoggedLap typical;
    Fixed repeated;  ///< Metres of the log that it passes again later.
};

/// Tries laps from all along the log, and takes the first of about the median length. So a way to the
/// circuit, a spin or a lap through the pits is passed over.
std::optional<LoggedLaps> find_laps(const LogPoints& points, const std::vector<Fixed>& distances) {
    const std::size_t stride = points.size() / gates_max + 1;
    std::vector<LoggedLap> laps;
    Fixed repeated;
    for (std::size_t first = 0; first + stride < points.size(); first += stride) {
        if (const std::optional<LoggedLap> lap = lap_from(points, distances, first)) {
            laps.push_back(*lap);
            repeated += distances[first + stride] - distances[first];
        }
    }
    if (laps.empty()) {
        return std::nullopt;
    }
    std::vector<LoggedLap> by_length = laps;
    std::ranges::stable_sort(by_length, {}, &LoggedLap::metres);
    const LoggedLap& median = by_length[by_length.size() / 2];
    const auto typical = std::ranges::find_if(laps, [&](const LoggedLap& lap) {
        return abs(lap.metres - median.metres) < median.metres / 100 && lap.miss < gate_reach_wanted;
    });
    return LoggedLaps{typical != laps.end() ? *typical : median, repeated};
}

/// A drawn line turns the same way for several points on end. Noise changes sides at two points in three.
bool jitters(const LogPoints& points) {
    constexpr std::size_t points_min = 50;
    constexpr Fixed turn_min = 0.02_fx;
    std::size_t steps = 0;
    std::size_t zigzags = 0;
    Vec2 heading;
    Fixed last_turn;
    for (std::size_t i = 1; i < points.size(); ++i) {
        const Vec2 step = step_between(points[i - 1], points[i]);
        if (step == Vec2{}) {
            continue;
        }
        const Fixed turn = cross(heading, normalized(step));
        const bool zigzag = std::min(turn, last_turn) < -turn_min && std::max(turn, last_turn) > turn_min;
        zigzags += zigzag && length(step) < slip_base_max ? 1U : 0U;
        ++steps;
        heading = normalized(step);
        last_turn = turn;
    }
    return steps >= points_min && zigzags * 3 > steps;
}

/// Moves each value toward the line between its neighbours: halfway where the lap's points are close, and
/// less where they are far enough apart to be corners. An open line's ends stay.
std::vector<Vec3> blur_along(const LogPoints& lap, bool open, std::vector<Vec3> values, Fixed passes) {
    const std::size_t count = lap.size();
    std::vector<Fixed> runs(count);
    for (std::size_t i = 0; i < count; ++i) {
        runs[i] = std::max(length(step_between(lap[i], lap[(i + 1) % count])), node_spacing_min);
    }
    for (Fixed left = passes; left > Fixed{}; left -= 1_fx) {
        const std::vector<Vec3> old = values;
        for (std::size_t i = open ? 1 : 0; i < (open ? count - 1 : count); ++i) {
            const std::size_t before = (i + count - 1) % count;
            const Fixed span = runs[before] + runs[i];
            values[i] = lerp(old[i], lerp(old[before], old[(i + 1) % count], runs[before] / span),
                             std::min(0.5_fx, 12_fx / span) * std::min(left, 1_fx));
        }
    }
    return values;
}

/// Radians by which a typical turn differs from its neighbours' mean. Bends change too slowly to count.
Fixed roughness_of(const LogPoints& lap) {
    const auto heading = [&](std::size_t i) {
        return normalized(step_between(lap[i % lap.size()], lap[(i + 1) % lap.size()]));
    };
    const auto turn = [&](std::size_t i) { return cross(heading(i), heading(i + 1)); };
    std::vector<Fixed> differences(lap.size());
    for (std::size_t i = 0; i < lap.size(); ++i) {
        differences[i] = abs(turn(i + 1) - (turn(i) + turn(i + 2)) / 2);
    }
    std::ranges::sort(differences);
    return differences[differences.size() / 2];
}

void smooth_lap(LogPoints& lap, bool open) {
    std::vector<Vec3> logged(lap.size());
    std::ranges::transform(lap, logged.begin(), &ControlPoint::position);
    const std::vector<Vec3> heights = blur_along(lap, open, logged, height_passes);
    // Just enough that what is left of the noise adds under 1% to the lap.
    const Fixed roughness = roughness_of(lap);
    const Fixed passes = clamp(roughness * roughness * 12, plan_passes_min, plan_passes_max);
    std::vector<Vec3> plan = blur_along(lap, open, logged, passes);
    // Blurring cuts corners. What it took, blurred in turn, holds the corners without the noise.
    for (int round = 0; round < 2; ++round) {
        std::vector<Vec3> taken(lap.size());
        std::ranges::transform(logged, plan, taken.begin(), std::minus{});
        std::ranges::transform(plan, blur_along(lap, open, std::move(taken), passes), plan.begin(),
                               std::plus{});
    }
    for (std::size_t i = 0; i < lap.size(); ++i) {
        lap[i].position = at_height(flat(plan[i]), heights[i].y);
    }
}

/// Whether the step from the last point to the first could be one more of the line's own.
bool ends_meet(const LogPoints& points) {
    Fixed longest;
    for (std::size_t i = 1; i < points.size(); ++i) {
        longest = std::max(longest, length(step_between(points[i - 1], points[i])));
    }
    return length(step_between(points.back(), points.front())) <= std::max(end_gap_max, longest * 2);
}

}  // namespace

void take_one_lap(Survey& survey, bool timed) {
    LogPoints points = gather_points(survey.points);
    const std::vector<Fixed> distances = distances_along(points, survey.file);
    const std::optional<LoggedLaps> laps = find_laps(points, distances);
    const bool closed = ends_meet(survey.points);
    const bool ring = step_between(survey.points.back(), survey.points.front()) == Vec2{};
    // A single lap may brush past itself, as at a shallow crossing. One that is no ring may overrun its
    // start.
    const bool lapped = laps && (!closed || laps->repeated > laps->typical.metres / 4 ||
                                 (!ring && laps->typical.metres > distances.back() * 0.8_fx));
    if (lapped) {
        const LoggedLap& lap = laps->typical;
        points.resize(lap.last + 1);
        points.erase(points.begin(), points.begin() + static_cast<std::ptrdiff_t>(lap.first));
        survey.warnings.push_back(fmt::format("{}: one lap of {} m is taken from here, out of {} m in all",
                                              survey.place_of(points.front()), lap.metres.round(),
                                              distances.back().round()));
    } else if (!closed) {
        survey.sprint = true;
        survey.warnings.push_back(fmt::format(
            "{}: the line ends {} m from its start, so it is a sprint; if it is a lap and a straight joins "
            "its ends, "
            "repeat the first point at the end",
            survey.file, length(step_between(survey.points.back(), survey.points.front())).round()));
    }
    if (!lapped && !timed && !jitters(survey.points)) {
        return;
    }
    // The ends of a log seldom meet exactly, and the last point may lie beside or beyond the first.
    while (points.size() > 3 && length(step_between(points.back(), points.front())) < gathering_radius) {
        points.pop_back();
    }
    smooth_lap(points, survey.sprint);
    survey.points = std::move(points);
    survey.warnings.push_back(survey.file + ": the line is read as a GPS log, and its jitter is smoothed");
}

}  // namespace kartstep
