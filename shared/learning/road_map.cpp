#include "learning/road_map.hpp"

#include <algorithm>

namespace kartstep::learning {

RoadMap::RoadMap(const Driveline& driveline) {
    for (const Segment& segment : driveline.segments()) {
        const Flat direction = Flat::of(segment.direction);
        const float off_centre = to_float(segment.right - segment.left) / 2;
        pieces_.push_back({.start = {.middle = Flat::of(segment.start) + direction.right() * off_centre,
                                     .height = to_float(segment.start.y),
                                     .width = to_float(segment.left + segment.right),
                                     .direction = direction},
                           .slope = to_float(segment.slope),
                           .length = to_float(segment.length),
                           .next = segment.next});
    }
    horizon_spots_.resize(pieces_.size());
    for (std::uint32_t piece = 0; piece < pieces_.size(); ++piece) {
        Spot spot{.piece = piece};
        for (std::size_t i = 0; i < horizons.size(); ++i) {
            spot = moved(spot, horizons[i] - (i == 0 ? 0 : horizons[i - 1]));
            horizon_spots_[piece][i] = spot;
        }
    }
}

RoadMap::Spot RoadMap::moved(Spot spot, float metres) const {
    spot.along += metres;
    // A sprint's last piece leads to itself, and is taken to go straight on.
    while (spot.along > pieces_[spot.piece].length && pieces_[spot.piece].next != spot.piece) {
        spot.along -= pieces_[spot.piece].length;
        spot.piece = pieces_[spot.piece].next;
    }
    return spot;
}

RoadMap::Section RoadMap::section_at(Spot spot) const {
    const Piece& piece = pieces_[spot.piece];
    Section section = piece.start;
    section.middle = section.middle + section.direction * spot.along;
    section.height += piece.slope * spot.along;
    return section;
}

RoadMap::View RoadMap::view(std::uint32_t segment, Flat position) const {
    const Piece& piece = pieces_[segment];
    const float along =
        std::clamp(dot(position - piece.start.middle, piece.start.direction), 0.0F, piece.length);
    View view{.here = section_at({segment, along})};
    for (std::size_t i = 0; i < horizons.size(); ++i) {
        view.ahead[i] = section_at(moved(horizon_spots_[segment][i], along));
    }
    return view;
}

}  // namespace kartstep::learning
