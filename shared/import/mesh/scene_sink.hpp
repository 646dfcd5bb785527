#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include "import/transform.hpp"

namespace kartstep::mesh {

/// For an OBJ, glTF or GLB file, and again for all of a glTF's buffers together.
inline constexpr std::size_t file_bytes_max = std::size_t{512} << 20;

using Face = std::array<Position, 3>;

/// Takes what a reader finds in a mesh file, in the file's own units and axes. Any call may throw
/// `InputError`, and one does once there are too many triangles.
class SceneSink {
public:
    SceneSink() = default;
    SceneSink(const SceneSink&) = delete;
    SceneSink& operator=(const SceneSink&) = delete;
    virtual ~SceneSink() = default;

    /// Owns the triangles that follow. Only glTF gives an object a pose.
    virtual void begin_object(std::string_view name, const Transform* pose) = 0;
    /// Holds for the triangles that follow, from one object to the next. Empty means none.
    virtual void use_material(std::string_view name) = 0;
    virtual void add_triangle(const Face& face) = 0;
    virtual void warn(std::string message) = 0;
};

}  // namespace kartstep::mesh
