#include "track/baker/sections.hpp"

#include <algorithm>
#include <tuple>

#include "track/baker/checks.hpp"

namespace kartstep::baker {
namespace {

/// Metres within which two cuts count as one.
constexpr Fixed cut_spacing_min = 0.1_fx;
/// Metres that the back of a ramp takes, so that it is a band like any other.
constexpr Fixed drop_length = 0.25_fx;
/// Metres after a lip in which the driveline comes back down to the road.
constexpr Fixed flight_length = 10_fx;
/// Walls rise along a ramp by its height and `jump_wall`, and stay so while karts may be in the air.
constexpr Fixed jump_wall = 6_fx;
constexpr Fixed jump_length = 100_fx;
/// Metres. The walls across a sprint's ends are at least this high.
constexpr Fixed end_wall = 6_fx;

Fixed ramp_extent(const Ramp& ramp) {
    return ramp.length + std::max(ramp.gap, drop_length);
}

bool same_band(const ControlPoint& a, const ControlPoint& b) {
    const auto held = [](const ControlPoint& point) {
        return std::tie(point.surface, point.left.verge_surface, point.right.verge_surface, point.left.wall,
                        point.right.wall);
    };
    return held(a) == held(b);
}

/// Where something starts or ends, ascending from 0, and then the length of the road.
std::vector<Fixed> required_cuts(const CentreLine& centre_line, const Spline& spline) {
    std::vector<Fixed> wanted;
    const auto add = [&](const Anchor& anchor, Fixed beyond) {
        wanted.push_back(spline.wrapped(spline.distance_of(anchor) + beyond));
    };
    for (std::size_t i = 1; i < centre_line.points.size(); ++i) {
        if (!same_band(centre_line.points[i - 1], centre_line.points[i])) {
            add({.point = i}, {});
        }
    }
    if (centre_line.sprint) {
        wanted.insert(wanted.end(), {spline.start(), spline.finish()});
    }
    for (const Patch& patch : centre_line.patches) {
        add(patch.start, {});
        add(patch.start, patch.length);
    }
    for (const Ramp& ramp : centre_line.ramps) {
        add(ramp.start, {});
        add(ramp.start, ramp.length);
        add(ramp.start, ramp_extent(ramp));
    }
    std::ranges::sort(wanted);
    std::vector<Fixed> cuts{Fixed{}};
    for (const Fixed cut : wanted) {
        if (cut - cuts.back() >= cut_spacing_min && spline.length() - cut >= cut_spacing_min) {
            cuts.push_back(cut);
        }
    }
    cuts.push_back(spline.length());
    return cuts;
}

Section section_at(const Spline& spline, Fixed distance, Fixed band_length) {
    const ControlPoint point = spline.at(distance);
    const Vec2 bank = direction(Angle::from_degrees(point.bank));
    const auto side = [](const RoadSide& from) { return SectionSide{from.width, from.width + from.verge}; };
    // From a little way off, so that noise in closely spaced points does not swing the section about.
    const auto plan = [&](Fixed offset) {
        return flat(spline.at(spline.wrapped(distance + offset)).position);
    };
    return {.distance = distance,
            .band_middle = distance + band_length / 2,
            .point = spline.point_before(distance + band_length / 2),
            .centre = point.position,
            .forward = normalized(plan(section_spacing) - plan(-section_spacing)),
            .tilt = bank.x / bank.z,
            .sides = {side(point.left), side(point.right)}};
}

void set_walls(const CentreLine& centre_line, std::vector<Section>& sections) {
    std::size_t previous = centre_line.sprint ? 0 : sections.back().point;
    for (Section& section : sections) {
        const ControlPoint& behind = centre_line.points[previous];
        const ControlPoint& ahead = centre_line.points[section.point];
        section.sides[0].wall = std::max(behind.left.wall, ahead.left.wall);
        section.sides[1].wall = std::max(behind.right.wall, ahead.right.wall);
        previous = section.point;
    }
    if (centre_line.sprint) {
        for (Section* const end : {&sections.front(), &sections.back()}) {
            for (SectionSide& side : end->sides) {
                side.wall = std::max(side.wall, end_wall);
            }
        }
    }
}

/// False if it overlaps another.
bool add_ramp(const Ramp& ramp, const Spline& spline, std::vector<Section>& sections,
              std::vector<Fixed>& extra_walls) {
    const Fixed start = spline.distance_of(ramp.start);
    for (std::size_t i = 0; i < sections.size(); ++i) {
        Section& section = sections[i];
        // A cut may have been merged with one just before it.
        const Fixed along = spline.way(start, section.distance + cut_spacing_min) - cut_spacing_min;
        const Fixed band_along = spline.way(start, section.band_middle);
        if (band_along < ramp_extent(ramp)) {
            if (section.on_ramp) {
                return false;
            }
            section.on_ramp = true;
            section.gap = band_along > ramp.length && ramp.gap > drop_length;
            section.drop = band_along > ramp.length && !section.gap;
        }
        const Fixed share = std::clamp(along / ramp.length, Fixed{}, 1_fx);
        const Fixed past_lip = along - ramp.length;
        if (past_lip <= Fixed{}) {
            section.centre.y += ramp.height * share * share;
        } else if (past_lip < flight_length) {
            section.flight = ramp.height * (1_fx - past_lip / flight_length);
        }
        if (past_lip < ramp.gap + jump_length) {
            extra_walls[i] = std::max(extra_walls[i], (ramp.height + jump_wall) * share);
        }
    }
    return true;
}

std::optional<Problem> add_ramps(const CentreLine& centre_line, const Spline& spline,
                                 std::vector<Section>& sections) {
    std::vector<Fixed> extra_walls(sections.size());
    for (const Ramp& ramp : centre_line.ramps) {
        if (centre_line.sprint && spline.distance_of(ramp.start) + ramp_extent(ramp) > spline.finish()) {
            return Problem{anchor_label(ramp.start) + ": the ramp must end before the finish line"};
        }
        if (!add_ramp(ramp, spline, sections, extra_walls)) {
            return Problem{anchor_label(ramp.start) + ": the ramp overlaps another"};
        }
    }
    for (std::size_t i = 0; i < sections.size(); ++i) {
        for (SectionSide& side : sections[i].sides) {
            side.wall += extra_walls[i];
        }
    }
    return std::nullopt;
}

}  // namespace

Vec3 Section::at(Fixed across) const {
    const SectionSide& side = sides[across < Fixed{} ? 0 : 1];
    const Fixed share = abs(across);
    const Fixed metres = share <= 1_fx ? side.road * share : lerp(side.road, side.reach, share - 1_fx);
    return centre + at_height(right_of(forward), tilt) * (across < Fixed{} ? -metres : metres);
}

Result<std::vector<Section>> cut_sections(const CentreLine& centre_line, const Spline& spline) {
    const std::vector<Fixed> cuts = required_cuts(centre_line, spline);
    std::vector<Section> sections;
    for (std::size_t i = 0; i + 1 < cuts.size(); ++i) {
        const Fixed stretch = cuts[i + 1] - cuts[i];
        const std::int64_t bands = -(-(stretch / section_spacing)).floor();
        for (std::int64_t band = 0; band < bands; ++band) {
            // On a long lap, stretch × band is beyond the range of a `Fixed`.
            const Fixed along = Fixed::from_raw(multiply_divide(stretch.raw(), band, bands));
            sections.push_back(section_at(spline, cuts[i] + along, stretch / bands));
        }
    }
    if (centre_line.sprint) {
        sections.push_back(section_at(spline, spline.length(), {}));
    }
    set_walls(centre_line, sections);
    if (std::optional<Problem> problem = add_ramps(centre_line, spline, sections)) {
        return *std::move(problem);
    }
    return sections;
}

}  // namespace kartstep::baker
