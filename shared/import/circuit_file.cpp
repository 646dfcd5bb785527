#include "import/circuit_file.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "codec/error.hpp"
#include "import/text_file.hpp"

namespace kartstep {
namespace {

constexpr RoadSide circuit_side{.verge = 6_fx, .verge_surface = Surface::grass, .wall = 4_fx};

/// The word that marks each column in a header, in the order of a file without one.
constexpr std::array<std::string_view, 4> column_words{"x", "y", "right", "left"};
constexpr std::array<std::string_view, 4> column_names{"x", "y", "the width to the right",
                                                       "the width to the left"};

using Columns = std::array<std::size_t, column_words.size()>;

/// Whether the word stands in the cell between non-letters, as `right` does in `w_tr_right_m`.
bool has_word(std::string_view cell, std::string_view word) {
    std::string words = ' ' + lower_case(cell) + ' ';
    std::ranges::replace_if(words, [](char letter) { return letter < 'a' || letter > 'z'; }, ' ');
    return words.find(' ' + std::string{word} + ' ') != std::string::npos;
}

/// Empty unless the row has a cell for x and another for y, which makes it a header.
std::optional<Columns> header_columns(const CsvTable& table, const CsvRow& row) {
    std::array<std::vector<std::size_t>, column_words.size()> found;
    for (std::size_t cell = 0; cell < row.cells.size(); ++cell) {
        for (std::size_t i = 0; i < column_words.size(); ++i) {
            if (has_word(row.cells[cell], column_words[i])) {
                found[i].push_back(cell);
            }
        }
    }
    if (found[0].empty() || found[1].empty() || found[0] == found[1]) {
        return std::nullopt;
    }
    Columns columns{};
    for (std::size_t i = 0; i < columns.size(); ++i) {
        if (found[i].size() != 1) {
            table.fail(row, "the header must have exactly one column named with the word '" +
                                std::string{column_words[i]} +
                                "', as in x_m, y_m, w_tr_right_m, w_tr_left_m");
        }
        columns[i] = found[i].front();
    }
    return columns;
}

/// Two numbers, so that a title may hold a year and a first row with a slip in it is still reported.
bool holds_numbers(const CsvTable& table, const CsvRow& row) {
    std::size_t count = 0;
    for (std::size_t cell = 0; cell < row.cells.size(); ++cell) {
        count += table.find_number(row, cell) ? 1U : 0U;
    }
    return count >= 2;
}

/// A spreadsheet's `#REF!`, `#NAME?` or `#N/A` in the first column looks like a comment.
void refuse_spreadsheet_error(const CsvTable& table, const CsvRow& row) {
    const std::string_view cell = row.cell(0);
    if (row.comment && (cell.ends_with('!') || cell.ends_with('?') || cell == "N/A") &&
        holds_numbers(table, row)) {
        table.fail(row, excerpt('#' + std::string{cell}) + " is a spreadsheet's error, not a number");
    }
}

ControlPoint read_point(const CsvTable& table, const CsvRow& row, const Columns& columns, Decimal scale) {
    const auto value = [&](std::size_t i) {
        const std::optional<Fixed> metres =
            product_to_fixed(table.number(row, columns[i], column_names[i]), scale);
        if (!metres) {
            table.fail(row, std::string{column_names[i]} + " is far too large");
        }
        return *metres;
    };
    ControlPoint point{.position = {value(0), {}, -value(1)},
                       .left = circuit_side,
                       .right = circuit_side,
                       .line = static_cast<std::uint32_t>(row.line)};
    point.right.width = value(2);
    point.left.width = value(3);
    return point;
}

}  // namespace

CentreLine circuit_from_csv(const CsvTable& table, Decimal scale) {
    CentreLine line;
    Columns columns{0, 1, 2, 3};
    for (const CsvRow& row : table.rows()) {
        refuse_spreadsheet_error(table, row);
        if (line.points.empty() && (row.comment || !holds_numbers(table, row))) {
            columns = header_columns(table, row).value_or(columns);
        } else if (!row.comment) {
            line.points.push_back(read_point(table, row, columns, scale));
        }
    }
    if (line.points.empty()) {
        throw InputError{table.file(), "has no rows of x, y, width to the right and width to the left"};
    }
    // The lap closes by itself.
    if (line.points.size() > 1 && line.points.back().position == line.points.front().position) {
        line.points.pop_back();
    }
    return line;
}

}  // namespace kartstep
