#pragma once

#include <vector>

#include "client/play/game_session.hpp"
#include "client/play/theme.hpp"

namespace kartstep::play {

/// The track from above, with +X to the right and +Z down.
class Minimap {
public:
    explicit Minimap(const kartstep_track* track);

    /// The map is `side` long on its longer edge.
    void draw(const Canvas& canvas, ImVec2 bottom_left, float side, const GameSession& session) const;

private:
    std::vector<std::vector<ImVec2>> paths_;  ///< X and Z, in metres.
    ImVec2 low_;
    ImVec2 high_;
};

}  // namespace kartstep::play
