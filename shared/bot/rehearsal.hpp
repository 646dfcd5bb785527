#pragma once

#include <array>
#include <cstddef>

#include "bot/pilot.hpp"
#include "bot/sight.hpp"

namespace kartstep {

/// The nearest things ahead that a kart would gain or lose by meeting.
class Stakes {
public:
    struct Stake {
        Vec3 ground;
        Vec2 travel;  ///< Metres a tick.
        Fixed radius;
        Fixed worth;    ///< In metres of progress.
        int ticks = 0;  ///< For which it is trusted to be there, or to move as it does.
    };

    Stakes(const Sight& sight, const Course& course, int ticks);

    /// The worth of what the body meets, `ticks` from now. Each thing counts once.
    [[nodiscard]] Fixed collect(const Body& body, int ticks);

private:
    void add(const Course& course, const Stake& stake);

    std::array<Stake, 8> stakes_{};
    std::size_t count_ = 0;
};

/// How far ahead a rehearsal goes. It also goes on until the kart has landed.
struct Horizon {
    int ticks = 0;
    Fixed metres;  ///< To get past a place where the kart has fallen.
};

struct Rehearsal {
    Fixed merit;            ///< Metres gained by the horizon, plus the worth of what it then has.
    bool troubled = false;  ///< It fell, crashed, left the road or met a danger.
    int ticks = 0;          ///< That were stepped.
};

/// Lets the pilot drive a copy of the kart from `start`, and judges the result.
[[nodiscard]] Rehearsal rehearse(const Course& start, Stakes stakes, Horizon horizon);

}  // namespace kartstep
