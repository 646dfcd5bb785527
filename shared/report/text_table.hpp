#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace kartstep {

using TableRow = std::vector<std::string>;

/// Lines of aligned columns: the first `text_columns` to the left, and the rest to the right. Cells are made
/// `printable`, and an empty row is an empty line.
[[nodiscard]] std::string text_table(std::vector<TableRow> rows, std::size_t text_columns);

}  // namespace kartstep
