#pragma once

#include "import/csv_table.hpp"
#include "track/centre_line.hpp"

namespace kartstep {

/// A surveyed circuit: rows of x (east), y (north) and the widths to the right and left, in metres.
/// It gets grass verges, walls and no pickups. Throws `InputError`.
[[nodiscard]] CentreLine circuit_from_csv(const CsvTable& table, Decimal scale = {1, 0});

}  // namespace kartstep
