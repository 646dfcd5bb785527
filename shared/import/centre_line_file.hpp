#pragma once

#include "import/imported_track.hpp"
#include "import/toml_document.hpp"
#include "track/centre_line.hpp"

namespace kartstep {

/// Reads the format of docs/tracks.md. Throws `InputError`. It is `bake` that checks the values' ranges.
/// `scale` multiplies the lengths that the document gives, and not the defaults.
[[nodiscard]] CentreLine centre_line_from_toml(const TomlValue& document, Decimal scale = {1, 0});

/// Bakes a centre line that was read from `file`, which errors and warnings name with the line.
[[nodiscard]] ImportedTrack bake_from_file(const CentreLine& centre_line, const std::string& file);

}  // namespace kartstep
