#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kartstep {

using TableRow = std::vector<std::string>;

/// Lines of aligned columns. `sides` has `<` for each column that is set to the left and `>` for each to the
/// right; its last stands for all the rest. Cells are made `printable`, and an empty row is an empty line.
[[nodiscard]] std::string text_table(std::vector<TableRow> rows, std::string_view sides);

}  // namespace kartstep
