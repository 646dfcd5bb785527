#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "math/angle.hpp"
#include "math/decimal.hpp"
#include "math/result.hpp"
#include "math/vector.hpp"
#include "track/limits.hpp"

// What a baked track stores and its hash covers. Everything else about a track is derived from it.

namespace kartstep {

/// A stored position, in steps of 2^-16 m. Coarse enough that areas are exact in 64 bits.
struct Point {
    static constexpr int fraction_bits = 16;

    std::int32_t x = 0;
    std::int32_t y = 0;
    std::int32_t z = 0;

    /// Rounds to nearest. `metres` must be within ±32,000.
    [[nodiscard]] static constexpr std::int32_t steps(Fixed metres) {
        return static_cast<std::int32_t>((metres.raw() + (1 << 15)) >> 16);
    }
    [[nodiscard]] static constexpr Fixed metres(std::int64_t steps) { return Fixed::from_raw(steps * 65536); }

    [[nodiscard]] static constexpr Point nearest(Vec3 v) { return {steps(v.x), steps(v.y), steps(v.z)}; }
    [[nodiscard]] constexpr Vec3 position() const { return {metres(x), metres(y), metres(z)}; }

    friend constexpr auto operator<=>(Point, Point) = default;
};

enum class Surface : std::uint8_t { road, grass, sand, ice };
inline constexpr std::array<std::string_view, 4> surface_names{"road", "grass", "sand", "ice"};

struct Material {
    std::string name;
    Surface surface = Surface::road;
    Decimal friction{1, 0};     ///< Times a kart's friction-slip gives its grip; 0 to 10^7.
    Fixed speed_factor = 1_fx;  ///< Scales top speed on top of what the surface does; 0.05 to 2.
    bool zipper = false;        ///< Boosts a kart that drives on it.
    bool rescue = false;        ///< Puts a kart that touches it back on the road.

    friend bool operator==(const Material&, const Material&) = default;
};

/// The built-in material of a surface, named after it.
[[nodiscard]] Material default_material(Surface surface);

/// Solid from both sides. One that tilts up to 50° is a floor and a steeper one a wall, whatever its
/// material. Triangles without area are allowed and ignored.
struct Triangle {
    std::array<std::uint32_t, 3> corners{};  ///< Indices of vertices.
    std::uint16_t material = 0;

    friend bool operator==(const Triangle&, const Triangle&) = default;
};

struct DrivelineNode {
    Point centre;   ///< On the road's surface, or within a few metres of it.
    Fixed left;     ///< Metres of road to the left of the centre, seen from above.
    Fixed right;    ///< Metres of road to the right.
    Fixed run_off;  ///< Metres beyond either edge in which a kart still makes progress.

    friend bool operator==(const DrivelineNode&, const DrivelineNode&) = default;
};

/// Another way from one node of the loop to a later one. It never crosses the finish line.
struct Branch {
    std::uint32_t from = 0;
    std::uint32_t to = 0;              ///< Up to the loop's size, which means the finish line.
    std::vector<DrivelineNode> nodes;  ///< Those between, at least one.
    bool for_bots = true;

    friend bool operator==(const Branch&, const Branch&) = default;
};

struct GridSlot {
    Point ground;  ///< The point of the road under the kart; behind the finish line.
    Angle heading;

    friend bool operator==(const GridSlot&, const GridSlot&) = default;
};

enum class PickupKind : std::uint8_t { banana, boost, oil };
inline constexpr std::array<std::string_view, 3> pickup_names{"banana", "boost", "oil"};

struct Pickup {
    Point ground;
    PickupKind kind = PickupKind::banana;

    friend bool operator==(const Pickup&, const Pickup&) = default;
};

enum class Layout : std::uint8_t {
    circuit,  ///< A closed lap.
    sprint,   ///< One run, from a start line to a finish line.
    arena,    ///< No course at all. The grid's slots are its spawn points.
};
inline constexpr std::array<std::string_view, 3> layout_names{"circuit", "sprint", "arena"};

/// A named pose, which means something only to a game.
struct Marker {
    std::string name;  ///< Without its `@`. Several may share one.
    Point position;
    Angle heading;
    Angle pitch;  ///< Positive is nose up.
    Angle roll;   ///< About the pitched nose; positive is right side up.

    friend bool operator==(const Marker&, const Marker&) = default;
};

struct TrackData {
    std::string name;  ///< For people. The hash leaves it out, so that renaming a file keeps its records.
    std::vector<Material> materials;
    std::vector<Point> vertices;
    std::vector<Triangle> triangles;
    /// In racing order. A circuit's is closed, with node 0 on the finish line; a sprint's is open; an arena
    /// has none.
    std::vector<DrivelineNode> loop;
    std::vector<Branch> branches;
    std::vector<GridSlot> grid;  ///< Pole position first; 1 to 16 slots.
    std::vector<Pickup> pickups;
    std::optional<Fixed> gravity;  ///< m/s², 1 to 200. Replaces each model's own, for vertical motion only.

    // A track that leaves these alone is of format 1, and has that format's hash.
    Layout layout = Layout::circuit;
    /// A sprint's nodes on its start and finish lines. At least one node follows the finish.
    std::uint32_t start_node = 0;
    std::uint32_t finish_node = 0;
    std::vector<Point> checkpoints;  ///< Splits are taken where the course passes them.
    std::vector<Marker> markers;

    friend bool operator==(const TrackData&, const TrackData&) = default;
};

/// No fewer bytes than valid data with lists of these lengths takes, in memory or in a baked file. The same
/// on every platform. Markers are counted apart.
[[nodiscard]] constexpr std::uint64_t track_data_bytes(std::uint64_t materials, std::uint64_t vertices,
                                                       std::uint64_t triangles, std::uint64_t nodes) {
    constexpr std::uint64_t short_lists = 16'384;
    return short_lists + materials * (name_bytes_max + 128) + vertices * 12 + triangles * 16 + nodes * 40;
}

/// The first limit that the data breaks, if any.
[[nodiscard]] std::optional<Problem> validate(const TrackData& data);

}  // namespace kartstep
