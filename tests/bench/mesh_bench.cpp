// How importing a mesh, and a tick on it, grow from 100,000 triangles to a million. See docs/importing.md.
// With `--ticks` it prints only a racing tick's microseconds on the two fine roads, for `./dev bench`.

#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <filesystem>
#include <functional>
#include <numbers>

#include "bot/driver.hpp"
#include "codec/files.hpp"
#include "import/track_source.hpp"
#include "race/step.hpp"
#include "tests/support/glb.hpp"
#include "tests/support/ring.hpp"

namespace kartstep::test {
namespace {

namespace fs = std::filesystem;

constexpr double radius = 200;
constexpr double half_width = 7;
constexpr double wall_height = 3;
constexpr double turn = 2 * std::numbers::pi;
constexpr int ticks = 1800;
constexpr std::array<unsigned, 2> sizes{100'000, 1'000'000};

struct Mesh {
    std::vector<std::array<float, 3>> vertices;
    std::vector<std::array<std::uint32_t, 3>> triangles;

    /// A surface of quads, of which `point` places the corners from two shares of 0 to 1.
    void add_sheet(unsigned rows, unsigned columns,
                   const std::function<std::array<double, 3>(double, double)>& point) {
        for (unsigned row = 0; row <= rows; ++row) {
            for (unsigned column = 0; column <= columns; ++column) {
                const auto [x, y, z] = point(1.0 * row / rows, 1.0 * column / columns);
                const auto here = static_cast<std::uint32_t>(vertices.size());
                vertices.push_back({static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)});
                if (row > 0 && column > 0) {
                    triangles.push_back({here, here - 1, here - columns - 1});
                    triangles.push_back({here - 1, here - columns - 1, here - columns - 2});
                }
            }
        }
    }

    [[nodiscard]] std::string obj() const {
        std::string text;
        for (const auto& [x, y, z] : vertices) {
            text += fmt::format("v {:.6f} {:.6f} {:.6f}\n", x, y, z);
        }
        for (const auto& [a, b, c] : triangles) {
            text += fmt::format("f {} {} {}\n", a + 1, b + 1, c + 1);
        }
        return text;
    }

    [[nodiscard]] std::string binary_gltf() const {
        std::string binary;
        for (const auto& [x, y, z] : vertices) {
            binary += packed({x, y, z});
        }
        for (const auto& [a, b, c] : triangles) {
            binary += packed({a, b, c});
        }
        return glb(
            fmt::format(R"({{"asset":{{"version":"2.0"}},"scenes":[{{"nodes":[0]}}],"nodes":[{{"mesh":0}}],
            "meshes":[{{"primitives":[{{"attributes":{{"POSITION":0}},"indices":1}}]}}],
            "accessors":[{{"bufferView":0,"componentType":5126,"type":"VEC3","count":{0}}},
                {{"bufferView":0,"byteOffset":{1},"componentType":5125,"type":"SCALAR","count":{2}}}],
            "bufferViews":[{{"buffer":0,"byteLength":{3}}}],"buffers":[{{"byteLength":{3}}}]}})",
                        vertices.size(), 12 * vertices.size(), 3 * triangles.size(), binary.size()),
            binary);
    }
};

/// A rolling ring between two walls, all in square quads.
Mesh fine_road(unsigned triangles) {
    const double side = std::sqrt(2 * turn * radius * 2 * (half_width + wall_height) / triangles);
    const auto cells = [&](double metres) { return static_cast<unsigned>(std::lround(metres / side)); };
    const unsigned along = triangles / 2 / (cells(2 * half_width) + 2 * cells(wall_height));
    const auto at = [](double share, double across, double height) {
        return std::array{(radius + across) * std::sin(share * turn), std::sin(8 * share * turn) + height,
                          (radius + across) * std::cos(share * turn)};
    };
    Mesh mesh;
    mesh.add_sheet(along, cells(2 * half_width),
                   [&](double u, double v) { return at(u, half_width * (2 * v - 1), 0); });
    for (const double across : {-half_width, half_width}) {
        mesh.add_sheet(along, cells(wall_height),
                       [&](double u, double v) { return at(u, across, wall_height * v); });
    }
    return mesh;
}

/// A coarse road, with boulders of 200 triangles from its walls to 60 m out.
Mesh road_with_scenery(unsigned triangles) {
    Mesh mesh = fine_road(10'000);
    for (int i = 0; mesh.triangles.size() < triangles; ++i) {
        const double angle = i * turn / std::numbers::phi;
        const double out = radius + (i % 2 == 0 ? 1 : -1) * (half_width + 1.5 + i % 53);
        mesh.add_sheet(10, 10, [&](double u, double v) {
            const double girth = std::sin(v * turn / 2) + 0.1;
            return std::array{out * std::sin(angle) + girth * std::sin(u * turn), 1 + std::cos(v * turn / 2),
                              out * std::cos(angle) + girth * std::cos(u * turn)};
        });
    }
    return mesh;
}

void write_track(const fs::path& folder, const Mesh& mesh) {
    std::string rows = "x,y,z\n";
    for (int i = 0; i < 250; ++i) {
        const double angle = i * turn / 250;
        rows += fmt::format("{},{:.3f},{}\n", radius * std::sin(angle), std::sin(8 * angle),
                            radius * std::cos(angle));
    }
    write_file(folder / "ring.track.csv", bytes_of(rows));
    write_file(folder / "ring.obj", bytes_of(mesh.obj()));
    write_file(folder / "ring.glb", bytes_of(mesh.binary_gltf()));
}

double cpu_seconds() {
    return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

/// In a process of its own, so that the peak memory is its own.
rusage run_apart(const std::function<void()>& work) {
    const pid_t child = fork();
    if (child == 0) {
        work();
        _exit(0);
    }
    int status = 0;
    rusage usage{};
    if (wait4(child, &status, 0, &usage) != child || status != 0) {
        throw std::runtime_error{"a measurement failed"};
    }
    return usage;
}

/// Microseconds a tick for eight karts: the least of five runs of a minute's race. Without `bots`, nobody
/// steers, and every kart scrapes along the outer wall.
double tick_cost(const LoadedTrack& track, bool bots) {
    const Race race = must(Race::create(setup_for(8, 3), track.track));
    const RacingLine line{*track.track};
    std::vector<Driver> drivers;
    drivers.reserve(race.kart_count());
    for (std::size_t kart = 0; kart < race.kart_count(); ++kart) {
        drivers.emplace_back(race, kart, BotSkill::expert);
    }
    std::vector<Row> rows(ticks);
    Events events;
    RaceState state = initial_state(race);
    for (Row& row : rows) {
        for (std::size_t kart = 0; kart < drivers.size(); ++kart) {
            row.inputs[kart] = bots ? drivers[kart].drive(race, line, state) : Input{0, 0, button::a};
        }
        step(race, state, row, events);
    }
    std::array<double, 5> runs{};
    for (double& seconds : runs) {
        state = initial_state(race);
        const double start = cpu_seconds();
        for (const Row& row : rows) {
            step(race, state, row, events);
        }
        seconds = cpu_seconds() - start;
    }
    return std::ranges::min(runs) / ticks * 1e6;
}

void print_ticks(const fs::path& folder) {
    fs::create_directories(folder);
    for (const unsigned triangles : sizes) {
        write_track(folder, fine_road(triangles));
        fmt::print("{}\n", tick_cost(open_track(folder / "ring.glb"), true));
    }
}

void compare(std::string_view title, Mesh (*build)(unsigned), const fs::path& folder) {
    const auto file = [&](std::size_t size, const std::string& name) {
        return folder / std::to_string(size) / name;
    };
    const auto report = [&](std::string_view what, double small, double large) {
        fmt::print("| {} | {} | {:.2f} | {:.2f} | {:.1f} |\n", title, what, small, large, large / small);
        static_cast<void>(std::fflush(stdout));
    };
    for (std::size_t size = 0; size < sizes.size(); ++size) {
        fs::create_directories(file(size, ""));
        run_apart([&] { write_track(file(size, ""), build(sizes[size])); });
    }
    for (const std::string format : {"glb", "obj"}) {
        const auto import = [&](std::size_t size) {
            const rusage usage =
                run_apart([&] { static_cast<void>(open_track(file(size, "ring." + format))); });
            const auto seconds = [](timeval time) {
                return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
            };
            return std::pair{seconds(usage.ru_utime) + seconds(usage.ru_stime),
                             static_cast<double>(usage.ru_maxrss) / 1024};
        };
        const auto small = import(0);
        const auto large = import(1);
        report(format + " import, s", small.first, large.first);
        report(format + " peak memory, MiB", small.second, large.second);
    }
    run_apart([&] {
        const LoadedTrack small = open_track(file(0, "ring.glb"));
        const LoadedTrack large = open_track(file(1, "ring.glb"));
        report("tick, racing, µs", tick_cost(small, true), tick_cost(large, true));
        report("tick, all scraping a wall, µs", tick_cost(small, false), tick_cost(large, false));
    });
}

}  // namespace
}  // namespace kartstep::test

int main(int argc, char** argv) try {
    using namespace kartstep::test;
    const fs::path folder = fs::temp_directory_path() / fmt::format("kartstep-bench-{}", getpid());
    if (argc == 2 && argv[1] == std::string_view{"--ticks"}) {
        print_ticks(folder);
    } else {
        fmt::print("| Mesh | Measure | 100,000 | 1,000,000 | Ratio |\n|---|---|---|---|---|\n");
        static_cast<void>(std::fflush(stdout));
        compare("fine road", fine_road, folder);
        compare("scenery", road_with_scenery, folder);
    }
    fs::remove_all(folder);
} catch (const std::exception& error) {
    static_cast<void>(std::fputs(error.what(), stderr));
    return 1;
}
