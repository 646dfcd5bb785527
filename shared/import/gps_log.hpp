#pragma once

#include "import/circuit_survey.hpp"

namespace kartstep {

/// Cuts a line from a map down to one lap, and smooths it if it is a log: if it is `timed`, goes round more
/// than once, or jitters. A line that never closes becomes a sprint. Each change gets a warning.
/// The points must be within 300 km of the origin.
void take_one_lap(Survey& survey, bool timed);

}  // namespace kartstep
