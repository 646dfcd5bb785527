#include "import/csv_table.hpp"

#include <csv.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/paths.hpp"
#include "codec/error.hpp"
#include "import/text_file.hpp"

namespace kartstep {
namespace {

/// Removes the first line from `text` and returns it, with its end: LF, CRLF or CR.
std::string_view take_line(std::string_view& text) {
    std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    end += text.substr(end).starts_with("\r\n") ? 2U : 1U;
    const std::string_view line = text.substr(0, end);
    text.remove_prefix(line.size());
    return line;
}

std::ptrdiff_t count_unquoted(std::string_view line, char delimiter) {
    bool quoted = false;
    return std::ranges::count_if(line, [&](char character) {
        quoted = quoted != (character == '"');
        return !quoted && character == delimiter;
    });
}

/// With one space between its words, and none around them or after a comment's mark.
std::string single_spaced(std::string_view line) {
    std::string words;
    for (const char character : trimmed(line)) {
        if (character != ' ' || !(words.ends_with(' ') || words == "#")) {
            words += character;
        }
    }
    return words;
}

/// As `1.5 2` and `1,5 2` are, and `1, 2` is not.
bool is_spaced_numbers(std::string_view line) {
    std::string words = single_spaced(line);
    if (words.find(' ') == std::string::npos || words.find(", ") != std::string::npos ||
        words.find(" ,") != std::string::npos) {
        return false;
    }
    std::ranges::replace(words, ',', '.');
    for (std::size_t start = 0; start < words.size();) {
        const std::string word = words.substr(start, words.find(' ', start) - start);
        if (!parse_decimal(word)) {
            return false;
        }
        start += word.size() + 1;
    }
    return true;
}

/// What a spreadsheet shows in place of a value, in any of its languages: `#DIV/0!`, `#NAME?`, `#N/A`, or
/// `####` for a column that is too narrow.
bool starts_with_spreadsheet_error(const CsvRow& row) {
    constexpr std::array<std::string_view, 5> not_available{"#N/A", "#NV", "#N/D", "#N/B", "#I/T"};
    const std::string_view cell = row.cell(0);
    const bool is_shouted =
        cell.size() > 2 && cell.find_first_of(" abcdefghijklmnopqrstuvwxyz") == std::string_view::npos;
    const bool is_too_narrow = cell.size() > 2 && cell.find_first_not_of('#') == std::string_view::npos &&
                               parse_decimal(row.cell(1)).has_value();
    return cell.starts_with('#') && ((is_shouted && (cell.ends_with('!') || cell.ends_with('?'))) ||
                                     is_too_narrow || std::ranges::count(not_available, cell) != 0);
}

/// Counts delimiters, which takes no memory, so that a file with too many is refused before any is kept.
void check_cell_count(std::string_view text, char delimiter, const std::string& file) {
    std::size_t cells = 0;
    for (std::size_t number = 1; !text.empty(); ++number) {
        const std::string_view line = trimmed(take_line(text));
        const auto delimiters = delimiter == ' ' ? std::ranges::count(single_spaced(line), ' ')
                                                 : std::ranges::count(line, delimiter);
        cells += line.empty() ? 0 : static_cast<std::size_t>(delimiters) + 1;
        if (cells > csv_cells_max) {
            throw InputError{place_in(file, number), "the file has more than the limit of 5,000,000 cells"};
        }
    }
}

/// Commas come last, because files with the other delimiters have them in their numbers.
char find_delimiter(std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty() && lines.size() < 200) {
        if (const std::string_view line = trimmed(take_line(text)); !line.empty() && !line.starts_with('#')) {
            lines.push_back(line);
        }
    }
    const auto lines_with = [&](char delimiter) {
        return std::ranges::count_if(
            lines, [&](std::string_view line) { return count_unquoted(line, delimiter) > 0; });
    };
    for (const char delimiter : {';', '\t', '|'}) {
        // A tab after a comma is only padding.
        const bool padding =
            delimiter == '\t' && !lines.empty() && lines.back().find(",\t") != std::string_view::npos;
        // Decimal commas are at most one to a cell, so more than that makes the other mark part of a note.
        const bool in_note =
            !lines.empty() && count_unquoted(lines.back(), ',') > count_unquoted(lines.back(), delimiter) + 1;
        if (2 * lines_with(delimiter) > lines_with(',') && !padding && !in_note) {
            return delimiter;
        }
    }
    return !lines.empty() && is_spaced_numbers(lines.back()) ? ' ' : ',';
}

/// Feeds libcsv a line at a time, to know where each row began.
class Splitter {
public:
    explicit Splitter(char delimiter) {
        csv_init(&parser_, 0);
        csv_set_delim(&parser_, static_cast<unsigned char>(delimiter));
        csv_set_space_func(&parser_, [](unsigned char character) { return character == ' ' ? 1 : 0; });
    }
    Splitter(const Splitter&) = delete;
    Splitter& operator=(const Splitter&) = delete;
    ~Splitter() { csv_free(&parser_); }

    std::vector<CsvRow> split(std::string_view text, const std::string& file) {
        const auto delimiter = static_cast<char>(csv_get_delim(&parser_));
        check_cell_count(text, delimiter, file);
        for (std::size_t number = 1; !text.empty(); ++number) {
            std::string line =
                delimiter == ' ' ? single_spaced(take_line(text)) : std::string{take_line(text)};
            if (row_.line == 0 && trimmed(line).empty()) {
                continue;
            }
            if (row_.line == 0) {
                row_.line = number;
                // A quote in a comment must not swallow the lines after it.
                if (trimmed(line).starts_with('#')) {
                    std::erase(line, '"');
                }
            }
            if (!line.ends_with('\n') && !line.ends_with('\r')) {
                line += '\n';
            }
            csv_parse(&parser_, line.data(), line.size(), &Splitter::end_cell, &Splitter::end_row, this);
            if (failed_row_) {
                throw InputError{place_in(file, failed_row_->line),
                                 "the row starts with the spreadsheet's error " +
                                     excerpt(failed_row_->cell(0)) + "; mend that cell"};
            }
        }
        if (row_.line != 0) {
            throw InputError{place_in(file, row_.line), "a quote is never closed"};
        }
        return std::move(rows_);
    }

private:
    static void end_cell(void* data, std::size_t size, void* self) {
        static_cast<Splitter*>(self)->row_.cells.emplace_back(
            trimmed({static_cast<const char*>(data), size}));
    }

    static void end_row(int /*terminator*/, void* self) {
        auto& splitter = *static_cast<Splitter*>(self);
        CsvRow row = std::exchange(splitter.row_, {});
        if (starts_with_spreadsheet_error(row)) {
            splitter.failed_row_ = std::move(row);  // No exception may pass through libcsv.
            return;
        }
        if (row.cell(0).starts_with('#')) {
            row.comment = true;
            row.cells[0] = std::string{trimmed(row.cell(0).substr(1))};
        }
        while (!row.cells.empty() && row.cells.back().empty()) {
            row.cells.pop_back();
        }
        if (!row.cells.empty()) {
            splitter.rows_.push_back(std::move(row));
        }
    }

    csv_parser parser_{};
    CsvRow row_;
    std::vector<CsvRow> rows_;
    std::optional<CsvRow> failed_row_;
};

}  // namespace

CsvTable::CsvTable(std::string_view text, std::string file)
    : file_{std::move(file)}, rows_{Splitter{find_delimiter(text)}.split(text, file_)} {
    const auto with_point = std::ranges::find_if(rows_, [](const CsvRow& row) {
        return !row.comment && std::ranges::any_of(row.cells, [](const std::string& cell) {
            return cell.find('.') != std::string::npos && parse_decimal(cell);
        });
    });
    decimal_point_line_ = with_point == rows_.end() ? 0 : with_point->line;
}

CsvTable CsvTable::read(const std::filesystem::path& path) {
    return {read_text(path, csv_bytes_max), path_text(path)};
}

void CsvTable::fail(const CsvRow& row, std::string_view cause) const {
    throw InputError{place_in(file_, row.line), cause};
}

std::optional<Decimal> CsvTable::find_number(const CsvRow& row, std::size_t column) const {
    constexpr std::string_view typeset_minus = "\xe2\x88\x92";
    std::string text{row.cell(column)};
    if (text.starts_with(typeset_minus)) {
        text.replace(0, typeset_minus.size(), "-");
    }
    const std::size_t comma = text.find(',');
    if (comma == std::string::npos) {
        return parse_decimal(text);
    }
    text[comma] = '.';
    const std::optional<Decimal> value = parse_decimal(text);
    if (value && decimal_point_line_ != 0) {
        fail(row, excerpt(row.cell(column)) + " has a comma but line " + std::to_string(decimal_point_line_) +
                      " has a decimal point; use one decimal mark and no thousands marks");
    }
    return value;
}

Decimal CsvTable::number(const CsvRow& row, std::size_t column, std::string_view name) const {
    const std::optional<Decimal> value = find_number(row, column);
    if (!value) {
        fail(row, std::string{name} + (row.cell(column).empty()
                                           ? " is missing"
                                           : " must be a number, not " + excerpt(row.cell(column))));
    }
    return *value;
}

}  // namespace kartstep
