#include "content/random_circuit.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "content/random_layout.hpp"
#include "math/angle.hpp"
#include "math/random.hpp"

namespace kartstep {
namespace {

struct Scenery {
    Surface verge = Surface::grass;
    Fixed verge_min;  ///< Metres.
    Fixed verge_max;
    Surface hazard = Surface::road;  ///< What lies on the road in patches; `road` for nothing.
};

constexpr std::array<Scenery, 5> sceneries{{{Surface::grass, 3_fx, 6_fx, Surface::road},
                                            {Surface::grass, 2_fx, 5_fx, Surface::grass},
                                            {Surface::sand, 3_fx, 6_fx, Surface::sand},
                                            {Surface::ice, 1_fx, 3_fx, Surface::ice},
                                            {Surface::grass, {}, {}, Surface::road}}};

/// Points before and after the start line that are level and bare, for the grid.
constexpr std::size_t grid_points = 7;

/// Places along the lap are counted in the layout's points, which are nearly 8 m apart.
class CircuitMaker {
public:
    explicit CircuitMaker(std::uint64_t seed)
        : random_{seed, 0},
          difficulty_{random_.between(Fixed{}, 1_fx)},
          scenery_{sceneries[static_cast<std::size_t>(random_.between(0, std::ssize(sceneries) - 1))]} {
        line_.name = std::string{random_circuit_prefix} + std::to_string(seed);
    }

    CentreLine run() && {
        lay_road();
        raise_hills();
        bank_bends();
        lay_hazards();
        furnish_straights();
        lay_items();
        return std::move(line_);
    }

private:
    [[nodiscard]] std::size_t count() const { return line_.points.size(); }

    /// The sine of the turn over the 24 m about a point; positive to the left.
    [[nodiscard]] Fixed bend_at(std::size_t point) const {
        const auto forward = [&](std::size_t from) {
            return normalized(
                flat(line_.points[(from + 1) % count()].position - line_.points[from % count()].position));
        };
        return -dot(forward(point + 1), right_of(forward(point + count() - 2)));
    }

    Fixed either_side(Fixed across) { return random_.chance(1, 2) ? across : -across; }

    /// Harder circuits are narrower, with more corners and tighter ones.
    void lay_road() {
        const Fixed width = lerp(8.5_fx, 5.5_fx, difficulty_) + random_.between(Fixed{}, 1_fx);
        const Fixed verge = random_.between(scenery_.verge_min, scenery_.verge_max);
        const RoadSide side{.width = width, .verge = verge, .verge_surface = scenery_.verge, .wall = 6_fx};
        const LayoutWishes wishes{.length = random_.between(700_fx, 1700_fx),
                                  .reach = width + verge,
                                  .radius_min = max(width + verge + 4_fx, lerp(24_fx, 14_fx, difficulty_)),
                                  .radius_max = lerp(75_fx, 45_fx, difficulty_),
                                  .corner_spacing = lerp(95_fx, 65_fx, difficulty_)};
        for (const Vec2 point : random_layout(wishes, random_)) {
            line_.points.push_back({.position = at_height(point, {}), .left = side, .right = side});
        }
    }

    /// The gradient is two waves round the lap. It eases in bends, whose insides would be far steeper.
    void raise_hills() {
        const Fixed steepness = max(random_.between(-0.005_fx, 0.1_fx), {});
        const std::array<std::int64_t, 2> waves{random_.between(1, 2), random_.between(3, 5)};
        const std::array<Fixed, 2> phases{random_.between(Fixed{}, 1_fx), random_.between(Fixed{}, 1_fx)};
        std::vector<Fixed> gradients(count());
        std::vector<Fixed> runs(count());  // Metres to the next point, less where the gradient eases.
        Fixed rise;
        Fixed run;
        for (std::size_t i = 0; i < count(); ++i) {
            const Fixed round = Fixed::ratio(static_cast<std::int64_t>(i), std::ssize(line_.points));
            for (std::size_t wave = 0; wave < waves.size(); ++wave) {
                gradients[i] += sin(Angle::from_turns(round * waves[wave] + phases[wave])) * steepness;
            }
            const auto from_line = static_cast<std::int64_t>(std::min(i, count() - i));
            const Fixed clear_of_grid =
                clamp(Fixed::ratio(from_line - std::int64_t{grid_points}, 5), {}, 1_fx);
            runs[i] = layout_spacing * clear_of_grid * (1_fx - abs(bend_at(i)) * 0.7_fx);
            rise += gradients[i] * runs[i];
            run += runs[i];
        }
        // Less the mean gradient, so that the lap ends as high as it began.
        for (std::size_t i = 1; i < count(); ++i) {
            line_.points[i].position.y =
                line_.points[i - 1].position.y + (gradients[i - 1] - rise / run) * runs[i - 1];
        }
    }

    void bank_bends() {
        const Fixed degrees = random_.between(Fixed{}, 12_fx);
        for (std::size_t i = 0; i < count(); ++i) {
            const Fixed bend = (bend_at(i + count() - 1) + bend_at(i) + bend_at(i + 1)) / 3;
            // Whole degrees, so that straights are level from side to side.
            line_.points[i].bank = Fixed::whole((bend * degrees).round());
        }
    }

    /// Each leaves over half of the road clear.
    void lay_hazards() {
        if (scenery_.hazard == Surface::road) {
            return;
        }
        for (std::size_t i = grid_points * 2; i + grid_points * 2 < count(); i += 10) {
            if (random_.between(Fixed{}, 1_fx) < lerp(0.2_fx, 0.6_fx, difficulty_)) {
                const Fixed inner = random_.between(0.15_fx, 0.5_fx);
                line_.patches.push_back(
                    {.start = {i},
                     .length = random_.between(16_fx, 44_fx),
                     .across = random_.chance(1, 2) ? std::array{inner, 1_fx} : std::array{-1_fx, -inner},
                     .surface = scenery_.hazard});
            }
        }
    }

    /// A zipper or a jump where a straight begins, if it is long enough to slow down or land on.
    void furnish_straights() {
        constexpr std::size_t zipper_points = 6;
        constexpr std::size_t jump_points = 13;
        for (std::size_t first = 1; first + grid_points * 2 < count(); ++first) {
            std::size_t end = first;
            while (end + grid_points < count() && abs(bend_at(end)) < 0.05_fx) {
                ++end;
            }
            if (first > grid_points && end - first >= jump_points && random_.chance(1, 2)) {
                line_.ramps.push_back(
                    {.start = {first}, .length = 14_fx, .height = lerp(0.8_fx, 1.4_fx, difficulty_)});
            } else if (end - first >= zipper_points && (first == 1 || random_.chance(2, 3))) {
                const Fixed middle = either_side(0.5_fx);
                line_.patches.push_back({.start = {first},
                                         .length = 6_fx,
                                         .across = {middle - 0.25_fx, middle + 0.25_fx},
                                         .zipper = true});
            }
            first = end;
        }
    }

    /// Something every 45 to 80 m, in a fixed order, so that the shortest lap has one of each.
    void lay_items() {
        std::size_t turn = 0;
        for (std::size_t i = grid_points; i + grid_points + 3 < count();
             i += static_cast<std::size_t>(random_.between(6, 10))) {
            switch (turn++ % 5) {
                case 1:
                    for (const Fixed across : {-0.75_fx, -0.25_fx, 0.25_fx, 0.75_fx}) {
                        line_.markers.push_back({.name = "itembox", .place = {i}, .across = across});
                    }
                    break;
                case 2:
                    line_.pickups.push_back({{i}, PickupKind::boost, 3, {-0.6_fx, 0.6_fx}, {}});
                    break;
                case 4:
                    line_.pickups.push_back({{i}, PickupKind::oil, 2, {-0.4_fx, 0.4_fx}, {}});
                    break;
                default:
                    line_.pickups.push_back(
                        {{i}, PickupKind::banana, 4, {either_side(0.5_fx), either_side(0.3_fx)}, 18_fx});
            }
        }
    }

    Random random_;
    Fixed difficulty_;  ///< From 0 to 1.
    Scenery scenery_;
    CentreLine line_;
};

}  // namespace

std::optional<std::uint64_t> random_circuit_seed(std::string_view name) {
    if (!name.starts_with(random_circuit_prefix)) {
        return std::nullopt;
    }
    name.remove_prefix(random_circuit_prefix.size());
    std::uint64_t seed = 0;
    std::from_chars(name.data(), name.data() + name.size(), seed);
    return std::to_string(seed) == name ? std::optional{seed} : std::nullopt;
}

CentreLine random_circuit(std::uint64_t seed) {
    return CircuitMaker{seed}.run();
}

Result<TrackData> bake_random_circuit(std::uint64_t seed) {
    CentreLine line = random_circuit(seed);
    // A slope, a bank and a ramp can add up to a wall inside a tight bend. A level road has none of them.
    for (const Fixed share : {0.5_fx, Fixed{}}) {
        std::vector<std::string> repairs;
        if (Result<TrackData> baked = bake(line, &repairs); baked && repairs.empty()) {
            return baked;
        }
        for (ControlPoint& point : line.points) {
            point.position.y *= share;
            point.bank *= share;
        }
        line.ramps.clear();
    }
    return bake(line);
}

}  // namespace kartstep
