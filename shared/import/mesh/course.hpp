#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "track/track_data.hpp"

namespace kartstep::mesh {

/// What a named object or a CSV row stands for. Pickups come first, as in `PickupKind`.
enum class Role : std::uint8_t {
    banana,
    boost,
    oil,
    grid,
    finish,
    ahead,
    driveline,
    branch,
    start,
    spawn,
    checkpoint,
    marker,  ///< A game's own, under any other name.
};

/// In all the objects that are a driveline or a branch.
inline constexpr std::size_t strip_triangles_max = 250'000;

inline constexpr std::string_view role_list =
    "driveline, branch, start, finish, ahead, checkpoint, grid, spawn, banana, boost or oil";

/// Goes by the letters that `name` begins with, in any case. Never `Role::marker`.
[[nodiscard]] std::optional<Role> role_named(std::string_view name);

/// What a marker is called whose object is `@written`: the same through glTF and OBJ, and for every copy.
[[nodiscard]] std::string marker_name(std::string_view written);

/// Why `name` is not kept as a marker's; empty if it is. `listed` is the settings' list, if they have one.
[[nodiscard]] std::optional<std::string> objection_to_marker(
    const std::string& name, const std::optional<std::vector<std::string>>& listed);

// `place` names the object or row in messages.

struct Mark {
    Role role = Role::banana;
    Point point;
    std::string place;
    bool lacks_height = false;
    std::string name{};  ///< Of a game's own marker.
    Angle heading{};
    Angle pitch{};
    Angle roll{};
};

struct Way {
    std::vector<DrivelineNode> nodes;
    std::string place;
    std::vector<bool> lacks_height{};  ///< For each node, if they are rows of a CSV; otherwise empty.
};

/// The course, as its author marked it.
struct Course {
    std::optional<Way> driveline;
    bool ordered = false;  ///< The driveline is rows: in racing order, and a lap's from the finish line.
    bool is_ring = false;  ///< The driveline is a strip with no ends.
    bool has_start_row = false;   ///< The CSV, rather than the mesh, gives a start.
    bool steeply_banked = false;  ///< See `Ribbon`.
    std::vector<Way> branches;
    std::vector<Mark> marks;

    /// These refuse more than a track can hold.
    void add_mark(Mark mark);
    void add_branch(Way branch);

    [[nodiscard]] bool has(Role role) const;
    /// Null if there is none. Refuses a second.
    [[nodiscard]] const Mark* only(Role role) const;
};

}  // namespace kartstep::mesh
