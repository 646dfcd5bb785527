#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "handling/bench.hpp"
#include "math/random.hpp"
#include "tests/support/hardware_float.hpp"

namespace kartstep::test {

inline int between(Random& random, int low, int high) {
    return static_cast<int>(random.between(std::int64_t{low}, std::int64_t{high}));
}

inline double real_between(Random& random, double low, double high) {
    return fl(low + (high - low) * between(random, 0, 1 << 30) / (1 << 30));
}

/// Makes one world round a random place, which may be at the edge of what is accepted.
class RandomWorld {
public:
    /// Kinds go round with `number`. The two whose ticks are slow come less often.
    RandomWorld(Random& random, std::int64_t number) : random_{random} {
        const int reach = random.chance(1, 2) ? 0 : random.chance(1, 2) ? 20'000 : extent;
        const auto place = [&] { return random.chance(1, 4) ? reach - reach / 2000 : within(reach); };
        middle_ = {place(), place(), -place()};
        switch (number % 35 < 7 ? number % 7 : number % 5) {
            case 0:
                add_slope(0);
                break;
            case 1:
                add_slope(30'000);
                break;
            case 2:
                add_hills(8, between(random, 60, 300), between(random, 0, 100));
                break;
            case 3:
                add_soup(between(random, 100, 3000), true);
                break;
            case 4:
                add_soup(between(random, 40, 400), false);
                break;
            case 5:
                add_hills(22, between(random, 2, 5), between(random, 0, 3));
                break;
            default:
                add_lattice(between(random, 10, 150));
        }
        const auto start = [&](int at, double low, double high) {
            return soft(fl(at + real_between(random, low, high)));
        };
        world.start = {start(middle_.x, -20, 20), start(middle_.y, 0, 120), start(middle_.z, -20, 20)};
        world.heading = between(random, -32768, 32767);
        world.seed = static_cast<std::uint32_t>(random.next());
    }

    BenchWorld world;

private:
    static constexpr int extent = dkr::Terrain::extent;

    int within(int size) { return between(random_, -size, size); }
    Point anywhere(int size) { return {within(size), within(size / 3), within(size)}; }

    void add(Corners corners) {
        for (Point& corner : corners) {
            corner = {std::clamp(middle_.x + corner.x, -extent, extent),
                      std::clamp(middle_.y + corner.y, -extent, extent),
                      std::clamp(middle_.z + corner.z, -extent, extent)};
        }
        if (dkr::Terrain::has_plane(corners)) {
            const int ground = between(random_, 0, 11);
            world.triangles.push_back(
                {corners, ground < 6 ? std::optional{static_cast<dkr::Ground>(ground)} : std::nullopt});
        }
    }

    void add_quad(Point a, Point b, Point c, Point d) {
        add({a, b, c});
        add({a, c, d});
    }

    void add_slope(int rise_max) {
        constexpr int edge = 30'000;
        const int x = within(rise_max);
        const int z = within(rise_max);
        add_quad({-edge, -x - z, -edge}, {-edge, z - x, edge}, {edge, x + z, edge}, {edge, x - z, -edge});
    }

    /// A square of cells with leaning walls round it.
    void add_hills(int cells, int cell, int height) {
        std::vector<std::vector<Point>> grid;
        for (int x = -cells / 2; x <= cells / 2; ++x) {
            grid.emplace_back();
            for (int z = -cells / 2; z <= cells / 2; ++z) {
                grid.back().push_back({x * cell, -between(random_, 0, height), z * cell});
            }
        }
        for (std::size_t x = 1; x < grid.size(); ++x) {
            for (std::size_t z = 1; z < grid.size(); ++z) {
                add_quad(grid[x - 1][z - 1], grid[x - 1][z], grid[x][z], grid[x][z - 1]);
            }
        }
        const int edge = cells / 2 * cell;
        const int top = edge + between(random_, -edge / 4, edge);
        for (int side = 0, x = 1, z = 1; side < 4; ++side, x = -std::exchange(z, x)) {
            add_quad({x * edge, -height, z * edge}, {x * top, 400, z * top}, {-z * top, 400, x * top},
                     {-z * edge, -height, x * edge});
            add_quad({x * edge, -height, z * edge}, {-z * edge, -height, x * edge}, {-z * top, 400, x * top},
                     {x * top, 400, z * top});
        }
    }

    void add_soup(int size, bool slivers) {
        add_slope(3000);
        for (int count = between(random_, 5, 80); count > 0; --count) {
            const Point a = anywhere(size);
            const Point step = anywhere(slivers ? 3 : size);
            add({a, anywhere(size), {a.x + step.x, a.y + step.y, a.z + step.z}});
        }
    }

    /// So few corners that edges have many neighbours, and triangles repeat.
    void add_lattice(int cell) {
        add_slope(0);
        std::array<Point, 6> corners{};
        for (Point& corner : corners) {
            corner = {cell * within(2), cell * within(1), cell * within(2)};
        }
        const auto any = [&] { return corners[static_cast<std::size_t>(between(random_, 0, 5))]; };
        for (int count = between(random_, 10, 300); count > 0; --count) {
            add({any(), any(), any()});
        }
    }

    Random& random_;
    Point middle_;
};

}  // namespace kartstep::test
