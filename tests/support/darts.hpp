#pragma once

#include "rules/game_file.hpp"
#include "tests/support/ring.hpp"

namespace kartstep::test {

/// The ring, with a box under pole position.
inline TrackData dart_track() {
    TrackData data = ring_data(50_fx, false);
    data.markers.push_back({.name = "itembox", .position = data.grid[0].ground});
    return data;
}

/// Its one box gives three darts, with no draw, and does not come back.
inline GameFile dart_game() {
    GameFile file;
    file.boxes.push_back({.appearance = {.name = "box"},
                          .levels = true,
                          .gives = {{.item = "dart"}},
                          .return_seconds = 600_fx});
    file.items.push_back({.appearance = {"dart", Look::missile, 0x123456},
                          .count = 3,
                          .hit = {.effects = {{.effect = EffectKind::spin}}},
                          .flight = Flight::straight,
                          .speed = 30_fx});
    return file;
}

}  // namespace kartstep::test
