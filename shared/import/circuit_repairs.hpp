#pragma once

#include "import/circuit_survey.hpp"

namespace kartstep {

/// Makes surveyed points fit to bake: moves map coordinates to the origin, drops repeated points and
/// rounds off kinks. Adds a warning for each kind of change but the repeats.
void repair_circuit(Survey& survey);

}  // namespace kartstep
