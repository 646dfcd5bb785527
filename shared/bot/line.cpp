#include "bot/line.hpp"

#include <vector>

#include "race/state.hpp"

namespace kartstep {
namespace {

/// Lays a smooth path for planes, low enough to meet pickups, between the ground and any roof.
void plan_flight(const Track& track, std::span<LinePoint> line, LineOrder order,
                 std::vector<FlightRoom>& rooms) {
    // Metres of air under the wheels.
    constexpr Fixed cruising_air = 1_fx;
    constexpr Fixed air_min = 0.5_fx;
    constexpr int smoothing_rounds = 24;
    rooms.clear();
    rooms.reserve(line.size());
    for (LinePoint& point : line) {
        const Fixed resting = point.position.y + ride_height;
        const Column column = track.floors().probe(at_height(flat(point.position), resting));
        const Fixed spare = max(column.ceiling - ride_height - resting, Fixed{});
        const bool unsafe = track.data().materials[point.material].rescue;
        const Fixed air = min(unsafe ? cruising_air * 2 : cruising_air, spare / 2);
        point.flight_height = resting + air;
        rooms.push_back({resting + (unsafe ? air : min(air_min, air)), point.flight_height,
                         resting + max(spare - air_min, air)});
    }
    const std::size_t count = line.size();
    const auto before = [&](std::size_t i) -> const LinePoint& { return line[order.before(i)]; };
    const auto after = [&](std::size_t i) -> const LinePoint& { return line[order.after(i)]; };
    for (int round = 0; round < smoothing_rounds; ++round) {
        for (std::size_t i = 0; i < count; ++i) {
            const Fixed level = (before(i).flight_height + after(i).flight_height) / 2;
            line[i].flight_height = clamp(lerp(level, rooms[i].best, 0.04_fx), rooms[i].low, rooms[i].high);
        }
    }
    for (std::size_t i = 0; i < count; ++i) {
        const Fixed rise = after(i).flight_height - before(i).flight_height;
        line[i].flight_slope = clamp(rise / (before(i).spacing + line[i].spacing), -1_fx, 1_fx);
    }
}

}  // namespace

void measure_line(std::span<LinePoint> line, bool open) {
    const LineOrder order{line.size(), open};
    const auto at = [&](std::size_t index) { return flat(line[index].position); };
    for (std::size_t i = 0; i < line.size(); ++i) {
        line[i].direction = normalized(at(order.after(i)) - at(order.before(i)));
        line[i].spacing = std::max(length(at(order.after(i)) - at(i)), 0.1_fx);
        line[i].curvature = curvature_through(at(order.before(i, 2)), at(i), at(order.after(i, 2)));
    }
    if (open) {
        // A look beyond the end takes this point again and again.
        line.back().spacing = 2_fx;
    }
}

void complete_line(const Track& track, std::span<LinePoint> line, bool open, std::vector<FlightRoom>& rooms) {
    const LineOrder order{line.size(), open};
    for (std::size_t i = 0; i < line.size(); ++i) {
        Stretch& stretch = line[i].stretch;
        for (std::size_t ahead = 0; ahead < Stretch::points; ++ahead) {
            const LinePoint& point = line[order.after(i, ahead)];
            stretch = {stretch.metres + point.spacing, std::max(stretch.sharpest, abs(point.curvature))};
        }
    }
    plan_flight(track, line, order, rooms);
}

}  // namespace kartstep
