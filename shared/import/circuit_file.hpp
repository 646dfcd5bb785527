#pragma once

#include "import/csv_table.hpp"
#include "import/imported_track.hpp"

namespace kartstep {

/// A surveyed circuit: rows of x (east) and y (north), or of latitude and longitude, perhaps with widths and
/// a height. Throws `InputError`.
[[nodiscard]] ImportedTrack bake_circuit(const CsvTable& table, const TrackOptions& options = {});

}  // namespace kartstep
