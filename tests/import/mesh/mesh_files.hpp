#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "codec/files.hpp"
#include "import/track_source.hpp"
#include "tests/support/paths.hpp"

// Small OBJ tracks, with the files beside them.

namespace kartstep::test::obj {

inline std::string quad(std::string_view head, int x, int y, int z, int half = 1) {
    return fmt::format("{0}\nv {1} {3} {4}\nv {2} {3} {4}\nv {2} {3} {5}\nv {1} {3} {5}\nf -4 -3 -2 -1\n",
                       head, x - half, x + half, y, z - half, z + half);
}

/// A square ring 10 m wide, whose middle is 50 m from the origin. Bit i of `cuts` turns quad i's diagonal.
inline std::string square_ring(unsigned cuts = 0, int quads = 4) {
    std::string text =
        "o @driveline\nv 45 0 45\nv 55 0 55\nv -45 0 45\nv -55 0 55\n"
        "v -45 0 -45\nv -55 0 -55\nv 45 0 -45\nv 55 0 -55\n";
    for (int i = 0; i < quads; ++i) {
        const int a = 2 * i - 8;
        const int b = 2 * ((i + 1) % 4) - 8;
        text += (cuts >> i & 1U) != 0 ? fmt::format("f {} {} {} {}\n", a + 1, b + 1, b, a)
                                      : fmt::format("f {} {} {} {}\n", a, a + 1, b + 1, b);
    }
    return text;
}

/// The finish line is at x = 0, z = 50.
inline std::string line_toward(int x) {
    return quad("o @finish", 0, 0, 52) + quad("o @Ahead.001", x, 0, 50);
}

inline constexpr const char* square_rows = "x,y,z\n0,0,50\n50,0,50\n50,0,-50\n-50,0,-50\n-50,0,50\n";

/// A field with a course on it, and the files beside it.
struct Files {
    std::string objects;
    std::string course = square_ring() + line_toward(9);
    std::string toml;
    std::string csv;
    std::string dat;
    std::string field = quad("o Field", 0, 0, 0, 100);
    Decimal scale{1, 0};

    [[nodiscard]] TrackData open(std::vector<std::string>* warnings = nullptr) const {
        const TemporaryFolder folder;
        write_file(folder / "a.obj", bytes_of(field + course + objects));
        for (const auto& [name, text] :
             {std::pair{"a.track.toml", toml}, {"a.track.csv", csv}, {"materials.dat", dat}}) {
            if (!text.empty()) {
                write_file(folder / name, bytes_of(text));
            }
        }
        return open_track((folder / "a.obj").string(), {.scale = scale}, warnings).track->data();
    }
};

inline Point at(int x, int y, int z) {
    return Point::nearest({Fixed::whole(x), Fixed::whole(y), Fixed::whole(z)});
}

}  // namespace kartstep::test::obj
