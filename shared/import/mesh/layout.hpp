#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "import/imported_track.hpp"

namespace kartstep::mesh {

/// What a named object or a CSV row stands for. Pickups come first, as in `PickupKind`.
enum class Role : std::uint8_t { banana, boost, oil, grid, finish, ahead, driveline, branch };

/// In all the objects that have a role.
inline constexpr std::size_t marker_triangles_max = 250'000;

inline constexpr std::string_view role_list = "driveline, branch, finish, ahead, grid, banana, boost or oil";

/// Goes by the letters that `name` begins with, in any case.
[[nodiscard]] std::optional<Role> role_named(std::string_view name);

// `place` names the object or row in messages.

struct Marker {
    Role role = Role::banana;
    Point point;
    std::string place;
    bool lacks_height = false;
};

struct Way {
    std::vector<DrivelineNode> nodes;
    std::string place;
    std::vector<bool> lacks_height{};  ///< For each node, if they are rows of a CSV; otherwise empty.
};

/// The race course, as its author marked it.
struct Layout {
    std::optional<Way> driveline;
    bool ordered = false;         ///< The driveline starts on the finish line, and runs in racing order.
    bool steeply_banked = false;  ///< See `Ribbon`.
    std::vector<Way> branches;
    std::vector<Marker> markers;

    /// These refuse more than a track can hold.
    void add_marker(Marker marker);
    void add_branch(Way branch);
};

/// Gives `track`, which has its mesh, a driveline, branches, a grid and pickups. The order of branches and
/// markers makes no difference. `layout` must have a driveline. Throws `InputError`.
void lay_out(Layout layout, Fixed run_off, const std::string& file, ImportedTrack& track);

}  // namespace kartstep::mesh
