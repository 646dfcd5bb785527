#pragma once

namespace kartstep {

/// Fills any of descriptors 0 to 2 that is closed, so that no file or socket takes its place and receives
/// what the program prints. Call it before opening either. Writing to a stdout that was closed still fails.
void reserve_standard_descriptors();

}  // namespace kartstep
