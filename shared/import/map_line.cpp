#include "import/map_line.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <utility>

#include "codec/error.hpp"
#include "import/gps_log.hpp"
#include "import/text_file.hpp"

// Only arithmetic that IEEE 754 rounds exactly is used, so a line gives the same metres everywhere.

namespace kartstep {
namespace {

// WGS 84.
constexpr double equator_radius = 6'378'137;
constexpr double earth_flattening = 1 / 298.257223563;
constexpr double eccentricity_squared = earth_flattening * (2 - earth_flattening);

/// Metres from a line's middle, at which the projection shortens lengths by 0.1%.
constexpr double map_reach_max = 300'000;
constexpr double map_height_max = 16'000;

/// Taylor's series, because the last bits of `std::sin` differ between platforms.
double sine_of_degrees(double degrees) {
    const double radians = std::remainder(degrees, 360.0) * (std::numbers::pi / 180);
    double sum = 0;
    double term = radians;
    for (int n = 2; n < 32; n += 2) {
        sum += term;
        term *= -radians * radians / (n * (n + 1));
    }
    return sum;
}

double cosine_of_degrees(double degrees) {
    return sine_of_degrees(90 - degrees);
}

Fixed to_millimetre(double metres) {
    return Fixed::ratio(std::llround(metres * 1000), 1000);
}

/// Metres from the Earth's centre, at sea level.
struct EarthPlace {
    double outward;  ///< In the plane of the equator, toward a chosen meridian.
    double east;
    double polar;
};

EarthPlace earth_place(const MapPoint& point, double meridian) {
    const double sine = sine_of_degrees(point.latitude);
    const double radius = equator_radius / std::sqrt(1 - eccentricity_squared * sine * sine);
    const double from_axis = radius * cosine_of_degrees(point.latitude);
    return {from_axis * cosine_of_degrees(point.longitude - meridian),
            from_axis * sine_of_degrees(point.longitude - meridian),
            radius * (1 - eccentricity_squared) * sine};
}

/// What a receiver writes while it has no position.
bool lacks_fix(const MapPoint& point) {
    return point.latitude == 0 && point.longitude == 0;
}

void refuse_other_than_degrees(const MapPoint& point, const Survey& survey) {
    const auto fail = [&](std::string_view cause) {
        throw InputError{survey.place_of({.line = point.line}), cause};
    };
    if (std::abs(point.latitude) > 180 || std::abs(point.longitude) > 360) {
        fail(
            fmt::format("latitude {} and longitude {} are not degrees; export the line in WGS 84 (EPSG:4326)",
                        point.latitude, point.longitude));
    }
    if (std::abs(point.latitude) > 90) {
        fail(fmt::format("latitude {} is beyond 90 degrees; are latitude and longitude swapped?",
                         point.latitude));
    }
    if (std::abs(point.height.value_or(0)) > map_height_max) {
        fail("the height must be within 16,000 m of sea level");
    }
}

/// A missing height is blended from the nearest ones before and after it.
void fill_heights(std::vector<MapPoint>& points) {
    const MapPoint* known = nullptr;
    auto next = points.begin();
    for (auto point = points.begin(); point != points.end(); ++point) {
        if (!point->height) {
            next = std::find_if(std::max(next, point), points.end(),
                                [](const MapPoint& later) { return later.height.has_value(); });
            const double before = known != nullptr       ? *known->height
                                  : next != points.end() ? *next->height
                                                         : 0;
            const double after = next != points.end() ? *next->height : before;
            point->height = before + (after - before) / static_cast<double>(next - point + 1);
        }
        known = &*point;
    }
}

/// Onto the plane that touches the Earth at the point of median latitude, which no stray point moves far.
std::vector<ControlPoint> project_points(std::vector<MapPoint> points, const Survey& survey) {
    std::vector<std::pair<double, double>> places;
    for (const MapPoint& point : points) {
        refuse_other_than_degrees(point, survey);
        if (!lacks_fix(point)) {
            places.emplace_back(point.latitude, point.longitude);
        }
    }
    if (places.size() < 3) {
        throw InputError{survey.file, "the line has fewer than 3 positions"};
    }
    const auto median = places.begin() + std::ssize(places) / 2;
    std::ranges::nth_element(places, median);
    const auto [latitude, longitude] = *median;
    if (std::abs(latitude) > 1 || std::abs(longitude) > 1) {
        std::erase_if(points, lacks_fix);
    }
    fill_heights(points);

    const EarthPlace origin = earth_place({latitude, longitude}, longitude);
    const double sine = sine_of_degrees(latitude);
    const double cosine = cosine_of_degrees(latitude);
    std::vector<ControlPoint> projected;
    for (const MapPoint& point : points) {
        const EarthPlace place = earth_place(point, longitude);
        const double outward = place.outward - origin.outward;
        const double polar = place.polar - origin.polar;
        if (std::sqrt(outward * outward + place.east * place.east + polar * polar) > map_reach_max) {
            throw InputError{survey.place_of({.line = point.line}),
                             "this is more than 300 km from the line's middle; if the numbers are degrees, "
                             "cut the line down to the circuit"};
        }
        const double north = polar * cosine - outward * sine;
        projected.push_back(
            {.position = {to_millimetre(place.east), to_millimetre(*point.height), to_millimetre(-north)},
             .left = {.width = point.left},
             .right = {.width = point.right},
             .line = point.line});
    }
    return projected;
}

/// A receiver may write a height of 0 until it knows better, and then leap further than a road can climb.
void mend_first_heights(std::vector<ControlPoint>& points) {
    constexpr Fixed leap_min = 10_fx;
    const auto known =
        std::ranges::find_if(points, [](const ControlPoint& point) { return point.position.y != Fixed{}; });
    if (known == points.begin() || known == points.end()) {
        return;
    }
    const Vec3 step = known->position - known[-1].position;
    if (abs(step.y) > std::max(leap_min, length(flat(step)))) {
        for (auto point = points.begin(); point != known; ++point) {
            point->position.y = step.y;
        }
    }
}

void centre_and_scale(std::vector<ControlPoint>& points, Fixed scale) {
    const auto middle_of = [&](Fixed Vec3::* axis) {
        const auto [low, high] =
            std::ranges::minmax(points, {}, [&](const ControlPoint& point) { return point.position.*axis; });
        return (low.position.*axis + high.position.*axis) / 2;
    };
    const Vec3 middle{middle_of(&Vec3::x), {}, middle_of(&Vec3::z)};
    for (ControlPoint& point : points) {
        point.position = (point.position - middle) * scale;
    }
}

/// Whether `next` starts within about 30 m of the end of `line`, and neither is a whole ring.
bool carries_on(const MapLine& line, const MapLine& next) {
    const auto within = [](const MapPoint& a, const MapPoint& b, double degrees) {
        return std::abs(a.latitude - b.latitude) <= degrees &&
               std::abs(std::remainder(a.longitude - b.longitude, 360.0)) <= degrees;
    };
    const auto is_ring = [&](const MapLine& part) {
        return within(part.points.front(), part.points.back(), 0);
    };
    return !is_ring(line) && !is_ring(next) && within(line.points.back(), next.points.front(), 0.0003);
}

}  // namespace

MapLine only_line(std::vector<MapLine> lines, const std::string& file, const std::string& wanted) {
    std::erase_if(lines, [](const MapLine& line) { return line.points.size() < 2; });
    if (lines.empty()) {
        throw InputError{file, "has no line; it needs " + wanted};
    }
    if (std::ranges::adjacent_find(lines, std::not_fn(carries_on)) != lines.end()) {
        constexpr std::size_t names_max = 5;
        std::string names;
        for (std::size_t i = 0; i < std::min(lines.size(), names_max); ++i) {
            names +=
                fmt::format("{}{} of {} points", i == 0 ? "" : ", ",
                            lines[i].name.empty() ? "one" : excerpt(lines[i].name), lines[i].points.size());
        }
        throw InputError{file, fmt::format("has {} lines that do not join end to start ({}{}), so it is "
                                           "unclear which is the circuit; keep only that one, or put its "
                                           "pieces in racing order, each running the way of the lap",
                                           lines.size(), names, lines.size() > names_max ? ", ..." : "")};
    }
    MapLine whole;
    for (const MapLine& line : lines) {
        whole.timed = whole.timed || line.timed;
        for (MapPoint point : line.points) {
            point.line = static_cast<std::uint32_t>(whole.points.size() + 1);
            whole.points.push_back(point);
        }
    }
    return whole;
}

Survey survey_map_line(const MapLine& line, Survey survey, Decimal scale) {
    if (line.points.size() > map_points_max) {
        throw InputError{survey.file, "the line has more than 500,000 points; cut it down to a few laps"};
    }
    const std::optional<Fixed> factor = to_fixed(scale);
    if (!factor || abs(*factor) > 1000_fx) {
        throw OptionError{"scale", "must be at most 1000"};
    }
    survey.points = project_points(line.points, survey);
    mend_first_heights(survey.points);
    take_one_lap(survey, line.timed);
    centre_and_scale(survey.points, *factor);
    return survey;
}

}  // namespace kartstep
