#include "import/circuit_file.hpp"

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include "codec/error.hpp"
#include "import/circuit_columns.hpp"
#include "import/circuit_survey.hpp"
#include "import/map_line.hpp"
#include "import/text_file.hpp"
#include "import/transform.hpp"

namespace kartstep {
namespace {

/// Metres: beyond any map's coordinates, and small enough to add and subtract.
constexpr Fixed value_max = 100000000_fx;

std::size_t count_numbers(const CsvTable& table, const CsvRow& row) {
    std::size_t count = 0;
    for (std::size_t cell = 0; cell < row.cells.size(); ++cell) {
        count += table.find_number(row, cell) ? 1U : 0U;
    }
    return count;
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

Fixed read_metres(const CsvTable& table, const CsvRow& row, std::size_t column, std::string_view name,
                  Decimal scale) {
    const std::optional<Fixed> metres = product_to_fixed(table.number(row, column, name), scale);
    if (!metres || abs(*metres) > value_max) {
        table.fail(row, std::string{name} + " is far too large");
    }
    return *metres;
}

/// To the right, and to the left.
std::pair<Fixed, Fixed> read_widths(const CsvTable& table, const CsvRow& row, const CircuitColumns& columns,
                                    Decimal scale) {
    if (!columns.has_widths) {
        return {};
    }
    if (columns.left == columns.right) {
        const Fixed half = read_metres(table, row, columns.left, "the width", scale) / 2;
        return {half, half};
    }
    return {read_metres(table, row, columns.right, "the width to the right", scale),
            read_metres(table, row, columns.left, "the width to the left", scale)};
}

ControlPoint read_row(const CsvTable& table, const CsvRow& row, const CircuitColumns& columns,
                      Decimal scale) {
    const Fixed x = read_metres(table, row, columns.x, "x", scale);
    const Fixed y = read_metres(table, row, columns.y, "y", scale);
    const auto [right, left] = read_widths(table, row, columns, scale);
    const Fixed height =
        columns.height ? read_metres(table, row, *columns.height, "the height", scale) : Fixed{};
    return {.position = {x, height, -y},
            .left = {.width = left},
            .right = {.width = right},
            .line = static_cast<std::uint32_t>(row.line)};
}

MapPoint read_map_row(const CsvTable& table, const CsvRow& row, const CircuitColumns& columns,
                      Decimal scale) {
    const auto [right, left] = read_widths(table, row, columns, scale);
    MapPoint point{.latitude = to_double(table.number(row, columns.y, "the latitude")),
                   .longitude = to_double(table.number(row, columns.x, "the longitude")),
                   .left = left,
                   .right = right,
                   .line = static_cast<std::uint32_t>(row.line)};
    if (columns.height && !row.cell(*columns.height).empty()) {
        point.height = to_double(table.number(row, *columns.height, "the height"));
    }
    return point;
}

Fixed range_along(const std::vector<ControlPoint>& points, Fixed Vec3::* axis) {
    const auto [low, high] =
        std::ranges::minmax(points, {}, [&](const ControlPoint& point) { return point.position.*axis; });
    return high.position.*axis - low.position.*axis;
}

/// A circuit spans a small part of a degree, and many metres.
void refuse_unnamed_degrees(const CsvTable& table, const std::vector<ControlPoint>& points) {
    const Fixed span = std::max(range_along(points, &Vec3::x), range_along(points, &Vec3::z));
    if (span > Fixed{} && span < 0.5_fx && length(flat(points.front().position)) < 400_fx) {
        throw InputError{table.file(),
                         "the points lie within 0.5 of each other, so these look like degrees; name the "
                         "columns lon and lat in a header, in the order that they have, or give the metres "
                         "in one unit with `scale`"};
    }
}

void refuse_other_axes(const CsvTable& table, const CircuitColumns& columns,
                       const std::vector<ControlPoint>& points) {
    if (columns.height && range_along(points, &Vec3::y) > range_along(points, &Vec3::z)) {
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

/// The row near the top that is a whole header and no comment. Whatever is above it is a title. A title can
/// pass for a header without widths, so the first with widths wins, and otherwise the last.
std::optional<CircuitColumns> find_plain_header(const CsvTable& table) {
    constexpr std::size_t title_rows_max = 20;
    std::optional<CircuitColumns> found;
    for (const CsvRow& row :
         std::span{table.rows()}.first(std::min(table.rows().size(), title_rows_max + 1))) {
        try {
            if (found && !row.comment && count_numbers(table, row) == row.cells.size()) {
                break;
            }
            const auto columns = row.comment ? std::nullopt : read_circuit_header(table, row);
            if (columns && columns->has_widths) {
                return columns;
            }
            found = columns ? columns : found;
        } catch (const InputError&) {
            // Half a header may be a title. If no whole one follows, reading the points reports it.
            found.reset();
        }
    }
    return found;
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

struct CircuitRows {
    CircuitColumns columns;
    std::vector<const CsvRow*> rows;  ///< One for each point.
};

CircuitRows find_circuit_rows(const CsvTable& table) {
    std::vector<const CsvRow*> rows;
    const std::optional<CircuitColumns> plain_header = find_plain_header(table);
    CircuitColumns columns = plain_header.value_or(CircuitColumns{});
    const CsvRow* above = nullptr;
    for (const CsvRow& row : table.rows()) {
        if (plain_header && row.line <= plain_header->header->line) {
            continue;
        }
        // A title may hold a year, and a first row with a slip in it must still be reported.
        const std::size_t numbers_min = columns.has_widths ? 2 : 1;
        if (rows.empty() && !plain_header && (row.comment || count_numbers(table, row) < numbers_min)) {
            columns = read_circuit_header(table, row).value_or(columns);
            above = row.comment ? above : &row;
        } else if (rows.empty() && !row.comment && !has_digit(row)) {
            // A row of units under the header.
            if (!is_metric(table, row, columns)) {
                columns.metric = false;
                columns.header = &row;
            }
        } else if (!row.comment) {
            rows.push_back(&row);
        }
    }
    if (rows.empty()) {
        throw InputError{table.file(), "has no rows of x and y, or of latitude and longitude"};
    }
    // Without a header, a third number could be a width, a height or a speed.
    if (columns.header == nullptr &&
        std::ranges::none_of(rows, [&](const CsvRow* row) { return count_numbers(table, *row) > 3; })) {
        columns.has_widths = false;
        columns.count = 2;
        if (above != nullptr && above->cells.size() == 2 && count_numbers(table, *above) == 1) {
            rows.insert(rows.begin(), std::exchange(above, nullptr));
        }
    }
    refuse_unknown_header(table, above, columns);
    for (const CsvRow* const row : rows) {
        refuse_unnamed_numbers(table, *row, columns);
    }
    return {columns, std::move(rows)};
}

Survey survey_table(const CsvTable& table, Decimal scale) {
    refuse_cones(table);
    const auto [columns, rows] = find_circuit_rows(table);
    Survey survey{.file = table.file(), .has_widths = columns.has_widths};
    if (columns.in_degrees) {
        MapLine line;
        for (const CsvRow* const row : rows) {
            // A logger leaves both empty while it has no fix.
            if (!row->cell(columns.x).empty() || !row->cell(columns.y).empty()) {
                line.points.push_back(read_map_row(table, *row, columns, scale));
            }
        }
        return survey_map_line(line, std::move(survey), scale);
    }
    for (const CsvRow* const row : rows) {
        survey.points.push_back(read_row(table, *row, columns, scale));
    }
    if (!columns.metric && scale == TrackOptions{}.scale) {
        table.fail(*columns.header, excerpt(columns.header->cell(columns.x)) +
                                        " is not in metres; give the metres in one unit with `scale`");
    }
    refuse_unnamed_degrees(table, survey.points);
    refuse_other_axes(table, columns, survey.points);
    refuse_other_scale(table, survey.points, scale);
    return survey;
}

}  // namespace

ImportedTrack bake_circuit(const CsvTable& table, const TrackOptions& options) {
    return bake_survey(survey_table(table, options.scale), options);
}

}  // namespace kartstep
