#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <optional>
#include <string>
#include <vector>

#include "client/play/game_session.hpp"
#include "client/play/minimap.hpp"
#include "client/play/scene/scene.hpp"
#include "client/play/theme.hpp"

namespace kartstep::play {

/// Shows one race of a session in the 3D view. The slow parts, construction and `draw`, need no session.
class Stage {
public:
    Stage(const kartstep_track* track, std::uint32_t race);

    [[nodiscard]] std::uint32_t race() const { return race_; }
    [[nodiscard]] const Minimap& minimap() const { return minimap_; }

    /// The session must have a race.
    void advance(const GameSession& session, glm::ivec2 viewport, bool with_confirmed);
    /// After `advance`.
    void draw_name_tags(const Canvas& canvas, const GameSession& session) const;
    void draw() { scene_.draw(); }

private:
    Scene scene_;
    Minimap minimap_;
    std::uint32_t race_;
    unsigned cuts_ = 0;
    double time_ = 0;
    glm::ivec2 viewport_{1, 1};
};

/// Shows an online session's coming track behind the lobby, if it is built in.
class Backdrop {
public:
    explicit Backdrop(std::string track_name);

    [[nodiscard]] const std::string& track_name() const { return track_name_; }

    void advance(const GameSession& session, glm::ivec2 viewport);
    void draw();

private:
    std::string track_name_;
    std::optional<Scene> scene_;
    double age_ = 0;
};

}  // namespace kartstep::play
