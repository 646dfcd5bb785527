#pragma once

#include "import/mesh/course.hpp"

namespace kartstep::mesh {

/// Lays the rows of a course that lack a height on the floor of `mesh`. So too a course that is written at
/// one height throughout, where the road is not. Throws `InputError` where either of two floors could be
/// meant.
void take_heights_from_floor(Course& course, const TrackData& mesh);

}  // namespace kartstep::mesh
