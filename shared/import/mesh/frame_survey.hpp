#pragma once

#include <array>
#include <cstddef>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "import/mesh/scene_sink.hpp"

namespace kartstep::mesh {

/// Measures what tells a mesh's up axis and unit, in the file's own coordinates, however large they are.
class FrameSurvey final : public SceneSink {
public:
    void begin_object(std::string_view name, const Transform* pose) override;
    void use_material(std::string_view /*name*/) override {}
    void add_triangle(const Face& face) override;
    void warn(std::string /*message*/) override {}

    /// Whether Z is up rather than Y, by the way that the driveline faces, or else the solid faces. Empty
    /// unless that is plain.
    [[nodiscard]] std::optional<bool> z_up() const;
    /// The median width of the driveline's strip, if there is one. Throws `InputError` if it is no strip.
    [[nodiscard]] std::optional<double> road_width(bool z_up) const;
    /// The longest side of the box round all faces.
    [[nodiscard]] double size() const;

private:
    static constexpr double largest = std::numeric_limits<double>::max();

    bool in_driveline_ = false;
    bool in_solid_ = true;
    std::size_t triangles_ = 0;
    std::vector<Face> driveline_;
    Position driveline_area_{};  ///< Doubled, as seen along each axis.
    Position solid_area_{};
    Position low_{largest, largest, largest};
    Position high_{-largest, -largest, -largest};
};

}  // namespace kartstep::mesh
