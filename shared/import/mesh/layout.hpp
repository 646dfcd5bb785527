#pragma once

#include <optional>
#include <string>

#include "import/imported_track.hpp"
#include "import/mesh/course.hpp"

namespace kartstep::mesh {

/// What the course is, if the settings have not `chosen`. Empty if nothing is marked to race on. Throws
/// `InputError` if it could be either of two.
[[nodiscard]] std::optional<Layout> layout_of(const Course& course, std::optional<Layout> chosen);

/// Gives `track`, which has its mesh and the layout that `layout_of` found, all that the course marks. The
/// order of branches and marks makes no difference. Throws `InputError`.
void lay_out(Course course, Fixed run_off, const std::string& file, ImportedTrack& track);

}  // namespace kartstep::mesh
