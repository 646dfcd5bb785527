#pragma once

#include <cstddef>
#include <optional>

#include "import/csv_table.hpp"

namespace kartstep {

/// Where a circuit's values stand in a row. The defaults are for a file without a header.
struct CircuitColumns {
    std::size_t x = 0;      ///< Or the longitude.
    std::size_t y = 1;      ///< Or the latitude.
    std::size_t right = 2;  ///< The same as `left` if one column holds the whole road's width.
    std::size_t left = 3;
    std::optional<std::size_t> height;
    std::size_t count = 4;  ///< Of the columns that are accounted for, whether used or not.
    const CsvRow* header = nullptr;
    bool metric = true;  ///< False if the header gives x in another unit than metres.
    bool has_widths = true;
    bool in_degrees = false;
};

/// Whether the row gives x, y and the rest in metres. Throws `InputError` if it mixes units.
[[nodiscard]] bool is_metric(const CsvTable& table, const CsvRow& row, const CircuitColumns& columns);

/// Empty if the row is a title or a remark. Throws `InputError` for a header that leaves any doubt.
[[nodiscard]] std::optional<CircuitColumns> read_circuit_header(const CsvTable& table, const CsvRow& row);

/// Throws `InputError` if the table lists the blue and yellow cones that mark a course's edges.
void refuse_cones(const CsvTable& table);

}  // namespace kartstep
