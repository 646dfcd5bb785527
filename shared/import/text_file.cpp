#include "import/text_file.hpp"

#include <algorithm>

#include "base/paths.hpp"
#include "base/unicode.hpp"
#include "codec/error.hpp"
#include "codec/files.hpp"

namespace kartstep {

std::string read_text(const std::filesystem::path& path, std::size_t bytes_max) {
    return text_in_file(read_file(path, bytes_max), path_text(path));
}

std::string text_in_file(ByteView bytes, std::string_view file) {
    const std::string_view text = saved_text(bytes);
    if (text.find('\0') != std::string_view::npos) {
        throw InputError{file, "is not UTF-8 text; if it is UTF-16 or a workbook, save it as UTF-8"};
    }
    return std::string{text};
}

std::string place_in(std::string_view file, std::size_t line) {
    return std::string{file} + ':' + std::to_string(line);
}

std::string lower_case(std::string_view text) {
    std::string lower{text};
    std::ranges::transform(lower, lower.begin(), [](char letter) {
        return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    });
    return lower;
}

std::string excerpt(std::string_view text) {
    constexpr std::size_t bytes_max = 60;
    return '\'' + std::string{cut_to_bytes(text, bytes_max)} + (text.size() > bytes_max ? "...'" : "'");
}

}  // namespace kartstep
