#include "report/csv.hpp"

#include "codec/text.hpp"

namespace kartstep {

std::string csv_text(std::string_view text) {
    std::string cell = "\"";
    // Some spreadsheets split at semicolons, whatever the quotes say.
    bool at_start = true;
    for (const char character : printable(text)) {
        if (at_start && character != ' ') {
            const auto byte = static_cast<unsigned char>(character);
            // EF leads the full-width forms of = + - and @.
            const bool letter = byte >= 0x80 ? byte != 0xef : (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z';
            cell += letter ? "" : "'";
            at_start = false;
        }
        cell.append(character == '"' ? 2 : 1, character);
        at_start |= character == ';';
    }
    return cell + '"';
}

}  // namespace kartstep
