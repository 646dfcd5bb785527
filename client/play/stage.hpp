#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <optional>
#include <string>
#include <vector>

#include "client/play/minimap.hpp"
#include "client/play/outing.hpp"
#include "client/play/scene/scene.hpp"
#include "client/play/theme.hpp"

namespace kartstep::play {

/// Shows one race of an outing in the 3D view.
class Stage {
public:
    /// The outing must have a race.
    explicit Stage(const Outing& outing);

    [[nodiscard]] std::uint32_t race() const { return race_; }
    [[nodiscard]] const Minimap& minimap() const { return minimap_; }

    void draw(const Outing& outing, glm::ivec2 viewport, bool with_confirmed);
    /// After `draw`.
    void draw_name_tags(const Canvas& canvas, const Outing& outing) const;

private:
    TrackHandle track_;
    Scene scene_;
    Minimap minimap_;
    std::vector<kartstep_pickup> pickups_;
    std::uint32_t race_;
    unsigned cuts_;
    double time_;
    glm::ivec2 viewport_{1, 1};
};

/// Shows an online outing's coming track behind the lobby, if it is built in.
class Backdrop {
public:
    void draw(const Outing& outing, glm::ivec2 viewport);

private:
    std::string track_name_;
    std::optional<Scene> scene_;
    double age_ = 0;
};

}  // namespace kartstep::play
