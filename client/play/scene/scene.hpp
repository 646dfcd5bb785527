#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include <kartstep.h>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

// The 3D view. Lengths are metres, right-handed with Y up; pixels count from the top left.

namespace kartstep::play {

enum class KartShape : std::uint8_t { car, pod, grip, runner, plane, light_kart, medium_kart, heavy_kart };

enum class KartStyle : std::uint8_t {
    solid,
    ghost,    ///< See-through, with no shadow, sparks or flames.
    outline,  ///< A frame of lines that shows through everything, for a confirmed state.
};

/// As in `kartstep_kind`.
struct SceneKind {
    std::int32_t look = KARTSTEP_LOOK_BOX;
    std::int32_t role = KARTSTEP_ROLE_PROP;
    glm::vec3 colour{1};
    float radius = 0.5F;
};

struct SceneKart {
    /// With `style`, it tells one frame's karts from the next's, so keep it steady.
    std::size_t index = 0;
    KartShape shape = KartShape::car;
    KartStyle style = KartStyle::solid;
    glm::vec3 position{};        ///< Of the centre of the kart's sphere, 0.75 m over the ground.
    glm::vec3 forward{0, 0, 1};  ///< Where the body's nose points, with its pitch, drift and spin.
    glm::vec3 up{0, 1, 0};
    float heading = 0;     ///< As in `kartstep_pose`.
    glm::vec3 velocity{};  ///< Metres a second.
    float steering = 0;    ///< -1 for full left to 1 for full right.
    int drift = 0;         ///< 1 in a drift to the right, -1 to the left.
    bool grounded = true;
    bool boosting = false;
    bool spinning = false;
    std::uint32_t cuts = 0;          ///< As in `kartstep_pose`.
    std::uint32_t drift_charge = 0;  ///< 0 to 3.
    bool drafting = false;
    bool shielded = false;
    bool stunned = false;
    glm::vec3 colour{1};
    std::optional<SceneKind> aura;
};

struct SceneObject {
    SceneKind kind;
    glm::vec3 position{};  ///< Of its centre.
    glm::vec3 velocity{};
    float heading = 0;
};

enum class FlashKind : std::uint8_t { collect, hit, strike, block, blast };

/// No flash shows for longer.
inline constexpr float flash_seconds_max = 0.8F;

struct SceneFlash {
    FlashKind kind = FlashKind::hit;
    glm::vec3 position{};
    glm::vec3 colour{1};
    float radius = 1;  ///< Of a blast.
    float age = 0;     ///< Seconds.
};

struct SceneFrame {
    glm::ivec2 viewport{1, 1};  ///< Pixels of the bound framebuffer, which needs a depth buffer.
    float elapsed = 0;          ///< Seconds since the last frame; 0 holds everything still.
    std::span<const SceneKart> karts;
    /// The place in `karts` of the one to chase. Past the end, the camera circles the finish line.
    std::size_t followed = 0;
    std::span<const SceneObject> objects;
    std::span<const SceneFlash> flashes;
};

/// Red, green and blue from 0 to 1. Sixteen karts have a colour each.
[[nodiscard]] glm::vec3 kart_colour(std::size_t index);

/// An OpenGL 3.3 core context must be current from construction to destruction.
class Scene {
public:
    /// Copies what it needs of the track. Throws `std::runtime_error` if the driver refuses a shader.
    explicit Scene(const kartstep_track* track);
    Scene(const Scene&) = delete;
    Scene& operator=(const Scene&) = delete;
    ~Scene();

    /// Moves the camera and the effects on, and keeps what it needs of the frame. It calls no OpenGL.
    void advance(const SceneFrame& frame);
    /// Fills the viewport with the last frame.
    void draw();

    /// Clears marks and sparks, and puts the camera straight behind its kart in the next frame: for a
    /// restart or a seek. A respawn, or another kart to follow, needs no call.
    void cut();

    /// The pixel at which the last frame shows a point, which may be outside the viewport. Empty for a
    /// point behind the camera.
    [[nodiscard]] std::optional<glm::vec2> project(glm::vec3 point) const;

    /// Whether the track stands between the last frame's camera and a point.
    [[nodiscard]] bool hides(glm::vec3 point) const;

    [[nodiscard]] glm::vec3 camera_position() const;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace kartstep::play
