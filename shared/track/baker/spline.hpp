#pragma once

#include <array>
#include <span>
#include <vector>

#include "track/centre_line.hpp"

namespace kartstep::baker {

/// The curve through the control points, by metres seen from above: from a circuit's finish line, or from the
/// beginning of a sprint's lead-in.
/// Even points on a circle give that circle, and three in a line give a straight. Heights, banks and widths
/// never overshoot the values at the points.
class Spline {
public:
    /// `centre_line` must have passed `check_ranges`, and outlive this.
    explicit Spline(const CentreLine& centre_line);

    [[nodiscard]] Fixed start() const { return distances_.front(); }
    [[nodiscard]] Fixed finish() const { return distances_.back(); }
    [[nodiscard]] Fixed length() const { return open_ ? finish() + sprint_run_out : finish(); }

    /// On a circuit, the same place from 0 up to `length()`.
    [[nodiscard]] Fixed wrapped(Fixed distance) const;
    /// Metres forward from one distance to another; more than any road has, if it never gets there.
    [[nodiscard]] Fixed way(Fixed from, Fixed to) const;
    [[nodiscard]] Fixed distance_of(const Anchor& anchor) const;
    /// The last point at or before a wrapped distance; on a lead-in, the first.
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
    bool open_;
    std::vector<Bezier> spans_;
    std::vector<Fixed> distances_;  ///< At the start of each piece, and then at the finish.
};

}  // namespace kartstep::baker
