#pragma once

#include <cmath>

namespace kartstep {

/// Per second, of a critically damped spring: 5% of a correction is left after a quarter of a second.
inline constexpr double correction_fade_rate = 19;
/// Metres beyond which a thing is put in its right place at once.
inline constexpr double correction_metres_max = 20;

/// What rollbacks have changed of a pose or a point, and the picture has yet to show.
template <class Value>
struct Correction {
    Value error;  ///< What is shown, less what is so.
    Value rate;   ///< Its change in 1 / `correction_fade_rate` seconds: small enough that no angle wraps.

    void fade(double seconds) {
        // The spring's exact motion, so that the frame rate makes no difference.
        const double time = correction_fade_rate * seconds;
        const double decay = std::exp(-time);
        const Value start = error;
        error = start * ((1 + time) * decay) + rate * (time * decay);
        rate = rate * ((1 - time) * decay) - start * (time * decay);
    }
};

}  // namespace kartstep
