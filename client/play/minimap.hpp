#pragma once

#include <optional>
#include <utility>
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
    void trace_paths(const kartstep_track* track, const kartstep_track_info& info);
    void trace_floor(const kartstep_track* track);

    // Points are X and Z, in metres.
    std::vector<std::vector<ImVec2>> paths_;
    std::optional<ImVec2> start_;  ///< Only a sprint's.
    std::optional<ImVec2> finish_;
    std::vector<std::pair<ImVec2, ImVec2>> floor_;  ///< An arena's, as the corners of strips.
    ImVec2 low_;
    ImVec2 high_;
};

}  // namespace kartstep::play
