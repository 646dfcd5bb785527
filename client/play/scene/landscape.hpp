#pragma once

#include "client/play/scene/track_faces.hpp"

// Decoration, which karts cannot touch. None of it stands over any part of the track.

namespace kartstep::play::scene {

/// Hills, trees and bridge piers round a ribbon, in a climate that suits its surfaces.
void add_landscape(Layers& layers, const TrackPlan& plan);

/// Level ground or sea under the whole track, out to the horizon.
void add_plain(Layers& layers, const TrackPlan& plan);

}  // namespace kartstep::play::scene
