#pragma once

#include <filesystem>
#include <string>

#include "codec/files.hpp"

namespace kartstep::test {

inline std::string file_text(const std::filesystem::path& path, std::size_t bytes_max = 1 << 20) {
    return std::string{text_of(read_file(path, bytes_max))};
}

}  // namespace kartstep::test
