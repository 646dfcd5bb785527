#pragma once

#include "import/csv_table.hpp"
#include "import/mesh/course.hpp"
#include "import/mesh/frame.hpp"
#include "import/mesh/settings.hpp"

namespace kartstep::mesh {

/// Adds the rows of the CSV beside a mesh to what its objects marked. Throws `InputError`.
void add_layout_rows(const CsvTable& table, const Frame& frame, const Settings& settings, Course& course);

}  // namespace kartstep::mesh
