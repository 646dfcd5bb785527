#pragma once

#include <array>
#include <span>
#include <vector>

#include "track/centre_line.hpp"

namespace kartstep::baker {

/// The closed curve through the control points, by metres from the finish line seen from above.
/// Even points on a circle give that circle, and three in a line give a straight. Heights, banks and widths
/// never overshoot the values at the points.
class Spline {
public:
    /// `points` must have passed `check_ranges`, and outlive this.
    explicit Spline(std::span<const ControlPoint> points);

    [[nodiscard]] Fixed length() const { return distances_.back(); }

    /// The same place, from 0 up to `length()`.
    [[nodiscard]] Fixed wrapped(Fixed distance) const;
    [[nodiscard]] Fixed distance_of(const Anchor& anchor) const;
    /// The last point at or before a wrapped distance.
    [[nodiscard]] std::size_t point_before(Fixed distance) const;
    /// A control point as it would be at a wrapped distance.
    [[nodiscard]] ControlPoint at(Fixed distance) const;

private:
    /// Each span between two points is measured as this many straight pieces.
    static constexpr std::size_t pieces = 16;

    using Bezier = std::array<Vec2, 4>;

    [[nodiscard]] std::size_t piece_at(Fixed distance) const;
    [[nodiscard]] Fixed span_length(std::size_t span) const;

    std::span<const ControlPoint> points_;
    std::vector<Bezier> spans_;
    std::vector<Fixed> distances_;  ///< At the start of each piece, and then the whole length.
};

}  // namespace kartstep::baker
