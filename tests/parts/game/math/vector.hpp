#pragma once

// A game's own header, with the name of one of Kartstep's.
struct GameVector {
    float x = 0;
};
