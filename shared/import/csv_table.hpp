#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "math/decimal.hpp"

namespace kartstep {

inline constexpr std::size_t csv_bytes_max = std::size_t{32} << 20;
inline constexpr std::size_t csv_cells_max = 5'000'000;

struct CsvRow {
    std::size_t line = 0;
    bool comment = false;            ///< It began with `#`, which is not part of its first cell.
    std::vector<std::string> cells;  ///< Trimmed, and without empty ones at the end.

    /// Empty past the last cell.
    [[nodiscard]] std::string_view cell(std::size_t column) const {
        return column < cells.size() ? cells[column] : std::string_view{};
    }
};

/// A CSV file as people save it: with commas, semicolons, tabs, bars or spaces, any line ends, and decimal
/// points or commas. Blank rows are left out. Whatever does not fit throws an `InputError` with the line.
class CsvTable {
public:
    /// `file` is the name for messages.
    CsvTable(std::string_view text, std::string file);

    [[nodiscard]] static CsvTable read(const std::filesystem::path& path);

    [[nodiscard]] const std::string& file() const { return file_; }
    [[nodiscard]] const std::vector<CsvRow>& rows() const { return rows_; }

    [[noreturn]] void fail(const CsvRow& row, std::string_view cause) const;

    /// Empty if the cell holds no number. Refuses a file that writes both `1.5` and `1,5`, since one of
    /// the two would be a thousands mark.
    [[nodiscard]] std::optional<Decimal> find_number(const CsvRow& row, std::size_t column) const;
    /// `name` is what the message calls the column.
    [[nodiscard]] Decimal number(const CsvRow& row, std::size_t column, std::string_view name) const;

private:
    std::string file_;
    std::vector<CsvRow> rows_;
    std::size_t decimal_point_line_ = 0;  ///< Of the first number with one; 0 if there is none.
};

}  // namespace kartstep
