#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "import/csv_table.hpp"
#include "import/imported_track.hpp"
#include "import/mesh/frame.hpp"
#include "import/mesh/layout.hpp"
#include "import/mesh/scene_sink.hpp"
#include "import/mesh/settings.hpp"

namespace kartstep::mesh {

/// Makes a track of what a reader finds. Objects whose names begin with `@` mark the course, and the rest
/// is solid.
class Scene final : public SceneSink {
public:
    /// `file` is the name for messages.
    Scene(const std::string& file, Settings settings, Decimal scale);

    void begin_object(std::string_view name, const Position* origin) override;
    void use_material(std::string_view name) override;
    void add_triangle(const Face& face) override;
    void warn(std::string message) override;

    /// `rows` is the CSV beside the mesh; null if there is none. Throws `NoCourse` if nothing gave a
    /// driveline.
    [[nodiscard]] ImportedTrack finish(const CsvTable* rows) &&;

private:
    struct Object {
        std::string label = "the mesh";  ///< For messages.
        bool solid = true;
        std::optional<Role> role;
        std::optional<Position> origin;
        std::vector<Corners> faces;  ///< Only if it has a role.
    };

    void end_object();
    void end_driveline();
    /// Empty for one that is not solid.
    [[nodiscard]] std::optional<std::uint16_t> current_material();

    std::string file_;
    Settings settings_;
    Frame frame_;
    MeshBuilder builder_;
    Object object_;
    std::string material_name_ = material_name({});
    std::map<std::string, std::optional<std::uint16_t>> materials_;
    const std::optional<std::uint16_t>* material_ = nullptr;  ///< Looked up when a solid face needs it.
    std::size_t triangles_ = 0;
    std::size_t marker_triangles_ = 0;
    std::optional<std::vector<Corners>> driveline_faces_;
    Layout layout_;
    std::vector<std::string> warnings_;
};

}  // namespace kartstep::mesh
