#include "report/text_table.hpp"

#include <algorithm>
#include <cstddef>

#include "base/unicode.hpp"
#include "codec/text.hpp"

namespace kartstep {

std::string text_table(std::vector<TableRow> rows, std::string_view sides) {
    std::vector<std::size_t> widths;
    for (TableRow& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t column = 0; column < row.size(); ++column) {
            row[column] = printable(row[column]);
            widths[column] = std::max(widths[column], count_characters(row[column]));
        }
    }
    std::string text;
    for (const TableRow& row : rows) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            const std::size_t padding = widths[column] - count_characters(row[column]);
            const std::size_t before = sides[std::min(column, sides.size() - 1)] == '<' ? 0 : padding;
            text.append(before, ' ').append(row[column]).append(padding - before + 2, ' ');
        }
        text.erase(text.find_last_not_of(' ') + 1);
        text += '\n';
    }
    return text;
}

}  // namespace kartstep
