#pragma once

#include "import/csv_table.hpp"
#include "import/imported_track.hpp"

namespace kartstep {

/// A surveyed circuit: rows of x (east), y (north), the widths to the right and left and perhaps a height,
/// which `scale` turns into metres. It gets grass verges, walls and no pickups, and is repaired as
/// docs/tracks.md describes. Throws `InputError`.
[[nodiscard]] ImportedTrack bake_circuit(const CsvTable& table, Decimal scale = {1, 0});

}  // namespace kartstep
