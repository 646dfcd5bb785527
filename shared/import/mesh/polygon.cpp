#include "import/mesh/polygon.hpp"

#include <algorithm>

namespace kartstep::mesh {
namespace {

/// Twice the triangle's area, along its normal.
Position area_of(const Position& a, const Position& b, const Position& c) {
    const Position u{b[0] - a[0], b[1] - a[1], b[2] - a[2]};
    const Position v{c[0] - a[0], c[1] - a[1], c[2] - a[2]};
    return {u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]};
}

double agreement(const Position& a, const Position& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

Position normal_of(std::span<const Position> corners) {
    Position sum{};
    for (std::size_t i = 2; i < corners.size(); ++i) {
        const Position part = area_of(corners[0], corners[i - 1], corners[i]);
        sum = {sum[0] + part[0], sum[1] + part[1], sum[2] + part[2]};
    }
    return sum;
}

/// Whether the triangle turns with the polygon and has no other corner in it.
bool is_ear(const Face& ear, std::span<const Position> corners, const Position& normal) {
    const auto turn = [&](std::size_t edge, const Position& point) {
        return agreement(area_of(ear[edge], ear[(edge + 1) % 3], point), normal);
    };
    return turn(0, ear[2]) > 0 && std::ranges::none_of(corners, [&](const Position& corner) {
               return turn(2, corner) >= 0 && turn(0, corner) >= 0 && turn(1, corner) >= 0 &&
                      std::ranges::find(ear, corner) == ear.end();
           });
}

}  // namespace

bool PolygonCutter::cut(std::span<const Position> corners, SceneSink& sink) {
    if (corners.size() > 4) {
        return clip_ears(corners, sink);
    }
    if (corners.size() == 3) {
        sink.add_triangle({corners[0], corners[1], corners[2]});
        return true;
    }
    // As Blender cuts a quad for glTF: from the first corner, unless a half would then face backward.
    const Position normal = normal_of(corners);
    const bool folds = agreement(area_of(corners[0], corners[1], corners[2]), normal) <= 0 ||
                       agreement(area_of(corners[0], corners[2], corners[3]), normal) <= 0;
    sink.add_triangle({corners[0], corners[1], corners[folds ? 3 : 2]});
    sink.add_triangle({corners[folds ? 1 : 0], corners[2], corners[3]});
    return true;
}

bool PolygonCutter::clip_ears(std::span<const Position> corners, SceneSink& sink) {
    const Position normal = normal_of(corners);
    std::vector<Position> rest{corners.begin(), corners.end()};
    std::size_t misses = 0;
    for (std::size_t tip = 1; rest.size() >= 3; tip = (tip + 1) % rest.size()) {
        if (tests_left_ < rest.size()) {
            return false;
        }
        tests_left_ -= rest.size();
        const Face ear{rest[(tip + rest.size() - 1) % rest.size()], rest[tip], rest[(tip + 1) % rest.size()]};
        // A polygon that crosses itself or has no area may have no ear, and loses any corner instead.
        if (++misses > rest.size() || is_ear(ear, rest, normal)) {
            sink.add_triangle(ear);
            rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(tip));
            misses = 0;
        }
    }
    return true;
}

}  // namespace kartstep::mesh
