#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "import/csv_table.hpp"
#include "import/imported_track.hpp"
#include "import/mesh/course.hpp"
#include "import/mesh/frame.hpp"
#include "import/mesh/scene_sink.hpp"
#include "import/mesh/settings.hpp"

namespace kartstep::mesh {

/// Makes a track of what a reader finds. Objects whose names begin with `@` mark the course, and the rest
/// is solid.
class Scene final : public SceneSink {
public:
    /// `file` is the name for messages.
    Scene(const std::string& file, Settings settings, Decimal scale);

    void begin_object(std::string_view name, const Transform* pose) override;
    void use_material(std::string_view name) override;
    void add_triangle(const Face& face) override;
    void warn(std::string message) override;

    /// `rows` is the CSV beside the mesh; null if there is none. Throws `NoCourse` if nothing gave a
    /// driveline or a spawn point.
    [[nodiscard]] ImportedTrack finish(const CsvTable* rows) &&;

private:
    struct Object {
        std::string label = "the mesh";  ///< For messages.
        bool solid = true;
        std::optional<Role> role;
        std::string marker_name{};
        std::optional<Transform> pose{};
        std::optional<std::pair<Point, Point>> bounds{};  ///< The least and greatest corner of a mark's box.
        std::vector<Corners> faces{};                     ///< Only if it is a strip.
    };

    void end_object();
    void end_driveline();
    [[nodiscard]] std::string no_course_message() const;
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
    std::size_t strip_triangles_ = 0;
    std::optional<std::vector<Corners>> driveline_faces_;
    Course course_;
    std::vector<std::string> warnings_;
    std::string
        first_objection_;  ///< To an `@` name. A refusal shows no warnings, and this may be its cause.
};

}  // namespace kartstep::mesh
