#include "import/circuit_columns.hpp"

#include <algorithm>
#include <initializer_list>

#include "codec/error.hpp"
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

/// Whether the cell is one of the words and at most a unit: `x` or `X (m)`, but not `x_error` or `x2`.
bool is_exactly(std::string_view cell, Words wanted) {
    std::string letters = words_of(cell);
    std::erase(letters, ' ');
    const Words units{"",   "m",    "metres", "meters", "mm",  "cm",     "km",
                      "ft", "feet", "yd",     "px",     "deg", "degrees"};
    return cell.find_first_of("0123456789") == std::string_view::npos &&
           std::ranges::any_of(wanted, [&](std::string_view word) {
               return letters.starts_with(word) && std::ranges::count(units, letters.substr(word.size())) > 0;
           });
}

/// The cells that could hold one value.
struct Candidates {
    Matches cells;
    bool exact = false;  ///< An exact name wins over those that only have the word.

    Candidates(const CsvRow& row, Words wanted) : cells{cells_with(row, wanted)} {
        const auto inexact = [&](std::size_t cell) { return !is_exactly(row.cells[cell], wanted); };
        exact = !std::ranges::all_of(cells, inexact);
        if (exact) {
            std::erase_if(cells, inexact);
        }
    }

    [[nodiscard]] bool any() const { return !cells.empty(); }
    [[nodiscard]] bool apart_from(const Candidates& other) const {
        return any() && other.any() && cells != other.cells;
    }
};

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
         {columns.y, columns.has_widths ? columns.right : columns.x,
          columns.has_widths ? columns.left : columns.x, columns.height.value_or(columns.x)}) {
        if (!unit_of(column).empty() && columns.in_degrees) {
            table.fail(row, excerpt(row.cell(column)) + " must be in metres, beside latitude and longitude");
        }
        if (!unit_of(column).empty() && unit_of(column) != unit_of(columns.x)) {
            table.fail(row, excerpt(row.cell(column)) + " is in another unit than " +
                                excerpt(row.cell(columns.x)) + "; use one for all");
        }
    }
    return unit_of(columns.x).empty();
}

std::optional<CircuitColumns> read_circuit_header(const CsvTable& table, const CsvRow& row) {
    const Candidates x{row, {"x", "east", "easting"}};
    const Candidates y{row, {"y", "north", "northing"}};
    const Candidates longitude{row, {"lon", "lng", "long", "longitude"}};
    const Candidates latitude{row, {"lat", "latitude"}};
    const Candidates right{row, {"right"}};
    const Candidates left{row, {"left"}};
    const Candidates width{row, {"width"}};
    const Words height_words{"height", "elevation", "elev", "ele", "altitude", "alt"};
    const Candidates height_or_z{row, {"z", "height", "elevation", "elev", "ele", "altitude", "alt"}};
    // A logger's `wheel_speed_left` is no width.
    const bool is_log = latitude.apart_from(longitude) && !x.apart_from(y);
    const bool has_widths = is_log ? right.exact || left.exact || !cells_with(row, {"width", "w"}).empty()
                                   : right.any() || left.any() || width.any();
    // A logger's `accel_x` and `accel_z` are no place.
    const bool in_degrees = latitude.apart_from(longitude) && (!x.apart_from(y) || (!x.exact && !has_widths));
    const Candidates height = in_degrees && !height_or_z.exact ? Candidates{row, height_words} : height_or_z;
    if (!in_degrees && !x.apart_from(y) && !right.apart_from(left) && !x.apart_from(height)) {
        return std::nullopt;
    }
    if (!in_degrees && !has_widths && latitude.apart_from(longitude) && x.apart_from(y)) {
        table.fail(row,
                   "both x and y, and latitude and longitude, could be the line; remove or rename one pair");
    }
    Matches taken;
    const auto only = [&](const Candidates& candidates, const std::string& word) {
        const Matches& found = candidates.cells;
        if (found.size() > 1) {
            table.fail(row, "both " + excerpt(row.cell(found[0])) + " and " + excerpt(row.cell(found[1])) +
                                " could be the " + word + "; rename one");
        }
        if (found.empty() || std::ranges::count(taken, found.front()) > 0) {
            table.fail(row, "the header must have exactly one column named with the word '" + word +
                                "', as in x_m, y_m, w_tr_right_m, w_tr_left_m");
        }
        return taken.emplace_back(found.front());
    };
    CircuitColumns columns{.x = in_degrees ? only(longitude, "longitude") : only(x, "x"),
                           .y = in_degrees ? only(latitude, "latitude") : only(y, "y"),
                           .count = row.cells.size(),
                           .header = &row,
                           .has_widths = has_widths,
                           .in_degrees = in_degrees};
    if (has_widths && (right.any() || left.any())) {
        columns.right = only(right, "right");
        columns.left = only(left, "left");
    } else if (width.any()) {
        columns.right = columns.left = only(width, "width");
    }
    if (height.any()) {
        columns.height = only(height, "height");
    }
    columns.metric = is_metric(table, row, columns);
    return columns;
}

void refuse_cones(const CsvTable& table) {
    std::size_t blue = 0;
    std::size_t yellow = 0;
    for (const CsvRow& row : table.rows()) {
        for (const std::string& cell : row.cells) {
            const std::string lower = lower_case(cell);
            blue += lower.find("blue") != std::string::npos ? 1U : 0U;
            yellow += lower.find("yellow") != std::string::npos ? 1U : 0U;
        }
    }
    if (std::min(blue, yellow) * 4 > table.rows().size()) {
        throw InputError{table.file(),
                         "a list of cones is not a centre line; give the points midway between the blue and "
                         "the yellow cones, in racing order"};
    }
}

}  // namespace kartstep
