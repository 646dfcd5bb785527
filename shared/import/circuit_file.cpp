#include "import/circuit_file.hpp"

#include <algorithm>
#include <optional>
#include <span>

#include "codec/error.hpp"
#include "import/centre_line_file.hpp"
#include "import/circuit_columns.hpp"
#include "import/circuit_repairs.hpp"
#include "import/text_file.hpp"

namespace kartstep {
namespace {

constexpr RoadSide circuit_side{.verge = 6_fx, .verge_surface = Surface::grass, .wall = 4_fx};
/// Metres: beyond any map's coordinates, and small enough to add and subtract.
constexpr Fixed value_max = 100000000_fx;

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

/// A number too many may be a height or an index, or half of one that a decimal comma split.
void refuse_unnamed_numbers(const CsvTable& table, const CsvRow& row, const CircuitColumns& columns) {
    for (std::size_t cell = columns.count; cell < row.cells.size(); ++cell) {
        if (table.find_number(row, cell)) {
            table.fail(row,
                       "column " + std::to_string(cell + 1) +
                           " holds a number but has no name, so it is unclear which column is which; name "
                           "each in a header, such as x,y,right,left,height");
        }
    }
}

ControlPoint read_row(const CsvTable& table, const CsvRow& row, const CircuitColumns& columns,
                      Decimal scale) {
    const auto value = [&](std::size_t column, std::string_view name) {
        const std::optional<Fixed> metres = product_to_fixed(table.number(row, column, name), scale);
        if (!metres || abs(*metres) > value_max) {
            table.fail(row, std::string{name} + " is far too large");
        }
        return *metres;
    };
    refuse_unnamed_numbers(table, row, columns);
    ControlPoint point{.position = {value(columns.x, "x"), {}, -value(columns.y, "y")},
                       .left = circuit_side,
                       .right = circuit_side,
                       .line = static_cast<std::uint32_t>(row.line)};
    if (columns.left == columns.right) {
        point.left.width = point.right.width = value(columns.left, "the width") / 2;
    } else {
        point.right.width = value(columns.right, "the width to the right");
        point.left.width = value(columns.left, "the width to the left");
    }
    if (columns.height) {
        point.position.y = value(*columns.height, "the height");
    }
    return point;
}

void refuse_other_axes(const CsvTable& table, const CircuitColumns& columns,
                       const std::vector<ControlPoint>& points) {
    const auto range = [&](Fixed Vec3::* axis) {
        const auto [low, high] =
            std::ranges::minmax(points, {}, [&](const ControlPoint& point) { return point.position.*axis; });
        return high.position.*axis - low.position.*axis;
    };
    if (columns.height && range(&Vec3::y) > range(&Vec3::z)) {
        table.fail(*columns.header, excerpt(columns.header->cell(*columns.height)) +
                                        " is read as the height, but varies more than " +
                                        excerpt(columns.header->cell(columns.y)) +
                                        "; if that is the height, swap their names");
    }
}

/// Goes by the typical width, so that one bad row gets its own message.
void refuse_other_scale(const CsvTable& table, const std::vector<ControlPoint>& points, Decimal scale) {
    std::vector<Fixed> widths(points.size());
    std::ranges::transform(points, widths.begin(),
                           [](const ControlPoint& point) { return point.left.width + point.right.width; });
    std::ranges::sort(widths);
    Fixed width = widths[widths.size() / 2];
    if (width < 0.001_fx || (width >= road_width_min && width <= road_width_max)) {
        return;
    }
    const bool small = width < road_width_min;
    for (; width < road_width_min; width = width * 10) {
        ++scale.exponent;
    }
    for (; width > road_width_min * 10; width = width / 10) {
        --scale.exponent;
    }
    throw InputError{table.file(),
                     std::string{small ? "most of the road is under 3 m wide; if it is a scale model"
                                       : "most of the road is over 100 m wide; if it is not in metres"} +
                         ", try `scale` " + to_string(scale)};
}

/// The first row near the top that is a whole header and no comment. Whatever is above it is a title.
std::optional<CircuitColumns> find_plain_header(const CsvTable& table) {
    constexpr std::size_t title_rows_max = 20;
    for (const CsvRow& row :
         std::span{table.rows()}.first(std::min(table.rows().size(), title_rows_max + 1))) {
        try {
            if (const auto columns = row.comment ? std::nullopt : read_circuit_header(table, row)) {
                return columns;
            }
        } catch (const InputError&) {
            // Half a header may be a title. If no whole one follows, reading the points reports it.
            continue;
        }
    }
    return std::nullopt;
}

bool has_digit(const CsvRow& row) {
    return std::ranges::any_of(row.cells, [](const std::string& cell) {
        return cell.find_first_of("0123456789") != std::string::npos;
    });
}

/// Text with a cell for each column, right above the data, is a header whose words we do not know.
void refuse_unknown_header(const CsvTable& table, const CsvRow* above, const CircuitColumns& columns) {
    if (columns.header == nullptr && above != nullptr && above->cells.size() >= columns.count) {
        table.fail(*above, "this looks like a header, but its names are not understood; use x,y,right,left");
    }
}

std::vector<ControlPoint> read_points(const CsvTable& table, Decimal scale) {
    std::vector<ControlPoint> points;
    const std::optional<CircuitColumns> plain_header = find_plain_header(table);
    CircuitColumns columns = plain_header.value_or(CircuitColumns{});
    const CsvRow* above = nullptr;
    for (const CsvRow& row : table.rows()) {
        if (plain_header && row.line <= plain_header->header->line) {
            continue;
        }
        refuse_spreadsheet_error(table, row);
        if (points.empty() && !plain_header && (row.comment || !holds_numbers(table, row))) {
            columns = read_circuit_header(table, row).value_or(columns);
            above = row.comment ? above : &row;
        } else if (points.empty() && !row.comment && !has_digit(row)) {
            // A row of units under the header.
            if (!is_metric(table, row, columns)) {
                columns.metric = false;
                columns.header = &row;
            }
        } else if (!row.comment) {
            refuse_unknown_header(table, above, columns);
            points.push_back(read_row(table, row, columns, scale));
        }
    }
    if (points.empty()) {
        throw InputError{table.file(), "has no rows of x, y, width to the right and width to the left"};
    }
    if (!columns.metric && scale == TrackOptions{}.scale) {
        table.fail(*columns.header, excerpt(columns.header->cell(columns.x)) +
                                        " is not in metres; give the metres in one unit with `scale`");
    }
    refuse_other_axes(table, columns, points);
    refuse_other_scale(table, points, scale);
    return points;
}

/// A file that was cut short still closes into a lap, with one step far longer than the rest.
std::optional<std::string> doubt_closing_step(const std::vector<ControlPoint>& points,
                                              const std::string& file) {
    Fixed longest;
    for (std::size_t i = 1; i < points.size(); ++i) {
        longest = std::max(longest, length(points[i].position - points[i - 1].position));
    }
    const Fixed closing = length(points.back().position - points.front().position);
    if (closing / 4 <= longest) {
        return std::nullopt;
    }
    return place_in(file, points.back().line) + ": the last point is " + std::to_string(closing.round()) +
           " m from the first; is the file cut short?";
}

}  // namespace

ImportedTrack bake_circuit(const CsvTable& table, Decimal scale) {
    CentreLine line{.points = read_points(table, scale), .bridge_crossings = true};
    const std::optional<std::string> doubt = doubt_closing_step(line.points, table.file());
    std::vector<std::string> repairs = repair_circuit(line.points, table.file());
    if (doubt) {
        repairs.insert(repairs.begin(), *doubt);
    }
    ImportedTrack imported = bake_from_file(line, table.file());
    imported.warnings.insert(imported.warnings.begin(), repairs.begin(), repairs.end());
    return imported;
}

}  // namespace kartstep
