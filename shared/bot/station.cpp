#include "bot/station.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "bot/line.hpp"
#include "math/inlining.hpp"
#include "track/limits.hpp"

namespace kartstep {
namespace {

/// Metres by which the road falls from one station to the next at a jump, at the least.
constexpr Fixed jump_drop = 2.5_fx;
// In stations, from a jump's lip.
constexpr std::size_t run_up_stations = 6;
constexpr std::size_t flight_stations = 20;
constexpr std::size_t lip_stations = 2;
constexpr std::size_t overflown_stations = 10;
constexpr std::size_t straightened_stations = 30;
/// How many times harder a line is to bend in a flight.
constexpr Fixed flight_stiffness = 10_fx;
/// What a fast line's length counts for against its bending.
constexpr Fixed fast_tension = 0.01_fx;
/// Metres inside a zipper's edge that a fast line passes.
constexpr Fixed zipper_margin = 2_fx;
/// Metres aside for each station forward that it goes from one zipper to the next, at the most.
constexpr Fixed zipper_swerve = 0.25_fx;
/// The stations that one bead stands for while whole corners are settled.
constexpr std::size_t coarse_stride = 4;
/// Metres that those keep from the edge, which leaves the rest room to smooth its notches.
constexpr Fixed coarse_margin = 0.25_fx;

/// A point of an elastic line, which slides across the road.
struct Bead {
    Vec2 start;
    Vec2 right;
    Band room;  ///< For `shift`.
    Fixed stiffness;
    Fixed shift;  ///< Metres to the right of `start`.
};

/// Lets the beads slide, with momentum, to where the line's bending and length cost least.
KARTSTEP_FLATTEN void settle(std::span<Bead> beads, bool open, Fixed tension, int rounds) {
    constexpr Fixed momentum = 0.9_fx;
    struct Moving {
        Vec2 point;
        Vec2 bend;
        Vec2 moment;
        Fixed agility;
        Fixed speed;
    };
    const LineOrder order{beads.size(), open};
    const std::size_t first = open ? 1 : 0;
    std::vector<Moving> moving(beads.size());
    for (std::size_t i = 0; i < beads.size(); ++i) {
        moving[i].point = beads[i].start + beads[i].right * beads[i].shift;
        // Any more than 0.95 of this would be unstable.
        moving[i].agility = 0.7_fx / (beads[order.before(i)].stiffness + beads[i].stiffness * 2 +
                                      beads[order.after(i)].stiffness + tension);
    }
    for (int round = 0; round < rounds; ++round) {
        for (std::size_t i = first; i + first < beads.size(); ++i) {
            Moving& bead = moving[i];
            bead.bend =
                moving[order.before(i)].point + moving[order.after(i)].point - bead.point - bead.point;
            bead.moment = bead.bend * beads[i].stiffness;
        }
        for (std::size_t i = first; i + first < beads.size(); ++i) {
            Moving& bead = moving[i];
            const Vec2 force = bead.moment + bead.moment - moving[order.before(i)].moment -
                               moving[order.after(i)].moment + bead.bend * tension;
            const Fixed shift =
                clamp(beads[i].shift + bead.speed * momentum + dot(force, beads[i].right) * bead.agility,
                      beads[i].room.low, beads[i].room.high);
            bead.speed = shift - beads[i].shift;
            beads[i].shift = shift;
            bead.point = beads[i].start + beads[i].right * shift;
        }
    }
}

/// Settles every few beads first, which is far quicker for whole corners, and moves the rest in step.
void settle_coarsely(std::span<Bead> beads, bool open, Fixed tension) {
    const LineOrder order{beads.size(), open};
    std::vector<Bead> knots;
    for (std::size_t i = 0; i < beads.size(); i += coarse_stride) {
        Bead knot = beads[i];
        for (std::size_t step = 0; step < coarse_stride; ++step) {
            const Band room = beads[order.after(order.before(i, coarse_stride / 2), step)].room;
            knot.room = {clamp(room.low, knot.room.low, knot.room.high),
                         clamp(room.high, knot.room.low, knot.room.high)};
        }
        const Fixed margin = min(coarse_margin, (knot.room.high - knot.room.low) / 2);
        knot.room = {knot.room.low + margin, knot.room.high - margin};
        knots.push_back(knot);
    }
    settle(knots, open, tension * std::int64_t{coarse_stride * coarse_stride}, 150);
    for (std::size_t i = 0; i < beads.size(); ++i) {
        const std::size_t knot = i / coarse_stride;
        beads[i].shift = lerp(knots[knot].shift, knots[LineOrder{knots.size(), open}.after(knot)].shift,
                              Fixed::ratio(static_cast<std::int64_t>(i % coarse_stride), coarse_stride));
    }
}

/// Moves the line within `bands`, one for each station.
void pull_taut(std::span<Station> stations, std::span<const Band> bands, bool open, Fixed tension) {
    std::vector<Bead> beads;
    beads.reserve(stations.size());
    for (std::size_t i = 0; i < stations.size(); ++i) {
        const Station& station = stations[i];
        beads.push_back({station.point(),
                         station.right,
                         {bands[i].low - station.offset, bands[i].high - station.offset},
                         station.flight ? flight_stiffness : 1_fx,
                         {}});
    }
    settle_coarsely(beads, open, tension);
    // Tension would press it into every notch of the road's edge.
    settle(beads, open, {}, 80);
    for (std::size_t i = 0; i < stations.size(); ++i) {
        stations[i].offset = clamp(stations[i].offset + beads[i].shift, bands[i].low, bands[i].high);
    }
}

}  // namespace

void straighten_jumps(std::span<Station> stations, bool open) {
    const LineOrder order{stations.size(), open};
    const auto around = [&](std::size_t lip, std::size_t before, std::size_t after, auto&& action) {
        for (std::size_t step = 0; step <= before + after; ++step) {
            action(order.after(order.before(lip, before), step), step < before);
        }
    };
    std::vector<bool> movable(stations.size());
    for (std::size_t lip = 0; lip < stations.size(); ++lip) {
        const auto is_below = [&](const Station& station) {
            return station.gap || station.height < stations[lip].height - jump_drop;
        };
        if (stations[lip].gap || !is_below(stations[order.after(lip)]) ||
            !is_below(stations[order.after(lip, 3)])) {
            continue;
        }
        // What lies under a flight does not bound it, and a lip that is cut on the slant only seems to.
        around(lip, lip_stations, overflown_stations, [&](std::size_t i, bool early) {
            if (Station& station = stations[i]; early || i == lip || is_below(station)) {
                station.clear = {min(station.clear.low, station.course.low / 2),
                                 max(station.clear.high, station.course.high / 2)};
            }
        });
        around(lip, run_up_stations, flight_stations,
               [&](std::size_t i, bool) { stations[i].flight = true; });
        around(lip, straightened_stations, straightened_stations,
               [&](std::size_t i, bool) { movable[i] = true; });
    }
    if (std::ranges::any_of(stations, &Station::flight)) {
        std::vector<Band> bands;
        bands.reserve(stations.size());
        for (std::size_t i = 0; i < stations.size(); ++i) {
            bands.push_back(movable[i] ? stations[i].clear : Band{stations[i].offset, stations[i].offset});
        }
        pull_taut(stations, bands, open, {});
    }
}

void tighten_line(std::span<Station> stations, bool open) {
    std::vector<Band> bands;
    bands.reserve(stations.size());
    // Where it could be, having taken the zippers so far.
    Band reach{-world_extent, world_extent};
    for (const Station& station : stations) {
        Band& band = bands.emplace_back(station.clear);
        reach = {reach.low - zipper_swerve, reach.high + zipper_swerve};
        if (const std::optional<Band>& zipper = station.zipper;
            zipper && zipper->low < reach.high && zipper->high > reach.low) {
            const Fixed margin = min(zipper_margin, (zipper->high - zipper->low) / 2);
            reach = band = {clamp(zipper->low + margin, band.low, band.high),
                            clamp(zipper->high - margin, band.low, band.high)};
        }
    }
    pull_taut(stations, bands, open, fast_tension);
}

}  // namespace kartstep
