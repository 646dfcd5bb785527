#include "client/play/icons.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <glm/ext/matrix_transform.hpp>
#include <vector>

#include "client/play/scene/object_models.hpp"

namespace kartstep::play {
namespace {

/// Turned to show its best side, and with its furthest face first.
std::vector<scene::Face> icon_faces(std::size_t look) {
    glm::mat4 view{1};
    if (look == KARTSTEP_LOOK_MISSILE) {
        view = rotate(rotate(view, 0.7F, {0, 0, 1}), 1.4F, {0, 1, 0});
    } else {
        const bool lies_flat = look == KARTSTEP_LOOK_DISC || look == KARTSTEP_LOOK_MINE;
        view = rotate(rotate(view, lies_flat ? 0.7F : 0.2F, {1, 0, 0}), 0.3F, {0, 1, 0});
    }
    std::vector<scene::Face> faces = scene::object_model(look);
    float extent = 0;
    for (scene::Face& face : faces) {
        for (scene::Vertex& vertex : face) {
            vertex.position = view * glm::vec4{vertex.position, 1};
            extent = std::max({extent, std::abs(vertex.position.x), std::abs(vertex.position.y)});
        }
    }
    for (scene::Face& face : faces) {
        for (scene::Vertex& vertex : face) {
            vertex.position /= 2 * extent;
        }
    }
    std::ranges::stable_sort(faces, {}, [](const scene::Face& face) {
        return face[0].position.z + face[1].position.z + face[2].position.z;
    });
    return faces;
}

}  // namespace

void draw_icon(const Canvas& canvas, ImVec2 centre, float side, const kartstep_kind& kind, float opacity) {
    static std::array<std::vector<scene::Face>, scene::object_look_count> made;
    std::vector<scene::Face>& faces = made[scene::known_look(kind.look)];
    if (faces.empty()) {
        faces = icon_faces(scene::known_look(kind.look));
    }
    for (const auto& [a, b, c] : faces) {
        const glm::vec3 normal =
            scene::unit(cross(b.position - a.position, c.position - a.position), {0, 0, 1});
        const float light = 0.62F + 0.5F * dot(normal.z < 0 ? -normal : normal, {-0.4F, 0.6F, 0.7F});
        const glm::vec3 paint = a.colour[3] == 0 ? glm::vec3{scene::rgb(kind.colour)} : glm::vec3{1};
        const glm::vec3 colour = glm::vec3{a.colour[0], a.colour[1], a.colour[2]} / 255.F * paint * light;
        const auto at = [&](const scene::Vertex& vertex) {
            return ImVec2{centre.x + vertex.position.x * side, centre.y - vertex.position.y * side};
        };
        canvas.facet(at(a), at(b), at(c), ImColor{colour.r, colour.g, colour.b, opacity});
    }
}

}  // namespace kartstep::play
