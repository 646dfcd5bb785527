#include "track/baker/clearance.hpp"

#include <algorithm>
#include <vector>

#include "track/baker/checks.hpp"

namespace kartstep::baker {
namespace {

/// Metres between the top of a wall and a bridge over it.
constexpr Fixed deck_margin = 0.25_fx;
/// Metres by which a side stops short of where it would meet another.
constexpr Fixed side_margin = 0.5_fx;
/// Metres of room that a side needs at least.
constexpr Fixed room_min = 1.25_fx;
/// Two sections this close, yet this far apart along the lap, are a road meeting itself.
constexpr Fixed meeting_distance = 3_fx;
constexpr Fixed meeting_lap_distance = 12_fx;
/// Metres per metre by which a wall closes in before a narrow place, so that karts glance off it.
constexpr Fixed taper = 0.25_fx;
/// Bounds the time that a lap coiled up on itself can take.
constexpr std::size_t pairs_max = 60'000'000;

/// The lowest and highest floor of a section.
struct Heights {
    Fixed low;
    Fixed high;
};

Heights heights_of(const Section& section) {
    const auto [low, high] = std::minmax({section.at(-verge_across).y, section.at(verge_across).y});
    return {low, high};
}

Vec2 outward_from(const Section& section, std::size_t side) {
    return side == 0 ? -right_of(section.forward) : right_of(section.forward);
}

class Clearance {
public:
    Clearance(const CentreLine& centre_line, Fixed lap_length, std::span<Section> sections, CellIndex index)
        : centre_line_{centre_line}, lap_length_{lap_length}, sections_{sections}, index_{std::move(index)} {
        for (const Section& section : sections) {
            heights_.push_back(heights_of(section));
        }
    }

    std::optional<Problem> run() {
        for (std::size_t i = 0; i < sections_.size(); ++i) {
            if (std::optional<Problem> problem = find_meeting(i)) {
                return problem;
            }
        }
        std::array<std::vector<Fixed>, 2> rooms;
        for (std::size_t i = 0; i < sections_.size(); ++i) {
            for (std::size_t side = 0; side < rooms.size(); ++side) {
                rooms[side].push_back(room_beside(i, side));
                if (rooms[side].back() < room_min || (next(i) != i && !leads_on(i))) {
                    return Problem{label(i) + ": the road turns too sharply after this point"};
                }
            }
        }
        for (std::size_t side = 0; side < rooms.size(); ++side) {
            narrow(side, rooms[side]);
        }
        for (std::size_t i = 0; i < sections_.size(); ++i) {
            lower_walls_under_bridges(i);
        }
        return std::nullopt;
    }

private:
    [[nodiscard]] std::span<const std::uint32_t> near(std::size_t i) const {
        const Point centre = Point::nearest(sections_[i].centre);
        return index_.near(centre.x, centre.z);
    }
    /// At the end of a sprint, the section itself.
    [[nodiscard]] std::size_t next(std::size_t i) const {
        return centre_line_.sprint ? std::min(i + 1, sections_.size() - 1) : (i + 1) % sections_.size();
    }
    [[nodiscard]] std::string label(std::size_t i) const {
        return point_label(centre_line_, sections_[i].point);
    }
    [[nodiscard]] std::string stretch_name(std::size_t i, const std::string& point) const {
        if (centre_line_.sprint && sections_[i].distance < sprint_lead_in) {
            return "the grid's " + to_string(sprint_lead_in) + " m straight before " + point;
        }
        if (centre_line_.sprint && sections_[i].point == centre_line_.points.size() - 1) {
            return "the " + to_string(sprint_run_out) + " m run-out after " + point;
        }
        return "the road after " + point;
    }
    [[nodiscard]] Fixed lap_distance(std::size_t i, std::size_t j) const {
        const Fixed apart = abs(sections_[i].distance - sections_[j].distance);
        return centre_line_.sprint ? apart : std::min(apart, lap_length_ - apart);
    }
    [[nodiscard]] bool is_above(std::size_t upper, std::size_t lower) const {
        return heights_[upper].low - heights_[lower].high >= headroom &&
               lap_distance(upper, lower) > meeting_lap_distance;
    }
    [[nodiscard]] bool same_level(std::size_t i, std::size_t j) const {
        return !is_above(i, j) && !is_above(j, i);
    }
    [[nodiscard]] bool within(Vec3 point, std::size_t j, Fixed distance) const {
        const Vec2 offset = flat(sections_[j].centre - point);
        return abs(offset.x) < distance && abs(offset.z) < distance &&
               dot(offset, offset) < distance * distance;
    }
    /// Whether the next section lies ahead of this one and faces much the same way.
    [[nodiscard]] bool leads_on(std::size_t i) const {
        const Section& ahead = sections_[next(i)];
        return dot(flat(ahead.centre - sections_[i].centre), sections_[i].forward) >= node_spacing_min &&
               dot(ahead.forward, sections_[i].forward) > 0.5_fx;
    }

    [[nodiscard]] std::optional<Problem> find_meeting(std::size_t i) const {
        for (const std::uint32_t j : near(i)) {
            if (within(sections_[i].centre, j, meeting_distance) &&
                lap_distance(i, j) > meeting_lap_distance && same_level(i, j)) {
                return Problem{label(i) + ": " + stretch_name(i, "this point") + " runs into " +
                               stretch_name(j, label(j)) +
                               "; move them apart, or leave 3 m of air between them for a bridge"};
            }
        }
        return std::nullopt;
    }

    /// How far a side can reach and still be nearer to its own centre than to any other on its level.
    /// Sections that keep to this cannot cross.
    [[nodiscard]] Fixed room_beside(std::size_t i, std::size_t side) const {
        const Section& section = sections_[i];
        const Vec2 outward = outward_from(section, side);
        Fixed room = std::max(section.sides[side].reach + side_margin, room_min);
        for (const std::uint32_t j : near(i)) {
            if (j == i || !within(section.centre, j, room * 2) || !same_level(i, j)) {
                continue;
            }
            const Vec2 offset = flat(sections_[j].centre - section.centre);
            const Fixed sideways = dot(offset, outward) * 2;
            if (sideways > Fixed{} && dot(offset, offset) < sideways * room) {
                room = dot(offset, offset) / sideways;
            }
        }
        return std::min(room, std::max(room_on_slope(i, outward, room), room_min));
    }

    /// The inside of a bend climbs as much as the centre line in less distance. This keeps it to 1 in 2.
    [[nodiscard]] Fixed room_on_slope(std::size_t i, Vec2 outward, Fixed room) const {
        const Section& ahead = sections_[next(i)];
        const Vec3 step = ahead.centre - sections_[i].centre;
        const Fixed run = length(flat(step));
        const Fixed spare = std::max(run - abs(step.y) * 2, run / 2);
        const Fixed turn = dot(ahead.forward, outward);
        return !sections_[i].drop && turn * room > spare && step.y != Fixed{} && turn > Fixed{} ? spare / turn
                                                                                                : room;
    }

    /// Metres to the next section at some distance to one side: next to none at the heart of a hairpin.
    [[nodiscard]] Fixed edge_run(std::size_t i, std::size_t side, Fixed reach) const {
        const Fixed turn = dot(sections_[next(i)].forward, outward_from(sections_[i], side));
        return std::max(lap_distance(i, next(i)) - turn * reach, Fixed{});
    }

    void narrow(std::size_t side, const std::vector<Fixed>& rooms) {
        // A side that fits has no say in the taper, so that widths as drawn are kept.
        constexpr Fixed unlimited = 1000_fx;
        const std::size_t count = sections_.size();
        std::vector<Fixed> limits;
        for (std::size_t i = 0; i < count; ++i) {
            const Fixed limit = rooms[i] - side_margin;
            limits.push_back(limit < sections_[i].sides[side].reach ? limit : unlimited);
        }
        // Twice round each way, to carry over the finish line.
        for (std::size_t step = 0; step < 2 * count; ++step) {
            const std::size_t i = step % count;
            limits[next(i)] = std::min(limits[next(i)], limits[i] + taper * edge_run(i, side, limits[i]));
            const std::size_t j = count - 1 - i;
            limits[j] = std::min(limits[j], limits[next(j)] + taper * edge_run(j, side, limits[next(j)]));
        }
        for (std::size_t i = 0; i < count; ++i) {
            SectionSide& fitted = sections_[i].sides[side];
            fitted.reach = std::min(fitted.reach, limits[i]);
            fitted.road = std::min(fitted.road, fitted.reach);
        }
    }

    void lower_walls_under_bridges(std::size_t i) {
        for (std::size_t side = 0; side < 2; ++side) {
            const Vec3 foot = sections_[i].at(outer_across(side));
            Fixed& wall = sections_[i].sides[side].wall;
            for (const std::uint32_t j : near(i)) {
                if (is_above(j, i) && within(foot, j, widest_reach(sections_[j]) + section_spacing * 2)) {
                    wall = std::min(wall, heights_[j].low - deck_margin - foot.y);
                }
            }
        }
    }

    const CentreLine& centre_line_;
    Fixed lap_length_;
    std::span<Section> sections_;
    CellIndex index_;
    std::vector<Heights> heights_;
};

}  // namespace

Fixed widest_reach(const Section& section) {
    return std::max(section.sides[0].reach, section.sides[1].reach);
}

std::optional<CellIndex> index_centres(std::span<const Section> sections, Fixed reach) {
    std::vector<Corners> centres;
    centres.reserve(sections.size());
    for (const Section& section : sections) {
        const Point centre = Point::nearest(section.centre);
        centres.push_back({centre, centre, centre});
    }
    std::optional<CellIndex> index =
        CellIndex::build(centres, {.reach = reach, .cell_bits_min = Point::fraction_bits + 4});
    std::size_t pairs = 0;
    for (const Corners& centre : centres) {
        pairs += index ? index->near(centre[0].x, centre[0].z).size() : 0;
    }
    return pairs <= pairs_max ? std::move(index) : std::nullopt;
}

std::optional<Problem> keep_clear(const CentreLine& centre_line, Fixed lap_length,
                                  std::span<Section> sections) {
    const Fixed reach = widest_reach(std::ranges::max(sections, {}, widest_reach));
    if (std::optional<CellIndex> index = index_centres(sections, (reach + section_spacing) * 2)) {
        return Clearance{centre_line, lap_length, sections, *std::move(index)}.run();
    }
    return Problem{"too much of the lap lies in one place; spread it out or make the road narrower"};
}

}  // namespace kartstep::baker
