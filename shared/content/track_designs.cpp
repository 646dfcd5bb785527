#include "content/track_designs.hpp"

#include <initializer_list>

#include "track/baker/arena.hpp"
#include "track/centre_line.hpp"

namespace kartstep {
namespace {

/// Whole metres and degrees. Seen from above, X runs to the right and Z down the page.
struct Waypoint {
    int x = 0;
    int z = 0;
    int height = 0;
    int bank = 0;
};

std::vector<ControlPoint> road(const RoadSide& side, std::initializer_list<Waypoint> waypoints) {
    std::vector<ControlPoint> points;
    for (const auto& [x, z, height, bank] : waypoints) {
        points.push_back({.position = {Fixed::whole(x), Fixed::whole(height), Fixed::whole(z)},
                          .bank = Fixed::whole(bank),
                          .left = side,
                          .right = side});
    }
    return points;
}

/// Walls at the road's very edge, tall enough to run along.
void wall_in(CentreLine& line, std::size_t first, std::size_t last) {
    for (std::size_t i = first; i <= last; ++i) {
        for (RoadSide* const side : {&line.points[i].left, &line.points[i].right}) {
            side->verge = {};
            side->wall = 8_fx;
        }
    }
}

Patch zipper(Anchor start, Fixed left, Fixed right) {
    return {.start = start, .length = 6_fx, .across = {left, right}, .zipper = true};
}

/// Four in a line along the road.
PickupRow bananas(Anchor start, Fixed from_across, Fixed to_across) {
    return {.start = start, .count = 4, .across = {from_across, to_across}, .length = 18_fx};
}

PickupRow boosts(Anchor start) {
    return {.start = start, .kind = PickupKind::boost, .count = 3, .across = {-0.6_fx, 0.6_fx}};
}

PickupRow oil(Anchor start) {
    return {.start = start, .kind = PickupKind::oil, .count = 2, .across = {-0.4_fx, 0.4_fx}};
}

// The tables read a bend or a straight to a line.
// clang-format off

/// Wide and forgiving: two sweeping ends, and esses over a hill.
CentreLine meadow() {
    return {
        .points = road({.width = 8_fx, .verge = 5_fx}, {
            {0, 0}, {45, 0},                                                                   // 0
            {90, 0, 0, 2}, {120, -12, 0, 8}, {132, -42, 1, 8}, {120, -72, 2, 8}, {90, -84, 3, 3},  // 2
            {58, -79, 4}, {26, -71, 5, -4}, {-6, -80, 5, -2}, {-32, -101, 4, 2},                // 7
            {-66, -114, 2, 5}, {-106, -98, 1, 6}, {-123, -57, 0, 6}, {-106, -17, 0, 5},        // 11
            {-66, 0}, {-33, 0}}),                                                              // 15
        .patches = {zipper({0, 30_fx}, 0.25_fx, 0.75_fx), zipper({15, 4_fx}, -0.75_fx, -0.25_fx)},
        .pickups = {bananas({3, 10_fx}, -0.5_fx, -0.5_fx), boosts({7}), bananas({8, 10_fx}, 0.5_fx, 0.1_fx),
                    oil({11}), bananas({13}, 0.1_fx, 0.5_fx)}};
}

/// A figure of eight: under the bridge, up a steeply banked loop, over it, and down through a hairpin.
CentreLine flyover() {
    CentreLine line{
        .points = road({.width = 7.5_fx, .verge = 4_fx}, {
            {-50, 0}, {0, 0},                                                                  // 0
            {60, 0, 0, 6}, {102, -18, 2, 18}, {120, -60, 4, 18}, {102, -102, 6, 18},           // 2
            {60, -120, 7, 18}, {18, -102, 8, 16},                                              // 6
            {0, -60, 9, 4}, {0, -20, 9}, {0, 20, 9},                                           // 8
            {0, 62, 8, -3}, {-11, 89, 7, -10}, {-38, 100, 5, -8}, {-64, 90, 4, -2},            // 11
            {-86, 73, 3, 2}, {-111, 64, 2},                                                    // 15
            {-135, 61, 1, -4}, {-157, 52, 0, -12}, {-166, 31, 0, -12}, {-157, 9, 0, -10},      // 17
            {-135, 0, 0, -3}, {-95, 0}}),                                                      // 21
        .patches = {zipper({1, 14_fx}, -0.3_fx, 0.3_fx), zipper({5}, 0.4_fx, 0.9_fx)},
        .pickups = {bananas({3}, -0.5_fx, -0.5_fx), boosts({6, 20_fx}), bananas({9, 10_fx}, -0.5_fx, -0.5_fx),
                    oil({14, 10_fx}), bananas({21, 6_fx}, -0.1_fx, -0.6_fx)}};
    wall_in(line, 8, 10);
    return line;
}

/// Sand on both sides and drifts across the road: a climb, a jump onto a long descent, and a hairpin.
CentreLine dunes() {
    return {
        .points = road({.width = 7.5_fx, .verge = 6_fx, .verge_surface = Surface::sand}, {
            {0, 0}, {55, 0},                                                                   // 0
            {110, 0, 0, -2}, {142, 13, 1, -8}, {155, 45, 4, -4}, {152, 80, 7, 2},              // 2
            {158, 115, 9}, {162, 148, 11, -6}, {149, 178, 12, -8},                             // 6
            {118, 190, 12}, {70, 190, 11}, {0, 190, 5}, {-60, 190, 2},                         // 9
            {-110, 190, 1, -4}, {-126, 184, 1, -10}, {-132, 168, 1, -10}, {-126, 153, 1, -8},  // 13
            {-110, 146, 1, -2}, {-70, 144, 3, 2}, {-38, 127, 5, 6}, {-30, 94, 5, 6},           // 17
            {-54, 69, 3, 4}, {-92, 63, 1, -2}, {-115, 54, 0, -8}, {-124, 32, 0, -8},           // 21
            {-115, 9, 0, -6}, {-92, 0}, {-46, 0}}),                                            // 25
        .patches = {{.start = {1}, .length = 24_fx, .across = {0.3_fx, 1_fx}, .surface = Surface::sand},
                    {.start = {5}, .length = 20_fx, .across = {-1_fx, -0.4_fx}, .surface = Surface::sand},
                    {.start = {11, 30_fx}, .length = 22_fx, .across = {0.2_fx, 1_fx}, .surface = Surface::sand},
                    zipper({9, 14_fx}, -0.35_fx, 0.35_fx), zipper({0, 15_fx}, -0.8_fx, -0.3_fx)},
        .ramps = {{.start = {9, 30_fx}, .length = 16_fx, .height = 2_fx}},
        .pickups = {bananas({3, 6_fx}, 0.5_fx, 0.5_fx), oil({6}), bananas({12}, -0.5_fx, -0.5_fx),
                    boosts({17, 20_fx}), bananas({19, 10_fx}, -0.5_fx, -0.3_fx), boosts({26, 8_fx})}};
}

/// A gorge with no verges: long straights between high walls, and ice on the way down.
CentreLine glacier() {
    CentreLine line{
        .points = road({.width = 9_fx}, {
            {0, 0}, {120, 0},                                                                  // 0
            {240, 0, 2, 4}, {275, -15, 3, 14}, {290, -50, 5, 14}, {275, -85, 7, 14},           // 2
            {240, -100, 9, 3}, {200, -100, 11},                                                // 6
            {160, -100, 13, -3}, {132, -112, 14, -8}, {120, -140, 14}, {108, -169, 14, 8},     // 8
            {78, -181, 13, 2}, {5, -181, 9},                                                   // 12
            {-70, -181, 6, 3}, {-105, -165, 5, 10}, {-122, -134, 4, 3}, {-132, -105, 3, -3},   // 14
            {-146, -76, 2}, {-152, -44, 1, 8}, {-139, -13, 0, 8},                              // 18
            {-108, 0, 0, 2}, {-54, 0}}),                                                       // 21
        .patches = {zipper({0, 40_fx}, -0.9_fx, -0.45_fx), zipper({1, 10_fx}, 0.45_fx, 0.9_fx),
                    {.start = {4}, .length = 60_fx, .across = {-1_fx, -0.3_fx}, .surface = Surface::ice},
                    {.start = {12, 25_fx}, .length = 90_fx, .surface = Surface::ice},
                    {.start = {19}, .length = 45_fx, .across = {-1_fx, -0.4_fx}, .surface = Surface::ice}},
        .pickups = {bananas({1, 70_fx}, 0.5_fx, 0.5_fx), boosts({6, 20_fx}), oil({10}),
                    bananas({13}, -0.4_fx, 0.4_fx), bananas({17}, 0.4_fx, -0.2_fx), boosts({21, 8_fx})}};
    wall_in(line, 0, line.points.size() - 1);
    return line;
}

/// A hill climb: four hairpins that tighten as the mountain narrows, a cutting, and an icy sweep to the top.
CentreLine summit() {
    CentreLine line{
        .points = road({.width = 7.5_fx, .verge = 3_fx, .wall = 5_fx}, {
            {0, 0}, {40, 0, 1}, {80, 0, 3, -2}, {130, 11, 6, 3}, {180, 6, 9, 2}, {222, -3, 12, -1},            // 0
            {260, -4, 14, 4}, {276, -10, 15, 10}, {282, -26, 16, 10}, {276, -42, 17, 10}, {260, -48, 18, 4},   // 6
            {215, -50, 21, -2}, {165, -63, 25, 3}, {115, -57, 28, -2}, {72, -62, 31},                          // 11
            {36, -64, 33, -4}, {21, -70, 34, -10}, {15, -85, 35, -10}, {21, -100, 36, -10}, {36, -106, 37, -4},  // 15
            {85, -108, 40}, {135, -116, 44}, {182, -117, 47},                                                  // 20
            {220, -117, 49, 4}, {234, -123, 50, 10}, {240, -137, 51, 10}, {234, -151, 52, 10},                 // 23
            {220, -157, 53, 4}, {175, -159, 56}, {130, -166, 59},                                              // 27
            {90, -167, 62, -4}, {77, -173, 63, -10}, {71, -186, 64, -10}, {77, -199, 65, -10},                 // 30
            {90, -205, 66, -4}, {130, -206, 69},                                                               // 34
            {170, -209, 72, 5}, {203, -230, 75, 10}, {210, -268, 78, 10}, {186, -298, 81, 8},                  // 36
            {148, -305, 83, 2}, {105, -305, 84}, {60, -305, 84}}),                                             // 40
        .patches = {zipper({11}, -0.8_fx, -0.3_fx), zipper({19, 22_fx}, 0.3_fx, 0.8_fx),
                    zipper({40, 10_fx}, -0.25_fx, 0.25_fx),
                    {.start = {37}, .length = 70_fx, .across = {-1_fx, -0.4_fx}, .surface = Surface::ice}},
        .pickups = {bananas({2}, 0.5_fx, 0.5_fx), boosts({3, 10_fx}), oil({13}), bananas({16}, 0.5_fx, 0.5_fx),
                    bananas({21}, -0.4_fx, 0.4_fx), boosts({27, 20_fx}), bananas({35}, 0.4_fx, -0.2_fx),
                    boosts({39, 10_fx})},
        .sprint = true,
        .checkpoints = {{10, 20_fx}, {21}, {34, 20_fx}}};
    // The grass ends at the tree line.
    for (std::size_t i = 27; i < line.points.size(); ++i) {
        line.points[i].left.verge_surface = line.points[i].right.verge_surface = Surface::sand;
    }
    wall_in(line, 20, 21);
    return line;
}

Vec2 at(int x, int z) {
    return {Fixed::whole(x), Fixed::whole(z)};
}

/// A dish with a goal at either end of X. The pit is as far from one as from the other, and all else looks
/// the same from both.
ArenaPlan bowl() {
    constexpr Angle east = Angle::from_degrees(90_fx);
    ArenaPlan plan{.radius = 60_fx, .level_radius = 24_fx, .depth = 3.5_fx, .wall = 8_fx, .spawn_radius = 50_fx,
                   .pit = {.inner = 32_fx, .outer = 42_fx, .bearing = east + east, .spread = 5.625_fx},
                   .markers = {{"centre", at(0, 0), east}}};
    for (const int way : {1, -1}) {
        const auto place = [way](int x, int z) { return at(x * way, z * way); };
        const Angle inward = way > 0 ? -east : east;
        plan.pillars.insert(plan.pillars.end(), {{place(25, 25), 3_fx, 4_fx}, {place(25, -25), 3_fx, 4_fx}});
        plan.wedges.push_back({place(14, 13), inward, 10_fx, 7_fx, 1.4_fx});
        plan.pickups.insert(plan.pickups.end(), {
            {place(20, 13), PickupKind::boost}, {place(40, 0), PickupKind::boost}, {place(8, -24), PickupKind::oil},
            {place(18, 36), PickupKind::banana}, {place(18, -36), PickupKind::banana},
            {place(38, 14), PickupKind::banana}, {place(38, -14), PickupKind::banana}});
        plan.markers.insert(plan.markers.end(), {
            {"goal", place(55, 0), inward}, {"itembox", place(22, 0), inward}, {"itembox", place(0, 22), inward},
            {"itembox", place(30, 32), inward}, {"itembox", place(30, -32), inward}});
    }
    return plan;
}

// clang-format on

template <auto design>
Result<TrackData> bake_design() {
    return bake(design());
}

}  // namespace

const std::array<TrackDesign, track_design_count> track_designs{
    {{"meadow", Layout::circuit, bake_design<meadow>},
     {"flyover", Layout::circuit, bake_design<flyover>},
     {"dunes", Layout::circuit, bake_design<dunes>},
     {"glacier", Layout::circuit, bake_design<glacier>},
     {"summit", Layout::sprint, bake_design<summit>},
     {"bowl", Layout::arena, bake_design<bowl>}}};

}  // namespace kartstep
