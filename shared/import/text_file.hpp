#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "base/bytes.hpp"
#include "codec/text.hpp"

namespace kartstep {

/// A file's text without its byte-order mark. Throws `InputError` if it is not text in UTF-8 or the like.
[[nodiscard]] std::string read_text(const std::filesystem::path& path, std::size_t bytes_max);

/// Likewise, for a file that has been read.
[[nodiscard]] std::string text_in_file(ByteView bytes, std::string_view file);

/// `file:line`, as messages name a place.
[[nodiscard]] std::string place_in(std::string_view file, std::size_t line);

/// ASCII letters only.
[[nodiscard]] std::string lower_case(std::string_view text);

/// In quotes and cut short, to show in a message.
[[nodiscard]] std::string excerpt(std::string_view text);

}  // namespace kartstep
