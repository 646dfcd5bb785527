#include "import/circuit_columns.hpp"

#include <algorithm>
#include <initializer_list>

#include "import/text_file.hpp"

namespace kartstep {
namespace {

using Words = std::initializer_list<std::string_view>;
using Matches = std::vector<std::size_t>;

/// In lower case with a space either side of each: ` w tr right m ` for `w_tr_right_m` or `wTrRight(m)`.
std::string words_of(std::string_view cell) {
    const auto is_lower = [](char letter) { return letter >= 'a' && letter <= 'z'; };
    const auto is_upper = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
    std::string words = " ";
    for (const char letter : cell) {
        if (is_upper(letter) && is_lower(words.back())) {
            words += ' ';
        }
        words += is_lower(letter) || is_upper(letter) ? letter : ' ';
    }
    return lower_case(words) + ' ';
}

/// The cells that have any of the words.
Matches cells_with(const CsvRow& row, Words wanted) {
    Matches found;
    for (std::size_t cell = 0; cell < row.cells.size(); ++cell) {
        const std::string words = words_of(row.cells[cell]);
        if (std::ranges::any_of(wanted, [&](std::string_view word) {
                return words.find(' ' + std::string{word} + ' ') != std::string::npos;
            })) {
            found.push_back(cell);
        }
    }
    return found;
}

}  // namespace

bool is_metric(const CsvTable& table, const CsvRow& row, const CircuitColumns& columns) {
    const auto unit_of = [&](std::size_t column) {
        for (const std::string_view unit : {"mm", "cm", "km", "ft", "feet", "yd", "px"}) {
            if (std::ranges::count(cells_with(row, {unit}), column) > 0) {
                return unit == "feet" ? "ft" : unit;
            }
        }
        return std::string_view{};
    };
    for (const std::size_t column :
         {columns.y, columns.right, columns.left, columns.height.value_or(columns.x)}) {
        if (!unit_of(column).empty() && unit_of(column) != unit_of(columns.x)) {
            table.fail(row, excerpt(row.cell(column)) + " is in another unit than " +
                                excerpt(row.cell(columns.x)) + "; use one for all");
        }
    }
    return unit_of(columns.x).empty();
}

std::optional<CircuitColumns> read_circuit_header(const CsvTable& table, const CsvRow& row) {
    const Matches x = cells_with(row, {"x", "east", "easting"});
    const Matches y = cells_with(row, {"y", "north", "northing"});
    const Matches right = cells_with(row, {"right"});
    const Matches left = cells_with(row, {"left"});
    const Matches width = cells_with(row, {"width"});
    const Matches height = cells_with(row, {"z", "height", "elevation", "elev", "altitude", "alt"});
    const auto apart = [](const Matches& a, const Matches& b) { return !a.empty() && !b.empty() && a != b; };
    if (!apart(x, y) &&
        apart(cells_with(row, {"lat", "latitude"}), cells_with(row, {"lon", "lng", "long", "longitude"}))) {
        table.fail(row, "latitude and longitude are not read; project them to x and y in metres");
    }
    if (!apart(x, y) && !apart(right, left) && !apart(x, height)) {
        return std::nullopt;
    }
    Matches taken;
    const auto only = [&](const Matches& found, const std::string& word) {
        if (found.size() != 1 || std::ranges::count(taken, found.front()) > 0) {
            table.fail(row, "the header must have exactly one column named with the word '" + word +
                                "', as in x_m, y_m, w_tr_right_m, w_tr_left_m");
        }
        return taken.emplace_back(found.front());
    };
    CircuitColumns columns{.x = only(x, "x"), .y = only(y, "y"), .count = row.cells.size(), .header = &row};
    if (right.empty() && left.empty() && !width.empty()) {
        columns.right = columns.left = only(width, "width");
    } else {
        columns.right = only(right, "right");
        columns.left = only(left, "left");
    }
    if (height.size() > 1) {
        table.fail(row, "both " + excerpt(row.cell(height[0])) + " and " + excerpt(row.cell(height[1])) +
                            " could be the height; rename one");
    }
    if (!height.empty()) {
        columns.height = only(height, "height");
    }
    columns.metric = is_metric(table, row, columns);
    return columns;
}

}  // namespace kartstep
