#pragma once

#include "import/toml_document.hpp"
#include "track/centre_line.hpp"

namespace kartstep {

/// Reads the format of docs/tracks.md. Throws `InputError`. It is `bake` that checks the values' ranges.
[[nodiscard]] CentreLine centre_line_from_toml(const TomlValue& document);

}  // namespace kartstep
