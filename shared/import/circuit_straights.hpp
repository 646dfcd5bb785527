#pragma once

#include "track/centre_line.hpp"

namespace kartstep {

/// Adds points until the baker's curve stays within half a road's width of the polygon through the line's
/// points. A line that already does, or that the baker will refuse, is left as it is.
void hold_to_polygon(CentreLine& line);

}  // namespace kartstep
